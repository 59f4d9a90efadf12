//! Parses the messages of the assembler, the linker and the loader into diagnostics with source spans.
//!
//! Supports the message formats of GNU as, clang, GNU ld, gold, lld and glibc, in the C locale.

use super::includes::list_includes;
use super::lexer::{self, Statement, StatementKind};
use crate::compiler::source::{Diagnostic, Source, Span, Stage};
use rustc_hash::FxHashSet;

/// The names of the assembly file that `cc` receives, for a shared object and for an executable.
pub const ASSEMBLY_FILE_NAMES: [&str; 2] = ["input.s", "program.s"];

/// Warnings beyond this limit are counted but not shown.
const MAX_WARNINGS: usize = 10;

/// GNU as reports each of these as an unknown instruction.
const NASM_DIRECTIVES: [&str; 16] = [
    "section", "segment", "global", "extern", "bits", "default", "equ", "times", "db", "dw", "dd", "dq",
    "resb", "resw", "resd", "resq",
];

/// Directives that let a short source produce unbounded output.
const EXPANDING_DIRECTIVES: [&str; 9] =
    [".rept", ".macro", ".include", ".incbin", ".skip", ".space", ".zero", ".fill", ".org"];

/// Returns the first recognized error in the tools' `output`, or `None` if there is none.
pub fn find_error(source: &Source, output: &str) -> Option<Diagnostic> {
    let tokens = lexer::scan_tokens(source);
    let statements = lexer::parse_statements(source, &tokens);
    let error = output.lines().find_map(|line| {
        parse_limit_error(&statements, line)
            .or_else(|| parse_undefined_symbol(source, &statements, line))
            .or_else(|| parse_relocation_overflow(line))
            .or_else(|| parse_relocation_error(source, &statements, line))
            .or_else(|| parse_duplicate_symbol(source, &statements, line))
            .or_else(|| parse_assembler_error(source, &statements, line, output))
    })?;
    // Text from `:edit` has not been checked by the lexer, so a lexical error takes precedence.
    Some(lexer::find_lexical_error(source, &tokens).unwrap_or(error))
}

/// Returns the `earlier` warnings and those in `output`, without the duplicates that a macro or `.rept`
/// causes.
pub fn list_warnings(source: &Source, earlier: &[Diagnostic], output: &str) -> Vec<Diagnostic> {
    let mut warnings = earlier.to_vec();
    if !output.is_empty() {
        let tokens = lexer::scan_tokens(source);
        let statements = lexer::parse_statements(source, &tokens);
        let mut seen = FxHashSet::default();
        let (mut rest, mut linker_warning_count) = (output, 0);
        while let Some((line, later_lines)) = rest.split_once('\n') {
            if let Some(warning) =
                parse_assembler_message(source, line, later_lines, &[": Warning: ", ": warning: "])
            {
                warnings.push(warning);
            } else if linker_warning_count < MAX_WARNINGS
                && let Some(warning) = parse_linker_warning(source, &statements, line)
            {
                linker_warning_count += 1;
                warnings.push(warning);
            }
            rest = later_lines;
        }
        warnings
            .retain(|warning| seen.insert((warning.span.map(|span| span.start), warning.message.clone())));
    }
    if warnings.len() > MAX_WARNINGS {
        let message = format!("{} of {} warnings are shown", MAX_WARNINGS, warnings.len());
        warnings.splice(MAX_WARNINGS.., [Diagnostic::new(Stage::Assembler, None, message)]);
    }
    warnings
}

/// Recognizes that the assembler exceeded its time, memory or file size limit.
fn parse_limit_error(statements: &[Statement], line: &str) -> Option<Diagnostic> {
    const MARKERS: [&str; 5] = [
        "out of memory",
        "memory exhausted",
        "time limit exceeded",
        "size limit exceeded",
        "string buffer overflow",
    ];
    let line = line.to_lowercase();
    MARKERS.iter().find(|marker| line.contains(*marker))?;
    let directive = statements
        .iter()
        .find(|statement| statement.is_one_of(StatementKind::Directive, &EXPANDING_DIRECTIVES));
    let message = "this assembly expands to more than the assembler can build";
    let diagnostic = Diagnostic::new(Stage::Assembler, directive.map(|statement| statement.span), message);
    Some(
        diagnostic
            .with_help("look for a huge count, or a macro or an included file that never stops using itself"),
    )
}

