//! Moves and operand legalization.
//!
//! An instruction has at most one memory operand, and an immediate has at most 32 bits. Any other operand is first
//! moved to a scratch register. `-O0` has three of those, and optimized code has one.

use super::emitter::{Emitter, emit};
use crate::compiler::codegen::{ModuleSymbols, sequentialize_moves};
use crate::compiler::ir::{self, ValueType, Var};
use crate::compiler::isa::x86_64::calling_convention::{FLOAT_SCRATCH, SCRATCH};
use crate::compiler::isa::x86_64::instruction::Mnemonic::*;
use crate::compiler::isa::x86_64::instruction::{Address, Operand};
use crate::compiler::isa::x86_64::register::Register::{self, Rax, Rcx, Rdx};

impl Emitter<'_> {
    /// `index` is 0, 1 or 2. In optimized code, all three are the same register.
    pub fn get_scratch(&self, index: usize) -> Register {
        if self.frame.is_unoptimized { [Rax, Rcx, Rdx][index] } else { SCRATCH }
    }

    /// A scratch register of the register class of `var`.
    pub fn get_scratch_register_for(&self, var: Var) -> Register {
        if self.function.variables[var].value_type == ValueType::Float {
            FLOAT_SCRATCH
        } else {
            self.get_scratch(0)
        }
    }

    /// The machine operand for an IR `operand`. For a variable that is never read, it is a scratch register.
    pub fn get_operand(&self, operand: impl Into<ir::Operand>) -> Operand {
        match (operand.into(), &self.folded_load) {
            (ir::Operand::Var(var), Some((loaded, address))) if var == *loaded => address.clone().into(),
            (ir::Operand::Var(var), _) => self.frame.locations[var]
                .map_or(self.get_scratch_register_for(var).into(), |location| {
                    self.frame.get_operand(location, self.stack_depth)
                }),
            (ir::Operand::Literal(id), _) => Address::Relative(self.symbols.get_literal_label(id)).into(),
            (ir::Operand::Float(bits), _) => Address::Relative(ModuleSymbols::get_float_label(bits)).into(),
            (constant, _) => {
                Operand::Immediate(constant.as_constant().expect("every other operand is a constant"))
            }
        }
    }

    /// May clobber the flags, because it zeroes a register with `xor`.
    pub fn emit_move(&mut self, source: impl Into<Operand>, destination: impl Into<Operand>) {
        match (source.into(), destination.into()) {
            (Operand::Immediate(0), Operand::Register(register, _))
                if !self.frame.is_unoptimized && !register.is_float() =>
            {
                emit!(self, Xor, register.to_low_half(), register.to_low_half());
            }
            (source, destination) => self.emit_move_preserving_flags(source, destination),
        }
    }

    pub fn emit_move_preserving_flags(&mut self, source: Operand, destination: Operand) {
        let is_optimized = !self.frame.is_unoptimized;
        match (&source, &destination) {
            _ if source == destination => {}
            // An integer immediate is moved to a float variable only as a placeholder, on a path that never reads it.
            (Operand::Immediate(_), _) if destination.is_float() => {
                emit!(self, Xorpd, destination.clone(), destination)
            }
            _ if source.is_float() && destination.is_float() => emit!(self, Movapd, source, destination),
            _ if source.is_float() || destination.is_float() => emit!(self, Movsd, source, destination),
            // A 32-bit move zero-extends, and has a shorter encoding.
            (&Operand::Immediate(0..=0x7fff_ffff), &Operand::Register(register, _)) if is_optimized => {
                emit!(self, Mov, source, register.to_low_half());
            }
            (_, Operand::Register(..)) if source.is_wide() => emit!(self, Movabs, source, destination),
            // The address of `destination` uses the only scratch register, so the value goes through the stack.
            (Operand::Memory(_), Operand::Memory(_))
                if is_optimized && destination.uses_register(self.get_scratch(0)) =>
            {
                emit!(self, Push, source);
                emit!(self, Pop, destination);
            }
            (_, Operand::Memory(_)) if source.is_wide() || source.is_memory() => {
                let scratch =
                    self.get_scratch(if destination.uses_register(self.get_scratch(0)) { 2 } else { 0 });
                self.emit_move_preserving_flags(source, scratch.into());
                emit!(self, Mov, scratch, destination);
            }
            _ => emit!(self, Mov, source, destination),
        }
    }

    /// `moves` are pairs of source and destination. A destination in memory must not also be a source.
    pub fn emit_parallel_move(&mut self, moves: Vec<(Operand, Operand)>) {
        // All the sizes of a register are one location.
        let get_location = |operand: &Operand| operand.as_register().ok_or_else(|| operand.clone());
        let get_temporary = |source: &Operand| if source.is_float() { FLOAT_SCRATCH } else { SCRATCH }.into();
        for (source, destination) in sequentialize_moves(moves, get_location, get_temporary) {
            self.emit_move(source, destination);
        }
    }

    /// Returns the register of `operand`. If it has none, moves it to `scratch` and returns that.
    pub fn load_into_register(&mut self, operand: ir::Operand, scratch: Register) -> Register {
        let source = self.get_operand(operand);
        source.as_register().unwrap_or_else(|| {
            self.emit_move(source, scratch);
            scratch
        })
    }

    /// `operand` as a register, a memory operand or a 32-bit immediate.
    pub fn legalize_source_operand(&mut self, operand: ir::Operand) -> Operand {
        let source = self.get_operand(operand);
        if source.is_wide() { self.load_into_register(operand, self.get_scratch(1)).into() } else { source }
    }

    /// The register in which to compute `result`: its own if it has one, and otherwise a scratch register.
    pub fn get_result_register(&self, result: Var) -> Register {
        self.get_operand(result).as_register().unwrap_or(self.get_scratch_register_for(result))
    }

    /// Moves `register` to the location of `result`, unless `result` is never read.
    pub fn store_result(&mut self, register: Register, result: Var) {
        if self.frame.locations[result].is_some() {
            self.emit_move(register, self.get_operand(result));
        }
    }
}
