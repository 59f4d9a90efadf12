//! `:explain TERM` for the terms of compiler textbooks.

use crate::common::{run_cutaway, run_quiet};

/// Returns the output of `:explain` for each of `queries`, with each definition joined into one line.
fn explain_terms<'a>(queries: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    const SEPARATOR: &str = "7654321\n";
    let input: String = queries.into_iter().map(|query| format!(":explain {query}\n7654321\n")).collect();
    let output = run_quiet(&input).expect_success();
    output.split_terminator(SEPARATOR).map(|answer| answer.replace("\n  ", " ")).collect()
}

fn list_titles() -> Vec<String> {
    let list = explain_terms(["terms"]).remove(0);
    let topics = ["front end ", "analysis ", "register allocation ", "linking ", "runtime ", "Passes "];
    assert_eq!(list.lines().count(), topics.len(), "{list}");
    let lines = list.lines().zip(topics).map(|(line, topic)| line.split_once(topic).unwrap().1);
    lines.flat_map(|line| line.split(", ")).map(String::from).collect()
}

#[test]
fn defines_each_listed_term_with_example() {
    let titles = list_titles();
    assert!(titles.len() > 200, "{titles:?}");
    let answers = explain_terms(titles.iter().map(String::as_str));
    assert_eq!(answers.len(), titles.len());
    for (title, answer) in titles.iter().zip(answers) {
        let is_definition = |line: &str| line.starts_with(title) && line.contains(". Example: ");
        assert!(answer.lines().any(is_definition), "{title}: {answer}");
    }
}

#[test]
fn defines_each_pass_by_short_name() {
    let passes = cutaway::compiler::opt::PASSES;
    for (pass, answer) in passes.iter().zip(explain_terms(passes.iter().map(|pass| pass.name))) {
        let expected = format!("{} (the pass `{}`) {} Example: ", pass.title, pass.name, pass.description);
        assert!(answer.contains(&expected), "{answer}");
    }
}

#[test]
fn defines_terms_of_compiler_course() {
    let terms = "constant folding;constant propagation;copy propagation;value numbering;common subexpression;\
        loop-invariant;strength reduction;jump threading;induction variable;bounds-check elimination;escape analysis;\
        caller-saved;callee-saved;sign extension;zero extension;RIP-relative;position-independent;back edge;\
        remembered set;stack map;stack segment;major collection;code hoisting;devirtualization;guard;fallback;iteration;\
        spilling;SSA destruction;free variables;tail position;arithmetic shift;logical shift;unconditional jump;\
        write barrier;prologue;epilogue;assembler directive;fast path;slow path;tokens;forward reference;basic block;\
        dominator;SSA;phi;live range;spill;calling convention;closure conversion;tail call;GOT;PLT;stack frame;alignment";
    let answers = explain_terms(terms.split(';'));
    assert_eq!(answers.len(), terms.split(';').count());
    for (term, answer) in terms.split(';').zip(answers) {
        assert!(answer.contains("Example: "), "{term}: {answer}");
    }
}

#[test]
fn accepts_any_case_separator_number_and_spelling() {
    let cases = [
        ("basic block", "Basic Blocks;basic-block;BASIC_BLOCK;basic   block;basicblock"),
        ("loop-invariant code motion", "LICM;licm;Loop invariant code motion;loop–invariant code motion"),
        ("graph colouring", "graph coloring;Graph-Colouring"),
        ("optimisation", "optimization;optimizations;Optimisations"),
        ("lexer", "lexical analyzer;lexical analysers;scanner"),
        ("temporary", "temporaries"),
        ("dataflow analysis", "data-flow analyses;data flow analysis"),
        ("conditional branch", "conditional branches"),
        ("return address", "return addresses"),
        ("two's complement", "twos complement;two’s complement"),
        ("phi function", "φ;phi nodes"),
        ("global offset table", "GOT;got"),
    ];
    for (title, queries) in cases {
        for answer in explain_terms(queries.split(';')) {
            assert!(answer.starts_with(&format!("{title} ")), "{title}: {answer}");
        }
    }
}

#[test]
fn shows_each_meaning_of_term() {
    let input =
        ":explain CFG\n:explain constant folding\n:explain phi\n:explain tail call\n:explain caller-saved\n";
    insta::assert_snapshot!(run_cutaway(&["-q", "--width", "80"], input).expect_success());
}

#[test]
fn suggests_nearest_term() {
    let cases = [
        ("domintor", "dominator"),
        ("loop invarient code motion", "loop-invariant code motion"),
        ("tail cal", "tail call"),
        ("calee-saved", "callee-saved"),
        ("frontier", "dominance frontier"),
    ];
    for (query, expected) in cases {
        run_quiet(&format!(":explain {query}\n")).expect_failure(1, &format!("did you mean `{expected}`?"));
    }
    run_quiet(":explain xyzzy\n").expect_failure(1, "`:explain terms`");
}

/// Each case has a term, code that its example quotes, the language and set-up for that code, and the claimed result.
#[test]
fn runs_examples_with_claimed_results() {
    let cases = [
        ("semantics", "-7 / 2", "mini", "", "-3\n"),
        ("associativity", "8 - 3 - 2", "mini", "", "3\n"),
        ("shadowing", "var x = 1; { var x = 2; x }", "mini", "", "2\n"),
        ("dynamic typing", "(if #f (car 1) 0)", "scheme", "", "0\n"),
        ("continuation", "(+ 1 (call/cc (lambda (k) (* 10 (k 2)))))", "scheme", "", "3\n"),
        ("interning", "(eq? 'a (string->symbol \"a\"))", "scheme", "", "#t\n"),
        ("higher-order function", "(map car '((1) (2)))", "scheme", "", "(1 2)\n"),
        ("FFI", "(foreign-call \"abs\" -3)", "scheme", "", "3\n"),
        ("sign extension", "movsbq %al, %rax", "asm", "movb $0xff, %al; ", "rax = -1 "),
        ("zero extension", "movzbq %al, %rax", "asm", "movq $-1, %rax; ", "rax = 255 "),
        ("arithmetic shift", "sarq $1, %rax", "asm", "movq $-7, %rax; ", "rax = -4 "),
        ("logical shift", "shrb $4, %al", "asm", "movb $0xf0, %al; ", "rax = 15 "),
        (
            "conditional move",
            "cmovl %rcx, %rax",
            "asm",
            "movq $-5, %rax; movq $2, %rcx; cmpq %rcx, %rax; ",
            "rax = 2 ",
        ),
    ];
    for ((term, code, language, setup, result), answer) in
        cases.into_iter().zip(explain_terms(cases.map(|case| case.0)))
    {
        assert!(answer.contains(&format!("`{code}`")), "{answer}");
        let output =
            run_cutaway(&["-q", "--lang", language, "-e", &format!("{setup}{code}")], "").expect_success();
        assert!(output.contains(result), "{term}: {output}");
    }
}
