//! Accounts for every word of a game's moves, and rewrites those that pgn-reader would drop or
//! misread. Clean text is not copied.

use std::borrow::Cow;
use std::ops::Range;

use memchr::memchr2;
use shakmaty::san::San;

use super::notation::{
    ENGLISH, Letters, Written, is_standard, is_suffix, looks_like_move, read_word, result_suffix,
    spaced_length, without_number,
};
use super::tag::line_end;
use super::token::{nested_comment_length, word_end};
use crate::chess::GameResult;
use crate::ingest::limits;
use crate::ingest::reject::{GameFault, RejectKind, excerpt};

/// Moves in a form that pgn-reader reads without dropping any.
pub struct Repaired<'a> {
    pub text: Cow<'a, str>,
    /// Where each move of the main line is in the game's text.
    pub words: Vec<Range<usize>>,
    /// The moves that cannot be resolved without their position, by ply. `text` has a null move in
    /// place of each.
    pub unresolved: Vec<(usize, Written)>,
    pub result: Option<GameResult>,
    /// Whether the moves end with a result, or with the `0-0` of a double forfeit.
    pub terminated: bool,
    pub open_variation: bool,
}

/// Repairs the moves that begin at `start`. In a `forfeit`, a last `0-0` is the result.
pub fn repair(
    game: &str,
    start: usize,
    letters: Letters,
    forfeit: bool,
) -> Result<Repaired<'_>, GameFault> {
    let game = game.trim_end_matches(|c| c <= ' ');
    let start = start.min(game.len());
    let done = Repaired {
        text: Cow::Borrowed(&game[start..]),
        words: Vec::with_capacity(128),
        unresolved: Vec::new(),
        result: None,
        terminated: false,
        open_variation: false,
    };
    let out = String::new();
    let mut repair = Repair {
        game,
        letters,
        english: letters == ENGLISH,
        forfeit,
        depth: 0,
        out,
        copied: start,
        done,
    };
    let mut at = start;
    while at < game.len() {
        at = repair.token(at)?;
        at += usize::from(game.as_bytes().get(at) == Some(&b' '));
    }
    if repair.copied > start {
        repair.done.text = Cow::Owned(repair.out + &game[repair.copied..]);
    }
    repair.done.open_variation = repair.depth > 0;
    Ok(repair.done)
}

/// The length of a move number as programs write it, `12.` or `12...`, with a space after it.
fn number_length(text: &[u8]) -> Option<usize> {
    let digits = text.iter().take_while(|b| b.is_ascii_digit()).count();
    match text[digits..] {
        [b'.', b' ', ..] => Some(digits + 1),
        [b'.', b'.', b'.', b' ', ..] => Some(digits + 3),
        _ => None,
    }
}

struct Repair<'a> {
    game: &'a str,
    letters: Letters,
    forfeit: bool,
    english: bool,
    depth: usize,
    /// The repaired text up to `copied`.
    out: String,
    copied: usize,
    done: Repaired<'a>,
}

