//! One game's text, and the steps that make it a game.

use std::borrow::Cow;
use std::sync::Arc;

use encoding_rs::UTF_8;
use shakmaty::Position;

use super::embedded::take_evals;
use super::identity::{game_id, origin_of};
use super::pgn::{
    Moves, TagSection, clock_form, looks_like_move, read_legal_prefix, read_moves, result_suffix,
    without_number,
};
use super::preview::Preview;
use super::reject::{GameFault, Reject, RejectKind};
use super::start::Start;
use super::text::line_ends;
use super::{header, limits};
use crate::chess::time_control::{self, ClockForm, TimeDoubt};
use crate::chess::{Flag, Game, GameEvals, GameOrigin, GameResult, Replay, SiteKind};

/// One game as its file has it.
#[derive(Debug, Clone, PartialEq)]
pub struct Record {
    file: Arc<str>,
    line: u64,
    bytes: Box<[u8]>,
    end: End,
    form: Form,
}

/// What a record's bytes are.
#[derive(Debug, Clone, PartialEq)]
enum Form {
    /// The file's own PGN.
    Written,
    /// PGN that was converted from another format, so its line numbers are not the file's.
    Transcribed,
    /// What could not be transcribed, and why.
    Refused(RejectKind, Box<str>),
}

/// What ended a record.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    BeforeMore,
    OfInput,
    /// The input could not be read further.
    Broken,
    /// The limit on a game's size; only its start is held.
    Oversized,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Parsed {
    pub game: Game,
    pub evals: Option<GameEvals>,
    pub time_doubt: Option<TimeDoubt>,
}

impl Record {
    pub(super) fn new(file: Arc<str>, line: u64, bytes: Box<[u8]>, end: End) -> Record {
        Record { file, line, bytes, end, form: Form::Written }
    }

    pub(super) fn transcribed(file: Arc<str>, line: u64, pgn: String) -> Record {
        let bytes = pgn.into_bytes().into();
        Record { file, line, bytes, end: End::BeforeMore, form: Form::Transcribed }
    }

    pub(super) fn refused(file: Arc<str>, line: u64, bytes: &[u8], fault: GameFault) -> Record {
        let bytes = bytes[..bytes.len().min(limits::REJECT_BYTES)].into();
        let form = Form::Refused(fault.kind, fault.reason.into());
        Record { file, line, bytes, end: End::BeforeMore, form }
    }

    /// The line that the game starts on.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// The name of its file, which may lie in an archive.
    #[cfg(feature = "cli")]
    pub fn file(&self) -> &Arc<str> {
        &self.file
    }

    /// The bytes that the record holds.
    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    /// Returns `None` if the record will be rejected whatever game it holds.
    pub fn preview(&self) -> Option<Preview> {
        let refused = self.end == End::Oversized || matches!(self.form, Form::Refused(..));
        (!refused).then(|| Preview::of(&self.text()))?
    }

    pub fn parse(&self) -> Result<Parsed, Box<Reject>> {
        let text = self.text();
        self.read(&text).map_err(|fault| self.reject(fault, &text))
    }

    /// A mistyped game up to its first mistake, and that mistake.
    pub fn parse_legal_prefix(&self) -> Option<(Parsed, Box<Reject>)> {
        let text = self.text();
        let fault = self.read(&text).err().filter(|_| !matches!(self.form, Form::Refused(..)))?;
        let (tags, moves_at) = TagSection::read(&text).ok()?;
        let start = Start::of(&tags).ok()?;
        let (read, fault) = read_legal_prefix(&text, moves_at, &start.position, &fault)?;
        let form = clock_form(&text.as_bytes()[moves_at..]);
        Some((assemble(&tags, origin_of(&tags), start, read, form), self.reject(fault, &text)))
    }

