//! Decodes the fuzzer's bytes into a text and a sequence of choices.

use cutaway::compiler::frontend::Language;
use cutaway::compiler::ir::print::Notation;
use cutaway::compiler::isa::{REGISTER_COUNTS, Syntax};
use cutaway::compiler::opt::{Level, Pass};
use cutaway::compiler::pipeline::Options;
use cutaway::session::Settings;
use cutaway::terminal::ScreenSize;
use cutaway::view::{LayoutMode, View};

pub struct FuzzCase {
    pub text: String,
    /// The remaining choices, as the digits of a mixed-radix number.
    choices: u64,
}

impl FuzzCase {
    pub fn new(bytes: &[u8]) -> Option<FuzzCase> {
        let (text, choices) = bytes.split_last_chunk()?;
        Some(FuzzCase { text: String::from_utf8_lossy(text).into(), choices: u64::from_le_bytes(*choices) })
    }

    pub fn choose_below(&mut self, bound: usize) -> usize {
        let digit = self.choices % bound as u64;
        self.choices /= bound as u64;
        digit as usize
    }

    pub fn choose_flag(&mut self) -> bool {
        self.choose_below(2) == 1
    }

    pub fn choose_among<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.choose_below(items.len())]
    }

    pub fn choose_screen_size(&mut self) -> ScreenSize {
        ScreenSize { columns: 1 + self.choose_below(200), rows: 1 + self.choose_below(64) }
    }

    pub fn choose_settings(&mut self, language: Language) -> Settings {
        let passes: Vec<Pass> = Pass::iter().collect();
        let use_color = self.choose_flag();
        let compiler = Options {
            level: self.choose_among(&Level::ALL),
            disabled_passes: passes.get(self.choose_below(3 * passes.len())).into_iter().copied().collect(),
            register_limit: self.choose_among(&Vec::from_iter(REGISTER_COUNTS)),
            notation: self.choose_among(&Notation::ALL),
            syntax: self.choose_among(&Syntax::ALL),
            ..Options::new(language)
        };
        Settings {
            compiler,
            layout: self.choose_among(&LayoutMode::ALL),
            views: View::ALL.into_iter().filter(|_| self.choose_flag()).collect(),
            stdout_color: use_color,
            stderr_color: use_color,
            ..Settings::default()
        }
    }
}
