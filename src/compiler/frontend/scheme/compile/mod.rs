//! Compiles Scheme's core tree to IR, in a sequence of small steps.
//!
//! | Step | Postcondition |
//! |---|---|
//! | `resolve_globals` | Each global is a symbol's value field, a word of static data, or a known procedure |
//! | `fix_letrec` | `letrec` binds only lambdas |
//! | `simplify` | Primitive calls are explicit; with optimization, redundant lambdas and variables are gone |
//! | `assignment_conversion` | No `set!` targets a local variable |
//! | `closure_conversion` | All procedures are closed and at the top level |
//! | `tail_calls` | Each call in tail position is marked |
//! | `lower` | The program is IR |

mod assignment_conversion;
mod closure_conversion;
mod fix_letrec;
mod library_mode;
mod lower;
mod mode;
mod print;
mod resolve_globals;
mod simplify;
mod tail_calls;
mod visitor;

use super::core::Program;

use crate::compiler::frontend::common::front_end::TranslationRequest;
use crate::compiler::ir;
use crate::compiler::source::Diagnostic;
use mode::CompilationMode;
pub use print::PrintedLine;

pub struct LoweredProgram {
    pub module: ir::Module,
    pub steps: Vec<Step>,
    pub notes: Vec<String>,
}

/// The program, printed as Scheme, after one step of the front end.
pub struct Step {
    /// The step's short name in the table of passes.
    pub name: &'static str,
    pub rows: Vec<PrintedLine>,
}

pub fn lower_program(
    mut program: Program,
    request: &TranslationRequest,
) -> Result<LoweredProgram, Diagnostic> {
    let mut steps = Vec::new();
    let mut record_step = |name, program: &Program| {
        if request.records_passes {
            steps.push(Step { name, rows: print::print_program(program) });
        }
    };
    record_step("expansion", &program);

    if request.get_mode() == CompilationMode::Library {
        library_mode::complete_library(&mut program, request.source.get_full_span())?;
    }
    let top_level = resolve_globals::resolve_globals(&mut program, request);
    // `letrec` introduces assignments and checks, which `simplify` must see before it propagates copies.
    fix_letrec::fix_letrec(&mut program);
    simplify::simplify_program(&mut program, request);
    record_step("simplification", &program);

    assignment_conversion::convert_assignments(&mut program);
    record_step("assignment conversion", &program);

    closure_conversion::convert_closures(&mut program, request.level > 0);
    record_step("closure conversion", &program);

    tail_calls::mark_tail_calls(&mut program);
    record_step("tail calls", &program);

    let module = lower::lower_program(&program, &top_level, request);
    Ok(LoweredProgram { module, steps, notes: top_level.notes })
}
