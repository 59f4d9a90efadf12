//! The lexer, for both notations.
//!
//! Scheme's names may contain operator characters, as `list->vector` does, while a user who types `t = a*b` means a
//! product. So a text that has a tagged constant, such as `'1` or `#f`, is split only at spaces and delimiters, and
//! any other text is split at operators too.

use crate::compiler::ir::operation_table::OPERATORS;
use crate::compiler::ir::{AliasClass, SYMBOL_FIELD_NAMES};
use crate::compiler::source::{Source, Span};
use strum::VariantArray;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IrTokenKind {
    Name,
    Number,
    /// A constant of Scheme's other than a string: `'1`, `'name`, `#t`, `#\a`, `()`, `#<f>`.
    TaggedConstant,
    String,
    Operator,
    /// `.length` in `a.length`.
    Field,
    Open,
    Close,
    Punctuation,
    /// A line end or a `;`.
    Separator,
    Comment,
    Invalid,
}

#[derive(Clone, Copy, Debug)]
pub struct IrToken {
    pub kind: IrTokenKind,
    pub span: Span,
}

use IrTokenKind as Kind;

/// The character with which a view starts each continuation row of a wrapped line.
const WRAP_MARKER: char = '↳';
/// The placeholders that the printer emits for a constant whose contents it omits.
pub const ELIDED_CONSTANTS: [&str; 3] = ["'(…)", "#(…)", "#u8(…)"];
/// The fields of a pair in lisp's IR. They are lexed in every text, and the lowering decides what they mean.
const PAIR_FIELD_ALIASES: [&str; 2] = ["left", "right"];

/// Returns the tokens of `source`. Lexing never fails, because comments and invalid text are tokens too.
pub fn scan_tokens(source: &Source) -> Vec<IrToken> {
    let tokens = scan_token_with(source, scan_scheme_word);
    let has_tagged_constant = tokens.iter().any(|token| token.kind == Kind::TaggedConstant);
    if has_tagged_constant { tokens } else { scan_token_with(source, scan_plain_word) }
}

/// Takes the rest of the text and the character before it, and returns a token's kind and its length in bytes.
type WordScanner = fn(&str, char) -> (Kind, usize);

fn scan_token_with(source: &Source, scan_word: WordScanner) -> Vec<IrToken> {
    let text = source.text.as_str();
    let mut tokens = Vec::new();
    let mut rest = text;
    loop {
        rest = skip_spaces(rest);
        let Some(first) = rest.chars().next() else { return tokens };
        let start = text.len() - rest.len();
        let previous = text[..start].chars().next_back().unwrap_or(' ');
        let (kind, length) = match first {
            '\n' | '\r' | ';' => (Kind::Separator, 1),
            '(' if rest.starts_with("()") && (previous.is_whitespace() || "([,".contains(previous)) => {
                (Kind::TaggedConstant, 2)
            }
            '(' | '[' => (Kind::Open, 1),
            ')' | ']' => (Kind::Close, 1),
            ',' => (Kind::Punctuation, 1),
            '"' => measure_quoted(rest)
                .map_or_else(|| (Kind::Invalid, measure_line(rest)), |length| (Kind::String, length)),
            '#' | '\'' if let Some(length) = measure_tagged_constant(rest) => (Kind::TaggedConstant, length),
            '#' => (Kind::Comment, measure_line(rest)),
            '.' if !previous.is_whitespace()
                && let Some(length) = measure_field(rest) =>
            {
                (Kind::Field, length)
            }
            _ if tokens.is_empty()
                && let Some(length) = measure_pane_title(rest) =>
            {
                (Kind::Comment, length)
            }
            _ if first.is_control() => (Kind::Invalid, first.len_utf8()),
            _ => scan_word(rest, previous),
        };
        tokens.push(IrToken { kind, span: source.create_span(start..start + length) });
        rest = &rest[length..];
    }
}

