//! The intermediate representation: three-address code in basic blocks, shared by every language.
//!
//! Front ends emit it with mutable variables, as a textbook does, and the optimizer converts it to SSA form. It
//! depends on no source language and no target register. `print` writes it as text, and `parse` reads that back.

mod alias_classes;
pub mod analysis;
mod builder;
mod calling_convention;
mod constant_fold;
mod effects;
pub mod explain;
mod function;
mod operation;
pub mod operation_table;
pub mod parse;
mod preheaders;
pub mod print;
pub mod scheme;
pub mod ssa;
mod substitution;
mod transform;
mod trap;
mod verify;

use super::source::Origin;
pub use alias_classes::{AliasClass, MemoryAccess, SYMBOL_FIELD_NAMES};
pub use builder::{FunctionBuilder, InsertionPoint};
pub use calling_convention::CallingConvention;
pub use effects::{AliasSet, CalleeWrites, Effects};
pub use operation::{BinaryOp, Callee, Condition, Op, RuntimeFunction, UnaryOp};
use oxc_index::{IndexVec, define_index_type};
pub use preheaders::PreparedLoops;
use rustc_hash::FxHashMap;
pub use scheme::abi::{
    ArityMismatch, CheckedEntry, EQV_SYMBOL, FloatOp, GenericOp, SchemeModule, find_library_symbol,
};
pub use scheme::display_names::DisplayNames;
use scheme::tagged;
use smallvec::SmallVec;
use std::rc::Rc;
pub use substitution::Substitution;
pub use trap::TrapCode;
pub use verify::{IrForm, VerifierError, verify_function};

define_index_type! { pub struct Var = u32; }
define_index_type! { pub struct BlockId = u32; }
define_index_type! { pub struct FunctionId = u32; }
define_index_type! { pub struct GlobalId = u32; }
define_index_type! { pub struct LiteralId = u32; }

/// The module's entry point, which the runtime calls.
pub const ENTRY: FunctionId = FunctionId::from_raw_unchecked(0);

/// One program, or one input at the prompt.
#[derive(Clone, Debug, Default)]
pub struct Module {
    pub functions: IndexVec<FunctionId, Function>,
    pub globals: IndexVec<GlobalId, Global>,
    pub literals: IndexVec<LiteralId, tagged::Literal>,
    pub scheme: Option<SchemeModule>,
}

impl Module {
    pub fn is_library(&self) -> bool {
        self.scheme.is_some_and(|scheme| scheme.is_library)
    }

    /// The symbol of a foreign function, in C or assembly, which the string literal `id` holds.
    pub fn get_foreign_name(&self, id: LiteralId) -> &Rc<str> {
        let tagged::Literal::String(name) = &self.literals[id] else {
            unreachable!("a foreign function is named by a string literal")
        };
        name
    }

    pub fn get_display_names(&self) -> DisplayNames {
        self.scheme.map_or_default(|scheme| scheme.display_names)
    }

    /// The initial value of a global for which the printed IR has no `Data` line.
    pub fn get_default_global_value(&self) -> i64 {
        if self.scheme.is_some() { tagged::UNBOUND } else { 0 }
    }

    /// Whether a value may still reference a function or literal of the module after `entry` has returned.
    pub fn can_outlive_entry(&self) -> bool {
        self.functions.len() > 1
            || self.literals.iter().any(|literal| !matches!(literal, tagged::Literal::Symbol(_)))
    }
}

