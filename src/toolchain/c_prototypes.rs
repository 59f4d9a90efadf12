//! Finds the result type of each function in preprocessed C, so that `foreign-call` reads the right part of `%rax`.
//!
//! Only the outline of each declaration is parsed here. The C compiler classifies the type, through the
//! expression that [`Prototype::format_type_code`] writes. `build.rs` includes this file for the C library's headers.

/// A function with external linkage.
pub struct Prototype<'a> {
    pub name: &'a str,
    pub is_definition: bool,
    result_type: Vec<&'a str>,
    has_float_parameter: bool,
}

/// Keywords that are followed by a parenthesized group that is not a parameter list.
const ANNOTATIONS: [&str; 5] = ["__attribute__", "__attribute", "__asm__", "__asm", "asm"];
/// Specifiers that do not affect how a result is returned.
const IGNORED_SPECIFIERS: [&str; 9] = [
    "extern",
    "const",
    "volatile",
    "inline",
    "__inline",
    "__inline__",
    "__extension__",
    "_Noreturn",
    "restrict",
];

/// The type codes that `runtime/scheme/foreign.c` reads. Any other type is read as `long`.
const TYPE_CODES: &str = "void *: 'v', _Bool *: 'B', char *: 'b', signed char *: 'b', unsigned char *: 'B', \
    short *: 'h', unsigned short *: 'H', int *: 'i', unsigned *: 'I', unsigned long *: 'L', \
    unsigned long long *: 'L', float *: 'f', double *: 'f', long double *: 'f', default: 'l'";

impl Prototype<'_> {
    /// A constant C expression whose value is the code of the result type, or `'f'` if a parameter is floating-point.
    pub fn format_type_code(&self) -> String {
        match self.has_float_parameter {
            true => "'f'".into(),
            false => format!("_Generic(({} *)0, {TYPE_CODES})", self.result_type.join(" ")),
        }
    }
}

pub fn find_prototypes(preprocessed: &str) -> Vec<Prototype<'_>> {
    let (mut prototypes, mut declaration) = (Vec::new(), Vec::<&str>::new());
    let mut rest = preprocessed;
    while let Some(item) = take_item(&mut rest) {
        let is_body = item.starts_with('{') && declaration.last().is_some_and(|last| last.starts_with('('));
        if item == ";" || is_body {
            prototypes.extend(parse_prototype(&declaration, is_body));
            declaration.clear();
        } else if item.starts_with('(') && declaration.last().is_some_and(|last| ANNOTATIONS.contains(last)) {
            declaration.pop();
        } else if !IGNORED_SPECIFIERS.contains(&item) && !item.starts_with("[[") {
            declaration.push(item);
        }
    }
    prototypes
}

/// `prototype = { word | "*" }+ word "(" parameters ")"`
fn parse_prototype<'a>(declaration: &[&'a str], is_definition: bool) -> Option<Prototype<'a>> {
    let [result_type @ .., name, parameters] = declaration else { return None };
    let parameters = parameters.strip_prefix('(')?;
    let is_word = |item: &str| item.starts_with(is_word_character);
    let is_specifier = |&item: &&str| item == "*" || is_word(item) && !["typedef", "static"].contains(&item);
    let is_float = |parameter: &str| {
        let mut words = parameter.split(|next| !is_word_character(next));
        !parameter.contains(['*', '[']) && words.any(|word| ["float", "double"].contains(&word))
    };
    (is_word(name) && !result_type.is_empty() && result_type.iter().all(is_specifier)).then(|| Prototype {
        name,
        is_definition,
        result_type: result_type.into(),
        has_float_parameter: parameters.split(',').any(is_float),
    })
}

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Removes a token, or a whole bracketed group, from the start of `rest`.
fn take_item<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let start = skip_whitespace(rest);
    let mut depth = 0usize;
    loop {
        match take_token(rest)? {
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 {
            return Some(&start[..start.len() - rest.len()]);
        }
    }
}

fn take_token<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let text = skip_whitespace(rest);
    let length = match text.chars().next()? {
        quote @ ('"' | '\'') => {
            let mut is_escaped = false;
            let is_end = |next| {
                let is_end = !is_escaped && next == quote;
                is_escaped = !is_escaped && next == '\\';
                is_end
            };
            text[1..].find(is_end)? + 2
        }
        first if is_word_character(first) => text.find(|next| !is_word_character(next)).unwrap_or(text.len()),
        first => first.len_utf8(),
    };
    *rest = &text[length..];
    Some(&text[..length])
}

/// Skips white space, line markers and pragmas.
fn skip_whitespace(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let Some(directive) = text.strip_prefix('#') else { return text };
        text = directive.split_once('\n').map_or("", |(_, rest)| rest);
    }
}
