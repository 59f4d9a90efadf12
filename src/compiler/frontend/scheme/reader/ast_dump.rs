//! Dumps syntax objects for the AST view. A list that starts with an identifier is labeled with it.

use crate::compiler::frontend::common::tree_dump::{DumpNode, TreeDump};
use crate::compiler::frontend::scheme::syntax::{Form, Syntax};
use crate::compiler::source::Source;

pub fn dump_forms(forms: &[Syntax], source: &Source) -> TreeDump {
    let mut nodes = Vec::new();
    forms.iter().for_each(|form| dump_syntax(&mut nodes, source, form, 0, ""));
    nodes
}

fn dump_syntax(nodes: &mut TreeDump, source: &Source, syntax: &Syntax, depth: u32, prefix: &str) {
    let (label, children) = match (&syntax.form, syntax.get_head()) {
        (Form::Pair(pair), Some(head)) if pair.rest.is_null() => (format!("({})", head.name), None),
        (Form::Pair(pair), Some(head)) => (head.name.to_string(), Some(&pair.rest)),
        (Form::Pair(_), None) => ("(…)".into(), Some(syntax)),
        (Form::Vector(elements), _) => ("#(…)".into(), Some(&**elements)),
        (Form::Null, _) => ("()".into(), None),
        (Form::Identifier(identifier), _) => (identifier.name.to_string(), None),
        (Form::Literal(_), _) => (source.get_text(syntax.span).into(), None),
    };
    nodes.push(DumpNode { depth, label: format!("{prefix}{label}"), annotation: None, span: syntax.span });
    let Some(children) = children else { return };
    children.iter_elements().for_each(|child| dump_syntax(nodes, source, child, depth + 1, ""));
    if !children.is_list() {
        dump_syntax(nodes, source, children.get_tail(), depth + 1, ". ");
    }
}
