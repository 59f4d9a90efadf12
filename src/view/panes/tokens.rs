//! The content of the tokens view.

use super::content::{LineEntry, PaneContent, RenderContext};
use crate::view::text::{Text, TextStyle};

pub(super) fn build_tokens_content<'a>(context: &'a RenderContext<'a>) -> Option<PaneContent<'a>> {
    let (tokens, source) = (&context.compilation.frontend.tokens, &context.compilation.source);
    let entries = (tokens.iter().enumerate())
        .filter(|(_, token)| context.is_span_visible(token.span))
        .map(|(item, token)| LineEntry { caption: Some(token.kind), ..LineEntry::new(item, token.span) })
        .collect();
    let render_item = move |item: usize| {
        let token = &tokens[item];
        // Without an AST there are no span colors, so use the syntax highlighting of the line editor.
        let has_tree = !context.compilation.frontend.ast.is_empty();
        let word = source.get_text(token.span);
        Text::from_styled(
            word,
            if has_tree {
                context.get_span_style(token.span)
            } else {
                TextStyle::from_token(token.class, word)
            },
        )
    };
    (!tokens.is_empty()).then(|| PaneContent::new(entries, render_item))
}
