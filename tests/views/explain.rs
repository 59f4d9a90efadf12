//! `:explain` covers everything that the compiler can emit.

use crate::common::programs::{self, LEVELS};
use crate::common::{run_cutaway, run_quiet};
use std::collections::{BTreeMap, BTreeSet};

/// The programs that the compiler translates, as opposed to hand-written assembly.
fn list_compiled_programs() -> Vec<String> {
    let programs =
        programs::list_programs().into_iter().filter(|program| program.extension().unwrap() != "s");
    programs.map(|program| program.to_str().unwrap().to_string()).collect()
}

/// The distinct lines of the assembly and of the IR of every program, at every level.
fn collect_printed_lines(syntax: &str, notation: &str) -> [BTreeSet<String>; 2] {
    let mut views = [BTreeSet::new(), BTreeSet::new()];
    for program in list_compiled_programs() {
        for level in LEVELS {
            let arguments = [
                "show",
                &program,
                "--json",
                "--views",
                "ir,asm",
                level,
                "--syntax",
                syntax,
                "--notation",
                notation,
            ];
            let document: serde_json::Value =
                serde_json::from_str(&run_cutaway(&arguments, "").expect_success()).unwrap();
            for (lines, view) in views.iter_mut().zip(document["views"].as_array().unwrap()) {
                let texts = view["lines"].as_array().unwrap().iter();
                lines.extend(texts.map(|line| line["text"].as_str().unwrap().trim().to_string()));
            }
        }
    }
    views
}

/// Every mnemonic, directive and operand of `lines`, and every register, keyword and symbol inside an operand.
fn collect_assembly_terms(lines: &BTreeSet<String>) -> BTreeSet<String> {
    let mut terms = BTreeSet::new();
    for line in lines {
        let code = line.split("  #").next().unwrap().split("  ;").next().unwrap();
        let (name, operands) = code.split_once(' ').unwrap_or((code, ""));
        terms.insert(name.trim_end_matches(':').to_string());
        if matches!(name, ".ascii" | "db") {
            continue;
        }
        terms.extend(operands.split(", ").map(|operand| operand.trim().to_string()));
        terms.extend(
            operands
                .replace('@', " @")
                .split([' ', ',', '(', ')', '[', ']', '+', '-', '*'])
                .map(String::from),
        );
    }
    // The section `.note.GNU-stack` is one term.
    terms.retain(|term| !matches!(&**term, "" | "$" | ".note.GNU"));
    terms
}

/// Every instruction, operator, memory region, object type and run-time error of `lines`, in the course's notation.
fn collect_ir_terms(lines: &BTreeSet<String>) -> BTreeSet<String> {
    let mut terms = BTreeSet::new();
    for (instruction, operands) in
        lines.iter().filter(|line| !line.ends_with(':')).filter_map(|line| line.split_once('('))
    {
        terms.insert(instruction.to_string());
        let first_operand = operands.split_once(", [").map(|(first, _)| first);
        let is_operator = |name: &&str| {
            name.starts_with("unary_")
                || name.starts_with("to_")
                || !name.contains(|it: char| it.is_alphanumeric() && it != 'u')
        };
        let term = match instruction {
            "Call" => first_operand.filter(|name| is_operator(name)).filter(|name| *name != "u"),
            "TailCall" | "Phi" => None,
            _ => first_operand,
        };
        terms.extend(term.map(String::from));
        if matches!(instruction, "Check" | "Trap") {
            terms.extend(operands.trim_end_matches(')').rsplit(' ').next().map(String::from));
        }
    }
    terms
}

/// Asserts that `:explain` accepts `terms`, of which at least `minimum_count` are distinct. Terms that differ only
/// in their digits are queried once.
fn assert_explained(terms: BTreeSet<String>, minimum_count: usize) {
    let remove_numbers = |term: &str| {
        let is_register = term.len() <= 6 && term.trim_start_matches('%').starts_with(['r', 'x']);
        term.replace(|character: char| character.is_ascii_digit() && !is_register, "")
    };
    let distinct: BTreeMap<String, String> =
        terms.into_iter().map(|term| (remove_numbers(&term), term)).collect();
    assert!(distinct.len() >= minimum_count, "{distinct:?}");
    let result = run_quiet(&distinct.values().map(|term| format!(":explain {term}\n")).collect::<String>());
    assert_eq!((result.status, &*result.stderr), (0, ""));
}

