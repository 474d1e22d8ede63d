//! Bytes to text. Every text that a user gives koga is decoded here, so the readers of PGN, JSON,
//! puzzles and settings see only UTF-8, with no byte-order marks between its words.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use encoding_rs::WINDOWS_1252;
use memchr::{memmem, memrchr2};

use super::utf16::{BYTE_ORDER_MARK, Utf16Converter};

/// A longer line is decoded in parts, so that a file with no line ends takes bounded memory.
const LINE_BYTES: usize = 1 << 20;
/// How much of the source is read at a time.
pub const CHUNK_BYTES: usize = 256 << 10;

/// The text of a small file, such as a rules file.
pub fn read_text_file(path: &Path, max_bytes: u64) -> io::Result<String> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(max_bytes + 1).read_to_end(&mut bytes)? as u64 > max_bytes {
        return Err(io::Error::other(format!("the file has over {max_bytes} bytes")));
    }
    decode_text(&bytes)
}

/// The text of a file that is in memory.
pub fn decode_text(bytes: &[u8]) -> io::Result<String> {
    io::read_to_string(Utf8Reader::new(bytes, CHUNK_BYTES))
}

/// Reads a source as UTF-8. If the source fails, all the text before the failure is given first.
pub struct Utf8Reader<R> {
    source: R,
    chunk_bytes: usize,
    utf16: Utf16Converter,
    /// Bytes that the converter has not taken yet.
    raw: Vec<u8>,
    /// The start of a line whose end has not been read.
    partial_line: Vec<u8>,
    text: Cursor<Vec<u8>>,
    has_ended: bool,
    failure: Option<io::Error>,
}

impl<R: Read> Utf8Reader<R> {
    pub fn new(source: R, chunk_bytes: usize) -> Utf8Reader<R> {
        Utf8Reader {
            source,
            chunk_bytes,
            utf16: Utf16Converter::default(),
            raw: Vec::new(),
            partial_line: Vec::new(),
            text: Cursor::default(),
            has_ended: false,
            failure: None,
        }
    }

    fn decode_next_chunk(&mut self) {
        match self.source.by_ref().take(self.chunk_bytes as u64).read_to_end(&mut self.raw) {
            Ok(length) => self.has_ended = length < self.chunk_bytes,
            Err(cause) => (self.has_ended, self.failure) = (true, Some(cause)),
        }
        let lines = &mut self.partial_line;
        self.utf16.convert(&mut self.raw, self.has_ended, lines);
        let length = match memrchr2(b'\n', b'\r', lines) {
            _ if self.has_ended => lines.len(),
            Some(line_end) => line_end + 1,
            None if lines.len() > LINE_BYTES => {
                let last_few = lines.len() - char::MAX.len_utf8()..lines.len();
                last_few.rev().find(|&at| starts_character(lines[at])).unwrap_or(lines.len())
            }
            None => 0,
        };
        self.text.set_position(0);
        self.text.get_mut().clear();
        decode(&lines[..length], self.text.get_mut());
        lines.drain(..length);
    }
}

impl<R: Read> Read for Utf8Reader<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        while self.text.position() == self.text.get_ref().len() as u64 {
            if self.has_ended {
                return self.failure.take().map_or(Ok(0), Err);
            }
            self.decode_next_chunk();
        }
        self.text.read(into)
    }
}

/// Whether a byte of UTF-8 is the first of its character.
pub fn starts_character(byte: u8) -> bool {
    !matches!(byte, 0x80..0xc0)
}

/// Appends `lines` to `text` as UTF-8. Files of games are joined from many sources, so each line is
/// read as UTF-8 if it is valid UTF-8, and otherwise as Windows-1252.
///
/// A byte-order mark shows where two files were joined. It is dropped at the start of a line, and
/// becomes a space within one. Inside quotation marks it stays, since a game's id is a hash of its
/// tags.
pub fn decode(lines: &[u8], text: &mut Vec<u8>) {
    let marks = memmem::Finder::new(BYTE_ORDER_MARK);
    if str::from_utf8(lines).is_ok() && marks.find(lines).is_none() {
        return text.extend_from_slice(lines);
    }
    for line in lines.split_inclusive(|byte| matches!(byte, b'\n' | b'\r')) {
        let (mut start, mut is_quoted) = (0, false);
        for end in marks.find_iter(line).chain([line.len()]) {
            let part = &line[start..end];
            match str::from_utf8(part) {
                Ok(_) => text.extend_from_slice(part),
                Err(_) => text.extend(WINDOWS_1252.decode_without_bom_handling(part).0.bytes()),
            }
            if 0 < end && end < line.len() {
                is_quoted ^= part.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
                text.extend(if is_quoted { BYTE_ORDER_MARK } else { b" " });
            }
            start = end + BYTE_ORDER_MARK.len();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8], chunk_bytes: usize) -> String {
        io::read_to_string(Utf8Reader::new(bytes, chunk_bytes)).unwrap()
    }

    #[test]
    fn every_encoding_gives_the_same_text_wherever_a_chunk_ends() {
        let text = "Zoë Šimek\r\n½-½\n";
        let marked = format!("\u{feff}{text}");
        let utf16 = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect();
        let forms: [Vec<u8>; 5] = [
            text.into(),
            marked.clone().into(),
            WINDOWS_1252.encode(text).0.into(),
            utf16(u16::to_le_bytes),
            utf16(u16::to_be_bytes),
        ];
        for chunk_bytes in 1..60 {
            for form in &forms {
                assert_eq!(read(form, chunk_bytes), text);
            }
            assert_eq!(read(&forms.concat(), chunk_bytes), text.repeat(forms.len()));
        }
    }

    #[test]
    fn a_byte_order_mark_separates_words_and_stays_in_a_quoted_name() {
        let joined = "1-0\u{feff}[White \"\u{feff}a\"]\u{feff}1. e4";
        assert_eq!(read(joined.as_bytes(), 100), "1-0 [White \"\u{feff}a\"] 1. e4");
    }

    #[test]
    fn a_very_long_line_is_not_cut_inside_a_character() {
        let line = "♘".repeat(LINE_BYTES);
        assert!(read(line.as_bytes(), CHUNK_BYTES) == line);
    }
}
