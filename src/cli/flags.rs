//! The flags that the REPL and every subcommand accept.

use super::possible_values::{PassParser, create_value_parser};
use crate::compiler::frontend::Language;
use crate::compiler::ir::print::Notation;
use crate::compiler::isa::Syntax;
use crate::compiler::opt::{Level, Pass};
use crate::compiler::pipeline::{self, Engine};
use crate::exec::ExecutorOptions;
use crate::session::{
    Settings, parse_engine, parse_language, parse_level, parse_notation, parse_register_count, parse_width,
};
use crate::view::{Radix, View, ViewSet};
use anstream::AutoStream;
use anstream::stream::RawStream;
use clap::{Args, ColorChoice};
use std::io;
use std::path::PathBuf;
use std::str::FromStr;

#[derive(Args)]
pub struct GlobalFlags {
    /// The language [default: a file's extension, or mini]
    #[arg(long = "lang", global = true, value_name = "NAME")]
    #[arg(value_parser = create_value_parser(Language::ALL.map(Language::get_name), parse_language))]
    pub language: Option<Language>,
    /// The optimisation level
    #[arg(short = 'O', global = true, value_name = "LEVEL")]
    #[arg(value_parser = create_value_parser(Level::ALL.map(Level::get_name), parse_level))]
    pub level: Option<Level>,
    /// Show what each pass of the optimiser changed, as a diff
    #[arg(long, global = true)]
    passes: bool,
    /// Passes to disable, by short name or title, such as inline,constant-folding
    #[arg(long, global = true, value_name = "PASSES", value_delimiter = ',')]
    #[arg(value_parser = PassParser, hide_possible_values = true)]
    without: Vec<Pass>,
    /// How many registers the register allocator may use, from 3 to 14 [default: 14]
    #[arg(long = "regs", global = true, value_name = "N", value_parser = parse_register_count)]
    registers: Option<usize>,
    /// The IR notation [default: course]
    #[arg(long, global = true, value_name = "NAME")]
    #[arg(value_parser = create_value_parser(Notation::ALL.map(Notation::get_name), parse_notation))]
    notation: Option<Notation>,
    /// The execution engine: native code, or the tree-walking interpreter [default: native]
    #[arg(long, global = true, value_name = "NAME")]
    #[arg(value_parser = create_value_parser(Engine::ALL.map(Engine::get_name), parse_engine))]
    engine: Option<Engine>,
    /// The views to draw: a list such as ast,ir [default: tokens,ast,ir,asm; for ir, cfg,ir,asm]
    #[arg(long, global = true, value_name = "LIST")]
    #[arg(value_parser = create_value_parser(View::ALL.map(View::get_name).into_iter().chain(["all", "none"]), ViewSet::from_str))]
    pub views: Option<ViewSet>,
    /// The assembly syntax [default: att]
    #[arg(long, global = true, value_name = "NAME")]
    #[arg(value_parser = create_value_parser(Syntax::ALL.map(Syntax::as_str), Syntax::from_str))]
    syntax: Option<Syntax>,
    /// The number base of the bytes view
    #[arg(long, global = true, value_name = "BASE", default_value = "hex")]
    #[arg(value_parser = create_value_parser(Radix::ALL.map(Radix::get_name), Radix::from_str))]
    radix: Radix,
    /// The width of the views, in columns [default: the terminal's, or 120]
    #[arg(long, global = true, value_name = "N", value_parser = parse_width)]
    width: Option<usize>,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto")]
    color: ColorChoice,
    /// The most memory that a program may allocate, such as 512M [default: 2G]
    #[arg(long, global = true, value_name = "SIZE", value_parser = parse_size)]
    heap_limit: Option<u64>,
    /// A C file whose functions Scheme's foreign-call can call; may be repeated
    #[arg(long = "link", global = true, value_name = "FILE.c")]
    linked: Vec<PathBuf>,
    /// Print each cc command on standard error
    #[arg(long, global = true)]
    verbose: bool,
    /// No banner, echo or views: only output and bare values
    #[arg(short, long, global = true)]
    quiet: bool,
    /// The values for flags that are absent, from the settings file.
    #[arg(skip)]
    pub defaults: Settings,
}

impl GlobalFlags {
    pub fn to_settings(&self) -> Settings {
        let mut defaults = self.defaults.clone();
        defaults.set_language(self.language.unwrap_or(defaults.compiler.language));
        let compiler = pipeline::Options {
            engine: self.engine.unwrap_or(defaults.compiler.engine),
            level: self.level.unwrap_or(defaults.compiler.level),
            disabled_passes: self.without.iter().copied().collect(),
            register_limit: self.registers.unwrap_or(defaults.compiler.register_limit),
            notation: self.notation.unwrap_or(defaults.compiler.notation),
            syntax: self.syntax.unwrap_or(defaults.compiler.syntax),
            ..defaults.compiler
        };
        let executor = ExecutorOptions {
            heap_limit: self.heap_limit,
            linked_files: self.linked.clone(),
            ..defaults.executor
        };
        Settings {
            compiler,
            executor,
            shows_passes: self.passes,
            views: self.views.unwrap_or(defaults.views),
            radix: self.radix,
            width: self.width,
            stdout_color: self.is_color_enabled(&io::stdout()),
            stderr_color: self.is_color_enabled(&io::stderr()),
            quiet: self.quiet,
            verbose: self.verbose,
            ..defaults
        }
    }

    fn is_color_enabled(&self, stream: &impl RawStream) -> bool {
        match self.color {
            ColorChoice::Always => true,
            ColorChoice::Never => false,
            ColorChoice::Auto => AutoStream::choice(stream) != anstream::ColorChoice::Never,
        }
    }
}

fn parse_size(text: &str) -> Result<u64, &'static str> {
    let bytes = parse_size::Config::new().with_binary().parse_size(text);
    bytes
        .ok()
        .filter(|&bytes| bytes > 0)
        .ok_or("a size is a number of bytes above zero, or such as 64K, 512M or 2G")
}