/// Skips spaces, and a line end that only wraps a long line.
fn skip_spaces(text: &str) -> &str {
    let is_space = |character: char| character.is_whitespace() && !matches!(character, '\n' | '\r');
    let mut text = text.trim_start_matches(is_space);
    while let Some(next_line) = text.strip_prefix("\r\n").or(text.strip_prefix('\n'))
        && let Some(continuation) = next_line.trim_start_matches(is_space).strip_prefix(WRAP_MARKER)
    {
        text = continuation.trim_start_matches(is_space);
    }
    text
}

fn measure_line(text: &str) -> usize {
    text.find(['\n', '\r']).unwrap_or(text.len())
}

/// The title `IR` and the rule under it, with which the output of `cutaway show --views ir` starts.
fn measure_pane_title(text: &str) -> Option<usize> {
    let rule = text.strip_prefix("IR")?.trim_start().strip_prefix('─')?;
    Some(text.len() - rule.trim_start_matches('─').len())
}

/// The length of the quoted prefix of `text`, including both quotes. The first character of `text` is the quote.
/// `None` if the quote is not closed on the same line.
fn measure_quoted(text: &str) -> Option<usize> {
    let mut characters = text.char_indices().take_while(|&(_, character)| !matches!(character, '\n' | '\r'));
    let (_, quote) = characters.next()?;
    while let Some((index, character)) = characters.next() {
        match character {
            '\\' => _ = characters.next(),
            _ if character == quote => return Some(index + 1),
            _ => {}
        }
    }
    None
}

fn is_delimiter(character: char) -> bool {
    character.is_whitespace() || character.is_control() || "()[],;\"".contains(character)
}

fn is_identifier_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn is_field_name(name: &str) -> bool {
    let is_class = |class: &AliasClass| !class.is_indexed() && class.get_name() == name;
    AliasClass::VARIANTS.iter().any(is_class)
        || SYMBOL_FIELD_NAMES.contains(&name)
        || PAIR_FIELD_ALIASES.contains(&name)
}

fn measure_field(text: &str) -> Option<usize> {
    let rest = text[1..].trim_start_matches(is_identifier_character);
    let length = text.len() - rest.len();
    (is_field_name(&text[1..length])
        && rest.chars().next().is_none_or(|next| is_delimiter(next) || next == '='))
    .then_some(length)
}

/// The length of `word` without a field at its end.
fn trim_field(word: &str) -> usize {
    word.rfind('.').filter(|&dot| dot > 0 && is_field_name(&word[dot + 1..])).unwrap_or(word.len())
}

/// The length of `text` up to a delimiter, a final `:` or a field. A segment between bars may contain any of those.
fn measure_scheme_word(text: &str) -> usize {
    let quote_start =
        ["|", "'|", "#<|"].into_iter().find(|prefix| text.starts_with(prefix)).map(|prefix| prefix.len() - 1);
    let quote_start = quote_start.filter(|&start| !text[start + 1..].starts_with([' ', ',']));
    let quote_end = quote_start.and_then(|start| Some(start + measure_quoted(&text[start..])?)).unwrap_or(0);
    let word = &text[..text[quote_end..].find(is_delimiter).map_or(text.len(), |length| quote_end + length)];
    trim_field(word.strip_suffix(':').filter(|name| !name.is_empty()).unwrap_or(word))
}

fn measure_tagged_constant(text: &str) -> Option<usize> {
    if let Some(elided) = ELIDED_CONSTANTS.into_iter().find(|elided| text.starts_with(elided)) {
        return Some(elided.len());
    }
    if let Some(name) = text.strip_prefix("#\\") {
        let rest = name.strip_prefix(|first: char| !first.is_whitespace() && !first.is_control())?;
        return Some(text.len() - rest.trim_start_matches(char::is_alphanumeric).len());
    }
    let word = &text[..measure_scheme_word(text)];
    let is_constant = matches!(word, "#t" | "#f")
        || word.starts_with('\'') && word.len() > 1
        || word.starts_with("#<") && word.ends_with('>');
    is_constant.then_some(word.len())
}

pub fn starts_with_number(text: &str) -> bool {
    text.trim_prefix('-').starts_with(|first: char| first.is_ascii_digit())
}