impl Repair<'_> {
    fn replace(&mut self, range: Range<usize>, with: &str) -> usize {
        self.out.extend([&self.game[self.copied..range.start], " ", with, " "]);
        self.copied = range.end;
        range.end
    }

    /// Handles the token at `at`, and returns its end.
    fn token(&mut self, at: usize) -> Result<usize, GameFault> {
        let bytes = self.game.as_bytes();
        let after_line_end =
            || self.game[..at].trim_end_matches([' ', '\t', '\u{a0}']).ends_with(['\n', '\r']);
        Ok(match bytes[at] {
            b' ' | b'\t' | b'\r' => at + 1,
            // To pgn-reader a blank line ends the game.
            b'\n' if !matches!(bytes.get(at + 1), Some(b'\n' | b'\r')) => at + 1,
            0..b' ' | b',' => self.replace(at..at + 1, ""),
            b';' => self.replace(at..line_end(bytes, at), ""),
            b'%' if after_line_end() => self.replace(at..line_end(bytes, at), ""),
            b'{' => self.comment(at)?,
            // ChessBase's mark for a diagram.
            b'[' if bytes[at..].starts_with(b"[#]") => self.replace(at..at + 3, ""),
            b'(' if self.depth == limits::NESTING => {
                let reason = format!("variations are nested more than {} deep", limits::NESTING);
                return Err(GameFault::new(RejectKind::TooLarge, at, reason));
            }
            b'(' => {
                self.depth += 1;
                at + 1
            }
            b')' if self.depth > 0 => {
                self.depth -= 1;
                at + 1
            }
            b')' | b'}' if self.done.terminated => self.replace(at..at + 1, ""),
            b')' => {
                return Err(GameFault::new(RejectKind::Syntax, at, "this `)` closes no variation"));
            }
            b'}' => {
                return Err(GameFault::new(RejectKind::Syntax, at, "this `}` closes no comment"));
            }
            b'$' => {
                let digits = bytes[at + 1..].iter().take_while(|b| b.is_ascii_digit()).count();
                let end = at + 1 + digits;
                if bytes.get(end) == Some(&b' ') { end } else { self.replace(at..end, "") }
            }
            b'1'..=b'9' if let Some(length) = number_length(&bytes[at..]) => at + length,
            _ => match word_end(self.game, at) {
                end if end == at => self.replace(at..self.game.ceil_char_boundary(at + 1), ""),
                end => self.word(at..end)?,
            },
        })
    }

    fn comment(&mut self, open: usize) -> Result<usize, GameFault> {
        let inside = &self.game[open + 1..];
        let unclosed = || GameFault::new(RejectKind::Syntax, open, "this `{` is never closed");
        let mut length = memchr2(b'{', b'}', inside.as_bytes()).ok_or_else(unclosed)?;
        if inside.as_bytes()[length] == b'{' {
            length = nested_comment_length(inside).ok_or_else(unclosed)?;
            let flat = inside[..length].replace(['{', '}'], " ");
            self.replace(open..open + length + 2, &format!("{{{flat}}}"));
        }
        if length > limits::COMMENT_BYTES {
            let reason = format!("a comment is longer than {} MiB", limits::COMMENT_BYTES >> 20);
            return Err(GameFault::new(RejectKind::TooLarge, open, reason));
        }
        Ok(open + length + 2)
    }

    /// Handles the word in `range`, and returns its end, which may lie further on.
    fn word(&mut self, range: Range<usize>) -> Result<usize, GameFault> {
        let whole = &self.game[range.clone()];
        if self.english && is_standard(whole.as_bytes()) {
            return self.count_move(range.clone()).map(|()| range.end);
        }
        let digits = whole.bytes().take_while(u8::is_ascii_digit).count();
        let dots = whole[digits..].bytes().take_while(|&b| b == b'.').count();
        if dots > 0 && digits + dots == whole.len() {
            return Ok(range.end);
        }
        if digits == whole.len() && self.depth == 0 && self.game[range.end..].starts_with(')') {
            return Ok(self.replace(range.start..range.end + 1, ""));
        }
        let is_numbered = dots > 0 && !whole.starts_with("0.5") && !whole.starts_with(".5");
        let from = range.start + if is_numbered { digits + dots } else { 0 };
        match spaced_length(&self.game[from..]) {
            Some(length) => {
                let range = from..word_end(self.game, from + length);
                let whole = self.game[range.clone()].replace(' ', "");
                self.odd_word(range.clone(), &whole).map(|()| range.end)
            }
            None => self.odd_word(range.clone(), whole).map(|()| range.end),
        }
    }

    /// `whole` is the text in `range`, without any spaces.
    fn odd_word(&mut self, range: Range<usize>, whole: &str) -> Result<(), GameFault> {
        let last = range.end == self.game.len();
        if last && self.is_forfeit(whole, range.start) {
            self.done.terminated = true;
            self.replace(range, "");
            return Ok(());
        }
        let result = result_suffix(whole.as_bytes());
        let body = &whole[..result.map_or(whole.len(), |(at, _)| at)];
        let word = without_number(body);
        let end = range.end - (whole.len() - body.len());
        let place = range.start + (body.len() - word.len())..end;
        if word.is_empty() {
            // pgn-reader skips an ordinary result, so it needs no rewriting.
            if !matches!(&self.game[range.clone()], "1-0" | "0-1" | "1/2-1/2" | "*") {
                self.replace(range, "");
            }
        } else if let Some(written) = read_word(word, self.letters) {
            let may_be_remark = matches!(written, Written::Move(San::Null) | Written::Files { .. });
            if may_be_remark && self.done.terminated {
                self.replace(range, "");
            } else if let Written::Move(san) = written {
                self.count_move(place)?;
                self.replace(range, &san.to_string());
            } else {
                let ply = self.done.words.len();
                self.done.unresolved.extend((self.depth == 0).then_some((ply, written)));
                self.count_move(place)?;
                self.replace(range, "--");
            }
        } else if self.is_remark(word, end) || (self.done.terminated && !looks_like_move(word)) {
            self.replace(range, "");
        } else if self.depth > 0 {
            // A null move makes the reader stop following this variation.
            self.replace(range, "--");
        } else {
            let reason = match looks_like_move(word) {
                true => "has foreign piece letters that fit no one language",
                false => "is not a move; put remarks in { }",
            };
            let reason = format!("`{}` {reason}", excerpt(word));
            return Err(GameFault::new(RejectKind::Syntax, place.start, reason));
        }
        if let Some((_, result)) = result.filter(|_| self.depth == 0 || last) {
            self.done.result = self.done.result.or(result);
            self.done.terminated = true;
        }
        Ok(())
    }

    /// Whether a game's last word, at `at`, is a forfeit's result: `0-0`, or such as `+/-`.
    fn is_forfeit(&self, word: &str, at: usize) -> bool {
        let alone = self.done.words.is_empty() && !self.game[..at].trim_end().ends_with('.');
        match word {
            "0-0" | "0–0" | "0—0" => self.forfeit || alone,
            "0:0" => true,
            _ => alone && word.len() == 3 && word.chars().all(|c| "+-/:".contains(c)),
        }
    }

    fn is_remark(&self, word: &str, end: usize) -> bool {
        const WORDS: &str = "white black resigns resigned resignation wins won lost forfeits \
            draw drawn agreed stalemate and by on time en passant";
        // A letter that stands before a square may be part of that move.
        let before_square = || {
            let next = self.game[end..].trim_start();
            next.starts_with(|c| matches!(c, 'a'..='h' | 'x'))
        };
        let may_be_piece = matches!(word, "N" | "e" | "p");
        (is_suffix(word) && !(may_be_piece && before_square()))
            || WORDS.split(' ').any(|known| known.eq_ignore_ascii_case(word.trim_end_matches('.')))
    }

    fn count_move(&mut self, place: Range<usize>) -> Result<(), GameFault> {
        if self.depth > 0 {
            return Ok(());
        }
        if self.done.terminated {
            let reason = format!("`{}` comes after the result", excerpt(&self.game[place.clone()]));
            return Err(GameFault::new(RejectKind::Syntax, place.start, reason));
        }
        if self.done.words.len() == limits::PLIES {
            let reason = format!("the game is longer than {} plies", limits::PLIES);
            return Err(GameFault::new(RejectKind::TooLarge, place.start, reason));
        }
        self.done.words.push(place);
        Ok(())
    }
}
