//! The interface between one language and the rest of the program.

use super::program_writer::ProgramWriter;
use super::session_environment::SessionEnvironment;
use super::token::Token;
use super::tree_dump::TreeDump;
use super::value_format::ResultType;
use crate::compiler::frontend::common::dialect::Dialect;
use crate::compiler::source::{Diagnostic, Source, Sources, Span};

/// The properties and capabilities of a language. Other modules query these, and never test which language it is.
///
/// Its directory exports this as `FRONT_END`, beside the function `translate_source`.
pub struct FrontEnd {
    pub name: &'static str,
    /// The file extensions, the preferred one first.
    pub extensions: &'static [&'static str],
    /// A first input, for the banner. It must be short, since the banner has to fit 80 columns.
    pub example: Option<&'static str>,
    /// The views that replace the usual defaults, as `--views` takes them.
    pub default_views: Option<&'static str>,
    /// Must not fail, because it highlights incomplete text: comments and invalid text are tokens too.
    pub scan_tokens: fn(&Source) -> Vec<Token>,
    /// Parses the source without any semantic analysis.
    pub check_syntax: fn(&Source) -> Result<(), Diagnostic>,
    pub continuation: Option<ContinuationKeyword>,
    /// Whether an empty line is the normal end of a multiline input, because there is no closing delimiter.
    pub ends_at_empty_line: bool,
    /// The characters that an identifier may contain besides letters, digits and `_`.
    pub name_punctuation: &'static str,
    /// Returns the keywords and built-in names, for completion.
    pub list_reserved_words: fn() -> Vec<&'static str>,
    /// Returns the paths of the files that must be read before the source is compiled.
    pub list_dependencies: fn(&Source) -> Vec<String>,
    /// `None` if programs run natively whichever engine is selected.
    pub interpreter: Option<InterpreterKind>,
    /// The notation for tagged values, or `None` if values are untagged.
    pub tagged_dialect: Option<Dialect>,
    /// Whether the source is itself the assembly, so that no compiler setting affects it.
    pub is_assembly: bool,
    /// If a session retains no definitions, the message that reports this to the user.
    pub no_definitions_message: Option<&'static str>,
    /// `None` if `:save` cannot join a session's inputs into a program.
    pub program_writer: Option<ProgramWriter>,
}

impl FrontEnd {
    /// The base for struct update syntax: a compiled language with no optional capability.
    pub const DEFAULT: FrontEnd = FrontEnd {
        name: "",
        extensions: &[],
        example: None,
        default_views: None,
        scan_tokens: |_| Vec::new(),
        check_syntax: |_| Ok(()),
        continuation: None,
        ends_at_empty_line: false,
        name_punctuation: "",
        list_reserved_words: Vec::new,
        list_dependencies: |_| Vec::new(),
        interpreter: None,
        tagged_dialect: None,
        is_assembly: false,
        no_definitions_message: None,
        program_writer: None,
    };
}

/// A keyword, such as `else`, that can continue an input which is already complete.
#[derive(Clone, Copy)]
pub struct ContinuationKeyword {
    pub word: &'static str,
    pub can_follow: fn(&Source) -> bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InterpreterKind {
    /// `compiler::interpreter` evaluates the typed tree, and no code is generated.
    TreeWalking,
    /// The program is passed as data to Scheme's `eval`, which is native code.
    Eval,
}

pub struct TranslationRequest<'a> {
    pub source: &'a Source,
    /// Contains the dependencies of `source`.
    pub sources: &'a Sources,
    /// The definitions of earlier inputs, or `None` for a whole program.
    pub session: Option<&'a SessionEnvironment>,
    /// Whether to collect the data that only the views need.
    pub for_views: bool,
    /// Whether the interpreter is the selected engine.
    pub is_interpreted: bool,
    /// The optimization level, from 0 to 2.
    pub level: u8,
    /// Whether to record the program after each step of the front end.
    pub records_passes: bool,
    /// The dialect in which tagged values are printed.
    pub dialect: Dialect,
    /// Whether `source` is Scheme's library, which exports its definitions.
    pub is_library: bool,
}

/// A front end's output besides the program. It is filled incrementally, so the early stages survive an error.
#[derive(Default)]
pub struct FrontEndArtifacts {
    pub tokens: Vec<Token>,
    pub ast: TreeDump,
    pub symbols: Option<Symbols>,
    pub notes: Vec<String>,
    /// The session's environment after this input.
    pub environment: Option<SessionEnvironment>,
    pub result: Option<ResultType>,
}

/// The content of the types view, which is dumped on demand.
pub struct Symbols(Box<dyn Fn(SpanFilter) -> TreeDump>);

type SpanFilter<'a> = &'a dyn Fn(Span) -> bool;

impl Symbols {
    pub fn new(dump: impl Fn(SpanFilter) -> TreeDump + 'static) -> Symbols {
        Symbols(Box::new(dump))
    }

    pub fn from_nodes(nodes: TreeDump) -> Symbols {
        Symbols::new(move |filter| nodes.iter().filter(|node| filter(node.span)).cloned().collect())
    }

    /// Returns the symbols whose span satisfies `filter`.
    pub fn dump_symbols(&self, filter: impl Fn(Span) -> bool) -> TreeDump {
        self.0(&filter)
    }
}
