//! Looks over the counts and sizes in a 7z header.
//!
//! The crate reserves memory for whatever a header claims, and a failure to get it would end the process.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use lzma_rust2::{Lzma2Reader, LzmaReader};
use sevenz_rust2::EncoderMethod;

use super::Fault;
use crate::store::archive::plan::MOST_ENTRIES;

const START_LENGTH: u64 = 32;
/// Enough for the names of the most entries.
const LARGEST: u64 = 64 << 20;
const MOST_CODERS: u64 = 32;

const END: u8 = 0;
const HEADER: u8 = 1;
const PROPERTIES: u8 = 2;
const STREAMS: u8 = 4;
const FILES: u8 = 5;
const PACKED: u8 = 6;
const BLOCKS: u8 = 7;
const SUBSTREAMS: u8 = 8;
const SIZES: u8 = 9;
const CHECKSUMS: u8 = 10;
const COUNTS: u8 = 13;
const ENCODED_HEADER: u8 = 23;

type Result<T> = std::result::Result<T, Fault>;

pub fn check(mut file: &File) -> Result<()> {
    let start = read_exactly(file, START_LENGTH)?;
    let [offset, size] = [12, 20].map(|place| little_endian(&start[place..place + 8]));
    let mut seek = move |offset: u64| {
        file.seek(SeekFrom::Start(START_LENGTH.saturating_add(offset))).map(|_| file).map_err(|_| invalid())
    };
    let mut bytes = read_exactly(seek(offset)?, size)?;
    if let Some(mut encoded) = bytes.strip_prefix(&[ENCODED_HEADER]).map(Header) {
        let Streams { offset, coders, size } = encoded.streams()?;
        let packed = BufReader::new(seek(offset)?);
        bytes = match coders[..] {
            _ if coders.iter().any(|coder| coder.0 == EncoderMethod::ID_AES256_SHA256) => {
                Err(Fault::Password)
            }
            [(EncoderMethod::ID_COPY, _)] => read_exactly(packed, size),
            [(EncoderMethod::ID_LZMA2, _)] => {
                read_exactly(Lzma2Reader::new(packed, LARGEST as u32, None), size)
            }
            [(EncoderMethod::ID_LZMA, &[properties, ..])] => {
                let reader = LzmaReader::new_with_props(packed, size, properties, LARGEST as u32, None);
                read_exactly(reader.map_err(Fault::damaged)?, size)
            }
            _ => Err(Fault::Unsupported("the method of its header".into())),
        }?;
    }
    Header(&bytes).check()
}

fn invalid() -> Fault {
    Fault::damaged("its list of files is missing or makes no sense")
}

fn read_exactly(source: impl Read, size: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let read = (size <= LARGEST).then(|| io::copy(&mut source.take(size), &mut bytes).ok()).flatten();
    if read == Some(size) { Ok(bytes) } else { Err(invalid()) }
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// Where the packed data starts; the method and properties of each coder; the largest size that one gives.
#[derive(Default)]
struct Streams<'a> {
    offset: u64,
    coders: Vec<(&'a [u8], &'a [u8])>,
    size: u64,
}

/// What is still to be read.
struct Header<'a>(&'a [u8]);

impl<'a> Header<'a> {
    fn check(mut self) -> Result<()> {
        self.skips(HEADER).then_some(()).ok_or_else(invalid)?;
        if self.skips(PROPERTIES) {
            while self.take(1)? != [END] {
                self.sized()?;
            }
        }
        if self.skips(STREAMS) {
            self.streams()?;
        }
        if self.skips(FILES) { self.count().map(drop) } else { Ok(()) }
    }

