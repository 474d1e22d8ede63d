//! Whether players get cards at different rates on the two sources, and what would even that out.

use std::fmt;

use serde_json::{Value as Json, json};

use crate::chess::{NameSet, Source};
use crate::report::chosen::ChosenSides;
use crate::report::rate::Rate;
use crate::report::table::table;
use crate::store::{Dataset, Members, Run, StoreError};
use crate::words::{count, number};

/// A rate of fewer games is not compared.
const FEWEST_GAMES: u64 = 20;
const NAMES: [(&str, &str); 3] = [
    ("koga", "koga's evals"),
    ("lichess_with_lines", "Lichess's, with lines"),
    ("lichess_without_lines", "Lichess's, without lines"),
];

/// Blunders cards in the judged games.
#[derive(Debug)]
pub struct CardRates {
    /// `chosen`, `members` or `all`.
    players: &'static str,
    /// In the order of `NAMES`. Each player of a game counts as one game.
    rates: [Rate; 3],
}

impl CardRates {
    /// Of the `chosen` players, or else of the nights' members, or else of everybody.
    pub fn of(dataset: &Dataset, run: &Run, chosen: Option<&NameSet>) -> Result<Self, StoreError> {
        let members = Members(dataset).read_if_any()?;
        let (players, whose) = match chosen {
            Some(_) => ("chosen", chosen),
            None if members.is_some() => ("members", members.as_ref()),
            None => ("all", None),
        };
        let mut rates = [Rate::default(); 3];
        for batch in run.batches()? {
            let chosen = ChosenSides::of(dataset, batch, whose)?;
            for side in run.sides(batch)? {
                let side = side?;
                let row = match side.eval_source {
                    Source::Koga => 0,
                    Source::Lichess => 2 - usize::from(side.has_lines()),
                    Source::Pgn => continue,
                };
                if side.left_out.is_none() && chosen.has_side(&side.game_id, side.color) {
                    rates[row].add(side.blunders_cards.into(), side.moves.into());
                }
            }
        }
        Ok(CardRates { players, rates })
    }

    /// Whether two rates' intervals lie apart. `None` if one has too few games.
    fn differ(&self, rows: [usize; 2]) -> Option<bool> {
        let ends = |row: usize| {
            Some(self.rates[row]).filter(|rate| rate.games >= FEWEST_GAMES)?.per_100().interval
        };
        let (a, b) = (ends(rows[0])?, ends(rows[1])?);
        Some(a[1] < b[0] || b[1] < a[0])
    }

    /// Whether koga's rate differs from either of Lichess's.
    fn is_uneven(&self) -> Option<bool> {
        self.differ([0, 1]).max(self.differ([0, 2]))
    }

    fn advice(&self) -> Vec<String> {
        let mut advice = Vec::new();
        if let games @ 1.. = self.rates[2].games {
            advice.push(format!(
                "Without lines a game gets only some of its cards. `koga analyze --pipeline lines`, or a \
                 night's [lines] step, adds them to {} for much less than a full analysis.",
                count(games, "game"),
            ));
        }
        if self.differ([0, 1]) == Some(true) {
            advice.push(
                "Lines do not close the whole gap. The rest comes from the scores, or from who has which \
                 games; `koga analyze` of those games puts everybody on one source."
                    .to_owned(),
            );
        }
        advice
    }

    pub fn json(&self) -> Json {
        let row = |((name, _), rate): (&(&str, &str), &Rate)| {
            let per_100 = rate.per_100();
            json!({
                "name": name, "games": rate.games, "moves": rate.base as u64, "blunders": rate.amount as u64,
                "blunders_per_100": per_100.value, "blunders_per_100_interval": per_100.interval,
            })
        };
        let rows: Json = NAMES.iter().zip(&self.rates).map(row).collect();
        json!({"players": self.players, "rows": rows, "differ": self.is_uneven(), "advice": self.advice()})
    }
}

impl fmt::Display for CardRates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let who = match self.players {
            "chosen" => "These players",
            "members" => "Members",
            _ => "Players",
        };
        match self.is_uneven() {
            Some(true) => write!(f, "{who} get cards at different rates on the two sources."),
            Some(false) => {
                write!(f, "{who} show no clear difference in cards between the two sources.")
            }
            None => write!(
                f,
                "To compare the rates of cards, each source needs {FEWEST_GAMES} judged games."
            ),
        }?;
        let rows = NAMES.iter().zip(&self.rates).filter(|(_, rate)| rate.games > 0);
        let rows = rows.map(|((_, name), rate)| {
            vec![
                (*name).to_owned(),
                number(rate.games),
                number(rate.amount as u64),
                rate.per_100().text(1),
            ]
        });
        let header =
            ["", "games, once for each player", "Blunders cards", "in 100 moves (95% interval)"];
        write!(f, "\n\n{}", table(&header, 1, rows))?;
        self.advice().iter().try_for_each(|line| write!(f, "\n{line}"))
    }
}
