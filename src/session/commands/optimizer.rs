//! `:opt`, `:regs` and `:passes`: the commands that configure the optimizer and show what it changed.

use super::{CommandResult, last_input};
use crate::compiler::opt::{self, Level, PASSES, Pass, PassInfo, PassSet};
use crate::compiler::pipeline;
use crate::session::{Io, Session, SessionError, Settings, parse_level, parse_register_count};
use crate::view::{Text, TextStyle};

pub fn set_level(session: &mut Session, argument: &str) -> CommandResult {
    if argument.is_empty() {
        return session.print_rows(&[Text::from_plain(&format!(
            "level: -O{}",
            session.settings.compiler.level.get_name()
        ))]);
    }
    let level = parse_level(argument.trim_start_matches(['-', 'O'])).map_err(SessionError::Command)?;
    let setting = format!("level: -O{}", level.get_name());
    let change = match session.settings.compiler.level {
        old if old == level => format!("-O{}", level.get_name()),
        old => format!("-O{} → -O{}", old.get_name(), level.get_name()),
    };
    let options = pipeline::Options { level, ..session.settings.compiler.clone() };
    apply_options(session, options, &setting, &change)
}

pub fn set_register_count(session: &mut Session, argument: &str) -> CommandResult {
    if argument.is_empty() {
        return session.print_rows(&[Text::from_plain(&format!(
            "registers: {}",
            session.settings.compiler.register_limit
        ))]);
    }
    let registers = parse_register_count(argument).map_err(SessionError::Command)?;
    let options = pipeline::Options { register_limit: registers, ..session.settings.compiler.clone() };
    apply_options(session, options, &format!("registers: {registers}"), &format!("{registers} registers"))?;
    if session.settings.compiler.level == Level::O0 && !session.is_showing_handwritten() {
        session.print_note("-O0 keeps every variable on the stack; `:opt 1` allocates registers");
    }
    Ok(())
}

pub fn run_passes_command(session: &mut Session, argument: &str) -> CommandResult {
    let is_defined = session
        .get_workspace()
        .environment
        .list_definitions()
        .iter()
        .any(|definition| definition.name == argument);
    let (keyword, names) = argument.split_once([' ', '\t', ',']).unwrap_or((argument, ""));
    match keyword {
        _ if argument.is_empty() => show_last_input_passes(session, None),
        _ if is_defined => show_function_passes(session, argument),
        "list" if names.is_empty() => list_passes(session),
        "on" | "off" => toggle_passes(session, keyword, names),
        _ => match opt::parse_pass_name(argument) {
            Ok(pass) => show_last_input_passes(session, Some(pass)),
            Err(message) if !names.is_empty() || opt::suggest_pass_name(argument).is_some() => {
                // A function of the last input can be missing from the definitions, as after an error.
                match last_input::find_defining_input(session, argument) {
                    Ok(_) => show_function_passes(session, argument),
                    Err(_) => Err(SessionError::Command(message)),
                }
            }
            Err(_) => show_function_passes(session, argument),
        },
    }
}

fn show_last_input_passes(session: &mut Session, pass: Option<&PassInfo>) -> CommandResult {
    let input = session.get_last_input()?;
    if session.is_showing_handwritten() {
        return Err(SessionError::Command("hand-written assembly goes through no passes".into()));
    }
    let mut report = session.build_pass_report(&input);
    report.compilation.pass_changes.retain(|change| pass.is_none_or(|pass| change.pass.name == pass.name));
    match pass {
        Some(pass) if report.compilation.pass_changes.is_empty() && report.compilation.error.is_none() => {
            session.print_rows(&[Text::from_plain(&describe_idle_pass(pass, &session.settings))])?;
        }
        _ => session.page_pass_report(&report)?,
    }
    session.print_rejection_note(&report.compilation);
    Ok(())
}

/// Returns the reason why `pass` has no change to show.
fn describe_idle_pass(pass: &PassInfo, settings: &Settings) -> String {
    let (name, lowest_level) = (pass.name, pass.get_lowest_level());
    match pass.to_optimizer_pass() {
        Ok(pass) if settings.compiler.disabled_passes.contains(pass) => {
            format!("{name} is off; `:passes on {name}` enables it")
        }
        Ok(_) if settings.compiler.disabled_passes.contains(Pass::SsaConstruction) => {
            format!("{name} did not run, because ssa is off")
        }
        Ok(_) if settings.compiler.level != Level::O0 && settings.compiler.level < lowest_level => {
            format!("{name} did not run; it runs from `:opt {}`", lowest_level.get_name())
        }
        _ if name == "registers" => {
            "registers spilled nothing and left the IR as it was; `:live` shows each variable's register"
                .into()
        }
        _ => format!("{name} did not change the last input"),
    }
}

