//! Bytes to text. Every text that a user gives koga is decoded here, so the readers of PGN, JSON,
//! puzzles and settings see only UTF-8, with no byte-order marks between its words.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Chain, Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};
use memchr::{memmem, memrchr2};

/// A longer paragraph is decoded in parts, so that a file with no blank line takes bounded memory.
const PARAGRAPH_BYTES: usize = 1 << 20;
/// How much of the source is read at a time.
pub const CHUNK_BYTES: usize = 256 << 10;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// Makes chardetng take Latin letters for Windows-1252. Two names are too little text to tell the
/// Latin code pages apart: with no such hint it misreads one Norwegian pair in ten.
const WESTERN_DOMAIN: &[u8] = b"de";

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
///
/// Files of games are joined from many sources, so each paragraph, which is a game's tags or its
/// moves, has its own code page. A game then reads the same in every file, and so has one id.
pub struct Utf8Reader<R> {
    source: DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>,
    chunk_bytes: usize,
    /// The start of a paragraph whose end has not been read.
    pending: Vec<u8>,
    text: Cursor<Vec<u8>>,
    has_ended: bool,
    failure: Option<io::Error>,
}

impl<R: Read> Utf8Reader<R> {
    pub fn new(mut source: R, chunk_bytes: usize) -> Utf8Reader<R> {
        let mut start = Vec::new();
        let failure = source.by_ref().take(6).read_to_end(&mut start).err();
        let unmarked_utf16 = match start[..] {
            [1..=127, 0, 1..=127, 0, 1..=127, 0] => Some(UTF_16LE),
            [0, 1..=127, 0, 1..=127, 0, 1..=127] => Some(UTF_16BE),
            _ => None,
        };
        Utf8Reader {
            source: DecodeReaderBytesBuilder::new()
                .encoding(unmarked_utf16)
                .utf8_passthru(true)
                .build(Cursor::new(start).chain(source)),
            chunk_bytes,
            pending: Vec::new(),
            text: Cursor::default(),
            has_ended: failure.is_some(),
            failure,
        }
    }

    fn decode_next_chunk(&mut self) {
        let pending = &mut self.pending;
        let searched = pending.len().saturating_sub(1);
        match self.source.by_ref().take(self.chunk_bytes as u64).read_to_end(pending) {
            Ok(length) => self.has_ended = length < self.chunk_bytes,
            Err(cause) => (self.has_ended, self.failure) = (true, Some(cause)),
        }
        let length = match pending[searched..].windows(2).rposition(opens_blank_line) {
            _ if self.has_ended => pending.len(),
            Some(at) => searched + at + 1,
            None if pending.len() > PARAGRAPH_BYTES => memrchr2(b'\n', b'\r', pending)
                .map(|line_end| line_end + 1)
                .or(pending.iter().rposition(|&byte| starts_character(byte)).filter(|&at| at > 0))
                .unwrap_or(pending.len()),
            None => 0,
        };
        self.text.set_position(0);
        self.text.get_mut().clear();
        decode(&pending[..length], self.text.get_mut());
        pending.drain(..length);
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

/// Appends whole paragraphs to `text`, as UTF-8.
pub fn decode(paragraphs: &[u8], text: &mut Vec<u8>) {
    push_without_marks(&to_utf8(paragraphs), text);
}

fn opens_blank_line(pair: &[u8]) -> bool {
    matches!(pair, b"\n\n" | b"\n\r" | b"\r\r")
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split_inclusive(|byte| matches!(byte, b'\n' | b'\r'))
}

/// Lines that are UTF-8 already stay as they are: a database can hold one player's name in UTF-8
/// and the opponent's in a code page.
fn to_utf8(paragraphs: &[u8]) -> Cow<'_, [u8]> {
    if str::from_utf8(paragraphs).is_ok() {
        return paragraphs.into();
    }
    let mut text = Vec::with_capacity(paragraphs.len());
    for paragraph in paragraphs.chunk_by(|&first, &second| !opens_blank_line(&[first, second])) {
        let mut guess = None;
        for line in lines(paragraph).flat_map(split_at_marks) {
            if str::from_utf8(line).is_ok() {
                text.extend_from_slice(line);
            } else {
                let encoding = guess.get_or_insert_with(|| code_page(paragraph));
                text.extend(encoding.decode_without_bom_handling(line).0.bytes());
            }
        }
    }
    text.into()
}

/// The parts of a line between its byte-order marks, and the marks.
fn split_at_marks(line: &[u8]) -> Vec<&[u8]> {
    let marks = memmem::find_iter(line, BYTE_ORDER_MARK);
    let ends = marks.flat_map(|at| [at, at + BYTE_ORDER_MARK.len()]).chain([line.len()]);
    ends.scan(0, |start, end| Some(&line[std::mem::replace(start, end)..end])).collect()
}

fn code_page(paragraph: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in lines(paragraph).filter(|line| str::from_utf8(line).is_err()) {
        detector.feed(line, false);
    }
    let guess = detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Deny);
    // Among the moves, ChessBase's figurines pass for Chinese, which would swallow a `}` after one.
    let holds_tags = paragraph.trim_ascii_start().starts_with(b"[");
    if guess.is_single_byte() || holds_tags { guess } else { WINDOWS_1252 }
}

/// A byte-order mark shows where two files were joined. It is dropped at the start of a line, and
/// becomes a space within one. Inside quotation marks it stays, since a game's id is a hash of its
/// tags.
fn push_without_marks(marked: &[u8], text: &mut Vec<u8>) {
    if memmem::find(marked, BYTE_ORDER_MARK).is_none() {
        return text.extend_from_slice(marked);
    }
    for line in lines(marked) {
        let (mut is_quoted, start) = (false, text.len());
        for part in split_at_marks(line) {
            is_quoted ^= part.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
            if part != BYTE_ORDER_MARK || is_quoted {
                text.extend_from_slice(part);
            } else if text.len() > start {
                text.push(b' ');
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, IBM866, WINDOWS_1251, WINDOWS_1253};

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
        }
    }

    #[test]
    fn joined_files_keep_their_own_code_pages() {
        let paragraphs = [
            (WINDOWS_1251, "[White \"Соколова, Анна\"]\n[Black \"Ян\"]\n\n"),
            (WINDOWS_1252, "[White \"Bøe, Ø.\"]\r\n[Black \"Ibáñez, Eugène\"]\r\n\r\n"),
            (WINDOWS_1252, "1. e4 {¤f3 ¥c4 ¤} e5³ ½-½\n\n"),
            (IBM866, "[White \"Морозов, Пётр\"]\r\r"),
            (WINDOWS_1253, "[White \"Νικολάου, Ελένη\"]\n\n"),
            (GBK, "[White \"王小明\"]\n[Black \"李文华\"]\n\n"),
        ];
        let bytes = paragraphs.map(|(encoding, text)| encoding.encode(text).0).concat();
        for chunk_bytes in [1, 2, 3, 17, 1000] {
            assert_eq!(read(&bytes, chunk_bytes), paragraphs.map(|(_, text)| text).concat());
        }
    }

    #[test]
    fn a_byte_order_mark_separates_words_and_stays_in_a_quoted_name() {
        let joined = "1-0\u{feff}[White \"\u{feff}a\"]\u{feff}1. e4";
        assert_eq!(read(joined.as_bytes(), 100), "1-0 [White \"\u{feff}a\"] 1. e4");
    }

    #[test]
    fn a_very_long_line_is_not_cut_inside_a_character() {
        let line = "♘".repeat(PARAGRAPH_BYTES);
        assert!(read(line.as_bytes(), CHUNK_BYTES) == line);
    }
}
