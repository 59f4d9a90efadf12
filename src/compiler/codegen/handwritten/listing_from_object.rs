//! Builds the listing of hand-written assembly from its object.
//!
//! Only the assembler knows the expansion of a macro or a `.rept`, so the listing has one line for each mark that the
//! assembler emitted, in address order.

use super::{AssemblyPurpose, HandwrittenAssembly, MARKS_SECTION};
use crate::compiler::codegen::listing::{
    AssemblyLine, AssemblyLineKind, HandwrittenStatement, LineRole, Listing, MachineCode, MachineInstruction,
    ObjectFile, Statement,
};
use crate::compiler::codegen::symbols::Symbol;
use crate::compiler::frontend::asm::{ClassifiedStatement, StatementRole};
use crate::compiler::ir::IrLocation;
use rustc_hash::FxHashMap;
use std::ops::Range;
use std::rc::Rc;

/// An entry of the marks section: the start address, the end address and the index of a statement.
type MarkRecord = [u64; 3];

/// One expansion of a statement, and its range of the text section.
struct StatementExtent {
    statement_index: usize,
    bytes: Range<usize>,
}

impl<I: MachineInstruction> HandwrittenAssembly<I> {
    /// `None` unless `image` was built from the instrumented text. `closing_jump` is the text that was passed to
    /// [`Self::mark_closing_jump`]. `decode` receives the bytes of each instruction, and the label that it refers to.
    pub fn build_listing(
        &self,
        image: &[u8],
        closing_jump: &str,
        mut decode: impl FnMut(&[u8], &str) -> I::Decoded,
    ) -> Option<(Listing<I>, MachineCode)> {
        let object = ObjectFile::from_image(image)?;
        let records =
            bytemuck::pod_collect_to_vec::<u8, MarkRecord>(object.find_section_data(MARKS_SECTION)?);
        let is_data = |&[.., index]: &MarkRecord| {
            self.program.statements.get(index as usize).is_some_and(|statement| statement.is_data)
        };
        let (data_records, code_records): (Vec<_>, Vec<_>) = records.into_iter().partition(is_data);
        let extents = self.insert_unmarked_statements(compute_extents(&code_records, &object));

        let lines = (1..).zip(&extents).map(|(index, extent)| {
            let position = IrLocation { function: 0, index };
            match self.program.statements.get(extent.statement_index) {
                Some(statement) => {
                    self.build_line(statement, position, &object.text[extent.bytes.clone()], &mut decode)
                }
                None => self.build_closing_line(closing_jump, position),
            }
        });
        let listing = Listing { lines: lines.collect(), syntax: self.syntax };

        let mut data: FxHashMap<usize, Vec<u8>> = (data_records.into_iter())
            .filter_map(|[start, end, index]| Some((index as usize, object.find_data(start..end)?.to_vec())))
            .collect();
        let line_bytes =
            extents.into_iter().map(|extent| (extent.bytes, data.remove(&extent.statement_index)));
        Some((listing, object.map_lines(line_bytes)))
    }

    /// Inserts an empty extent for each label and directive, before the first extent of the next marked statement.
    fn insert_unmarked_statements(&self, mut extents: Vec<StatementExtent>) -> Vec<StatementExtent> {
        let statement_count = self.program.statements.len();
        extents.retain(|extent| extent.statement_index <= statement_count);
        let mut has_extent = vec![false; statement_count + 1];
        extents.iter().for_each(|extent| has_extent[extent.statement_index] = true);
        let end_offset = extents.last().map_or(0, |extent| extent.bytes.end);
        let mut create_preceding_extents = |index: usize, offset: usize| {
            let first = has_extent[..index].iter().rposition(|&is_set| is_set).map_or(0, |last| last + 1);
            has_extent[first..index].fill(true);
            (first..index)
                .map(move |statement_index| StatementExtent { statement_index, bytes: offset..offset })
        };
        let mut all_extents = Vec::new();
        for extent in extents {
            all_extents
                .extend(create_preceding_extents(extent.statement_index, extent.bytes.start).chain([extent]));
        }
        all_extents.extend(create_preceding_extents(statement_count, end_offset));
        all_extents
    }

    fn build_line(
        &self,
        &ClassifiedStatement { span, role, is_in_code, target, .. }: &ClassifiedStatement,
        position: IrLocation,
        bytes: &[u8],
        decode: &mut impl FnMut(&[u8], &str) -> I::Decoded,
    ) -> AssemblyLine<I> {
        let text = self.source.get_text(span).replace(['\t', '\r', '\n'], " ");
        let undecoded = I::Decoded::default();
        let statement = match role {
            StatementRole::Function => Statement::Label(Symbol::Named(text.trim_end_matches(':').into())),
            StatementRole::Label => create_statement(&text, AssemblyLineKind::Label, undecoded),
            StatementRole::Padding => create_statement(&text, AssemblyLineKind::Padding, undecoded),
            StatementRole::Instruction if !bytes.is_empty() => {
                let decoded = decode(bytes, target.map_or("", |target| self.source.get_text(target)));
                create_statement(&text, AssemblyLineKind::Instruction, decoded)
            }
            // An instruction with no bytes is a macro invocation, or is outside the text section.
            StatementRole::Instruction | StatementRole::Directive => {
                create_statement(&text, AssemblyLineKind::Directive, undecoded)
            }
        };
        // The directives and data of an edit are the compiler's, so a view may hide them. Otherwise they are the user's.
        let is_generated = self.purpose == AssemblyPurpose::Edit && !is_in_code;
        let role = if is_generated { LineRole::Directive } else { LineRole::Body };
        AssemblyLine { statement, origin: span.into(), position, role, comment: None }
    }

    fn build_closing_line(&self, closing_jump: &str, position: IrLocation) -> AssemblyLine<I> {
        let statement = create_statement(closing_jump, AssemblyLineKind::Instruction, I::Decoded::default());
        let origin = self.source.create_span(self.program.end..self.program.end).into();
        AssemblyLine { statement, origin, position, role: LineRole::Epilogue, comment: None }
    }
}

/// Indents `text` as the printers indent a generated statement of that `kind`.
fn create_statement<I: MachineInstruction>(
    text: &str,
    kind: AssemblyLineKind,
    decoded: I::Decoded,
) -> Statement<I> {
    let text = if kind == AssemblyLineKind::Label { text.into() } else { format!("  {text}") };
    Statement::Handwritten(Rc::new(HandwrittenStatement { text, kind, decoded }))
}

/// The extents of the `records` that start in the text section of `object`, in address order.
fn compute_extents(records: &[MarkRecord], object: &ObjectFile) -> Vec<StatementExtent> {
    let convert_record = |&[start, end, index]: &MarkRecord| {
        let start = object.find_text_offset(start)?;
        let end = object.find_text_offset(end).map_or(start, |end| end.max(start));
        Some(StatementExtent { statement_index: index as usize, bytes: start..end })
    };
    let mut extents: Vec<StatementExtent> = records.iter().filter_map(convert_record).collect();
    extents.sort_by_key(|extent| extent.bytes.start);
    // The extent of a macro invocation overlaps its expansion, so the bytes are assigned to the expanded
    // instructions.
    for index in 1..extents.len() {
        extents[index - 1].bytes.end = extents[index - 1].bytes.end.min(extents[index].bytes.start);
    }
    extents
}