    /// Whether the game's only mistake is its last move, which is illegal.
    pub fn ends_in_illegal_move(&self) -> bool {
        let text = self.text();
        let is_last = |fault: GameFault| {
            let outside_comments = text[fault.at..].split(['{', '}']).step_by(2);
            let mut later = outside_comments.flat_map(str::split_whitespace).skip(1);
            fault.kind == RejectKind::IllegalMove
                && !later.any(|word| looks_like_move(without_number(word)))
        };
        self.read(&text).is_err_and(is_last) && self.parse_legal_prefix().is_some()
    }

    fn reject(&self, fault: GameFault, text: &str) -> Box<Reject> {
        Box::new(Reject {
            file: self.file.to_string(),
            line: self.line_of(&fault, text),
            kind: fault.kind,
            reason: fault.reason,
            text: text[..text.floor_char_boundary(limits::REJECT_BYTES)].trim_end().into(),
        })
    }

    /// The bytes are UTF-8, but a record that was cut at a limit can end inside a character.
    fn text(&self) -> Cow<'_, str> {
        UTF_8.decode_without_bom_handling(&self.bytes).0
    }

    fn line_of(&self, fault: &GameFault, text: &str) -> u64 {
        match self.form {
            Form::Written => self.line + line_ends(text.as_bytes(), fault.at.min(text.len())),
            Form::Transcribed | Form::Refused(..) => self.line,
        }
    }

    fn read(&self, text: &str) -> Result<Parsed, GameFault> {
        if let Form::Refused(kind, reason) = &self.form {
            return Err(GameFault::new(*kind, 0, &**reason));
        }
        if self.end == End::Oversized {
            return Err(GameFault::too_large());
        }
        let (tags, moves_at) = TagSection::read(text)?;
        let origin = origin_of(&tags);
        let start = Start::of(&tags).map_err(|fault| self.as_truncated(fault, text, &origin))?;

        let only_zeros = text[moves_at..].trim_ascii() == "0-0";
        let forfeit = only_zeros || tags.get("Result") == Some("0-0");
        let read = read_moves(text, moves_at, &start.position, forfeit)
            .map_err(|fault| start.blame(self.as_truncated(fault, text, &origin)))?;
        if !read.terminated && self.is_cut_off(text, &tags, &origin, &read) {
            let mut fault = truncated(text);
            if text[moves_at..].trim_ascii().is_empty() && text.trim_end().ends_with(']') {
                let has = if tags.get("FEN").is_some() { "a FEN" } else { "tags" };
                fault.reason = format!("the game has {has} but no moves");
            }
            return Err(fault);
        }
        let form = clock_form(&text.as_bytes()[moves_at..]);
        let is_on_lichess = origin.site == SiteKind::Lichess;
        let parsed = assemble(&tags, origin, start, read, form);
        // A player who does not turn up in a tournament loses, and that game has a result.
        if is_on_lichess && parsed.game.never_began() && parsed.game.is_unfinished() {
            let reason = "the game was aborted before both players had moved";
            return Err(GameFault::new(RejectKind::Aborted, 0, reason));
        }
        Ok(parsed)
    }

    /// Reports the game as truncated, if the input ended before any result.
    fn as_truncated(&self, fault: GameFault, text: &str, origin: &GameOrigin) -> GameFault {
        let last_word = text.split_ascii_whitespace().next_back().unwrap_or_default();
        // A clock that is cut can end as a result does: `0:01:0`.
        let has_result = result_suffix(last_word.as_bytes())
            .is_some_and(|(at, _)| at == 0 || !last_word.contains(':'));
        let rest = &text[fault.at..];
        let in_last_token = match fault.kind {
            RejectKind::Syntax if rest.starts_with('{') => !rest.contains('}'),
            RejectKind::Syntax => !rest.trim_end().contains(char::is_whitespace),
            RejectKind::IllegalMove => {
                let is_surely_cut = self.end == End::Broken || origin.id.is_some();
                !rest.contains(char::is_whitespace) && (is_surely_cut || may_go_on(rest))
            }
            RejectKind::StartPosition | RejectKind::Variant => {
                text.rsplit(['\n', '\r']).next().is_some_and(|line| line.starts_with('['))
                    && !text.ends_with(']')
            }
            RejectKind::Truncated
            | RejectKind::TooLarge
            | RejectKind::Conflict
            | RejectKind::Aborted => false,
        };
        let cut = self.end != End::BeforeMore && !has_result && in_last_token;
        match cut {
            // The `}` may have been forgotten or cut off, and the message is true of both.
            true if rest.starts_with('{') => GameFault { kind: RejectKind::Truncated, ..fault },
            true => truncated(text),
            false => fault,
        }
    }

    /// Whether a game with no result after its moves was truncated. People often leave the result
    /// out, so there must be other evidence too.
    fn is_cut_off(&self, text: &str, tags: &TagSection, origin: &GameOrigin, read: &Moves) -> bool {
        let promised = tags.get("PlyCount").and_then(|count| count.parse::<usize>().ok());
        // A site always writes the result, and a truncated copy would take the whole game's id.
        let from_site = origin.id.is_some();
        // The `N` of a truncated knight move would be mistaken for the sign of a novelty.
        let mut words = text.trim_end().trim_end_matches('N').split_ascii_whitespace();
        let last_word = words.next_back().unwrap_or_default();
        let number = last_word.trim_end_matches('.');
        let ends_in_number = number.len() < last_word.len() && number.parse::<u16>().is_ok();
        match self.end {
            End::Broken | End::Oversized => true,
            End::BeforeMore => from_site && !read.moves.is_empty(),
            End::OfInput => {
                from_site
                    || (tags.len() > 0 && !text.ends_with(['\n', '\r']))
                    || ends_in_number
                    || promised.is_some_and(|plies| plies > read.moves.len())
                    || (read.moves.is_empty() && tags.get("Result") != Some("*"))
            }
        }
    }
}