fn scan_scheme_word(text: &str, _previous: char) -> (Kind, usize) {
    // Measuring the word for each character of a long run of signs would take quadratic time.
    if text.starts_with(['-', '&']) && text[1..].starts_with(['-', '&']) {
        return (Kind::Operator, 1);
    }
    let word = &text[..measure_scheme_word(text)];
    match word {
        "=" | "?" | ":" => (Kind::Punctuation, 1),
        _ if starts_with_number(word) && (word.parse::<f64>().is_ok() || word.starts_with("0x")) => {
            (Kind::Number, word.len())
        }
        "-" | "-." | "-inf" | "&" => (Kind::Name, word.len()),
        // `-x` is a negation and `&f` a function's address, but `->string` is a name.
        _ if word.starts_with(['-', '&']) && !word.starts_with("->") => (Kind::Operator, 1),
        _ => (Kind::Name, word.len()),
    }
}

fn scan_plain_word(text: &str, previous: char) -> (Kind, usize) {
    let first = text.chars().next().expect("the caller has seen a character");
    let follows_operand = is_identifier_character(previous) || matches!(previous, ')' | ']');
    let measure_identifier = |start: usize| {
        let rest = text[start..].trim_start_matches(|next| is_identifier_character(next) || next == '.');
        trim_field(&text[..text.len() - rest.len()])
    };
    // An operator that contains a letter must end its word, so that `a<upper` is not `a <u pper`.
    let is_at_start = |name: &&str| {
        let is_word = name.contains(char::is_alphabetic);
        let is_identifier = name.chars().all(is_identifier_character);
        text.strip_prefix(name)
            .is_some_and(|rest| !is_word || !is_identifier && !rest.starts_with(is_identifier_character))
    };
    match first {
        _ if starts_with_number(text) && (first != '-' || !follows_operand) => {
            (Kind::Number, measure_identifier(1))
        }
        _ if let Some(length) =
            OPERATORS.iter().map(|operator| operator.name).filter(is_at_start).map(str::len).max() =>
        {
            (Kind::Operator, length)
        }
        '=' | '?' | ':' => (Kind::Punctuation, 1),
        _ if is_identifier_character(first) => (Kind::Name, measure_identifier(0)),
        _ => (Kind::Invalid, first.len_utf8()),
    }
}

/// Whether `name` is lexed as one name. The printer encloses any other name in bars.
pub fn is_single_name(name: &str) -> bool {
    !name.is_empty()
        && !name.starts_with(['#', '\'', '|'])
        && !name.strip_prefix('.').is_some_and(is_field_name)
        && scan_scheme_word(name, ' ') == (Kind::Name, name.len())
}

/// Whether `name` is lexed whole after the `'` of a symbol.
pub fn is_single_symbol(name: &str) -> bool {
    !name.starts_with('|') && measure_tagged_constant(&format!("'{name}")) == Some(name.len() + 1)
}

/// The text between the quotes or bars of `quoted`, with its escape sequences replaced.
pub fn unescape_text(quoted: &str) -> String {
    let mut characters = quoted[1..quoted.len() - 1].chars();
    let mut text = String::new();
    while let Some(character) = characters.next() {
        text.extend(match (character == '\\').then(|| characters.next()).flatten() {
            None => Some(character),
            Some('n') => Some('\n'),
            Some('r') => Some('\r'),
            Some('t') => Some('\t'),
            Some('0') => Some('\0'),
            Some('u') => {
                let digits: String = characters.by_ref().skip(1).take_while(|&digit| digit != '}').collect();
                u32::from_str_radix(&digits, 16).ok().and_then(char::from_u32)
            }
            escaped => escaped,
        });
    }
    text
}

/// Returns the name that `spelling` denotes, which is `spelling` itself unless it is enclosed in bars.
pub fn unquote_name(spelling: &str) -> String {
    let is_quoted = spelling.starts_with('|') && measure_quoted(spelling) == Some(spelling.len());
    if is_quoted { unescape_text(spelling) } else { spelling.into() }
}
