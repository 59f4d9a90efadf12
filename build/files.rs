//! Lists the package's files, and writes generated files to cargo's output directory.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

pub fn get_output_path(name: &str) -> PathBuf {
    Path::new(&env::var_os("OUT_DIR").expect("cargo sets OUT_DIR")).join(name)
}

/// Writes atomically, since a partial file from an interrupted build would appear up to date.
pub fn write_output(name: &str, text: &str) -> PathBuf {
    let (temporary, path) = (get_output_path(&format!("{name}.tmp")), get_output_path(name));
    fs::write(&temporary, text).and_then(|()| fs::rename(&temporary, &path)).expect("OUT_DIR is writable");
    path
}

/// Writes a Rust expression that embeds `files` as a slice of (file name, text), sorted by name.
pub fn write_file_table(table_name: &str, files: &[PathBuf]) {
    let mut rows = BTreeMap::new();
    for path in files {
        let name = get_file_name(path);
        let duplicate = rows.insert(name, format!("({name:?}, include_str!({path:?})),"));
        assert!(duplicate.is_none(), "two files are named {name}, but {table_name} has no directories");
    }
    write_output(table_name, &format!("&[{}]", rows.into_values().collect::<String>()));
}

pub fn get_file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).expect("the package's file names are ASCII")
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|actual| extensions.iter().any(|expected| actual == *expected))
}

/// Returns the files under `directory`, recursively, that have one of the `extensions`, sorted by path.
pub fn list_files(directory: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in directory.read_dir().expect("the directory is part of the package") {
        let path = entry.expect("the directory is readable").path();
        if path.is_dir() {
            files.extend(list_files(&path, extensions));
        } else if has_extension(&path, extensions) {
            files.push(path);
        }
    }
    files.sort();
    files
}
