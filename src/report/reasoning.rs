//! What the rules asked about one move, and what they decided.

use crate::chess::{Line, Score};
use crate::judge::{CLASSIFIER_VERSION, Judge, Tab, Tried, Verdict};
use crate::store::{Dismissal, MoveRow};
use crate::tabs::{Step, Trace};
use crate::words::clock_text;

/// Lines are shown only up to this length.
pub const SHOWN_PLIES: usize = 12;

#[derive(Debug)]
pub struct Reasoning {
    pub verdict: Verdict,
    /// The move with its number.
    pub played: String,
    /// Why the move's cards were taken out, if they were.
    pub dismissed_for: Option<String>,
    pub best: Line,
    pub reply: Line,
    /// Whether `reply` is only the game's next move, for want of an engine line.
    pub is_games_reply: bool,
    /// Whether the game ended with this move.
    pub is_last: bool,
    /// The facts that the rules used, each with its label.
    pub facts: [(&'static str, String); 4],
    /// The evidence: what the engine tried, and what came of it.
    pub tried: Vec<Tried>,
    pub steps: Vec<Step>,
    pub conclusions: Vec<String>,
}

impl Reasoning {
    /// Runs the deciding function again with its trace on. `ply` must be one of the game's.
    pub fn of(judge: &Judge, ply: usize) -> Reasoning {
        let mut trace = Trace::on();
        let verdict = judge.verdict(ply, &mut trace);
        let from =
            |plies: usize, moves| Line::legal_prefix(judge.line().position(plies).clone(), moves);
        let (best, reply) = match verdict.decision.facts.as_deref() {
            // The rules may have found a mate that the engine's lines lack.
            Some(facts) => (facts.best.clone(), facts.reply.clone()),
            None => (from(ply - 1, judge.best_line(ply)), from(ply, judge.engine_line(ply))),
        };
        let is_games_reply = !reply.is_empty()
            && verdict.decision.facts.as_deref().is_some_and(|facts| facts.material.lost.is_none());
        let whose = if is_games_reply { " (the game's move; the engine left no line)" } else { "" };
        let [before, after] = [verdict.before, verdict.after].map(score_text);
        let played = [
            Some(judge.line().numbered_san(ply - 1)),
            verdict.mark.map(|mark| format!("marked {mark}")),
            verdict.seconds_left.map(|left| format!("{} left", clock_text(left))),
        ];
        Reasoning {
            facts: [
                ("Played", played.into_iter().flatten().collect::<Vec<_>>().join(", ")),
                ("Eval", format!("{before} to {after} for {}", verdict.mover)),
                ("Best line", line_text(&best)),
                ("Reply line", line_text(&reply) + whose),
            ],
            tried: judge.tried(&verdict),
            steps: trace.into_steps(),
            conclusions: conclusions(&verdict),
            verdict,
            played: judge.line().numbered_san(ply - 1),
            dismissed_for: None,
            is_games_reply,
            is_last: ply == judge.line().len(),
            best,
            reply,
        }
    }

    /// Puts the dismissal in the place of the cards. `row` says whether the run has followed it yet.
    pub fn dismissed(mut self, dismissal: &Dismissal, row: &MoveRow) -> Reasoning {
        let outcome = if row.blunders_tab || row.tactics_tab {
            "This run has the move's cards until `koga classify` renews it."
        } else {
            self.dismissed_for = Some(dismissal.why.clone());
            self.conclusions.truncate(1);
            "So the move is on neither tab; `koga dismiss --undo` gives it its cards back."
        };
        let Dismissal { date, why, .. } = dismissal;
        self.conclusions.extend([format!("Dismissed on {date}: {why}"), outcome.to_owned()]);
        self
    }

    pub fn of_removed_player(mut self) -> Reasoning {
        self.dismissed_for = Some("its player was removed".to_owned());
        self.conclusions.truncate(1);
        self.conclusions.push("Its player was removed, so the move is on neither tab.".to_owned());
        self
    }

    /// Adds a warning if the run was made by another version of the classifier, and so may
    /// disagree.
    pub fn beside_run_of(mut self, classifier: u32) -> Reasoning {
        if classifier != CLASSIFIER_VERSION {
            let warning = "The run was made by another version of koga and may differ; \
                `koga classify` renews it.";
            self.conclusions.push(warning.to_owned());
        }
        self
    }
}

fn score_text(score: Option<Score>) -> String {
    score.map_or("no eval".to_owned(), |score| format!("{score} ({:.0}%)", score.win_percent()))
}

fn line_text(line: &Line) -> String {
    if line.is_empty() { "none".to_owned() } else { line.notation(SHOWN_PLIES) }
}

fn conclusions(verdict: &Verdict) -> Vec<String> {
    let decided = match (verdict.decision.rule, verdict.decision.reason) {
        (Some(rule), Some(reason)) => format!("Decided by {rule}: {reason}."),
        (Some(rule), None) => format!("Decided by {rule}."),
        (None, _) => "No rule applies to this move.".to_owned(),
    };
    let tabs = [Tab::Blunders, Tab::Tactics].map(|tab| {
        let answer = match verdict.cards.iter().find(|card| card.tab == tab) {
            Some(card) if !card.shown => format!("only with --depth. {}", card.sentence),
            Some(card) if card.confirmed => format!("yes, confirmed. {}", card.sentence),
            Some(card) => format!("yes. {}", card.sentence),
            None => "no.".to_owned(),
        };
        format!("{} tab: {answer}", tab.title())
    });
    [decided].into_iter().chain(tabs).collect()
}
