//! The command table, which dispatch, `:help` and completion all read.

mod compare;
mod definitions;
mod edit;
mod explain;
mod export;
mod help;
mod last_input;
mod optimizer;
mod settings;
mod value;

use super::command_syntax::{is_command, split_command};
use super::{Session, SessionError, debugger};
use crate::compiler::frontend::Language;
use crate::compiler::ir::print::Notation;
use crate::compiler::isa::Syntax;
use crate::compiler::opt::Level;
use crate::compiler::pipeline::Engine;
use crate::compiler::source::find_closest_name;
use crate::view::{LayoutMode, Theme, View};

type CommandResult = Result<(), SessionError>;

#[derive(Clone, Copy)]
pub struct Command {
    pub name: &'static str,
    pub argument: ArgumentKind,
    /// The argument's syntax in `:help`. Without brackets, the argument is required.
    usage: &'static str,
    summary: &'static str,
    details: &'static str,
    action: Action,
}

/// The kind of argument that a command takes, for completion.
#[derive(Clone, Copy)]
pub enum ArgumentKind {
    None,
    Words(fn() -> Vec<&'static str>),
    /// The keywords of `:passes`, and the names of passes, which may contain spaces.
    Passes,
    Code,
    Path,
}

#[derive(Clone, Copy)]
enum Action {
    Call(fn(&mut Session, &str) -> CommandResult),
    Toggle(View),
}

const COMMANDS: &[Command] = &[
    Command {
        name: "views",
        argument: ArgumentKind::Words(|| {
            View::ALL.iter().map(|view| view.get_name()).chain(["all", "none"]).collect()
        }),
        usage: "[LIST]",
        summary: "choose the views together: a list, all or none",
        details: "For example `:views ast,ir`. The last input is drawn again, and does not run again.",
        action: Action::Call(settings::set_views),
    },
    Command {
        name: "show",
        argument: ArgumentKind::Code,
        usage: "[NAME]",
        summary: "the last input again, or a function, unfolded",
        details: "Output taller than the screen is paged. Arrows, PageUp, PageDown and space move; q leaves.",
        action: Action::Call(last_input::show_views),
    },
    Command {
        name: "focus",
        argument: ArgumentKind::Code,
        usage: "[TEXT]",
        summary: "mark the code generated from part of the last input",
        details: "After `1 + 2 * 3`, try `:focus 2 * 3`. Whitespace is ignored. `:focus` alone clears the marks.",
        action: Action::Call(last_input::set_focus),
    },
    Command {
        name: "opt",
        argument: ArgumentKind::Words(|| Level::ALL.map(Level::get_name).into()),
        usage: "[0|1|2]",
        summary: "the optimisation level",
        details: "The last input is drawn again, with its instruction count before and after.",
        action: Action::Call(optimizer::set_level),
    },
    Command {
        name: "passes",
        argument: ArgumentKind::Passes,
        usage: "[NAME]",
        summary: "what each pass changed; or list, on PASS, off PASS",
        details: "Alone, it shows the last input. NAME is a function, or the one pass to show. \
                  `:passes list` says what each pass does. `:passes off NAME` disables one.",
        action: Action::Call(optimizer::run_passes_command),
    },
    Command {
        name: "regs",
        argument: ArgumentKind::Words(|| vec!["3", "14"]),
        usage: "[N]",
        summary: "how many registers the register allocator may use",
        details: "Any number from 3 to 14. With few, `:live` shows what is spilled to the stack.",
        action: Action::Call(optimizer::set_register_count),
    },
    Command {
        name: "syntax",
        argument: ArgumentKind::Words(|| Syntax::ALL.map(Syntax::as_str).into()),
        usage: "[NAME]",
        summary: "the assembly syntax: att, intel or nasm",
        details: "What is shown is what runs, except for nasm: cc is then given AT&T.",
        action: Action::Call(settings::set_syntax),
    },
    Command {
        name: "notation",
        argument: ArgumentKind::Words(|| Notation::ALL.map(Notation::get_name).into()),
        usage: "[NAME]",
        summary: "the IR notation: course or infix",
        details: "course writes Call(<, [x1, x3], x4), and infix x4 = x1 < x3.",
        action: Action::Call(settings::set_notation),
    },
    Command {
        name: "layout",
        argument: ArgumentKind::Words(|| LayoutMode::ALL.iter().map(|layout| layout.get_name()).collect()),
        usage: "[NAME]",
        summary: "panes side by side or stacked",
        details: "`auto` keeps the panes side by side wherever they fit.",
        action: Action::Call(settings::set_layout),
    },
    Command {
        name: "width",
        argument: ArgumentKind::Words(|| vec!["auto"]),
        usage: "[N|auto]",
        summary: "the width of the views, in columns",
        details: "`auto` follows the terminal.",
        action: Action::Call(settings::set_width),
    },
    Command {
        name: "theme",
        argument: ArgumentKind::Words(|| Theme::ALL.iter().map(|theme| theme.get_name()).collect()),
        usage: "[NAME]",
        summary: "colours for a dark or a light background",
        details: "`auto` reads on any background, and `ansi` uses the terminal's own palette. NO_COLOR or `--color never` turns colour off.",
        action: Action::Call(settings::set_theme),
    },
    Command {
        name: "lang",
        argument: ArgumentKind::Words(|| Language::ALL.iter().map(|language| language.get_name()).collect()),
        usage: "[NAME]",
        summary: "the language of the prompt",
        details: "Each language keeps its own definitions.",
        action: Action::Call(settings::set_language),
    },
    Command {
        name: "engine",
        argument: ArgumentKind::Words(|| Engine::ALL.iter().map(|engine| engine.get_name()).collect()),
        usage: "[NAME]",
        summary: "run native code, or the tree-walking interpreter",
        details: "Each engine keeps its own definitions. `interp` needs no C compiler.",
        action: Action::Call(settings::set_engine),
    },
    Command {
        name: "compare",
        argument: ArgumentKind::Path,
        usage: "FILE|INPUT",
        summary: "run a program on each engine and level",
        details: "It is a whole program, which neither sees nor changes your definitions.",
        action: Action::Call(compare::compare_engines),
    },
    Command {
        name: "explain",
        argument: ArgumentKind::Words(explain::list_terms),
        usage: "[TERM]",
        summary: "annotate the last assembly, or define a term",
        details: "TERM is a textbook term or a pass, which `terms` lists, or a mnemonic, register, flag, operand, directive, symbol or IR operation. A whole line of the last assembly also gets the registers, memory and flags that it reads and writes. `all` adds the directives and error paths.",
        action: Action::Call(explain::show_explanation),
    },
    Command {
        name: "edit",
        argument: ArgumentKind::None,
        usage: "",
        summary: "edit the last input's assembly, and run it",
        details: "The editor is $VISUAL or $EDITOR. After an error, `:edit` opens your edit again.",
        action: Action::Call(edit::edit_assembly),
    },
    Command {
        name: "cc",
        argument: ArgumentKind::None,
        usage: "",
        summary: "how the last input was built, loaded and called",
        details: "The environment variable CC names the C compiler.",
        action: Action::Call(last_input::show_build_steps),
    },
    Command {
        name: "value",
        argument: ArgumentKind::Code,
        usage: "[EXPR]",
        summary: "a Scheme value's tag bits, and its boxes and pointers",
        details: "For example `:value '(1 (2 3))`. Alone, it draws the last value.",
        action: Action::Call(value::show_value),
    },
    Command {
        name: "step",
        argument: ArgumentKind::Code,
        usage: "[INPUT]",
        summary: "run an instruction at a time, forward and back",
        details: "It steps the last input, or this one, in a temporary copy of the session. \
                  On a pipe it prints the first 1000 steps as a table.",
        action: Action::Call(debugger::step_input),
    },
    Command {
        name: "explore",
        argument: ArgumentKind::Code,
        usage: "[INPUT]",
        summary: "browse the stages, highlighting corresponding code",
        details: "Arrows move within and between panes. 0, 1 and 2 choose the level; ] and [ select the next and previous pass.",
        action: Action::Call(debugger::explore_input),
    },
    Command {
        name: "time",
        argument: ArgumentKind::Code,
        usage: "[INPUT]",
        summary: "the time of each phase of the last input, or this one",
        details: "The phases are compilation, rendering the views, cc, loading the shared object, and the run.",
        action: Action::Call(last_input::show_timings),
    },
    Command {
        name: "vars",
        argument: ArgumentKind::None,
        usage: "",
        summary: "what is defined, with types and values",
        details: "A deferred function is listed with its unresolved forward reference.",
        action: Action::Call(definitions::list_definitions),
    },
    Command {
        name: "undo",
        argument: ArgumentKind::None,
        usage: "",
        summary: "undo the last input that succeeded",
        details: "It goes back one input. One that failed has changed nothing, and needs no undoing.",
        action: Action::Call(definitions::undo_last_input),
    },
    Command {
        name: "reset",
        argument: ArgumentKind::None,
        usage: "",
        summary: "discard all definitions",
        details: "Settings and the line history stay.",
        action: Action::Call(definitions::reset_workspace),
    },
    Command {
        name: "load",
        argument: ArgumentKind::Path,
        usage: "FILE",
        summary: "evaluate a file as one input",
        details: "Its definitions stay. If any of it fails, none of it is kept.",
        action: Action::Call(definitions::load_file),
    },
    Command {
        name: "export",
        argument: ArgumentKind::Path,
        usage: "FILE",
        summary: "the session as a page, or one view as an SVG image",
        details: "FILE.html gets the session so far. FILE.svg gets the last input's AST. `:export cfg FILE.svg` draws another view.",
        action: Action::Call(export::export_file),
    },
    Command {
        name: "save",
        argument: ArgumentKind::Path,
        usage: "FILE",
        summary: "write the session as a lesson (.md), or as a program",
        details: "`.mini` and the like save a program. `:save --force FILE` replaces a file.",
        action: Action::Call(super::save::save_session),
    },
    Command {
        name: "help",
        argument: ArgumentKind::Words(list_command_names),
        usage: "[COMMAND]",
        summary: "this list, or more about one command",
        details: "Any unambiguous prefix of a command's name is accepted.",
        action: Action::Call(help::show_help),
    },
    Command {
        name: "quit",
        argument: ArgumentKind::None,
        usage: "",
        summary: "exit; so does Ctrl-D",
        details: "Ctrl-C never exits: it discards the line, or stops the running program.",
        action: Action::Call(definitions::quit_session),
    },
];

/// Iterates over a toggle command for each view, followed by `COMMANDS`.
fn list_commands() -> impl Iterator<Item = Command> {
    let toggles = View::ALL.iter().map(|&view| Command {
        name: view.get_name(),
        argument: match view {
            View::Bytes => ArgumentKind::Words(|| vec!["on", "off", "hex", "binary"]),
            _ => ArgumentKind::Words(|| vec!["on", "off"]),
        },
        usage: if view == View::Bytes { "[hex|binary]" } else { "[on|off]" },
        summary: view.get_summary(),
        details: "Alone, it toggles the view. The last input is drawn again, and does not run again.",
        action: Action::Toggle(view),
    });
    toggles.chain(COMMANDS.iter().copied())
}

pub fn list_command_names() -> Vec<&'static str> {
    list_commands().map(|command| command.name).collect()
}

