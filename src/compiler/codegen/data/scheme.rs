//! Emits the static data of a Scheme module: its literals, laid out as heap objects, and its stack maps.

use super::{DirectiveEmitter, create_local_symbol};
use crate::compiler::codegen::listing::{Directive, MachineInstruction, Section};
use crate::compiler::codegen::stack_maps::StackMap;
use crate::compiler::codegen::symbols::{ModuleSymbols, Symbol};
use crate::compiler::ir::scheme::tagged::{self, Literal, ObjectType};
use crate::compiler::ir::{ArityMismatch, LiteralId, Module, Operand};
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;

const LIBRARY_DESCRIPTOR: &str = "cutaway_scheme_library";

impl<I: MachineInstruction> DirectiveEmitter<'_, I> {
    /// Returns the Scheme-specific fields of the module descriptor, which follow the fields common to all modules.
    pub fn emit_scheme_data(
        &mut self,
        module: &Module,
        symbols: &ModuleSymbols,
        stack_maps: &[StackMap],
    ) -> Vec<Directive> {
        let [frames, slots, globals, literals, end, names] =
            ["frames", "slots", "globals", "literals", "end", "names"].map(create_local_symbol);
        let (used_literals, floats) = collect_constants(module);
        let mut encoder = ConstantEncoder {
            module,
            symbols,
            names: Vec::new(),
            encoded: FxHashMap::default(),
            worklist: Vec::new(),
        };

        self.start_aligned_section(Section::Data);
        self.emit_label(globals.clone());
        self.emit_globals(module, symbols);
        self.emit_label(literals.clone());
        for id in used_literals {
            self.emit_label(symbols.get_literal_label(id));
            self.emit_directive(encoder.encode_word(Operand::Literal(id)));
        }
        while let Some(id) = encoder.worklist.pop() {
            self.emit_label(get_object_label(id));
            encoder.encode_object(id).into_iter().for_each(|directive| self.emit_directive(directive));
        }
        self.emit_label(end.clone());

        self.start_aligned_section(Section::ReadOnly);
        for bits in floats {
            self.emit_label(ModuleSymbols::get_float_label(bits));
            self.emit_directive(Directive::Quad(bits.cast_signed()));
        }
        self.emit_stack_maps(stack_maps, &frames, &slots);
        self.emit_label(names.clone());
        for name in encoder.names.split_inclusive(|&byte| byte == 0) {
            self.emit_directive(Directive::Bytes(name.into()));
        }

        let library = if module.is_library() {
            Directive::Quad(0)
        } else {
            Directive::QuadAddress(Symbol::External(LIBRARY_DESCRIPTOR.into()))
        };
        let addresses = [frames, slots, globals, literals, end, names].map(Directive::QuadAddress);
        addresses.into_iter().chain([library]).collect()
    }

    /// The library has no initializer: the runtime finds its descriptor through each program's descriptor.
    pub fn export_library_descriptor(&mut self) -> Symbol {
        let descriptor = Symbol::Named(LIBRARY_DESCRIPTOR.into());
        self.emit_directive(Directive::Export(descriptor.clone()));
        descriptor
    }

    /// Emits at `frames` the frame size and the index of the slot list of each call site, and at `slots` the
    /// length-prefixed lists. Many call sites have the same live slots, so the lists are deduplicated.
    fn emit_stack_maps(&mut self, stack_maps: &[StackMap], frames: &Symbol, slots: &Symbol) {
        let mut lists = Vec::new();
        let mut list_indices = FxHashMap::<&[u32], u32>::default();
        let mut table = Vec::new();
        for map in stack_maps {
            let list_index = *list_indices.entry(&map.live_slots).or_insert_with(|| {
                let list_index = lists.len() as u32;
                lists.push(map.live_slots.len() as u32);
                lists.extend(&map.live_slots);
                list_index
            });
            table.extend([map.word_count, list_index]);
        }
        for (label, numbers) in [(frames, table), (slots, lists)] {
            self.emit_label(label.clone());
            numbers.chunks(8).for_each(|chunk| self.emit_directive(Directive::Longs(chunk.into())));
        }
    }
}

