//! Splits pasted or piped text into inputs, at the boundaries that they would have if typed line by line.
//!
//! Lookahead lines remain in the queue, for the next input or for a program that reads standard input.

use super::command_syntax::is_command;
use super::panic_handler;
use crate::compiler::frontend::{Language, Token, TokenClass};
use crate::compiler::source::{MAX_SOURCE_BYTES, Source, SourceId};
use std::collections::VecDeque;
use std::io;

/// Reparsing an input after each line takes quadratic time. A longer input is reparsed only if its tokens allow it to
/// be complete.
const MAX_REPARSED_BYTES: usize = 2048;

/// Blocks until more lines are available. Returns `None` at EOF.
pub type LineSource<'a> = &'a mut dyn FnMut() -> io::Result<Option<String>>;

/// Whether a line is a command even in the middle of an input, which it then terminates.
pub type CommandPredicate = fn(&str) -> bool;

#[derive(Default)]
pub struct LineQueue {
    lines: VecDeque<String>,
}

impl LineQueue {
    pub fn push(&mut self, text: &str) {
        self.lines.extend(text.lines().map(String::from));
    }

    pub fn pop(&mut self) -> Option<String> {
        self.lines.pop_front()
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Removes one command, or the lines of one input, from the queue, which must not be empty.
    pub fn take_next_input(
        &mut self,
        language: Language,
        is_known_command: CommandPredicate,
        read_more: LineSource,
    ) -> io::Result<String> {
        let first_line = self.pop().unwrap_or_default();
        if is_command(&first_line) {
            return Ok(first_line);
        }
        let mut input = PartialInput::new(language);
        input.push_line(&first_line);
        while input.text.len() <= MAX_SOURCE_BYTES
            && let count @ 1.. = self.count_following_lines(&mut input, is_known_command, read_more)?
        {
            self.lines.drain(..count).for_each(|line| input.push_line(&line));
        }
        input.text.pop();
        Ok(input.text)
    }

    /// Returns how many lines at the front of the queue certainly belong to `input`.
    fn count_following_lines(
        &mut self,
        input: &mut PartialInput,
        is_known_command: CommandPredicate,
        read_more: LineSource,
    ) -> io::Result<usize> {
        let language = input.language;
        // Extend a long chain of `else if` lines without reparsing it.
        if input.is_long()
            && input.ends_with_continuation
            && let count @ 1.. = self.count_continuation_lines(language, read_more)?
        {
            return Ok(count);
        }
        if input.bracket_depth == 0 && input.is_complete() {
            return if panic_handler::catch_panic_in("lexer", &input.text, || {
                language.can_be_continued(&input.text)
            })
            .unwrap_or(false)
            {
                self.count_continuation_lines(language, read_more)
            } else {
                Ok(0)
            };
        }
        let Some(next_line) = self.peek_line(0, read_more)? else { return Ok(0) };
        let is_part_of_input = if input.unterminated_token.is_some() {
            true
        } else if is_known_command(next_line) {
            false
        } else {
            // A syntax error ends a typed input immediately. Here the input also takes the rest of its block; otherwise
            // the body of an invalid function would run line by line.
            input.bracket_depth == 0 || is_nested_line(language, next_line) || !input.is_complete()
        };
        Ok(is_part_of_input.into())
    }

    /// Returns the number of lines up to and including an `else` that only blank lines and comments precede, or else 0.
    fn count_continuation_lines(&mut self, language: Language, read_more: LineSource) -> io::Result<usize> {
        let mut index = 0;
        while let Some(line) = self.peek_line(index, read_more)? {
            index += 1;
            if !is_blank(language, line) {
                return Ok(if is_continuation(language, line) { index } else { 0 });
            }
        }
        Ok(0)
    }

    fn peek_line(&mut self, index: usize, read_more: LineSource) -> io::Result<Option<&str>> {
        while self.lines.len() <= index
            && let Some(text) = read_more()?
        {
            self.push(&text);
        }
        Ok(self.lines.get(index).map(String::as_str))
    }
}

/// An input under construction, which is lexed incrementally.
struct PartialInput {
    language: Language,
    text: String,
    bracket_depth: usize,
    /// The last token, if it is an operator or a keyword.
    trailing_token: Option<String>,
    /// The values of `trailing_token` after which this input has already parsed as incomplete.
    incomplete_endings: Vec<String>,
    /// The last line is a continuation, such as `else`, of text that was complete without it.
    ends_with_continuation: bool,
    /// The first line of a comment or string literal that is still unterminated at the end of `text`.
    unterminated_token: Option<String>,
}

impl PartialInput {
    fn new(language: Language) -> PartialInput {
        let text = String::new();
        PartialInput {
            language,
            text,
            bracket_depth: 0,
            trailing_token: None,
            incomplete_endings: Vec::new(),
            ends_with_continuation: false,
            unterminated_token: None,
        }
    }

