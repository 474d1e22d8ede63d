//! The moves or games behind a count. A count in the report is the length of such a list.

use std::fmt;

use chrono::NaiveDate;
use serde_json::{Value as Json, json};
use shakmaty::Color;

use super::own_game::{Outcome, OwnGame, OwnMove};
use crate::chess::{GameId, Replay};
use crate::report::name;

/// A game, by its index among the report's, and maybe one move of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    pub game: usize,
    pub ply: Option<i32>,
    /// Whether the move only stands for the game's end.
    pub is_end: bool,
}

#[derive(Debug, Clone)]
pub struct MoveList {
    /// Its name in an address, and for `--drilldown`.
    pub key: String,
    pub title: String,
    pub(super) places: Vec<Place>,
}

impl MoveList {
    pub(super) fn new(key: impl Into<String>, title: impl Into<String>) -> MoveList {
        MoveList { key: key.into(), title: title.into(), places: Vec::new() }
    }

    pub(super) fn add(&mut self, game: usize, ply: impl Into<Option<i32>>) {
        self.places.push(Place { game, ply: ply.into(), is_end: false });
    }

    pub(super) fn add_end(&mut self, game: usize, last: Option<&OwnMove>) {
        self.places.push(Place { game, ply: last.map(|played| played.ply), is_end: true });
    }

    pub fn has_moves(&self) -> bool {
        self.places.iter().any(|place| place.ply.is_some())
    }

    pub fn count(&self) -> u64 {
        self.places.len() as u64
    }
}

/// An entry of a list, as a reader sees it.
#[derive(Debug, Clone)]
pub struct ListedMove<'a> {
    pub game_id: &'a GameId,
    pub color: Color,
    pub ply: Option<i32>,
    pub opponent: &'a str,
    pub date: Option<NaiveDate>,
    /// Such as `won` or `lost on time`.
    pub result: &'static str,
    /// Such as `23...Qd4`. It is empty where the entry is a whole game.
    pub san: String,
    wins: Option<[f64; 2]>,
    is_end: bool,
}

impl<'a> ListedMove<'a> {
    pub(super) fn of(games: &'a [OwnGame], Place { game, ply, is_end }: Place) -> ListedMove<'a> {
        let game = &games[game];
        let played = game.moves.iter().find(|played| Some(played.ply) == ply);
        let color = played.map_or(game.side().color, |played| played.color);
        let san = |ply: i32| Some(Replay::of(&game.game).ok()?.line.numbered_san(ply as usize - 1));
        ListedMove {
            game_id: &game.game.id,
            opponent: name(game.game.players[!color].name.as_deref(), !color),
            date: game.game.date,
            result: match game.outcome {
                Some(Outcome::Won) => "won",
                Some(Outcome::Drawn) => "drawn",
                Some(Outcome::Lost) if game.is_lost_on_time => "lost on time",
                Some(Outcome::Lost) => "lost",
                None => "unfinished",
            },
            san: ply.and_then(san).unwrap_or_default(),
            wins: played.map(|played| [played.win_before, played.win_after]),
            color,
            ply,
            is_end,
        }
    }

    /// Such as `91% to 34%`, for the chance to win.
    pub fn change(&self) -> String {
        match self.wins {
            None => String::new(),
            Some([_, after]) if self.is_end => format!("the game ended at {after:.0}%"),
            Some([before, after]) => format!("{before:.0}% to {after:.0}%"),
        }
    }

    /// As `explain` and `review` take it.
    pub(super) fn address(&self) -> String {
        self.ply.map_or(self.game_id.to_string(), |ply| format!("{}#{ply}", self.game_id))
    }

    pub(super) fn json(&self) -> Json {
        json!({
            "game_id": self.game_id,
            "ply": self.ply,
            "san": Some(&self.san).filter(|san| !san.is_empty()),
            "result": self.result,
            "is_end": self.is_end,
            "win_before": self.wins.map(|wins| wins[0]),
            "win_after": self.wins.map(|wins| wins[1]),
        })
    }
}

impl fmt::Display for ListedMove<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}  ", self.address())?;
        if self.wins.is_some() {
            write!(f, "{}, {}; ", self.san, self.change())?;
        }
        write!(f, "{} against {}", self.result, self.opponent)?;
        self.date.map_or(Ok(()), |date| write!(f, ", {date}"))
    }
}
