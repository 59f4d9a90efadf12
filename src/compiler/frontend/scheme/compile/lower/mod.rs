//! Lowering: translates the closure-converted core tree to IR.
//!
//! ```text
//!     (if (null? x) 0 (f x))    =>    branch x == () to L1, else L2
//!                                     L1: return 0
//!                                     L2: tail call f(x)
//! ```
//!
//! An expression is in value, test or tail context: see `lower_value`, `lower_condition` and `lower_tail`.

mod procedures;
mod variables;

use super::mode::CompilationMode;
use super::resolve_globals::ResolvedGlobals;
use crate::compiler::frontend::common::front_end::TranslationRequest;
use crate::compiler::frontend::scheme::core::{CodeId, ExprKind, Expression, Local, Name, Program};
use crate::compiler::frontend::scheme::datum::Datum;
use crate::compiler::frontend::scheme::primitives::literal_pool::LiteralPool;
use crate::compiler::frontend::scheme::primitives::primitive::{Lowering, Primitive};
use crate::compiler::frontend::scheme::primitives::tagged_builder::{TaggedBuilder, Test, UNSPECIFIED};
use crate::compiler::ir::Operand::{self, Immediate};
use crate::compiler::ir::scheme::tagged;
use crate::compiler::ir::{self, BlockId, FunctionBuilder, FunctionId, GlobalId, Op, TerminatorKind};
use crate::compiler::source::Span;
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;

pub fn lower_program(
    program: &Program,
    top_level: &ResolvedGlobals,
    request: &TranslationRequest,
) -> ir::Module {
    let make_global = |(name, _): (&Name, _)| ir::Global {
        name: name.clone(),
        duplicate_index: 0,
        storage: ir::GlobalStorage::Data,
        initial_value: tagged::UNBOUND,
        origin: request.source.get_full_span().into(),
        may_be_uninitialized: false,
    };
    let globals: IndexVec<GlobalId, ir::Global> = top_level.static_globals.iter().map(make_global).collect();
    let data = globals.iter_enumerated().map(|(id, global)| (global.name.clone(), id)).collect();
    let context = ModuleContext { program, top_level, request, globals: data };

    let mut literals = LiteralPool::default();
    let mut functions = oxc_index::index_vec![
        FunctionLowering::new(&context, "entry".into(), request.source.get_full_span(), &mut literals)
            .lower_entry()
    ];
    for (id, code) in program.codes.iter_enumerated() {
        let name = code.name.clone().unwrap_or_else(|| program.locals[code.variable].clone());
        functions.push(FunctionLowering::new(&context, name, code.span, &mut literals).lower_procedure(id));
    }
    let scheme = ir::SchemeModule {
        display_names: request.dialect.get_display_names(),
        is_library: request.get_mode() == CompilationMode::Library,
        is_single_shot: top_level.is_single_shot,
    };
    ir::Module { functions, globals, literals: literals.entries, scheme: Some(scheme) }
}

/// Function 0 is `entry`, and the converted lambdas follow it.
fn get_function_id(code: CodeId) -> FunctionId {
    FunctionId::new(code.index() + 1)
}

struct ModuleContext<'a> {
    program: &'a Program,
    top_level: &'a ResolvedGlobals,
    request: &'a TranslationRequest<'a>,
    globals: FxHashMap<Name, GlobalId>,
}

struct FunctionLowering<'a> {
    module: &'a ModuleContext<'a>,
    builder: TaggedBuilder<'a>,
    variables: FxHashMap<Local, Operand>,
    /// The procedure's closure parameter, and the free variables that it holds.
    closure: Option<(Local, &'a [Local])>,
}

