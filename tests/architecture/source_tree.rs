//! Tokenizes every module under `src/`, and resolves each path in it to the module or external crate that it refers to.
//!
//! Working on tokens also finds the paths in macro arguments. Inline `#[cfg(test)]` modules are skipped.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// Path segments. For a module they are relative to the crate root.
pub type Segments = Vec<String>;

const ITEM_KEYWORDS: [&str; 7] = ["struct", "enum", "trait", "type", "fn", "const", "static"];

#[derive(Default)]
pub struct Module {
    /// Each imported path, and each other path with several segments, as written.
    pub paths: BTreeSet<Segments>,
    /// Each keyword and identifier. A macro's name includes its `!`.
    pub words: BTreeSet<String>,
    /// The path that each `use` binds to a name.
    aliases: BTreeMap<String, Segments>,
    /// The paths of the `use PATH::*` declarations.
    globs: Vec<Segments>,
    item_names: BTreeSet<String>,
}

#[derive(Debug, PartialEq)]
pub enum Target {
    /// The module that defines the item, after following re-exports.
    Module(Segments),
    /// A path that starts outside the crate, or at a local type.
    External(Segments),
}

#[derive(Default)]
pub struct SourceTree {
    pub modules: BTreeMap<Segments, Module>,
}

impl SourceTree {
    pub fn from_directory(directory: &Path) -> SourceTree {
        let mut tree = SourceTree::default();
        tree.add_directory(directory, &[]);
        tree
    }

    fn add_directory(&mut self, directory: &Path, parent: &[String]) {
        for entry in fs::read_dir(directory).unwrap() {
            let path = entry.unwrap().path();
            let stem = path.file_stem().unwrap().to_string_lossy().into_owned();
            let is_parent = stem == "mod" || stem == "lib";
            let module = if is_parent { parent.to_vec() } else { [parent, &[stem]].concat() };
            if path.is_dir() {
                self.add_directory(&path, &module);
            } else if path.extension().is_some_and(|extension| extension == "rs") && module != ["main"] {
                self.add_module(&module, &fs::read_to_string(&path).unwrap());
            }
        }
    }

    pub fn add_module(&mut self, module: &[String], source: &str) {
        let tokens = source.parse().unwrap_or_else(|error| panic!("cannot tokenize {module:?}: {error}"));
        self.scan_tokens(module, tokens);
    }

    fn scan_tokens(&mut self, module_path: &[String], tokens: TokenStream) {
        let tokens = Vec::from_iter(tokens);
        let mut remaining = &tokens[..];
        loop {
            let module = self.modules.entry(module_path.to_vec()).or_default();
            remaining = match remaining {
                [] => return,
                [TokenTree::Group(attribute), TokenTree::Ident(keyword), _, _, rest @ ..]
                    if keyword == "mod" && attribute.to_string().replace(' ', "") == "[cfg(test)]" =>
                {
                    rest
                }
                [TokenTree::Ident(keyword), TokenTree::Ident(name), TokenTree::Group(body), rest @ ..]
                    if keyword == "mod" =>
                {
                    self.scan_tokens(&[module_path, &[name.to_string()]].concat(), body.stream());
                    rest
                }
                [TokenTree::Ident(keyword), rest @ ..] if keyword == "use" => module.scan_use_tree(&[], rest),
                [TokenTree::Ident(word), after_word @ ..] => {
                    let (path, rest) = parse_path(remaining);
                    if ITEM_KEYWORDS.iter().any(|keyword| word == keyword) {
                        module.item_names.extend(after_word.first().map(TokenTree::to_string));
                    }
                    let is_macro =
                        matches!(rest, [mark, TokenTree::Group(_), ..] if is_punctuation(mark, '!'));
                    module.words.insert(format!("{word}{}", if is_macro { "!" } else { "" }));
                    module.paths.extend((path.len() > 1).then_some(path));
                    rest
                }
                [TokenTree::Group(group), rest @ ..] => {
                    self.scan_tokens(module_path, group.stream());
                    rest
                }
                [_, rest @ ..] => rest,
            };
        }
    }

