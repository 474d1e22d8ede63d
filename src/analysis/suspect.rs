//! Which moves deserve more search. Pure.

use std::sync::LazyLock;

use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Position};

use super::pipeline::{Lines, Recheck};
use crate::chess::{Eval, Line, PositionEval, Replay, Score};
use crate::judge::Rules;
use crate::marks::STANDARD_START;
use crate::tabs::{BestTactic, Material, TabRules};

static DEFAULT_RULES: LazyLock<TabRules> = LazyLock::new(|| Rules::default().tabs);

/// A played move, with what the searches so far say on both sides of it.
pub struct Played<'a> {
    position: &'a Chess,
    /// The opponent's move before this one.
    previous: Option<Move>,
    played: Move,
    /// The mover's score before the move, by the engine and as marks see it. The two differ only
    /// at the standard start.
    before: [Score; 2],
    after: Score,
    best: &'a [UciMove],
    reply: &'a [UciMove],
}

impl<'a> Played<'a> {
    /// Move `ply`, from 1. `None` while either side of it has no score.
    pub fn at(replay: &'a Replay, evals: &'a [PositionEval], ply: usize) -> Option<Played<'a>> {
        let position = replay.line.position(ply - 1);
        let mover = position.turn();
        let own = evals[ply - 1].eval?;
        let marked = if ply == 1 && replay.standard_start { STANDARD_START } else { own };
        Some(Played {
            position,
            previous: ply.checked_sub(2).map(|index| replay.line.moves()[index]),
            played: replay.line.moves()[ply - 1],
            before: [own, marked].map(|eval: Eval| eval.seen_by(mover, mover)),
            after: evals[ply].eval?.seen_by(mover, !mover),
            best: &evals[ply - 1].line,
            reply: &evals[ply].line,
        })
    }

    /// Whether the move costs enough for a rule to read its lines.
    pub fn is_drop(&self, lines: &Lines) -> bool {
        self.before.iter().any(|before| before.falls_by(self.after, lines.drop_cp))
    }

    /// Whether the scores alone make the move a suspect.
    pub fn looks_like_an_error(&self, recheck: &Recheck) -> bool {
        self.is_error(recheck.win_drop, recheck.mates)
    }

    /// Whether the move loses this much win% or, if `mates` count, loses or allows one.
    pub fn is_error(&self, win_drop: f64, mates: bool) -> bool {
        self.before.iter().any(|&before| {
            win_lost(before, self.after) >= win_drop
                || (mates && changes_a_mate(before, self.after))
        })
    }

    /// Whether the move is a drop by a player who had a choice, and was not yet lost.
    pub fn is_open_drop(&self, lines: &Lines, hopeless_cp: i32) -> bool {
        self.is_drop(lines) && !self.before[0].is_at_most(hopeless_cp) && !self.is_only_move()
    }

    pub fn is_only_move(&self) -> bool {
        self.position.legal_moves().len() == 1
    }

    /// The win% that the move loses, as marks see it. It is below zero where the mover gains.
    pub fn win_drop(&self) -> f64 {
        win_lost(self.before[1], self.after)
    }

    pub fn is_engine_move(&self) -> bool {
        self.best.first().is_some_and(|uci| uci.to_move(self.position).ok() == Some(self.played))
    }

    /// Whether the move is a drop in whose lines material changes hands.
    pub fn could_be_a_card(&self, recheck: &Recheck, lines: &Lines) -> bool {
        self.material_at_stake(lines, recheck.hopeless_cp).is_some_and(|material| {
            let most = material.best_gain.max(material.lost).max(material.reply_gain);
            most >= Some(recheck.material_points)
        })
    }

    /// The material in the move's lines, as the rules count it, if the move is one that they judge.
    pub fn material_at_stake(&self, lines: &Lines, hopeless_cp: i32) -> Option<Material> {
        (self.is_open_drop(lines, hopeless_cp) && !self.is_engine_move()).then(|| {
            let best = Line::legal_prefix(self.position.clone(), self.best);
            Material::count(self.previous, &best, (&self.sequel(), true), lines.window())
        })
    }

    /// The tactic that the best line holds under the default rules, whatever was played. A forced
    /// mate is left out, since no search can make its line truer.
    pub fn chance(&self, recheck: &Recheck) -> Option<BestTactic> {
        let score = Some(self.before[0]).filter(|score| recheck.chances && !score.is_won())?;
        BestTactic::find((self.position, self.previous), (self.best, score), &DEFAULT_RULES)
    }

    /// Whether a forced mate is lost or allowed.
    pub fn changes_a_mate(&self) -> bool {
        changes_a_mate(self.before[0], self.after)
    }

    pub fn best_line_is_short(&self, lines: &Lines) -> bool {
        self.best.len() < lines.window
    }

    /// Whether the reply line runs out before a quiet move or the limit ends its reading.
    pub fn reply_line_is_short(&self, lines: &Lines) -> bool {
        let sequel = self.sequel();
        self.reply.len() < lines.window + lines.read_on
            && sequel.read_on(1 + lines.window, lines.read_on) == sequel.len()
    }

    /// The played move and the reply line.
    fn sequel(&self) -> Line {
        let mut line = Line::at(self.position.clone());
        line.push(self.played);
        line.extend(self.reply);
        line
    }
}