impl<'a> FunctionLowering<'a> {
    fn new(
        context: &'a ModuleContext<'a>,
        name: Name,
        span: Span,
        literals: &'a mut LiteralPool,
    ) -> FunctionLowering<'a> {
        let builder =
            TaggedBuilder { ir: FunctionBuilder::new(name, span), literals, span, primitive_name: "" };
        FunctionLowering { module: context, builder, variables: FxHashMap::default(), closure: None }
    }

    fn lower_entry(mut self) -> ir::Function {
        let forms = &self.module.program.forms;
        let value = forms.iter().fold(UNSPECIFIED, |_, form| self.lower_value(form));
        let span = forms.last().map_or(self.module.request.source.get_full_span(), |last| last.span);
        self.builder.ir.emit_terminator(TerminatorKind::Return, &[value], span);
        ir::Function { convention: ir::CallingConvention::Scheme, ..self.builder.ir.into_function() }
    }

    /// Sets the span of subsequently emitted instructions, and returns the builder.
    fn set_span(&mut self, span: Span) -> &mut TaggedBuilder<'a> {
        self.builder.span = span;
        &mut self.builder
    }

    /// Lowers the leading bindings and effects of `expression`, and returns the subexpression that yields its
    /// value.
    fn lower_prefix<'e>(&mut self, mut expression: &'e Expression) -> &'e Expression {
        loop {
            expression = match &expression.kind {
                ExprKind::Sequence(items) => {
                    let (last, effects) = items.split_last().expect("a sequence is never empty");
                    effects.iter().for_each(|effect| _ = self.lower_value(effect));
                    last
                }
                ExprKind::Let(bindings, body) => {
                    for (local, value) in bindings {
                        let operand = self.lower_value(value);
                        self.bind_local(*local, operand, value.span);
                    }
                    body
                }
                ExprKind::Letrec(closures, body) => {
                    self.lower_recursive_closures(closures);
                    body
                }
                _ => return expression,
            };
        }
    }

    fn lower_value(&mut self, expression: &Expression) -> Operand {
        let expression = self.lower_prefix(expression);
        let span = expression.span;
        match &expression.kind {
            ExprKind::Constant(datum) => self.builder.literals.add_datum(datum),
            ExprKind::Local(local) => self.load_local(*local, span),
            ExprKind::Global(name) => self.load_global(name, span),
            ExprKind::Library(name) => self.load_library_value(name, span),
            ExprKind::Define(name, value) => self.store_global(name, value, false, span),
            ExprKind::SetGlobal(name, value) => self.store_global(name, value, true, span),
            ExprKind::Closure(code, free) => self.lower_closure(*code, free, &|_| false, span),
            ExprKind::If(parts) => {
                let [test, if_true, if_false] = &**parts;
                self.lower_conditional_value(
                    span,
                    |this, targets| this.lower_condition(test, targets),
                    |this, is_true| this.lower_value(if is_true { if_true } else { if_false }),
                )
            }
            ExprKind::Primitive(primitive, operands) => self.lower_primitive(primitive, operands, expression),
            ExprKind::Call(..) | ExprKind::CallCode(..) => {
                let (callee, operands) = self.lower_call_operands(expression);
                self.set_span(span).emit_value(ir::ValueType::Tagged, Op::Call(callee), &operands)
            }
            _ => unreachable!("an earlier step has removed this kind of node"),
        }
    }

    fn lower_values(&mut self, expressions: &[Expression]) -> Vec<Operand> {
        expressions.iter().map(|expression| self.lower_value(expression)).collect()
    }

    /// Lowers a two-way branch whose arms each yield a value, and returns the merged value.
    fn lower_conditional_value(
        &mut self,
        span: Span,
        test: impl FnOnce(&mut Self, [BlockId; 2]),
        arm: impl Fn(&mut Self, bool) -> Operand,
    ) -> Operand {
        let [if_true, if_false, end] = [(); 3].map(|()| self.builder.ir.create_block(span));
        test(self, [if_true, if_false]);
        let result = self.builder.ir.add_typed_variable(ir::ValueType::Tagged, None);
        for (block, is_true) in [(if_true, true), (if_false, false)] {
            self.builder.ir.switch_to_block(block);
            let value = arm(self, is_true);
            self.builder.ir.emit_copy(value, result, span);
            self.builder.ir.emit_jump(end, span);
        }
        self.builder.ir.switch_to_block(end);
        result.into()
    }

    /// Branches to `if_true` or `if_false` on `expression`, without materializing a Boolean where possible.
    fn lower_condition(&mut self, expression: &Expression, [if_true, if_false]: [BlockId; 2]) {
        let expression = self.lower_prefix(expression);
        let span = expression.span;
        let test = match &expression.kind {
            ExprKind::If(parts) => {
                return self.lower_terminating_if(parts, span, |this, arm| {
                    this.lower_arm_condition(arm, [if_true, if_false])
                });
            }
            ExprKind::Primitive(primitive, operands) if primitive.name == "not" => {
                return self.lower_condition(&operands[0], [if_false, if_true]);
            }
            ExprKind::Primitive(primitive @ Primitive { lowering: Lowering::Test(test), .. }, operands) => {
                let operands = self.lower_checked_operands(primitive, operands, span);
                test(&mut self.builder, &operands)
            }
            ExprKind::Primitive(
                primitive @ Primitive { lowering: Lowering::Branch(branch), .. },
                operands,
            ) => {
                let operands = self.lower_checked_operands(primitive, operands, span);
                branch(&mut self.builder, &operands, [if_true, if_false])
            }
            _ => match self.lower_value(expression) {
                Immediate(word) if self.module.request.level > 0 => {
                    return self
                        .builder
                        .ir
                        .emit_jump(if word == tagged::FALSE { if_false } else { if_true }, span);
                }
                value => Test::is_not_word(value, tagged::FALSE),
            },
        };
        self.set_span(span).emit_branch(test, [if_true, if_false]);
    }

    /// Jumps directly for a constant `arm`, such as the `#f` that `and` expands to, even without
    /// optimization.
    fn lower_arm_condition(&mut self, arm: &Expression, [if_true, if_false]: [BlockId; 2]) {
        match arm.kind {
            ExprKind::Constant(Datum::Boolean(boolean)) => {
                self.builder.ir.emit_jump(if boolean { if_true } else { if_false }, arm.span)
            }
            _ => self.lower_condition(arm, [if_true, if_false]),
        }
    }

    /// Lowers an `if` without a join block: `lower_arm` terminates each arm.
    fn lower_terminating_if(
        &mut self,
        [test, arms @ ..]: &[Expression; 3],
        span: Span,
        lower_arm: impl Fn(&mut Self, &Expression),
    ) {
        let blocks = [(); 2].map(|()| self.builder.ir.create_block(span));
        self.lower_condition(test, blocks);
        for (block, arm) in blocks.into_iter().zip(arms) {
            self.builder.ir.switch_to_block(block);
            lower_arm(self, arm);
        }
    }

    /// Lowers `expression` in tail position, which returns its value.
    fn lower_tail(&mut self, expression: &Expression) {
        let expression = self.lower_prefix(expression);
        match &expression.kind {
            ExprKind::If(parts) => self.lower_terminating_if(parts, expression.span, Self::lower_tail),
            ExprKind::Tail(call) => self.lower_tail_call(call),
            _ => {
                let value = self.lower_value(expression);
                self.builder.ir.emit_terminator(TerminatorKind::Return, &[value], expression.span);
            }
        }
    }

    fn lower_primitive(
        &mut self,
        primitive: &'static Primitive,
        operands: &[Expression],
        expression: &Expression,
    ) -> Operand {
        let booleans = [Immediate(tagged::TRUE), Immediate(tagged::FALSE)];
        match primitive.lowering {
            Lowering::Value(value) => {
                let operands = self.lower_checked_operands(primitive, operands, expression.span);
                value(&mut self.builder, &operands)
            }
            Lowering::Test(test) => {
                let operands = self.lower_checked_operands(primitive, operands, expression.span);
                let Test(condition, test_operands) = test(&mut self.builder, &operands);
                self.builder.emit_value(
                    ir::ValueType::Tagged,
                    Op::Select(condition),
                    &[test_operands, booleans].concat(),
                )
            }
            Lowering::Branch(_) => self.lower_conditional_value(
                expression.span,
                |this, targets| this.lower_condition(expression, targets),
                |_, is_true| booleans[usize::from(!is_true)],
            ),
        }
    }

    fn lower_checked_operands(
        &mut self,
        primitive: &'static Primitive,
        operands: &[Expression],
        span: Span,
    ) -> Vec<Operand> {
        let operands = self.lower_values(operands);
        self.set_span(span).primitive_name = primitive.name;
        primitive
            .operand_types
            .iter()
            .zip(&operands)
            .for_each(|(&operand_type, &operand)| self.builder.check_type(operand_type, operand));
        operands
    }
}
