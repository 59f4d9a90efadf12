//! Defines the terms of printed IR, in both notations, and the names of Scheme's value representations.

use crate::compiler::source::Glossary;

/// The terms of the course notation, followed by the terms of the infix notation.
#[rustfmt::skip]
const INSTRUCTIONS: Glossary = Glossary(&[
    ("LoadIntConst LoadBoolConst LoadConst", "Assigns a constant to a variable."),
    ("Copy", "Assigns the value of the first variable to the second."),
    ("=", "Assigns the value on its right to the variable or memory on its left."),
    ("Call", "Calls a function, or applies an operator, with the listed operands. The result goes to the last variable, or to `unit` if there is none."),
    ("unit", "In place of a result: the instruction produces no value that is used."),
    ("TailCall tail", "A tail call: its result is this function's result, so it replaces this function's frame and compiles to a jump."),
    ("Jump goto", "An unconditional jump to the label."),
    ("CondJump if", "A conditional branch: jumps to the first label if the test holds, and otherwise to the second."),
    ("else", "Precedes what happens if the test does not hold: the label of a branch, or the error of a check."),
    ("Return return", "Returns from the function, with its result if it has one."),
    ("Phi phi", "A phi function of SSA: selects the operand that belongs to the predecessor block that control came from. Register allocation replaces it with copies, or with nothing."),
    ("Select ? :", "Selects the first of two values if the test holds, and otherwise the second, without a branch."),
    ("Load", "Loads from memory, given a base and perhaps an index. An element is 8 bytes, except in a string (4) or a bytevector (1)."),
    ("Store", "Stores its last operand in memory, given a base and perhaps an index. An element is 8 bytes, except in a string (4) or a bytevector (1)."),
    ("LoadGlobal StoreGlobal global", "Loads or stores a global variable, which lives in memory."),
    ("Data data", "Gives a global variable the value that it has when the program starts, where that is not 0."),
    ("Label", "Starts a basic block, in the course's own spelling of a label."),
    ("LoadFunction", "Takes the address of a function, as a value."),
    ("Check check", "Raises the named run-time error unless the test holds."),
    ("Trap trap", "Raises the named run-time error."),
    ("Generic generic", "Scheme's generic arithmetic, on any type of number. Where it has an inline fast path, that is for fixnums; the slow path calls the library."),
    ("Allocate new", "Allocates a heap object with the listed fields, by advancing the allocation pointer."),
    ("CheckHeap heap", "The heap check: runs the garbage collector if the nursery has too little space for the allocations that follow."),
    ("WriteBarrier write_barrier", "The write barrier: if the preceding store put a pointer to a young object in an old one, adds that slot to the remembered set."),
    ("Address address", "The bits of a Scheme value as an integer. For a heap object, a garbage collection may change them."),
]);

#[rustfmt::skip]
const OPERATORS: Glossary = Glossary(&[
    ("unary_-", "Negates a 64-bit integer. The most negative one wraps to itself."),
    ("unary_not not", "Negates a Bool."),
    ("+ - *", "Addition, subtraction or multiplication of 64-bit integers, which wraps on overflow. In `Generic`, it is Scheme's operation on any number."),
    ("/", "Signed 64-bit division, rounding toward zero. It is a run-time error if the divisor is zero, or on overflow: the most negative integer divided by -1. In `Generic`, it is Scheme's division."),
    ("%", "The remainder of signed 64-bit division, with the dividend's sign. It is a run-time error if the divisor is zero, or if the division overflows: the most negative integer divided by -1."),
    ("quotient remainder modulo", "Scheme's integer division. `quotient` rounds toward zero, `remainder` has the dividend's sign, and `modulo` the divisor's."),
    ("== != < <= > >=", "Compares two signed 64-bit integers. In `Generic`, it compares Scheme numbers of any type."),
    ("<u <=u >u >=u", "Compares two 64-bit integers as unsigned. A negative index is then very large, so one comparison checks both bounds."),
    ("/u %u", "Unsigned division or remainder, used where the dividend is known not to be negative and the divisor to be positive."),
    ("*high *highu", "The upper half of a 128-bit product, signed or unsigned. It lets a multiplication replace a division by a constant."),
    ("&", "Bitwise and. As a test, it holds if the operands have a set bit in common."),
    ("!!&", "A comparison that is true if the operands have a set bit in common."),
    ("!&", "A test that holds if the operands have no set bit in common."),
    ("| ^", "Bitwise or (`|`) and exclusive or (`^`)."),
    ("<<", "Left shift by a constant."),
    (">>", "Arithmetic shift right by a constant: fills with copies of the sign bit."),
    (">>u", "Logical shift right by a constant: fills with zeros."),
    ("tag !tag", "Tests whether the tag of a Scheme value, its low three bits, equals the constant. `!` negates the test."),
    ("type !type", "Tests whether the low byte of a value or of an object's header equals the constant. `!` negates the test."),
    ("fits+ fits- fits* !fits+ !fits- !fits*", "Tests whether the sum, difference or product fits 64 bits without signed overflow. `!` negates the test."),
    ("+. -. *. /. sqrt", "Floating-point arithmetic on unboxed doubles."),
    ("to_float", "Converts a signed integer to an unboxed double."),
    ("to_int", "Converts an unboxed double to a signed integer, rounding toward zero."),
    ("==. <. <=.", "Compares two unboxed doubles. It is false if either is a NaN."),
    ("!=. !<. !<=.", "The negation of `==.`, `<.` or `<=.` on unboxed doubles. It is true if either is a NaN."),
    ("eqv?", "Scheme's `eqv?`, for two values that are different words: true if they are equal numbers of one exactness."),
]);

