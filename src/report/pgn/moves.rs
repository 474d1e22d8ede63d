//! A game's moves with their marks, comments and better lines.

use shakmaty::{Move, Position};

use crate::chess::{Eval, Game, Line, PositionEval, Wdl, travel};
use crate::marks::Mark;
use crate::report::reasoning::SHOWN_PLIES;
use crate::store::{CardRow, GameRows, MoveRow};
use crate::words::heading;

/// The PGN standard's export format has lines of under 80 characters.
const WIDTH: usize = 79;

pub(super) struct Notes<'a> {
    pub game: &'a Game,
    pub line: &'a Line,
    pub rows: Option<&'a GameRows>,
    /// Empty where there are none.
    pub evals: &'a [PositionEval],
}

impl Notes<'_> {
    pub fn text(&self) -> String {
        let (mut words, mut interrupted) = (Vec::new(), true);
        for index in 0..self.line.len() {
            words.push(written(self.line, index, interrupted));
            let row = self.rows.map(|rows| &rows.moves[index]);
            words.extend(row.and_then(|row| glyph(row.mark?)).map(str::to_owned));
            let plain = words.len();
            words.extend(self.notes(index, row));
            interrupted = words.len() > plain;
        }
        words.push(self.game.result.map_or("*".to_owned(), |result| result.to_string()));
        wrapped(&words)
    }

    /// A move's comment and then its better line. There is only one comment, since some programs
    /// drop a second.
    fn notes(&self, index: usize, row: Option<&MoveRow>) -> Vec<String> {
        let cards = self.rows.iter().flat_map(|rows| &rows.cards);
        let cards: Vec<&CardRow> =
            cards.filter(|card| card.ply as usize == index + 1 && card.default_view).collect();
        let error = row.and_then(|row| row.mark).filter(|&mark| mark >= Mark::Inaccuracy);
        let better = self.engine_line(index).filter(|line| {
            (error.is_some() || !cards.is_empty()) && line.moves()[0] != self.line.moves()[index]
        });
        let reply = self.engine_line(index + 1).filter(|_| cards.iter().any(|card| card.punished));
        // ChessBase draws green, yellow and red.
        let arrows = [('G', &better), ('Y', &reply)].into_iter();
        let arrows =
            arrows.filter_map(|(colour, line)| Some(arrow(colour, line.as_ref()?.moves()[0])));
        let targets = cards.iter().find_map(|card| card.motif_targets.as_deref());
        let targets = targets.unwrap_or_default().split_whitespace().map(|at| format!("R{at}"));

        let mut comment: Vec<String> = [
            row.and_then(|row| eval(row.eval_after()?)),
            self.game.clocks.get(index).copied().flatten().map(clock),
            command("csl", targets),
            command("cal", arrows),
        ]
        .into_iter()
        .flatten()
        .collect();
        let mut prose: Vec<String> = cards.iter().map(|card| card.sentence.clone() + ".").collect();
        prose.dedup();
        if let Some(better) = better.as_ref().filter(|_| prose.is_empty()) {
            prose.push(format!("{} was better.", better.san(0)));
        }
        let prose = error.map(|mark| heading(mark.into()) + ".").into_iter().chain(prose);
        comment
            .extend(prose.flat_map(|text| text.split(' ').map(str::to_owned).collect::<Vec<_>>()));

        let variation = better.iter().flat_map(|line| {
            (0..line.len().min(SHOWN_PLIES)).map(move |i| written(line, i, i == 0))
        });
        [enclosed("{ ", comment, " }"), enclosed("(", variation.collect(), ")")].concat()
    }

    fn engine_line(&self, ply: usize) -> Option<Line> {
        let line = Line::legal_prefix(self.line.position(ply).clone(), &self.evals.get(ply)?.line);
        (!line.is_empty()).then_some(line)
    }
}

pub(super) fn written(line: &Line, index: usize, numbered: bool) -> String {
    let (position, san) = (line.position(index), line.san(index));
    match position.turn().is_white() {
        true => format!("{}. {san}", position.fullmoves()),
        false if numbered => format!("{}... {san}", position.fullmoves()),
        false => san.to_string(),
    }
}

/// In PGN `!` is praise, so the marks for sound moves get no glyph.
fn glyph(mark: Mark) -> Option<&'static str> {
    match mark {
        Mark::Inaccuracy => Some("$6"),
        Mark::Mistake => Some("$2"),
        Mark::Blunder => Some("$4"),
        Mark::Forced => Some("$7"),
        Mark::Book | Mark::Best | Mark::Excellent | Mark::Good => None,
    }
}

fn eval(eval: Eval) -> Option<String> {
    match eval {
        Eval::Cp(cp) => Some(format!("[%eval {:.2}]", f64::from(cp) / 100.0)),
        Eval::Mate(moves) => Some(format!("[%eval #{moves}]")),
        Eval::Checkmate => None,
        Eval::Tablebase(Wdl::Draw) => Some("[%eval 0.00]".to_owned()),
        // `[%eval]` has no form for a win of unknown length.
        Eval::Tablebase(_) => Some(format!("{eval} by the tablebases.")),
    }
}

fn clock(millis: u32) -> String {
    let (seconds, fraction) = (millis / 1000, format!(".{:03}", millis % 1000));
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    format!("[%clk {}:{:02}:{:02}{fraction}]", seconds / 3600, seconds / 60 % 60, seconds % 60)
}

fn arrow(colour: char, m: Move) -> String {
    let (from, to) = travel(m);
    format!("{colour}{from}{to}")
}

fn command(name: &str, items: impl Iterator<Item = String>) -> Option<String> {
    let items: Vec<String> = items.collect();
    (!items.is_empty()).then(|| format!("[%{name} {}]", items.join(",")))
}

pub(super) fn enclosed(open: &str, mut words: Vec<String>, close: &str) -> Vec<String> {
    words.iter_mut().take(1).for_each(|first| first.insert_str(0, open));
    words.iter_mut().rev().take(1).for_each(|last| last.push_str(close));
    words
}

/// No line starts with `[`, which simple readers take for the next game's tags.
pub(super) fn wrapped(words: &[String]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for run in words.chunk_by(|_, next| next.starts_with('[')).map(|run| run.join(" ")) {
        match lines.last_mut().filter(|line| line.len() + 1 + run.len() <= WIDTH) {
            Some(line) => *line += &format!(" {run}"),
            None => lines.push(run),
        }
    }
    lines.join("\n")
}
