//! Generates the C tables that `runtime/scheme/unicode.c` searches, from the Unicode data in Rust's standard library.

use std::fmt::Write;

/// The first code point beyond the planes that have letters.
const PROPERTY_LIMIT: char = '\u{40000}';
/// The first code point beyond the planes that have case mappings.
const CASE_LIMIT: char = '\u{20000}';

/// Returns the text of `unicode_tables.h`.
pub fn generate_header() -> String {
    let (major, minor, _) = char::UNICODE_VERSION;
    let cased: Vec<char> = ('\0'..CASE_LIMIT)
        .filter(|&code| code.to_uppercase().ne([code]) || code.to_lowercase().ne([code]))
        .collect();
    [
        format!("/* Generated from Unicode {major}.{minor} for unicode.c, which defines the formats. */\n"),
        format_property("ALPHABETIC", char::is_alphabetic),
        format_property("WHITE_SPACE", char::is_whitespace),
        format_property("UPPERCASE", char::is_uppercase),
        format_property("LOWERCASE", char::is_lowercase),
        format_mapping("TO_UPPER", &cased, |code| map_to_upper(code, &cased)),
        format_mapping("TO_LOWER", &cased, map_to_lower),
        format_mapping("TO_FOLDED", &cased, map_to_folded),
    ]
    .concat()
}

/// An inversion list: the code points at which `has_property` changes its value.
fn format_property(name: &str, has_property: fn(char) -> bool) -> String {
    let mut table = format!("static const uint32_t {name}[] = {{\n");
    let mut is_inside = false;
    for code in '\0'..=PROPERTY_LIMIT {
        if has_property(code) != is_inside {
            is_inside = !is_inside;
            _ = writeln!(table, "    {:#x},", u32::from(code));
        }
    }
    table + "};\n"
}

/// The simple mapping, which the character procedures use, and the full one, which the string procedures use.
type Mapping = (char, String);

fn format_mapping(name: &str, cased: &[char], map: impl Fn(char) -> Mapping) -> String {
    let mut table = format!("static const struct case_mapping {name}[] = {{\n");
    for &code in cased {
        let (simple, full) = map(code);
        if full.chars().ne([code]) {
            let targets =
                [simple].into_iter().chain(full.chars()).map(|target| format!("{:#x}", u32::from(target)));
            _ = writeln!(
                table,
                "    {{{:#x}, {{{}}}}},",
                u32::from(code),
                targets.collect::<Vec<_>>().join(", ")
            );
        }
    }
    table + "};\n"
}

/// If the full mapping of `code` has several characters, its simple mapping is the titlecase form, if that exists.
fn map_to_upper(code: char, cased: &[char]) -> Mapping {
    let full = code.to_uppercase().to_string();
    let is_titlecase_form = |candidate: &char| {
        *candidate != code && candidate.to_lowercase().eq([code]) && candidate.to_uppercase().eq(full.chars())
    };
    let simple = full.parse().ok().or_else(|| cased.iter().copied().find(is_titlecase_form));
    (simple.unwrap_or(code), full)
}

fn map_to_lower(code: char) -> Mapping {
    (code.to_lowercase().next().unwrap_or(code), code.to_lowercase().to_string())
}

/// Case folding maps to upper case and then to lower case, with the exceptions of Unicode's `CaseFolding.txt`.
fn map_to_folded(code: char) -> Mapping {
    let upper = code.to_lowercase().flat_map(char::to_uppercase);
    let full: String = match code {
        'ı' => code.into(),
        // Cherokee folds to upper case, which was encoded first.
        '\u{13a0}'..='\u{13fd}' | '\u{ab70}'..='\u{abbf}' => upper.collect(),
        _ => upper.flat_map(char::to_lowercase).collect(),
    };
    let simple = full.parse().or_else(|_| code.to_lowercase().to_string().parse());
    (simple.unwrap_or(code), full)
}
