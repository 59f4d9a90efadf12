//! The registry of languages.

use super::common::front_end::{
    ContinuationKeyword, FrontEnd, FrontEndArtifacts, InterpreterKind, TranslationRequest,
};
use super::common::token::Token;
use super::common::typed;
use super::{asm, bob, ir, lisp, mini, scheme, toy};
use crate::compiler::frontend::common::dialect::Dialect;
use crate::compiler::source::{Diagnostic, Source, SourceId};

/// The program that a front end produces from a valid source.
pub enum Translation {
    Typed(typed::Program),
    Scheme(scheme::core::Program),
    Assembly(asm::Program),
    Ir(ir::IrProgram),
}

/// Each row gives a variant of `Language`, its module, and the variant of `Translation` that the module produces.
macro_rules! define_languages {
    ($($language:ident: $module:ident => $translation:ident,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Language {
            $($language,)*
        }

        impl Language {
            pub const ALL: [Language; [$(stringify!($language)),*].len()] = [$(Language::$language),*];

            pub fn get_front_end(self) -> &'static FrontEnd {
                match self {
                    $(Language::$language => &$module::FRONT_END,)*
                }
            }

            pub fn translate_source(
                self,
                request: &TranslationRequest,
                artifacts: &mut FrontEndArtifacts,
            ) -> Result<Translation, Diagnostic> {
                match self {
                    $(Language::$language => {
                        $module::translate_source(request, artifacts).map(Translation::$translation)
                    })*
                }
            }
        }
    };
}

define_languages! {
    Mini: mini => Typed,
    Scheme: scheme => Scheme,
    Lisp: lisp => Scheme,
    Toy: toy => Typed,
    Bob: bob => Typed,
    Asm: asm => Assembly,
    Ir: ir => Ir,
}

impl Language {
    pub fn from_name(name: &str) -> Option<Language> {
        Language::ALL.into_iter().find(|language| language.get_name() == name)
    }

    pub fn from_extension(extension: &str) -> Option<Language> {
        Language::ALL.into_iter().find(|language| {
            language.get_front_end().extensions.iter().any(|known| known.eq_ignore_ascii_case(extension))
        })
    }

    pub fn get_name(self) -> &'static str {
        self.get_front_end().name
    }

    /// Returns the preferred file extension.
    pub fn get_extension(self) -> &'static str {
        self.get_front_end().extensions[0]
    }

    /// Returns all tokens of `source`, including comments and invalid ones.
    pub fn scan_tokens(self, source: &Source) -> Vec<Token> {
        (self.get_front_end().scan_tokens)(source)
    }

    /// False only if `text` has a syntax error that further lines could resolve.
    pub fn is_complete(self, text: &str) -> bool {
        !(self.get_front_end().check_syntax)(&make_scratch_source(text))
            .is_err_and(|error| error.is_incomplete_input)
    }

    /// Whether a continuation keyword could follow the complete `input`, so that the next line must be examined.
    pub fn can_be_continued(self, input: &str) -> bool {
        let continuation = self.get_front_end().continuation;
        continuation.is_some_and(|continuation| (continuation.can_follow)(&make_scratch_source(input)))
    }

    /// Whether `next_line`, in pasted or piped text, starts with the continuation keyword.
    pub fn is_continuation_line(self, next_line: &str) -> bool {
        let Some(ContinuationKeyword { word, .. }) = self.get_front_end().continuation else { return false };
        let line = make_scratch_source(next_line);
        self.scan_tokens(&line).first().is_some_and(|token| line.get_text(token.span) == word)
    }

    pub fn is_assembly(self) -> bool {
        self.get_front_end().is_assembly
    }

    pub fn has_interpreter(self) -> bool {
        self.get_front_end().interpreter.is_some()
    }

    /// Whether this language's interpreter evaluates the typed tree, and so needs no generated code.
    pub fn has_tree_interpreter(self) -> bool {
        self.get_front_end().interpreter == Some(InterpreterKind::TreeWalking)
    }

    /// Whether this language uses Scheme's value representation, calling convention and garbage collector.
    pub fn has_tagged_values(self) -> bool {
        self.get_front_end().tagged_dialect.is_some()
    }

    /// Returns the notation in which tagged values are printed.
    pub fn get_dialect(self) -> Dialect {
        self.get_front_end().tagged_dialect.unwrap_or(Dialect::Scheme)
    }

    pub fn is_name_character(self, character: char) -> bool {
        character.is_alphanumeric()
            || character == '_'
            || self.get_front_end().name_punctuation.contains(character)
    }

    /// Returns the paths of the files that must be read before `source` is compiled.
    pub fn list_dependencies(self, source: &Source) -> Vec<String> {
        (self.get_front_end().list_dependencies)(source)
    }

    /// Returns the keywords and built-in names, for completion.
    pub fn list_reserved_words(self) -> Vec<&'static str> {
        (self.get_front_end().list_reserved_words)()
    }
}

/// Wraps `text` that is not yet an input, and so has no id among the session's sources.
fn make_scratch_source(text: &str) -> Source {
    Source::new(SourceId(u32::MAX), None, text.to_owned())
}
