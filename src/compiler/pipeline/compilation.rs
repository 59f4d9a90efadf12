//! The artifacts of one compilation, and their mapping to the object that `cc` builds from them.

use super::PassChange;
use crate::compiler::codegen::MachineCode;
use crate::compiler::frontend::common::typed;
use crate::compiler::frontend::{FrontEndArtifacts, Language, asm};
use crate::compiler::ir::print::Notation;
use crate::compiler::ir::{FunctionId, Module};
use crate::compiler::isa::{self, FrameLayout, HandwrittenAssembly, Listing};
use crate::compiler::source::{Diagnostic, Source, Sources, Span};
use oxc_index::{IndexSlice, IndexVec};
use std::rc::Rc;

/// The output of every stage. If a stage reports an error, the artifacts of the earlier stages are still present.
pub struct Compilation {
    pub source: Rc<Source>,
    pub language: Language,
    /// The notation in which the IR is printed.
    pub notation: Notation,
    pub frontend: FrontEndArtifacts,
    pub executable: Executable,
    /// The names of the functions, without `entry`.
    pub function_names: Vec<Rc<str>>,
    /// Empty unless `Options::records_passes` is set.
    pub pass_changes: Vec<PassChange>,
    /// If this is set, `executable` may be displayed but must not run.
    pub error: Option<Diagnostic>,
    /// The reason that valid IR, such as a fragment with undefined variables, can be displayed but cannot run.
    pub run_error: Option<Diagnostic>,
}

/// The form of the program that runs.
pub enum Executable {
    /// An error stopped the compilation before there was code.
    Missing,
    /// Scheme's IR that was parsed from text, which lacks information that the back end needs.
    IrOnly(Module),
    Generated(BackEndArtifacts),
    /// The interpreter runs `program`. The back end runs only if the views need `backend`.
    Interpreted {
        program: Rc<typed::Program>,
        backend: Option<BackEndArtifacts>,
    },
    /// Assembly that the user wrote or edited, which has no IR. [`Compilation::read_object`] sets `decoded`.
    Handwritten {
        assembly: HandwrittenAssembly,
        decoded: Option<(Listing, Rc<MachineCode>)>,
    },
}

pub struct BackEndArtifacts {
    /// The IR after optimization and SSA destruction, with a copy for each move between registers.
    pub ir: Module,
    /// The location of each function's variables.
    pub frames: IndexVec<FunctionId, FrameLayout>,
    pub listing: Listing,
    /// The encoding of `listing`. It needs `cc`, so it is absent until [`Compilation::read_object`] sets it.
    pub machine_code: Option<Rc<MachineCode>>,
}

/// The properties of a compilation's assembly that the toolchain needs in order to link it.
#[derive(Clone, Copy, Debug, Default)]
pub struct LinkRequirements {
    /// The assembly may refer to any symbol, and its macros may expand without bound.
    pub is_handwritten: bool,
    pub needs_scheme_runtime: bool,
}

impl Compilation {
    pub fn get_backend(&self) -> Option<&BackEndArtifacts> {
        match &self.executable {
            Executable::Generated(backend) => Some(backend),
            Executable::Interpreted { backend, .. } => backend.as_ref(),
            Executable::Missing | Executable::IrOnly(_) | Executable::Handwritten { .. } => None,
        }
    }

    pub fn get_ir(&self) -> Option<&Module> {
        match &self.executable {
            Executable::IrOnly(module) => Some(module),
            _ => self.get_backend().map(|backend| &backend.ir),
        }
    }

    /// Empty if the back end did not run.
    pub fn get_frames(&self) -> &IndexSlice<FunctionId, [FrameLayout]> {
        self.get_backend().map_or(IndexSlice::from_slice(&[]), |backend| &backend.frames)
    }

    pub fn get_listing(&self) -> Option<&Listing> {
        match &self.executable {
            Executable::Handwritten { decoded, .. } => decoded.as_ref().map(|(listing, _)| listing),
            _ => self.get_backend().map(|backend| &backend.listing),
        }
    }

    pub fn get_machine_code(&self) -> Option<&Rc<MachineCode>> {
        match &self.executable {
            Executable::Handwritten { decoded, .. } => decoded.as_ref().map(|(_, machine_code)| machine_code),
            _ => self.get_backend()?.machine_code.as_ref(),
        }
    }

    pub fn get_handwritten(&self) -> Option<&HandwrittenAssembly> {
        if let Executable::Handwritten { assembly, .. } = &self.executable { Some(assembly) } else { None }
    }

    pub fn get_interpreted_program(&self) -> Option<&Rc<typed::Program>> {
        if let Executable::Interpreted { program, .. } = &self.executable { Some(program) } else { None }
    }

    /// Whether later inputs can run this input's code, so that its object must stay loaded.
    pub fn can_outlive_entry(&self) -> bool {
        self.get_handwritten().is_some() || self.get_ir().is_some_and(Module::can_outlive_entry)
    }

    /// Reads the bytes of each line from `object`, which `cc` built from [`Compilation::render_assembly`].
    /// Returns `None` if `object` does not match the assembly.
    pub fn read_object(&mut self, object: &[u8]) -> Option<()> {
        match &mut self.executable {
            Executable::Handwritten { assembly, decoded } => {
                let (listing, machine_code) = assembly.read_listing(object)?;
                *decoded = Some((listing, Rc::new(machine_code)));
            }
            Executable::Generated(backend) | Executable::Interpreted { backend: Some(backend), .. } => {
                backend.machine_code = Some(Rc::new(backend.listing.read_machine_code(object)?));
            }
            Executable::Missing | Executable::IrOnly(_) | Executable::Interpreted { backend: None, .. } => {
                return None;
            }
        }
        Some(())
    }

    /// Returns the source span of the instruction at `address` in `object`, which `cc` built from this compilation.
    pub fn find_source_span(&self, address: u64, object: &[u8]) -> Option<Span> {
        let find_span = |listing: &Listing, machine_code: MachineCode| {
            let offset = address.checked_sub(machine_code.text_address())? as usize;
            Some(listing.lines[machine_code.find_line(offset)?].origin.span)
        };
        if let Some(assembly) = self.get_handwritten() {
            let (listing, machine_code) = assembly.read_listing(object)?;
            return find_span(&listing, machine_code);
        }
        let listing = self.get_listing()?;
        find_span(listing, listing.read_machine_code(object)?)
    }

    /// Returns the warnings about handwritten assembly. `cc_output` is what `cc` printed while assembling it.
    pub fn list_warnings(&self, cc_output: &str) -> Vec<Diagnostic> {
        self.get_handwritten().map_or_default(|assembly| {
            asm::list_warnings(&assembly.source, &assembly.dialect_report.warnings, cc_output)
        })
    }

    /// Handwritten assembly needs the whole runtime, because it may refer to any of its symbols.
    pub fn get_link_requirements(&self) -> LinkRequirements {
        let is_handwritten = self.get_handwritten().is_some();
        let is_scheme = self.get_ir().is_some_and(|module| module.scheme.is_some());
        LinkRequirements { is_handwritten, needs_scheme_runtime: is_scheme || is_handwritten }
    }

    /// Returns the assembly that is passed to `cc`.
    pub fn render_assembly(&self, sources: &Sources) -> Option<String> {
        if let Some(assembly) = self.get_handwritten() {
            return Some(assembly.format_with_harness());
        }
        let listing = self.get_listing()?;
        Some(isa::print::format_listing(listing, listing.syntax.to_cc_syntax(), sources))
    }
}
