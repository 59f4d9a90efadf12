//! A listing: the lines of an assembly file as data, each with the source span and the IR instruction that it came from.

mod annotate;
mod machine_code;

pub use machine_code::MachineCode;
pub(super) use machine_code::ObjectFile;

use super::symbols::Symbol;
use crate::compiler::ir::IrLocation;
use crate::compiler::source::{Origin, Span};
use std::fmt::Debug;
use std::rc::Rc;

/// A target's instruction type. A listing only stores these types; the target prints and interprets them.
pub trait MachineInstruction: Clone + Debug {
    /// The target's assembly syntaxes.
    type Syntax: Copy + Debug + Default;
    /// The result of decoding the bytes of a hand-written instruction. The default means that they were not decoded.
    type Decoded: Clone + Debug + Default;
}

#[derive(Clone, Debug)]
pub struct Listing<I: MachineInstruction> {
    pub lines: Vec<AssemblyLine<I>>,
    /// The syntax in which `lines` are displayed.
    pub syntax: I::Syntax,
}

impl<I: MachineInstruction> Listing<I> {
    pub fn count_instructions(&self) -> usize {
        self.lines.iter().filter(|line| matches!(line.statement, Statement::Instruction(_))).count()
    }
}

#[derive(Clone, Debug)]
pub struct AssemblyLine<I: MachineInstruction> {
    pub statement: Statement<I>,
    pub origin: Origin,
    /// The IR instruction that this line implements.
    pub position: IrLocation,
    pub role: LineRole,
    pub comment: Option<Rc<str>>,
}

impl<I: MachineInstruction> AssemblyLine<I> {
    pub fn get_kind(&self) -> AssemblyLineKind {
        match &self.statement {
            Statement::Label(Symbol::Named(_)) => AssemblyLineKind::Function,
            Statement::Label(_) => AssemblyLineKind::Label,
            Statement::Instruction(_) => AssemblyLineKind::Instruction,
            Statement::Directive(Directive::Align(_)) => AssemblyLineKind::Padding,
            Statement::Directive(_) | Statement::Empty => AssemblyLineKind::Directive,
            Statement::Handwritten(statement) => statement.kind,
        }
    }
}

/// The syntactic category of a line, whether it is generated or hand-written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AssemblyLineKind {
    /// A label that has an entry in the symbol table, such as a function's.
    Function,
    Label,
    Directive,
    /// An alignment directive, which may emit no-ops.
    Padding,
    Instruction,
}

/// The purpose of a line, by which a view decides whether to hide it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineRole {
    Body,
    Prologue,
    Epilogue,
    /// A run-time check, and its branch to an out-of-line path.
    Check,
    /// An error path or a slow path, which is emitted after the function's blocks.
    OutOfLine,
    Directive,
}

#[derive(Clone, Debug)]
pub enum Statement<I: MachineInstruction> {
    Label(Symbol),
    Instruction(I),
    Directive(Directive),
    /// The line has only a comment.
    Empty,
    Handwritten(Rc<HandwrittenStatement<I::Decoded>>),
}

/// A statement of hand-written assembly, which is displayed as the user's own `text`.
#[derive(Debug)]
pub struct HandwrittenStatement<D> {
    pub text: String,
    pub kind: AssemblyLineKind,
    pub decoded: D,
}

#[derive(Clone, Debug)]
pub enum Directive {
    Section(Section),
    Export(Symbol),
    Import(Symbol),
    /// Switches the assembler from its default syntax to the listing's.
    AlternateSyntax,
    /// Debug information: the path of the source file.
    SourceFile(Rc<str>),
    /// Debug information: the source line number of the following instructions.
    SourceLine(usize),
    /// Pads to a multiple of this many bytes.
    Align(u32),
    /// Defines a symbol as a number.
    Constant(Symbol, i64),
    /// An 8-byte integer.
    Quad(i64),
    QuadAddress(Symbol),
    /// An address plus a pointer tag.
    QuadTagged(Symbol, i64),
    /// 4-byte integers.
    Longs(Box<[u32]>),
    Bytes(Box<[u8]>),
    /// An entry of the call-site table, which maps the offset of `return_address` from `text` to `span`.
    CallSite {
        return_address: Symbol,
        text: Symbol,
        span: Span,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Section {
    Text,
    Data,
    ReadOnly,
    /// The addresses of the functions that the dynamic loader calls.
    Initializers,
    /// An empty section whose presence tells the linker that the stack need not be executable.
    StackNote,
}
