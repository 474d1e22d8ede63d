//! Why a stored move is on a tab, or on none.

use std::fmt;

use anyhow::Result;
use serde_json::{Value as Json, json};
use shakmaty::fen::Fen;
use shakmaty::{EnPassantMode, Position};

use super::board::diagram;
use super::review::headline;
use super::{GameReview, Index, NotFound, Reasoning};
use crate::chess::GameId;
use crate::judge::{Judge, Tried};
use crate::store::{Dismissal, Dismissals, EvalsTable, Row};
use crate::tabs::Step;

#[derive(Debug)]
pub struct Explanation {
    review: GameReview,
    ply: usize,
    dismissal: Option<Dismissal>,
    pub reasoning: Reasoning,
}

impl Explanation {
    pub fn of(index: &Index, id: &GameId, ply: usize) -> Result<Explanation> {
        let (Index { dataset, run, .. }, review) = (index, GameReview::load(index, id)?);
        review.check_ply(ply)?;
        let evals = EvalsTable(dataset).of_game(review.analysis(), &review.stored)?;
        let evals = evals
            .ok_or_else(|| NotFound::InRun { game: id.to_owned(), run: run.name.to_string() })?;
        let judge = Judge::of(&review.stored.game, &evals, &run.settings.rules)?;
        let mut reasoning = Reasoning::of(&judge, ply);
        let dismissal = Dismissals(dataset).of(review.stored.batch(), id, ply as i32)?;
        if let Some(dismissal) = &dismissal {
            reasoning = reasoning.dismissed(dismissal, &review.rows.moves[ply - 1]);
        }
        if review.stored.game.removed_side() == Some(reasoning.verdict.mover) {
            reasoning = reasoning.of_removed_player();
        }
        let reasoning = reasoning.beside_run_of(run.settings.classifier);
        Ok(Explanation { review, ply, dismissal, reasoning })
    }

    fn fen(&self) -> String {
        Fen::from_position(self.reasoning.best.start(), EnPassantMode::Legal).to_string()
    }

    fn board(&self) -> String {
        let position = self.reasoning.best.start();
        diagram(position.board(), position.turn())
    }

    /// The move's row of the `moves` table, and what led to it.
    pub fn json(&self) -> Json {
        let (row, reasoning) = (&self.review.rows.moves[self.ply - 1], &self.reasoning);
        let step = |s: &Step| json!({"rule": s.rule, "question": s.question, "holds": s.holds});
        let tried = |own: &Tried| {
            let Tried { question, path, line, score, is_sound, outcome } = own;
            let (question, score) = (question.to_string(), score.to_string());
            json!({"question": question, "path": path, "line": line, "score": score, "sound": is_sound, "outcome": outcome})
        };
        let cards = self.review.rows.cards.iter().filter(|card| card.ply == row.ply);
        let mut json = row.json();
        json["move"] = self.review.line.numbered_san(self.ply - 1).into();
        json["fen"] = self.fen().into();
        json["board"] = self.board().into();
        json["best_line"] = reasoning.best.notation(usize::MAX).into();
        json["reply_line"] = reasoning.reply.notation(usize::MAX).into();
        json["evidence"] = reasoning.tried.iter().map(tried).collect();
        json["steps"] = reasoning.steps.iter().map(step).collect();
        json["cards"] = cards.map(Row::json).collect();
        json["dismissal"] = self.dismissal.as_ref().map(Row::json).into();
        json
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = &self.review.stored.game;
        writeln!(f, "{}#{}  {}\n", game.id, self.ply, headline(game))?;
        writeln!(f, "{}{}\n", self.board(), self.fen())?;
        for (label, fact) in &self.reasoning.facts {
            let by = (*label == "Eval").then(|| format!(", by {}", self.review.analysis()));
            writeln!(f, "{label:12}{fact}{}", by.unwrap_or_default())?;
        }
        for group in self.reasoning.tried.chunk_by(|one, next| one.question == next.question) {
            writeln!(f, "\n{}", group[0].question)?;
            for tried in group {
                writeln!(f, "  {} ({}): {}", tried.path, tried.line, tried.verdict())?;
            }
        }
        writeln!(f)?;
        for Step { rule, question, holds } in &self.reasoning.steps {
            writeln!(f, "{rule:4}  {:3}  {question}", if *holds { "yes" } else { "no" })?;
        }
        write!(f, "\n{}", self.reasoning.conclusions.join("\n"))
    }
}
