//! The ways in which one move or a result gets written.

use shakmaty::san::{San, SanPlus};
use shakmaty::{CastlingSide, File, Rank, Role, Square};

use crate::chess::GameResult;

/// A language's letters for king, queen, rook, bishop, knight and, if it writes one, pawn.
pub type Letters = &'static [&'static str];

pub const ENGLISH: Letters = &["K", "Q", "R", "B", "N"];
/// English letters, for a game that mixes up capitals and small letters.
pub const CASELESS: Letters = &["k", "q", "r", "b", "n"];
pub const OTHER_LETTERS: [Letters; 14] = [
    &["K", "Q", "R", "B", "N", "P"],
    &["K", "D", "T", "L", "S"],  // German, Scandinavian
    &["K", "D", "T", "L", "P"],  // Dutch
    &["K", "D", "T", "L", "R"],  // Finnish
    &["R", "D", "T", "F", "C"],  // French
    &["R", "D", "T", "A", "C"],  // Spanish, Italian
    &["R", "D", "T", "B", "C"],  // Portuguese
    &["R", "D", "T", "N", "C"],  // Romanian
    &["K", "H", "W", "G", "S"],  // Polish
    &["K", "D", "V", "S", "J"],  // Czech, Slovak
    &["K", "V", "B", "F", "H"],  // Hungarian
    &["Ş", "V", "K", "F", "A"],  // Turkish
    &["Кр", "Ф", "Л", "С", "К"], // Russian
    &["Kp", "Ф", "Л", "C", "K"], // Russian, with the Latin letters that look alike
];
const FIGURINES: [Letters; 2] = [&["♔", "♕", "♖", "♗", "♘", "♙"], &["♚", "♛", "♜", "♝", "♞", "♟"]];
const ROLES: [Role; 6] =
    [Role::King, Role::Queen, Role::Rook, Role::Bishop, Role::Knight, Role::Pawn];

/// Whether `word` is a move exactly as the standard writes it, with any `!` and `?`.
pub fn is_standard(word: &[u8]) -> bool {
    if let [start @ .., b'a'..=b'h', b'1'..=b'8'] = word
        && let []
        | [b'K' | b'Q' | b'R' | b'B' | b'N']
        | [b'K' | b'Q' | b'R' | b'B' | b'N' | b'a'..=b'h', b'x'] = start
    {
        return true;
    }
    matches!(word, [b'a'..=b'h' | b'K' | b'Q' | b'R' | b'B' | b'N' | b'O', ..])
        && SanPlus::from_ascii_prefix(word).is_ok_and(|(san, n)| {
            !matches!(san.san, San::Put { .. }) && word[n..].iter().all(|b| b"!?".contains(b))
        })
}

/// What one word says about a move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Written {
    Move(San),
    /// `bxc6` in a game whose letter case is unreliable: either the pawn's move or the bishop's.
    Either(San, San),
    /// `ed`: a pawn's capture on any rank.
    Files {
        from: File,
        to: File,
        promotion: Option<Role>,
    },
}

/// What `word` says, in short, long, figurine or engine notation.
pub fn read_word(word: &str, letters: Letters) -> Option<Written> {
    if letters == CASELESS {
        return read_caseless(word);
    }
    read_move(word, letters).map(Written::Move).or_else(|| read_files(word, letters))
}

fn read_caseless(word: &str) -> Option<Written> {
    let has_case = word.starts_with('B') && word.contains(|c: char| c.is_ascii_lowercase());
    if let Some(written) = read_word(word, ENGLISH)
        && (has_case || !word.starts_with(['b', 'B']))
    {
        return Some(written);
    }
    let mut word = word.to_ascii_lowercase();
    let pawn = read_word(&word, ENGLISH);
    word.get_mut(..1)?.make_ascii_uppercase();
    match (pawn, read_move(&word, ENGLISH)) {
        // No pawn's move is written `bb5`.
        (Some(Written::Move(pawn @ San::Normal { .. })), Some(piece))
            if !word.starts_with("Bb") =>
        {
            Some(Written::Either(pawn, piece))
        }
        (pawn, piece) => piece.map(Written::Move).or(pawn),
    }
}

fn read_files(word: &str, letters: Letters) -> Option<Written> {
    let file = |text: &str| File::from_char(text.chars().next()?);
    let from = file(word)?;
    let rest = word[1..].strip_prefix(is_capture).unwrap_or(&word[1..]);
    let to = file(rest).filter(|&to| to.distance(from) == 1)?;
    let promoted = promotion(&rest[1..], letters).filter(|&(_, rest)| is_suffix(rest));
    (promoted.is_some() || is_suffix(&rest[1..])).then(|| Written::Files {
        from,
        to,
        promotion: promoted.map(|(role, _)| role),
    })
}

