//! Commands that show a setting, or change it and redraw the last input.

use super::CommandResult;
use crate::compiler::frontend::Language;
use crate::compiler::pipeline::Engine;
use crate::session::{Io, Session, SessionError, parse_engine, parse_language, parse_notation, parse_width};
use crate::view::{Text, View};
use std::fmt::Display;
use std::str::FromStr;

pub fn toggle_view(session: &mut Session, view: View, argument: &str) -> CommandResult {
    let is_on = match argument {
        "" => !session.settings.views.contains(view),
        "on" => true,
        "off" => false,
        _ if view == View::Bytes => parse_and_assign(&mut session.settings.radix, argument).map(|()| true)?,
        _ => {
            return Err(SessionError::Command(format!(
                "`:{}` takes `on`, `off` or nothing",
                view.get_name()
            )));
        }
    };
    session.settings.views.set(view, is_on);
    redraw_or_confirm(session, &format!("views: {}", session.settings.views))
}

pub fn set_views(session: &mut Session, argument: &str) -> CommandResult {
    parse_and_assign(&mut session.settings.views, argument)?;
    report_setting(session, argument, &format!("views: {}", session.settings.views))
}

pub fn set_layout(session: &mut Session, argument: &str) -> CommandResult {
    parse_and_assign(&mut session.settings.layout, argument)?;
    report_setting(session, argument, &format!("layout: {}", session.settings.layout.get_name()))
}

pub fn set_syntax(session: &mut Session, argument: &str) -> CommandResult {
    parse_and_assign(&mut session.settings.compiler.syntax, argument)?;
    report_codegen_setting(
        session,
        argument,
        &format!("syntax: {}", session.settings.compiler.syntax.as_str()),
    )
}

pub fn set_notation(session: &mut Session, argument: &str) -> CommandResult {
    if !argument.is_empty() {
        session.settings.compiler.notation = parse_notation(argument).map_err(SessionError::Command)?;
    }
    report_codegen_setting(
        session,
        argument,
        &format!("notation: {}", session.settings.compiler.notation.get_name()),
    )
}

pub fn set_theme(session: &mut Session, argument: &str) -> CommandResult {
    parse_and_assign(&mut session.settings.theme, argument)?;
    report_setting(session, argument, &format!("theme: {}", session.settings.theme.get_name()))
}

pub fn set_width(session: &mut Session, argument: &str) -> CommandResult {
    match argument {
        "" => {}
        "auto" => session.settings.width = None,
        _ => session.settings.width = Some(parse_width(argument).map_err(SessionError::Command)?),
    }
    let columns = session.settings.get_width(session.io.get_screen_size());
    let origin = if session.settings.width.is_none() { " (auto)" } else { "" };
    report_setting(session, argument, &format!("width: {columns}{origin}"))
}

pub fn set_language(session: &mut Session, argument: &str) -> CommandResult {
    if argument.is_empty() {
        session.print_rows(&[Text::from_plain(&format!(
            "language: {}",
            session.settings.compiler.language.get_name()
        ))])?;
        return session
            .print_confirmation(&format!("choices: {}", Language::ALL.map(Language::get_name).join(" ")));
    }
    session.settings.set_language(parse_language(argument).map_err(SessionError::Command)?);
    Ok(())
}

pub fn set_engine(session: &mut Session, argument: &str) -> CommandResult {
    if argument.is_empty() {
        return session.print_rows(&[Text::from_plain(&format!(
            "engine: {}",
            session.settings.compiler.engine.get_name()
        ))]);
    }
    session.settings.compiler.engine = parse_engine(argument).map_err(SessionError::Command)?;
    session.print_confirmation(&format!("engine: {argument}, which keeps its own definitions"))?;
    if session.settings.compiler.engine == Engine::Interp
        && !session.settings.is_interpreted()
        && !session.settings.quiet
    {
        let language = session.settings.compiler.language;
        let name = if language.is_assembly() { "assembly" } else { language.get_name() };
        session.print_note(&format!("{name} has no interpreter, so it still runs on the CPU"));
    }
    Ok(())
}

fn parse_and_assign<T: FromStr<Err: Display>>(setting: &mut T, argument: &str) -> CommandResult {
    if !argument.is_empty() {
        *setting = argument.parse().map_err(|error: T::Err| SessionError::Command(error.to_string()))?;
    }
    Ok(())
}

fn report_setting(session: &mut Session, argument: &str, setting: &str) -> CommandResult {
    if argument.is_empty() {
        session.print_rows(&[Text::from_plain(setting)])
    } else {
        redraw_or_confirm(session, setting)
    }
}

fn report_codegen_setting(session: &mut Session, argument: &str, setting: &str) -> CommandResult {
    if argument.is_empty() || !session.is_showing_handwritten() {
        return report_setting(session, argument, setting);
    }
    session.print_confirmation(setting)?;
    session.print_handwritten_note();
    Ok(())
}

fn redraw_or_confirm(session: &mut Session, setting: &str) -> CommandResult {
    match session.get_last_input() {
        Ok(input) if session.has_automatic_views() => {
            let compilation = session.recompile_input(&input)?;
            // A rejected input may have no views, so the redraw cannot confirm the setting.
            if compilation.error.is_some() {
                session.print_confirmation(setting)?;
            }
            session.print_fitted_views(&compilation, &input)?;
            session.print_rejection_note(&compilation);
            Ok(())
        }
        _ => session.print_confirmation(setting),
    }
}
