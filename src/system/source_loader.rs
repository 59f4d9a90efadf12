//! Reads a source file, and the files that it loads.

use super::atomic_write::{FileId, get_file_id, get_metadata};
use super::{Effects, ToolError};
use crate::compiler::frontend::Language;
use crate::compiler::source::{MAX_SOURCE_BYTES, SourceId, Sources};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

thread_local! {
    /// Every input of this process. Recording them here covers each way to load a file, in programs and lessons alike.
    static INPUT_FILES: RefCell<BTreeSet<FileId>> = const { RefCell::new(BTreeSet::new()) };
}

/// Protects `path` from being replaced by an [`OutputFile`](super::OutputFile). `-` is standard input.
pub fn record_input(path: &Path) {
    if get_metadata(path, io::stdin()).is_ok_and(|file| file.is_file()) {
        INPUT_FILES.with_borrow_mut(|files| files.extend(get_file_id(path, io::stdin())));
    }
}

/// Whether `output` is a recorded input, under any name. `-` is standard output.
pub(super) fn was_read(output: &Path) -> bool {
    get_file_id(output, io::stdout()).is_some_and(|id| INPUT_FILES.with_borrow(|files| files.contains(&id)))
}

/// Reads the file at `path`, or standard input for `-`, as UTF-8 unless a byte order mark indicates UTF-16.
pub fn read_source(path: &Path) -> Result<String, ToolError> {
    record_input(path);
    let (name, bytes) = if path == Path::new("-") {
        ("standard input".to_owned(), read_with_limit(io::stdin()))
    } else {
        (path.display().to_string(), File::open(path).and_then(read_with_limit))
    };
    match bytes {
        Err(cause) => Err(ToolError::Unreadable { name, cause }),
        Ok(bytes) if bytes.len() > MAX_SOURCE_BYTES => Err(ToolError::TooLarge { name }),
        Ok(bytes) => Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned()),
    }
}

fn read_with_limit(reader: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.take(MAX_SOURCE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Adds `text` to `sources`, together with the files that it loads, since the compiler does no I/O.
pub fn add_source(
    sources: &mut Sources,
    language: Language,
    effects: &Effects,
    name: Option<String>,
    text: String,
) -> SourceId {
    add_source_recursively(sources, language, effects, name, text, &mut Vec::new())
}

/// A file that cannot be read now, or that loads itself, is left for the program to load when it runs.
fn add_source_recursively(
    sources: &mut Sources,
    language: Language,
    effects: &Effects,
    name: Option<String>,
    text: String,
    loading: &mut Vec<PathBuf>,
) -> SourceId {
    let source = sources.add(name, text);
    let directory = source.name.as_ref().and_then(|name| Path::new(name).parent()).unwrap_or(Path::new(""));
    for written_path in language.list_dependencies(&source) {
        let find_file =
            |path: PathBuf| Some((effects.find_file(&path).filter(|found| found.is_file())?, path));
        let Some((found, path)) =
            [PathBuf::from(&written_path), directory.join(&written_path)].into_iter().find_map(find_file)
        else {
            continue;
        };
        // An overlaid file has no name, and so no canonical path.
        let identity = found.canonicalize().unwrap_or(found);
        if !loading.contains(&identity)
            && let Ok(text) = read_source(&identity)
        {
            loading.push(identity);
            let loaded = add_source_recursively(
                sources,
                language,
                effects,
                Some(path.display().to_string()),
                text,
                loading,
            );
            loading.pop();
            sources.record_load(source.id, written_path, loaded);
        }
    }
    source.id
}
