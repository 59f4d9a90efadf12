//! The interpreter's array heap, and the undo journal of an input's changes to it.
//!
//! Each array occupies a slot. Its handle has the slot index in the low 32 bits and a generation counter in
//! the high 32 bits, so a dangling handle never aliases a later array.
//!
//! An input journals a slot, or a page of an older array, on its first write to it. The cost is therefore
//! proportional to the pages written, regardless of array size and iteration count.

use super::runtime_error::RuntimeError;
use crate::compiler::runtime_abi::{ARRAY_OVERHEAD_BYTES, MAX_DISPLAYED_ELEMENTS};
use std::mem;

/// An untagged value.
pub type Word = i64;

const PAGE_WORDS: usize = 512;
const GENERATION_INCREMENT: Word = 1 << 32;

pub struct Heap {
    slots: Vec<ArraySlot>,
    allocator: AllocatorState,
    limit: u64,
    /// The sequence number of the current input, starting at 1.
    input_number: u64,
    journal: Journal,
}

#[derive(Clone, Copy, Default)]
struct AllocatorState {
    bytes_in_use: u64,
    first_free: Option<u32>,
}

#[derive(Default)]
struct ArraySlot {
    /// The handle of the current array or, in a free slot, of the next array.
    handle: Word,
    elements: Box<[Word]>,
    next_free: Option<u32>,
    /// The number of the input that last allocated or freed this slot.
    changed_by: u64,
    /// For each page, the number of the input that last journaled it. Allocated on first use.
    saved_by: Box<[u64]>,
}

#[derive(Default)]
pub struct Journal {
    slot_count: usize,
    allocator: AllocatorState,
    entries: Vec<JournalEntry>,
}

enum JournalEntry {
    Slot { slot_index: usize, slot: ArraySlot },
    Page { slot_index: usize, start: usize, words: Box<[Word]> },
}

impl Heap {
    pub fn new(limit: u64) -> Heap {
        Heap {
            slots: Vec::new(),
            allocator: AllocatorState::default(),
            limit,
            input_number: 1,
            journal: Journal::default(),
        }
    }

    pub fn create_array(&mut self, size: Word) -> Result<Word, RuntimeError> {
        let length = usize::try_from(size).map_err(|_| RuntimeError::NegativeSize(size))?;
        if compute_array_bytes(length) > self.limit - self.allocator.bytes_in_use {
            return Err(RuntimeError::HeapLimitExceeded { limit: self.limit });
        }
        let elements = allocate_zeroed(length)?;
        let slot_index = self.find_free_slot()?;
        let ArraySlot { handle, next_free, .. } = self.slots[slot_index];
        self.allocator = AllocatorState {
            bytes_in_use: self.allocator.bytes_in_use + compute_array_bytes(length),
            first_free: next_free,
        };
        self.replace_slot(slot_index, ArraySlot { handle, elements, ..ArraySlot::default() });
        Ok(handle)
    }

    fn find_free_slot(&mut self) -> Result<usize, RuntimeError> {
        if let Some(slot_index) = self.allocator.first_free {
            return Ok(slot_index as usize);
        }
        let byte_count = (self.slots.len() + 1) * size_of::<ArraySlot>();
        let slot_index =
            u32::try_from(self.slots.len()).map_err(|_| RuntimeError::OutOfMemory { byte_count })?;
        self.slots.try_reserve(1).map_err(|_| RuntimeError::OutOfMemory { byte_count })?;
        self.slots.push(ArraySlot {
            handle: GENERATION_INCREMENT + Word::from(slot_index),
            ..ArraySlot::default()
        });
        Ok(slot_index as usize)
    }

    pub fn delete_array(&mut self, array: Word) -> Result<(), RuntimeError> {
        self.allocator.bytes_in_use -= compute_array_bytes(self.get_elements(array)?.len());
        let slot_index = get_slot_index(array);
        // A slot whose generation counter overflows is never reused.
        let free_slot =
            array.checked_add(GENERATION_INCREMENT).map_or_else(ArraySlot::default, |handle| ArraySlot {
                handle,
                next_free: self.allocator.first_free.replace(slot_index as u32),
                ..ArraySlot::default()
            });
        self.replace_slot(slot_index, free_slot);
        Ok(())
    }

