//! The map from the lines of a listing to the bytes that the assembler produced for them.
//!
//! Only the assembler knows the length of a jump, so the map is built from the linked object. A generated line is
//! at most one instruction, so its length is decoded. A hand-written line may expand to anything, so `handwritten`
//! has the assembler record its extent.

use super::{Directive, LineRole, Listing, MachineInstruction, Section, Statement};
use object::read::elf::ElfFile64;
use object::{LittleEndian, Object, ObjectSection};
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A linked ELF file.
pub struct ObjectFile<'a> {
    file: ElfFile64<'a, LittleEndian>,
    /// The contents of the text section.
    pub text: &'a [u8],
    text_address: u64,
}

impl<'a> ObjectFile<'a> {
    /// `None` unless `image` is an ELF file with a text section.
    pub fn from_image(image: &'a [u8]) -> Option<Self> {
        let file = ElfFile64::parse(image).ok()?;
        let section = file.section_by_name(".text")?;
        let (text, text_address) = (section.data().ok()?, section.address());
        Some(ObjectFile { file, text, text_address })
    }

    pub fn find_section_data(&self, name: &str) -> Option<&'a [u8]> {
        self.file.section_by_name(name)?.data().ok()
    }

    /// The offset of `address` in the text section, whose end counts as inside it.
    pub fn find_text_offset(&self, address: u64) -> Option<usize> {
        Some(address.checked_sub(self.text_address)? as usize).filter(|&offset| offset <= self.text.len())
    }

    /// The initial contents of `addresses`. `None` in a section such as `.bss`, which has no bytes in the file.
    pub fn find_data(&self, addresses: Range<u64>) -> Option<&'a [u8]> {
        let length = addresses.end.checked_sub(addresses.start).filter(|&length| length > 0)?;
        let mut loaded_sections = self.file.sections().filter(|section| section.address() != 0);
        loaded_sections.find_map(|section| section.data_range(addresses.start, length).ok()?)
    }

    /// Builds the map from one item for each line: its range of the text section, and its bytes in a data section.
    pub fn map_lines(&self, lines: impl IntoIterator<Item = (Range<usize>, Option<Vec<u8>>)>) -> MachineCode {
        let mut data = FxHashMap::default();
        let ranges = lines.into_iter().enumerate().map(|(line_index, (range, line_data))| {
            data.extend(line_data.map(|bytes| (line_index, bytes)));
            range
        });
        let ranges = ranges.collect();
        MachineCode { text: self.text.into(), text_address: self.text_address, ranges, data }
    }
}

pub struct MachineCode {
    text: Vec<u8>,
    text_address: u64,
    /// For each line, its range of `text`. The ranges are sorted, and only hand-written assembly has gaps between them.
    ranges: Vec<Range<usize>>,
    /// The bytes of each line that defines the user's data, keyed by line index.
    data: FxHashMap<usize, Vec<u8>>,
}

impl MachineCode {
    /// `None` unless the text section of `image` is exactly the code of the generated `listing`.
    /// `measure_instruction` returns the length of the first instruction of its argument.
    pub fn from_listing<I: MachineInstruction>(
        listing: &Listing<I>,
        image: &[u8],
        measure_instruction: fn(&[u8]) -> Option<usize>,
    ) -> Option<MachineCode> {
        let object = ObjectFile::from_image(image)?;
        let mut section = Section::Text;
        let mut offset = 0_usize;
        let mut lines = Vec::with_capacity(listing.lines.len());
        for line in &listing.lines {
            let (start, mut data) = (offset, None);
            match &line.statement {
                Statement::Directive(Directive::Section(next)) => section = *next,
                Statement::Directive(Directive::Quad(value)) if line.role == LineRole::Body => {
                    data = Some(value.to_le_bytes().into());
                }
                _ if section != Section::Text => {}
                Statement::Directive(Directive::Align(bytes)) => {
                    offset = offset.next_multiple_of(*bytes as usize)
                }
                Statement::Instruction(_) => offset += measure_instruction(object.text.get(offset..)?)?,
                _ => {}
            }
            lines.push((start..offset, data));
        }
        (offset == object.text.len()).then(|| object.map_lines(lines))
    }

    /// The whole text section, including any bytes that belong to no line.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    /// The address of the text section, relative to the object's load address.
    pub fn text_address(&self) -> u64 {
        self.text_address
    }

    /// The offset in the text section at which the line at `line_index` starts.
    pub fn get_offset(&self, line_index: usize) -> usize {
        self.ranges[line_index].start
    }

    /// Empty for a label, and for a line outside the text section.
    pub fn get_bytes(&self, line_index: usize) -> &[u8] {
        &self.text[self.ranges[line_index].clone()]
    }

    /// `None` unless the line at `line_index` defines the user's data.
    pub fn get_data(&self, line_index: usize) -> Option<&[u8]> {
        self.data.get(&line_index).map(Vec::as_slice)
    }

    /// The index of the line that contains the byte at `offset` in the text section.
    pub fn find_line(&self, offset: usize) -> Option<usize> {
        let line_index = self.ranges.partition_point(|range| range.end <= offset);
        self.ranges.get(line_index)?.contains(&offset).then_some(line_index)
    }

    /// A copy of the text section in which `byte` replaces every byte that belongs to a line.
    pub fn mask_line_bytes(&self, byte: u8) -> Vec<u8> {
        let mut text = self.text.clone();
        self.ranges.iter().for_each(|range| text[range.clone()].fill(byte));
        text
    }
}
