//! How far koga's evals and Lichess's agree, on the games that have both.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::json;
use shakmaty::Color;

use super::spread::Spread;
use crate::chess::{Eval, Game, Line, ReplayError, Source, scored_by_both};
use crate::judge::{Judge, Rules, Verdict};
use crate::marks::Mark;
use crate::report::table::table;
use crate::store::Pair;
use crate::words::{count, number, percent, tenths};

/// What a move gets from one source.
#[derive(Debug, Clone, Copy)]
struct MoveOutcome {
    mark: Mark,
    blunders_tab: bool,
    tactics_tab: bool,
}

impl MoveOutcome {
    fn of(Verdict { mark, decision, before, after, .. }: Verdict) -> Option<MoveOutcome> {
        before.zip(after)?;
        let (blunders_tab, tactics_tab) =
            (decision.blunders_tab, decision.shown_tactic().is_some());
        Some(MoveOutcome { mark: mark?, blunders_tab, tactics_tab })
    }

    fn error(self) -> Option<Mark> {
        Some(self.mark).filter(|&mark| mark >= Mark::Inaccuracy)
    }
}

/// One game, judged on each source. Only what both have scored is kept.
pub struct Compared<'a> {
    pub game: &'a Game,
    pub line: Line,
    pub positions: Vec<(usize, [Eval; 2])>,
    analyses: [&'a str; 2],
    moves: Vec<[MoveOutcome; 2]>,
}

impl<'a> Compared<'a> {
    pub fn of(Pair { game, evals }: &'a Pair, rules: &Rules) -> Result<Compared<'a>, ReplayError> {
        let positions = evals.each_ref().map(|evals| &evals.positions[..]);
        let [ours, theirs] = positions.map(|positions| Judge::new(game, positions, rules));
        let (ours, theirs) = (ours?, theirs?);
        let verdicts = ours.verdicts().zip(theirs.verdicts());
        Ok(Compared {
            game,
            line: ours.line().clone(),
            positions: scored_by_both(ours.line(), positions).collect(),
            analyses: evals.each_ref().map(|evals| evals.analysis.as_str()),
            moves: verdicts
                .filter_map(|(a, b)| Some([MoveOutcome::of(a)?, MoveOutcome::of(b)?]))
                .collect(),
        })
    }
}

/// The moves that each source picks out, and those that both do.
#[derive(Debug, Clone, Copy, Default)]
struct Overlap {
    koga: u64,
    lichess: u64,
    both: u64,
}

impl Overlap {
    fn add(&mut self, [koga, lichess]: [bool; 2]) {
        self.koga += u64::from(koga);
        self.lichess += u64::from(lichess);
        self.both += u64::from(koga && lichess);
    }

    fn f1(self) -> Option<f64> {
        let picked = self.koga + self.lichess;
        (picked > 0).then(|| 2.0 * self.both as f64 / picked as f64)
    }
}

impl Serialize for Overlap {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        json!({"koga": self.koga, "lichess": self.lichess, "both": self.both, "f1": self.f1()})
            .serialize(serializer)
    }
}

#[derive(Debug, Default, Serialize)]
struct Marks {
    same: u64,
    /// The moves in which both sources see the same kind of error, or neither sees one.
    same_error: u64,
    inaccuracy: Overlap,
    mistake: Overlap,
    blunder: Overlap,
    any_error: Overlap,
}

#[derive(Debug, Default, Serialize)]
struct Cards {
    blunders: Overlap,
    tactics: Overlap,
}

#[derive(Debug, Default, Serialize)]
pub struct Agreement {
    pub games: u64,
    /// How many of the compared games use each analysis.
    analyses: BTreeMap<String, u64>,
    positions: u64,
    win_difference: Spread,
    cp_difference: Spread,
    moves: u64,
    marks: Marks,
    cards: Cards,
}

impl Agreement {
    pub fn add(&mut self, game: &Compared) {
        self.games += 1;
        for name in game.analyses {
            *self.analyses.entry(name.to_owned()).or_default() += 1;
        }
        for (_, evals) in &game.positions {
            let [ours, theirs] = evals.map(|eval| eval.seen_by(Color::White, Color::White));
            self.positions += 1;
            self.win_difference.add(ours.win_percent() - theirs.win_percent());
            self.cp_difference.add(f64::from(ours.clamped_cp() - theirs.clamped_cp()));
        }
        for &outcomes in &game.moves {
            let (marks, errors) = (&mut self.marks, outcomes.map(MoveOutcome::error));
            let marked = |mark| errors.map(|error| error == Some(mark));
            self.moves += 1;
            marks.same += u64::from(outcomes[0].mark == outcomes[1].mark);
            marks.same_error += u64::from(errors[0] == errors[1]);
            marks.inaccuracy.add(marked(Mark::Inaccuracy));
            marks.mistake.add(marked(Mark::Mistake));
            marks.blunder.add(marked(Mark::Blunder));
            marks.any_error.add(errors.map(|error| error.is_some()));
            self.cards.blunders.add(outcomes.map(|outcome| outcome.blunders_tab));
            self.cards.tactics.add(outcomes.map(|outcome| outcome.tactics_tab));
        }
    }

    fn differences(&self) -> String {
        let rows = [("win%", &self.win_difference), ("centipawns", &self.cp_difference)];
        let rows = rows.map(|(unit, spread)| {
            let figures = spread.figures().map(tenths);
            [unit.to_owned()].into_iter().chain(figures).collect()
        });
        table(&["evals differ by", "mean", "median", "90% within", "99% within"], 1, rows)
    }

    fn overlaps(&self) -> String {
        let Agreement { marks, cards, .. } = self;
        let rows = [
            ("inaccuracy", marks.inaccuracy),
            ("mistake", marks.mistake),
            ("blunder", marks.blunder),
            ("any of these", marks.any_error),
            ("Blunders card", cards.blunders),
            ("Tactics card", cards.tactics),
        ];
        let rows = rows.map(|(name, overlap)| {
            let f1 = overlap.f1().map_or("-".into(), |f1| format!("{f1:.2}"));
            let counts = [overlap.koga, overlap.lichess, overlap.both].map(number);
            [name.to_owned()].into_iter().chain(counts).chain([f1]).collect()
        });
        table(&["moves given", "koga", "Lichess", "both", "agreement (F1)"], 1, rows)
    }
}

impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.games == 0 {
            return f.write_str("No game has both koga's evals and Lichess's.");
        }
        let analyses = self.analyses.iter().map(|(name, n)| format!("{name}: {}", number(*n)));
        writeln!(
            f,
            "Both sources have {} ({}), with {}.\n\n{}\n",
            count(self.games, "game"),
            analyses.collect::<Vec<_>>().join(", "),
            count(self.positions, "position"),
            self.differences(),
        )?;
        let share = |n: u64| percent((self.moves > 0).then(|| n as f64 / self.moves as f64));
        write!(
            f,
            "Of {}, {} get the same mark, and {} the same error or none.\n\n{}",
            count(self.moves, "move"),
            share(self.marks.same),
            share(self.marks.same_error),
            self.overlaps(),
        )?;
        if let Some(&bare) = self.analyses.get::<str>(Source::Lichess.into()) {
            write!(
                f,
                "\nLichess's evals lack most lines, and so most cards, in {}. \
                 `koga analyze --pipeline lines` adds them.",
                count(bare, "game"),
            )?;
        }
        Ok(())
    }
}
