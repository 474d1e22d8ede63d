//! Text before and among the tags that is not part of a game.

use memchr::{memchr_iter, memchr2, memchr3_iter};

use super::notation::{CASELESS, looks_like_move, read_word, result_suffix, without_number};
use super::tag::{after_blanks, opens_tag, tag_at};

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
        // In prose `A4` is a paper size and `de` a word. So a move whose letter case is not
        // standard counts only if it has a move number and a rank.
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

/// Where the next tag, or else the moves, begin after the tag that ends at `end`. Two tags belong
/// to the same game even with a few comments or lines of prose between them.
pub fn after_tag(text: &[u8], end: usize) -> usize {
    let at = after_blanks(text, end);
    let next = after_asides(text, at);
    if next > at && opens_tag(&text[next..]) { next } else { at }
}

/// Whether what starts at `at` could be comments or prose between two tags, if another tag followed
/// the end of `text`.
pub fn may_be_asides(text: &[u8], at: usize) -> bool {
    let rest = &text[after_asides(text, at)..];
    rest.is_empty() || is_open_comment(rest)
}

/// Whether `text` starts with a `{` that is its only brace.
pub fn is_open_comment(text: &[u8]) -> bool {
    text.strip_prefix(b"{").is_some_and(|inside| memchr2(b'{', b'}', inside).is_none())
}

fn after_asides(text: &[u8], start: usize) -> usize {
    const ASIDES: usize = 8;
    let clean = matches!(text[start..], [b'[', b'A'..=b'Z', ..] | [b'1', b'.', ..]);
    if clean || tag_at(text, start).is_some() {
        return start;
    }
    let mut at = start;
    for _ in 0..ASIDES {
        let Some(length) = aside(&text[at..]) else { break };
        at = after_blanks(text, at + length);
    }
    at
}

/// The length of the comment or the line of prose that `text` starts with.
fn aside(text: &[u8]) -> Option<usize> {
    plain_comment(text).or_else(|| {
        let line = first_line(text);
        let digits = line.iter().take_while(|byte| byte.is_ascii_digit()).count();
        let numbered = digits > 0 && line.get(digits) == Some(&b'.');
        let of_game = numbered || line.contains(&b'{') || has_moves(line);
        let ends_game = result_suffix(line.trim_ascii()).is_some() || line.starts_with(b"0-0");
        (!line.is_empty() && !of_game && !ends_game).then_some(line.len())
    })
}
