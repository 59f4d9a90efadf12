//! Pretty-prints the core tree as Scheme, for the view of each step.

use crate::compiler::frontend::scheme::core::*;
use crate::compiler::frontend::scheme::datum::Datum;
use crate::compiler::ir::scheme::tagged;
use crate::compiler::source::Span;
use rustc_hash::FxHashMap;

const MAX_LINE_WIDTH: usize = 68;
/// Indentation is capped, so that the output size stays linear in the tree size.
const MAX_INDENT: usize = 40;

pub struct PrintedLine {
    pub text: String,
    pub span: Span,
}

pub fn print_program(program: &Program) -> Vec<PrintedLine> {
    let mut printer = CorePrinter { program, names: FxHashMap::default(), name_counts: FxHashMap::default() };
    let mut forms: Vec<SExpression> = program.codes.indices().map(|code| printer.print_code(code)).collect();
    forms.extend(program.forms.iter().map(|form| printer.print_expression(form)));
    let mut lines = Vec::new();
    forms.iter().for_each(|form| form.start_line(0, &mut lines));
    lines
}

/// An S-expression with its width when printed on one line.
struct SExpression {
    /// The text of an atom. Empty for a list.
    text: String,
    items: Vec<SExpression>,
    /// The number of items that stay on the first line when the list is split.
    head_count: usize,
    width: usize,
    span: Span,
}

fn make_atom(text: impl Into<String>, span: Span) -> SExpression {
    let text = text.into();
    SExpression { width: text.chars().count(), text, items: Vec::new(), head_count: 0, span }
}

fn make_list(head: usize, items: impl IntoIterator<Item = SExpression>, span: Span) -> SExpression {
    let items: Vec<SExpression> = items.into_iter().collect();
    SExpression {
        text: String::new(),
        width: 1 + items.iter().map(|item| item.width + 1).sum::<usize>(),
        items,
        head_count: head,
        span,
    }
}

impl SExpression {
    fn start_line(&self, indent: usize, lines: &mut Vec<PrintedLine>) {
        lines.push(PrintedLine { text: " ".repeat(indent.min(MAX_INDENT)), span: self.span });
        self.write_lines(lines);
    }

    fn write_lines(&self, lines: &mut Vec<PrintedLine>) {
        let append_text = |lines: &mut Vec<PrintedLine>, text: &str| {
            lines.last_mut().into_iter().for_each(|line| line.text += text)
        };
        if !self.text.is_empty() {
            return append_text(lines, &self.text);
        }
        let column = lines.last().map_or(0, |line| line.text.len());
        append_text(lines, "(");
        for (index, item) in self.items.iter().enumerate() {
            if index == 0
                || (index < self.head_count && column < MAX_LINE_WIDTH)
                || column + self.width <= MAX_LINE_WIDTH
            {
                append_text(lines, if index == 0 { "" } else { " " });
                item.write_lines(lines);
            } else {
                item.start_line(column + if self.head_count == 0 { 1 } else { 2 }, lines);
            }
        }
        append_text(lines, ")");
    }
}

struct CorePrinter<'a> {
    program: &'a Program,
    /// The printed name of each variable. Variables with the same source name are distinguished by a numeric suffix.
    names: FxHashMap<Local, String>,
    name_counts: FxHashMap<&'a str, usize>,
}

