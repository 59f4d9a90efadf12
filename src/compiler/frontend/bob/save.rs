//! Writes a bob session as a program.

use super::lexer::LEXICON;
use crate::compiler::frontend::common::infix::rewrite_redefinitions;
use crate::compiler::frontend::common::program_writer::{
    Fragment, Redefinitions, SessionInput, TokenRewriter,
};

pub fn write_input(input: &SessionInput, redefinitions: &mut Redefinitions) -> Result<Fragment, String> {
    let mut rewriter = TokenRewriter::new(input.source, LEXICON.scan_tokens(input.source));
    rewrite_redefinitions(input, &mut rewriter, redefinitions);
    if input.has_unterminated_line {
        rewriter.append_text("\nprintchar 10");
    }
    Ok(rewriter.into_fragment())
}
