//! The interface through which `:save` converts a session's inputs into one program.
//!
//! A session prints each value, ends an unterminated output line and allows redefinition. Each language rewrites
//! the tokens of an input so that a program does the same explicitly.

use super::session_environment::SessionEnvironment;
use super::token::{Token, TokenClass};
use super::tree_dump::DumpNode;
use super::value_format::ValueFormat;
use crate::compiler::source::Source;
use rustc_hash::FxHashMap;
use std::ops::Range;

pub struct ProgramWriter {
    /// Converts one input, or returns the reason that no program can express it.
    pub write_input: fn(&SessionInput, &mut Redefinitions) -> Result<Fragment, String>,
    pub join_fragments: fn(&[Fragment]) -> String,
    /// Returns possible reasons for a program to behave unlike its session, given the program's text and the
    /// notes from compiling the inputs.
    pub list_hazards: fn(&str, &[String]) -> Vec<&'static str>,
}

impl ProgramWriter {
    /// A writer that concatenates the fragments and reports no hazards.
    pub const fn new(
        write_input: fn(&SessionInput, &mut Redefinitions) -> Result<Fragment, String>,
    ) -> ProgramWriter {
        ProgramWriter { write_input, join_fragments: concatenate_fragments, list_hazards: |_, _| Vec::new() }
    }
}

/// One successful input.
pub struct SessionInput<'a> {
    pub source: &'a Source,
    pub ast: &'a [DumpNode],
    /// The format of the value that the session printed, if it printed one.
    pub value_format: Option<ValueFormat>,
    /// Whether the input's output did not end with a newline.
    pub has_unterminated_line: bool,
    pub environment_before: &'a SessionEnvironment,
    pub environment_after: &'a SessionEnvironment,
    /// The environment of each engine at the end of the session.
    pub final_environments: &'a [&'a SessionEnvironment],
    /// Returns whether the given source text would compile in `environment_before`.
    pub is_valid_input: &'a dyn Fn(String) -> bool,
}

/// The part of the program that corresponds to one input.
pub struct Fragment {
    pub text: String,
    /// Expressions that must follow all definitions, in a language that requires that order.
    pub trailing_expressions: Vec<String>,
}

pub fn concatenate_fragments(fragments: &[Fragment]) -> String {
    let texts = fragments.iter().map(|fragment| &fragment.text);
    texts.filter(|text| !text.is_empty()).map(|text| format!("{text}\n")).collect()
}

/// The number of redefinitions of each name. The second `f` is renamed to `f_2` in the program.
#[derive(Default)]
pub struct Redefinitions(FxHashMap<String, usize>);

impl Redefinitions {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add_version(&mut self, name: String) {
        *self.0.entry(name).or_default() += 1;
    }
}

/// Edits an input token by token, and preserves the comments and white space between the tokens.
pub struct TokenRewriter<'a> {
    source: &'a Source,
    pub tokens: Vec<Token>,
    /// The new text of each token. An empty string deletes the token and the white space after it.
    pub words: Vec<String>,
    prefixes: Vec<String>,
    suffixes: Vec<String>,
}

impl<'a> TokenRewriter<'a> {
    pub fn new(source: &'a Source, tokens: impl IntoIterator<Item = Token>) -> TokenRewriter<'a> {
        let tokens: Vec<Token> =
            tokens.into_iter().filter(|token| token.class != TokenClass::Comment).collect();
        TokenRewriter {
            source,
            words: tokens.iter().map(|token| source.get_text(token.span).into()).collect(),
            prefixes: vec![String::new(); tokens.len()],
            suffixes: vec![String::new(); tokens.len()],
            tokens,
        }
    }

    /// Returns the edited text of the tokens at `indices`.
    pub fn render_tokens(&self, indices: Range<usize>) -> String {
        let get_gap = |index: usize| match index > indices.start && !self.words[index - 1].is_empty() {
            true => {
                let [previous, token] = [index - 1, index].map(|index| self.tokens[index].span.to_range());
                &self.source.text[previous.end..token.start]
            }
            false => "",
        };
        let get_parts =
            |index| [get_gap(index), &self.prefixes[index], &self.words[index], &self.suffixes[index]];
        indices.clone().flat_map(get_parts).collect()
    }

    pub fn wrap_tokens(&mut self, indices: Range<usize>, prefix: &str, suffix: &str) {
        self.prefixes[indices.start] += prefix;
        self.suffixes[indices.end - 1] += suffix;
    }

    /// Inserts `text` after the last token, and so before any trailing comment.
    pub fn append_text(&mut self, text: &str) {
        if let Some(suffix) = self.suffixes.last_mut() {
            *suffix += text;
        }
    }

    /// Returns the indices in `indices` of the tokens after which no bracket is open.
    pub fn list_top_level_tokens(&self, indices: Range<usize>) -> Vec<usize> {
        let mut depth = 0;
        let is_top_level = |&index: &usize| {
            let class = self.tokens[index].class;
            depth += i32::from(class == TokenClass::Open) - i32::from(class == TokenClass::Close);
            depth == 0
        };
        indices.filter(is_top_level).collect()
    }

    /// Renames each redefined name to its latest version.
    pub fn rename_redefinitions(&mut self, Redefinitions(counts): &Redefinitions) {
        for word in &mut self.words {
            if let Some(count) = counts.get(word) {
                *word += &format!("_{}", count + 1);
            }
        }
    }

    pub fn into_fragment(self) -> Fragment {
        let edited = self.render_tokens(0..self.tokens.len());
        let bounds = self.tokens.first().zip(self.tokens.last());
        let range =
            bounds.map_or(0..0, |(first, last)| first.span.to_range().start..last.span.to_range().end);
        let text = [&self.source.text[..range.start], &edited, &self.source.text[range.end..]].concat();
        Fragment { text: text.trim().into(), trailing_expressions: Vec::new() }
    }
}
