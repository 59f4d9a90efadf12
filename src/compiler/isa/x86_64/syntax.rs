//! The assembly syntaxes.

use crate::compiler::source::find_by_name;
use std::str::FromStr;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    #[default]
    Att,
    Intel,
    Nasm,
}

impl Syntax {
    pub const ALL: [Syntax; 3] = [Syntax::Att, Syntax::Intel, Syntax::Nasm];

    pub fn as_str(self) -> &'static str {
        match self {
            Syntax::Att => "att",
            Syntax::Intel => "intel",
            Syntax::Nasm => "nasm",
        }
    }

    /// The syntax that `cc` assembles while this one is displayed. `cc` cannot parse nasm's syntax.
    pub fn to_cc_syntax(self) -> Syntax {
        if self == Syntax::Nasm { Syntax::Att } else { self }
    }
}

impl FromStr for Syntax {
    type Err = String;

    fn from_str(name: &str) -> Result<Syntax, String> {
        find_by_name("syntax", name, &Syntax::ALL, Syntax::as_str)
    }
}
