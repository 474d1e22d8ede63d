//! Why a move is on a tab, or on none: the deciding function, run again with its trace on.

use std::fmt;

use anyhow::Result;
use serde_json::{Value as Json, json};
use shakmaty::fen::Fen;
use shakmaty::{EnPassantMode, Position};

use super::board::diagram;
use super::review::headline;
use super::{GameReview, NotFound};
use crate::chess::{Line, Score};
use crate::judge::{CLASSIFIER_VERSION, Judge, Tab, Verdict, clock_text};
use crate::store::{Dataset, MoveRow, Row, Run};
use crate::tabs::{Step, Trace};

/// More of a line than this is noise to a reader.
const SHOWN_PLIES: usize = 12;

#[derive(Debug)]
pub struct Explanation {
    review: GameReview,
    verdict: Verdict,
    steps: Vec<Step>,
    best: Line,
    reply: Line,
    /// Whether the run was made by another version of the classifier than this one.
    outdated: bool,
}

impl Explanation {
    pub fn of(dataset: &Dataset, run: &Run, id: &str, ply: usize) -> Result<Explanation> {
        let review = GameReview::load(dataset, run, id)?;
        let (stored, plies) = (&review.stored, review.line.len());
        if !(1..=plies).contains(&ply) {
            return Err(NotFound::Ply { game: id.to_owned(), ply, plies }.into());
        }
        let evals =
            dataset.evals(review.analysis(), stored.batch(), &[stored.key()])?.of(&stored.key())?;
        let evals = evals
            .ok_or_else(|| NotFound::InRun { game: id.to_owned(), run: run.name.to_string() })?;
        let judge = Judge::new(&stored.game, &evals.positions, &run.settings.rules)?;
        let mut trace = Trace::on();
        let line_at = |ply: usize| {
            Line::legal_prefix(judge.line().position(ply).clone(), judge.engine_line(ply))
        };
        Ok(Explanation {
            verdict: judge.verdict(ply, &mut trace),
            steps: trace.into_steps(),
            best: line_at(ply - 1),
            reply: line_at(ply),
            outdated: run.settings.classifier != CLASSIFIER_VERSION,
            review,
        })
    }

    fn row(&self) -> &MoveRow {
        &self.review.rows.moves[self.verdict.ply - 1]
    }

    fn fen(&self) -> String {
        Fen::from_position(self.best.start(), EnPassantMode::Legal).to_string()
    }

    fn board(&self) -> String {
        diagram(self.best.start().board(), self.verdict.mover)
    }

    /// The move's row of the `moves` table, and what led to it.
    pub fn json(&self) -> Json {
        let step = |s: &Step| json!({"rule": s.rule, "question": s.question, "holds": s.holds});
        let cards = self.review.rows.cards.iter().filter(|card| card.ply == self.row().ply);
        let mut json = self.row().json();
        json["move"] = self.review.line.numbered_san(self.verdict.ply - 1).into();
        json["fen"] = self.fen().into();
        json["board"] = self.board().into();
        json["best_line"] = self.best.notation(usize::MAX).into();
        json["reply_line"] = self.reply.notation(usize::MAX).into();
        json["steps"] = self.steps.iter().map(step).collect();
        json["cards"] = cards.map(Row::json).collect();
        json
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (game, verdict) = (&self.review.stored.game, &self.verdict);
        let score = |score: Option<Score>| {
            score.map_or("no eval".to_owned(), |s| format!("{s} ({:.0}%)", s.win_percent()))
        };
        let line = |line: &Line| {
            if line.is_empty() { "none".to_owned() } else { line.notation(SHOWN_PLIES) }
        };

        writeln!(
            f,
            "{}#{}  {}\n\n{}{}\n",
            game.id,
            verdict.ply,
            headline(game),
            self.board(),
            self.fen()
        )?;
        write!(f, "Played      {}", self.review.line.numbered_san(verdict.ply - 1))?;
        verdict.mark.map_or(Ok(()), |mark| write!(f, ", marked {mark}"))?;
        verdict.seconds_left.map_or(Ok(()), |left| write!(f, ", {} left", clock_text(left)))?;
        let (before, after) = (score(verdict.before), score(verdict.after));
        writeln!(
            f,
            "\nEval        {before} to {after} for {}, by {}",
            verdict.mover,
            self.review.analysis()
        )?;
        writeln!(f, "Best line   {}\nReply line  {}\n", line(&self.best), line(&self.reply))?;
        for Step { rule, question, holds } in &self.steps {
            writeln!(f, "{rule:4}  {:3}  {question}", if *holds { "yes" } else { "no" })?;
        }
        match (verdict.decision.rule, verdict.decision.reason) {
            (Some(rule), Some(reason)) => write!(f, "\nDecided by {rule}: {reason}.")?,
            (Some(rule), None) => write!(f, "\nDecided by {rule}.")?,
            (None, _) => write!(f, "\nNo rule applies to this move.")?,
        }
        for tab in [Tab::Blunders, Tab::Tactics] {
            write!(f, "\n{} tab: ", tab.title())?;
            match verdict.cards.iter().find(|card| card.tab == tab) {
                Some(card) if card.shown && card.confirmed => {
                    write!(f, "yes, confirmed. {}", card.sentence)?;
                }
                Some(card) if card.shown => write!(f, "yes. {}", card.sentence)?,
                Some(card) => write!(f, "only with --depth. {}", card.sentence)?,
                None => f.write_str("no.")?,
            }
        }
        if self.outdated {
            f.write_str("\nThe run was made by another version of koga and may differ; `koga classify` renews it.")?;
        }
        Ok(())
    }
}
