//! Splits a lesson into steps, one for each key press, and renders its prose for a terminal.

use crate::compiler::frontend::TokenClass;
use crate::lesson::{Lesson, Transcript, TranscriptEntry};
use crate::view::html::MARKDOWN_OPTIONS;
use crate::view::{Text, TextStyle, align_columns};
use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use std::mem;

pub enum DemoStep<'a> {
    /// Unwrapped lines. A step with a heading clears the screen first.
    Prose {
        heading: Option<String>,
        lines: Vec<Text>,
    },
    ShowInput(&'a TranscriptEntry),
    RunInput(&'a TranscriptEntry, &'a Transcript),
}

impl DemoStep<'_> {
    pub fn get_heading(&self) -> Option<&str> {
        if let DemoStep::Prose { heading, .. } = self { heading.as_deref() } else { None }
    }
}

pub fn split_into_steps(lesson: &Lesson) -> Vec<DemoStep<'_>> {
    let mut steps = Vec::new();
    let mut prose = ProseRenderer::default();
    let mut transcripts = lesson.transcripts.iter().peekable();
    let mut events = Parser::new_ext(&lesson.public_text, MARKDOWN_OPTIONS).into_offset_iter();
    while let Some((event, range)) = events.next() {
        if matches!(event, Event::Start(Tag::CodeBlock(_)))
            && let Some(transcript) = transcripts.next_if(|next| next.offset == range.start)
        {
            events.find(|(event, _)| *event == Event::End(TagEnd::CodeBlock));
            steps.extend(prose.take_step());
            let entries = transcript.entries.iter().filter(|entry| entry.command_name != Some("quit"));
            steps.extend(
                entries.flat_map(|entry| [DemoStep::ShowInput(entry), DemoStep::RunInput(entry, transcript)]),
            );
            continue;
        }
        if matches!(event, Event::Start(Tag::Heading { .. })) {
            steps.extend(prose.take_step());
        }
        prose.handle_event(event);
    }
    steps.extend(prose.take_step());
    steps
}

#[derive(Default)]
struct ProseRenderer {
    heading: Option<String>,
    lines: Vec<Text>,
    line: Text,
    /// For each open list, the number of its next item.
    lists: Vec<Option<u64>>,
    table: Vec<Vec<Text>>,
    emphasis_depth: usize,
    is_in_code: bool,
}

impl ProseRenderer {
    fn take_step(&mut self) -> Option<DemoStep<'static>> {
        self.end_block();
        let (heading, lines) = (self.heading.take(), mem::take(&mut self.lines));
        (!lines.is_empty()).then_some(DemoStep::Prose { heading, lines })
    }

    fn handle_event(&mut self, event: Event) {
        match event {
            Event::Text(code) if self.is_in_code => {
                self.lines.extend(
                    code.lines().map(|line| Text::from_styled(&format!("    {line}"), TextStyle::Note)),
                );
            }
            Event::Text(text) => self
                .push_text(&text, if self.emphasis_depth > 0 { TextStyle::Title } else { TextStyle::Plain }),
            Event::Code(code) => self.push_text(&code, TextStyle::Token(TokenClass::Operator)),
            Event::SoftBreak => self.push_text(" ", TextStyle::Plain),
            Event::HardBreak | Event::End(TagEnd::Item) => self.end_line(),
            Event::Start(Tag::Emphasis | Tag::Strong) => self.emphasis_depth += 1,
            Event::End(TagEnd::Emphasis | TagEnd::Strong) => self.emphasis_depth -= 1,
            Event::Start(Tag::CodeBlock(_)) => {
                self.end_line();
                self.is_in_code = true;
            }
            Event::Start(Tag::List(first_number)) => self.lists.push(first_number),
            Event::Start(Tag::Item) => self.begin_item(),
            Event::End(TagEnd::List(_)) => {
                self.lists.pop();
                if self.lists.is_empty() {
                    self.end_block();
                }
            }
            Event::End(TagEnd::Heading(_)) => self.end_heading(),
            Event::Start(Tag::TableHead | Tag::TableRow) => self.table.push(Vec::new()),
            Event::End(TagEnd::TableCell) => {
                let row = self.table.last_mut().expect("a cell is in a row");
                row.push(mem::take(&mut self.line));
            }
            Event::End(TagEnd::Table) => self.end_table(),
            Event::End(TagEnd::Paragraph | TagEnd::CodeBlock) => self.end_block(),
            Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough) => {
                self.push_text("~~", TextStyle::Dim)
            }
            Event::FootnoteReference(label) => self.push_text(&format!("[{label}]"), TextStyle::Dim),
            Event::Start(Tag::FootnoteDefinition(label)) => {
                self.push_text(&format!("[{label}] "), TextStyle::Dim)
            }
            // Raw HTML is omitted.
            _ => {}
        }
    }

    fn push_text(&mut self, text: &str, style: TextStyle) {
        self.line.push(text, style);
    }

    fn end_line(&mut self) {
        let line = mem::take(&mut self.line);
        if line.width() > 0 {
            self.lines.push(line);
        }
    }

    fn end_block(&mut self) {
        self.end_line();
        self.is_in_code = false;
        if self.lines.last().is_some_and(|line| line.width() > 0) {
            self.lines.push(Text::default());
        }
    }

    fn begin_item(&mut self) {
        self.end_line();
        let bullet = match self.lists.last_mut() {
            Some(Some(next)) => format!("{}. ", mem::replace(next, *next + 1)),
            _ => "• ".into(),
        };
        self.push_text(&("  ".repeat(self.lists.len()) + &bullet), TextStyle::Dim);
    }

    fn end_heading(&mut self) {
        let heading = mem::take(&mut self.line).to_string();
        let title = Text::from_styled(&heading, TextStyle::Title);
        let rule = Text::from_styled(&"─".repeat(title.width()), TextStyle::Rule);
        self.lines.extend([title, rule]);
        self.heading = Some(heading);
    }

    fn end_table(&mut self) {
        for (index, row) in align_columns(mem::take(&mut self.table)).into_iter().enumerate() {
            let mut line = Text::from_plain("  ");
            line.append(row);
            self.lines.push(if index == 0 { line.trim_end().into_bold() } else { line.trim_end() });
        }
        self.end_block();
    }
}
