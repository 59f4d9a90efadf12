//! A clap value parser that lists an argument's possible values, for the help, the manual page and shell completions.

use crate::compiler::opt::{Pass, parse_pass};
use clap::builder::{PossibleValue, TypedValueParser};
use std::ffi::OsStr;
use std::sync::LazyLock;

/// Delegates to `parse`, the REPL's own parser, so that a flag and its command accept the same values.
#[derive(Clone)]
pub struct PossibleValuesParser<T> {
    values: Vec<&'static str>,
    parse: fn(&str) -> Result<T, String>,
}

pub fn create_value_parser<T>(
    values: impl IntoIterator<Item = &'static str>,
    parse: fn(&str) -> Result<T, String>,
) -> PossibleValuesParser<T> {
    PossibleValuesParser { values: values.into_iter().collect(), parse }
}

impl<T: Clone + Send + Sync + 'static> TypedValueParser for PossibleValuesParser<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<T, clap::Error> {
        self.parse.parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.values.iter().map(PossibleValue::new)))
    }
}

/// Parses any name of a pass. Its possible values are built only on demand, since start-up does not need them.
#[derive(Clone)]
pub struct PassParser;

impl TypedValueParser for PassParser {
    type Value = Pass;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<Pass, clap::Error> {
        parse_pass.parse_ref(command, argument, value)
    }

    /// The short names, and the titles with hyphens, so that the shell does not split them into words.
    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        static TITLES: LazyLock<Vec<String>> = LazyLock::new(|| {
            let titles = Pass::iter().map(Pass::get_info).filter(|pass| pass.title != pass.name);
            titles.map(|pass| pass.title.to_lowercase().replace(' ', "-")).collect()
        });
        let names = Pass::iter().map(Pass::get_name).chain(TITLES.iter().map(String::as_str));
        Some(Box::new(names.map(PossibleValue::new)))
    }
}