#[test]
fn explains_every_att_and_course_notation_term() {
    let [ir, assembly] = collect_printed_lines("att", "course");
    assert_explained(collect_assembly_terms(&assembly), 500);
    assert_explained(collect_ir_terms(&ir), 60);
}

#[test]
fn explains_every_intel_and_infix_notation_term() {
    let [ir, assembly] = collect_printed_lines("intel", "infix");
    assert_explained(collect_assembly_terms(&assembly), 500);
    // Apart from user-defined names and constants, a line without a call or a literal has only keywords and
    // operators.
    let plain_lines = ir.iter().filter(|line| !line.contains(['(', '"', '\'', '#', '[']));
    let is_keyword = |word: &str| {
        "if goto else check heap return trap global generic data write_barrier address not tag type"
            .split(' ')
            .any(|it| it == word)
    };
    let is_operator = |word: &str| {
        (word.starts_with(|first: char| "=<>!|^?:".contains(first))
            && (word.len() <= 3 || word.starts_with('!')))
            || (word.len() <= 2 && word.starts_with(['+', '-', '*', '/', '%', '&']))
    };
    let words =
        plain_lines.flat_map(|line| line.split(' ')).filter(|word| is_keyword(word) || is_operator(word));
    assert_explained(words.map(String::from).collect(), 30);
}

#[test]
fn explains_every_nasm_term() {
    let [_, assembly] = collect_printed_lines("nasm", "course");
    assert_explained(collect_assembly_terms(&assembly), 500);
}

#[test]
fn explains_every_prompt_and_stepper_term() {
    let terms = "ZF;SF;CF;OF;PF;AF;DF;zf;ZF=1;CF = 0;cells;cell.total;cell.f(%rax);[rax+cell.f];cells@GOTPCREL(%rip);[rbp - 8];\
        qword ptr [rbp - 8];[rax + 8*rcx + 16];-8( %rbp );(,%rax,8);%ah;ax;r8w;RAX;cutaway_leave_lines@PLT;.set;.file;.loc;\
        top-40;<top-8>;<pair>;fixnum;flonum;padding;unwritten;context;return address;x3;L2;x1.car;'1;phi(L0: x1, L2: x4);hoist";
    assert_explained(terms.split(';').map(String::from).collect(), 35);
}

/// The size suffix that the back end printed must agree with the size in the explanation beside it.
#[test]
fn reports_size_of_compiled_memory_operands() {
    let program = "(lambda (b s i) (bytevector-u8-set! b i (bytevector-u8-ref b 0)) (string-set! s i (string-ref s 0)) (car b))";
    for level in LEVELS {
        let output = run_cutaway(
            &["--lang", "scheme", "-q", level, "--width", "400", "-e", program, "-e", ":explain all"],
            "",
        )
        .expect_success();
        for (mnemonic, size) in [
            ("movb", "the byte at"),
            ("movzbq", "the byte at"),
            ("movl", "the 4 bytes at"),
            ("movq", "the 8 bytes at"),
        ] {
            let is_match =
                |row: &&str| row.split_whitespace().next() == Some(mnemonic) && row.contains(" at %");
            let rows: Vec<&str> = output.lines().filter(is_match).collect();
            assert!(!rows.is_empty() && rows.iter().all(|row| row.contains(size)), "{mnemonic} in {output}");
        }
    }
}

#[test]
fn explains_every_listing_line() {
    let examples = list_compiled_programs().into_iter().filter(|program| program.contains("/examples/"));
    for (program, level) in examples.flat_map(|program| [(program.clone(), "-O0"), (program, "-O2")]) {
        let language = program.rsplit('.').next().unwrap().replace("scm", "scheme");
        let output = run_cutaway(
            &[
                "-q",
                level,
                "--lang",
                &language,
                "--width",
                "600",
                "-e",
                &format!(":load {program}"),
                "-e",
                ":explain all",
            ],
            "5\n",
        )
        .expect_success();
        let explanations: Vec<&str> =
            output.lines().filter_map(|row| Some(row.split_once(" │")?.1.trim())).collect();
        assert!(explanations.len() >= 5, "{output}");
        for explanation in explanations {
            assert!(
                explanation.ends_with('.')
                    && !explanation.contains('{')
                    && !explanation.starts_with("Not in"),
                "{program}: {explanation}"
            );
        }
    }
}

/// Reads the back end's mnemonic table, so that a mnemonic is covered even if no test program uses it.
#[test]
fn explains_every_backend_mnemonic() {
    let table = include_str!("../../src/compiler/isa/x86_64/mnemonics.rs");
    let rows = table.lines().filter(|line| line.trim_start().starts_with("Mnemonic::"));
    let spellings = rows.flat_map(|row| {
        let condition = if row.contains("conditional") { "ne" } else { "" };
        row.split('"').skip(1).step_by(2).map(move |name| format!("{name}{condition}"))
    });
    assert_explained(spellings.collect(), 40);
}

