//! Turns each stretch of UTF-16 into UTF-8, and passes 8-bit text as it is. Files of both kinds
//! get joined, as by PowerShell's `>>`. A decoder that chose one encoding for the whole stream would
//! turn the later games into prose, and they would be skipped without a word.

use memchr::{memchr, memchr_iter};

use super::pgn::opens_tag;

/// Bytes that are held back until what follows them is known.
const LOOKAHEAD: usize = 32;
/// In UTF-8.
pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum Width {
    #[default]
    Narrow,
    Little,
    Big,
}

#[derive(Debug, Default)]
pub struct Utf16Converter {
    width: Width,
    /// Whether the last UTF-16 character can be the end of a file.
    at_break: bool,
    /// Whether the 8-bit text so far ends inside a line.
    in_line: bool,
}

impl Utf16Converter {
    /// Moves text from `raw` to `out`. A few bytes stay in `raw` unless these are the `last`.
    pub fn convert(&mut self, raw: &mut Vec<u8>, last: bool, out: &mut Vec<u8>) {
        let stop = if last { raw.len() } else { raw.len().saturating_sub(LOOKAHEAD) };
        let mut at = 0;
        while at < stop {
            at += match self.width {
                Width::Narrow => self.copy(&raw[at..], stop - at, out),
                Width::Little | Width::Big => self.decode(&raw[at..], out),
            };
        }
        raw.drain(..at);
    }

    /// Copies up to `most` bytes, or up to the start of UTF-16 text.
    fn copy(&mut self, raw: &[u8], most: usize, out: &mut Vec<u8>) -> usize {
        // UTF-16 text in Latin letters has a zero among its first four bytes.
        let near_zero = runs_of_zeros(raw).flat_map(|zero| zero.saturating_sub(3)..=zero);
        let wide = near_zero.filter(|&at| at < most).find_map(|at| Some((at, width(&raw[at..])?)));
        let (n, width) = wide.unwrap_or((most, Width::Narrow));
        // UTF-16 text in another script has no zeros, so only its byte-order mark reveals it.
        let in_line = |at: usize| raw[..at].last().map_or(self.in_line, |b| !b"\n\r".contains(b));
        let near_mark = memchr_iter(0xfe, &raw[..raw.len().min(n + 1)])
            .flat_map(|at| at.saturating_sub(1)..=at);
        let mut starts = near_mark.take_while(|&at| at < n).filter(|&at| !in_line(at));
        let (n, width) =
            starts.find_map(|at| Some((at, marked(&raw[at..])?))).unwrap_or((n, width));
        self.in_line = in_line(n);
        out.extend_from_slice(&raw[..n]);
        (self.width, self.at_break) = (width, false);
        n
    }

    /// Decodes one character, or changes the width. Returns the bytes used.
    fn decode(&mut self, raw: &[u8], out: &mut Vec<u8>) -> usize {
        if self.at_break && starts_narrow_game(raw) {
            self.width = Width::Narrow;
            return 0;
        }
        self.width = marked(raw).unwrap_or(self.width);
        let unit = if self.width == Width::Big { u16::from_be_bytes } else { u16::from_le_bytes };
        let units = raw.as_chunks().0.iter().map(|&pair| unit(pair));
        let Some(decoded) = char::decode_utf16(units).next() else { return raw.len() };
        let c = decoded.unwrap_or(char::REPLACEMENT_CHARACTER);
        out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
        self.at_break = c.is_ascii_whitespace() || matches!(c, '*' | '0'..='2');
        2 * c.len_utf16()
    }
}

/// The offset at which each run of zeros starts.
fn runs_of_zeros(raw: &[u8]) -> impl Iterator<Item = usize> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let start = from + memchr(0, &raw[from..])?;
        from = raw[start..].iter().position(|&byte| byte != 0).map_or(raw.len(), |n| start + n);
        Some(start)
    })
}

/// The byte order, if `raw` starts with a byte-order mark of UTF-16 and not of UTF-32.
fn marked(raw: &[u8]) -> Option<Width> {
    match raw {
        [0xff, 0xfe, 0, 0, ..] => None,
        [0xff, 0xfe, ..] => Some(Width::Little),
        [0xfe, 0xff, ..] => Some(Width::Big),
        _ => None,
    }
}

/// The byte order, if `raw` starts with UTF-16 text.
fn width(raw: &[u8]) -> Option<Width> {
    match raw {
        [0xff, 0xfe, 1..=127, 0, ..] | [1..=127, 0, 1..=127, 0, 1..=127, 0, ..] => {
            Some(Width::Little)
        }
        [0xfe, 0xff, 0, 1..=127, ..] | [0, 1..=127, 0, 1..=127, 0, 1..=127, ..] => Some(Width::Big),
        _ => None,
    }
}

fn starts_narrow_game(raw: &[u8]) -> bool {
    let near = &raw[..raw.len().min(LOOKAHEAD)];
    let text = near.strip_prefix(BYTE_ORDER_MARK).unwrap_or(near).trim_ascii_start();
    !near.contains(&0) && (opens_tag(text) || text.starts_with(b"1."))
}