/// The literals and the floats that the instructions of `module` use as operands.
fn collect_constants(module: &Module) -> (BTreeSet<LiteralId>, BTreeSet<u64>) {
    let mut literals = BTreeSet::new();
    let mut floats = BTreeSet::new();
    for function in &module.functions {
        let name = function.get_checked_entry().and_then(|entry| match &entry.on_mismatch {
            ArityMismatch::Fail { name, .. } => Some(name),
            ArityMismatch::TryNext(_) => None,
        });
        let terminator_operands = function.iter_blocks().flat_map(|block| &block.terminator.operands);
        let instruction_operands = function.iter_instructions().flat_map(|instruction| &instruction.operands);
        for operand in instruction_operands.chain(terminator_operands).chain(name) {
            match *operand {
                Operand::Literal(id) => drop(literals.insert(id)),
                Operand::Float(bits) => drop(floats.insert(bits)),
                _ => {}
            }
        }
    }
    (literals, floats)
}

fn get_object_label(id: LiteralId) -> Symbol {
    create_local_symbol(&format!("object{}", id.raw()))
}

struct ConstantEncoder<'a> {
    module: &'a Module,
    symbols: &'a ModuleSymbols,
    /// The zero-terminated names of the Scheme symbols, which the runtime interns when it loads the module.
    names: Vec<u8>,
    encoded: FxHashMap<LiteralId, Directive>,
    /// The objects that an encoded word refers to, and that are not yet emitted.
    worklist: Vec<LiteralId>,
}

impl ConstantEncoder<'_> {
    /// The directive for the tagged value of the constant `operand`.
    fn encode_word(&mut self, operand: Operand) -> Directive {
        let Operand::Literal(id) = operand else {
            return Directive::Quad(operand.as_constant().expect("the fields of a literal are constants"));
        };
        let encode_literal = || match &self.module.literals[id] {
            Literal::Symbol(name) => {
                let placeholder = (self.names.len() as i64) << 8 | tagged::SYMBOL_PLACEHOLDER;
                // Modified UTF-8: a zero byte terminates the name, so U+0000 has an overlong encoding.
                for byte in name.bytes() {
                    match byte {
                        0 => self.names.extend([0xc0, 0x80]),
                        _ => self.names.push(byte),
                    }
                }
                self.names.push(0);
                Directive::Quad(placeholder)
            }
            object => {
                self.worklist.push(id);
                Directive::QuadTagged(get_object_label(id), object.get_tag())
            }
        };
        self.encoded.entry(id).or_insert_with(encode_literal).clone()
    }

    /// The directives for the header and the fields of the literal `id`.
    fn encode_object(&mut self, id: LiteralId) -> Vec<Directive> {
        let encode_quads =
            |values: &[u64]| values.iter().map(|value| Directive::Quad(value.cast_signed())).collect();
        let (object_type, length, mut words): (ObjectType, usize, Vec<Directive>) = match &self
            .module
            .literals[id]
        {
            Literal::Symbol(_) => unreachable!("the runtime allocates symbols when it interns them"),
            Literal::Pair(fields) => return fields.map(|field| self.encode_word(field)).into(),
            Literal::Object(object_type, fields) => {
                (*object_type, fields.len(), fields.iter().map(|&field| self.encode_word(field)).collect())
            }
            Literal::Procedure(function) => (
                ObjectType::Procedure,
                1,
                vec![Directive::QuadAddress(self.symbols.get_checked_entry(*function))],
            ),
            Literal::Flonum(bits) => (ObjectType::Flonum, 1, encode_quads(&[*bits])),
            Literal::Bignum(object_type, limbs) => (*object_type, limbs.len(), encode_quads(limbs)),
            Literal::String(text) => {
                let mut code_points: Vec<u32> = text.chars().map(u32::from).collect();
                let length = code_points.len();
                code_points.resize(length.next_multiple_of(2), 0);
                let words = code_points.chunks(8).map(|chunk| Directive::Longs(chunk.into()));
                (ObjectType::String, length, words.collect())
            }
            Literal::Bytevector(bytes) => {
                let mut padded = bytes.to_vec();
                padded.resize(bytes.len().next_multiple_of(8), 0);
                let words = padded.chunks(16).map(|chunk| Directive::Bytes(chunk.into()));
                (ObjectType::Bytevector, bytes.len(), words.collect())
            }
        };
        // The minimum size of an object is two words, including its header.
        if words.is_empty() {
            words.push(Directive::Quad(0));
        }
        words.insert(0, Directive::Quad(object_type.encode_header(length)));
        words
    }
}
