//! The tables behind the report's answers, as text.

use super::figures::Cards;
use super::{Figures, Slice, XRay};
use crate::report::table::table;
use crate::words::{heading, number};

impl XRay {
    /// What the tables by phase, clock and month count.
    pub const TABLES_NOTE: &str = "Move accuracy is the mean of the moves in undecided positions. A blunder \
        is a card of the Blunders tab, and a big mistake costs a lot for no concrete reason. A rate in \
        100 moves is given where all of a row's games are fully analysed.";

    pub fn tables_text(&self) -> String {
        let habits = self.habits.iter().map(|cards| {
            vec![
                cards.habit.title(),
                cards.habit.row(),
                number(cards.cards),
                format!("{:.0}", cards.cost()),
            ]
        });
        let motifs = self.motifs().into_iter().map(|(kind, cards)| {
            vec![heading(kind.into()), number(cards.missed.total()), number(cards.allowed.total())]
        });
        let chances = self.chances.rows().map(|chance| {
            let taken = format!("{} of {}", number(chance.taken()), number(chance.of()));
            vec![chance.label.clone(), taken, chance.percent().figure(0), chance.missed.key.clone()]
        });
        let mut parts = vec![
            format!("Mean accuracy of a game: {}.", self.game_accuracy().figure(1)),
            format!("{}\n{}", self.slices_table(), XRay::TABLES_NOTE),
            table(&["Habit", "Row", "Cards", "Points of win chance"], 2, habits),
            table(&["Motif", "Missed", "Allowed"], 1, motifs),
            self.openings_table(usize::MAX),
        ];
        let errors = self.repeated_errors.iter().map(|error| {
            vec![
                error.title(),
                error.advice(),
                error.errors.key.clone(),
                number(error.errors.count()),
            ]
        });
        if !self.repeated_errors.is_empty() {
            parts.push(table(&["Repeated error", "", "Row", "Times"], 3, errors));
        }
        if self.chances.games > 0 {
            let rows = table(&["Chance", "Taken", "%", "Row of the missed"], 1, chances);
            parts.push(format!("{rows}\n{}", self.chances.basis()));
        }
        parts.push(
            "--drilldown ROW lists what a row counts, such as `endgame` or `big_mistakes_endgame`."
                .to_owned(),
        );
        parts.join("\n\n")
    }

    fn slices_table(&self) -> String {
        let counted = |cards: Cards| [number(cards.total()), cards.rate_of_all().figure(1)];
        let line = |slice: &Slice, figures: &Figures, is_changed: bool| {
            let start = [
                slice.to_string(),
                number(figures.games()),
                figures.undecided_accuracy().figure(1),
            ];
            let note = if is_changed { "analysed differently from here" } else { "" };
            [
                &start[..],
                &counted(figures.blunders),
                &counted(figures.big_mistakes),
                &[note.to_owned()],
            ]
            .concat()
        };
        let mut lines = vec![line(&Slice::All, &self.overall(), false)];
        for (_, rows) in self.tables() {
            lines.push(vec![String::new()]);
            let changes = self.evals.changes(&rows);
            lines.extend(
                rows.iter().zip(changes).map(|(row, it)| line(&row.0, &row.1, it.is_some())),
            );
        }
        let header =
            ["Row", "Games", "Move accuracy", "Blunders", "in 100", "Big mistakes", "in 100", ""];
        table(&header, 1, lines)
    }
}
