//! The syntax tree of IR text. Both notations parse to it, and no name in it is resolved yet.

use super::IrTokenKind;
use crate::compiler::source::Span;
use std::rc::Rc;

/// A name, a constant or an operator, as it is spelt.
#[derive(Clone, Debug)]
pub struct Atom {
    pub text: Rc<str>,
    pub kind: IrTokenKind,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct ModuleAst {
    pub functions: Vec<Rc<FunctionAst>>,
    /// Globals, each with its initial value.
    pub data: Vec<(Atom, Atom)>,
}

#[derive(Debug)]
pub struct FunctionAst {
    /// `None` for a fragment: the instructions before the first header, which are the body of `entry`.
    pub name: Option<Atom>,
    pub parameters: Vec<Atom>,
    pub body: Vec<IrStatement>,
    pub span: Span,
}

#[derive(Debug)]
pub struct IrStatement {
    pub form: StatementForm,
    pub operands: Vec<Atom>,
    pub result: Option<Atom>,
    pub span: Span,
}

/// The condition of a branch, a select or a check. With `None`, the first operand is a Bool, which is the test.
pub type TestOperator = Option<Atom>;

#[derive(Debug)]
pub enum StatementForm {
    Label(Atom),
    /// The predecessor that each operand comes from.
    Phi(Vec<Atom>),
    Copy,
    /// `LoadConst`, whose operand is a tagged value even if it is spelt `true`.
    LoadTaggedConstant,
    Operator(Atom),
    Generic(Atom),
    /// The callee may be a variable, a function or an operator. After `&` it is a function.
    Call(Atom),
    Select(TestOperator),
    Load(AccessAst),
    Store(AccessAst),
    WriteBarrier(AccessAst),
    LoadGlobal(Atom),
    StoreGlobal(Atom),
    LoadFunction(Atom),
    Check(TestOperator, Atom),
    Allocate(Atom),
    CheckHeap,
    Address,
    Jump(Atom),
    /// Without a second label, control falls through if the test fails.
    Branch(TestOperator, Atom, Option<Atom>),
    Return,
    Trap(Atom),
    TailCall(Atom),
}

#[derive(Debug)]
pub enum AccessAst {
    /// `element+1` or `length`: an alias class, and an optional displacement. Any index is an operand.
    Class(Atom),
    /// `i+1` in `a[i+1]`: an index, a displacement or both.
    Subscript(Atom),
}

impl FunctionAst {
    pub fn get_name(&self) -> &str {
        self.name.as_ref().map_or("entry", |name| &name.text)
    }

    /// Each name in the body that may refer to a function.
    pub fn iter_possible_callees(&self) -> impl Iterator<Item = &str> {
        self.body.iter().flat_map(|statement| {
            let callee = match &statement.form {
                StatementForm::Call(name)
                | StatementForm::TailCall(name)
                | StatementForm::LoadFunction(name) => Some(name),
                _ => None,
            };
            callee.into_iter().chain(&statement.operands).map(Atom::get_callee_name)
        })
    }

    /// Whether some jump or branch names a label that the body does not define.
    pub fn has_undefined_label(&self) -> bool {
        let labels: rustc_hash::FxHashSet<&str> = self.iter_labels().map(|label| &*label.text).collect();
        let is_undefined = |label: &Atom| !labels.contains(&*label.text);
        self.body.iter().any(|statement| match &statement.form {
            StatementForm::Jump(target) => is_undefined(target),
            StatementForm::Branch(_, first, second) => {
                is_undefined(first) || second.as_ref().is_some_and(is_undefined)
            }
            _ => false,
        })
    }

    pub fn iter_labels(&self) -> impl Iterator<Item = &Atom> {
        self.body.iter().filter_map(|statement| match &statement.form {
            StatementForm::Label(label) => Some(label),
            _ => None,
        })
    }
}

impl Atom {
    /// Whether the atom has the form `&f`, which names a function even where a variable is called `f`.
    pub fn is_function_reference(&self) -> bool {
        self.text.len() > 1 && self.text.starts_with('&')
    }

    /// The atom's text without the `&` of a function reference, or the quotes around a callee in the course notation.
    pub fn get_callee_name(&self) -> &str {
        match self.kind {
            IrTokenKind::String => &self.text[1..self.text.len() - 1],
            _ if self.is_function_reference() => &self.text[1..],
            _ => &self.text,
        }
    }
}

impl IrStatement {
    /// The alias class or field that a memory access names.
    pub fn get_class_name(&self) -> Option<&str> {
        use StatementForm::{Load, Store, WriteBarrier};
        match &self.form {
            Load(AccessAst::Class(class))
            | Store(AccessAst::Class(class))
            | WriteBarrier(AccessAst::Class(class)) => Some(&class.text),
            _ => None,
        }
    }
}
