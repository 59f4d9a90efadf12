//! The report of what each pass changed, for `--passes` and `:passes`.

use super::workspace::Input;
use super::{Io, Session, SessionError, Settings};
use crate::compiler::frontend::SessionEnvironment;
use crate::compiler::opt::{Level, Pass};
use crate::compiler::pipeline;
use crate::compiler::pipeline::{Compilation, Options};
use crate::compiler::source::{SourceId, Sources};
use crate::view::{self, Text, TextStyle};

/// A compilation that recorded the changes of its passes, and a note to print above them.
pub struct PassReport {
    pub compilation: Compilation,
    pub note: Option<&'static str>,
}

impl PassReport {
    /// Compiles `source` with pass recording. `-O0` runs no pass, so it is replaced by the highest level.
    pub fn from_source(
        source: SourceId,
        sources: &Sources,
        session: Option<&SessionEnvironment>,
        settings: &Settings,
    ) -> PassReport {
        let level =
            if settings.compiler.level == Level::O0 { Level::HIGHEST } else { settings.compiler.level };
        let options = Options { level, records_passes: true, ..settings.compiler.clone().with_view_data() };
        let note = if settings.compiler.disabled_passes.contains(Pass::SsaConstruction) {
            Some("ssa is off, and all the other passes need it")
        } else {
            (level != settings.compiler.level).then_some("-O0 runs no passes, so these are the passes of -O2")
        };
        PassReport { compilation: pipeline::compile_source(sources, source, session, &options), note }
    }

    pub fn render_rows(&self, sources: &Sources, width: usize) -> Vec<Text> {
        let mut rows = view::render_pass_diffs(&self.compilation, sources, width);
        let is_unchanged = rows.is_empty() && self.compilation.error.is_none();
        let notes = self.note.into_iter().chain(is_unchanged.then_some("no pass changed anything"));
        rows.splice(..0, notes.flat_map(|note| Text::from_styled(note, TextStyle::Dim).wrap_code(width)));
        rows
    }
}

impl Session<'_> {
    pub(super) fn build_pass_report(&self, input: &Input) -> PassReport {
        PassReport::from_source(input.source, &self.sources, Some(&input.environment_before), &self.settings)
    }

    pub(super) fn page_pass_report(&mut self, report: &PassReport) -> Result<(), SessionError> {
        self.page_rows(&report.render_rows(&self.sources, self.settings.get_width(self.io.get_screen_size())))
    }
}
