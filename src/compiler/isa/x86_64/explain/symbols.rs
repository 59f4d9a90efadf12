//! The symbols and labels in generated assembly, and the runtime's routines that it calls.

use crate::compiler::source::Glossary;

#[rustfmt::skip]
pub const SYMBOLS: Glossary = Glossary(&[
    ("label", "A name for the address of what follows. It emits no bytes. One that starts with .L stays out of the object's symbol table."),
    ("entry", "The function that the runtime calls to run this code."),
    ("main", "The function that the C library calls to run a program."),
    ("cells", "The runtime's array of 8-byte cells, one for each variable and function defined at the prompt. Later inputs reach a definition through its cell, so they see a redefinition."),
    ("print_int", "A routine of the runtime: prints an integer and a newline."),
    ("print_bool", "A routine of the runtime: prints `true` or `false` and a newline."),
    ("print_char", "A routine of the runtime: prints the low byte of its argument."),
    ("read_int", "A routine of the runtime: reads a line, and returns the integer on it."),
    ("int_array_create", "A routine of the runtime: allocates an array of zeros, and returns its handle."),
    ("int_array_get int_array_set", "A routine of the runtime: loads or stores one element of an array, after a bounds check."),
    ("int_array_length", "A routine of the runtime: returns the length of an array."),
    ("int_array_delete", "A routine of the runtime: frees an array's elements and zeroes its handle, so that a later use is an error."),
    ("cutaway_collect", "The slow path of a heap check: runs the garbage collector."),
    ("cutaway_remember", "The slow path of the write barrier: adds the slot whose address is in %r11 to the remembered set, unless the slot is itself in the nursery."),
    ("cutaway_gather_rest", "A routine of the runtime: builds the list for a rest parameter from the arguments after the required ones."),
    ("cutaway_call_c", "A routine of the runtime: calls the C function whose address is in %r11 from Scheme code, on an aligned stack."),
    ("cutaway_register cutaway_register_scheme", "A routine of the runtime, called when the object is loaded: records the object's tables."),
    ("cutaway_scheme_library", "The tables of Scheme's precompiled library: its call sites, stack maps and constants."),
    ("cutaway_leave_lines", "A routine of the runtime: saves the registers after your lines, and returns to the prompt."),
    ("cutaway_heap_limit", "A variable that holds the executable's heap limit, in bytes."),
    ("scheme.add scheme.subtract scheme.multiply scheme.divide scheme.quotient scheme.remainder scheme.modulo scheme.compare",
        "The slow path of generic arithmetic: the library's procedure for the operands that the inline code does not handle, such as flonums and bignums."),
    ("sin cos tan asin acos atan atan2 exp log log2 log10 pow floor ceil trunc rint", "A function of the C library on doubles. It takes its arguments in %xmm0 and %xmm1, and returns its result in %xmm0."),
    ("scheme.eqv", "The slow path of `eqv?`: the library's comparison of two numbers on the heap."),
]);

/// The prefixes that name mangling adds to a user's identifier.
#[rustfmt::skip]
const PREFIXES: Glossary = Glossary(&[
    ("fun", "The start of a function's code. The prefix `fun.` keeps its name apart from registers and C functions."),
    ("code", "The entry point for calls through a closure, which checks the number of arguments."),
    ("var", "A global variable: 8 bytes in the data section. The prefix `var.` keeps its name apart from registers and C functions."),
    ("cell", "The byte offset in `cells` of the cell that holds this variable or function."),
    ("sym", "8 bytes in which the runtime stores the interned Scheme symbol of this name."),
]);

/// Local labels, without their `.L` and their number.
#[rustfmt::skip]
const LOCAL_LABELS: Glossary = Glossary(&[
    ("constant", "8 bytes that hold the tagged pointer to a Scheme constant."),
    ("object", "A Scheme constant, laid out as it would be on the heap."),
    ("register", "The function that runs when the object is loaded, and registers its tables with the runtime."),
    ("unit", "The structure that tells the runtime where this object's code and tables are."),
    ("sites", "The table that maps each call's return address to its source span, for run-time errors."),
    ("frames", "The stack maps: for each call, the frame's size and the index of its list of live slots."),
    ("slots", "The lists of stack slots that hold live Scheme values at a call, which are roots for the garbage collector."),
    ("globals", "The start of the program's global variables, which are roots for the garbage collector."),
    ("literals", "The start of the program's Scheme constants."),
    ("end", "The end of the program's Scheme constants."),
    ("names", "The names of the Scheme symbols that the runtime interns for this object, each ending in a zero byte."),
]);

pub fn define_symbol(term: &str) -> Option<String> {
    let unprefixed = term.strip_prefix("cutaway_").or(term.strip_prefix("scheme."));
    if let Some(cause) = unprefixed.and_then(crate::compiler::ir::explain::find_trap_cause) {
        return Some(format!("A routine that reports a run-time error, and does not return: {cause}."));
    }
    let prefixed = term.split_once('.').and_then(|(prefix, _)| PREFIXES.find_definition(prefix));
    let definition = SYMBOLS.find_definition(term).or(prefixed).or_else(|| define_local_label(term));
    let runtime_routine =
        term.starts_with("cutaway_").then_some("The prefix `cutaway_` marks a symbol of cutaway's runtime.");
    definition.or(runtime_routine).map(String::from)
}

/// `term` starts with `.L`, or with `L` in nasm's syntax.
fn define_local_label(term: &str) -> Option<&'static str> {
    let name = term.trim_prefix('.').strip_prefix('L')?;
    let stem = name.trim_end_matches(|last: char| last.is_ascii_digit());
    if stem != name && (stem.is_empty() || stem.ends_with('_')) {
        return Some(
            "A local label: a jump target or the return address of a call. That of a basic block ends in the block's number in the IR.",
        );
    }
    let is_float = name.strip_prefix("float").is_some_and(|bits| u64::from_str_radix(bits, 16).is_ok());
    let definition = if is_float {
        Some("A constant double. The label ends in its bits, in hexadecimal.")
    } else {
        LOCAL_LABELS.find_definition(stem)
    };
    definition.or(SYMBOLS.find_definition("label").filter(|_| term.starts_with('.')))
}
