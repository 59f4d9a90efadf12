//! Builds the basic blocks and the variables of one function.

use super::{ModuleLowering, report_unresolved};
use crate::compiler::ir::analysis::ControlFlowGraph;
use crate::compiler::ir::parse::ast::{Atom, FunctionAst, IrStatement, StatementForm};
use crate::compiler::ir::parse::lexer::unquote_name;
use crate::compiler::ir::parse::{IrTokenKind, ParseResult, parse_label_number};
use crate::compiler::ir::print::is_temporary_name;
use crate::compiler::ir::*;
use crate::compiler::source::{Diagnostic, Origin, Span, Stage};
use rustc_hash::{FxHashMap, FxHashSet};

pub(super) struct FunctionLowering<'a, 'b> {
    pub(super) context: &'a mut ModuleLowering<'b>,
    ast: &'a FunctionAst,
    pub(super) function: Function,
    /// The names of the parameters, and of each statement's result.
    pub(super) defined_names: FxHashSet<&'a str>,
    variables: FxHashMap<Rc<str>, Var>,
    labels: FxHashMap<&'a str, BlockId>,
    /// The block that receives the next instruction, or `None` after a terminator.
    current_block: Option<BlockId>,
    /// The block that an `if` without `else` continues in.
    fallthrough_block: Option<BlockId>,
}

impl<'a, 'b> FunctionLowering<'a, 'b> {
    pub(super) fn new(context: &'a mut ModuleLowering<'b>, ast: &'a FunctionAst) -> ParseResult<Self> {
        let mut function =
            FunctionBuilder::new(unquote_name(ast.get_name()).into(), ast.span).into_function();
        function.convention = context.convention;
        let definitions =
            ast.parameters.iter().chain(ast.body.iter().flat_map(|statement| &statement.result));
        let mut lowering = FunctionLowering {
            context,
            ast,
            function,
            defined_names: definitions.clone().map(|name| &*name.text).collect(),
            variables: FxHashMap::default(),
            labels: FxHashMap::default(),
            current_block: None,
            fallthrough_block: None,
        };
        if let Some(name) = definitions
            .into_iter()
            .find(|name| name.kind != IrTokenKind::Name || matches!(&*name.text, "true" | "false" | "unit"))
        {
            return Err(Diagnostic::new(
                Stage::Parser,
                name.span,
                format!("`{:.40}` is not a variable", name.text),
            ));
        }
        lowering.create_labeled_blocks()?;
        Ok(lowering)
    }

    /// Creates a block for each label. `L7` stays block 7, so that it is printed as it was written.
    ///
    /// The entry block has no label line, so a phi names it by a label that is not defined.
    fn create_labeled_blocks(&mut self) -> ParseResult<()> {
        let mut defined = FxHashSet::default();
        if let Some(label) = self.ast.iter_labels().find(|label| !defined.insert(&*label.text)) {
            return Err(report_unresolved(
                label.span,
                format!("the label `{}` is defined twice", label.text),
            ));
        }
        let mut predecessors = self.ast.body.iter().flat_map(|statement| match &statement.form {
            StatementForm::Phi(labels) => &labels[..],
            _ => &[],
        });
        let entry_label = predecessors.find(|label| !defined.contains(&*label.text));
        let labels = || entry_label.into_iter().chain(self.ast.iter_labels()).map(|label| &*label.text);

        let max_number = defined.len() + self.context.padding_block_budget;
        let get_number = |label: &str| parse_label_number(label).filter(|&number| number <= max_number);
        let numbers: FxHashSet<usize> = labels().filter_map(get_number).collect();
        let mut free_numbers = (0..).filter(|number| !numbers.contains(number));
        let mut allocate_block = |label: Option<&str>| {
            BlockId::new(label.and_then(get_number).or_else(|| free_numbers.next()).unwrap_or_default())
        };
        let entry = allocate_block(entry_label.map(|label| &*label.text));
        self.labels =
            self.ast.iter_labels().map(|label| (&*label.text, allocate_block(Some(&label.text)))).collect();
        self.labels.extend(entry_label.map(|label| (&*label.text, entry)));

        let block_count = self.labels.values().fold(entry, |max, &id| max.max(id)).index() + 1;
        let padding_count = block_count - defined.len() - 1;
        self.context.padding_block_budget = self.context.padding_block_budget.saturating_sub(padding_count);
        let empty_block = self.function.blocks[self.function.get_entry_block()].clone();
        self.function.blocks.resize(block_count, empty_block);
        self.function.order = vec![entry];
        self.current_block = Some(entry);
        Ok(())
    }