fn read_move(word: &str, letters: Letters) -> Option<San> {
    // These Cyrillic letters look the same as the files a, c and e.
    if word.contains(['а', 'с', 'е']) {
        return read_move(&word.replace('а', "a").replace('с', "c").replace('е', "e"), letters);
    }
    const NULL_MOVES: [&str; 7] = ["--", "Z0", "0000", "@@@@", "<>", "null", "pass"];
    let bare = word.trim_end_matches(['!', '?']);
    if NULL_MOVES.iter().any(|null| null.eq_ignore_ascii_case(bare)) {
        return Some(San::Null);
    }
    if let Some(castle) = read_castle(word) {
        return Some(castle);
    }
    let (role, rest) = piece(word, letters).unwrap_or((Role::Pawn, word));
    let rest = rest.trim_start_matches(['\u{fe0e}', '\u{fe0f}']);
    let in_squares = |c| matches!(c, 'a'..='h' | '1'..='8') || is_dash(c) || is_capture(c);
    let run = &rest[..rest.find(|c| !in_squares(c)).unwrap_or(rest.len())];
    let (squares, rest) = rest.split_at(run.rfind(|c: char| c.is_ascii_digit())? + 1);
    let marks: Vec<char> = squares.chars().filter(|&c| !is_dash(c) && !is_capture(c)).collect();
    let [from @ .., to_file, to_rank] = &marks[..] else { return None };
    let to = Square::from_coords(File::from_char(*to_file)?, Rank::from_char(*to_rank)?);
    let (file, rank) = match *from {
        [] if role == Role::Pawn && squares.len() > 2 => return None,
        [] => (None, None),
        [one] if one.is_ascii_digit() && role != Role::Pawn => (None, Rank::from_char(one)),
        [one] => (Some(File::from_char(one)?), None),
        [file, rank] => (Some(File::from_char(file)?), Some(Rank::from_char(rank)?)),
        _ => return None,
    };
    let promotes = role == Role::Pawn && matches!(to.rank(), Rank::First | Rank::Eighth);
    let (promotion, rest) = match promotes.then(|| promotion(rest, letters)).flatten() {
        Some((role, rest)) => (Some(role), rest),
        None => (None, rest),
    };
    let capture = squares.contains(is_capture);
    is_suffix(rest).then_some(San::Normal { role, file, rank, capture, to, promotion })
}

/// Whether `word` is a move in any language.
pub fn looks_like_move(word: &str) -> bool {
    let word = &word[..result_suffix(word.as_bytes()).map_or(word.len(), |(at, _)| at)];
    let is_move = |letters| read_move(word, letters).is_some_and(|san| san != San::Null);
    word.len() <= 32 && OTHER_LETTERS.into_iter().any(is_move)
}

fn read_castle(word: &str) -> Option<San> {
    let is_o = |c| matches!(c, 'O' | 'o' | '0' | 'О');
    let (mut rest, mut count) = (word.strip_prefix(is_o)?, 1);
    while let Some(after) = rest.strip_prefix(is_dash).unwrap_or(rest).strip_prefix(is_o) {
        (rest, count) = (after, count + 1);
    }
    let side = match count {
        2 => CastlingSide::KingSide,
        3 => CastlingSide::QueenSide,
        _ => return None,
    };
    is_suffix(rest).then_some(San::Castle(side))
}

fn piece(text: &str, letters: Letters) -> Option<(Role, &str)> {
    let mut known =
        [letters, FIGURINES[0], FIGURINES[1]].into_iter().flat_map(|l| l.iter().zip(ROLES));
    known.find_map(|(letter, role)| Some((role, text.strip_prefix(letter)?)))
}

fn promotion(text: &str, letters: Letters) -> Option<(Role, &str)> {
    let text = text.trim_start_matches(['=', '/', '(', '-', ':']);
    let (role, rest) = piece(text, letters).or_else(|| {
        let role = Role::from_char(text.chars().next().filter(char::is_ascii)?)?;
        Some((role, &text[1..]))
    })?;
    Some((role, rest.trim_start_matches(')')))
}

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '\u{2010}'..='\u{2015}' | '−')
}

fn is_capture(c: char) -> bool {
    matches!(c, 'x' | 'X' | ':' | '×' | 'х')
}

