//! The condition codes of `jcc`, `setcc` and `cmovcc`.

use iced_x86::Code::{self, *};
use iced_x86::Mnemonic;

pub struct ConditionEntry {
    /// The spellings of the mnemonic's suffix, separated by spaces.
    suffixes: &'static str,
    meaning: &'static str,
    /// The test of the flags.
    formula: &'static str,
    /// How the destination of a `cmp` relates to its source when the condition holds, and a remark on signedness.
    relation: Option<(&'static str, &'static str)>,
    /// The decoder's code for this condition in each instruction family, in the order of `FAMILIES`.
    codes: [Code; 3],
}

pub struct ConditionalFamily {
    stem: &'static str,
    pub template: &'static str,
    definition: &'static str,
}

#[rustfmt::skip]
const FAMILIES: [ConditionalFamily; 3] = [
    ConditionalFamily { stem: "j", template: "Jump to {0} if {condition}.",
        definition: "Conditional jump: jumps if the condition holds, and otherwise continues with the next instruction." },
    ConditionalFamily { stem: "set", template: "Set {0} to 1 if {condition}, and otherwise to 0.",
        definition: "Sets one byte to 1 if the condition holds, and otherwise to 0." },
    ConditionalFamily { stem: "cmov", template: "Copy {1} to {0} if {condition}, without a jump.",
        definition: "Conditional move: copies its source to its destination if the condition holds. There is no branch to mispredict." },
];

const UNSIGNED: &str = ", as unsigned numbers";

#[rustfmt::skip]
const CONDITIONS: [ConditionEntry; 16] = {
    const fn create_entry(
        suffixes: &'static str, meaning: &'static str, formula: &'static str,
        relation: Option<(&'static str, &'static str)>, codes: [Code; 3],
    ) -> ConditionEntry {
        ConditionEntry { suffixes, meaning, formula, relation, codes }
    }
    [
        create_entry("e z", "equal, or zero", "ZF = 1", Some(("=", "")), [Je_rel32_64, Sete_rm8, Cmove_r64_rm64]),
        create_entry("ne nz", "not equal, or not zero", "ZF = 0", Some(("≠", "")), [Jne_rel32_64, Setne_rm8, Cmovne_r64_rm64]),
        create_entry("l nge", "signed less", "SF ≠ OF", Some(("<", "")), [Jl_rel32_64, Setl_rm8, Cmovl_r64_rm64]),
        create_entry("le ng", "signed less or equal", "ZF = 1 or SF ≠ OF", Some(("≤", "")), [Jle_rel32_64, Setle_rm8, Cmovle_r64_rm64]),
        create_entry("g nle", "signed greater", "ZF = 0 and SF = OF", Some((">", "")), [Jg_rel32_64, Setg_rm8, Cmovg_r64_rm64]),
        create_entry("ge nl", "signed greater or equal", "SF = OF", Some(("≥", "")), [Jge_rel32_64, Setge_rm8, Cmovge_r64_rm64]),
        create_entry("b c nae", "unsigned below, or carry", "CF = 1", Some(("<", UNSIGNED)), [Jb_rel32_64, Setb_rm8, Cmovb_r64_rm64]),
        create_entry("be na", "unsigned below or equal", "CF = 1 or ZF = 1", Some(("≤", UNSIGNED)), [Jbe_rel32_64, Setbe_rm8, Cmovbe_r64_rm64]),
        create_entry("a nbe", "unsigned above", "CF = 0 and ZF = 0", Some((">", UNSIGNED)), [Ja_rel32_64, Seta_rm8, Cmova_r64_rm64]),
        create_entry("ae nc nb", "unsigned above or equal, or no carry", "CF = 0", Some(("≥", UNSIGNED)), [Jae_rel32_64, Setae_rm8, Cmovae_r64_rm64]),
        create_entry("o", "signed overflow", "OF = 1", None, [Jo_rel32_64, Seto_rm8, Cmovo_r64_rm64]),
        create_entry("no", "no signed overflow", "OF = 0", None, [Jno_rel32_64, Setno_rm8, Cmovno_r64_rm64]),
        create_entry("s", "negative", "SF = 1", None, [Js_rel32_64, Sets_rm8, Cmovs_r64_rm64]),
        create_entry("ns", "not negative", "SF = 0", None, [Jns_rel32_64, Setns_rm8, Cmovns_r64_rm64]),
        create_entry("p pe", "even parity, or unordered doubles", "PF = 1", None, [Jp_rel32_64, Setp_rm8, Cmovp_r64_rm64]),
        create_entry("np po", "odd parity, or ordered doubles", "PF = 0", None, [Jnp_rel32_64, Setnp_rm8, Cmovnp_r64_rm64]),
    ]
};

fn find_condition(suffix: &str) -> Option<&'static ConditionEntry> {
    CONDITIONS.iter().find(|condition| condition.suffixes.split(' ').any(|spelling| spelling == suffix))
}

/// Splits a mnemonic such as `setle`.
pub fn parse_mnemonic(mnemonic: &str) -> Option<(&'static ConditionalFamily, &'static ConditionEntry)> {
    FAMILIES.iter().find_map(|family| Some((family, find_condition(mnemonic.strip_prefix(family.stem)?)?)))
}

pub fn find_code(stem: &str, suffix: &str) -> Option<Code> {
    Some(find_condition(suffix)?.codes[FAMILIES.iter().position(|family| family.stem == stem)?])
}

pub fn define_conditional_mnemonic(mnemonic: &str) -> Option<String> {
    let (family, ConditionEntry { meaning, formula, .. }) = parse_mnemonic(mnemonic)?;
    Some(format!("{} The condition is {formula} ({meaning}).", family.definition))
}

/// The condition that `mnemonic` tests, if it has one. `compared` are the left and right operands of the comparison that
/// set the flags, if they are known.
pub fn describe_condition(mnemonic: Mnemonic, compared: Option<(&str, &str)>) -> Option<String> {
    let condition =
        CONDITIONS.iter().find(|entry| entry.codes.iter().any(|code| code.mnemonic() == mnemonic))?;
    Some(match compared.zip(condition.relation) {
        Some(((left, right), (relation, signedness))) => format!("{left} {relation} {right}{signedness}"),
        None => format!("{} ({})", condition.formula, condition.meaning),
    })
}