fn parse_assembler_error(
    source: &Source,
    statements: &[Statement],
    line: &str,
    output: &str,
) -> Option<Diagnostic> {
    let markers = [": Error: ", ": Fatal error: ", ": error: "];
    markers.iter().find(|marker| line.contains(*marker))?;
    let error = parse_assembler_message(source, line, output.split_once(line)?.1, &markers)?;
    let Some(span) = error.span else {
        // GNU as reports an undefined numeric label without a line number: local label `"1" (instance ...
        let reference = error.message.split('"').nth(1).map(|number| format!("{number}f"));
        let mut operands = statements.iter().flat_map(|statement| statement.operands).map(|token| token.span);
        let span = operands.find(|&span| Some(source.get_text(span)) == reference.as_deref());
        return Some(Diagnostic { span, ..error });
    };
    let text = source.get_text(span);
    let is_nasm_directive = |word: &str| NASM_DIRECTIVES.iter().any(|it| word.eq_ignore_ascii_case(it));
    let mut line_statements =
        statements.iter().filter(|it| span.to_range().contains(&it.span.to_range().start));
    Some(if text.split_whitespace().take(2).any(is_nasm_directive) {
        error.with_help("this is a directive of nasm; GNU as has `.text`, `.data`, `.globl`, `.byte`, `.quad`, `.zero` and `=`")
    } else if text.contains(';')
        && line_statements.any(|it| source.text[..it.span.to_range().start].trim_end().ends_with(';'))
    {
        error.with_help("`;` separates two statements; a comment starts with `#`")
    } else {
        error
    })
}

/// GNU as writes `input.s:3: Error: ...`, and clang `input.s:3:7: error: ...`. Inside a macro, clang names
/// `<instantiation>`, and gives the line that uses the macro in `later_lines`.
fn parse_assembler_message(
    source: &Source,
    line: &str,
    later_lines: &str,
    markers: &[&str],
) -> Option<Diagnostic> {
    const MAX_NOTE_LINES: usize = 64;
    let (location, message) = markers.iter().find_map(|marker| line.split_once(marker))?;
    let message = message.replace('\'', "`");
    let find_span = |location: &str| {
        let (_, numbers) =
            ASSEMBLY_FILE_NAMES.iter().find_map(|name| location.split_once(&format!("/{name}:")))?;
        let number = numbers.split(':').next()?.parse().ok()?;
        let range = (1..=source.find_line_number(source.get_full_span().end))
            .contains(&number)
            .then(|| source.get_line_range(number))?;
        let text = &source.text[range.clone()];
        let start = range.end - text.trim_start().len();
        Some(source.create_span(start..start + text.trim().len()))
    };
    let is_own_file = ASSEMBLY_FILE_NAMES.iter().any(|name| {
        location.trim_end_matches(|it: char| it == ':' || it.is_ascii_digit()).ends_with(&format!("/{name}"))
    });
    let (span, message) = if is_own_file || location.starts_with("<unknown>") {
        (find_span(location), message)
    } else if location.starts_with("<instantiation>") {
        (later_lines.lines().take(MAX_NOTE_LINES).find_map(find_span), message)
    } else {
        let (file, _) = location.split_once(':')?;
        let include = list_includes(source)
            .into_iter()
            .find(|&span| file.ends_with(source.get_text(span).trim_matches('"')))?;
        (Some(include), format!("{location}: {message}"))
    };
    Some(Diagnostic::new(Stage::Assembler, span, message))
}

fn parse_linker_warning(source: &Source, statements: &[Statement], line: &str) -> Option<Diagnostic> {
    let (_, message) = line.split_once("warning: ")?;
    // Ignore the compiler driver's warnings, which concern the options in `CC`. A text relocation is reported by a
    // separate warning.
    if ["cc:", "gcc:", "clang:"].iter().any(|driver| line.starts_with(driver))
        || message.contains("DT_TEXTREL")
    {
        return None;
    }
    let span = match message.contains("relocation") {
        true => find_absolute_address(source, statements),
        false => extract_quoted_name(message).and_then(|name| find_symbol_use(source, statements, name)),
    };
    Some(Diagnostic::new(Stage::Linker, span, message.replace('\'', "`")))
}

