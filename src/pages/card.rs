//! One card of a tab.

use anyhow::Result;
use askama::Template;
use shakmaty::Position;

use super::cost::cost_in_words;
use super::frame::{Frame, LineMove, Note, shown_moves};
use super::{PageLocation, puzzle};
use crate::report::{CardFacts, CardLines, analysis_board, diagram, has_answer, name, subject};
use crate::store::CardRow;
use crate::words::{clock_text, heading};

#[derive(Template)]
#[template(path = "card.html")]
pub(super) struct CardView<'a> {
    site: PageLocation<'a>,
    card: &'a CardRow,
    filter_data: Option<FilterData<'a>>,
    /// The position with the card's arrows and squares.
    frame: Frame,
    /// The board for a browser that runs no scripts.
    diagram: String,
    best: Vec<LineMove>,
    played: Vec<LineMove>,
    reply: Vec<LineMove>,
    /// Whether `reply` is only the game's next move, for want of an engine line.
    is_games_reply: bool,
    is_reply_played: bool,
    /// Empty if the card has no answer.
    turns: String,
    /// Whether the answer is hidden from the start.
    is_puzzle: bool,
}

/// What the script of a single file needs in order to filter a card.
pub(super) struct FilterData<'a> {
    /// The filter options under which the card is shown.
    pub fits: String,
    pub facts: &'a CardFacts,
}

impl<'a> CardView<'a> {
    pub fn new(
        site: PageLocation<'a>,
        card: &'a CardRow,
        filter_data: Option<FilterData<'a>>,
    ) -> Result<CardView<'a>> {
        let lines = CardLines::of(card)?;
        let CardLines { best, played, reply, stored_reply } = &lines;
        let answer = reply.moves().first().filter(|_| card.punished);
        let arrows =
            [("played", played.moves().first()), ("best", best.moves().first()), ("reply", answer)];
        let arrows = arrows.into_iter().filter_map(|(kind, m)| Some(Note::Arrow(kind, *m?)));
        let squares = [&card.motif_actor, &card.motif_targets].into_iter().flatten();
        let squares = squares.flat_map(|text| text.split(' ')).filter_map(|at| at.parse().ok());
        Ok(CardView {
            frame: Frame::after(best, 0).with(squares.map(Note::Ring)).with(arrows),
            diagram: diagram(best.start().board(), card.color),
            turns: match has_answer(card) && !best.is_empty() {
                true => puzzle::turns(card, &lines)?,
                false => String::new(),
            },
            is_games_reply: card.lost.is_none() && reply.len() == stored_reply.len(),
            is_reply_played: card.reply_played
                && reply.moves().first() == stored_reply.moves().first(),
            best: shown_moves(best),
            played: shown_moves(played),
            reply: shown_moves(reply),
            is_puzzle: false,
            site,
            card,
            filter_data,
        })
    }

    pub fn into_puzzle(self) -> CardView<'a> {
        CardView { is_puzzle: !self.turns.is_empty(), ..self }
    }

    fn heading(&self) -> String {
        heading(&subject(self.card))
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
        if before - after < 5.0 {
            return format!("It cost little so far: win chance {before:.0}% to {after:.0}%.");
        }
        format!("It {}: win chance {before:.0}% to {after:.0}%.", cost_in_words(before, after))
    }

    fn on_lichess(&self) -> String {
        analysis_board(self.card)
    }
}
