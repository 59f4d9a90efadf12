//! A missing or failing tool causes exit status 2, and a message with the cause and a help text.

use crate::common::TempHome;

#[cfg(not(native))]
#[test]
fn shows_views_and_reports_unsupported_host() {
    let home = TempHome::new();
    home.run_cutaway(&["-q"], "1 + 2\n").expect_failure(2, "needs x86-64 Linux");
    assert!(home.run_cutaway(&["show", "-"], "1 + 2\n").expect_success().contains("assembly"));
}

#[cfg(native)]
mod native {
    use super::TempHome;
    use crate::common::{find_underlined_text, programs};
    use std::os::unix::fs::PermissionsExt;
    use std::process::Command;

    #[track_caller]
    fn assert_toolchain_error(home: TempHome, cause: &str, help_text: &str) {
        for arguments in [&["-q"][..], &["run", "-"]] {
            let result = home.run_cutaway(arguments, "1 + 2\n");
            assert!(result.stderr.contains(help_text), "{result:#?}");
            assert_eq!(result.expect_failure(2, cause), "");
            assert!(home.list_temp_files().is_empty());
        }
    }

    #[test]
    fn reports_missing_cc() {
        assert_toolchain_error(
            TempHome::new().with_env("CC", "no-such-cc"),
            "`no-such-cc`",
            "install gcc or clang",
        );
        assert_toolchain_error(
            TempHome::new().with_env("CC", "").with_env("PATH", "/no/such/directory"),
            "`cc`",
            "install gcc or clang",
        );
    }

    #[test]
    fn reports_failing_cc() {
        let cc = "sh -c 'printf \"out of %s\" cheese >&2; exit 3'";
        assert_toolchain_error(TempHome::new().with_env("CC", cc), "out of cheese", "set CC");
    }

    #[test]
    fn reports_cc_without_output() {
        assert_toolchain_error(TempHome::new().with_env("CC", "true"), "cannot load", "set CC");
    }

    #[test]
    fn reports_unclosed_quote_in_cc() {
        assert_toolchain_error(TempHome::new().with_env("CC", "cc '-g"), "unclosed quote", "set CC");
    }

    #[test]
    fn reports_unusable_temp_directory() {
        assert_toolchain_error(
            TempHome::new().with_env("TMPDIR", "/no/such/directory"),
            "/no/such/directory",
            "set TMPDIR",
        );
        assert_toolchain_error(TempHome::new().with_env("TMPDIR", "/dev/null"), "/dev/null", "set TMPDIR");
    }

    #[test]
    fn reports_full_disk_during_build() {
        let cc = "sh -c 'LC_ALL=C cat /dev/zero > /dev/full'";
        assert_toolchain_error(TempHome::new().with_env("CC", cc), "No space left", "set TMPDIR");
    }

    #[test]
    #[ignore = "needs clang"]
    fn supports_clang() {
        let home = TempHome::new().with_env("CC", "clang");
        let run_executable =
            || String::from_utf8(Command::new(home.get_path("built")).output().unwrap().stdout).unwrap();
        for program in programs::list_programs() {
            let (source, path) = (std::fs::read_to_string(&program).unwrap(), program.to_str().unwrap());
            for flags in [["-O0", "--syntax=att"], ["-O2", "--syntax=intel"]] {
                let result = home.run_cutaway(
                    &[&["run", path][..], &flags].concat(),
                    programs::join_annotations(&source, " reads: "),
                );
                assert_eq!(
                    result.stdout,
                    programs::join_annotations(&source, " prints: "),
                    "{path}: {result:#?}"
                );
            }
        }
        home.write_file("twice.c", "long twice(long n) { return 2 * n; }");
        home.write_file("call.scm", "(display (foreign-call \"twice\" 21))");
        assert_eq!(home.run_cutaway(&["run", "call.scm", "--link", "twice.c"], "").expect_success(), "42");
        home.run_cutaway(&["build", "call.scm", "--link", "twice.c", "-o", "built"], "").expect_success();
        assert_eq!(run_executable(), "42");

        // These transcripts use the stepper, the bytes view and handwritten assembly.
        for lesson in ["docs/asm.md", "docs/stepper.md", "history/02-assembly.md"] {
            home.run_cutaway(&["check", &format!("{}/{lesson}", env!("CARGO_MANIFEST_DIR"))], "")
                .expect_success();
        }
    }

