//! Every transcript in `history/`, `docs/` and the README matches the output of the prompt.

use std::path::Path;

#[test]
fn matches_transcripts_of_lessons_and_manual() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages =
        ["history", "docs"].into_iter().flat_map(|directory| root.join(directory).read_dir().unwrap());
    let pages = pages.map(|entry| entry.unwrap().path()).chain([root.join("README.md")]);
    for page in pages.filter(|path| path.extension().is_some_and(|extension| extension == "md")) {
        let report = crate::common::run_cutaway(&["check", page.to_str().unwrap()], "").expect_success();
        assert!(report.contains("inputs match") || !page.starts_with(root.join("history")), "{report}");
    }
}