    fn streams(&mut self) -> Result<Streams<'a>> {
        let mut streams = Streams::default();
        if self.skips(PACKED) {
            streams.offset = self.number()?;
            let count = self.count()?;
            if self.skips(SIZES) {
                self.largest_of(count)?;
            }
            self.checksums_and_end(count)?;
        }
        if self.skips(BLOCKS) {
            // Each `take` passes a fixed byte, which the crate checks.
            let blocks = self.take(1).and_then(|_| self.count())?;
            self.take(1)?;
            let outputs = (0..blocks).map(|_| self.block(&mut streams)).sum::<Result<u64>>()?;
            streams.size = self.take(1).and_then(|_| self.largest_of(outputs))?;
            let checked = self.checksums_and_end(blocks)?;
            if self.skips(SUBSTREAMS) {
                self.substreams(blocks, &checked)?;
            }
        }
        self.skips(END).then_some(streams).ok_or_else(invalid)
    }

    /// Returns how many streams its coders give.
    fn block(&mut self, streams: &mut Streams<'a>) -> Result<u64> {
        let (mut inputs, mut outputs) = (0, 0);
        for _ in 0..self.few()? {
            let flags = self.take(1)?[0];
            let method = self.take((flags & 0xF).into())?;
            inputs += if flags & 0x10 != 0 { self.few()? } else { 1 };
            outputs += if flags & 0x10 != 0 { self.few()? } else { 1 };
            streams.coders.push((method, if flags & 0x20 != 0 { self.sized()? } else { &[] }));
        }
        let bonds = outputs.checked_sub(1).filter(|bonds| *bonds < inputs).ok_or_else(invalid)?;
        self.largest_of(2 * bonds + if inputs - bonds > 1 { inputs - bonds } else { 0 })?;
        Ok(outputs)
    }

    /// The files in each block. `checked` tells which blocks have a checksum of their own.
    fn substreams(&mut self, blocks: u64, checked: &[bool]) -> Result<()> {
        let has_counts = self.skips(COUNTS);
        let counts = (0..blocks).map(|_| if has_counts { self.count() } else { Ok(1) });
        let counts = counts.collect::<Result<Vec<_>>>()?;
        if counts.iter().sum::<u64>() > MOST_ENTRIES as u64 {
            return Err(Fault::TooMany);
        }
        if self.skips(SIZES) {
            self.largest_of(counts.iter().map(|count| count.saturating_sub(1)).sum())?;
        }
        let unchecked = counts.iter().zip(checked).filter(|&(&count, &is_checked)| count != 1 || !is_checked);
        self.checksums_and_end(unchecked.map(|(count, _)| count).sum()).map(drop)
    }

    /// Tells which of `count` streams have a checksum.
    fn checksums_and_end(&mut self, count: u64) -> Result<Vec<bool>> {
        let has_any = self.skips(CHECKSUMS);
        let mut checked = vec![has_any; count as usize];
        if has_any {
            if self.take(1)? == [0] {
                let bits = self.take(count.div_ceil(8))?;
                checked = (0..checked.len()).map(|bit| bits[bit / 8] & 0x80 >> (bit % 8) != 0).collect();
            }
            self.take(4 * checked.iter().filter(|is_checked| **is_checked).count() as u64)?;
        }
        self.skips(END).then_some(checked).ok_or_else(invalid)
    }

    fn skips(&mut self, id: u8) -> bool {
        self.0.strip_prefix(&[id]).map(|rest| self.0 = rest).is_some()
    }

    fn take(&mut self, length: u64) -> Result<&'a [u8]> {
        self.0.split_off(..usize::try_from(length).unwrap_or(usize::MAX)).ok_or_else(invalid)
    }

    fn sized(&mut self) -> Result<&'a [u8]> {
        self.number().and_then(|length| self.take(length))
    }

    /// The leading ones of its first byte count the bytes that follow. The rest of that byte is the top.
    fn number(&mut self) -> Result<u64> {
        let first = self.take(1)?[0];
        let length = first.leading_ones();
        let top = (u64::from(first) & 0xFF >> length).checked_shl(8 * length).unwrap_or(0);
        Ok(top | little_endian(self.take(length.into())?))
    }

    fn largest_of(&mut self, count: u64) -> Result<u64> {
        (0..count).try_fold(0, |largest, _| Ok(self.number()?.max(largest)))
    }

    fn count(&mut self) -> Result<u64> {
        Some(self.number()?).filter(|count| *count <= MOST_ENTRIES as u64).ok_or(Fault::TooMany)
    }

    fn few(&mut self) -> Result<u64> {
        Some(self.number()?).filter(|count| *count <= MOST_CODERS).ok_or_else(invalid)
    }
}
