//! The report as text and as JSON.

use std::fmt;

use serde_json::{Value as Json, json};

use super::{Figures, Slice, TimePressure, XRay};
use crate::report::table::table;
use crate::words::{count, number, tenths};

const FIGURES: [&str; 6] =
    ["Moves", "Move accuracy", "Blunders", "per 100", "Big mistakes", "per 100"];

impl Figures {
    /// In the order of `FIGURES`.
    pub fn cells(&self) -> [String; 6] {
        [
            number(self.moves),
            tenths(self.accuracy()),
            number(self.blunders),
            tenths(self.per_100_moves(self.blunders)),
            number(self.big_mistakes),
            tenths(self.per_100_moves(self.big_mistakes)),
        ]
    }

    fn json(&self, slice: Slice) -> Json {
        json!({
            "name": slice.to_string(),
            "moves": self.moves,
            "accuracy": self.accuracy(),
            "blunders": self.blunders,
            "blunders_per_100": self.per_100_moves(self.blunders),
            "big_mistakes": self.big_mistakes,
            "big_mistakes_per_100": self.per_100_moves(self.big_mistakes),
        })
    }
}

impl XRay {
    /// Which games and moves the figures cover.
    pub fn scope(&self) -> String {
        let mut text = format!("{} counted", count(self.games, "game"));
        if self.left_out > 0 {
            text += &format!("; R1 leaves out {}", number(self.left_out));
        }
        if self.waiting > 0 {
            text += &format!("; {} not yet classified", number(self.waiting));
        }
        let fate = match self.time_pressure {
            TimePressure::Excluded => "left out of the scores and the blunder counts",
            TimePressure::Included => "counted",
        };
        text += &format!(". {} in time trouble: {fate}.", count(self.time_trouble_moves, "move"));
        if self.no_line > 0 {
            let drops = count(self.no_line, "big drop");
            text += &format!(" Not counted because an engine line is missing: {drops}.");
        }
        text
    }

    pub fn json(&self) -> Json {
        let reasons = self.reasons().into_iter();
        let reasons = reasons.map(|(slice, n)| json!({"name": slice.to_string(), "blunders": n}));
        let motifs = self.motifs().into_iter();
        let motifs =
            motifs.map(|(kind, n)| json!({"name": kind, "missed": n.missed, "allowed": n.allowed}));
        let mut json = json!({
            "player": self.player,
            "time_pressure": self.time_pressure.to_string(),
            "games": self.games,
            "left_out": self.left_out,
            "waiting": self.waiting,
            "time_trouble_moves": self.time_trouble_moves,
            "no_line": self.no_line,
            "game_accuracy": self.game_accuracy(),
            "overall": self.overall().json(Slice::All),
            "big_mistakes": self.big_mistakes.iter().map(|row| format!("{}#{}", row.game_id, row.ply)).collect::<Json>(),
            "reasons": reasons.collect::<Json>(),
            "motifs": motifs.collect::<Json>(),
        });
        for (name, rows) in self.tables() {
            json[format!("by_{name}")] = rows.iter().map(|(slice, own)| own.json(*slice)).collect();
        }
        json
    }
}

impl fmt::Display for XRay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "X-ray of {}: {}", self.player, self.scope())?;
        writeln!(f, "Mean accuracy of a game: {}.\n", tenths(self.game_accuracy()))?;
        let row =
            |(slice, own): (Slice, Figures)| [&[slice.to_string()][..], &own.cells()].concat();
        let mut rows = vec![row((Slice::All, self.overall()))];
        for (_, own) in self.tables() {
            rows.extend([vec![String::new()]].into_iter().chain(own.into_iter().map(row)));
        }
        writeln!(f, "{}\n", table(&[&[""][..], &FIGURES].concat(), 1, rows))?;
        let reasons = self.reasons().into_iter().map(|(own, n)| vec![own.to_string(), number(n)]);
        writeln!(f, "{}\n", table(&["Reason", "Blunders"], 1, reasons))?;
        let motifs = self.motifs().into_iter();
        let motifs =
            motifs.map(|(kind, n)| vec![kind.to_string(), number(n.missed), number(n.allowed)]);
        writeln!(f, "{}\n", table(&["Motif", "Missed", "Allowed"], 1, motifs))?;
        f.write_str("--drilldown ROW lists the blunders of a row, such as `all` or `endgame`.")
    }
}
