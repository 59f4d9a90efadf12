//! The test programs, their annotations, and the optimization levels that they run at.

use std::path::{Path, PathBuf};

pub const LEVELS: &[&str] = &["-O0", "-O1", "-O2"];

pub fn list_programs() -> Vec<PathBuf> {
    let programs_by_directory = ["tests/programs", "examples"]
        .map(|directory| list_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join(directory)));
    assert!(programs_by_directory.iter().all(|programs| !programs.is_empty()));
    programs_by_directory.concat()
}

/// Returns the text of each annotation in `source` that starts with `marker`, one to a line.
pub fn join_annotations(source: &str, marker: &str) -> String {
    find_annotations(source, marker).map(|(_, text)| format!("{text}\n")).collect()
}

fn list_files(directory: &Path) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { list_files(&path) } else { vec![path] }).collect()
}

/// Returns the line number and the text of each annotation (a comment) in `source` that starts with `marker`.
pub fn find_annotations<'a>(source: &'a str, marker: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    source.lines().zip(1..).filter_map(move |(line, number)| Some((number, line.split_once(marker)?.1)))
}