/// Whether `line` starts with an unabbreviated command name. Inside an input, a line may also start with `: Int`.
pub fn is_known_command(line: &str) -> bool {
    is_command(line) && list_command_names().contains(&split_command(line).0)
}

/// Returns the unabbreviated name of the command in `line`, or `None` if `line` is not a known command.
pub fn resolve_command_name(line: &str) -> Option<&'static str> {
    is_command(line).then(|| find_command(split_command(line).0).ok()).flatten().map(|command| command.name)
}

/// Returns the command called `name`, or else the only command whose name starts with `name`.
pub fn find_command(name: &str) -> Result<Command, SessionError> {
    let matches: Vec<Command> = list_commands().filter(|command| command.name.starts_with(name)).collect();
    if let Some(&command) = matches.iter().find(|command| command.name == name || matches.len() == 1) {
        return Ok(command);
    }
    let mut suggestions: Vec<&str> = matches.iter().map(|command| command.name).collect();
    if suggestions.is_empty() {
        suggestions
            .extend(find_closest_name(name, list_command_names()).or((name == "exit").then_some("quit")));
    }
    let help = match name.is_empty() || suggestions.is_empty() {
        true => "`:help` lists them".into(),
        false => format!("did you mean `:{}`?", suggestions.join("` or `:")),
    };
    Err(SessionError::Command(format!("there is no command `:{name}`; {help}")))
}

pub fn dispatch_command(session: &mut Session, line: &str) -> CommandResult {
    let (name, argument) = split_command(line);
    let (Command { name, usage, action, .. }, argument) = (find_command(name)?, argument.trim());
    if usage.is_empty() && !argument.is_empty() {
        return Err(SessionError::Command(format!("`:{name}` takes no argument")));
    }
    if usage.starts_with(char::is_alphabetic) && argument.is_empty() {
        return Err(SessionError::Command(format!("`:{name}` needs an argument: `:{name} {usage}`")));
    }
    // `:save` would treat typographic quotes as part of the file name.
    if argument.starts_with(['“', '„', '‘']) && name != "focus" {
        return Err(SessionError::Command(format!("`:{name}` cannot read the quotes in {argument}")));
    }
    match action {
        Action::Call(function) => function(session, argument),
        Action::Toggle(view) => settings::toggle_view(session, view, argument),
    }
}