    pub(super) fn lower_function(mut self) -> ParseResult<Function> {
        self.function.parameters =
            self.ast.parameters.iter().map(|name| self.declare_variable(name)).collect();
        for statement in &self.ast.body {
            match &statement.form {
                StatementForm::Label(label) => self.start_block(self.labels[&*label.text], statement.span),
                StatementForm::Phi(labels) => self.lower_phi(labels, statement)?,
                _ => self.lower_statement(statement)?,
            }
        }
        // Control that reaches the end of the text returns.
        if self.current_block.is_some() || self.fallthrough_block.is_some() {
            let span = self.ast.body.last().map_or(self.ast.span, |last| last.span);
            self.emit_terminator(TerminatorKind::Return, Operands::new(), span);
        }
        self.remove_unreachable_code();
        self.complete_bounds_checks();
        if self.ast.name.is_none() {
            self.add_undefined_variables_as_parameters();
        }
        Ok(self.function)
    }

    /// Makes `id` the current block. The previous block falls through to it, unless that block has a terminator.
    fn start_block(&mut self, id: BlockId, span: Span) {
        if let Some(fallthrough) = self.fallthrough_block.take() {
            self.start_block(fallthrough, span);
        }
        if let Some(previous) = self.current_block.replace(id) {
            self.function.blocks[previous].terminator = Terminator::new_jump(id, span.into());
        }
        self.function.blocks[id].origin = span.into();
        self.function.order.push(id);
    }

    fn create_block(&mut self, origin: Origin) -> BlockId {
        let terminator = Terminator { kind: TerminatorKind::Return, operands: Operands::new(), origin };
        self.function.blocks.push(Block::new(terminator))
    }

    /// Returns the current block. After a terminator, starts a new block without a label.
    fn get_current_block(&mut self, span: Span) -> &mut Block {
        if self.current_block.is_none() {
            let id = self.fallthrough_block.take().unwrap_or_else(|| self.create_block(span.into()));
            self.start_block(id, span);
        }
        &mut self.function.blocks
            [self.current_block.expect("a block has just been started if there was none")]
    }

    pub(super) fn emit_instruction(&mut self, instruction: Instruction) {
        self.get_current_block(instruction.origin.span).instructions.push(instruction);
    }

    pub(super) fn emit_terminator(&mut self, kind: TerminatorKind, operands: Operands, span: Span) {
        self.get_current_block(span).terminator = Terminator { kind, operands, origin: span.into() };
        self.current_block = None;
    }

    pub(super) fn emit_branch(
        &mut self,
        condition: Condition,
        operands: Operands,
        (true_label, false_label): (&Atom, Option<&Atom>),
        span: Span,
    ) -> ParseResult<()> {
        let if_true = self.find_jump_target(true_label)?;
        let if_false = match false_label {
            Some(label) => self.find_jump_target(label)?,
            None => self.create_block(span.into()),
        };
        match if_true == if_false {
            true => self.emit_terminator(TerminatorKind::Jump(if_true), Operands::new(), span),
            false => {
                self.emit_terminator(TerminatorKind::Branch(condition, [if_true, if_false]), operands, span)
            }
        }
        self.fallthrough_block = false_label.is_none().then_some(if_false);
        Ok(())
    }