    fn push_line(&mut self, line: &str) {
        self.text.extend([line, "\n"]);
        let unlexed_text = &format!("{}{line}\n", self.unterminated_token.take().unwrap_or_default());
        let mut tokens = tokenize_text(self.language, unlexed_text);
        let unterminated = tokens.pop_if(|token| token.span.to_range().end == unlexed_text.len());
        self.unterminated_token = unterminated
            .and_then(|token| unlexed_text[token.span.to_range()].split_inclusive('\n').next())
            .map(String::from);
        // An empty line can terminate an assembly input, regardless of the preceding token.
        self.trailing_token.take_if(|_| line.trim().is_empty());
        for token in tokens.iter().filter(|token| token.class != TokenClass::Comment) {
            match token.class {
                TokenClass::Open => self.bracket_depth += 1,
                TokenClass::Close => self.bracket_depth = self.bracket_depth.saturating_sub(1),
                _ => {}
            }
            let is_operator_or_keyword = matches!(token.class, TokenClass::Operator | TokenClass::Keyword);
            self.trailing_token = is_operator_or_keyword.then(|| unlexed_text[token.span.to_range()].into());
        }
        self.ends_with_continuation = is_continuation(self.language, line);
    }

    fn is_long(&self) -> bool {
        self.text.len() > MAX_REPARSED_BYTES
    }

    fn is_complete(&mut self) -> bool {
        let is_enclosed = self.bracket_depth > 0 || self.unterminated_token.is_some();
        let has_incomplete_ending =
            self.trailing_token.as_ref().is_some_and(|word| self.incomplete_endings.contains(word));
        let needs_empty_line = self.language.get_front_end().ends_at_empty_line && {
            let mut lines = self.text.lines().rev();
            lines.next().is_some_and(|last| !last.trim().is_empty()) && lines.next().is_some()
        };
        if self.is_long() && (is_enclosed || has_incomplete_ending || needs_empty_line) {
            return false;
        }
        let is_complete = is_input_complete(self.language, &self.text);
        if !is_complete && !is_enclosed && !has_incomplete_ending {
            self.incomplete_endings.extend(self.trailing_token.clone());
        }
        is_complete
    }
}

/// Whether `text` is a command, a valid input, or an input that no further line can make valid.
pub fn is_input_complete(language: Language, text: &str) -> bool {
    // A parser panic recurs when the input is evaluated, and is reported then.
    is_command(text)
        || panic_handler::catch_panic_in("lexer", text, || language.is_complete(text)).unwrap_or(true)
}

/// Splits `paste` into its inputs and commands.
pub fn split_inputs(language: Language, paste: &str, is_known_command: CommandPredicate) -> Vec<String> {
    let mut queue = LineQueue::default();
    queue.push(paste);
    let take_input = || {
        if queue.is_empty() {
            None
        } else {
            queue.take_next_input(language, is_known_command, &mut || Ok(None)).ok()
        }
    };
    std::iter::from_fn(take_input).collect()
}

/// Tokenizes `text`, which is not in the session's `Sources`, so only the byte ranges of the spans are valid.
pub fn tokenize_text(language: Language, text: &str) -> Vec<Token> {
    let source = Source::new(SourceId(u32::MAX), None, text.into());
    // A lexer panic recurs when the input is evaluated, and is reported then.
    panic_handler::catch_panic_in("lexer", text, || language.scan_tokens(&source)).unwrap_or_else(|_| {
        vec![Token {
            class: TokenClass::Invalid,
            kind: "invalid",
            span: source.create_span(0..text.trim_end().len()),
        }]
    })
}

fn is_continuation(language: Language, line: &str) -> bool {
    panic_handler::catch_panic_in("lexer", line, || language.is_continuation_line(line)).unwrap_or(false)
}

pub fn is_blank(language: Language, text: &str) -> bool {
    tokenize_text(language, text).iter().all(|token| token.class == TokenClass::Comment)
}

fn is_nested_line(language: Language, line: &str) -> bool {
    line.starts_with(char::is_whitespace)
        || is_continuation(language, line)
        || tokenize_text(language, line).first().is_none_or(|token| token.class == TokenClass::Close)
}
