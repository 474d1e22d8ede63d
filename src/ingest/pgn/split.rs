//! Where one game ends and the next begins.

use super::ending::{Edge, after_moves, has_blank_line};
use super::prose::{
    after_tag, first_line, has_moves, is_open_comment, may_be_asides, plain_comment,
};
use super::tag::{after_blanks, bare_fen, opens_tag, tag_at};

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
    // An incomplete last line is left out, so that the answer does not depend on how much has been
    // read.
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
    let after_fen = bare_fen(text).map(|length| after_blanks(text, length));
    if edge == Edge::More && after_fen == Some(text.len()) {
        return None;
    }
    let moves_at = after_fen.filter(|&at| opens_moves(&text[at..]));
    if moves_at.is_none() && !opens_tags(text, edge) && !opens_moves(text) {
        return Some(Piece::Prose(first_line(text).len()));
    }
    let end = match moves_at.map_or_else(|| after_tags(text), AfterTags::Moves) {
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

fn opens_tags(text: &[u8], edge: Edge) -> bool {
    let is_name = |name: &[u8]| name.iter().all(u8::is_ascii_alphabetic);
    opens_tag(text)
        || tag_at(text, 0).is_some_and(|unquoted| roster_bit(&text[unquoted.name]) != 0)
        || (edge == Edge::End && text.strip_prefix(b"[").is_some_and(is_name))
}

fn opens_moves(text: &[u8]) -> bool {
    const NEAR: usize = 256;
    // Only the start of the line is checked first, because a whole file of games can be one line.
    has_moves(first_line(&text[..text.len().min(NEAR)])) || has_moves(first_line(text))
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

/// A game that has only tags ends at the blank line before a repeated tag.
fn after_tags(text: &[u8]) -> AfterTags {
    let (mut at, mut seen, mut gap, mut before_gap) = (0, 0, 0, 0);
    // In a double-spaced file, a blank line does not separate games.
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
        if has_blank_line(&text[tag.end..at]) {
            (gap, before_gap) = (at, seen);
        } else {
            single_spaced = true;
        }
    }
    AfterTags::Moves(at)
}
