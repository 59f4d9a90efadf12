//! The source texts of a session: files, and inputs typed at the prompt.

use super::Span;
use rustc_hash::FxHashMap;
use std::ops::{Index, Range};
use std::rc::Rc;

pub const MAX_SOURCE_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SourceId(pub u32);

#[derive(Debug)]
pub struct Source {
    pub id: SourceId,
    /// The path of the file, or `None` for an input typed at the prompt.
    pub name: Option<String>,
    pub text: String,
    line_starts: Vec<u32>,
}

impl Source {
    pub fn new(id: SourceId, name: Option<String>, text: String) -> Source {
        let later_line_starts = text.match_indices('\n').map(|(offset, _)| offset as u32 + 1);
        let line_starts = std::iter::once(0).chain(later_line_starts).collect();
        Source { id, name, text, line_starts }
    }

    pub fn create_span(&self, range: Range<usize>) -> Span {
        Span::new(self.id, range)
    }

    pub fn get_full_span(&self) -> Span {
        self.create_span(0..self.text.len())
    }

    pub fn get_text(&self, span: Span) -> &str {
        &self.text[span.to_range()]
    }

    /// Returns the 1-based number of the line that contains the byte at `offset`.
    pub fn find_line_number(&self, offset: u32) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    /// Returns the byte range of the 1-based `line_number`, without its line terminator.
    pub fn get_line_range(&self, line_number: usize) -> Range<usize> {
        let start = self.line_starts[line_number - 1] as usize;
        let end = self.line_starts.get(line_number).map_or(self.text.len(), |&next| next as usize);
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }
}

/// All sources of a session. None is ever removed, because a run-time error can refer to any earlier definition.
#[derive(Debug, Default)]
pub struct Sources {
    sources: Vec<Rc<Source>>,
    /// Maps a source and a path, as written in that source, to the file that it loads.
    loads: FxHashMap<(SourceId, String), SourceId>,
}

impl Sources {
    pub fn add(&mut self, name: Option<String>, text: String) -> Rc<Source> {
        let source = Rc::new(Source::new(SourceId(self.sources.len() as u32), name, text));
        self.sources.push(source.clone());
        source
    }

    pub fn record_load(&mut self, loader: SourceId, path: String, loaded: SourceId) {
        self.loads.insert((loader, path), loaded);
    }

    pub fn find_loaded_source(&self, loader: SourceId, path: &str) -> Option<&Source> {
        self.loads.get(&(loader, path.into())).map(|&loaded| &*self[loaded])
    }

    /// Returns the paths of the sources that are files.
    pub fn get_names(&self) -> impl Iterator<Item = &str> {
        self.sources.iter().filter_map(|source| source.name.as_deref())
    }

    /// Returns the same sources, with the same ids, and with each path reduced to its file name.
    pub fn strip_directories(&self) -> Sources {
        let strip_directory =
            |source: &Rc<Source>| match source.name.as_deref().and_then(|path| path.rsplit_once('/')) {
                Some((_, file_name)) => {
                    Rc::new(Source::new(source.id, Some(file_name.into()), source.text.clone()))
                }
                None => source.clone(),
            };
        Sources { sources: self.sources.iter().map(strip_directory).collect(), loads: self.loads.clone() }
    }

    pub fn get(&self, id: SourceId) -> Option<&Rc<Source>> {
        self.sources.get(id.0 as usize)
    }
}

impl Index<SourceId> for Sources {
    type Output = Rc<Source>;

    fn index(&self, id: SourceId) -> &Rc<Source> {
        &self.sources[id.0 as usize]
    }
}
