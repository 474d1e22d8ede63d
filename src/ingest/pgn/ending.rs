//! Where a game's moves end, even if a bracket is left open or the next game has no tags.

use memchr::{memchr2, memchr2_iter, memchr3};
use shakmaty::Chess;

use super::notation::result_suffix;
use super::reading::read_moves;
use super::tag::{EVENT_TAG, bare_fen, ends_tag, line_end, opens_tag, space_length, tag_at};
use crate::ingest::limits;

/// What lies past the end of the text at hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Edge {
    /// More can be read.
    More,
    /// The input ends.
    End,
    /// There is more, but no game may be this long.
    Limit,
}

/// The bytes that give the moves their structure, and at least one byte of every result.
const NOTABLE: [bool; 256] = {
    let marks = b"\n\r;{()[*-/:";
    let (mut table, mut i) = ([false; 256], 0);
    while i < 128 {
        table[128 + i] = true;
        table[marks[i % marks.len()] as usize] = true;
        i += 1;
    }
    table
};

/// The moves end at the next tag, at a new first move, or with the line that has the result. They
/// begin at `at`, which is 0 in a game that has no tags.
pub fn after_moves(text: &[u8], mut at: usize, edge: Edge) -> usize {
    let (numbered, unnumbered) = (at == 0 && is_move_one(text), at == 0 && is_whole_game(text));
    let (mut depth, mut moves) = (0_usize, 0_usize);
    let (mut ended, mut line_start) = (false, false);
    while let Some(&byte) = text.get(at) {
        match byte {
            b'\n' | b'\r' => {
                (at, line_start) = (at + 1, true);
                continue;
            }
            0..=b' ' => {
                at += 1;
                continue;
            }
            0x80.. if space_length(&text[at..]) > 0 => {
                at += space_length(&text[at..]);
                continue;
            }
            b';' => at = line_end(text, at),
            b'%' if line_start => at = line_end(text, at),
            b'{' => match after_comment(text, at, edge) {
                Ok(end) => at = end,
                Err(next_game) => return next_game,
            },
            b'(' => (at, depth) = (at + 1, depth + 1),
            b')' => (at, depth) = (at + 1, depth.saturating_sub(1)),
            b'[' if opens_tag(&text[at..]) || (line_start && is_event(text, at)) => return at,
            // In the middle of a line, most bytes can neither end a game nor hide its end.
            _ if !(ended || line_start || numbered) && moves > 1 && !NOTABLE[usize::from(byte)] => {
                let plain = text[at..].iter().take_while(|&&b| !NOTABLE[usize::from(b)]).count();
                at += plain;
            }
            _ => {
                let rest = &text[at..];
                // The `1` of the result `0 - 1` is not a move number.
                let in_result =
                    || matches!(text[..at].trim_ascii_end(), [.., b'0', b' ', b'-' | b':']);
                // A text past the limit is rejected anyway, so trying its lines would only cost time.
                let starts_anew = || unnumbered && moves <= limits::PLIES && is_whole_game(rest);
                let is_next = match (depth, line_start) {
                    (0, _) if byte == b'1' && in_result() => false,
                    (0, _) if is_move_one(rest) => ended || (moves > 1 && (line_start || numbered)),
                    (0, true) if ended => !is_numbered(rest),
                    (0, true) => bare_fen(rest).is_some() || starts_anew(),
                    (0, false) => ended && starts_anew(),
                    (_, true) => is_move_one(rest) && ends_game(&text[..at]),
                    (_, false) => false,
                };
                if is_next && at > 0 {
                    return at;
                }
                let word = &rest[..word_length(rest)];
                if depth == 0 {
                    // The word may have begun among the bytes that were skipped.
                    ended |= ends_in_result(&text[..at + word.len()]);
                    moves += usize::from(word.iter().any(u8::is_ascii_alphabetic));
                }
                at += word.len();
            }
        }
        line_start = false;
    }
    at
}

fn word_length(text: &[u8]) -> usize {
    let ends = |&at: &usize| match text[at] {
        0..=b' ' | b'{' | b'(' | b')' | b';' | b'[' => true,
        byte => byte >= 0x80 && space_length(&text[at..]) > 0,
    };
    (1..text.len()).find(ends).unwrap_or(text.len())
}

/// Whether an Event tag is at `at`, with or without its quotes.
fn is_event(text: &[u8], at: usize) -> bool {
    tag_at(text, at).is_some_and(|tag| text[tag.name].eq_ignore_ascii_case(b"Event"))
}

