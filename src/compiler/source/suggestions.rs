//! Name lookup with "did you mean" suggestions, by edit distance.

use super::sanitize_text;

/// Returns the one of `candidates` whose name is `input`, ignoring case. The error calls `input` an unknown
/// `category`, and suggests the closest name or else lists all of them.
pub fn find_by_name<T: Copy>(
    category: &str,
    input: &str,
    candidates: &[T],
    get_name: fn(T) -> &'static str,
) -> Result<T, String> {
    if let Some(&found) =
        candidates.iter().find(|&&candidate| get_name(candidate).eq_ignore_ascii_case(input))
    {
        return Ok(found);
    }
    let names: Vec<&str> = candidates.iter().map(|&candidate| get_name(candidate)).collect();
    let unknown = format!("there is no {category} `{}`", sanitize_text(input));
    Err(match find_closest_name(input, names.iter().copied()) {
        Some(nearest) => format!("{unknown}; did you mean `{nearest}`?"),
        None => format!("{unknown}; choose from: {}", names.join(", ")),
    })
}

/// Returns the one of `candidates` with the smallest edit distance from `misspelled`, ignoring case. The distance may
/// be at most a third of the length of `misspelled`, and at most 3.
pub fn find_closest_name<'a>(
    misspelled: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    /// Longer names are skipped, because edit distance takes time proportional to the product of the two lengths.
    const MAX_NAME_BYTES: usize = 100;
    let max_distance = (misspelled.len() / 3).min(3);
    let misspelled = misspelled.to_lowercase();
    candidates
        .into_iter()
        .filter(|name| name.len().abs_diff(misspelled.len()) <= max_distance && name.len() < MAX_NAME_BYTES)
        .map(|name| (strsim::osa_distance(&misspelled, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= max_distance)
        .min()
        .map(|(_, name)| name)
}
