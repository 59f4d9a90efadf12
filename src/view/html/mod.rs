//! Self-contained HTML pages of a program, a lesson or a session, and SVG files of single views.
//!
//! All layout is computed here, so a page can be read and printed without its scripts. The scripts only highlight
//! corresponding code, zoom graphs, select a pass and replay the run. They and the style sheets are in `assets/`.

mod ast_svg;
mod cfg_svg;
mod document;
mod figure;
mod markdown;
mod markup;
mod panes;
mod passes;
mod program_page;
mod replay;
mod session_page;
mod span_links;
mod sugiyama;
mod svg;

pub use document::SIGNATURE;
pub use figure::CompilationFigure;
pub use markdown::MARKDOWN_OPTIONS;
pub use passes::PassSlides;
pub use program_page::render_program_page;
pub use replay::Replay;
pub use session_page::{Interaction, SessionPage};
pub use svg::render_svg;
