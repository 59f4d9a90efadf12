//! Exports a lesson as an HTML page, in which each transcript is replaced by its replayed output.

use super::check::check_setup;
use super::replay::replay_lesson;
use super::{Lesson, images};
use crate::session::{ExportedFile, Session, SessionError, Settings, redact_command};
use crate::view::html::{Interaction, SessionPage};
use rustc_hash::FxHashMap;
use std::path::Path;

impl Lesson {
    /// Fails if a missing file or tool would put an error on the page that the lesson does not record.
    pub fn export_page(&self, settings: &Settings) -> Result<ExportedFile, SessionError> {
        let session_page = replay_lesson(self, settings, |session, log_indices| {
            self.build_session_page(session, log_indices)
        })??;
        let path = Path::new(&self.name);
        let mut warnings = Vec::new();
        let mut read_image = |url: &str| {
            images::read_as_data_url(path.parent().unwrap_or(path), url)
                .map_err(|cause| {
                    warnings.push(format!("{}: cannot embed the image {url}: {cause}", self.name))
                })
                .ok()
        };
        let default_title = path.file_stem().unwrap_or_default().to_string_lossy();
        let text = session_page.into_lesson_html(&default_title, &self.public_text, &mut read_image);
        Ok(ExportedFile { text, warnings, diagnostic: None })
    }

    /// `log_indices` has, for each transcript entry that ran, its index in the log of `session`.
    fn build_session_page(
        &self,
        session: &Session,
        log_indices: &[Option<usize>],
    ) -> Result<SessionPage, SessionError> {
        // Any increasing offsets within the transcript keep its entries in order.
        let entries =
            self.transcripts.iter().flat_map(|transcript| (transcript.offset..).zip(&transcript.entries));
        let mut offsets = FxHashMap::default();
        let mut skipped_entries = Vec::new();
        for ((offset, entry), log_index) in entries.zip(log_indices) {
            match *log_index {
                Some(log_index) => {
                    check_setup(self, entry, &session.log()[log_index])?;
                    offsets.insert(log_index, offset);
                }
                None => skipped_entries.push((offset, entry)),
            }
        }
        let mut session_page = session.build_session_page(|log_index| offsets.get(&log_index).copied());
        for (offset, entry) in skipped_entries {
            let input_text = &redact_command(&entry.input_text, entry.command_name);
            let page_entry =
                Interaction { language: entry.language, input: input_text, output: [""; 2], figure: None };
            session_page.add_interaction(offset, &page_entry);
        }
        Ok(session_page)
    }
}
