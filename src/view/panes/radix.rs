//! The radix in which the bytes view prints machine code.

use crate::compiler::source::find_by_name;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Radix {
    #[default]
    Hex,
    Binary,
}

impl Radix {
    pub const ALL: [Radix; 2] = [Radix::Hex, Radix::Binary];

    pub fn get_name(self) -> &'static str {
        self.into()
    }

    pub(super) fn format_bytes(self, bytes: &[u8]) -> String {
        let format_byte = |byte: &u8| match self {
            Radix::Hex => format!("{byte:02x}"),
            Radix::Binary => format!("{byte:08b}"),
        };
        bytes.iter().map(format_byte).collect::<Vec<_>>().join(" ")
    }
}

impl FromStr for Radix {
    type Err = String;

    fn from_str(name: &str) -> Result<Radix, String> {
        find_by_name("base", name, &Radix::ALL, Radix::get_name)
    }
}