impl CorePrinter<'_> {
    fn print_local(&mut self, local: Local, span: Span) -> SExpression {
        let name = &self.program.locals[local];
        let unique = self.names.entry(local).or_insert_with(|| {
            let count = self.name_counts.entry(name).or_default();
            *count += 1;
            if *count == 1 { name.to_string() } else { format!("{name}.{count}") }
        });
        make_atom(&**unique, span)
    }

    fn print_locals(&mut self, locals: &[Local], span: Span) -> Vec<SExpression> {
        locals.iter().map(|&local| self.print_local(local, span)).collect()
    }

    fn print_label(&mut self, id: CodeId, span: Span) -> SExpression {
        let Code { variable, clause_index: clause, .. } = self.program.codes[id];
        let name = self.print_local(variable, span).text;
        make_atom(if clause == 0 { format!("{name}-code") } else { format!("{name}-code-{clause}") }, span)
    }

    fn print_code(&mut self, id: CodeId) -> SExpression {
        let Code { parameters, free_variables: free, body, span, .. } = &self.program.codes[id];
        let mut items = vec![
            make_atom("code", *span),
            self.print_label(id, *span),
            make_list(0, self.print_locals(parameters, *span), *span),
        ];
        if !free.is_empty() {
            items.push(make_list(
                1,
                [make_atom("free", *span)].into_iter().chain(self.print_locals(free, *span)),
                *span,
            ));
        }
        let head = items.len();
        make_list(head, items.into_iter().chain([self.print_expression(body)]), *span)
    }

    fn print_expression(&mut self, expression: &Expression) -> SExpression {
        let span = expression.span;
        let make_word = |text: &str| make_atom(text, span);
        let (head, mut items) = match &expression.kind {
            ExprKind::Constant(datum @ (Datum::Symbol(_) | Datum::List(..) | Datum::Null)) => {
                return make_atom(format!("'{}", format_datum(datum)), span);
            }
            ExprKind::Constant(datum) => return make_atom(format_datum(datum), span),
            ExprKind::Local(local) => return self.print_local(*local, span),
            ExprKind::Global(name) | ExprKind::Library(name) => return make_word(name),
            ExprKind::Lambda(lambda) => return self.print_lambda(lambda, span),
            ExprKind::Let(bindings, body) => return self.print_binding_form("let", bindings, body, span),
            ExprKind::Letrec(bindings, body) => {
                return self.print_binding_form("letrec", bindings, body, span);
            }
            ExprKind::Tail(call) => {
                return make_list(2, [make_word("tail"), self.print_expression(call)], span);
            }
            ExprKind::SetLocal(local, _) => (2, vec![make_word("set!"), self.print_local(*local, span)]),
            ExprKind::SetGlobal(name, _) => (2, vec![make_word("set!"), make_word(name)]),
            ExprKind::Define(name, _) => (2, vec![make_word("define"), make_word(name)]),
            ExprKind::If(_) => (2, vec![make_word("if")]),
            ExprKind::Sequence(_) => (1, vec![make_word("begin")]),
            ExprKind::Call(..) => (1, Vec::new()),
            ExprKind::Primitive(primitive, _) => (2, vec![make_word(primitive.name)]),
            ExprKind::CallCode(code, _) => (2, vec![self.print_label(*code, span)]),
            ExprKind::Closure(code, free) => (
                2,
                [make_word("closure"), self.print_label(*code, span)]
                    .into_iter()
                    .chain(self.print_locals(free, span))
                    .collect(),
            ),
        };
        expression.visit_children(|child| items.push(self.print_expression(child)));
        make_list(head, items, span)
    }

    fn print_binding_form(
        &mut self,
        keyword: &str,
        bindings: &[Binding],
        body: &Expression,
        span: Span,
    ) -> SExpression {
        let pairs: Vec<SExpression> = bindings
            .iter()
            .map(|(local, value)| {
                make_list(2, [self.print_local(*local, span), self.print_expression(value)], value.span)
            })
            .collect();
        make_list(2, [make_atom(keyword, span), make_list(0, pairs, span), self.print_expression(body)], span)
    }

    fn print_lambda(&mut self, lambda: &Lambda, span: Span) -> SExpression {
        let mut print_clause = |Clause { parameters, rest, body }: &Clause| {
            let mut formals = self.print_locals(parameters, span);
            let formals = match rest.map(|rest| self.print_local(rest, span)) {
                Some(rest) if formals.is_empty() => rest,
                rest => {
                    formals.extend(rest.into_iter().flat_map(|rest| [make_atom(".", span), rest]));
                    make_list(0, formals, span)
                }
            };
            [formals, self.print_expression(body)]
        };
        match &lambda.clauses[..] {
            [single_clause] => {
                make_list(2, [make_atom("lambda", span)].into_iter().chain(print_clause(single_clause)), span)
            }
            clauses => make_list(
                1,
                [make_atom("case-lambda", span)]
                    .into_iter()
                    .chain(clauses.iter().map(|next_clause| make_list(0, print_clause(next_clause), span))),
                span,
            ),
        }
    }
}

fn format_datum(datum: &Datum) -> String {
    let format_items = |items: &[Datum]| items.iter().map(format_datum).collect::<Vec<_>>().join(" ");
    match datum {
        Datum::Fixnum(value) => value.to_string(),
        Datum::Rational(value) => value.to_string(),
        Datum::Flonum(value) if value.is_nan() => "+nan.0".into(),
        Datum::Flonum(value) if value.is_infinite() => format!("{value:+}.0"),
        Datum::Flonum(value) => format!("{value:?}"),
        Datum::Boolean(boolean) => if *boolean { "#t" } else { "#f" }.into(),
        Datum::Character(character) => tagged::format_immediate(tagged::encode_character(*character)),
        Datum::Null => "()".into(),
        Datum::Unspecified => "#<unspecified>".into(),
        Datum::Symbol(name) if name.is_empty() => "||".into(),
        Datum::Symbol(name) => name.to_string(),
        Datum::String(text) => format!("{text:?}"),
        Datum::List(items, tail) if **tail == Datum::Null => format!("({})", format_items(items)),
        Datum::List(items, tail) => format!("({} . {})", format_items(items), format_datum(tail)),
        Datum::Vector(items) => format!("#({})", format_items(items)),
        Datum::Bytevector(bytes) => {
            format!("#u8({})", bytes.iter().map(u8::to_string).collect::<Vec<_>>().join(" "))
        }
    }
}