/// The alias classes of loads and stores, the object types of `Allocate`, and the names of tags.
#[rustfmt::skip]
const DATA: Glossary = Glossary(&[
    ("length", "The field of an array's handle that holds its number of elements. It is 0 after the array is deleted."),
    ("elements", "The field of an array's handle that points to its elements."),
    ("element", "An 8-byte element of an array."),
    ("header", "The first 8 bytes of a heap object, which hold its type and length. Pairs and symbols have none."),
    ("car left", "The first field of a pair."),
    ("cdr right", "The second field of a pair."),
    ("field", "An 8-byte field of a record, a box or a ratio."),
    ("closure", "The fields of a procedure: its code address, then the values of its free variables."),
    ("value", "The field of a symbol that holds its top-level value."),
    ("library_value", "The field of a symbol that holds the library's definition of it, which a program's own definition does not change."),
    ("hash", "The field of a symbol that holds its hash code."),
    ("name", "The field of a symbol that points to its name, a string."),
    ("fixnum number", "An integer of 61 bits, stored multiplied by 8, so that its tag is 0. It needs no heap object."),
    ("pair", "A heap object of two fields and no header. A pointer to it has tag 1."),
    ("procedure function", "A closure: a heap object with a code address and the values of free variables. A pointer to it has tag 2."),
    ("flonum", "A boxed double: a heap object that holds one floating-point number. A pointer to it has tag 3."),
    ("symbol", "An interned name, which also holds its top-level value. A pointer to it has tag 4."),
    ("vector", "A heap object with a header and 8-byte elements. A pointer to it has tag 5."),
    ("immediate", "A Scheme value with tag 6, such as a boolean, a character or the empty list, which needs no heap object. In assembly, a constant inside an instruction."),
    ("object", "A heap object whose header gives its type. A pointer to it has tag 7."),
    ("string", "A heap object with a header and 4 bytes for each character. A pointer to it has tag 7."),
    ("bytevector", "A heap object with a header and 1-byte elements. A pointer to it has tag 7."),
    ("box", "A heap object of one field, which holds a variable that assignment conversion has moved to the heap."),
    ("record", "A heap object with a header and 8-byte fields. A pointer to it has tag 7."),
    ("ratio", "A heap object that holds the numerator and denominator of an exact fraction."),
    ("true false #t #f", "A boolean constant."),
    ("unspecified", "The value of a Scheme expression that has no useful result."),
    ("unbound", "The marker that a variable holds until it is defined."),
]);

/// The cause of each trap, keyed by `TrapCode::get_name`.
#[rustfmt::skip]
const TRAP_CAUSES: Glossary = Glossary(&[
    ("zero_divisor division_by_zero", "the divisor is zero"),
    ("division_overflow", "the most negative integer was divided by -1"),
    ("bad_index", "an index is out of bounds"),
    ("deleted_array", "an array was used after it was deleted"),
    ("unset_variable used_too_early", "a variable was read before it was initialised"),
    ("missing_return", "a function ended without returning a value"),
    ("wrong_type", "an argument has the wrong type"),
    ("not_a_procedure", "the value that was called is not a procedure"),
    ("wrong_count", "a procedure was called with the wrong number of arguments"),
    ("unbound_variable", "a top-level variable has no definition"),
    ("fixnum_overflow", "a result does not fit a fixnum"),
]);

const GLOSSARIES: [Glossary; 3] = [INSTRUCTIONS, OPERATORS, DATA];

pub fn find_trap_cause(name: &str) -> Option<&'static str> {
    TRAP_CAUSES.find_definition(name)
}

pub fn list_terms() -> impl Iterator<Item = &'static str> {
    GLOSSARIES.iter().chain([&TRAP_CAUSES]).flat_map(Glossary::list_terms)
}

pub fn define_term(term: &str) -> Option<String> {
    let is_numbered =
        |prefix| term.strip_prefix(prefix).is_some_and(|number: &str| number.parse::<u32>().is_ok());
    let definition = match term {
        _ if let Some(definition) = GLOSSARIES.iter().find_map(|glossary| glossary.find_definition(term)) => {
            definition
        }
        _ if let Some(cause) = find_trap_cause(term) => return Some(format!("A run-time error: {cause}.")),
        // `closure+1` is the second element of the alias class `closure`.
        _ if let Some((class, index)) = term.split_once(['+', '-'])
            && index.parse::<u32>().is_ok() =>
        {
            DATA.find_definition(class)?
        }
        _ if term.starts_with('&') => "The address of a function, as a value.",
        _ if is_numbered("x") => "A temporary: a variable of the IR that holds an intermediate result.",
        _ if is_numbered("L") => "In the IR, the label of a basic block.",
        _ if term.starts_with('\'') => {
            "A Scheme constant, in its tagged representation: '1 is the 64-bit integer 8."
        }
        _ if term.starts_with("#\\") => {
            "A Scheme character: an immediate with its code point above a type byte."
        }
        _ => return None,
    };
    Some(definition.into())
}
