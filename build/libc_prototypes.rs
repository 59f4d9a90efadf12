//! Generates the table of the C library's result types that `runtime/scheme/foreign.c` searches.

use super::files::write_output;
use crate::c_prototypes::find_prototypes;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The size of an entry's name field, including the terminating NUL. With the type code, an entry is 32 bytes.
pub const NAME_CAPACITY: usize = 31;

/// Writes the table as a C file, sorted by name, and returns its path.
pub fn write_table(runtime: &Path) -> PathBuf {
    let headers = runtime.join("scheme/libc_headers.h");
    let preprocessed = cc::Build::new().std("gnu11").file(headers).expand();
    let preprocessed = String::from_utf8_lossy(&preprocessed);
    let mut rows = BTreeMap::new();
    for prototype in find_prototypes(&preprocessed) {
        let (name, code) = (prototype.name, prototype.format_type_code());
        if !name.starts_with("__") && name.len() < NAME_CAPACITY && !code.contains("_Float") {
            rows.insert(name, format!("    {{{name:?}, {code}}},\n"));
        }
    }
    let table = format!(
        "/* Generated from libc_headers.h. */\n\
         #include \"libc_prototypes.h\"\n\n\
         #include \"libc_headers.h\"\n\n\
         const struct prototype cutaway_libc_prototypes[] = {{\n{}}};\n\
         const size_t cutaway_libc_prototype_count = {};\n",
        rows.values().map(String::as_str).collect::<String>(),
        rows.len()
    );
    write_output("scheme_libc_prototypes.c", &table)
}