fn parse_undefined_symbol(source: &Source, statements: &[Statement], line: &str) -> Option<Diagnostic> {
    let markers = ["undefined symbol: ", "undefined hidden symbol: ", "Undefined temporary symbol "];
    let name = match markers.iter().find_map(|marker| line.split_once(marker)) {
        Some((_, name)) => name.trim(),
        None => extract_quoted_name(line.split_once("undefined reference to ")?.1)?,
    };
    let labels =
        statements.iter().filter(|statement| statement.kind == StatementKind::Label).map(|label| label.name);
    let diagnostic = Diagnostic::new(
        Stage::Linker,
        find_symbol_use(source, statements, name),
        format!("`{name}` is not defined"),
    );
    Some(
        diagnostic
            .with_help("a name is a label of the same input or file, or a function of the C library")
            .with_suggestion(name, labels),
    )
}

fn parse_duplicate_symbol(source: &Source, statements: &[Statement], line: &str) -> Option<Diagnostic> {
    let name = match line.split_once("duplicate symbol: ") {
        Some((_, name)) => name.trim(),
        None => extract_quoted_name(line.split_once("multiple definition of ")?.1)?,
    };
    let label =
        statements.iter().find(|statement| statement.kind == StatementKind::Label && statement.name == name);
    let span = label.map(|label| label.span).or_else(|| find_symbol_use(source, statements, name));
    Some(
        Diagnostic::new(Stage::Linker, span, format!("the runtime also defines `{name}`"))
            .with_help("choose another name"),
    )
}

fn parse_relocation_overflow(line: &str) -> Option<Diagnostic> {
    let markers = ["truncated to fit", "relocation overflow", "out of range"];
    (line.contains("relocation") && markers.iter().any(|marker| line.contains(marker))).then(|| {
        Diagnostic::new(
            Stage::Linker,
            None,
            "a symbol's address or offset does not fit in the field that refers to it",
        )
        .with_help("an offset from %rip has 32 bits, so code and data must lie within 2 GiB")
    })
}

fn parse_relocation_error(source: &Source, statements: &[Statement], line: &str) -> Option<Diagnostic> {
    let markers =
        ["relocation R_X86_64_", "requires dynamic R_X86_64_", "requires unsupported dynamic reloc"];
    let (_, details) = markers.iter().find_map(|marker| line.split_once(marker))?;
    let is_label =
        |name: &str| statements.iter().any(|it| it.kind == StatementKind::Label && it.name == name);
    let has_symbol = details.contains("symbol") || details.contains("reloc against");
    if let Some(name) =
        extract_quoted_name(details).filter(|name| has_symbol && !name.starts_with('.') && !is_label(name))
    {
        let help = format!(
            "a label lasts for one input or file; for a variable of the C library, \
             `mov {name}@GOTPCREL(%rip), %rax` gets its address"
        );
        let message = format!("`{name}` is not defined here");
        return Some(
            Diagnostic::new(Stage::Linker, find_symbol_use(source, statements, name), message)
                .with_help(help),
        );
    }
    let span = find_absolute_address(source, statements);
    let name = span.map_or("label", |span| source.get_text(span));
    let message =
        format!("the address of `{name}` is not known until the code is loaded, so it cannot be a constant");
    Some(Diagnostic::new(Stage::Linker, span, message).with_help(format!(
        "reach it from the instruction pointer: `lea {name}(%rip), %rdi` gets the address, and `mov` what is there; \
         in Intel's syntax, `[rip + {name}]`"
    )))
}

/// The linker reports only the section of a local label, so the reference is located by its syntax.
fn find_absolute_address(source: &Source, statements: &[Statement]) -> Option<Span> {
    let labels: FxHashSet<&str> =
        statements.iter().filter(|it| it.kind == StatementKind::Label).map(|it| it.name).collect();
    let instructions = statements.iter().filter(|statement| {
        statement.kind == StatementKind::Instruction
            && !(statement.is_jump()
                || statement.name.starts_with("call")
                || statement.has_rip_operand(source))
    });
    let data = statements
        .iter()
        .filter(|statement| statement.is_one_of(StatementKind::Directive, &[".quad", ".long", ".int"]));
    instructions
        .chain(data)
        .flat_map(Statement::iter_symbols)
        .find(|&name| labels.contains(source.get_text(name)))
}

fn find_symbol_use(source: &Source, statements: &[Statement], name: &str) -> Option<Span> {
    let uses = statements.iter().filter(|statement| {
        !statement.is_one_of(StatementKind::Directive, &[".globl", ".global", ".extern"])
    });
    uses.flat_map(Statement::iter_symbols).find(|&span| source.get_text(span) == name)
}

fn extract_quoted_name(text: &str) -> Option<&str> {
    text.split(['`', '\'']).nth(1)
}
