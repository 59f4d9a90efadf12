//! `:export`: writes the session as HTML, or one view of the last input as SVG.

use super::CommandResult;
use crate::session::command_syntax::parse_path;
use crate::session::export::{ExportFormat, render_view_svg};
use crate::session::{Session, SessionError, add_machine_code};
use crate::system::{OutputFile, OutputFormat, OutputNaming};
use crate::view::html::CompilationFigure;
use crate::view::{RenderOptions, View};

pub fn export_file(session: &mut Session, argument: &str) -> CommandResult {
    let named_view =
        argument.split_once(' ').and_then(|(word, rest)| Some((View::from_name(word)?, rest.trim())));
    let path = parse_path(named_view.map_or(argument, |(_, rest)| rest));
    let requested_views = named_view.map(|(view, _)| [view].into_iter().collect());
    let format = ExportFormat::from_path(&path, requested_views, session.settings.views)
        .map_err(SessionError::Command)?;
    if path.extension().is_none() || (named_view.is_some() && format == ExportFormat::Html) {
        return Err(SessionError::Command(
            "`:export` takes FILE.html, FILE.svg, or a view and FILE.svg".into(),
        ));
    }
    let output = OutputFile { path, naming: OutputNaming::Interactive };
    output.check_replaceable().map_err(|error| SessionError::Command(error.to_string()))?;
    let text = match format {
        ExportFormat::Svg(view) => render_last_input_svg(session, view)?,
        ExportFormat::Html if session.log().is_empty() => {
            return Err(SessionError::Command("there is nothing to export; type an input first".into()));
        }
        ExportFormat::Html => {
            let is_shown =
                |index: usize| !matches!(session.log()[index].command_name, Some("export" | "save"));
            session.build_session_page(|index| is_shown(index).then_some(index)).into_session_html()
        }
    };
    output.write(text.as_bytes(), OutputFormat::Markup)?;
    session.print_confirmation(&format!("wrote {}", output.path.display()))
}

fn render_last_input_svg(session: &mut Session, view: View) -> Result<String, SessionError> {
    let mut input = session.get_last_input()?;
    let mut compilation = session.compile_for_views(&input);
    compilation.check_rendering_memory()?;
    if view == View::Bytes {
        add_machine_code(&mut compilation, &session.sources, &mut input.object)
            .map_err(|error| SessionError::from_tool_error(error, &compilation))?;
    }

    let render_options = RenderOptions { focus: input.focus, ..session.settings.to_render_options(None) };
    render_view_svg(
        &CompilationFigure::new(&compilation, &session.sources.strip_directories(), render_options),
        view,
        session.settings.theme,
    )
}
