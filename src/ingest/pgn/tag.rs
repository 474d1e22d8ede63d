//! Where one tag pair begins and ends, despite the quotes and brackets that writers get wrong.

use std::ops::Range;

use memchr::{memchr2, memchr3};

/// Where the parts of one tag are.
pub struct TagSpan {
    pub name: Range<usize>,
    pub value: Range<usize>,
    pub end: usize,
}

/// The start of a game. It can appear in the middle of a line, where a file was appended to a
/// truncated one.
pub const EVENT_TAG: &[u8] = b"[Event \"";

/// Whether `text` starts with `[Name "`, or with one of the other quotes.
pub fn opens_tag(text: &[u8]) -> bool {
    name_at(text, 0).is_some_and(|name| match text[after_spaces(text, name.end)..] {
        [b'"', ..] => true,
        [b'\'', ..] | [0xe2, 0x80, 0x98..=0x9e, ..] => {
            matches!(text[name.end], b' ' | 0xc2)
        }
        _ => false,
    })
}

/// The tag that starts at `at`. One that is never closed ends with its line.
pub fn tag_at(text: &[u8], at: usize) -> Option<TagSpan> {
    let with_open = |name: Range<usize>| (after_spaces(text, name.end), name);
    let (open, name) = match name_at(text, at).map(with_open) {
        Some((open, name)) if text.get(open) == Some(&b'"') => (open, name),
        unquoted => odd_name_at(text, at).map(with_open).or(unquoted)?,
    };
    if text[open..].starts_with(EVENT_TAG) {
        return Some(TagSpan { name, value: open..open, end: open });
    }
    if text.get(open) != Some(&b'"') {
        let close = memchr3(b']', b'\n', b'\r', &text[open..]).map_or(text.len(), |n| open + n);
        let end = close + usize::from(text.get(close) == Some(&b']'));
        return Some(TagSpan { name, value: open..close, end });
    }
    let start = open + 1;
    let mut from = start;
    loop {
        let stop = memchr3(b'"', b'\n', b'\r', &text[from..]).map_or(text.len(), |n| from + n);
        if text.get(stop) != Some(&b'"') {
            if let Some(close) = wrapped_end(text, stop) {
                return Some(TagSpan { name, value: start..close, end: close + 2 });
            }
            let value = text[start..stop].trim_ascii_end();
            let value = value.strip_suffix(b"]").or(value.strip_suffix(b"\"")).unwrap_or(value);
            return Some(TagSpan { name, value: start..start + value.len(), end: stop });
        }
        let bracket = after_spaces(text, stop + 1);
        if text.get(bracket) == Some(&b']') {
            let slashes = text[start..stop].iter().rev().take_while(|&&b| b == b'\\').count();
            // A Windows path can end in a backslash that escapes nothing.
            if slashes % 2 == 0 || ends_tag(text, bracket + 1) {
                return Some(TagSpan { name, value: start..stop, end: bracket + 1 });
            }
        } else if let Some(value) = text[start..=stop].strip_suffix(EVENT_TAG) {
            let end = start + value.len();
            return Some(TagSpan { name, value: start..end, end });
        }
        from = stop + 1;
    }
}

/// The closing `"]` of a value that a mail program wrapped at the line end `stop`.
fn wrapped_end(text: &[u8], stop: usize) -> Option<usize> {
    let start = stop + if text[stop..].starts_with(b"\r\n") { 2 } else { 1 };
    let line = text.get(start..).map(|rest| &rest[..line_end(rest, 0)])?;
    let rest = line.trim_ascii_end().strip_suffix(b"\"]")?;
    (!rest.contains(&b'[')).then_some(start + rest.len())
}

/// Whether the line ends at `at`, or goes on with another tag.
pub fn ends_tag(text: &[u8], at: usize) -> bool {
    let rest = &text[after_spaces(text, at)..];
    matches!(rest, [] | [b'\n' | b'\r', ..]) || opens_tag(rest)
}

fn name_at(text: &[u8], at: usize) -> Option<Range<usize>> {
    (text.get(at) == Some(&b'[')).then_some(())?;
    let start = after_spaces(text, at + 1);
    text.get(start)?.is_ascii_alphabetic().then_some(())?;
    let in_name = |b: &&u8| b.is_ascii_alphanumeric() || matches!(b, b'_' | b'-');
    Some(start..start + text[start..].iter().take_while(in_name).count())
}

/// A name that the standard does not allow, such as `White Elo` or `Année`, in a tag that is
/// otherwise whole.
fn odd_name_at(text: &[u8], at: usize) -> Option<Range<usize>> {
    const NAME_BYTES: usize = 64;
    const LOOK_BYTES: usize = 1024;
    (text.get(at) == Some(&b'[')).then_some(())?;
    let start = after_spaces(text, at + 1);
    let near = &text[start..text.len().min(start + LOOK_BYTES)];
    let line = &near[..line_end(near, 0)];
    let quote = line.iter().take(NAME_BYTES).position(|byte| b"\"[]{}%=".contains(byte))?;
    let length = line[..quote].iter().rposition(|byte| !matches!(byte, b' ' | b'\t'))? + 1;
    let whole = line[quote] == b'"' && line[quote + 1..].trim_ascii_end().ends_with(b"\"]");
    whole.then_some(start..start + length)
}

fn after_spaces(text: &[u8], mut at: usize) -> usize {
    loop {
        at += match text[at..] {
            [b' ' | b'\t', ..] => 1,
            [0xc2, 0xa0, ..] => 2,
            _ => return at,
        };
    }
}

/// The end of the line that `at` is on.
pub fn line_end(text: &[u8], at: usize) -> usize {
    memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |n| at + n)
}

/// Skips white space, padding, and lines that start with `;` or `%`.
pub fn after_blanks(text: &[u8], mut at: usize) -> usize {
    loop {
        at = match (text.get(at), space_length(&text[at..])) {
            (Some(b';' | b'%'), _) => line_end(text, at),
            (_, 0) => return at,
            (_, length) => at + length,
        };
    }
}

/// The length of the space that `text` starts with, or 0.
pub fn space_length(text: &[u8]) -> usize {
    match text {
        [0..=b' ', ..] => 1,
        [0xc2, 0x85 | 0xa0, ..] => 2,
        // U+2000 to U+200F, U+2028 to U+202F, and U+3000.
        [0xe2, 0x80, 0x80..=0x8f | 0xa8..=0xaf, ..] | [0xe3, 0x80, 0x80, ..] => 3,
        _ => 0,
    }
}

/// The length of the line that `text` starts with, if that is a FEN with no tag around it.
pub fn bare_fen(text: &[u8]) -> Option<usize> {
    const LONGEST: usize = 128;
    let near = &text[..text.len().min(LONGEST)];
    let board = near.iter().take_while(|byte| b"/12345678KQRBNPkqrbnp".contains(byte));
    (board.filter(|&&byte| byte == b'/').count() == 7)
        .then(|| line_end(near, 0))
        .filter(|&n| n < LONGEST)
}
