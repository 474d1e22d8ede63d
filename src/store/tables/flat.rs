//! The `positions` export: a move with its position, its game and its verdict in one row. No dataset
//! holds it, since it only repeats other tables.

use chrono::NaiveDate;
use compact_str::CompactString;
use shakmaty::Color;
use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;

use crate::chess::{GameId, GameResult, Phase, Source, Speed};
use crate::marks::Mark;
use crate::store::disk::row::row;
use crate::tabs::Reason;
use crate::tactics::Kind;

row! {
    /// docs/dataset.md explains the columns.
    pub struct FlatRow {
        pub game_id: GameId,
        pub ply: i32,
        pub fen: String,
        pub r#move: UciMove,
        pub best_move: Option<UciMove>,
        pub cp_before: Option<i32>,
        pub cp_after: Option<i32>,
        pub mark: Option<Mark>,
        pub elo: Option<i32>,
        pub clock: Option<f64>,
        pub seconds_spent: Option<f64>,
        pub analysis: CompactString,
        pub motif: Option<Kind>,
        pub punished: bool,
        pub blunders_tab: bool,
        pub tactics_tab: bool,
        pub reason: Option<Reason>,
        pub mate_before: Option<i32>,
        pub mate_after: Option<i32>,
        pub win_before: Option<f64>,
        pub win_after: Option<f64>,
        pub color: Color,
        pub san: SanPlus,
        pub phase: Phase,
        pub player: Option<CompactString>,
        pub opponent_elo: Option<i32>,
        pub speed: Option<Speed>,
        pub date: Option<NaiveDate>,
        pub eval_source: Source,
        pub eco: Option<CompactString>,
        pub opening: Option<CompactString>,
        pub result: Option<GameResult>,
    }
}