    pub(super) fn find_jump_target(&self, label: &Atom) -> ParseResult<BlockId> {
        let target = self.find_block(label).ok().filter(|&id| id != self.function.get_entry_block());
        target.ok_or_else(|| self.report_unknown_label(label))
    }

    fn find_block(&self, label: &Atom) -> ParseResult<BlockId> {
        self.labels.get(&*label.text).copied().ok_or_else(|| self.report_unknown_label(label))
    }

    fn report_unknown_label(&self, label: &Atom) -> Diagnostic {
        report_unresolved(label.span, format!("`{}` has no label `{}`", self.ast.get_name(), label.text))
            .with_suggestion(&label.text, self.ast.iter_labels().map(|label| &*label.text))
    }

    fn lower_phi(&mut self, labels: &[Atom], statement: &IrStatement) -> ParseResult<()> {
        let mut inputs = Vec::new();
        for (label, input) in labels.iter().zip(&statement.operands) {
            inputs.push((self.find_block(label)?, self.lower_variable_or_constant(input)?));
        }
        let result = self.declare_result(statement);
        let block = self.get_current_block(statement.span);
        if !block.instructions.is_empty() {
            let message = "a phi must come before the other instructions of its block";
            return Err(Diagnostic::new(Stage::Verifier, statement.span, message));
        }
        block.phis.push(Phi { result, inputs, origin: statement.span.into() });
        Ok(())
    }

    /// `s.2` is a version of the user's variable `s`, and `x7` is a temporary.
    pub(super) fn declare_variable(&mut self, name: &Atom) -> Var {
        *self.variables.entry(name.text.clone()).or_insert_with(|| {
            let text = unquote_name(&name.text);
            let stem = text
                .rsplit_once('.')
                .filter(|(_, version)| version.parse::<u32>().is_ok())
                .map(|(stem, _)| stem);
            let user_name = (!is_temporary_name(&text)).then(|| stem.unwrap_or(&text).into());
            let var = self.function.variables.push(Variable { name: user_name, value_type: ValueType::Int });
            self.function.written_names.insert(var, name.text.clone());
            var
        })
    }

    /// Returns the result variable of `statement`, or a new temporary if `statement` discards its result.
    pub(super) fn declare_result(&mut self, statement: &IrStatement) -> Var {
        match &statement.result {
            Some(name) => self.declare_variable(name),
            None => self.function.add_temporary(),
        }
    }

    /// Unlike `Function::remove_unreachable_blocks`, this keeps the blocks in source order, and keeps a phi input
    /// from a reachable block that is not a predecessor, for the verifier to report.
    fn remove_unreachable_code(&mut self) {
        let cfg = ControlFlowGraph::new(&self.function);
        self.function.order.retain(|&id| cfg.is_reachable(id));
        self.function.for_each_block(|block| {
            block.phis.iter_mut().for_each(|phi| phi.inputs.retain(|&(source, _)| cfg.is_reachable(source)));
        });
    }

    fn complete_bounds_checks(&mut self) {
        self.function.for_each_block(|block| {
            for index in 0..block.instructions.len() {
                let (preceding, following) = block.instructions.split_at_mut(index + 1);
                let Instruction { op, operands, .. } = &mut preceding[index];
                if let (Op::Check(condition, TrapCode::IndexOutOfBounds), &[left, right]) =
                    (*op, &operands[..])
                {
                    operands.extend(trap::infer_bounds_operands(condition, [left, right], following));
                }
            }
        });
    }

    fn add_undefined_variables_as_parameters(&mut self) {
        let use_counts = self.function.count_uses();
        let is_undefined = |var: &Var| {
            let name = self.function.written_names.get(var);
            use_counts[*var] > 0 && name.is_some_and(|name| !self.defined_names.contains(&**name))
        };
        self.function.parameters = self.function.variables.indices().filter(is_undefined).collect();
    }
}
