//! The table of views. A new view needs one row here, and one function that builds its content.

use super::content::{PaneContent, RenderContext};
use super::{assembly, bytes, cfg, ir, live_ranges, tokens, tree};
use crate::compiler::source::find_by_name;
use crate::view::layout::PaneAlignment;
use enumset::{EnumSet, EnumSetType};
use std::fmt;
use std::ops::Deref;
use std::str::FromStr;

/// The variants are in the order of `VIEWS`, which is the order on the screen.
#[derive(Debug, EnumSetType)]
pub enum View {
    Tokens,
    Ast,
    Types,
    Cfg,
    Ir,
    Live,
    Asm,
    Bytes,
}

pub(in crate::view) struct ViewMetadata {
    view: View,
    name: &'static str,
    title: &'static str,
    summary: &'static str,
    pub alignment: PaneAlignment,
    /// Returns `None` if compilation stopped before this stage.
    pub build_content: for<'a> fn(&'a RenderContext<'a>) -> Option<PaneContent<'a>>,
}

const VIEWS: &[ViewMetadata] = &[
    ViewMetadata {
        view: View::Tokens,
        name: "tokens",
        title: "tokens",
        summary: "the lexer's tokens, each with its kind",
        alignment: PaneAlignment::Horizontal,
        build_content: tokens::build_tokens_content,
    },
    ViewMetadata {
        view: View::Ast,
        name: "ast",
        title: "AST",
        summary: "the parser's tree, with each node's type",
        alignment: PaneAlignment::Independent,
        build_content: tree::build_ast_content,
    },
    ViewMetadata {
        view: View::Types,
        name: "types",
        title: "types",
        summary: "the symbol table by scope, and the operators' types",
        alignment: PaneAlignment::Independent,
        build_content: tree::build_types_content,
    },
    ViewMetadata {
        view: View::Cfg,
        name: "cfg",
        title: "CFG",
        summary: "basic blocks, and the edges between them",
        alignment: PaneAlignment::Aligned,
        build_content: cfg::build_cfg_content,
    },
    ViewMetadata {
        view: View::Ir,
        name: "ir",
        title: "IR",
        summary: "the intermediate representation",
        alignment: PaneAlignment::Aligned,
        build_content: ir::build_ir_content,
    },
    ViewMetadata {
        view: View::Live,
        name: "live",
        title: "live",
        summary: "live ranges, each with its register or slot",
        alignment: PaneAlignment::Aligned,
        build_content: live_ranges::build_live_content,
    },
    ViewMetadata {
        view: View::Asm,
        name: "asm",
        title: "assembly",
        summary: "the x86-64 assembly that runs",
        alignment: PaneAlignment::Aligned,
        build_content: assembly::build_assembly_content,
    },
    ViewMetadata {
        view: View::Bytes,
        name: "bytes",
        title: "bytes",
        summary: "the machine code that cc made of it",
        alignment: PaneAlignment::Aligned,
        build_content: bytes::build_bytes_content,
    },
];

impl View {
    pub const ALL: [View; VIEWS.len()] = {
        let mut all = [View::Tokens; VIEWS.len()];
        let mut index = 0;
        while index < all.len() {
            all[index] = VIEWS[index].view;
            assert!(all[index] as usize == index, "`VIEWS` must be in the order of `View`");
            index += 1;
        }
        all
    };

    /// The name in commands, flags and JSON.
    pub fn get_name(self) -> &'static str {
        self.get_metadata().name
    }

    /// Returns the title of this view's pane.
    pub fn get_title(self) -> &'static str {
        self.get_metadata().title
    }

    pub fn get_summary(self) -> &'static str {
        self.get_metadata().summary
    }

    /// Accepts a view's name or title, in any case.
    pub fn from_name(name: &str) -> Option<View> {
        let has_name =
            |row: &&ViewMetadata| row.name.eq_ignore_ascii_case(name) || row.title.eq_ignore_ascii_case(name);
        VIEWS.iter().find(has_name).map(|row| row.view)
    }

    pub(in crate::view) fn get_metadata(self) -> &'static ViewMetadata {
        &VIEWS[self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ViewSet(EnumSet<View>);

impl ViewSet {
    pub const NONE: ViewSet = ViewSet(EnumSet::empty());

    pub fn set(&mut self, view: View, is_shown: bool) {
        self.0 = if is_shown { self.0 | view } else { self.0 - view };
    }
}

impl Deref for ViewSet {
    type Target = EnumSet<View>;

    fn deref(&self) -> &EnumSet<View> {
        &self.0
    }
}

impl Default for ViewSet {
    fn default() -> ViewSet {
        ViewSet(View::Tokens | View::Ast | View::Ir | View::Asm)
    }
}

impl FromIterator<View> for ViewSet {
    fn from_iter<I: IntoIterator<Item = View>>(views: I) -> ViewSet {
        ViewSet(views.into_iter().collect())
    }
}

/// Parses names that are separated by commas or spaces, or `all`, or `none`.
impl FromStr for ViewSet {
    type Err = String;

    fn from_str(list: &str) -> Result<ViewSet, String> {
        match list.trim() {
            list if list.eq_ignore_ascii_case("all") => Ok(ViewSet(EnumSet::all())),
            list if list.eq_ignore_ascii_case("none") => Ok(ViewSet::NONE),
            list => list
                .split(|character: char| character == ',' || character.is_whitespace())
                .filter(|word| !word.is_empty())
                .map(|word| {
                    View::from_name(word)
                        .map_or_else(|| find_by_name("view", word, &View::ALL, View::get_name), Ok)
                })
                .collect(),
        }
    }
}

impl fmt::Display for ViewSet {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.is_empty() {
            return out.pad("none");
        }
        out.pad(&self.iter().map(View::get_name).collect::<Vec<_>>().join(","))
    }
}
