//! "Why is this here?": the verdict and its evidence in a player's words, with the rules' trace
//! folded away.

use askama::Template;

use super::Page;
use super::cost::standing_in_a_word;
use super::footer::kind_of_game;
use crate::chess::Score;
use crate::judge::{Question, Tab, Tried, Verdict};
use crate::report::{Reasoning, SHOWN_PLIES};
use crate::tabs::{Reason, Rule};
use crate::words::heading;

#[derive(Template)]
#[template(path = "why.html")]
struct WhyView<'a> {
    title: &'a str,
    reasoning: &'a Reasoning,
    sentences: [String; 2],
    /// What the engine tried, grouped by question.
    evidence: Vec<&'a [Tried]>,
}

/// A card shows it in place.
pub fn why_page(reasoning: &Reasoning) -> askama::Result<Page> {
    let title = format!("The verdict on {}", reasoning.played);
    let outcome = match &reasoning.dismissed_for {
        Some(why) => format!("It was dismissed, and so is on neither tab: {why}"),
        None => outcome(&reasoning.verdict),
    };
    let evidence = reasoning.tried.chunk_by(|one, next| one.question == next.question).collect();
    let sentences = [cost(reasoning), outcome];
    Page::new(&title, &WhyView { title: &title, reasoning, sentences, evidence })
}

impl WhyView<'_> {
    /// The reply and the better move, each as a heading, a line and what the game made of it.
    fn lines(&self) -> Vec<(&'static str, String, &'static str)> {
        let Reasoning { verdict, best, reply, is_games_reply, is_last, .. } = self.reasoning;
        let Some(facts) = verdict.decision.facts.as_deref() else { return Vec::new() };
        let in_the_game = match (verdict.cards.iter().any(|card| card.punished), is_last) {
            (false, _) => "",
            (true, true) => "The game ended before it could be played.",
            (true, false) if facts.reply_played => "The opponent found it.",
            (true, false) => "The opponent missed it.",
        };
        let answer = if *is_games_reply { "The reply in the game" } else { "The engine's reply" };
        let lines = [(answer, reply, in_the_game), ("What was better", best, "")];
        let known = lines.into_iter().filter(|(_, line, _)| !line.is_empty());
        known.map(|(title, line, remark)| (title, line.notation(SHOWN_PLIES), remark)).collect()
    }

    fn question(&self, tried: &Tried) -> String {
        let mover = self.reasoning.verdict.mover;
        let [own, other] = [mover, !mover].map(|side| heading(&side.to_string()));
        match tried.question {
            Question::DefencesToReply => format!("Can {own} defend against the reply?"),
            Question::Replies => format!("Which replies does {other} have?"),
            Question::ReplyAfterPass => format!("Was it a threat already? If {own} could pass:"),
            Question::ReplyAfterBest => "Does the reply work against the better move too?".into(),
            Question::DefencesToBest => format!("Can {other} defend against the better move?"),
            Question::OtherMoves => format!("What could {own} have played?"),
        }
    }

    /// Such as `The opponent wins a rook. The game is then lost for Black (12% to win).`
    fn result(&self, tried: &Tried) -> String {
        let side = heading(&self.reasoning.verdict.mover.to_string());
        if matches!(tried.score, Score::Mating(_) | Score::Mated(_)) {
            return format!("{side} {}.", tried.outcome);
        }
        let (outcome, win) = (heading(&tried.outcome), tried.score.win_percent());
        let standing = standing_in_a_word(win);
        format!("{outcome}. The game is then {standing} for {side} ({win:.0}% to win).")
    }
}

fn cost(Reasoning { verdict, played, .. }: &Reasoning) -> String {
    let side = heading(&verdict.mover.to_string());
    match verdict.before.zip(verdict.after) {
        None => format!("The engine has no score for {played}."),
        Some((Score::Mating(_), after)) if after.is_won() && verdict.cards.is_empty() => {
            format!("{played} keeps the forced win.")
        }
        Some((Score::Mating(moves), after)) => format!(
            "{side} had a mate in {moves}, and after {played} the chance to win is {:.0}%.",
            after.win_percent()
        ),
        Some((before, after)) => format!(
            "{played} took {side}'s chance to win from {:.0}% to {:.0}%.",
            before.win_percent(),
            after.win_percent()
        ),
    }
}

fn outcome(verdict: &Verdict) -> String {
    let decision = &verdict.decision;
    let card = |tab: Tab| verdict.cards.iter().find(|card| card.tab == tab);
    let blunder = card(Tab::Blunders).and(decision.reason).map(|reason| {
        let why = match reason {
            Reason::WalkedIntoMate => "it allows a short mate",
            Reason::Stalemate => "it allows a stalemate",
            Reason::MissedMate => "it misses a short mate",
            Reason::HungPiece | Reason::LostMaterial => "it loses material that could be saved",
            _ => "it misses a win of material",
        };
        format!("on the Blunders tab because {why}")
    });
    let tactic = card(Tab::Tactics).map(|card| {
        let name = card.motif.as_ref().map(|motif| heading(motif.kind.into()).to_lowercase());
        let name = name.map_or(String::new(), |name| format!(" ({name})"));
        let why =
            if card.punished { "it gives the opponent a tactic" } else { "it misses a tactic" };
        format!("on the Tactics tab because {why}{name}")
    });
    let places: Vec<String> = blunder.into_iter().chain(tactic).collect();
    if !places.is_empty() {
        return format!("It is {}.", places.join(", and "));
    }
    let why = match (decision.rule, decision.reason) {
        (_, Some(Reason::NoEval)) => "it cannot be judged without one".to_owned(),
        (_, Some(Reason::BoardSignal)) => {
            "it seems to be a board's signal for the result".to_owned()
        }
        (Some(Rule::R1), Some(reason)) => format!("{} get no cards", kind_of_game(reason)),
        (Some(Rule::R2), _) => "the game was already lost".to_owned(),
        (_, Some(Reason::NoLine)) => "the engine left no line that would show a reason".to_owned(),
        (_, Some(Reason::StillWinning)) => "the game is still won".to_owned(),
        (None, _) => "it gives away too little".to_owned(),
        _ => "no short line shows a mate or enough material".to_owned(),
    };
    format!("It is on neither tab because {why}.")
}
