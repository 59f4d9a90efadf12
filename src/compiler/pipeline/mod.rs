//! The compiler's driver: runs the front end, the optimizer and the back end in order, and keeps the output of each.

mod compilation;
mod library;
mod memory_estimate;
mod options;
mod pass_log;

use super::codegen::{self, handwritten::AssemblyPurpose};
use super::frontend::common::typed;
use super::frontend::scheme::compile;
use super::frontend::{FrontEndArtifacts, SessionEnvironment, Translation, TranslationRequest, asm};
use super::ir::FunctionId;
use super::isa::{self, HandwrittenAssembly};
use super::opt::Level;
use super::source::{Diagnostic, SourceId, Sources};
use super::{ir, opt};
pub use compilation::{BackEndArtifacts, Compilation, Executable, LinkRequirements};
pub use library::compile_library;
pub use options::{Engine, ExecutableForm, Options};
use oxc_index::IndexVec;
use pass_log::PassLog;
pub use pass_log::{CodeLine, PassChange, WHOLE_INPUT};
use std::rc::Rc;

/// Compiles an input in the environment of `session` or, if that is `None`, a whole program, which prints its value.
pub fn compile_source(
    sources: &Sources,
    source: SourceId,
    session: Option<&SessionEnvironment>,
    options: &Options,
) -> Compilation {
    let source = &sources[source];
    let request = options.create_request(source, sources, session);
    let mut log = PassLog::new(options.notation);
    let mut compilation = Compilation {
        source: source.clone(),
        language: options.language,
        notation: options.notation,
        frontend: FrontEndArtifacts::default(),
        executable: Executable::Missing,
        function_names: Vec::new(),
        pass_changes: Vec::new(),
        error: None,
        run_error: None,
    };
    let error = run_stages(&request, options, &mut log, &mut compilation).err();
    if let Some(edit) = options.edited_assembly {
        let edit = &sources[edit];
        let assembly =
            HandwrittenAssembly::new(edit, asm::parse_program(edit), options.syntax, AssemblyPurpose::Edit);
        compilation.executable = Executable::Handwritten { assembly, decoded: None };
    }
    compilation.error = error.or_else(|| compilation.get_handwritten()?.dialect_report.error.clone());
    compilation.pass_changes = log.into_changes();
    compilation
}

/// Runs the stages in order, storing their artifacts in `compilation`, until one reports an error.
fn run_stages(
    request: &TranslationRequest,
    options: &Options,
    log: &mut PassLog,
    compilation: &mut Compilation,
) -> Result<(), Diagnostic> {
    memory_estimate::check_frontend_memory(options.language, request.source)?;
    let mut module = match options.language.translate_source(request, &mut compilation.frontend)? {
        Translation::Typed(program) if options.get_executable_form() == ExecutableForm::Tree => {
            compilation.function_names =
                program.functions.iter().skip(1).map(|function| function.name.clone()).collect();
            compilation.executable = prepare_interpretation(program, options, log);
            return Ok(());
        }
        Translation::Assembly(program) => {
            let memory_check = memory_estimate::check_assembler_memory(&program);
            let purpose = if request.session.is_some() {
                AssemblyPurpose::Prompt
            } else {
                AssemblyPurpose::WholeProgram
            };
            let assembly = HandwrittenAssembly::new(&compilation.source, program, options.syntax, purpose);
            compilation.executable = Executable::Handwritten { assembly, decoded: None };
            return memory_check;
        }
        Translation::Ir(program) => match program.run_error {
            // Without views, the only purpose of a compilation is to run it.
            Some(error) if !options.keeps_view_data && !options.records_passes => return Err(error),
            run_error => {
                compilation.run_error = run_error;
                program.module
            }
        },
        Translation::Typed(program) => typed::lower_program(&program),
        Translation::Scheme(program) => {
            let lowered = compile::lower_program(program, request)?;
            log.record_frontend_steps(lowered.steps);
            compilation.frontend.notes.extend(lowered.notes);
            lowered.module
        }
    };
    memory_estimate::check_backend_memory(&module)?;
    run_optimizer(&mut module, options, log);
    compilation.function_names =
        module.functions.iter().skip(1).map(|function| function.name.clone()).collect();
    if module.scheme.is_some() && compilation.run_error.is_some() {
        compilation.executable = Executable::IrOnly(module);
    } else if options.edited_assembly.is_none() {
        compilation.executable = Executable::Generated(generate_code(module, options, log));
    }
    Ok(())
}

/// Only the views need the later stages, so `program` can run even if there is not enough memory for those.
fn prepare_interpretation(program: typed::Program, options: &Options, log: &mut PassLog) -> Executable {
    let module = options.keeps_view_data.then(|| typed::lower_program(&program));
    let backend =
        module.filter(|module| memory_estimate::check_backend_memory(module).is_ok()).map(|mut module| {
            run_optimizer(&mut module, options, log);
            generate_code(module, options, log)
        });
    Executable::Interpreted { program: Rc::new(program), backend }
}

fn run_optimizer(module: &mut ir::Module, options: &Options, log: &mut PassLog) {
    let observer: opt::PassObserver = &mut |event, module, function| match event {
        opt::PassEvent::Start => log.begin_function(module, function),
        opt::PassEvent::After { pass, schedule_index } => {
            log.record_pass(schedule_index, pass.get_info(), module, function)
        }
    };
    let observer = options.records_passes.then_some(observer);
    opt::optimize_module(module, options.level, options.disabled_passes, observer);
}

fn generate_code(mut module: ir::Module, options: &Options, log: &mut PassLog) -> BackEndArtifacts {
    let frames = allocate_registers(&mut module, options, log);
    let mut listing = isa::emit_module(&module, &frames);
    listing.set_syntax(options.syntax);
    BackEndArtifacts { ir: module, frames, listing, machine_code: None }
}

/// At `-O0` every variable is assigned a stack slot, and the IR is not in SSA form.
fn allocate_registers(
    module: &mut ir::Module,
    options: &Options,
    log: &mut PassLog,
) -> IndexVec<FunctionId, isa::FrameLayout> {
    for function in module.functions.iter_mut().filter(|function| function.convention.is_garbage_collected())
    {
        codegen::insert_heap_checks(function);
    }
    if options.level == Level::O0 {
        // Only typed-in IR has phis at this level.
        module.functions.iter_mut().for_each(ir::ssa::replace_phis_with_copies);
        let create_frame =
            |function| isa::FrameLayout::new_unoptimized(function, isa::get_machine_description(function));
        return module.functions.iter().map(create_frame).collect();
    }
    let mut frames = IndexVec::new();
    for id in module.functions.indices() {
        if options.records_passes {
            log.begin_function(module, &module.functions[id]);
        }
        let machine = isa::get_machine_description(&module.functions[id]);
        let frame = codegen::allocate_registers(&mut module.functions[id], machine, options.register_limit);
        if options.records_passes {
            log.record_allocation(module, &module.functions[id], &frame, options.syntax);
        }
        frames.push(isa::FrameLayout { is_aligned: options.level == Level::HIGHEST, ..frame });
    }
    frames
}
