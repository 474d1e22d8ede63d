//! Where one game ends and the next begins. This works on bytes, before any encoding is chosen.

use memchr::{memchr2, memchr2_iter, memchr3};

use super::notation::result_suffix;
use super::prose::{
    after_tag, first_line, has_moves, is_open_comment, may_be_asides, plain_comment,
};
use super::tag::{after_blanks, ends_tag, line_end, opens_tag, tag_at};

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

/// What a text starts with, and its length.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Piece {
    Blank(usize),
    /// Text between games, with no move in it.
    Prose(usize),
    Game(usize),
    Oversized,
}

/// The first piece of `text`, or `None` when only more text can tell.
pub fn first_piece(text: &[u8], edge: Edge) -> Option<Piece> {
    // Nothing is decided on a line that the edge cuts, so the edge never changes the answer.
    let text = match edge {
        Edge::More => &text[..=text.iter().rposition(|b| matches!(b, b'\n' | b'\r'))?],
        Edge::End | Edge::Limit => text,
    };
    let settled = |n: usize| (n < text.len() || edge != Edge::More).then_some(n);
    let start = after_blanks(text, 0);
    if start > 0 {
        return settled(start).map(Piece::Blank);
    }
    if let Some(length) = plain_comment(text) {
        return Some(Piece::Prose(length));
    }
    if edge == Edge::More && is_open_comment(text) {
        return None;
    }
    if !starts_game(text, edge) {
        return Some(Piece::Prose(first_line(text).len()));
    }
    let end = match after_tags(text) {
        AfterTags::NextGame(at) => at,
        AfterTags::Moves(at) if edge == Edge::More && at > 0 && may_be_asides(text, at) => {
            return None;
        }
        AfterTags::Moves(at) => after_moves(text, at, edge),
    };
    match edge {
        Edge::Limit if end == text.len() => Some(Piece::Oversized),
        _ => settled(end).map(Piece::Game),
    }
}

fn starts_game(text: &[u8], edge: Edge) -> bool {
    const NEAR: usize = 256;
    let is_name = |name: &[u8]| name.iter().all(u8::is_ascii_alphabetic);
    opens_tag(text)
        || tag_at(text, 0).is_some_and(|unquoted| roster_bit(&text[unquoted.name]) != 0)
        || (edge == Edge::End && text.strip_prefix(b"[").is_some_and(is_name))
        // A short look first, since a whole file of games can be one line.
        || has_moves(first_line(&text[..text.len().min(NEAR)]))
        || has_moves(first_line(text))
}

enum AfterTags {
    Moves(usize),
    NextGame(usize),
}

const EVENT: u8 = 1;
const FEN: u8 = 1 << 7;

/// A bit for each tag that a game has only once.
fn roster_bit(name: &[u8]) -> u8 {
    const ONCE: [&str; 8] = ["Event", "Site", "Date", "Round", "White", "Black", "Result", "FEN"];
    ONCE.iter().position(|once| once.as_bytes().eq_ignore_ascii_case(name)).map_or(0, |n| 1 << n)
}

/// Whether an Event tag is at `at`, with or without its quotes.
fn is_event(text: &[u8], at: usize) -> bool {
    tag_at(text, at).is_some_and(|tag| roster_bit(&text[tag.name]) == EVENT)
}

/// A game of tags alone ends at the blank line before a tag that comes again.
fn after_tags(text: &[u8]) -> AfterTags {
    let (mut at, mut seen, mut gap, mut before_gap) = (0, 0, 0, 0);
    // Where every line is followed by a blank one, a blank line parts nothing.
    let mut single_spaced = false;
    while let Some(tag) = tag_at(text, at) {
        let bit = roster_bit(&text[tag.name]);
        if bit & before_gap != 0 || (bit == EVENT && gap == at && (single_spaced || seen == FEN)) {
            return AfterTags::NextGame(gap);
        }
        if bit & seen == EVENT && seen != EVENT {
            return AfterTags::NextGame(at);
        }
        seen |= bit;
        at = after_tag(text, tag.end);
        let between = &text[tag.end..at];
        let count = |end: u8| between.iter().filter(|&&byte| byte == end).count();
        if between.len() > 1 && (count(b'\n') > 1 || count(b'\r') > 1) {
            (gap, before_gap) = (at, seen);
        } else {
            single_spaced = true;
        }
    }
    AfterTags::Moves(at)
}

