//! The report as text.

use std::fmt;

use super::figures::Cards;
use super::played::Played;
use super::{Figures, Slice, Taken, TimePressure, XRay};
use crate::report::rate::{Estimate, Rate};
use crate::report::table::{table, table_with_notes};
use crate::words::{count, number, quoted};

/// Most reasons and motifs occur less than once in 100 moves, so their rates have two decimals.
const RARE: usize = 2;

/// A figure and its interval, as two columns.
fn cells(estimate: Estimate, decimals: usize) -> Vec<String> {
    let range = estimate.value.map(|_| format!("({})", estimate.range(decimals)));
    vec![estimate.figure(decimals), range.unwrap_or_default()]
}

fn counted(total: u64, rate: Estimate, decimals: usize) -> Vec<String> {
    [vec![number(total)], cells(rate, decimals)].concat()
}

impl XRay {
    /// Which games and moves the figures cover.
    pub fn scope(&self) -> String {
        let games = &self.games;
        let mut text = format!("{} counted", count(games.counted.len() as u64, "game"));
        if games.left_out > 0 {
            text += &format!(
                "; {} left out for speed, variant or being casual",
                number(games.left_out)
            );
        }
        if games.waiting > 0 {
            text += &format!("; {} not yet classified", number(games.waiting));
        }
        let fate = match self.time_pressure {
            TimePressure::Excluded => "left out of the scores and the blunder counts",
            TimePressure::Included => "counted",
        };
        let in_trouble = count(games.sum(|game| game.time_trouble_moves), "move");
        text += &format!(". {in_trouble} in time trouble: {fate}.");
        if let drops @ 1.. = games.sum(|game| game.no_line) {
            let drops = count(drops, "big drop");
            text += &format!(" Not counted because an engine line is missing: {drops}.");
        }
        text
    }

    /// How many games the rates of cards leave out.
    pub fn lines_note(&self) -> Option<String> {
        let without = Some(self.games_without_lines()).filter(|&games| games > 0)?;
        Some(format!(
            "Rates of cards leave out {} without engine lines, and count {}. Evals without lines \
             give only some of the cards, so their rate stands apart, as a floor.",
            count(without, "game"),
            count(self.games_with_lines(), "game"),
        ))
    }

    fn advice_text(&self) -> String {
        let advice = &self.advice;
        let mut lines: Vec<String> = advice.instead().into_iter().collect();
        for (own, place) in advice.weaknesses.iter().zip(1..) {
            lines.push(format!("{place}. {}: {}", own.topic.title(), own.sentence()));
        }
        for own in &advice.strengths {
            lines.push(format!("Better than peers. {}: {}", own.topic.title(), own.sentence()));
        }
        lines.extend(advice.basis());
        format!("What to work on\n{}", lines.join("\n"))
    }

    fn evals_table(&self) -> String {
        let rows = self.evals.0.iter().map(|used| {
            let own = &used.figures;
            let blunders = match used.has_lines {
                true => own.blunders.rate().text(1),
                false => format!("at least {}", own.blunders.floor().text(1)),
            };
            let (games, accuracy) = (number(own.games()), own.accuracy().text(1));
            vec![used.label.clone(), used.description(), used.months(), games, accuracy, blunders]
        });
        table(&["Evals", "", "Played", "Games", "Move accuracy", "Blunders per 100"], 3, rows)
    }

    /// The rows of the `chosen` games. Each has its games and moves, `figures`, and its evals.
    fn slices_table(
        &self,
        chosen: fn(&Played) -> bool,
        header: &[&str],
        figures: fn(&Figures) -> Vec<String>,
    ) -> String {
        let all = self.rows(chosen, |slice| *slice == Slice::All);
        let mut lines = Vec::new();
        for rows in [all].into_iter().chain(self.tables_of(chosen).map(|(_, rows)| rows)) {
            lines.extend((!lines.is_empty()).then(|| vec![String::new()]));
            for ((slice, own), change) in rows.iter().zip(self.evals.changes(&rows)) {
                let start = vec![slice.to_string(), number(own.games()), number(own.moves())];
                let change = change.map(|change| format!("  <- change of {change}"));
                let evals = self.evals.names(&own.evals) + &change.unwrap_or_default();
                lines.push([start, figures(own), vec![evals]].concat());
            }
        }
        table_with_notes(&[&["", "Games", "Moves"], header, &["Evals"]].concat(), lines)
    }

