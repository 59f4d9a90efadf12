//! Operands as text, in any syntax: parses them, and defines their addressing modes.

use super::registers::parse_register;
use crate::compiler::source::Glossary;

#[rustfmt::skip]
pub const KEYWORDS: Glossary = Glossary(&[
    ("@PLT ..plt PLT", "The call goes through the procedure linkage table (PLT): a stub that jumps to the address at which the dynamic loader found the function."),
    ("@GOTPCREL ..got GOT", "Names an entry of the global offset table (GOT), in which the dynamic loader stores the address of a symbol that another object may define."),
    ("wrt", "In nasm, \"with respect to\": reaches the symbol through the table that follows, `..plt` or `..got`."),
    ("rel", "In nasm, selects RIP-relative addressing, as (%rip) does in AT&T syntax."),
    ("ptr", "In the GNU assembler's Intel syntax, follows the size of a memory operand, as in `qword ptr [rax]`."),
    ("byte", "In Intel syntax, says that the memory operand is 1 byte."),
    ("word", "In Intel syntax, says that the memory operand is 2 bytes. Elsewhere, a machine word of x86-64 is 8 bytes."),
    ("dword", "In Intel syntax, says that the memory operand is 4 bytes: a doubleword."),
    ("qword", "In Intel syntax, says that the memory operand is 8 bytes: a quadword."),
    ("xmmword oword", "In Intel syntax, says that the memory operand is 16 bytes."),
]);

/// `displacement(base,index,scale)` or `[base+index*scale+displacement]`.
#[derive(Default)]
pub struct MemoryOperand {
    base: Option<String>,
    /// The index register and its scale.
    index: Option<(String, String)>,
    /// Numbers and symbols as they were written, without spaces.
    pub displacement: String,
}

impl MemoryOperand {
    pub fn parse(text: &str) -> Option<MemoryOperand> {
        let text = text.trim_start_matches('*').replace("[rel ", "[rip+").replace(" wrt ..got", "@GOTPCREL");
        let text: String = text.split_whitespace().collect();
        let operand = match text.strip_suffix(']') {
            Some(text) => MemoryOperand::parse_intel(&text.replacen('[', "+", 1))?,
            None => MemoryOperand::parse_att(&text)?,
        };
        let has_valid_scale =
            operand.index.iter().all(|(_, scale)| matches!(&**scale, "1" | "2" | "4" | "8"));
        (has_valid_scale && (operand.base.is_some() || operand.index.is_some())).then_some(operand)
    }

    fn parse_att(text: &str) -> Option<MemoryOperand> {
        let (displacement, registers) = text.strip_suffix(')')?.rsplit_once('(')?;
        let mut fields =
            registers.split(',').map(|field| Some(field.to_string()).filter(|field| !field.is_empty()));
        let [base, index, scale] = std::array::from_fn(|_| fields.next().flatten());
        let are_registers = base.iter().chain(&index).all(|name| is_address_register(name));
        let index = index.map(|index| (index, scale.unwrap_or("1".into())));
        are_registers.then(|| MemoryOperand { base, index, displacement: displacement.into() })
    }

    fn parse_intel(sum: &str) -> Option<MemoryOperand> {
        let mut operand = MemoryOperand::default();
        for term in sum.replace('-', "+-").split('+').filter(|term| !term.is_empty()) {
            let (register, scale) = match term.split_once('*') {
                Some((scale, register)) if is_address_register(register) => (register, Some(scale)),
                Some((register, scale)) => (register, Some(scale)),
                None => (term, None),
            };
            if !is_address_register(register) {
                let needs_plus = !operand.displacement.is_empty() && !term.starts_with('-');
                operand.displacement.extend([if needs_plus { "+" } else { "" }, term]);
            } else if scale.is_none() && operand.base.is_none() {
                operand.base = Some(register.into());
            } else if operand.index.replace((register.into(), scale.unwrap_or("1").into())).is_some() {
                return None;
            }
        }
        Some(operand)
    }

    pub fn is_rip_relative(&self) -> bool {
        self.base.as_deref().is_some_and(is_rip)
    }

    fn describe(&self) -> String {
        if self.is_rip_relative() {
            return "RIP-relative addressing: the instruction holds the offset from its own end to the memory. That offset is \
                    the same wherever the object is loaded, which makes the code position-independent."
                .into();
        }
        let index = self.index.iter().map(|(index, scale)| format!("{index} × {scale}"));
        let mut address = self.base.iter().cloned().chain(index).collect::<Vec<_>>().join(" + ");
        match self.displacement.strip_prefix('-') {
            _ if self.displacement.is_empty() => {}
            Some(magnitude) => address += &format!(" - {magnitude}"),
            None => address += &format!(" + {}", self.displacement),
        }
        let remark = match self.base.as_deref().map(|base| base.trim_start_matches('%')) {
            _ if self.index.is_some() => {
                " The general form is base + index × scale + displacement, with a scale of 1, 2, 4 or 8."
            }
            Some("rsp") => " It is on the stack.",
            Some("rbp") => " Where that register is the frame pointer, this is in the stack frame.",
            _ => "",
        };
        format!("The memory at address {address}.{remark}")
    }
}

fn is_rip(name: &str) -> bool {
    name.trim_start_matches('%').eq_ignore_ascii_case("rip")
}

fn is_address_register(name: &str) -> bool {
    is_rip(name) || parse_register(name).is_some_and(|register| register.is_gpr64() || register.is_gpr32())
}

fn is_integer(text: &str) -> bool {
    let digits = text.trim_prefix('-');
    digits
        .strip_prefix("0x")
        .map_or_else(|| digits.parse::<u64>().is_ok(), |hex| u64::from_str_radix(hex, 16).is_ok())
}

pub fn define_operand(term: &str) -> Option<String> {
    let is_indirect = term
        .strip_prefix('*')
        .is_some_and(|rest| rest.starts_with('%') || MemoryOperand::parse(rest).is_some());
    Some(match term {
        _ if let Some(definition) = KEYWORDS.find_definition(term) => definition.into(),
        _ if term.starts_with('$') => "An immediate: a constant that is stored inside the instruction.".into(),
        _ if is_integer(term) => {
            "A constant. As an operand it is an immediate in Intel syntax, but a memory address in AT&T syntax, where an immediate has a `$`.".into()
        }
        _ if is_indirect => "An indirect target: the call or jump goes to the address that this operand holds.".into(),
        _ => MemoryOperand::parse(term)?.describe(),
    })
}

/// Splits `text` at each separator that is not inside parentheses or square brackets. No part is empty.
pub fn split_outside_brackets(text: &str, is_separator: impl Fn(char) -> bool) -> Vec<&str> {
    let mut depth = 0;
    let parts = text.split(|character: char| {
        depth += i32::from("([".contains(character)) - i32::from(")]".contains(character));
        depth <= 0 && is_separator(character)
    });
    parts.filter(|part| !part.is_empty()).collect()
}
