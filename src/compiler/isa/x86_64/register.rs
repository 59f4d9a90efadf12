//! The general-purpose and SSE registers.

use crate::compiler::codegen::MachineRegister;
use enumset::EnumSetType;
use strum::{Display, IntoStaticStr, VariantArray};

/// Each class is in the order of its encoding. A register is displayed as its full name, without `%`.
#[rustfmt::skip]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[derive(EnumSetType, Display, IntoStaticStr, VariantArray)]
#[enumset(no_super_impls)]
#[strum(serialize_all = "lowercase")]
pub enum Register {
    Rax, Rcx, Rdx, Rbx, Rsp, Rbp, Rsi, Rdi, R8, R9, R10, R11, R12, R13, R14, R15,
    Xmm0, Xmm1, Xmm2, Xmm3, Xmm4, Xmm5, Xmm6, Xmm7, Xmm8, Xmm9, Xmm10, Xmm11, Xmm12, Xmm13, Xmm14, Xmm15,
}

/// An operand size of 1, 4 or 8 bytes. The variants are named after the AT&T suffixes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum OperandSize {
    Byte = 1,
    Long = 4,
    Quad = 8,
}

impl Register {
    pub const GENERAL: &[Register] = Register::VARIANTS.split_at(Register::Xmm0 as usize).0;
    pub const FLOAT: &[Register] = Register::VARIANTS.split_at(Register::Xmm0 as usize).1;

    pub fn is_float(self) -> bool {
        self >= Register::Xmm0
    }

    /// The name of the register's low `size` bytes. An SSE register has only one name.
    pub(super) fn get_name(self, size: OperandSize) -> &'static str {
        #[rustfmt::skip]
        const SUBREGISTER_NAMES: [[&str; 2]; 16] = [
            ["al", "eax"], ["cl", "ecx"], ["dl", "edx"], ["bl", "ebx"],
            ["spl", "esp"], ["bpl", "ebp"], ["sil", "esi"], ["dil", "edi"],
            ["r8b", "r8d"], ["r9b", "r9d"], ["r10b", "r10d"], ["r11b", "r11d"],
            ["r12b", "r12d"], ["r13b", "r13d"], ["r14b", "r14d"], ["r15b", "r15d"],
        ];
        match (SUBREGISTER_NAMES.get(self as usize), size) {
            (Some([name, _]), OperandSize::Byte) | (Some([_, name]), OperandSize::Long) => name,
            _ => self.into(),
        }
    }
}

impl MachineRegister for Register {
    fn to_index(self) -> usize {
        self as usize
    }
}
