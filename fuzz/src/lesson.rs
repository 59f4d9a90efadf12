//! Parses a lesson, renders it for a terminal, checks it, and exports it as a page.

use crate::{FuzzCase, checks, prompt};
use cutaway::compiler::source::Sources;
use cutaway::lesson::{DemoStep, Lesson, LessonReport, split_into_steps};
use cutaway::session::Settings;
use cutaway::view::AnsiRenderer;
use cutaway::view::html::SessionPage;

pub fn run_case(mut case: FuzzCase) {
    let (renderer, width) = (&AnsiRenderer::default(), case.choose_screen_size().columns);
    let lesson = match Lesson::parse("lesson.md".into(), case.text) {
        Ok(lesson) => lesson,
        Err(error) => {
            return checks::check_control_characters(
                &error.render(&Sources::default(), renderer, width),
                renderer,
            );
        }
    };
    for step in split_into_steps(&lesson) {
        if let DemoStep::Prose { lines, .. } = step {
            lines.into_iter().for_each(|line| checks::check_rows(&line.wrap_prose(width), renderer));
        }
    }
    if !lesson.iter_entries().all(|entry| prompt::is_safe_to_run(&entry.input_text)) {
        return;
    }
    let settings = &Settings::default();
    if let Ok(page) = lesson.export_page(settings) {
        checks::check_page(&page.text, &SessionPage::default().into_session_html());
    }
    if let Ok(report) = LessonReport::from_lesson(&lesson, settings, true) {
        checks::check_rows(&report.render_diff(&lesson), renderer);
        let updated = Lesson::parse(lesson.name.clone(), report.markdown.clone());
        let updated =
            updated.unwrap_or_else(|_| panic!("the updated lesson does not parse: {:?}", report.markdown));
        assert_eq!(list_inputs(&lesson), list_inputs(&updated), "the update changes the inputs");
    }
}

fn list_inputs(lesson: &Lesson) -> Vec<&str> {
    lesson.iter_entries().map(|entry| entry.input_text.as_str()).collect()
}
