//! One card of a tab.

use std::ops::RangeInclusive;

use anyhow::{Context, Result};
use askama::Template;
use chrono::NaiveDate;
use shakmaty::uci::UciMove;
use shakmaty::{Color, Move, Position};

use super::PageLocation;
use super::board::{Frame, Note};
use super::cost::cost_in_words;
use crate::chess::{Line, start_position, travel};
use crate::judge::clock_text;
use crate::report::SHOWN_PLIES;
use crate::report::{label, name};
use crate::store::CardRow;
use crate::words::heading;

#[derive(Template)]
#[template(path = "card.html")]
pub(super) struct CardView<'a> {
    site: PageLocation<'a>,
    card: &'a CardRow,
    filter_data: Option<FilterData>,
    /// The position with the card's arrows and squares.
    frame: Frame,
    best: Vec<LineFrame>,
    /// The played move, and then the reply line.
    played: Vec<LineFrame>,
    guesses: String,
}

/// What the script of a single file needs in order to filter a card.
pub(super) struct FilterData {
    /// The filter options under which the card is shown.
    pub fits: String,
    pub days: Option<RangeInclusive<NaiveDate>>,
}

/// A move of a line, and the board after it.
struct LineFrame {
    text: String,
    frame: Frame,
}

impl<'a> CardView<'a> {
    pub fn new(
        site: PageLocation<'a>,
        card: &'a CardRow,
        filter_data: Option<FilterData>,
    ) -> Result<CardView<'a>> {
        let damaged =
            || format!("the card {}#{} does not fit its position", card.game_id, card.ply);
        let start = start_position(&card.fen, card.variant).with_context(damaged)?;
        let moves = |line: &'a Option<Vec<UciMove>>| line.as_deref().unwrap_or_default();
        let best = Line::legal_prefix(start.clone(), moves(&card.best_line));
        let mut played = Line::legal_prefix(start, &[card.played_move]);
        let own = *played.moves().first().with_context(damaged)?;
        played.extend(moves(&card.reply_line));

        let reply = played.moves().get(1).filter(|_| card.punished);
        let arrows = [("played", Some(&own)), ("best", best.moves().first()), ("reply", reply)];
        let arrows = arrows.into_iter().filter_map(|(kind, m)| Some(Note::Arrow(kind, *m?)));
        let squares = [&card.motif_actor, &card.motif_targets].into_iter().flatten();
        let squares = squares.flat_map(|text| text.split(' ')).filter_map(|at| at.parse().ok());
        Ok(CardView {
            frame: Frame::after(&best, 0).with(squares.map(Note::Ring)).with(arrows),
            guesses: guesses(&best, moves(&card.other_moves), own),
            best: stops(&best),
            played: stops(&played),
            site,
            card,
            filter_data,
        })
    }

    fn heading(&self) -> String {
        heading(&label(self.card))
    }

    fn setting(&self) -> String {
        let speed = self.card.speed.map(|speed| speed.to_string());
        let date = self.card.date.map(|date| date.to_string());
        [speed, date].into_iter().flatten().map(|part| format!(" · {part}")).collect()
    }

    fn cost(&self) -> String {
        let (before, after) = (self.card.win_before, self.card.win_after);
        let CardRow { color, mate_before, .. } = self.card;
        if before - after < 1.0 && mate_before.is_some_and(|moves| (moves > 0) == color.is_white())
        {
            return "It let a forced mate slip, though the game is still won.".to_owned();
        }
        if before - after < 1.0 {
            return format!("It hardly changed the chance to win, which is {after:.0}%.");
        }
        format!("It {}: win chance {before:.0}% to {after:.0}%.", cost_in_words(before, after))
    }

    fn on_lichess(&self) -> String {
        let CardRow { variant, fen, color, .. } = self.card;
        format!("https://lichess.org/analysis/{variant}/{}?color={color}", fen.replace(' ', "_"))
    }
}

fn stops(line: &Line) -> Vec<LineFrame> {
    let stop = |i: usize| LineFrame {
        text: match (i, line.position(i).turn()) {
            (1.., Color::Black) => line.san(i).to_string(),
            _ => line.numbered_san(i),
        },
        frame: Frame::after(line, i + 1),
    };
    (0..line.len().min(SHOWN_PLIES)).map(stop).collect()
}

/// Every legal move as `from:to:SAN`, and then `:right` or `:played` if it is one of those. Any
/// mate is as right as the engine's move, and so are the `others`.
fn guesses(best: &Line, others: &[UciMove], played: Move) -> String {
    let Some(&answer) = best.moves().first() else { return String::new() };
    let others: Vec<Move> =
        others.iter().filter_map(|uci| uci.to_move(best.start()).ok()).collect();
    let guess = |m: Move| {
        let mut line = Line::at(best.start().clone());
        line.push(m);
        let verdict = match m {
            _ if m == answer || others.contains(&m) || line.end().is_checkmate() => ":right",
            _ if m == played => ":played",
            _ => "",
        };
        format!("{}:{}:{}{verdict}", travel(m).0, travel(m).1, line.san(0))
    };
    best.start().legal_moves().into_iter().map(guess).collect::<Vec<_>>().join(" ")
}
