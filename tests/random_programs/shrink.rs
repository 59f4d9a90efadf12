//! Test case reduction. In Scheme, which has no braces, a statement is a line.

use std::ops::Range;

/// Deletes statements and functions, from the last to the first, for as long as the program still fails.
pub fn shrink_statements(program: &str, mut is_failing: impl FnMut(&str) -> bool) -> String {
    let mut lines: Vec<&str> = program.lines().collect();
    loop {
        let length = lines.len();
        for start in (0..length).rev() {
            let Some(end) = find_statement_end(&lines, start) else { continue };
            let candidate = [&lines[..start], &lines[end..]].concat();
            if is_failing(&candidate.join("\n")) {
                lines = candidate;
            }
        }
        if lines.len() == length {
            return lines.join("\n");
        }
    }
}

/// Returns the index after the line that balances the braces of `lines[start]`, or `None` if no statement starts
/// there.
fn find_statement_end(lines: &[&str], start: usize) -> Option<usize> {
    let mut depth = 0_usize;
    for (line, end) in lines[start..].iter().zip(start + 1..) {
        for character in line.chars() {
            depth = (depth + usize::from(character == '{')).checked_sub(usize::from(character == '}'))?;
        }
        if depth == 0 {
            return Some(end);
        }
    }
    None
}

/// Deletes S-expressions, or replaces them by `1` or by one of their elements, while the program still fails.
pub fn shrink_expressions(program: &str, mut is_failing: impl FnMut(&str) -> bool) -> String {
    let mut program = program.to_owned();
    loop {
        let length = program.len();
        let mut index = 0;
        while let Some(range) = list_expressions(&program).get(index).cloned() {
            let text = &program[range.clone()];
            let elements = list_expressions(text).into_iter().skip(1).map(|element| &text[element]);
            let replacements =
                ["", "1"].into_iter().chain(elements.filter(|element| element.starts_with(['(', '['])));
            let candidate = replacements
                .filter(|replacement| replacement.len() < text.len())
                .map(|replacement| [&program[..range.start], replacement, &program[range.end..]].concat())
                .find(|candidate| is_failing(candidate));
            match candidate {
                Some(candidate) => program = candidate,
                None => index += 1,
            }
        }
        if program.len() == length {
            return program;
        }
    }
}

/// Lists the byte range of every list and atom in `text`, ordered by start offset. A string literal is split at its
/// spaces.
fn list_expressions(text: &str) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut open_lists = Vec::new();
    let mut is_in_atom = false;
    for (offset, byte) in text.bytes().enumerate() {
        let is_atom_byte = !b"()[] \n".contains(&byte);
        match byte {
            b'(' | b'[' => {
                open_lists.push(ranges.len());
                ranges.push(offset..text.len());
            }
            b')' | b']' if let Some(index) = open_lists.pop() => ranges[index].end = offset + 1,
            _ if is_atom_byte && is_in_atom => ranges.last_mut().unwrap().end = offset + 1,
            _ if is_atom_byte => ranges.push(offset..offset + 1),
            _ => {}
        }
        is_in_atom = is_atom_byte;
    }
    ranges
}

#[test]
fn shrinks_expressions_to_minimal_failure() {
    let shrunk = shrink_expressions("(f (g 2 3) [h (car x)])", |text| text.contains("(car x)"));
    assert_eq!(shrunk, "(car x)");
}

#[test]
fn shrinks_statements_to_minimal_failure() {
    let program = "a;\nif b then {\n  c;\n} else {\n  culprit;\n  d;\n};\nwhile e do {\n  f;\ni = i + 1; };";
    assert_eq!(
        shrink_statements(program, |text| text.contains("culprit")),
        "if b then {\n} else {\n  culprit;\n};"
    );
}