#[test]
fn explains_last_input_by_line() {
    let session = "fun half(n: Int): Int { n / 2 }\nif half(9) < 5 then print_int(9 / 2)\n:explain\n";
    insta::assert_snapshot!(run_cutaway(&["-q", "--width", "80"], session).expect_success());
}

#[test]
fn explains_terms_by_name() {
    let session = ":explain cqto\n:explain %eax\n:explain x(%rip)\n:explain [rbp-8]\n:explain jle\n:explain CondJump\n1\n:explain pushq %rbp\n";
    insta::assert_snapshot!(run_cutaway(&["-q", "--width", "80"], session).expect_success());
    run_quiet(":explain lae\n").expect_failure(1, "did you mean `lea`?");
    run_quiet(":explain\n").expect_failure(1, "no last input");
}

#[test]
fn explains_handwritten_instructions() {
    let cases = [
        ("cmp %rax, %rbx; mov $0, %rcx; setl %al", "if %rbx < %rax"),
        ("cmp %rax, %rbx; mov $0, %eax; setl %al", "if SF ≠ OF"),
        ("cmp %rax, %rbx; again: setl %al", "if SF ≠ OF"),
        ("add $-8, %rsp; sub $-8, %rsp", "Add -8 to %rsp"),
        ("mov $1, %ecx; idivl %ecx", "Divide %edx:%eax by %ecx, as signed numbers"),
        ("push $1; cmpq $0, (%rsp); je 1f; 1: nop", "Jump to 1f if the 8 bytes at %rsp = 0."),
        ("push $1; cmpq $0, (%rsp); movb $1, 1(%rsp); sete %al", "if ZF = 1"),
        ("cmp %al, %cl; xchg %rax, %rdx; setb %bl", "if CF = 1"),
        ("cmp %al, %cl; inc %rdx; setl %bl", "if SF ≠ OF"),
        ("mov $0xffffffff, %eax", "Put 4294967295 (-1 if signed) in %eax. The upper half of %rax becomes 0."),
        ("shl $65, %rax", "left by 1 (65 modulo 64)"),
        (
            ".set N, 3; .data; x: .long 0; .text; movl $N, x(%rip)",
            "Put 3 in the 4 bytes at x (RIP-relative).",
        ),
        (
            ".intel_syntax noprefix; .data; x: .quad 0, 0; .text; mov rax, qword ptr [rip + x + 8]",
            "Copy the 8 bytes at x+8 (RIP-relative) to",
        ),
        ("mov %fs:40, %rax", "the 8 bytes at the base of %fs + 40"),
        ("bsr %rsp, %rax", "Not in the glossary. Reads %rsp."),
        ("jrcxz 1f; 1: nop", "it can transfer control. Reads %rcx."),
        ("jmp . + 2; 1: nop", "Jump to .+2."),
    ];
    for (lines, words) in cases {
        let arguments = ["--lang", "asm", "-q", "--width", "400", "-e", lines, "-e", ":explain"];
        let explanation = run_cutaway(&arguments, "").expect_success();
        assert!(explanation.contains(words), "{explanation}");
    }
}

#[test]
fn defines_operand_sizes_and_implicit_effects() {
    let cases = [
        ("div", "It clears nothing"),
        ("movb", "the operand size is 1 byte"),
        ("movzbq", "the source is 1 byte and the destination 8"),
        ("cvtsi2sdl", "the integer is 4 bytes"),
        ("pushw", "the operand size is 2 bytes"),
        ("movsd", "String move"),
        ("movsd", "copies one double"),
        ("syscall", "overwrites %rcx with the return address and %r11"),
        ("xor", "Updates ZF, SF, PF. Clears CF, OF."),
        ("inc", "Updates ZF, SF, OF, PF, AF."),
        ("Call(/, [x1, x2], x3)", "the most negative integer divided by -1"),
        ("[rbp - 8]", "The memory at address rbp - 8."),
        ("16(%rax,%rcx,8)", "%rax + %rcx × 8 + 16."),
    ];
    for (term, expected) in cases {
        let output = run_quiet(&format!(":explain {term}\n")).expect_success();
        assert!(output.split_whitespace().collect::<Vec<_>>().join(" ").contains(expected), "{output}");
    }
}
