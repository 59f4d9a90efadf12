//! The table of mnemonics. `conditions` has those that end in a condition code.

use iced_x86::Code::{self, *};

pub struct MnemonicEntry {
    /// The spellings in any syntax, without AT&T's size suffix, separated by spaces.
    pub names: &'static str,
    /// One form of the instruction. The decoder's tables give its flags.
    pub code: Code,
    /// The sentence template for one instruction. `{0}` is the destination and `{1}` the source; `actions` defines
    /// the other placeholders, and replaces the template for some forms.
    pub template: &'static str,
    /// The definition of the mnemonic, independent of its operands and their size.
    pub definition: &'static str,
}

pub fn find_entry(name: &str) -> Option<&'static MnemonicEntry> {
    MNEMONICS.iter().find(|entry| entry.names.split(' ').any(|spelling| spelling == name))
}

const fn create_entry(
    names: &'static str,
    code: Code,
    template: &'static str,
    definition: &'static str,
) -> MnemonicEntry {
    MnemonicEntry { names, code, template, definition }
}

#[rustfmt::skip]
pub const MNEMONICS: &[MnemonicEntry] = &[
    // Data movement.
    create_entry("mov", Mov_rm64_r64, "Copy {1} to {0}.",
        "Copies its source to its destination. At most one of them can be in memory, which is why values so often pass through a register."),
    create_entry("movabs", Mov_r64_imm64, "Put {1} in {0}.",
        "The `mov` that holds a full 64-bit immediate or address. Other instructions hold at most 32 bits, which they sign-extend."),
    create_entry("movzx", Movzx_r64_rm8, "Copy {1} to {0}, with zero extension.",
        "Zero extension: copies 1 or 2 bytes to a wider register, and fills its upper bits with zeros."),
    create_entry("movsx movsxd", Movsx_r64_rm8, "Copy {1} to {0}, with sign extension.",
        "Sign extension: copies 1, 2 or 4 bytes to a wider register, and fills its upper bits with copies of the sign bit."),
    create_entry("lea", Lea_r64_m, "Put {address} in {0}, without reading memory.",
        "Load effective address: computes an address, and keeps the address itself without reading memory. It also serves as an addition whose result can go to a third register."),
    create_entry("xchg", Xchg_rm64_r64, "Exchange {0} and {1}.", "Exchanges its two operands."),
    create_entry("bswap", Bswap_r64, "Reverse the order of the bytes of {0}.", "Reverses the order of a register's bytes."),
    create_entry("push", Push_rm64, "Push {0} on the stack, which moves %rsp down {stack_bytes}.",
        "Subtracts the operand's size from %rsp, and stores the operand at the new %rsp. The size is 8 bytes, or 2 for a 16-bit operand."),
    create_entry("pop", Pop_rm64, "Pop the top of the stack into {0}, which moves %rsp up {stack_bytes}.",
        "Loads its operand from the address in %rsp, and adds the operand's size to %rsp. The size is 8 bytes, or 2 for a 16-bit operand."),
    create_entry("pushf pushfq", Pushfq, "Push the flags on the stack, which moves %rsp down {stack_bytes}.", "Pushes the flags register."),
    create_entry("popf popfq", Popfq, "Pop the top of the stack into the flags, which moves %rsp up {stack_bytes}.", "Pops the flags register."),

    // Sign extension of the accumulator.
    create_entry("cbtw cbw", Cbw, "Sign-extend %al to %ax.", "Sign extension of %al to %ax, which is the dividend of an 8-bit `idiv`."),
    create_entry("cwtl cwde", Cwde, "Sign-extend %ax to %eax. The upper half of %rax becomes 0.", "Sign extension of %ax to %eax."),
    create_entry("cltq cdqe", Cdqe, "Sign-extend %eax to %rax.", "Sign extension of %eax to %rax."),
    create_entry("cwtd cwd", Cwd, "Sign-extend %ax to %dx:%ax, the dividend of a 16-bit idiv.",
        "Sign extension of %ax to %dx:%ax, which is the dividend of a 16-bit `idiv`: fills %dx with copies of the sign bit of %ax."),
    create_entry("cltd cdq", Cdq, "Sign-extend %eax to %edx:%eax, the dividend of a 32-bit idiv.",
        "Sign extension of %eax to %edx:%eax, which is the dividend of a 32-bit `idiv`: fills %edx with copies of the sign bit of %eax."),
    create_entry("cqto cqo", Cqo, "Sign-extend %rax to %rdx:%rax, the dividend of a 64-bit idiv.",
        "Sign extension of %rax to %rdx:%rax, which is the dividend of a 64-bit `idiv`: fills %rdx with copies of the sign bit of %rax."),

    // Integer arithmetic.
    create_entry("add", Add_rm64_r64, "Add {1} to {0}.", "Adds its source to its destination."),
    create_entry("sub", Sub_rm64_r64, "Subtract {1} from {0}.",
        "Subtracts its source from its destination. On %rsp it allocates stack space, because the stack grows toward lower addresses."),
    create_entry("adc", Adc_rm64_r64, "Add {1} and CF to {0}.",
        "Add with carry: adds its source and CF to its destination, which is how numbers wider than a register are added."),
    create_entry("sbb", Sbb_rm64_r64, "Subtract {1} and CF from {0}.", "Subtract with borrow: subtracts its source and CF from its destination."),
    create_entry("inc", Inc_rm64, "Add 1 to {0}.", "Adds 1 to its operand. Unlike `add`, it preserves CF."),
    create_entry("dec", Dec_rm64, "Subtract 1 from {0}.", "Subtracts 1 from its operand. Unlike `sub`, it preserves CF."),
    create_entry("neg", Neg_rm64, "Negate {0}.", "Two's complement negation: subtracts its operand from 0. The most negative number stays as it is."),
    create_entry("imul", Imul_r64_rm64, "Multiply {0} by {1}.",
        "Signed multiplication. With two or three operands, the product is truncated to the destination's size. With one operand of 8, 4, 2 or 1 bytes, it multiplies %rax, %eax, %ax or %al, and the whole product goes to %rdx:%rax, %edx:%eax, %dx:%ax or %ax."),
    create_entry("mul", Mul_rm64, "Multiply {low} by {0}, as unsigned numbers: the product goes to {high}:{low}.",
        "Unsigned multiplication. An operand of 8, 4, 2 or 1 bytes multiplies %rax, %eax, %ax or %al, and the whole product goes to %rdx:%rax, %edx:%eax, %dx:%ax or %ax."),
    create_entry("idiv", Idiv_rm64, "Divide {high}:{low} by {0}, as signed numbers: the quotient goes to {low}, and the remainder to {high}.",
        "Signed division, rounding toward zero. An operand of 8, 4, 2 or 1 bytes divides %rdx:%rax, %edx:%eax, %dx:%ax or %ah:%al. The quotient replaces the low half, and the remainder the high half. It extends nothing, so a program runs `cqto`, `cltd`, `cwtd` or `cbtw` first. It traps if the divisor is zero or the quotient does not fit."),
    create_entry("div", Div_rm64, "Divide {high}:{low} by {0}, as unsigned numbers: the quotient goes to {low}, and the remainder to {high}.",
        "Unsigned division. An operand of 8, 4, 2 or 1 bytes divides %rdx:%rax, %edx:%eax, %dx:%ax or %ah:%al. The quotient replaces the low half, and the remainder the high half. It clears nothing, so a program must zero the high half first if its dividend is only the low half. It traps if the divisor is zero or the quotient does not fit."),
    create_entry("cmp", Cmp_rm64_r64, "Compare {0} with {1}; only the flags change.",
        "Computes destination minus source for the flags, and discards the difference. In AT&T syntax, `cmp b, a` then `jl` jumps if a < b."),

    // Bits.
    create_entry("and", And_rm64_r64, "Keep only the bits of {0} that are set in {1}.", "Bitwise and: keeps the bits that are set in both operands."),
    create_entry("or", Or_rm64_r64, "Set the bits of {0} that are set in {1}.", "Bitwise or: sets the bits that are set in either operand."),
    create_entry("xor", Xor_rm64_r64, "Flip the bits of {0} that are set in {1}.",
        "Bitwise exclusive or: sets the bits in which the operands differ. A register xor-ed with itself is zero, in fewer bytes than a `mov`."),
    create_entry("not", Not_rm64, "Flip every bit of {0}.", "Bitwise complement: flips every bit of its operand."),
    create_entry("test", Test_rm64_r64, "Test whether {0} and {1} have a set bit in common; only the flags change.",
        "Computes the bitwise and of its operands for the flags, and discards it. Testing a register against itself compares it with zero."),
    create_entry("shl sal", Shl_rm64_CL, "Shift {0} left by {1}, filling with zeros.",
        "Left shift: fills with zeros, which multiplies by a power of two. A count of 0 preserves the flags, and a count of 1 also defines OF."),
    create_entry("sar", Sar_rm64_CL, "Shift {0} right by {1}, filling with its sign bit (an arithmetic shift).",
        "Arithmetic shift right: fills with copies of the sign bit, which divides a signed number by a power of two, rounding down. A count of 0 preserves the flags, and a count of 1 also defines OF."),
    create_entry("shr", Shr_rm64_CL, "Shift {0} right by {1}, filling with zeros (a logical shift).",
        "Logical shift right: fills with zeros, which divides an unsigned number by a power of two. A count of 0 preserves the flags, and a count of 1 also defines OF."),
    create_entry("rol", Rol_rm64_CL, "Rotate {0} left by {1}.",
        "Rotate left: the bits that leave at the top enter at the bottom. A count of 0 preserves the flags, and a count of 1 also defines OF."),
    create_entry("ror", Ror_rm64_CL, "Rotate {0} right by {1}.",
        "Rotate right: the bits that leave at the bottom enter at the top. A count of 0 preserves the flags, and a count of 1 also defines OF."),
    create_entry("bt", Bt_rm64_r64, "Copy bit number {1} of {0} to CF.", "Bit test: copies one bit of its destination to CF."),
    create_entry("popcnt", Popcnt_r64_rm64, "Put the number of set bits of {1} in {0}.", "Population count: counts the set bits of its source."),

    // Control flow.
    create_entry("jmp", Jmp_rm64, "Jump to {0}.",
        "Unconditional jump. A jump to another function is a tail call: that function returns directly to this one's caller."),
    create_entry("call", Call_rm64, "Push the return address, and jump to {0}.",
        "Pushes the address of the next instruction, and jumps. The System V ABI requires %rsp to be a multiple of 16 just before a call, because some instructions fault on data that is not 16-byte aligned."),
    create_entry("ret", Retnq, "Pop the return address, and jump there.",
        "Pops the return address that `call` pushed, and jumps there. By convention an integer result is in %rax, and a double in %xmm0."),
    create_entry("leave", Leaveq, "Epilogue: copy %rbp to %rsp, which frees the frame, then pop the caller's %rbp.",
        "The epilogue of a function with a frame pointer: copies %rbp to %rsp, then pops the caller's %rbp."),
    create_entry("loop", Loop_rel8_64_RCX, "Subtract 1 from %rcx, and jump to {0} unless %rcx is now 0.",
        "Subtracts 1 from %rcx, and jumps unless %rcx is then zero."),
    create_entry("syscall", Syscall, "Make the system call whose number is in %rax. The result goes to %rax, and %rcx and %r11 are overwritten.",
        "Enters the kernel. On Linux the call's number is in %rax, its arguments are in %rdi, %rsi, %rdx, %r10, %r8 and %r9, and its result goes to %rax. The instruction overwrites %rcx with the return address and %r11 with the flags."),
    create_entry("nop", Nopd, "Do nothing.", "Does nothing. The assembler uses it to pad code to an alignment."),
    create_entry("endbr64", Endbr64, "Mark a valid target of an indirect jump or call.",
        "Marks a valid target of an indirect jump or call, for CPUs that check. It has no other effect."),
    create_entry("ud2", Ud2, "Raise an invalid-opcode exception.", "Raises an invalid-opcode exception on purpose, which Linux delivers as SIGILL."),
    create_entry("int3", Int3, "Raise a breakpoint exception.", "Raises a breakpoint exception, which Linux delivers as SIGTRAP."),

    // Flags.
    create_entry("clc", Clc, "Clear CF.", "Clears the carry flag."),
    create_entry("stc", Stc, "Set CF.", "Sets the carry flag."),
    create_entry("cmc", Cmc, "Flip CF.", "Complements the carry flag."),
    create_entry("cld", Cld, "Clear DF, so that string instructions advance to higher addresses.", "Clears the direction flag, so that string instructions advance to higher addresses."),
    create_entry("std", Std, "Set DF, so that string instructions advance to lower addresses.", "Sets the direction flag, so that string instructions advance to lower addresses."),

    // String instructions.
    create_entry("movs", Movsb_m8_m8, "Copy {element} at %rsi to the address in %rdi, then advance both registers {advance}.",
        "String move: copies one element from the address in %rsi to the address in %rdi, then advances both by its size."),
    create_entry("stos", Stosb_m8_AL, "Copy {low} to {element} at %rdi, then advance %rdi {advance}.",
        "String store: stores %al, %ax, %eax or %rax at the address in %rdi, then advances %rdi by that size."),
    create_entry("lods", Lodsb_AL_m8, "Copy {element} at %rsi to {low}, then advance %rsi {advance}.",
        "String load: loads %al, %ax, %eax or %rax from the address in %rsi, then advances %rsi by that size."),
    create_entry("scas", Scasb_AL_m8, "Compare {low} with {element} at %rdi, then advance %rdi {advance}.",
        "String scan: compares %al, %ax, %eax or %rax with the element at the address in %rdi, then advances %rdi by its size."),
    create_entry("cmps", Cmpsb_m8_m8, "Compare {element} at %rsi with {element} at %rdi, then advance both registers {advance}.",
        "String compare: compares the element at the address in %rsi with that at %rdi, then advances both by its size."),

    // SSE.
    create_entry("movsd", Movsd_xmm_xmmm64, "Copy {1} to {0}.",
        "With an %xmm operand: copies one double (8 bytes). A load zeroes the rest of the register, and a copy between registers preserves it."),
    create_entry("movss", Movss_xmm_xmmm32, "Copy {1} to {0}.",
        "Copies one float (4 bytes). A load zeroes the rest of the %xmm register, and a copy between registers preserves it."),
    create_entry("movq", Movq_rm64_xmm, "Copy {1} to {0}.", "With an %xmm operand: copies 8 bytes unconverted, and zeroes the rest of an %xmm destination."),
    create_entry("movd", Movd_rm32_xmm, "Copy {1} to {0}.", "Copies 4 bytes, unconverted, to or from an %xmm register, and zeroes the rest of an %xmm destination."),
    create_entry("movapd movaps movdqa", Movapd_xmm_xmmm128, "Copy {1} to {0}.", "Copies all 16 bytes of an %xmm register. A memory operand must be 16-byte aligned."),
    create_entry("movupd movups movdqu", Movupd_xmm_xmmm128, "Copy {1} to {0}.", "Copies all 16 bytes of an %xmm register. A memory operand may have any alignment."),
    create_entry("addsd", Addsd_xmm_xmmm64, "Add {1} to {0}, as doubles.", "Adds its source to its destination, as doubles."),
    create_entry("subsd", Subsd_xmm_xmmm64, "Subtract {1} from {0}, as doubles.", "Subtracts its source from its destination, as doubles."),
    create_entry("mulsd", Mulsd_xmm_xmmm64, "Multiply {0} by {1}, as doubles.", "Multiplies its destination by its source, as doubles."),
    create_entry("divsd", Divsd_xmm_xmmm64, "Divide {0} by {1}, as doubles.", "Divides its destination by its source, as doubles."),
    create_entry("sqrtsd", Sqrtsd_xmm_xmmm64, "Put the square root of {1} in {0}, as doubles.", "Computes the square root of a double."),
    create_entry("addss", Addss_xmm_xmmm32, "Add {1} to {0}, as floats.", "Adds its source to its destination, as 4-byte floats."),
    create_entry("subss", Subss_xmm_xmmm32, "Subtract {1} from {0}, as floats.", "Subtracts its source from its destination, as 4-byte floats."),
    create_entry("mulss", Mulss_xmm_xmmm32, "Multiply {0} by {1}, as floats.", "Multiplies its destination by its source, as 4-byte floats."),
    create_entry("divss", Divss_xmm_xmmm32, "Divide {0} by {1}, as floats.", "Divides its destination by its source, as 4-byte floats."),
    create_entry("xorpd xorps pxor", Xorpd_xmm_xmmm128, "Flip the bits of {0} that are set in {1}.",
        "Bitwise exclusive or of 16 bytes. An %xmm register xor-ed with itself is 0.0."),
    create_entry("ucomisd comisd", Ucomisd_xmm_xmmm64, "Compare {0} with {1}, as doubles; only the flags change.",
        "Compares two doubles, with the result in ZF and CF as for unsigned integers. If either is a NaN, ZF, CF and PF are all 1."),
    create_entry("cmpeqsd", Cmpsd_xmm_xmmm64_imm8, "",
        "Fills the low 8 bytes of its destination with ones if two doubles are equal, and otherwise with zeros."),
    create_entry("cvtsi2sd", Cvtsi2sd_xmm_rm64, "Convert {1} from a signed integer to a double, in {0}.", "Converts a signed integer of 4 or 8 bytes to a double."),
    create_entry("cvttsd2si", Cvttsd2si_r64_xmmm64, "Convert {1} from a double to a signed integer, in {0}, rounding toward zero.",
        "Converts a double to a signed integer, rounding toward zero. A NaN or a value out of range gives the most negative integer."),
    create_entry("cvtss2sd", Cvtss2sd_xmm_xmmm32, "Convert {1} from a float to a double, in {0}.", "Converts a 4-byte float to a double."),
    create_entry("cvtsd2ss", Cvtsd2ss_xmm_xmmm64, "Convert {1} from a double to a float, in {0}.", "Converts a double to a 4-byte float."),
];
