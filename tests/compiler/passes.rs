//! Each pass on small programs in `tests/passes`: one that it must change, and a near miss that it must not.
//!
//! `PASS.fires.ir` and `PASS.near-miss.ir` start with a comment that says why. A comment `flags: ...` adds flags. The
//! file ends with the diff that the pass makes when only SSA construction precedes it. The steps of Scheme's front
//! end have `.scm` files. `UPDATE_EXPECTED=1` rewrites the diffs.

use crate::common::run_cutaway;
use cutaway::compiler::opt::{PASSES, Pass, PassInfo, find_pass};
use std::fs;
use std::path::{Path, PathBuf};

const NO_CHANGE: &str = "no change";

struct PassCase {
    path: PathBuf,
    pass: &'static PassInfo,
    must_fire: bool,
}

fn list_cases() -> Vec<PassCase> {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/passes");
    let parse_case = |path: PathBuf| {
        let stem = path.file_stem().unwrap().to_str().unwrap();
        let (name, kind) = stem.split_once('.').unwrap_or((stem, ""));
        assert!(matches!(kind, "fires" | "near-miss"), "{path:?} is neither PASS.fires nor PASS.near-miss");
        let pass = find_pass(name).unwrap_or_else(|| panic!("{path:?} names no pass"));
        PassCase { pass, must_fire: kind == "fires", path }
    };
    fs::read_dir(directory).unwrap().map(|entry| parse_case(entry.unwrap().path())).collect()
}

/// Returns the lines of the diffs that `case.pass` makes, with the other passes of the optimizer disabled.
fn compute_diff(case: &PassCase, flags: &str) -> Vec<String> {
    let is_needed = |pass: &Pass| *pass == Pass::SsaConstruction || pass.get_name() == case.pass.name;
    let disabled_passes: Vec<&str> =
        Pass::iter().filter(|pass| !is_needed(pass)).map(Pass::get_name).collect();
    let command = format!(
        "show -O2 --passes --json --views none --notation infix --without {} {flags}",
        disabled_passes.join(",")
    );
    let arguments: Vec<&str> = command.split_whitespace().chain(case.path.to_str()).collect();
    let document: serde_json::Value =
        serde_json::from_str(&run_cutaway(&arguments, "").expect_success()).unwrap();
    let lines =
        document["views"][0]["lines"].as_array().unwrap().iter().map(|line| line["text"].as_str().unwrap());

    let mut current_pass = "";
    let mut diff = Vec::new();
    for line in lines {
        let name = line.split(" in ").next().unwrap();
        if PASSES.iter().any(|pass| pass.name == name) {
            current_pass = name;
        } else if current_pass == case.pass.name
            && let Some(diff_line) = line.strip_prefix(' ')
        {
            diff.push(diff_line.to_owned());
        }
    }
    diff
}

fn check_case(case: &PassCase) -> Result<(), String> {
    let text = fs::read_to_string(&case.path).unwrap();
    let comment = if case.path.extension().unwrap() == "scm" { ';' } else { '#' };
    let separator = format!("\n{comment} expected:\n");
    let program = text.split(&separator).next().unwrap();
    let flags = program.lines().find_map(|line| line.strip_prefix(&format!("{comment} flags:")));

    let mut diff = compute_diff(case, flags.unwrap_or_default());
    let has_fired = !diff.is_empty();
    diff.extend((!has_fired).then(|| NO_CHANGE.to_owned()));
    let actual: String = diff.iter().map(|line| format!("{comment} {line}\n")).collect();
    let updated = format!("{program}{separator}{actual}");
    if has_fired == case.must_fire && std::env::var_os("UPDATE_EXPECTED").is_some() {
        fs::write(&case.path, updated).unwrap();
    } else if has_fired != case.must_fire || updated != text {
        return Err(format!("{} has this output:\n{actual}", case.path.display()));
    }
    Ok(())
}

#[test]
fn produces_expected_diff_for_every_case() {
    let failures: Vec<String> = list_cases().iter().filter_map(|case| check_case(case).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn has_firing_case_and_near_miss_for_every_pass() {
    let cases = list_cases();
    for pass in PASSES {
        for must_fire in [true, false] {
            let has_case =
                cases.iter().any(|case| case.pass.name == pass.name && case.must_fire == must_fire);
            // These steps of Scheme's front end rewrite every program, so they have no near miss.
            let always_fires = matches!(pass.name, "expansion" | "simplification" | "closure conversion");
            assert!(
                has_case || (always_fires && !must_fire),
                "{} has no case with must_fire = {must_fire}",
                pass.name
            );
        }
    }
}
