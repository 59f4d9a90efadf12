//! Runs a text in one language through every stage, as a whole program and as the inputs of a session.

use crate::{FuzzCase, checks};
use cutaway::compiler::frontend::{Language, SessionEnvironment, ValueFormat, asm};
use cutaway::compiler::interpreter::{Halt, Host, Interpreter};
use cutaway::compiler::pipeline;
use cutaway::compiler::pipeline::{Compilation, Engine};
use cutaway::compiler::source::{Diagnostic, SourceId, Sources};
use cutaway::session::{ExportFormat, PassReport, Settings, highlight_code};
use cutaway::terminal::ScreenSize;
use cutaway::view::debugger::{DebuggerScreen, PaneCache};
use cutaway::view::html::SessionPage;
use cutaway::view::{self, RenderOptions, Text, View};

const INTERPRETER_HEAP_BYTES: u64 = 1 << 20;

/// Renders a compilation in one output format and checks the output. Each case runs only one `ViewCheck`, for speed.
type ViewCheck = fn(&CheckContext);
const VIEW_CHECKS: [ViewCheck; 8] = [
    check_fitted_views,
    check_full_views,
    check_json,
    check_explanations,
    check_passes,
    check_explorer,
    check_page,
    check_svg,
];

struct CheckContext<'a> {
    compilation: &'a Compilation,
    sources: &'a Sources,
    session: Option<&'a SessionEnvironment>,
    settings: &'a Settings,
    screen: ScreenSize,
}

pub fn run_case(language: Language, mut case: FuzzCase) {
    let (is_session, check_view, engine) =
        (case.choose_flag(), case.choose_among(&VIEW_CHECKS), case.choose_among(&Engine::ALL));
    let (mut settings, screen) = (case.choose_settings(language), case.choose_screen_size());
    settings.compiler.engine = engine;
    let settings = &settings;
    let (mut sources, mut environment) = (Sources::default(), SessionEnvironment::default());
    let mut interpreter = Interpreter::new(Some(INTERPRETER_HEAP_BYTES));

    // In assembly, the text after a form feed simulates the toolchain's error output.
    let (text, tool_output) =
        case.text.split_once('\x0c').filter(|_| language == Language::Asm).unwrap_or((&case.text, ""));
    for text in if is_session { text.split("\n\n").collect() } else { vec![text] } {
        let source = sources.add((!is_session).then(|| "program".into()), text.into());
        check_line_editing(text, settings);
        let session = is_session.then_some(&environment);
        let compilation = &pipeline::compile_source(
            &sources,
            source.id,
            session,
            &settings.compiler.clone().with_view_data(),
        );
        checks::check_spans(compilation, &sources);
        compilation.render_assembly(&sources);

        let context = CheckContext { compilation, sources: &sources, session, settings, screen };
        check_view(&context);
        let runtime_error =
            run_interpreter(&mut interpreter, compilation).or_else(|| asm::find_error(&source, tool_output));
        match compilation.error.as_ref().or(runtime_error.as_ref()) {
            Some(diagnostic) => check_diagnostic(diagnostic, &context),
            None => environment = compilation.frontend.environment.clone().unwrap_or(environment),
        }
    }
}

fn check_line_editing(text: &str, settings: &Settings) {
    let (language, renderer) = (settings.compiler.language, &settings.create_stdout_renderer());
    checks::check_control_characters(&highlight_code(language, renderer, text, Some(text.len())), renderer);
    if language.is_complete(text) {
        language.can_be_continued(text);
    }
}

fn check_diagnostic(diagnostic: &Diagnostic, CheckContext { sources, settings, screen, .. }: &CheckContext) {
    diagnostic.span.inspect(|&span| checks::check_span(span, sources));
    let renderer = &settings.create_stdout_renderer();
    checks::check_control_characters(
        &view::render_diagnostic(diagnostic, sources, renderer, screen.columns),
        renderer,
    );
}