    /// A table of reasons and one of motifs, with the cards that `part` takes and their rate.
    fn kinds_tables(&self, part: fn(Cards) -> Rate, rate: &str) -> Vec<String> {
        let columns = |cards| counted(part(cards).amount as u64, part(cards).per_100(), RARE);
        let has_any = |cards| part(cards).amount > 0.0;
        let reasons = self.reasons().into_iter().filter(|(_, own)| has_any(*own));
        let reasons: Vec<_> =
            reasons.map(|(slice, own)| [vec![slice.to_string()], columns(own)].concat()).collect();
        let motifs = self.motifs().into_iter();
        let motifs: Vec<_> = motifs
            .filter(|(_, own)| has_any(own.missed) || has_any(own.allowed))
            .map(|(kind, own)| {
                [vec![kind.to_string()], columns(own.missed), columns(own.allowed)].concat()
            })
            .collect();
        let tables: [(&[&str], _); 2] = [
            (&["Reason", "Blunders", rate, ""], reasons),
            (&["Motif", "Missed", rate, "", "Allowed", rate, ""], motifs),
        ];
        let tables = tables.into_iter().filter(|(_, rows)| !rows.is_empty());
        tables.map(|(header, rows)| table(header, 1, rows)).collect()
    }

    fn cards_text(&self) -> Vec<String> {
        let header = ["Blunders", "per 100", "", "Big mistakes", "per 100", ""];
        let figures = |own: &Figures| {
            [own.blunders, own.big_mistakes].map(|own| counted(own.total(), own.rate(), 1)).concat()
        };
        let rows = self.slices_table(|game| game.side.has_lines(), &header, figures);
        let title = format!("Cards in {} with lines", count(self.games_with_lines(), "game"));
        [vec![format!("{title}\n{rows}")], self.kinds_tables(|own| own.with_lines, "per 100")]
            .concat()
    }

    fn floor_text(&self) -> Vec<String> {
        let figures = |own: &Figures| counted(own.blunders.total(), own.blunders.floor(), 1);
        let rows =
            self.slices_table(|game| !game.side.has_lines(), &["Blunders", "floor", ""], figures);
        let games = count(self.games_without_lines(), "game");
        let title = format!("The floor: cards per 100 moves in {games} without lines");
        [vec![format!("{title}\n{rows}")], self.kinds_tables(|own| own.without_lines, "floor")]
            .concat()
    }

    fn chances_text(&self) -> Option<String> {
        let chances = Some(self.chances()).filter(|chances| chances.games > 0)?;
        let row = |name: &str, own: Taken| {
            [vec![name.to_owned(), own.text()], cells(own.percent(), 0)].concat()
        };
        let motifs = chances.by_motif.iter().map(|(kind, own)| row(&format!("  {kind}"), *own));
        let rows = [row("Tactics found", chances.tactics)].into_iter().chain(motifs);
        let rows = rows.chain([row("Opponents' blunders punished", chances.blunders)]);
        Some(format!("Chances\n{}\n{}", chances.scope(), table(&["", "", "%", ""], 1, rows)))
    }

    fn accuracy_text(&self) -> String {
        let rows =
            self.slices_table(|_| true, &["Move accuracy", ""], |own| cells(own.accuracy(), 1));
        let mean = self.game_accuracy().text(1);
        format!("Accuracy in all games\nMean accuracy of a game: {mean}.\n{rows}")
    }
}

impl fmt::Display for XRay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "X-ray of {}: {}", self.player, self.scope())?;
        if self.games.counted.is_empty() {
            return Ok(());
        }
        let mut parts = vec![self.advice_text(), self.evals_table()];
        let analyze = format!("`koga analyze --player {}`", quoted(&self.player));
        let remedy = format!(" To bring them in, run {analyze} and then `koga classify`.");
        parts.extend(self.lines_note().map(|note| note + &remedy));
        if self.games_with_lines() > 0 {
            parts.extend(self.cards_text());
        }
        parts.extend(self.chances_text());
        parts.push(self.accuracy_text());
        if self.games_without_lines() > 0 {
            parts.extend(self.floor_text());
        }
        write!(
            f,
            "\n\n{}\n\nIn brackets is each figure's 95% interval, by games.\n\
             --drilldown ROW lists the blunders of a row in all games, such as `all` or `endgame`.",
            parts.join("\n\n"),
        )
    }
}
