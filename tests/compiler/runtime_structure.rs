//! The structure of `runtime/`: its C modules form layers, and only `arch/` depends on the architecture.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

/// Returns the path and the text of each C file and header under `directory`.
fn read_c_files(directory: &Path) -> Vec<(PathBuf, String)> {
    let mut files = Vec::new();
    for path in directory.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            files.extend(read_c_files(&path));
        } else if path.extension().is_some_and(|extension| extension == "c" || extension == "h") {
            let text = fs::read_to_string(&path).unwrap();
            files.push((path, text));
        }
    }
    files
}

#[test]
fn has_no_cycles_among_c_modules() {
    // A module is `NAME.c` together with `NAME.h`.
    let mut dependencies = BTreeMap::<String, BTreeSet<String>>::new();
    for (path, text) in read_c_files(Path::new("runtime")) {
        let module = path.file_stem().unwrap().to_str().unwrap();
        let included = text.lines().filter_map(|line| line.strip_prefix("#include \"")?.strip_suffix(".h\""));
        let other_modules = included.filter(|&name| name != module).map(String::from);
        dependencies.entry(module.into()).or_default().extend(other_modules);
    }
    assert!(dependencies["signals"].contains("output"));

    while !dependencies.is_empty() {
        let remaining: BTreeSet<String> = dependencies.keys().cloned().collect();
        dependencies.retain(|_, included| !included.is_disjoint(&remaining));
        assert!(dependencies.len() < remaining.len(), "these modules depend on a cycle: {remaining:?}");
    }
}

#[test]
fn keeps_registers_and_assembly_in_arch() {
    let files = read_c_files(Path::new("runtime"));
    assert!(files.iter().any(|(_, text)| text.contains("uc_mcontext")));
    for (path, text) in files.iter().filter(|(path, _)| !path.starts_with("runtime/arch")) {
        for pattern in ["__asm__", "uc_mcontext", "REG_R", "%r"] {
            assert!(!text.contains(pattern), "{path:?} contains {pattern}");
        }
    }
}