    /// Asserts that each error is attributed to the program, whichever assembler and linker `cc` uses.
    fn assert_errors_are_diagnosed(cc: &str) {
        let home =
            TempHome::new().with_env("CC", cc).with_env("LANGUAGE", "fr").with_env("LC_ALL", "C.UTF-8");
        home.write_file("included.s", "nop\nshove\n");
        for (code, message, expected_span) in [
            ("shove %rax", "error[assembler]", Some("shove %rax")),
            (".file \"a.c\"\nshove %rax", "error[assembler]", Some("shove %rax")),
            ("# 70 \"a.c\" 1\nshove %rax", "error[assembler]", Some("shove %rax")),
            (".include \"included.s\"", "included.s:2", Some("\"included.s\"")),
            ("call nowhere", "`nowhere` is not defined", Some("nowhere")),
            ("jmp .Lnowhere", "`.Lnowhere` is not defined", Some(".Lnowhere")),
            ("mov $text, %edi\n.data\ntext: .byte 0\n.text", "address of `text`", Some("text")),
            ("mov last(%rip), %al\n.bss\n.zero 1 << 32\nlast: .zero 1\n.text", "does not fit", None),
        ] {
            home.write_file("a.s", format!("entry:\n{code}\nret\n"));
            for command in ["run", "build"] {
                let result = home.run_cutaway(&[command, "a.s"], "");
                assert_eq!(
                    find_underlined_text(&result.stderr).as_deref(),
                    expected_span,
                    "{cc}: {result:#?}"
                );
                result.expect_failure(1, message);
            }
        }
        home.write_file("a.s", "entry: call print_int\nret\n.globl cutaway_run\ncutaway_run: ret\n");
        home.run_cutaway(&["build", "a.s"], "").expect_failure(1, "also defines `cutaway_run`");
    }

    #[test]
    fn diagnoses_assembly_errors_in_any_locale() {
        assert_errors_are_diagnosed("cc");
        // Translations may not be installed, so this also checks the locale that `cc` is given.
        let home = TempHome::new()
            .with_env("CC", "sh -c 'echo locale=$LC_ALL; exit 1'")
            .with_env("LC_ALL", "fr_FR.UTF-8");
        home.run_cutaway(&["-q"], "1\n").expect_failure(2, "locale=C\n");
    }

    #[test]
    #[ignore = "needs clang, lld and gold"]
    fn diagnoses_errors_of_other_assemblers_and_linkers() {
        ["clang", "cc -fuse-ld=lld", "cc -fuse-ld=gold"].into_iter().for_each(assert_errors_are_diagnosed);
    }

    #[test]
    fn omits_cc_hint_when_cc_works() {
        let home = TempHome::new();
        home.write_file("cc.sh", "grep -q 31337 \"$5\" && echo unheard-of error && exit 1\nexec cc \"$@\"\n");
        let home = home.with_env("CC", "sh cc.sh");
        for (language, input, status) in [("mini", "31337\n", 2), ("asm", "push $31337\n", 1)] {
            let result = home.run_cutaway(&["-q", "--lang", language], input);
            assert!(!result.stderr.contains("set CC"), "{result:#?}");
            result.expect_failure(status, "unheard-of error");
        }
        let cc = "sh -c 'echo cc: vfork: Resource temporarily unavailable; exit 1'";
        assert_toolchain_error(TempHome::new().with_env("CC", cc), "vfork", "ulimit -a");
    }

    #[test]
    fn reports_exhausted_mappings_and_frees_them_on_reset() {
        // Calls `mmap` until it fails. Alternating protections keep the kernel from merging the mappings.
        let mmap_loop = "again: xor $1, %ebx; mov $9, %eax; xor %edi, %edi; mov $4096, %esi; mov %ebx, %edx; \
                       mov $0x22, %r10d; mov $-1, %r8; xor %r9d, %r9d; syscall; test %rax, %rax; jns again";
        let input = format!("{mmap_loop}\n\nmov $2, %r12\n:reset\nmov $3, %r12\n");
        let result = TempHome::new().run_cutaway(&["-q", "--lang", "asm"], input);
        assert!(!result.stderr.contains("set CC"), "{result:#?}");
        assert!(result.expect_failure(2, "vm.max_map_count").ends_with("r12 = 3 (0x3)\n"));
    }

    #[test]
    fn tolerates_inherited_ignored_sigchld() {
        let home = TempHome::new();
        let mut command = Command::new("env");
        command.args(["--ignore-signal=CHLD", crate::common::BINARY_PATH, "-q"]);
        command.args(["-e", "6 * 7", "-e", "1 / 0", "-e", ":edit", "-e", ":step 1 + 2"]);
        command.env("XDG_CONFIG_HOME", home.get_path("config")).env("VISUAL", "sed -i 's/$0,/$1,/'");
        let result = crate::common::RunResult::from(command.output().unwrap());
        assert_eq!(result.stderr.matches("error").count(), 1, "{result:#?}");
        let output = result.expect_failure(1, "division by zero");
        assert!(output.starts_with("42\n1\n") && output.ends_with("3\n"), "{output}");
    }

    #[test]
    fn accepts_arguments_in_cc() {
        assert_eq!(
            TempHome::new().with_env("CC", "cc -g").run_cutaway(&["-q"], "1 + 2\n").expect_success(),
            "3\n"
        );
    }

    #[test]
    fn accepts_paths_with_spaces_and_recovers_from_failed_build() {
        let home = TempHome::new();
        let cc =
            home.write_file("my tools/cc", "#!/bin/sh\ngrep -q 31337 \"$5\" && exit 1\nexec cc \"$@\"\n");
        std::fs::set_permissions(&cc, PermissionsExt::from_mode(0o755)).unwrap();
        let home = home.with_env("CC", cc.to_str().unwrap()).with_env("TMPDIR", "my tools");
        let result = home.run_cutaway(&["-q"], "var x = 1\nvar x = 31337\nx\n");
        assert_eq!(result.expect_failure(2, "the C compiler failed"), "1\n");
    }
}
