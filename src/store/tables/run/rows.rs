//! The tables of a run. docs/dataset.md explains each column.
//!
//! A new column is an `Option` at the end of its row. It is null in the runs that were made before it.

use chrono::{NaiveDate, NaiveTime};
use compact_str::{CompactString, format_compact};
use shakmaty::Color;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;

use crate::chess::{Eval, Game, GameId, Phase, Site, Source, Speed, Variant, Wdl};
use crate::judge::Tab;
use crate::marks::Mark;
use crate::store::disk::row::row;
use crate::store::disk::text::JsonText;
use crate::store::tables::evals_file::is_embedded;
use crate::tabs::{DropSize, Reason, Rule};
use crate::tactics::Kind;

row! {
    pub struct MoveRow {
        pub game_id: GameId,
        pub ply: i32,
        pub color: Color,
        pub san: SanPlus,
        pub eval_source: Source,
        pub analysis: CompactString,
        pub cp_after: Option<i32>,
        pub mate_after: Option<i32>,
        pub best_move: Option<UciMove>,
        pub win_before: Option<f64>,
        pub win_after: Option<f64>,
        pub mark: Option<Mark>,
        pub drop_size: Option<DropSize>,
        pub rule: Option<Rule>,
        pub reason: Option<Reason>,
        pub lost: Option<i32>,
        pub missed: Option<i32>,
        pub unsearched: bool,
        pub blunders_tab: bool,
        pub tactics_tab: bool,
        pub motif: Option<Kind>,
        pub punished: bool,
        pub clock: Option<f64>,
        pub phase: Phase,
        pub tablebase_after: Option<Wdl>,
        pub punishes: Option<bool>,
    }
}

impl MoveRow {
    pub fn eval_after(&self) -> Option<Eval> {
        Eval::from_columns(self.cp_after, self.mate_after, self.tablebase_after)
    }
}

row! {
    pub struct CardRow {
        pub tab: Tab,
        pub game_id: GameId,
        pub ply: i32,
        pub color: Color,
        pub player: Option<CompactString>,
        pub opponent: Option<CompactString>,
        pub elo: Option<i32>,
        pub date: Option<NaiveDate>,
        pub time: Option<NaiveTime>,
        pub speed: Option<Speed>,
        pub variant: Variant,
        pub phase: Phase,
        pub fen: String,
        pub played_move: UciMove,
        pub san: CompactString,
        pub best_move: Option<UciMove>,
        pub best_san: Option<CompactString>,
        pub best_line: Option<Vec<UciMove>>,
        pub reply_line: Option<Vec<UciMove>>,
        pub reply_san: Option<CompactString>,
        pub reply_played: bool,
        pub eval_source: Source,
        pub analysis: CompactString,
        pub cp_before: Option<i32>,
        pub mate_before: Option<i32>,
        pub cp_after: Option<i32>,
        pub mate_after: Option<i32>,
        pub win_before: f64,
        pub win_after: f64,
        pub cost: f64,
        pub mark: Option<Mark>,
        pub rule: Option<Rule>,
        pub reason: Option<Reason>,
        pub lost: Option<i32>,
        pub missed: Option<i32>,
        pub punished: bool,
        pub motif: Option<Kind>,
        pub mate_pattern: Option<CompactString>,
        pub motif_depth: Option<i32>,
        pub motif_actor: Option<CompactString>,
        pub motif_targets: Option<CompactString>,
        pub motif_pays_at: Option<i32>,
        pub pawn_target: bool,
        pub motifs: JsonText,
        pub default_view: bool,
        pub confirmed: Option<bool>,
        pub clock: Option<f64>,
        pub time_trouble: bool,
        pub sentence: String,
        pub link: Option<String>,
        pub tablebase_before: Option<Wdl>,
        pub tablebase_after: Option<Wdl>,
        pub cause: Option<CompactString>,
        pub points: Option<i32>,
        pub other_moves: Option<Vec<UciMove>>,
        pub card_id: Option<CompactString>,
        pub site: Option<Site>,
        pub why: Option<String>,
        pub better: Option<String>,
        pub minor: Option<bool>,
    }
    completed by CardRow::with_id
}

/// Such as `ENPo6ReH-24-blunders`. Sites store these ids, so their form must never change.
pub fn card_id(game: &GameId, ply: i32, tab: Tab) -> CompactString {
    format_compact!("{game}-{ply}-{tab}")
}

pub fn game_of_card(card_id: &str) -> GameId {
    card_id.rsplitn(3, '-').last().unwrap_or_default().into()
}

impl CardRow {
    pub fn id(&self) -> CompactString {
        card_id(&self.game_id, self.ply, self.tab)
    }

