//! Enforces the invariants of `docs/architecture.md`: the direction of imports, and what each layer must not use.

mod source_tree;

use source_tree::{Segments, SourceTree, Target};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

// In these orders, a module may import only from the layers before its own. Spaces separate the modules of a layer.
const TOP_LEVEL_LAYERS: &str =
    "compiler < trace < view < system < toolchain < exec < terminal < session < lesson < cli";
const COMPILER_LAYERS: &str =
    "memory_probe runtime_abi source < ir < frontend opt < interpreter codegen < isa < pipeline";
const SESSION_LAYERS: &str = "panic_handler command_syntax settings io stdin_replay < error input_splitter \
    < highlight workspace program_console comparison < log < recording_io transcript redaction < state < output \
    < machine_code pass_report < evaluation export < debugger save < commands < completion \
    < terminal_io stream_io < repl";

/// The modules whose children may import each other in a cycle. Remove an entry once that module has no cycle.
const MODULES_WITH_CYCLES: [&str; 5] =
    ["compiler::source", "compiler::ir", "compiler::opt", "compiler::isa::x86_64::explain", "view::panes"];

const IO_PATHS: [&str; 9] = [
    "std::env",
    "std::fs",
    "std::io",
    "std::net",
    "std::os",
    "std::process",
    "libloading",
    "nix",
    "tempfile",
];
const IO_MACROS: [&str; 5] = ["print!", "println!", "eprint!", "eprintln!", "dbg!"];

static SOURCE_TREE: LazyLock<SourceTree> =
    LazyLock::new(|| SourceTree::from_directory(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src")));

/// One use of a `path` that resolves to `target`.
struct Reference<'a> {
    module: &'a Segments,
    path: &'a Segments,
    target: Target,
}

impl Reference<'_> {
    fn format_violation(&self) -> String {
        format!("{} uses {}", self.module.join("::"), self.path.join("::"))
    }

    /// If this reference connects two different children of `parent`, returns the importing and the imported child.
    fn find_siblings(&self, parent: &[String]) -> Option<(&str, &str)> {
        let Target::Module(target) = &self.target else { return None };
        let (importer, imported) =
            (self.module.strip_prefix(parent)?.first()?, target.strip_prefix(parent)?.first()?);
        (importer != imported).then_some((importer, imported))
    }
}

fn split_path(path: &str) -> Segments {
    path.split_terminator("::").map(String::from).collect()
}

/// The references in the module `root` and its descendants.
fn list_references<'a>(tree: &'a SourceTree, root: &str) -> Vec<Reference<'a>> {
    let root = split_path(root);
    assert!(tree.modules.contains_key(&root), "there is no module {root:?}");
    let modules = tree.modules.iter().filter(|(module, _)| module.starts_with(&root));
    let paths = modules.flat_map(|(module, contents)| contents.paths.iter().map(move |path| (module, path)));
    paths.map(|(module, path)| Reference { module, path, target: tree.resolve_path(module, path) }).collect()
}

/// The imports between the children of `parent` that contradict `layers`, and the children that `layers` omits.
fn find_layer_violations(tree: &SourceTree, parent: &str, layers: &str) -> Vec<String> {
    let find_layer = |name: &str| {
        layers.split('<').position(|layer| layer.split_whitespace().any(|member| member == name))
    };
    let parent_path = split_path(parent);
    let children = tree.modules.keys().filter_map(|module| module.strip_prefix(&parent_path[..])?.first());
    let unlisted = BTreeSet::from_iter(children.filter(|child| find_layer(child).is_none()));
    let mut violations = Vec::from_iter(unlisted.iter().map(|child| format!("{child} is in no layer")));
    for reference in list_references(tree, parent) {
        if let Some((importer, imported)) = reference.find_siblings(&parent_path)
            && find_layer(importer) <= find_layer(imported)
        {
            violations.push(reference.format_violation());
        }
    }
    violations
}

/// One import for each edge that is on a cycle between sibling modules, outside `MODULES_WITH_CYCLES`.
fn find_import_cycles(tree: &SourceTree) -> Vec<String> {
    let references = list_references(tree, "");
    let mut violations = Vec::new();
    let parents = BTreeSet::from_iter(tree.modules.keys().filter_map(|module| Some(module.split_last()?.1)));
    for parent in
        parents.into_iter().filter(|parent| !MODULES_WITH_CYCLES.contains(&parent.join("::").as_str()))
    {
        let edges: BTreeMap<(&str, &str), &Reference> = references
            .iter()
            .filter_map(|reference| Some((reference.find_siblings(parent)?, reference)))
            .collect();
        for (&(importer, imported), reference) in &edges {
            let (mut reachable, mut worklist) = (BTreeSet::new(), vec![imported]);
            while let Some(module) = worklist.pop() {
                let successors =
                    edges.keys().filter(|(source, _)| *source == module).map(|(_, target)| *target);
                worklist.extend(successors.filter(|successor| reachable.insert(*successor)));
            }
            violations.extend(reachable.contains(importer).then(|| reference.format_violation()));
        }
    }
    violations
}