    fn replace_slot(&mut self, slot_index: usize, new: ArraySlot) {
        let slot =
            mem::replace(&mut self.slots[slot_index], ArraySlot { changed_by: self.input_number, ..new });
        if slot.changed_by != self.input_number && slot_index < self.journal.slot_count {
            self.journal.entries.push(JournalEntry::Slot { slot_index, slot });
        }
    }

    #[inline]
    pub fn get_elements(&self, array: Word) -> Result<&[Word], RuntimeError> {
        match self.slots.get(get_slot_index(array)) {
            Some(slot) if slot.handle == array => Ok(&slot.elements),
            _ => Err(RuntimeError::DeletedArray),
        }
    }

    #[inline]
    pub fn get_element(&self, array: Word, index: Word) -> Result<Word, RuntimeError> {
        let elements = self.get_elements(array)?;
        match usize::try_from(index).ok().and_then(|index| elements.get(index)) {
            Some(&element) => Ok(element),
            None => Err(RuntimeError::IndexOutOfBounds { index, length: elements.len() }),
        }
    }

    #[inline]
    pub fn set_element(&mut self, array: Word, index: Word, value: Word) -> Result<(), RuntimeError> {
        self.get_element(array, index)?;
        let slot_index = get_slot_index(array);
        let index = index as usize;
        let slot = &self.slots[slot_index];
        let page = index / PAGE_WORDS;
        if slot.changed_by != self.input_number && slot.saved_by.get(page) != Some(&self.input_number) {
            self.save_page(slot_index, page)?;
        }
        self.slots[slot_index].elements[index] = value;
        Ok(())
    }

    #[cold]
    fn save_page(&mut self, slot_index: usize, page: usize) -> Result<(), RuntimeError> {
        let ArraySlot { elements, saved_by, .. } = &mut self.slots[slot_index];
        if saved_by.is_empty() {
            *saved_by = allocate_zeroed(elements.len().div_ceil(PAGE_WORDS))?;
        }
        let start = page * PAGE_WORDS;
        let mut words = allocate_zeroed(PAGE_WORDS.min(elements.len() - start))?;
        words.copy_from_slice(&elements[start..elements.len().min(start + PAGE_WORDS)]);
        self.journal.entries.push(JournalEntry::Page { slot_index, start, words });
        saved_by[page] = self.input_number;
        Ok(())
    }

    /// Ends the current input, and returns its undo journal.
    pub fn take_journal(&mut self) -> Journal {
        self.input_number += 1;
        let empty = Journal { slot_count: self.slots.len(), allocator: self.allocator, entries: Vec::new() };
        mem::replace(&mut self.journal, empty)
    }

    pub fn roll_back(&mut self, journal: Journal) {
        for entry in journal.entries.into_iter().rev() {
            match entry {
                JournalEntry::Slot { slot_index, slot } => self.slots[slot_index] = slot,
                JournalEntry::Page { slot_index, start, words } => {
                    self.slots[slot_index].elements[start..][..words.len()].copy_from_slice(&words);
                }
            }
        }
        self.slots.truncate(journal.slot_count);
        self.slots.shrink_to(2 * journal.slot_count);
        self.allocator = journal.allocator;
        self.journal = Journal { entries: Vec::new(), ..journal };
    }

    pub fn format_array(&self, array: Word) -> String {
        let Ok(elements) = self.get_elements(array) else { return "<deleted array>".into() };
        let mut shown: Vec<String> =
            elements.iter().take(MAX_DISPLAYED_ELEMENTS).map(Word::to_string).collect();
        if elements.len() > MAX_DISPLAYED_ELEMENTS {
            shown.push(format!("… {} more", elements.len() - MAX_DISPLAYED_ELEMENTS));
        }
        format!("[{}]", shown.join(", "))
    }
}

fn get_slot_index(array: Word) -> usize {
    array as u32 as usize
}

fn compute_array_bytes(length: usize) -> u64 {
    (length as u64).saturating_mul(size_of::<Word>() as u64).saturating_add(ARRAY_OVERHEAD_BYTES)
}

/// Unlike `vec![0; length]`, this returns an error instead of aborting when allocation fails.
fn allocate_zeroed<T: bytemuck::Zeroable>(length: usize) -> Result<Box<[T]>, RuntimeError> {
    let byte_count = length.saturating_mul(size_of::<T>());
    bytemuck::try_zeroed_slice_box(length).map_err(|()| RuntimeError::OutOfMemory { byte_count })
}
