//! Intel syntax as written for nasm: each line has nasm's semantics, or is rejected with a diagnostic.

#![cfg(native)]

use crate::common::{RunResult, TempHome, find_underlined_text};
use std::process::Command;

fn run_file(text: &str) -> RunResult {
    TempHome::new().run_cutaway(&["run", "--lang", "asm", "-"], text)
}

/// Fills the 64 bytes from `rsp-96` with their own indices.
const FILL_STACK: &str = "entry:\nxor ecx, ecx\nfill: mov [rsp+rcx-96], cl\ninc ecx\ncmp ecx, 64\njne fill\n";

#[test]
fn accepts_size_keyword_without_ptr() {
    for (code, expected) in [
        ("movzx eax, byte [rsp-95]", 0x01),
        ("movzx eax, WORD[rsp-95]", 0x0201),
        ("mov eax, dword [rsp-95]", 0x04030201),
        ("mov rax, qword /* load */ [rsp-96]", 0x0706050403020100_u64),
        ("mov rax, qword ss:[rsp-96]", 0x0706050403020100),
        ("mov rax, qword -96[rsp]", 0x0706050403020100),
        ("lock inc byte [rsp-96]\nmovzx eax, byte ptr [rsp-96]", 1),
        ("movups xmm0, oword [rsp-95]\nmovd eax, xmm0", 0x04030201),
        ("movups xmm0, xmmword [rsp-95]\nmovd eax, xmm0", 0x04030201),
        ("fld tword [rsp-95]\nfstp tbyte [rsp-16]\nmov eax, [rsp-16]", 0x04030201),
        ("lea rax, [rip+done]\nmov [rsp-8], rax\nmov eax, 5\njmp near [rsp-8]\ndone:", 5),
        ("mov ecx, 2\nlea rax, [rcx*qword+1]", 17),
    ] {
        for directive in ["", ".intel_syntax noprefix\n"] {
            let result = run_file(&format!("{directive}{FILL_STACK}{code}\nret\n"));
            assert_eq!(result.expect_success(), format!("{expected}\n"), "{code}");
        }
    }
}

#[test]
fn accepts_size_keyword_at_prompt_and_in_build() {
    let home = TempHome::new();
    let output = home
        .run_cutaway(&["-q", "--lang", "asm"], "mov qword [rsp-16], 9\nmov rbx, qword [rsp-16]\n")
        .expect_success();
    assert!(output.ends_with("rbx = 9 (0x9)\n"), "{output}");
    for (entry_symbol, status, stdout) in [("entry", 0, "3\n"), ("main", 3, "")] {
        home.write_file(
            "a.s",
            format!("{}movzx eax, byte [rsp-93]\nret\n", FILL_STACK.replace("entry", entry_symbol)),
        );
        home.run_cutaway(&["build", "a.s"], "").expect_success();
        let built: RunResult = Command::new(home.get_path("a")).output().unwrap().into();
        assert_eq!((built.status, &*built.stdout), (status, stdout));
    }
}

#[test]
fn rejects_syntax_that_gas_and_nasm_parse_differently() {
    for (code, expected_span, message) in [
        ("mov eax, 2 ; inc eax", ";", "ambiguous"),
        ("mov eax, 2\n; inc eax", ";", "ambiguous"),
        ("mov eax, 2 ;; the answer", ";", "ambiguous"),
        ("add rax, byte -8", "byte", "not as a size"),
        ("mov eax, [dword -4+rsp]", "dword", "not as a size"),
        ("call far [rax]", "far", "as a number"),
        ("mov eax, 010", "010", "octal for 8"),
        ("mov eax, 1 << 2 + 1", "+", "group"),
        ("mov eax, 4 | 2 & 2", "&", "group"),
        ("mov eax, 1 < 2", "<", "comparison"),
        ("mov eax, \"a\"", "\"a\"", "symbol"),
        ("mov al, '\\0'", "'\\0'", "48"),
        ("movb $'\\0', %al", "'\\0'", "48"),
        ("mov rax, entry", "entry", "address in nasm"),
        ("mov eax, length\nlength = 3", "length", "defined later"),
        ("lea rax, [rip+word]\nword:", "word", "rename"),
    ] {
        let result = run_file(&format!("entry:\n{code}\nret\n"));
        assert_eq!(find_underlined_text(&result.stderr).as_deref(), Some(expected_span), "{result:?}");
        assert_eq!(result.expect_failure(1, message), "");
    }
}

#[test]
fn accepts_unambiguous_syntax() {
    for (code, expected) in [
        ("mov eax, ';';", 59),
        ("mov eax, 07 # a; b", 7),
        ("mov eax, 1 << 2 | 2 * 4", 12),
        ("mov eax, (1 << 2) + 1", 5),
        ("length = 3\nmov eax, length", 3),
        ("mov eax, offset length\nlength = 3", 3),
        ("xor ecx, ecx\nrep; movsb\nmov eax, '\\n'", 10),
        (".intel_syntax noprefix; mov eax, 010; inc eax", 9),
        ("mov $2, %eax ; inc %eax", 3),
    ] {
        let result = run_file(&format!("entry:\n{code}\nret\n"));
        assert_eq!(result.stderr, "", "{code}");
        assert_eq!(result.expect_success(), format!("{expected}\n"));
    }
}

#[test]
fn uses_syntax_setting_when_operands_are_ambiguous() {
    let result = TempHome::new()
        .run_cutaway(&["-q", "--lang", "asm", "--syntax", "intel"], "push qword -5\nnop ; stc\n");
    assert!(result.stderr.contains("not as a size"), "{result:?}");
    assert_eq!(result.expect_failure(1, "ambiguous"), "");
}

#[test]
fn identifies_nasm_directive() {
    run_file("section .text\nentry: ret\n").expect_failure(1, "a directive of nasm");
}