fn show_function_passes(session: &mut Session, name: &str) -> CommandResult {
    let input = last_input::find_defining_input(session, name)?;
    let mut report = session.build_pass_report(&input);
    report.compilation.pass_changes.retain(|change| {
        *change.function == *name || *change.function == *crate::compiler::pipeline::WHOLE_INPUT
    });
    session.page_pass_report(&report)
}

/// Prints each pass's short name, level and title, with its description below.
fn list_passes(session: &mut Session) -> CommandResult {
    const DESCRIPTION_INDENT: usize = 4;
    let width = session.settings.get_width(session.io.get_screen_size());
    let name_width = PASSES.iter().map(|pass| pass.name.len() + 1).max().unwrap_or(0);
    let mut rows = Vec::new();
    for pass in PASSES {
        let mut heading = Text::from_styled(&format!("{:name_width$}", pass.name), TextStyle::Title);
        match pass
            .to_optimizer_pass()
            .is_ok_and(|pass| session.settings.compiler.disabled_passes.contains(pass))
        {
            true => heading.push("off  ", TextStyle::Error),
            false => heading.push(&format!("-O{}  ", pass.get_lowest_level().get_name()), TextStyle::Dim),
        };
        heading.push(pass.title, TextStyle::Title);
        rows.extend(heading.wrap_code(width));
        rows.extend(Text::from_plain(pass.description).wrap_after_label(
            Text::default(),
            DESCRIPTION_INDENT,
            width,
        ));
    }
    session.page_rows(&rows)
}

/// `switch` is `on` or `off`, and `names` is a list for [`opt::parse_pass_list`].
fn toggle_passes(session: &mut Session, switch: &str, names: &str) -> CommandResult {
    let passes = opt::parse_pass_list(names).map_err(SessionError::Command)?;
    let Some(required_level) = passes.iter().map(|pass| pass.get_lowest_level()).max() else {
        return Err(SessionError::Command(format!(
            "`:passes {switch}` needs a name; `:passes list` has them"
        )));
    };
    let mut options = session.settings.compiler.clone();
    let selected: PassSet = passes.iter().copied().collect();
    options.disabled_passes =
        if switch == "off" { options.disabled_passes | selected } else { options.disabled_passes - selected };
    let short_names: Vec<&str> = passes.into_iter().map(Pass::get_name).collect();
    let change = format!("{} {switch}", short_names.join(", "));
    apply_options(session, options, &format!("passes: {change}"), &change)?;
    if session.settings.compiler.disabled_passes.contains(Pass::SsaConstruction) {
        session.print_note("all the other passes need ssa, so none runs until `:passes on ssa`");
    } else if session.settings.compiler.level < required_level && !session.is_showing_handwritten() {
        session.print_note(&format!("this makes a difference from `:opt {}`", required_level.get_name()));
    }
    Ok(())
}

/// Applies `options`, redraws the last input, and prints its instruction count before and after `change`. If there is
/// no code to count, prints `setting` instead.
fn apply_options(
    session: &mut Session,
    options: pipeline::Options,
    setting: &str,
    change: &str,
) -> CommandResult {
    let input = session.get_last_input().ok().filter(|_| !session.settings.quiet);
    let count_instructions = |session: &mut Session| {
        let compilation = session
            .recompile_input(input.as_ref()?)
            .ok()
            .filter(|compilation| compilation.get_handwritten().is_none())?;
        Some(compilation.get_listing()?.count_instructions())
    };
    let before = count_instructions(session);
    session.settings.compiler = options;
    let (Some(input), Some(before), Some(after)) = (&input, before, count_instructions(session)) else {
        session.print_confirmation(setting)?;
        session.print_handwritten_note();
        return Ok(());
    };
    if session.has_automatic_views() {
        session.redraw_views(input)?;
    }
    let mut message = Text::from_styled(change, TextStyle::Title);
    message.push(&format!(": {before} → {after} instructions"), TextStyle::Plain);
    message.push(" (not run again)", TextStyle::Dim);
    session.print_rows(&[message])
}
