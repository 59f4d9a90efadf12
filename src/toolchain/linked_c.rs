//! Prepares the C files of `--link`, so that `foreign-call` can look up the result type of each function in them.

use super::c_prototypes::find_prototypes;
use super::cc::CcCommand;
use crate::system::ToolError;
use crate::system::temp_directory::{TempDirectory, create_write_error};
use std::fs;
use std::path::{Path, PathBuf};

/// Returns absolute paths, which `cc` cannot parse as options. Each `.c` file is replaced by its preprocessed text,
/// followed by a variable for each function, which the runtime's `foreign-call` looks up.
pub fn prepare_files(files: &[PathBuf], temp_directory: &TempDirectory) -> Result<Vec<PathBuf>, ToolError> {
    let prepare = |(index, file): (usize, &PathBuf)| {
        let absolute = fs::File::open(file).and_then(|_| std::path::absolute(file));
        let absolute =
            absolute.map_err(|cause| ToolError::Unreadable { name: file.display().to_string(), cause })?;
        match file.extension().is_some_and(|extension| extension == "c") {
            true => annotate_result_types(&absolute, &format!("linked{index}.i"), temp_directory),
            false => Ok(absolute),
        }
    };
    files.iter().enumerate().map(prepare).collect()
}

fn annotate_result_types(
    file: &Path,
    output_name: &str,
    temp_directory: &TempDirectory,
) -> Result<PathBuf, ToolError> {
    let output = temp_directory.path().join(output_name);
    CcCommand::new_preprocess(file, &output)?.run(temp_directory)?;
    let preprocessed = fs::read(&output).map_err(create_write_error)?;
    let mut variables = String::new();
    for prototype in
        find_prototypes(&String::from_utf8_lossy(&preprocessed)).iter().filter(|item| item.is_definition)
    {
        let (name, code) = (prototype.name, prototype.format_type_code());
        // The variable is a weak symbol, since several files may include the same inline definition.
        variables +=
            &format!("\n__attribute__((weak)) const char cutaway_type_code_{name} = __extension__ {code};");
    }
    temp_directory.write_file(output_name, [&preprocessed, variables.as_bytes(), b"\n"].concat())
}