fn find_forbidden_references(root: &str, is_forbidden: impl Fn(&Reference) -> bool) -> Vec<String> {
    list_references(&SOURCE_TREE, root)
        .into_iter()
        .filter(is_forbidden)
        .map(|reference| reference.format_violation())
        .collect()
}

fn find_forbidden_words(root: &str, words: &[&str]) -> Vec<String> {
    let mut violations = Vec::new();
    for (path, module) in SOURCE_TREE.modules.iter().filter(|(path, _)| path.starts_with(&split_path(root))) {
        let used_words = words.iter().filter(|word| module.words.contains(**word));
        violations.extend(used_words.map(|word| format!("{} uses {word}", path.join("::"))));
    }
    violations
}

#[track_caller]
fn assert_no_violations(violations: &[String]) {
    assert!(violations.is_empty(), "{} violations:\n{}", violations.len(), violations.join("\n"));
}

#[test]
fn enforces_top_level_layers() {
    assert_no_violations(&find_layer_violations(&SOURCE_TREE, "", TOP_LEVEL_LAYERS));
}

#[test]
fn enforces_compiler_layers() {
    assert_no_violations(&find_layer_violations(&SOURCE_TREE, "compiler", COMPILER_LAYERS));
}

#[test]
fn enforces_session_layers() {
    assert_no_violations(&find_layer_violations(&SOURCE_TREE, "session", SESSION_LAYERS));
}

#[test]
fn forbids_system_and_exec_in_view() {
    assert_no_violations(&find_forbidden_references("view", |reference| {
        matches!(reference.find_siblings(&[]), Some((_, "system" | "exec")))
    }));
}

#[test]
fn forbids_unsafe_in_compiler() {
    assert_no_violations(&find_forbidden_words("compiler", &["unsafe"]));
}

#[test]
fn forbids_io_in_compiler() {
    assert_no_violations(&find_forbidden_words("compiler", &IO_MACROS));
    assert_no_violations(&find_forbidden_references("compiler", |reference| {
        let Target::External(path) = &reference.target else { return false };
        IO_PATHS.iter().any(|prefix| path.starts_with(&split_path(prefix)))
    }));
}

#[test]
fn forbids_x86_64_outside_isa() {
    assert_no_violations(&find_forbidden_references("", |Reference { module, path, .. }| {
        let is_x86_64 = path[0] == "iced_x86" || path.windows(2).any(|pair| pair == ["isa", "x86_64"]);
        is_x86_64 && !module.starts_with(&split_path("compiler::isa"))
    }));
}

#[test]
fn forbids_cycles_between_sibling_modules() {
    assert_no_violations(&find_import_cycles(&SOURCE_TREE));
}

#[test]
fn detects_upward_import_in_each_path_syntax() {
    let create_tree = |low_source: &str| {
        let mut tree = SourceTree::default();
        tree.add_module(&[], "pub use high::Item as Renamed; pub use high::*;");
        tree.add_module(&split_path("high"), "use crate::low::Base; pub struct Item;");
        tree.add_module(&split_path("low"), low_source);
        tree
    };
    for source in [
        "use crate::high::Item;",
        "use super::{high::{self, Item}};",
        "use crate::Renamed;",
        "use crate::Item;",
        "fn f() { format!(\"{}\", crate::high::Item); }",
        "mod inner { use super::super::Renamed; }",
    ] {
        let tree = create_tree(source);
        assert!(!find_layer_violations(&tree, "", "low < high").is_empty(), "{source}");
        assert_eq!(find_import_cycles(&tree).len(), 2, "{source}");
    }
    let tree = create_tree(
        "// crate::high\nconst TEXT: &str = \"crate::high\"; #[cfg(test)] mod tests { use crate::high; }",
    );
    assert_no_violations(&find_layer_violations(&tree, "", "low < high"));
    assert_no_violations(&find_import_cycles(&tree));
    assert_eq!(find_layer_violations(&tree, "", "low")[0], "high is in no layer");
}
