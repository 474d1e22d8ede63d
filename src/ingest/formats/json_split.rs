//! Finds where one JSON object ends and the next begins. A damaged line loses only its own game.

use memchr::memchr3;

/// What a text that starts inside an object turns out to hold, and its length.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Span {
    /// The object, to its closing brace.
    Whole(usize),
    /// The object up to the `[` of its `games`.
    OpensGames(usize),
    /// An object that breaks off, up to where another may start.
    Broken(usize),
}

/// Scans the object that `text` starts with, or with `inside` the rest of one. `None` means that
/// only more text can tell.
pub fn span(text: &[u8], inside: bool) -> Option<Span> {
    // In a file with one game per line, a line that starts as this one did is the next game.
    let opening = text.strip_prefix(b"{\"").and_then(|key| {
        let length = key.iter().take(32).position(|&byte| byte == b'"')?;
        Some(&text[..length + 3])
    });
    let (mut at, mut depth) = (0, usize::from(inside));
    // The last byte that is not white space, and whether the last string was `games`.
    let (mut last, mut after_games) = (if inside { b']' } else { b',' }, false);
    loop {
        let byte = *text.get(at)?;
        at += 1;
        match byte {
            b'"' => match string_end(text, at)? {
                Ok(end) => (after_games, at) = (&text[at..end] == b"games\"", end),
                Err(line_end) => return Some(Span::Broken(line_end)),
            },
            b'[' if after_games && depth == 1 && !inside => return Some(Span::OpensGames(at)),
            b'{' if !matches!(last, b':' | b',' | b'[') => return Some(Span::Broken(at - 1)),
            b'{' | b'[' => (depth, after_games) = (depth + 1, false),
            b'}' | b']' if depth <= 1 => return Some(Span::Whole(at)),
            b'}' | b']' => (depth, after_games) = (depth - 1, false),
            b'\n' if opening.is_some_and(|opening| text[at..].starts_with(opening)) => {
                return Some(Span::Broken(at));
            }
            _ => {}
        }
        if !byte.is_ascii_whitespace() {
            last = byte;
        }
    }
}

/// The offset after a string's closing quote. If the line ends first, the error holds the offset
/// after the line.
fn string_end(text: &[u8], mut at: usize) -> Option<Result<usize, usize>> {
    loop {
        at += memchr3(b'"', b'\\', b'\n', &text[at..])? + 1;
        match text[at - 1] {
            b'"' => return Some(Ok(at)),
            b'\n' => return Some(Err(at)),
            _ => at += usize::from(*text.get(at)? != b'\n'),
        }
    }
}