fn run_interpreter(interpreter: &mut Interpreter, compilation: &Compilation) -> Option<Diagnostic> {
    let format = compilation.frontend.result.as_ref().map_or(ValueFormat::Unit, |result| result.format);
    let program = compilation.get_interpreted_program()?;
    interpreter.run_program(program, format, &mut InterruptingHost).err()
}

/// Interrupts the program at its first poll, which only a long-running program reaches.
struct InterruptingHost;

impl Host for InterruptingHost {
    fn write_output(&mut self, _: &[u8]) -> Result<(), Halt> {
        Ok(())
    }

    fn read_line(&mut self) -> Result<Option<Vec<u8>>, Halt> {
        Ok(Some(b"7".into()))
    }

    fn poll_interrupt(&mut self) -> Result<(), Halt> {
        Err(Halt)
    }
}

impl CheckContext<'_> {
    fn build_render_options(&self) -> RenderOptions {
        self.settings.to_render_options(Some(self.screen))
    }

    fn get_source_id(&self) -> SourceId {
        self.compilation.source.id
    }

    fn check_rows(&self, rows: &[Text]) {
        checks::check_rows(rows, &self.settings.create_stdout_renderer());
    }

    fn export_text(&self, format: ExportFormat) -> Option<String> {
        let mut settings = self.settings.clone();
        // The bytes view needs `cc`, which this build cannot run.
        settings.views.set(View::Bytes, false);
        format.export_program(self.get_source_id(), self.sources, &settings, None).ok().map(|file| file.text)
    }
}

fn check_fitted_views(context: &CheckContext) {
    let CheckContext { compilation, sources, screen, .. } = context;
    let focus = compilation.frontend.ast.get(screen.columns % 8).map(|node| node.span).into_iter().collect();
    let options = RenderOptions { height: Some(screen.rows), focus, ..context.build_render_options() };
    context.check_rows(&view::render_views(compilation, sources, &options));
}

fn check_full_views(context: &CheckContext) {
    let CheckContext { compilation, sources, screen, .. } = context;
    let function = compilation.function_names.get(screen.rows % 4).map(|name| name.to_string());
    context.check_rows(&view::render_views(
        compilation,
        sources,
        &RenderOptions { is_unfolded: true, function, ..context.build_render_options() },
    ));
}

fn check_json(context: &CheckContext) {
    view::render_json(context.compilation, None, context.sources, &context.build_render_options());
}

fn check_explanations(context: &CheckContext) {
    context.check_rows(&view::explain::render_annotated_listing(
        context.compilation,
        context.sources,
        context.screen.columns,
        true,
    ));
}

fn check_passes(context: &CheckContext) {
    let pass_report =
        PassReport::from_source(context.get_source_id(), context.sources, context.session, context.settings);
    context.check_rows(&pass_report.render_rows(context.sources, context.screen.columns));
}

fn check_explorer(context: &CheckContext) {
    let pane_cache =
        PaneCache::build_for_explorer(context.compilation, context.sources, &context.build_render_options());
    if pane_cache.is_empty() {
        return;
    }
    let ScreenSize { columns, rows } = context.screen;
    let (screen, mut cursor) =
        (DebuggerScreen { columns, rows, footer: Text::default() }, pane_cache.get_initial_cursor());
    for pane_offset in [-1, 1, 1, 1] {
        cursor =
            pane_cache.move_vertically(pane_cache.move_horizontally(cursor, pane_offset), rows as isize % 8);
        context.check_rows(&screen.render_explorer(context.compilation, &pane_cache, cursor, "", ""));
    }
}

fn check_page(context: &CheckContext) {
    let page = context.export_text(ExportFormat::Html).expect("every program has a page");
    checks::check_page(&page, &SessionPage::default().into_session_html());
}

fn check_svg(context: &CheckContext) {
    for svg in context.settings.views.iter().filter_map(|view| context.export_text(ExportFormat::Svg(view))) {
        checks::check_page(&svg, "");
        // XML cannot represent control characters.
        checks::check_control_characters(&svg, &Default::default());
    }
}
