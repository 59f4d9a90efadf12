//! Name mangling: the assembly symbols of functions, globals, literals and labels.
//!
//! A user's identifier is prefixed with a string that ends in a dot. No register, mnemonic or C function has such a
//! name, so `fun exit` cannot collide with the C library, and its symbol `fun.exit` is still easy to search for.

use crate::compiler::ir::scheme::tagged::Literal;
use crate::compiler::ir::{ENTRY, FunctionId, GlobalId, GlobalStorage, LiteralId, Module};
use oxc_index::IndexVec;
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Symbol {
    /// A label that is omitted from the object's symbol table.
    Local(Rc<str>),
    Named(Rc<str>),
    /// A symbol that another object defines, usually the runtime.
    External(Rc<str>),
}

pub struct ModuleSymbols {
    pub functions: IndexVec<FunctionId, Symbol>,
    pub globals: IndexVec<GlobalId, Symbol>,
    /// For each Scheme symbol literal, the label of the word that holds the interned symbol.
    symbol_slots: FxHashMap<LiteralId, Symbol>,
    /// The prefix of each function's local labels.
    label_prefixes: IndexVec<FunctionId, String>,
}

impl ModuleSymbols {
    pub(super) fn new(module: &Module) -> ModuleSymbols {
        let mut name_counts = FxHashMap::<String, u32>::default();
        let mut create_unique_name = |prefix: &str, name: &str| {
            let symbol = format!("{prefix}.{}", mangle_name(name));
            let count = name_counts.entry(symbol.clone()).or_default();
            *count += 1;
            if *count > 1 { format!("{symbol}.{count}") } else { symbol }
        };

        let mut functions = IndexVec::new();
        let mut label_prefixes = IndexVec::new();
        for (id, function) in module.functions.iter_enumerated() {
            let symbol =
                if id == ENTRY { "entry".to_owned() } else { create_unique_name("fun", &function.name) };
            label_prefixes.push(symbol.strip_prefix("fun.").map_or(String::new(), |name| format!("{name}_")));
            functions.push(Symbol::Named(symbol.into()));
        }
        let symbols = module.literals.iter_enumerated().filter_map(|(id, literal)| match literal {
            Literal::Symbol(name) => Some((id, Symbol::Named(create_unique_name("sym", name).into()))),
            _ => None,
        });
        let symbol_slots = symbols.collect();
        let globals = module.globals.iter().map(|global| {
            let prefix = if global.storage == GlobalStorage::Data { "var" } else { "cell" };
            Symbol::Named(create_unique_name(prefix, &global.name).into())
        });
        ModuleSymbols { functions, globals: globals.collect(), symbol_slots, label_prefixes }
    }

    /// The entry point of `function` that checks the argument count.
    pub fn get_checked_entry(&self, function: FunctionId) -> Symbol {
        let name = self.label_prefixes[function].strip_suffix('_').unwrap_or_default();
        Symbol::Named(format!("code.{name}").into())
    }

    /// The label of the word that holds the tagged value of the literal `id`.
    pub fn get_literal_label(&self, id: LiteralId) -> Symbol {
        let symbol_slot = self.symbol_slots.get(&id).cloned();
        symbol_slot.unwrap_or_else(|| Symbol::Local(format!("constant{}", id.raw()).into()))
    }

    /// The label of the read-only double whose representation is `bits`.
    pub fn get_float_label(bits: u64) -> Symbol {
        Symbol::Local(format!("float{bits:x}").into())
    }

    /// A block's label has its `number` in the IR: `L3` is `.L3` in `entry`, and `.Lfib_3` in `fib`.
    pub fn get_label(&self, function: FunctionId, number: u32) -> Symbol {
        Symbol::Local(format!("{}{number}", self.label_prefixes[function]).into())
    }
}

/// Replaces the characters of `name` that a Scheme identifier may contain and an assembler symbol may not.
fn mangle_name(name: &str) -> String {
    const MAX_LENGTH: usize = 60;
    let mut mangled = String::new();
    for character in name.replace("->", "_to_").chars().take(MAX_LENGTH) {
        match character {
            '?' => mangled += "_p",
            '+' => mangled += "plus",
            '*' => mangled += "star",
            '/' => mangled += "slash",
            '=' => mangled += "eq",
            '<' => mangled += "lt",
            '>' => mangled += "gt",
            '-' if name == "-" => mangled += "minus",
            _ => mangled.push(if character.is_ascii_alphanumeric() { character } else { '_' }),
        }
    }
    mangled
}
