//! The lines of a transcript, as `:save` writes them and a lesson holds them. `docs/teaching.md` has the format.
//!
//! ```text
//! mini> read_int() +       an input, after its language's prompt
//!  ...>   1                more of it
//! input> 41                a line that the program reads
//! => 42 : Int              anything else is output
//! ```

use super::{LogEntry, SegmentKind, Settings, highlight, parse_width};
use crate::compiler::frontend::Language;
use crate::compiler::frontend::common::confusables;
use crate::terminal::ScreenSize;
use crate::view::{AnsiRenderer, Text};

const FENCE_LANGUAGE: &str = "cutaway";
/// Terminates the text of an `:edit` in a transcript. The assembler ignores everything after this directive.
pub(super) const END_OF_EDIT: &str = ".end";
const DEFAULT_LESSON_WIDTH: usize = 100;

pub enum TranscriptLine<'a> {
    Input(Language, &'a str),
    Continuation(&'a str),
    ProgramInput(&'a str),
    Output,
}

impl TranscriptLine<'_> {
    pub fn parse(line: &str) -> TranscriptLine<'_> {
        let Some((prompt, rest)) = line.split_once('>') else { return TranscriptLine::Output };
        // A text editor may have trimmed the trailing space of an empty prompt.
        let Some(text) = rest.strip_prefix(confusables::is_space).or(rest.is_empty().then_some("")) else {
            return TranscriptLine::Output;
        };
        match Language::from_name(prompt) {
            Some(language) => TranscriptLine::Input(language, text),
            None if prompt.trim_start() == "..." => TranscriptLine::Continuation(text),
            None if prompt == "input" => TranscriptLine::ProgramInput(text),
            None => TranscriptLine::Output,
        }
    }
}

/// The options after `cutaway` in a fence's info string, which describe how the transcript was recorded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct FenceOptions {
    width: usize,
    /// `None` means a pipe, where views are not folded to fit.
    height: Option<usize>,
    quiet: bool,
    pub passes: bool,
    verbose: bool,
}

impl Default for FenceOptions {
    fn default() -> FenceOptions {
        FenceOptions {
            width: DEFAULT_LESSON_WIDTH,
            height: None,
            quiet: false,
            passes: false,
            verbose: false,
        }
    }
}

impl FenceOptions {
    pub fn from_entry(entry: &LogEntry) -> FenceOptions {
        let Settings { quiet, shows_passes: passes, verbose, pipe_width, .. } = *entry.settings;
        let width = entry.screen_size.map_or(pipe_width, |screen| screen.columns);
        FenceOptions { width, height: entry.screen_size.map(|screen| screen.rows), quiet, passes, verbose }
    }

    /// Parses the info string `info`. Returns `None` if the code block is not a transcript.
    pub fn parse(info: &str) -> Option<Result<FenceOptions, String>> {
        let mut words = info.split_whitespace();
        (words.next() == Some(FENCE_LANGUAGE))
            .then(|| words.try_fold(FenceOptions::default(), FenceOptions::with_option))
    }

    fn with_option(mut self, word: &str) -> Result<FenceOptions, String> {
        match word.split_once('=').unwrap_or((word, "")) {
            ("width", columns) => self.width = parse_width(columns)?,
            ("height", rows) => self.height = Some(rows.parse().map_err(|_| "a height is a number of rows")?),
            ("quiet", "") => self.quiet = true,
            ("passes", "") => self.passes = true,
            ("verbose", "") => self.verbose = true,
            ("version", "1") => {}
            ("version", _) => return Err(format!("this cutaway reads lessons of version 1, not `{word}`")),
            _ => {
                let supported_options = "width=N, height=N, quiet, passes and verbose";
                return Err(format!(
                    "`{word}` means nothing on a transcript's fence, which takes {supported_options}"
                ));
            }
        }
        Ok(self)
    }

    /// Returns the info string that follows the opening fence.
    pub fn to_info_string(self) -> String {
        let flags = [(self.quiet, " quiet"), (self.passes, " passes"), (self.verbose, " verbose")];
        let mut info = FENCE_LANGUAGE.to_owned();
        info.extend((self.width != DEFAULT_LESSON_WIDTH).then(|| format!(" width={}", self.width)));
        info.extend(self.height.map(|rows| format!(" height={rows}")));
        info.extend(flags.iter().filter(|(is_on, _)| *is_on).map(|(_, word)| *word));
        info
    }

    pub fn get_screen_size(self) -> Option<ScreenSize> {
        self.height.map(|rows| ScreenSize { columns: self.width, rows })
    }

    pub fn apply_to_settings(self, settings: &mut Settings) {
        (settings.pipe_width, settings.quiet) = (self.width, self.quiet);
        (settings.shows_passes, settings.verbose) = (self.passes, self.verbose);
    }
}

/// Splits the `stdin_lines` of a transcript entry into the editor's output, if the command is `:edit`, and the
/// program's input.
pub fn split_edit<'a>(
    command_name: Option<&str>,
    stdin_lines: &'a [String],
) -> (Option<String>, &'a [String]) {
    match stdin_lines.iter().position(|line| line == END_OF_EDIT) {
        Some(end) if command_name == Some("edit") => {
            (Some(stdin_lines[..end].iter().flat_map(|line| [line, "\n"]).collect()), &stdin_lines[end + 1..])
        }
        _ => (None, stdin_lines),
    }
}

pub fn format_input_lines(language: Language, input_text: &str) -> Vec<String> {
    let echo = highlight::format_echo(language, &AnsiRenderer::default(), input_text);
    echo.lines().map(|line| line.trim_end_matches('\r').to_owned()).collect()
}

/// Formats the transcript lines that follow the input of `entry`.
pub fn format_output_lines(entry: &LogEntry) -> Vec<String> {
    let mut lines = Vec::new();
    let output = entry.read_output().segments;
    for segments in output.chunk_by(|left, character| {
        left.kind != SegmentKind::ProgramInput && character.kind != SegmentKind::ProgramInput
    }) {
        let text: String = segments.iter().map(|segment| segment.text.as_str()).collect();
        match segments[0].kind {
            SegmentKind::ProgramInput => lines.push(format!("input> {text}")),
            _ => lines.extend(text.lines().map(escape_output_line)),
        }
    }
    lines.extend(entry.is_truncated.then(|| "… the rest is not recorded".into()));
    lines
}

/// Prefixes `line` with a backslash if it would otherwise parse as an input.
fn escape_output_line(line: &str) -> String {
    let line = Text::from_plain(line).to_string().trim_end().to_owned();
    if matches!(TranscriptLine::parse(&line), TranscriptLine::Output) { line } else { format!("\\{line}") }
}

/// Returns a fence of `mark` characters that is longer than any run of them at the start of one of `lines`.
pub fn create_fence(mark: char, lines: &[String]) -> String {
    let count_marks =
        |line: &String| line.trim_start().chars().take_while(|&character| character == mark).count();
    mark.to_string().repeat(lines.iter().map(count_marks).fold(2, usize::max) + 1)
}
