//! One view as an SVG file, for slides.

use super::ast_svg::draw_ast;
use super::cfg_svg::draw_cfg;
use super::document::{GRAPHS_CSS, PALETTE_CSS, SIGNATURE};
use super::figure::CompilationFigure;
use super::markup::Graphic;
use super::span_links::SpanLinks;
use crate::view::panes::{RenderOptions, View, render_views};
use crate::view::text::Theme;

/// Returns `None` if compilation did not reach `view`.
pub fn render_svg(figure: &CompilationFigure, view: View, theme: Theme) -> Option<String> {
    let context = figure.create_context();
    let links = SpanLinks::new(figure.compilation, &figure.options.focus);
    let mut graphic = Graphic::default();
    match view {
        View::Ast => graphic = draw_ast(&context, &links)?,
        View::Cfg => {
            for (id, function) in context.iterate_functions()? {
                graphic.append_graphic_below(draw_cfg(&context, id, function, &links));
            }
        }
        _ => {
            let views = [view].into_iter().collect();
            let options = RenderOptions { views, has_folding_note: false, ..figure.options.clone() };
            let rows = render_views(figure.compilation, figure.sources, &options);
            if rows.is_empty() {
                return None;
            }
            graphic = Graphic::from_rows(&rows);
        }
    }
    Some(format!(
        include_str!("assets/standalone.svg"),
        signature = SIGNATURE,
        width = graphic.width.ceil(),
        height = graphic.height.ceil(),
        style = resolve_stylesheet(theme),
        shapes = graphic.shapes.0
    ))
}

/// Presentation programs do not support CSS variables, so each is replaced with its color in `theme`.
fn resolve_stylesheet(theme: Theme) -> String {
    let colors = PALETTE_CSS.lines().filter_map(|line| {
        let (name, pair) = line.trim().strip_suffix(");")?.split_once(": light-dark(")?;
        let (light, dark) = pair.split_once(", ")?;
        Some((format!("var({name})"), if theme == Theme::Dark { dark } else { light }))
    });
    colors.fold(GRAPHS_CSS.into(), |style: String, (variable, color)| style.replace(&variable, color))
}
