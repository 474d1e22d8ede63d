//! The verdict on a move that a player tries out, by an engine's searches or by the board alone.

use serde::Serialize;
use shakmaty::{Chess, Move, Position};

use super::proof::{Account, Cost, Side};
use super::words::{Remark, Sentence};
use super::{Judge, Rules};
use crate::chess::{
    Ending, Line, Margin, Score, is_mated_next_move, mate_by_checks, material_won, played_to_mate,
    same_move_in, winning_captures,
};
use crate::tabs::Trace;

/// A move that loses fewer points of win% than this is as good as the best,
const AS_GOOD: f64 = 4.0;
/// unless the score falls further than this, as it can in a decided game.
const SAME_LEAD: Margin = Margin { cp: 100, share: 0.25 };
/// Against a mate in this many moves or fewer, only a mate as quick is as good.
const SHORT_MATE: u32 = 4;
/// A move is better than the game's if it saves this many points of win%.
const CLEARLY_BETTER: f64 = 5.0;
/// The board alone condemns a move that loses this many points of material,
const PIECE: i32 = 3;
/// if that is worth this many points of win%.
const PLAIN_LOSS: f64 = 12.0;
/// The centipawns for a point of material by the usual count, in which a pawn is 100.
const NOMINAL_CP_PER_POINT: i32 = 100;
/// A refutation is shown up to this length.
const SHOWN_PLIES: usize = 9;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    Right,
    /// Not the best, but better than the game's move, or hardly worse than the best.
    Close,
    Wrong,
    Unchecked,
}

#[derive(Debug, Clone)]
pub struct Guess {
    pub grade: Grade,
    /// The verdict and its reason. It does not give the best move away.
    pub text: String,
    /// The best move and what it does, where that is another.
    pub better: Option<String>,
    /// The answer that shows what is wrong with the move.
    pub refutation: Line,
}

/// What is stored of the position in which a move is tried.
#[derive(Debug, Clone, Copy)]
pub struct Stored {
    /// With the best move.
    pub score: Score,
    /// The points of material that the best move loses too.
    pub lost_anyway: i32,
    /// The answer to the game's move.
    pub reply: Option<Move>,
}

impl Stored {
    /// From no more than the best move, and the mover's win% with it.
    pub(crate) fn of_best_move(position: &Chess, best: Move, win: f64) -> Stored {
        let cp = (-1000..1000).find(|&cp| Score::win_curve(cp) >= win).unwrap_or(1000);
        let threat = position
            .clone()
            .play(best)
            .ok()
            .and_then(|next| winning_captures(&next).first().copied());
        let lost_anyway = threat.map_or(0, |(_, gain)| gain - material_won(best)).max(0);
        Stored { score: Score::Cp(cp), lost_anyway, reply: None }
    }
}

impl Rules {
    /// The same rules, but they read the lines of any move that loses something.
    pub(crate) fn for_guesses(mut self) -> Rules {
        (self.tabs.standard_only, self.tabs.skip_unknown) = (false, false);
        self.tabs.already_lost_cp = i32::MAX;
        self
    }
}

impl Guess {
    /// Of the judged game's last move. `cost_in_game` is the win% that the game's own move lost there.
    pub(crate) fn by_engine(
        judge: &Judge,
        rules: &Rules,
        cost_in_game: Option<f64>,
    ) -> Option<Guess> {
        let ply = Some(judge.line().len()).filter(|&plies| plies > 0)?;
        let (played, verdict) =
            (judge.line().part(ply - 1, ply), judge.verdict(ply, &mut Trace::off()));
        let before = judge.eval(ply - 1)?.seen_by(verdict.mover, verdict.mover);
        let after = verdict.after?;
        let grade = match judge.is_engine_move(ply) {
            true => Grade::Right,
            false => grade([before, after], cost_in_game, rules),
        };
        if grade == Grade::Right {
            let remark = if judge.is_engine_move(ply) { Remark::Best } else { Remark::AsGood };
            let remark = if after == Score::Mating(0) { Remark::Mates } else { remark };
            return Some(Guess::plain(grade, remark, &played));
        }
        let mut reply = Line::legal_prefix(played.end().clone(), judge.engine_line(ply));
        if let Score::Mated(moves) = after {
            reply = played_to_mate(reply, moves);
        }
        let facts = verdict.decision.facts.as_deref();
        let attacks = facts.map(|facts| judge.attacks(ply, facts));
        let account = attacks.as_ref().map(|own| Account::of_guess(own, &mut Trace::off()));
        let proved = account.filter(|own| own.leading().cost.is_some());
        let shown = match proved.as_ref().map(|own| (own.lead, &own.leading().cost, own.facts)) {
            _ if after.is_lost() && reply.end().is_checkmate() => reply.len(),
            Some((Side::Allowed, Some(Cost::Material(_)), facts)) => {
                plies_to_win(&reply, facts.material.lost_plies)
            }
            _ => 1,
        };
        let Sentence { why, better, .. } = match &proved {
            Some(account) => Sentence::of(account, None),
            None => {
                let best = Line::legal_prefix(played.start().clone(), judge.best_line(ply));
                Sentence::of_scores([&played, &reply, &best], [before, after])
            }
        };
        let is_better =
            cost_in_game.is_some_and(|cost| cost >= loss([before, after]) + CLEARLY_BETTER);
        let lead = (grade == Grade::Close).then(|| {
            if is_better { Remark::BetterThanGame } else { Remark::NotBest }.about(&played)
        });
        Some(Guess {
            text: lead.into_iter().chain([why + "."]).collect::<Vec<_>>().join(" "),
            better: better.map(|better| format!("Instead, {better}.")),
            refutation: reply.prefix(shown.min(SHOWN_PLIES).min(reply.len())),
            grade,
        })
    }

