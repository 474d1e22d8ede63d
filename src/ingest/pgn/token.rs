//! Finds the end of a word or a comment among the moves.

use memchr::memchr2_iter;

use super::notation::{Letters, looks_like_move, read_word, result_suffix, without_number};
use crate::ingest::limits;

/// Whether the word at `at` is a move in these letters.
pub fn is_move_at(game: &str, at: usize, letters: Letters) -> bool {
    let word = &game[at..word_end(game, at)];
    let word = &word[..result_suffix(word.as_bytes()).map_or(word.len(), |(at, _)| at)];
    read_word(word, letters).is_some()
}

/// The end of the word at `start`; `start` itself when a space outside ASCII is there.
pub fn word_end(game: &str, start: usize) -> usize {
    let is_space = |c: char| c.is_whitespace() || matches!(c, '\u{200b}'..='\u{200f}');
    let bytes = game.as_bytes();
    let is_plain = |b: &&u8| matches!(b, b'-'..=b':' | b'A'..=b'Z' | b'a'..=b'z');
    let mut at = start + bytes[start..].iter().take_while(is_plain).count();
    if bytes.get(at) == Some(&b' ') {
        return at;
    }
    while let Some(&byte) = bytes.get(at) {
        match byte {
            b'(' if is_bracketed_promotion(&bytes[start..at], &bytes[at..]) => at += 3,
            0..=b' ' | b'{' | b'}' | b'(' | b')' | b';' | b'$' | b',' => break,
            b'[' if at > start => break,
            0xc0.. if game[at..].starts_with(is_space) => break,
            _ => at += 1,
        }
    }
    at
}

fn is_bracketed_promotion(word: &[u8], rest: &[u8]) -> bool {
    matches!(word, [.., b'1' | b'8'] | [.., b'1' | b'8', b'='])
        && matches!(rest, [b'(', letter, b')', ..] if letter.is_ascii_alphabetic())
}

/// The length of a comment that holds a `{`. It ends where its braces balance. If they never do,
/// it ends at its first `}`, unless that would hide moves.
pub fn nested_comment_length(inside: &str) -> Option<usize> {
    let mut depth = 1_usize;
    // Real comments nest only a few braces deep. The limit keeps the time linear in the game's
    // length.
    let balanced = memchr2_iter(b'{', b'}', inside.as_bytes()).take(limits::NESTING).find(|&at| {
        depth = if inside.as_bytes()[at] == b'{' { depth + 1 } else { depth - 1 };
        depth == 0
    });
    balanced.or_else(|| {
        let close = inside.find('}')?;
        let mut words = inside[..close].split(|c: char| c.is_whitespace() || c == '{');
        (!words.any(|word| looks_like_move(without_number(word)))).then_some(close)
    })
}