fn is_numbered(text: &[u8]) -> bool {
    let digits = text.iter().take(5).take_while(|b| b.is_ascii_digit()).count();
    digits > 0 && text.get(digits) == Some(&b'.')
}

/// Whether `text` starts with White's move 1, as `1.`, `1)`, `1:` or `1`. Black's has more dots.
fn is_move_one(text: &[u8]) -> bool {
    let [b'1', mark @ (b'.' | b')' | b':' | b' '), rest @ ..] = text else { return false };
    match rest[rest.iter().take_while(|&&byte| byte == b' ').count()..] {
        [b'.' | b'-', ..] | [0xe2, 0x80, 0xa6, ..] => false,
        // The rest of the result `1.0-0.0`.
        [b'0', b'-', b'0', b'.', b'0', ..] => false,
        [next, ..] if next.is_ascii_alphabetic() => true,
        _ => *mark == b'.',
    }
}

/// Whether a line without move numbers has more than two moves, and can be played from the start.
fn is_whole_game(text: &[u8]) -> bool {
    const NEAR: usize = 64;
    let first = text.iter().take(8).take_while(|byte| !byte.is_ascii_whitespace());
    if !matches!(first.filter(|byte| byte.is_ascii_digit()).last(), Some(b'3' | b'4')) {
        return false;
    }
    let near = &text[..text.len().min(NEAR)];
    let line = String::from_utf8_lossy(&near[..line_end(near, 0)]);
    let whole_words = line.rfind(' ').filter(|_| line.len() >= NEAR).unwrap_or(line.len());
    let words = line[..whole_words].split_inclusive(' ');
    let moves: String = words.take_while(|word| !ends_in_result(word.trim().as_bytes())).collect();
    moves.starts_with(char::is_alphabetic)
        && read_moves(&moves, 0, &Chess::new(), false).is_ok_and(|read| read.moves.len() > 2)
}

fn ends_in_result(text: &[u8]) -> bool {
    result_suffix(text).is_some()
}

/// Whether `text` ends with a result or a blank line.
fn ends_game(text: &[u8]) -> bool {
    let (words, gap) = text.split_at(text.trim_ascii_end().len());
    ends_in_result(words) || (has_blank_line(gap) && !matches!(words, [.., b'(' | b'}']))
}

/// Whether the white space in `gap` spans a whole line.
pub fn has_blank_line(gap: &[u8]) -> bool {
    let count = |end: u8| gap.iter().filter(|&&byte| byte == end).count();
    gap.len() > 1 && (count(b'\n') > 1 || count(b'\r') > 1)
}

/// The end of the comment that opens at `open`. If it is never closed, the error holds the start of
/// the next game. A comment may quote a game, so a new game starts inside one in only two cases:
/// another `{` or the end of the text comes before any `}`, or an Event tag follows a result.
fn after_comment(text: &[u8], open: usize, edge: Edge) -> Result<usize, usize> {
    let mut from = open + 1;
    if let Some(n) = memchr3(b'{', b'}', b'"', &text[from..]).filter(|n| text[from + n] == b'}') {
        return Ok(from + n + 1);
    }
    loop {
        let brace = memchr2(b'{', b'}', &text[from..]).map_or(text.len(), |n| from + n);
        if brace == text.len() && edge == Edge::More {
            return Ok(brace);
        }
        let closed = text.get(brace) == Some(&b'}');
        for at in memchr2_iter(b'[', b'1', &text[from..brace]).map(|n| from + n) {
            let indent = text[from..at].iter().rev().take_while(|b| b" \t".contains(b));
            let before = &text[from..at - indent.count()];
            let follows_result = ends_in_result(before.trim_ascii_end());
            let is_tag = || {
                opens_tag(&text[at..]) && tag_at(text, at).is_some_and(|t| ends_tag(text, t.end))
            };
            let is_next = match (closed, matches!(before, [.., b'\n' | b'\r'])) {
                (true, line_start) => {
                    line_start && follows_result && is_tag() && is_event(text, at)
                }
                (false, true) => is_tag() || (follows_result && is_move_one(&text[at..])),
                (false, false) => text[at..].starts_with(EVENT_TAG),
            };
            if is_next {
                return Err(at);
            }
        }
        if closed || brace == text.len() {
            return Ok(brace + usize::from(closed));
        }
        from = brace + 1;
    }
}