    /// With nothing `stored`, only a mate gets a verdict.
    pub(crate) fn by_board(position: &Chess, m: Move, stored: Option<Stored>) -> Guess {
        let mut played = Line::at(position.clone());
        played.push(m);
        if played.end().is_checkmate() {
            return Guess::plain(Grade::Right, Remark::Mates, &played);
        }
        match stored.and_then(|stored| refutation(&played, stored)) {
            Some((remark, refutation)) => {
                Guess { refutation, ..Guess::plain(Grade::Wrong, remark, &played) }
            }
            None => Guess::plain(Grade::Unchecked, Remark::Unchecked, &played),
        }
    }

    /// `played` is the move alone.
    pub(crate) fn plain(grade: Grade, remark: Remark, played: &Line) -> Guess {
        let refutation = Line::at(played.end().clone());
        Guess { grade, text: remark.about(played), better: None, refutation }
    }
}

/// The shortest start of `reply` that wins what its `counted` plies do. The rest might give the best
/// move away.
fn plies_to_win(reply: &Line, counted: usize) -> usize {
    let gain = |plies: usize| reply.gain(reply.start().turn(), plies.min(counted));
    let has_won = |&plies: &usize| gain(plies) == gain(counted) && gain(plies + 1) >= gain(counted);
    (1..counted).find(has_won).unwrap_or(counted).max(1)
}

fn loss([before, after]: [Score; 2]) -> f64 {
    before.win_percent() - after.win_percent()
}

fn grade(scores @ [before, after]: [Score; 2], cost_in_game: Option<f64>, rules: &Rules) -> Grade {
    let keeps_the_lead = match (before, after) {
        (Score::Mating(moves @ ..=SHORT_MATE), _) => after.rank() > Score::Mating(moves).rank(),
        (Score::Mated(moves), Score::Mated(own)) => own >= moves.min(SHORT_MATE + 1),
        (_, Score::Mated(_)) => false,
        (Score::Cp(_), Score::Cp(_)) => SAME_LEAD.allows(after, before),
        _ => true,
    };
    let (loss, marks) = (loss(scores), &rules.marks);
    let is_better = cost_in_game.is_some_and(|cost| cost >= loss + CLEARLY_BETTER);
    let is_mated = after.is_lost() && !before.is_lost();
    match () {
        () if loss < AS_GOOD && keeps_the_lead => Grade::Right,
        () if is_mated && loss >= AS_GOOD => Grade::Wrong,
        () if loss < marks.inaccuracy.max(AS_GOOD) || (is_better && loss < marks.blunder) => {
            Grade::Close
        }
        () => Grade::Wrong,
    }
}