/// A 64-bit global variable.
#[derive(Clone, Debug)]
pub struct Global {
    pub name: Rc<str>,
    /// How many earlier globals of the module have the same name. The second `n` is printed as `n.2`.
    pub duplicate_index: u32,
    pub storage: GlobalStorage,
    pub initial_value: i64,
    pub origin: Origin,
    /// A load is valid only after a check that the global has been initialized.
    pub may_be_uninitialized: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlobalStorage {
    /// The global is stored in the module's own data section.
    Data,
    /// The global is stored in the session cell with this index, where later inputs can access it.
    Cell(u32),
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Rc<str>,
    pub convention: CallingConvention,
    /// `None` unless a closure can reference the function.
    pub checked_entry: Option<CheckedEntry>,
    /// The symbol by which other modules call this function of Scheme's library.
    pub export_symbol: Option<&'static str>,
    pub parameters: Vec<Var>,
    pub variables: IndexVec<Var, Variable>,
    /// In parsed IR, how the text spells each of its variables, so that they are printed as they were written.
    pub written_names: FxHashMap<Var, Rc<str>>,
    pub blocks: IndexVec<BlockId, Block>,
    /// The reachable blocks, in layout order. The first is the entry block.
    pub order: Vec<BlockId>,
    /// The runtime function that prints the result before the return. A whole program's `entry` needs it, because no
    /// caller prints that result.
    pub result_printer: Option<RuntimeFunction>,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub struct Variable {
    /// The variable's name in the source, or `None` for a temporary.
    pub name: Option<Rc<str>>,
    pub value_type: ValueType,
}

/// The type of a variable. The join of two types is the later one, except that `Float` joins only with itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ValueType {
    /// An untagged 64-bit integer, Bool or address.
    Int,
    /// Tagged values that are known not to be pointers.
    Fixnum,
    Character,
    /// Any tagged value. It is a root for the garbage collector, which may update it.
    Tagged,
    Float,
}

impl ValueType {
    pub fn is_scheme_value(self) -> bool {
        !matches!(self, ValueType::Int | ValueType::Float)
    }
}

#[derive(Clone, Debug)]
pub struct Block {
    pub phis: Vec<Phi>,
    pub instructions: Vec<Instruction>,
    pub terminator: Terminator,
    /// The block rarely executes, so layout and register allocation favor the other blocks.
    pub is_cold: bool,
    /// The source construct for which the block was created.
    pub origin: Origin,
}

/// A phi function: selects the input of the predecessor that control came from. A block's phis execute in parallel.
#[derive(Clone, Debug)]
pub struct Phi {
    pub result: Var,
    pub inputs: Vec<(BlockId, Operand)>,
    pub origin: Origin,
}

pub type Operands = SmallVec<Operand, 2>;

#[derive(Clone, Debug)]
pub struct Instruction {
    pub op: Op,
    pub operands: Operands,
    pub result: Option<Var>,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub struct Terminator {
    pub kind: TerminatorKind,
    pub operands: Operands,
    pub origin: Origin,
}

/// The control transfer that ends a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TerminatorKind {
    Jump(BlockId),
    /// Jumps to the first target if the condition holds of its two operands, and otherwise to the second. A branch on
    /// a Bool is `NotEqual` to `false`.
    Branch(Condition, [BlockId; 2]),
    /// Returns from the function. The operand, if there is one, is the function's result.
    Return,
    /// Raises a run-time error. Its operands are the arguments of the handler.
    Trap(TrapCode),
    /// A tail call: the callee reuses this function's frame and returns to its caller.
    TailCall(Callee),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Var(Var),
    Int(i64),
    Bool(bool),
    /// A tagged value that is not a pointer.
    Immediate(i64),
    Literal(LiteralId),
    /// The bits of a double.
    Float(u64),
}

impl From<Var> for Operand {
    fn from(var: Var) -> Operand {
        Operand::Var(var)
    }
}

/// The location of a line in a module's printed IR. Each assembly line records the location of the IR that it
/// implements, which lets a view align the two.
///
/// Index 0 is the function's header. Each block then has one index for its label, one for each phi and instruction,
/// and one for its terminator, whether or not they are printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct IrLocation {
    pub function: u32,
    pub index: u32,
}

impl IrLocation {
    pub fn from_function_header(function: FunctionId) -> IrLocation {
        IrLocation { function: function.raw(), index: 0 }
    }

    /// The location after the last function of `module`, where its data is printed.
    pub fn from_module_end(module: &Module) -> IrLocation {
        IrLocation { function: module.functions.last_idx().raw(), index: u32::MAX }
    }
}
