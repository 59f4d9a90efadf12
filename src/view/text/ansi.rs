//! Themes, and the rendering of styled text as ANSI escape sequences.

use super::styled::{Text, TextStyle};
use crate::compiler::frontend::TokenClass;
use crate::compiler::source::find_by_name;
use nu_ansi_term::{AnsiString, AnsiStrings, Color, Style};
use std::str::FromStr;

/// The number of span colors in a theme.
pub(super) const SPAN_COLOR_COUNT: u8 = 6;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Theme {
    /// Mid-tones, which are legible on any background.
    #[default]
    Auto,
    Dark,
    Light,
    /// The terminal's 16 ANSI colors.
    Ansi,
}

impl Theme {
    pub const ALL: [Theme; 4] = [Theme::Auto, Theme::Dark, Theme::Light, Theme::Ansi];

    pub fn get_name(self) -> &'static str {
        self.into()
    }

    fn get_palette(self) -> Palette {
        use Color::{
            Blue, Cyan, Fixed, Green, LightBlue, LightCyan, LightRed, LightYellow, Magenta, Red, Yellow,
        };
        let create_palette =
            |span_colors: [u8; SPAN_COLOR_COUNT as usize], accents: [u8; 5], error, dim, rule| Palette {
                span_colors: span_colors.map(Fixed),
                accents: accents.map(Fixed),
                error: Fixed(error),
                dim: Fixed(dim).normal(),
                rule: Fixed(rule).normal(),
            };
        match self {
            Theme::Auto => create_palette([33, 167, 64, 97, 30, 198], [32, 166, 64, 134, 30], 196, 244, 244),
            Theme::Dark => {
                create_palette([68, 215, 157, 183, 80, 211], [75, 215, 114, 183, 80], 203, 246, 240)
            }
            Theme::Light => create_palette([61, 88, 28, 55, 23, 125], [25, 130, 28, 91, 23], 160, 242, 248),
            Theme::Ansi => Palette {
                // With protanopia or deuteranopia, green is confused with yellow, and magenta with blue.
                span_colors: [LightBlue, Yellow, LightCyan, LightRed, Cyan, LightYellow],
                accents: [Blue, Yellow, Green, Magenta, Cyan],
                error: Red,
                dim: Style::new().dimmed(),
                rule: Style::new().dimmed(),
            },
        }
    }
}

impl FromStr for Theme {
    type Err = String;

    fn from_str(name: &str) -> Result<Theme, String> {
        find_by_name("theme", name, &Theme::ALL, Theme::get_name)
    }
}

struct Palette {
    /// The span colors. They differ in lightness as well as hue, so that color-blind readers can distinguish them,
    /// which `tests/views/colors.rs` checks.
    span_colors: [Color; SPAN_COLOR_COUNT as usize],
    /// Blue, orange, green, violet and teal, for syntax and for values.
    accents: [Color; 5],
    error: Color,
    dim: Style,
    rule: Style,
}

impl Palette {
    fn get_ansi_style(&self, style: TextStyle) -> Style {
        let [blue, orange, green, violet, teal] = self.accents;
        match style {
            TextStyle::Plain => Style::new(),
            TextStyle::Dim | TextStyle::Token(TokenClass::Comment) => self.dim,
            TextStyle::Rule | TextStyle::Guide => self.rule,
            TextStyle::Title | TextStyle::Mark => Style::new().bold(),
            TextStyle::Current => Style::new().reverse(),
            TextStyle::Value => green.bold(),
            TextStyle::Error => self.error.bold(),
            TextStyle::Added => green.bold(),
            TextStyle::Removed => self.error.normal(),
            TextStyle::Note => teal.normal(),
            TextStyle::MatchingBracket => blue.bold().underline(),
            TextStyle::SpanColor(index) => self.span_colors[usize::from(index % SPAN_COLOR_COUNT)].normal(),
            TextStyle::Token(TokenClass::Keyword) => violet.bold(),
            TextStyle::Token(TokenClass::Literal) => orange.normal(),
            TextStyle::Token(TokenClass::Operator) => teal.normal(),
            TextStyle::Token(TokenClass::Invalid) => self.error.underline(),
            TextStyle::Token(_) => Style::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct AnsiRenderer {
    pub theme: Theme,
    pub use_color: bool,
}

impl AnsiRenderer {
    /// Returns `text` with its escape sequences, and without a newline.
    pub fn render_text(&self, text: &Text) -> String {
        if !self.use_color {
            return text.to_string();
        }
        let palette = self.theme.get_palette();
        let segments = text.segments().iter().map(|segment| {
            let style = palette.get_ansi_style(segment.style);
            if segment.is_bold { style.bold() } else { style }.paint(&segment.text)
        });
        AnsiStrings(&segments.collect::<Vec<AnsiString>>()).to_string()
    }
}