/// Whether `text` only remarks on a move: signs such as `+-` or `±`, or a few short words.
pub fn is_suffix(text: &str) -> bool {
    const WORDS: [&str; 10] = ["", "N", "TN", "e", "p", "ep", "ch", "mate", "check", "checkmate"];
    let is_sign = |c: char| {
        let other = matches!(c, '♔'..='♟' | '\u{fffd}' | '[' | ']' | '"') || c.is_alphanumeric();
        // ChessBase's font shows `²`, `³` and `µ` as evaluation symbols.
        !other || matches!(c, '²' | '³' | 'µ' | 'ƒ' | '¹')
    };
    let en_passant = ["E.P", "EP", "i.p", "a.p"].into_iter().find_map(|ep| text.strip_prefix(ep));
    en_passant.unwrap_or(text).split(is_sign).all(|word| WORDS.contains(&word))
}

/// `word` without a leading move number such as `12.`, `12...` or `12)`.
pub fn without_number(word: &str) -> &str {
    let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let rest = after_digits.trim_start_matches(['.', '…']);
    let digits = word.len() - after_digits.len();
    if rest.len() < after_digits.len() {
        return rest;
    }
    let rest = rest.strip_prefix([')', ':', '-']).unwrap_or(rest);
    let bare = (1..=3).contains(&digits)
        && !word.starts_with('0')
        && rest.chars().next().is_none_or(char::is_alphabetic);
    if bare { rest } else { word }
}

const DASHES: [&str; 7] = ["-", ":", "‐", "‑", "–", "—", "−"];
/// Each spelling of a score, in half points.
const SCORES: [(&str, u8); 7] =
    [("1/2", 1), ("½", 1), ("0.5", 1), ("0,5", 1), (".5", 1), ("1", 2), ("0", 0)];

/// The length of the result or the castling that `text` starts with, if a space or a comma is in it.
pub fn spaced_length(text: &str) -> Option<usize> {
    fn after_score(text: &str) -> Option<&str> {
        SCORES.iter().find_map(|(score, _)| text.strip_prefix(score))
    }
    let after_result = || {
        let rest = after_score(text)?.trim_start_matches(' ');
        let rest = DASHES.iter().find_map(|dash| rest.strip_prefix(dash))?;
        // Anywhere but at the end, `0-0,5` is castling, a comma and move 5.
        after_score(rest.trim_start_matches(' '))
            .filter(|rest| rest.is_empty() || !text.starts_with("0-0,5"))
    };
    let castling = ["O - O - O", "O - O", "0 - 0 - 0"].map(|word| text.strip_prefix(word));
    let goes_on = |rest: &&str| rest.starts_with(|c: char| c.is_alphanumeric() || is_dash(c));
    let rest =
        castling.into_iter().chain([after_result()]).flatten().find(|rest| !goes_on(rest))?;
    Some(text.len() - rest.len()).filter(|&length| text[..length].contains([' ', ',']))
}

/// Where the result that `word` ends with starts, and what it is. An arbiter's ruling such as `1/2-0`
/// ends a game too, but is none of the standard's results.
pub fn result_suffix(word: &[u8]) -> Option<(usize, Option<GameResult>)> {
    use GameResult::{BlackWon, Draw, Unfinished, WhiteWon};
    // These count only as whole words, since at the end of a longer one `1.0-0` is castling.
    let (before, last) = word.split_at(word.len().saturating_sub("1.0-0.0".len()));
    if before.last().is_none_or(u8::is_ascii_whitespace) {
        match last {
            b"1.0-0.0" => return Some((before.len(), Some(WhiteWon))),
            b"0.0-1.0" => return Some((before.len(), Some(BlackWon))),
            b"0.5-0.0" | b"0.0-0.5" => return Some((before.len(), None)),
            _ => {}
        }
    }
    let text = match word.last()? {
        b'*' => return Some((word.len() - 1, Some(Unfinished))),
        b'.' => &word[..word.len() - 1],
        b'0' | b'1' | b'2' | b'5' | 0xbd => word,
        _ => return None,
    };
    let score = |text: &[u8]| {
        let (written, halves) = SCORES.iter().find(|(own, _)| text.ends_with(own.as_bytes()))?;
        Some((text.len() - written.len(), *halves))
    };
    let (black_at, black) = score(text)?;
    let before_dash = DASHES.iter().find_map(|dash| text[..black_at].strip_suffix(dash.as_bytes()));
    let Some((at, white)) = before_dash.and_then(score) else {
        // A draw is often written with one half only.
        let is_draw = matches!(&word[black_at..], b"1/2" | [0xc2, 0xbd]);
        return is_draw.then_some((black_at, Some(Draw)));
    };
    match (white, black) {
        (2, 0) => Some((at, Some(WhiteWon))),
        (0, 2) => Some((at, Some(BlackWon))),
        (1, 1) => Some((at, Some(Draw))),
        // `0-0` is castling too, and `0-0.5.` is castling before move 5.
        (0, 0) => None,
        (0, 1) if text.len() < word.len() => None,
        _ => Some((at, None)),
    }
}
