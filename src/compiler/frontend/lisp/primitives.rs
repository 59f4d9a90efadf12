//! Maps each lisp primitive to a Scheme primitive or a procedure in `runtime/scheme/lib/lisp.scm`.

pub struct LispPrimitive {
    pub name: &'static str,
    pub operand_count: usize,
    pub procedure: &'static str,
}

/// The lisp name, the operand count and the Scheme procedure.
const PRIMITIVES: [(&str, usize, &str); 29] = [
    ("add1", 1, "add1"),
    ("sub1", 1, "sub1"),
    ("+", 2, "+"),
    ("-", 2, "-"),
    ("*", 2, "*"),
    ("/", 2, "quotient"),
    ("<", 2, "<"),
    ("=", 2, "="),
    // The translator appends 0 as the second operand.
    ("zero?", 1, "eq?"),
    ("num?", 1, "exact-integer?"),
    ("not", 1, "not"),
    ("pair?", 1, "pair?"),
    ("empty?", 1, "null?"),
    ("list?", 1, "list?"),
    ("vector?", 1, "vector?"),
    ("char?", 1, "char?"),
    ("pair", 2, "cons"),
    ("left", 1, "car"),
    ("right", 1, "cdr"),
    ("vector", 2, "%lisp-vector"),
    ("vector-length", 1, "vector-length"),
    ("vector-get", 2, "vector-ref"),
    ("vector-set", 3, "%lisp-vector-set"),
    ("char->num", 1, "char->integer"),
    ("num->char", 1, "integer->char"),
    ("apply", 2, "apply"),
    ("print", 1, "%lisp-print"),
    ("newline", 0, "%lisp-newline"),
    ("read-num", 0, "%lisp-read-num"),
];

pub fn find_primitive(name: &str) -> Option<LispPrimitive> {
    let &(name, operand_count, procedure) = PRIMITIVES.iter().find(|entry| entry.0 == name)?;
    Some(LispPrimitive { name, operand_count, procedure })
}

pub fn iter_names() -> impl Iterator<Item = &'static str> {
    PRIMITIVES.iter().map(|entry| entry.0)
}

/// Returns the lisp name of the Scheme `procedure`, for the suggestion in an error message.
pub fn find_lisp_name(procedure: &str) -> Option<&'static str> {
    PRIMITIVES.iter().find(|entry| entry.2 == procedure && entry.0 != "zero?").map(|entry| entry.0)
}
