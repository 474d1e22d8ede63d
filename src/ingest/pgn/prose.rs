//! Text that stands before and among the tags, and is no part of a game.

use memchr::{memchr_iter, memchr2, memchr3_iter};

use super::notation::{CASELESS, looks_like_move, read_word, result_suffix, without_number};
use super::tag::{after_blanks, opens_tag};

/// The text before the first line end or tag.
pub fn first_line(text: &[u8]) -> &[u8] {
    let stops = |&at: &usize| text[at] != b'[' || opens_tag(&text[at..]);
    &text[..memchr3_iter(b'\n', b'\r', b'[', text).find(stops).unwrap_or(text.len())]
}

/// Whether a line starts with a move, or has a numbered one.
pub fn has_moves(line: &[u8]) -> bool {
    let (mut expected, mut after_number) = (true, false);
    let gaps = [' ', '\t', '\u{a0}', '\u{fffd}', '{', '('];
    String::from_utf8_lossy(line).split(gaps).filter(|word| !word.is_empty()).any(|word| {
        // A comma can follow a move, but what follows a comma may be a table's next cell.
        let word = word.split(',').next().unwrap_or(word);
        let rest = without_number(word);
        let numbered = rest.len() < word.len();
        // In prose `A4` is paper and `de` a word, so a move in any case needs its number and rank.
        let caseless = || rest.contains(char::is_numeric) && read_word(rest, CASELESS).is_some();
        let found = ((expected || numbered) && looks_like_move(rest))
            || ((after_number || numbered) && caseless());
        expected = numbered && rest.is_empty();
        after_number = expected;
        found
    })
}

/// The length of the comment that `text` starts with, if it is closed and hides no tag.
pub fn plain_comment(text: &[u8]) -> Option<usize> {
    let inside = text.strip_prefix(b"{")?;
    let close = memchr2(b'{', b'}', inside).filter(|&at| inside[at] == b'}')?;
    let inside = &inside[..close];
    memchr_iter(b'[', inside).all(|at| !opens_tag(&inside[at..])).then_some(close + 2)
}

/// Where the next tag, or else the moves, begin after the tag that ends at `end`. One comment or
/// one line of prose between two tags does not part them.
pub fn after_tag(text: &[u8], end: usize) -> usize {
    let at = after_blanks(text, end);
    let rest = &text[at..];
    if matches!(rest, [] | [b'[' | b'0'..=b'9' | b'*', ..]) {
        return at;
    }
    let comment = plain_comment(rest);
    let aside = comment.map_or_else(|| first_line(rest), |length| &rest[..length]);
    let next = after_blanks(text, at + aside.len());
    let is_prose = || {
        !aside.contains(&b'{') && !has_moves(aside) && result_suffix(aside.trim_ascii()).is_none()
    };
    if opens_tag(&text[next..]) && (comment.is_some() || is_prose()) { next } else { at }
}
