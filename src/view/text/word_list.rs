//! Formats a list of names as English.

/// Returns `a, b and c`, if `conjunction` is `and`.
pub fn format_list(items: &[&str], conjunction: &str) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} {conjunction} {last}", first.join(", ")),
        _ => items.concat(),
    }
}