fn assemble(
    tags: &TagSection,
    origin: GameOrigin,
    start: Start,
    mut read: Moves,
    form: ClockForm,
) -> Parsed {
    let mut game = header::describe(tags);
    let evals = take_evals(&mut read, tags, origin.site);
    settle_result(&mut game, &read);
    (game.variant, game.start_fen) = (start.variant, start.fen);
    (game.moves, game.clocks, game.link) = (read.moves, read.clocks, origin.link);
    let time_doubt = time_control::settle(&mut game, origin.site, form);
    // Nothing says how much time was left in a position from the middle of a game.
    if start.position.fullmoves().get() == 1 {
        time_control::fill_clocks(&mut game, &read.elapsed, origin.site);
    }
    if read.has_unread_annotation {
        game.flags.push(Flag::UnreadAnnotation);
    }
    if game.may_end_in_a_signal()
        && Replay::of(&game).is_ok_and(|replay| !game.possible_signals(&replay.line).is_empty())
    {
        game.flags.push(Flag::PossibleBoardSignal);
    }
    game.id = game_id(tags, origin.id, &game);
    Parsed { game, evals, time_doubt }
}

/// Whether an illegal move may be the start of a legal one: `O-O` of `O-O-O`, or `e8` of `e8=Q`.
fn may_go_on(word: &str) -> bool {
    matches!(word, "O-O" | "0-0")
        || (word.starts_with(char::is_lowercase) && word.ends_with(['1', '8', '=']))
}

fn truncated(text: &str) -> GameFault {
    let reason = "the game breaks off before its result; it looks truncated";
    GameFault::new(RejectKind::Truncated, text.trim_end().len(), reason)
}

/// The Result tag wins over the end of the moves, unless it names no result.
fn settle_result(game: &mut Game, read: &Moves) {
    if read.cut_short {
        game.flags.push(Flag::CutShort);
    }
    if game.result.zip(read.result).is_some_and(|(tag, end)| tag != end) {
        game.flags.push(Flag::ResultConflict);
    }
    if !read.terminated {
        game.flags.push(Flag::Unterminated);
    }
    if game.result.is_none_or(|tag| tag == GameResult::Unfinished) {
        game.result = read.result.or(game.result);
    }
}