/// The bytes that shape the moves, and one at least of every result.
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

/// The moves end at the next tag, at a new move 1, or with the line that has the result.
fn after_moves(text: &[u8], mut at: usize, edge: Edge) -> usize {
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
            b';' => at = line_end(text, at),
            b'%' if line_start => at = line_end(text, at),
            b'{' => match after_comment(text, at, edge) {
                Ok(end) => at = end,
                Err(next_game) => return next_game,
            },
            b'(' => (at, depth) = (at + 1, depth + 1),
            b')' => (at, depth) = (at + 1, depth.saturating_sub(1)),
            b'[' if opens_tag(&text[at..]) || (line_start && is_event(text, at)) => return at,
            0xef if text[at..].starts_with("\u{feff}".as_bytes()) => {
                at += 3;
                continue;
            }
            // In the middle of a line, most bytes can neither end a game nor hide its end.
            _ if !ended && !line_start && moves > 1 && !NOTABLE[usize::from(byte)] => {
                let plain = text[at..].iter().take_while(|&&b| !NOTABLE[usize::from(b)]).count();
                at += plain;
            }
            _ => {
                let rest = &text[at..];
                if depth == 0 && (ended || line_start) {
                    let number = move_number(rest);
                    let restarts = number == Some(1) && (ended || moves > 1);
                    if restarts || (ended && line_start && number.is_none()) {
                        return at;
                    }
                }
                let in_word =
                    |&&b: &&u8| b > b' ' && !matches!(b, b'{' | b'(' | b')' | b';' | b'[');
                let word = &rest[..1 + rest[1..].iter().take_while(in_word).count()];
                if depth == 0 {
                    // The word can have begun among the bytes that were passed over.
                    ended |= result_suffix(&text[..at + word.len()]).is_some();
                    moves += usize::from(word.iter().any(u8::is_ascii_alphabetic));
                }
                at += word.len();
            }
        }
        line_start = false;
    }
    at
}

/// The number that `text` starts with, if a dot follows. Black's `1...` starts no game, so it
/// counts as 0.
fn move_number(text: &[u8]) -> Option<u32> {
    let digits = text.iter().take(5).take_while(|b| b.is_ascii_digit()).count();
    let after = text[digits..].strip_prefix(b".")?;
    let next = after.iter().find(|&&byte| byte != b' ');
    let number = str::from_utf8(&text[..digits]).ok()?.parse().ok()?;
    Some(if number == 1 && matches!(next, Some(b'.' | b'-')) { 0 } else { number })
}

/// The end of the comment that opens at `open`, or as an error the start of the next game when
/// the comment was left open. A comment may quote tags, so they start a game only when another
/// `{`, or the end, comes before any `}`, or when an Event tag follows a result.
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
        for end in memchr2_iter(b'\n', b'\r', &text[from..brace]) {
            let line = from + end + 1;
            let indent = text[line..].iter().take_while(|b| b" \t\xef\xbb\xbf".contains(b)).count();
            let at = line + indent;
            let is_tag =
                opens_tag(&text[at..]) && tag_at(text, at).is_some_and(|t| ends_tag(text, t.end));
            let follows_result = || result_suffix(text[from..line].trim_ascii_end()).is_some();
            if is_tag && (!closed || (is_event(text, at) && follows_result())) {
                return Err(at);
            }
        }
        if closed || brace == text.len() {
            return Ok(brace + usize::from(closed));
        }
        from = brace + 1;
    }
}
