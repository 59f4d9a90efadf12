//! Runs a lesson speculatively, without displaying its output.

use super::Lesson;
use crate::session::{NullIo, Session, SessionError, Settings};
use crate::system::progress::Task;
use crate::system::{Effects, interrupt, progress};

/// Runs every entry of `lesson` in a new session, and calls `finish` with the session and each entry's log index, which
/// is `None` if the entry did not run.
///
/// Only the fields of `settings` that [`Settings::to_lesson_settings`] copies have any effect.
pub fn replay_lesson<T>(
    lesson: &Lesson,
    settings: &Settings,
    finish: impl FnOnce(&Session, &[Option<usize>]) -> T,
) -> Result<T, SessionError> {
    let _progress = progress::begin_task(Task::Working);
    let mut io = NullIo::default();
    let screen_size = io.screen_size.clone();
    let mut settings = settings.to_lesson_settings(&lesson.name);
    settings.executor.effects = Effects::Real.fork_speculative();
    let mut session = Session::new(settings, &mut io);
    let mut log_indices = Vec::new();
    for transcript in &lesson.transcripts {
        transcript.options.apply_to_settings(session.settings_mut());
        screen_size.set(transcript.options.get_screen_size());
        for entry in &transcript.entries {
            let log_index = session.log().len();
            if !entry.is_demo_only() {
                session.replay_input(entry.language, &entry.input_text, &entry.stdin_lines)?;
            }
            let log_entry = session.log().get(log_index);
            if interrupt::take_pending() || log_entry.is_some_and(|log_entry| log_entry.was_interrupted) {
                return Err(SessionError::Interrupted(format!("{}:{}", lesson.name, entry.line_number)));
            }
            log_indices.push(log_entry.map(|_| log_index));
        }
    }
    Ok(finish(&session, &log_indices))
}