/// The rules measure win% with a ceiling of ten pawns and marks without one. This is the larger.
fn win_lost(before: Score, after: Score) -> f64 {
    let with_ceiling = before.win_percent() - after.win_percent();
    match (before, after) {
        (Score::Cp(before), Score::Cp(after)) => {
            with_ceiling.max(Score::win_curve(before) - Score::win_curve(after))
        }
        _ => with_ceiling,
    }
}

/// Whether a forced mate is lost or allowed: the only fall that is greater than any number.
fn changes_a_mate(before: Score, after: Score) -> bool {
    !matches!((before, after), (Score::Cp(_), Score::Cp(_))) && before.falls_by(after, i32::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Pipeline;
    use crate::chess::testing::{START, game, line, uci};
    use Eval::{Cp, Mate};

    /// White can take a pawn on d5 or lose the one on e4.
    const TENSION: &str = "4k3/7p/8/3p4/4P3/8/7P/4K3 w - - 0 1";
    const QUIET: &str = "Kd2 Kd7 Ke3 Kd6";

    /// Asks `question` about the first move of `sequel`, the rest of which is the reply line.
    fn ask(
        fen: &str,
        (before, best): (Eval, &str),
        (after, sequel): (Eval, &str),
        question: impl Fn(&Played, &Recheck, &Lines) -> bool,
    ) -> bool {
        let pipeline = Pipeline::load("standard").unwrap();
        let replay = Replay::of(&game(fen, sequel)).unwrap();
        let evals = [(before, uci(&line(fen, best))), (after, uci(&replay.line)[1..].to_vec())]
            .map(|(eval, line)| PositionEval { eval: Some(eval), line, ..Default::default() });
        let played = Played::at(&replay, &evals, 1).unwrap();
        question(&played, pipeline.recheck.as_ref().unwrap(), &pipeline.lines)
    }

    fn error(fen: &str, played: &str, before: Eval, after: Eval) -> bool {
        ask(fen, (before, ""), (after, played), |m, recheck, _| m.looks_like_an_error(recheck))
    }

    fn card(fen: &str, best: (Eval, &str), sequel: (Eval, &str)) -> bool {
        ask(fen, best, sequel, |m, recheck, lines| m.could_be_a_card(recheck, lines))
    }

    #[test]
    fn ten_points_of_win_chance_make_a_suspect_for_either_side() {
        let black = TENSION.replace(" w ", " b ");
        assert!(error(TENSION, "h3", Cp(0), Cp(-111)) && !error(TENSION, "h3", Cp(0), Cp(-110)));
        assert!(error(&black, "h6", Cp(0), Cp(111)) && !error(&black, "h6", Cp(0), Cp(110)));
    }

    #[test]
    fn a_drop_counts_as_marks_see_it_too() {
        assert!(error(TENSION, "h3", Cp(3000), Cp(560)));
        assert!(!error(TENSION, "h3", Cp(1000), Cp(560)));
        assert!(error(START, "h3", Cp(-20), Cp(-100)));
        assert!(!error(TENSION, "h3", Cp(-20), Cp(-100)));
    }

    #[test]
    fn a_mate_lost_or_allowed_is_a_suspect_and_a_slower_one_is_not() {
        assert!(error(TENSION, "h3", Mate(5), Cp(2000)));
        assert!(error(TENSION, "h3", Cp(-2000), Mate(-5)));
        assert!(!error(TENSION, "h3", Mate(2), Mate(9)));
        assert!(!error(TENSION, "h3", Mate(-9), Mate(-2)));
    }

    #[test]
    fn a_would_be_card_needs_half_a_pawn_and_material() {
        let (wins, quiet, loses) = ("exd5 Kd7 Kd2 Kd6", "h3 h6 Kd2 Kd7 Ke3", "h3 dxe4 Kd2 Kd7 Ke3");
        assert!(card(TENSION, (Cp(50), wins), (Cp(0), quiet)));
        assert!(!card(TENSION, (Cp(49), wins), (Cp(0), quiet)));
        assert!(card(TENSION, (Cp(50), QUIET), (Cp(0), loses)));
        assert!(!card(TENSION, (Cp(50), QUIET), (Cp(0), quiet)));
        // The loss comes just after the window.
        assert!(card(TENSION, (Cp(50), QUIET), (Cp(0), "h3 h6 Kd2 Kd7 Kc2 dxe4 Kc3")));
        // The reply only wins back what the move took.
        assert!(!card(TENSION, (Cp(50), QUIET), (Cp(0), "exd5 Kd7 d6 Kxd6 Kd2")));
    }

    #[test]
    fn the_engines_move_and_a_hopeless_position_give_no_card() {
        let loses = "h3 dxe4 Kd2 Kd7 Ke3";
        assert!(!card(TENSION, (Cp(50), "h3 h6"), (Cp(0), loses)));
        assert!(card(TENSION, (Cp(-699), QUIET), (Cp(-800), loses)));
        assert!(!card(TENSION, (Cp(-700), QUIET), (Cp(-800), loses)));
    }

    #[test]
    fn a_reply_is_short_until_a_quiet_move_ends_its_reading() {
        let short = |sequel| {
            ask(TENSION, (Cp(0), ""), (Cp(0), sequel), |m, _, lines| m.reply_line_is_short(lines))
        };
        assert!(short("h3 h6 Kd2"));
        assert!(short("h3 h6 Kd2 Kd7 Kd3 dxe4+ Kxe4"));
        assert!(!short("h3 h6 Kd2 Kd7 Kd3 dxe4+ Kxe4 Kd6"));
    }
}