/// What the board shows to be wrong with a move, in a position that the best move holds.
fn refutation(played: &Line, stored: Stored) -> Option<(Remark, Line)> {
    let (position, line) = (played.end(), |reply: Option<Move>| {
        let mut line = Line::at(played.end().clone());
        reply.into_iter().for_each(|m| line.push(m));
        line
    });
    if Ending::at(played, 1).is_some() {
        return (loss([stored.score, Score::Cp(0)]) >= PLAIN_LOSS)
            .then(|| (Remark::Draws, line(None)));
    }
    let same_reply = stored.reply.and_then(|reply| same_move_in(position, reply));
    let mates_in = |moves| {
        let quietly =
            || same_reply.filter(|&m| moves == 2 && is_mated_next_move(line(Some(m)).end()));
        Some((moves, mate_by_checks(position, moves).or_else(quietly)?))
    };
    if let Some((moves, first)) = (1..=3).find_map(mates_in) {
        let is_worse = loss([stored.score, Score::Mated(moves)]) >= AS_GOOD;
        return is_worse
            .then(|| (Remark::AllowsMate(moves), played_to_mate(line(Some(first)), moves)));
    }
    let (capture, gain) = *winning_captures(position).first()?;
    let (reply, Score::Cp(cp)) = (line(Some(capture)), stored.score) else { return None };
    // The player may take something back elsewhere, or have given the piece for a mate.
    let is_safe =
        |m: Move| reply.end().clone().play(m).is_ok_and(|next| mate_by_checks(&next, 2).is_none());
    let mut elsewhere = winning_captures(reply.end()).into_iter();
    let elsewhere = elsewhere.find(|&(m, _)| m.to() != capture.to() && is_safe(m));
    let back = elsewhere.map_or(0, |(_, gain)| gain) + material_won(played.moves()[0]);
    let lost = gain - back - stored.lost_anyway;
    let is_plain = lost >= PIECE
        && loss([stored.score, Score::Cp(cp - NOMINAL_CP_PER_POINT * lost)]) >= PLAIN_LOSS
        && mate_by_checks(reply.end(), 3).is_none();
    is_plain.then_some((Remark::AllowsCapture(reply.numbered_san(0), capture.capture()?), reply))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::line;

    #[test]
    fn a_grade_goes_by_the_loss_and_in_a_decided_game_by_the_score() {
        use Grade::{Close, Right, Wrong};
        use Score::{Cp, Mated, Mating};
        for (before, after, cost_in_game, expected) in [
            (Cp(510), Cp(470), Some(30.0), Right),
            (Cp(0), Cp(-100), Some(30.0), Close),
            (Cp(0), Cp(-100), Some(10.0), Wrong),
            (Cp(0), Cp(-100), None, Wrong),
            (Cp(0), Cp(-300), Some(45.0), Wrong),
            (Cp(1500), Cp(950), None, Close),
            (Mating(2), Mating(1), None, Right),
            (Mating(2), Mating(2), None, Close),
            (Mating(2), Cp(1200), None, Close),
            (Mating(9), Cp(1200), None, Right),
            (Cp(-600), Mated(2), Some(40.0), Wrong),
            (Cp(-1200), Mated(2), None, Close),
            (Mated(3), Mated(3), None, Right),
            (Mated(3), Mated(1), None, Close),
        ] {
            let found = grade([before, after], cost_in_game, &Rules::default());
            assert_eq!(found, expected, "{before} to {after}");
        }
    }

    #[test]
    fn the_board_condemns_only_what_it_shows() {
        let back_rank = "1r4k1/5ppp/8/8/8/8/5PPP/3R2K1 w - - 0 1";
        let queens = "4k3/8/4p3/8/8/8/8/3QK3 w - - 0 1";
        // Rxb2 would win a knight back, but allows a mate.
        let bait = "2r2rk1/1p3pb1/p3p1pp/R2pP3/3P4/1P3N1Q/1n3PPP/1R4K1 w - - 0 25";
        let bare = "k7/8/1K6/8/8/8/8/2Q5 w - - 0 1";
        let unchecked = "was not checked: that takes an engine.";
        for (fen, san, cp, said, refutation) in [
            (back_rank, "Rd7", 0, "allows mate in 2.", 3),
            (back_rank, "Rd7", -1200, unchecked, 0),
            (back_rank, "h3", 0, unchecked, 0),
            (queens, "Qd5", 700, "allows 1...exd5, which takes the queen.", 1),
            (queens, "Qd5", 2500, unchecked, 0),
            (bait, "Qxh6", 1230, "allows 25...Bxh6, which takes the queen.", 1),
            (bare, "Qc7", 900, "ends the game in a draw.", 0),
            (bare, "Qc8#", 900, "is checkmate.", 0),
        ] {
            let played = line(fen, san);
            let stored = Stored { score: Score::Cp(cp), lost_anyway: 0, reply: None };
            let guess = Guess::by_board(played.start(), played.moves()[0], Some(stored));
            assert_eq!((guess.text, guess.refutation.len()), (format!("{san} {said}"), refutation));
        }
    }
}