    /// What cards are ordered by under "costliest first". A minor card comes after every other.
    pub fn weight(&self) -> f64 {
        self.cost - if self.minor == Some(true) { 100.0 } else { 0.0 }
    }

    /// Fills in `card_id`, if it is null.
    pub fn with_id(mut self) -> CardRow {
        self.card_id = self.card_id.take().or_else(|| Some(self.id()));
        self
    }
}

row! {
    /// The columns that a card's id is made of. Files of format 1 have only these.
    pub struct CardAddress {
        pub tab: Tab,
        pub game_id: GameId,
        pub ply: i32,
    }
}

impl CardAddress {
    pub fn card_id(&self) -> CompactString {
        card_id(&self.game_id, self.ply, self.tab)
    }
}

row! {
    pub struct SideRow {
        pub game_id: GameId,
        pub color: Color,
        pub player: Option<CompactString>,
        pub elo: Option<i32>,
        pub date: Option<NaiveDate>,
        pub speed: Option<Speed>,
        pub eval_source: Source,
        pub analysis: CompactString,
        pub left_out: Option<Reason>,
        pub assumed: bool,
        pub accuracy: Option<f64>,
        pub acpl: Option<f64>,
        pub moves: i32,
        pub best: i32,
        pub excellent: i32,
        pub good: i32,
        pub inaccuracy: i32,
        pub mistake: i32,
        pub blunder: i32,
        pub book: i32,
        pub forced: i32,
        pub blunders_cards: i32,
        pub tactics_cards: i32,
        pub big_mistakes: i32,
        pub no_line: i32,
        pub unsearched: i32,
        pub fingerprint: i64,
        pub has_lines: Option<bool>,
        pub has_chances: Option<bool>,
        pub opponent_blunders: Option<i32>,
        pub blunders_punished: Option<i32>,
    }
}

row! {
    pub struct ChanceRow {
        pub game_id: GameId,
        pub ply: i32,
        pub color: Color,
        pub motif: Kind,
        pub points: Option<i32>,
        pub found: bool,
        pub player: Option<CompactString>,
        pub elo: Option<i32>,
        pub clock: Option<f64>,
        pub analysis: CompactString,
    }
}

/// Whether an analysis has the lines that cards need. Evals that came with a game have none, or
/// have them only before some errors.
pub fn analysis_has_lines(analysis: &str) -> bool {
    !is_embedded(analysis)
}

impl SideRow {
    /// The column `has_lines`, also for a run that is older than it.
    pub fn has_lines(&self) -> bool {
        self.has_lines.unwrap_or_else(|| analysis_has_lines(&self.analysis))
    }

    /// Whether the game is judged, but its evals came without the lines that many cards need.
    pub fn lacks_lines(&self) -> bool {
        self.left_out.is_none() && !self.has_lines()
    }

    /// Counts one of the side's moves.
    pub fn add(&mut self, row: &MoveRow) {
        let no_line = row.reason == Some(Reason::NoLine);
        let marked = |mark: Mark| i32::from(row.mark == Some(mark));
        self.moves += 1;
        self.best += marked(Mark::Best);
        self.excellent += marked(Mark::Excellent);
        self.good += marked(Mark::Good);
        self.inaccuracy += marked(Mark::Inaccuracy);
        self.mistake += marked(Mark::Mistake);
        self.blunder += marked(Mark::Blunder);
        self.book += marked(Mark::Book);
        self.forced += marked(Mark::Forced);
        self.blunders_cards += i32::from(row.blunders_tab);
        self.tactics_cards += i32::from(row.tactics_tab);
        self.big_mistakes += i32::from(row.rule == Some(Rule::R4) && !no_line);
        self.no_line += i32::from(no_line);
        self.unsearched += i32::from(row.unsearched);
    }

    pub fn count(&self, mark: Mark) -> i32 {
        match mark {
            Mark::Book => self.book,
            Mark::Forced => self.forced,
            Mark::Best => self.best,
            Mark::Excellent => self.excellent,
            Mark::Good => self.good,
            Mark::Inaccuracy => self.inaccuracy,
            Mark::Mistake => self.mistake,
            Mark::Blunder => self.blunder,
        }
    }
}

/// All that a run holds about one game.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct GameRows {
    pub moves: Vec<MoveRow>,
    pub cards: Vec<CardRow>,
    pub chances: Vec<ChanceRow>,
    pub sides: Vec<SideRow>,
}

impl GameRows {
    /// Whether these are the rows of the whole game, and not of a shorter copy or of none.
    pub fn cover(&self, game: &Game) -> bool {
        self.sides.len() == 2 && self.moves.len() == game.moves.len()
    }

    pub fn fingerprint(&self) -> Option<i64> {
        self.sides.first().map(|side| side.fingerprint)
    }
}