    /// Resolves `path`, as written in `module`.
    pub fn resolve_path(&self, module: &[String], path: &[String]) -> Target {
        self.resolve_in_scope(module, path).unwrap_or_else(|| Target::External(path.to_vec()))
    }

    /// Returns `None` if the first segment of `path` is not in scope in `module_path`.
    fn resolve_in_scope(&self, module_path: &[String], path: &[String]) -> Option<Target> {
        let Some((name, rest)) = path.split_first() else {
            return Some(Target::Module(module_path.to_vec()));
        };
        let child = [module_path, &path[..1]].concat();
        let next_module = match name.as_str() {
            "crate" => &[],
            "self" => module_path,
            "super" => &module_path[..module_path.len() - 1],
            _ if self.modules.contains_key(&child) => &child,
            _ => return self.resolve_item(module_path, path),
        };
        // An item that a macro defines is not in `item_names`.
        self.resolve_in_scope(next_module, rest).or_else(|| Some(Target::Module(next_module.to_vec())))
    }

    /// Resolves a `path` that starts with an item or an import of `module_path`.
    fn resolve_item(&self, module_path: &[String], path: &[String]) -> Option<Target> {
        let (module, name) = (self.modules.get(module_path)?, &path[0]);
        // `use smallvec::smallvec` does not shadow the crate of that name.
        if let Some(alias) = module.aliases.get(name).filter(|alias| alias[0] != *name) {
            return Some(self.resolve_path(module_path, &[alias, &path[1..]].concat()));
        }
        if module.item_names.contains(name) {
            return Some(Target::Module(module_path.to_vec()));
        }
        let mut globs = module.globs.iter().filter(|glob| glob[0] != *name);
        globs.find_map(|glob| {
            let is_in_crate = ["crate", "super", "self"].contains(&glob[0].as_str())
                || self.modules.contains_key(&[module_path, &glob[..1]].concat());
            match is_in_crate.then(|| self.resolve_path(module_path, glob))? {
                Target::Module(source) if self.modules.get(&source)?.item_names.contains(name) => {
                    Some(Target::Module(source))
                }
                _ => None,
            }
        })
    }
}

impl Module {
    /// Records the use tree at the start of `tokens`, whose paths start with `prefix`. Returns the tokens after it.
    fn scan_use_tree<'a>(&mut self, prefix: &[String], tokens: &'a [TokenTree]) -> &'a [TokenTree] {
        let (suffix, rest) = parse_path(tokens);
        let mut path = [prefix, &suffix].concat();
        path.pop_if(|segment| segment == "self");
        let (name, rest) = match rest {
            [TokenTree::Group(group), rest @ ..] if group.delimiter() == Delimiter::Brace => {
                let subtrees = Vec::from_iter(group.stream());
                for subtree in
                    subtrees.split(|token| is_punctuation(token, ',')).filter(|tree| !tree.is_empty())
                {
                    self.scan_use_tree(&path, subtree);
                }
                return rest;
            }
            // `impl Trait + use<'a>` imports nothing.
            _ if path.is_empty() => return rest,
            [star, rest @ ..] if is_punctuation(star, '*') => {
                self.globs.push(path.clone());
                (None, rest)
            }
            [TokenTree::Ident(keyword), name, rest @ ..] if keyword == "as" => (Some(name.to_string()), rest),
            _ => (path.last().cloned(), rest),
        };
        self.aliases.extend(name.map(|name| (name, path.clone())));
        self.paths.insert(path);
        rest
    }
}

/// `path = { identifier "::" } [ identifier ]`. Returns its segments and the tokens after it.
fn parse_path(mut tokens: &[TokenTree]) -> (Segments, &[TokenTree]) {
    let mut segments = Vec::new();
    while let [TokenTree::Ident(segment), rest @ ..] = tokens {
        segments.push(segment.to_string());
        match rest {
            [first, second, rest @ ..] if is_punctuation(first, ':') && is_punctuation(second, ':') => {
                tokens = rest
            }
            _ => return (segments, rest),
        }
    }
    (segments, tokens)
}

fn is_punctuation(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punctuation) if punctuation.as_char() == character)
}
