//! The settings file, which overrides the defaults and is overridden by flags.

use crate::compiler::frontend::common::confusables;
use crate::compiler::source::find_closest_name;
use crate::session::{SessionError, Settings, parse_language, parse_level, parse_notation};
use crate::system;
use etcetera::base_strategy::{BaseStrategy, Xdg};
use toml::de::{DeTable, DeValue};

type Setter = fn(&mut Settings, &str) -> Result<(), String>;

const SET_LANGUAGE: Setter = |settings, text| parse_language(text).map(|value| settings.set_language(value));
const SET_LEVEL: Setter = |settings, text| parse_level(text).map(|value| settings.compiler.level = value);

/// The setter for each key. A setting whose REPL command has a different name accepts both.
const SETTERS: &[(&str, Setter)] = &[
    ("language", SET_LANGUAGE),
    ("lang", SET_LANGUAGE),
    ("level", SET_LEVEL),
    ("opt", SET_LEVEL),
    ("views", |settings, text| text.parse().map(|value| settings.views = value)),
    ("syntax", |settings, text| text.parse().map(|value| settings.compiler.syntax = value)),
    ("notation", |settings, text| parse_notation(text).map(|value| settings.compiler.notation = value)),
    ("layout", |settings, text| text.parse().map(|value| settings.layout = value)),
    ("theme", |settings, text| text.parse().map(|value| settings.theme = value)),
];

pub fn read_settings() -> Result<Settings, SessionError> {
    let path = Xdg::new().ok().map(|xdg| xdg.config_dir().join("cutaway/config.toml"));
    let Some(path) = path.filter(|path| path.exists()) else { return Ok(Settings::default()) };
    let text = confusables::normalize_spaces(&system::read_source(&path)?);
    parse_settings(&text).map_err(|(offset, cause)| {
        let line_index = text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        let mut message = format!("{}, line {}: {cause}", path.display(), line_index + 1);
        // If `message` itself quotes the confusable character, the error renderer adds this help.
        if confusables::suggest_ascii_replacement(&cause).is_none()
            && let Some(help) = text.lines().nth(line_index).and_then(confusables::suggest_ascii_replacement)
        {
            message += &format!("\nhelp: {help}");
        }
        SessionError::Setup(message)
    })
}

/// Parses the TOML `text`. An error is a byte offset in `text` and a message.
pub fn parse_settings(text: &str) -> Result<Settings, (usize, String)> {
    let table = DeTable::parse(text)
        .map_err(|error| (error.span().unwrap_or_default().start, error.message().into()))?;
    let mut settings = Settings::default();
    for (key, value) in table.get_ref() {
        apply_setting(&mut settings, key.get_ref(), value.get_ref())
            .map_err(|cause| (key.span().start, cause))?;
    }
    Ok(settings)
}

fn apply_setting(settings: &mut Settings, key: &str, value: &DeValue) -> Result<(), String> {
    let Some((_, setter)) = SETTERS.iter().find(|(name, _)| *name == key) else {
        let names = SETTERS.iter().map(|(name, _)| *name);
        return Err(match find_closest_name(key, names.clone()) {
            Some(suggestion) => format!("there is no setting `{key}`; did you mean `{suggestion}`?"),
            None => format!("there is no setting `{key}`; choose from: {}", Vec::from_iter(names).join(", ")),
        });
    };
    setter(settings, &format_as_argument(value).ok_or(format!("`{key}` cannot be a {}", value.type_str()))?)
}

/// Formats `value` as the argument of the corresponding flag.
fn format_as_argument(value: &DeValue) -> Option<String> {
    match value {
        DeValue::String(text) => Some(text.to_string()),
        DeValue::Integer(number) => Some(number.to_string()),
        DeValue::Array(items) if items.is_empty() => Some("none".into()),
        DeValue::Array(items) => Some(
            items
                .iter()
                .map(|item| format_as_argument(item.get_ref()))
                .collect::<Option<Vec<_>>>()?
                .join(","),
        ),
        _ => None,
    }
}
