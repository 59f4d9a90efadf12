//! Builds shared objects and executables with `cc`, and returns their contents.

use super::BuildArtifact;
use super::cc::CcCommand;
use super::linked_c::prepare_files;
use crate::compiler::frontend::asm::ASSEMBLY_FILE_NAMES;
use crate::compiler::isa::MINIMAL_PROGRAM;
use crate::compiler::pipeline::LinkRequirements;
use crate::system::ToolError;
use crate::system::temp_directory::TempDirectory;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

/// The runtime and its `main`, compiled by `build.rs`. The linker extracts only the members that it needs.
const WHOLE_RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libcutaway_whole.a"));
/// The runtime without Scheme's objects, which are slow to write and to search.
const COMMON_RUNTIME: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libcutaway_common.a"));

pub fn build_shared_object(
    assembly: &str,
    requirements: LinkRequirements,
) -> Result<BuildArtifact, ToolError> {
    let temp_directory = TempDirectory::new()?;
    build_shared_object_at(assembly, requirements, &temp_directory, &temp_directory.path().join("input.so"))
}

pub fn build_shared_object_at(
    assembly: &str,
    requirements: LinkRequirements,
    temp_directory: &TempDirectory,
    path: &Path,
) -> Result<BuildArtifact, ToolError> {
    let cc =
        CcCommand::new_shared_object(&temp_directory.write_file(ASSEMBLY_FILE_NAMES[0], assembly)?, path)?;
    let cc = if requirements.is_handwritten {
        cc.with_handwritten_flags().with_resource_limits(assembly.len())
    } else {
        cc
    };
    run_build(cc, assembly, temp_directory, path)
        .map_err(|error| probe_cc(error, CcCommand::new_shared_object, temp_directory))
}

/// Builds the C files of `--link` into one shared object.
pub fn build_linked_c(files: &[PathBuf], temp_directory: &TempDirectory) -> Result<BuildArtifact, ToolError> {
    let path = temp_directory.path().join("linked.so");
    let artifact = prepare_files(files, temp_directory)
        .and_then(|files| run_build(CcCommand::new_shared_c(&files, &path)?, "", temp_directory, &path));
    artifact
        .map_err(|error| attribute_to_linked_c(probe_cc(error, CcCommand::new_shared_object, temp_directory)))
}

pub fn build_executable(
    assembly: &str,
    LinkRequirements { is_handwritten, needs_scheme_runtime }: LinkRequirements,
    linked: &[PathBuf],
) -> Result<BuildArtifact, ToolError> {
    let temp_directory = TempDirectory::new()?;
    let source = temp_directory.write_file(ASSEMBLY_FILE_NAMES[1], assembly)?;
    let runtime = temp_directory
        .write_file("runtime.a", if needs_scheme_runtime { WHOLE_RUNTIME } else { COMMON_RUNTIME })?;
    let path = temp_directory.path().join("program");
    let mut cc = CcCommand::new_executable(&source, &runtime, &path)?;
    if is_handwritten {
        cc = cc.with_resource_limits(assembly.len());
    }
    prepare_files(linked, &temp_directory)
        .and_then(|files| {
            let has_foreign_code = needs_scheme_runtime || is_handwritten || !files.is_empty();
            run_build(
                if has_foreign_code { cc.with_foreign_code(&files) } else { cc },
                assembly,
                &temp_directory,
                &path,
            )
        })
        .map_err(|error| {
            probe_cc(
                error,
                |assembly, output| CcCommand::new_executable(assembly, &runtime, output),
                &temp_directory,
            )
        })
        .map_err(|error| if linked.is_empty() { error } else { attribute_to_linked_c(error) })
}

/// After `cc` has failed, distinguishes a broken toolchain from a rejected input by building a trivial program.
fn probe_cc(
    mut error: ToolError,
    create_command: impl Fn(&Path, &Path) -> Result<CcCommand, ToolError>,
    temp_directory: &TempDirectory,
) -> ToolError {
    if let ToolError::CcFailed { is_cc_working, .. } = &mut error {
        let build_probe = || {
            create_command(
                &temp_directory.write_file("probe.s", MINIMAL_PROGRAM)?,
                &temp_directory.path().join("probe"),
            )?
            .run(temp_directory)
        };
        match build_probe() {
            Err(ToolError::Interrupted) => return ToolError::Interrupted,
            outcome => *is_cc_working = outcome.is_ok(),
        }
    }
    error
}

fn attribute_to_linked_c(error: ToolError) -> ToolError {
    match error {
        ToolError::CcFailed { output, is_cc_working: true, .. } => ToolError::LinkedCRejected { output },
        other => other,
    }
}

fn run_build(
    cc: CcCommand,
    assembly: &str,
    temp_directory: &TempDirectory,
    path: &Path,
) -> Result<BuildArtifact, ToolError> {
    let (start_time, command) = (Instant::now(), cc.format_command_line());
    let cc_output = cc.run(temp_directory)?;
    let image = fs::read(path).map_err(|cause| ToolError::NotLoaded { reason: cause.to_string() })?;
    Ok(BuildArtifact {
        assembly: assembly.into(),
        image,
        command,
        cc_output,
        build_time: start_time.elapsed(),
    })
}
