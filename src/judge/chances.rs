//! The tactics that were there for a player, found or not. docs/rules.md has the definitions.

use shakmaty::{ByColor, Color};

use super::{Judge, Tab, Verdict};
use crate::chess::Score;
use crate::tabs::{BestTactic, Rule, TabRules};
use crate::tactics::{Kind, Motif};

/// A move may fall short of the best one by a small drop and this share of the best one's score,
/// since large scores are less exact.
const SOUND_SHARE: f64 = 0.1;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Chance {
    /// The first move at which the tactic could be played, from 1.
    pub ply: usize,
    pub mover: Color,
    pub tactic: BestTactic,
    pub found: bool,
}

/// `verdicts` are all those of the judge's game. A tactic that takes several moves, or that stays on
/// the board for several, is one chance, which is found only if none of those moves lets it go.
pub fn chances(judge: &Judge, verdicts: &[Verdict], rules: &TabRules) -> Vec<Chance> {
    let (game, mut chances) = (judge.line(), Vec::<Chance>::new());
    // For each side, its open chance's place in `chances`, and the tactic as it last stood.
    let mut open = ByColor::<Option<(usize, Standing)>>::default();
    for verdict in verdicts {
        let (ply, mover) = (verdict.ply, verdict.mover);
        let earlier = open[mover].take();
        let Some((before, found)) = verdict.before.zip(is_as_good(verdict, rules)) else {
            continue;
        };
        let position = (game.position(ply - 1), ply.checked_sub(2).map(|i| game.moves()[i]));
        let best = judge.best_line(ply);
        let tactic = BestTactic::find(position, (best, before), rules);
        let motif = tactic.as_ref().map(|tactic| &tactic.motif);
        let is_begun = judge.is_engine_move(ply);
        open[mover] = match (earlier, &tactic) {
            (Some((place, standing)), _) if standing.goes_on(ply, before, motif) => {
                // Collecting what the tactic won completes it, even if the defence has allowed more.
                let taken = game.moves()[ply - 1].capture();
                let collects = !standing.mates
                    && ply <= standing.last_ply
                    && standing.motif.targets.iter().any(|target| Some(target.role) == taken);
                chances[place].found &= found || collects;
                Some((place, standing))
            }
            (_, Some(tactic)) => {
                let motif = tactic.motif.clone();
                let last_ply = motif.pays_at().filter(|_| is_begun).map_or(ply, |at| ply + at - 1);
                chances.push(Chance { ply, mover, tactic: tactic.clone(), found });
                Some((chances.len() - 1, Standing { motif, last_ply, mates: before.is_won() }))
            }
            (_, None) => None,
        };
    }
    chances
}

/// A chance, as far as it tells whether a later position still belongs to it.
struct Standing {
    motif: Motif,
    /// The ply at which it pays, if the player has begun it.
    last_ply: usize,
    mates: bool,
}

impl Standing {
    fn goes_on(&self, ply: usize, score: Score, motif: Option<&Motif>) -> bool {
        // A mate that the defence has allowed meanwhile is a chance of its own.
        if !self.mates && motif.is_some_and(|own| own.kind == Kind::Checkmate) {
            return false;
        }
        let is_same = |own: &Motif| {
            (own.kind, own.actor) == (self.motif.kind, self.motif.actor)
                && (own.targets == self.motif.targets
                    || own.targets.iter().any(|target| self.motif.targets.contains(target)))
        };
        ply <= self.last_ply || (self.mates && score.is_won()) || motif.is_some_and(is_same)
    }
}

/// Whether the reply to `blunder` makes the opponent pay for it. `None` unless that move has a
/// Blunders card for what it allows, and the reply is judged.
pub fn is_punished(blunder: &Verdict, reply: &Verdict, rules: &TabRules) -> Option<bool> {
    blunder.cards.iter().find(|card| card.tab == Tab::Blunders && card.punished)?;
    is_as_good(reply, rules)
}

/// Whether the move is the engine's or as good as it. `None` if the rules do not judge the move.
fn is_as_good(verdict: &Verdict, rules: &TabRules) -> Option<bool> {
    let decision = &verdict.decision;
    if matches!(decision.rule, Some(Rule::R1 | Rule::R2)) {
        return None;
    }
    let Some(facts) = &decision.facts else { return Some(true) };
    let is_sound = matches!((facts.before, facts.after), (Score::Cp(before), Score::Cp(after))
        if f64::from(before) - f64::from(after)
            < f64::from(rules.small_drop_cp) + SOUND_SHARE * f64::from(before).abs());
    Some(is_sound && verdict.cards.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::game;
    use crate::chess::{Eval, PositionEval};
    use crate::judge::Rules;

    const FORK: &str = "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w - - 0 25";
    const FORKS: &str = "d5c7 e8d7 c7a8 d7c6";
    /// White mates in two with Qe8+.
    const BACK_RANK: &str = "3r2k1/5ppp/8/8/8/8/4QPPP/4R1K1 w - - 0 25";

    fn judged<T>(
        (fen, moves): (&str, &str),
        evals: &[(Eval, &str)],
        read: impl Fn(&Judge, &[Verdict], &TabRules) -> T,
    ) -> T {
        let position = |&(eval, line): &(Eval, &str)| PositionEval {
            eval: Some(eval),
            line: line.split_whitespace().map(|uci| uci.parse().unwrap()).collect(),
            ..PositionEval::default()
        };
        let positions: Vec<_> = evals.iter().map(position).collect();
        let (game, rules) = (game(fen, moves), Rules::default());
        let judge = Judge::new(&game, &positions, &rules).unwrap();
        read(&judge, &judge.verdicts().collect::<Vec<_>>(), &rules.tabs)
    }

    fn listed(fen: &str, moves: &str, evals: &[(Eval, &str)]) -> Vec<String> {
        let text = |Chance { ply, tactic, found, .. }| {
            format!("{ply} {} {:?} {found}", tactic.motif.kind, tactic.points)
        };
        judged((fen, moves), evals, chances).into_iter().map(text).collect()
    }

    #[test]
    fn a_fork_is_the_same_chance_whatever_is_played() {
        let after = |moves, cp| listed(FORK, moves, &[(Eval::Cp(400), FORKS), (Eval::Cp(cp), "")]);
        assert_eq!(after("Nc7+", 400), ["1 fork Some(5) true"]);
        assert_eq!(after("h3", 380), ["1 fork Some(5) true"]);
        assert_eq!(after("h3", -300), ["1 fork Some(5) false"]);
    }

    #[test]
    fn in_a_won_game_a_move_may_fall_further_short_and_a_miss_needs_no_card() {
        let after_h3 = |before| {
            let evals =
                [(Eval::Cp(before), "d5c7 e8d7 c7a8 b7a8"), (Eval::Cp(500), "e8d7 d5e3 a8c8 g1f1")];
            listed("r3k3/pb3ppp/8/3N4/8/8/PP3PPP/6K1 w - - 0 25", "h3", &evals)
        };
        assert_eq!(
            [after_h3(590), after_h3(900)],
            [["1 fork Some(2) true"], ["1 fork Some(2) false"]]
        );
    }

    #[test]
    fn a_lost_player_has_no_chance_and_a_free_piece_is_none() {
        let lost = [(Eval::Cp(-900), FORKS), (Eval::Cp(-900), "")];
        assert_eq!(listed(FORK, "Nc7+", &lost), [""; 0]);
        let free = [(Eval::Cp(400), "c7a8 d7c6 g1f1 b7b6"), (Eval::Cp(400), "")];
        assert_eq!(listed("r7/ppNk1ppp/8/8/8/8/PP3PPP/6K1 w - - 0 26", "Nxa8", &free), [""; 0]);
    }

    #[test]
    fn a_fork_that_stays_on_the_board_counts_once() {
        let (there, gone) = ((Eval::Cp(400), FORKS), (Eval::Cp(-300), "e8d7 d5e3 a8c8 g1f1"));
        let evals = [there, gone, there, (Eval::Cp(400), "")];
        assert_eq!(listed(FORK, "h3 h6 Nc7+", &evals), ["1 fork Some(5) false"]);
    }

    #[test]
    fn a_fork_that_is_collected_is_found_though_more_was_there() {
        let evals = [
            (Eval::Cp(400), FORKS),
            (Eval::Cp(400), "e8d7 c7a8"),
            (Eval::Cp(900), "g1f1 d7c6 f1e2 b7b6"),
            (Eval::Cp(400), ""),
        ];
        assert_eq!(listed(FORK, "Nc7+ Kd7 Nxa8", &evals), ["1 fork Some(5) true"]);
    }

    #[test]
    fn a_mate_that_comes_up_within_a_combination_is_another_chance() {
        let evals = [
            (Eval::Cp(400), "d5e7 g8f8 e7c6 b7c6"),
            (Eval::Cp(400), "g8f8 e7c6"),
            (Eval::Mate(1), "d1d8"),
            (Eval::Cp(400), ""),
        ];
        let listed = listed("6k1/1p3ppp/2q5/3N4/8/8/5PPP/3R2K1 w - - 0 25", "Ne7+ Kh8 h3", &evals);
        assert_eq!(listed, ["1 fork Some(6) true", "3 checkmate None false"]);
    }

    #[test]
    fn a_mate_counts_once_and_must_be_finished() {
        let begun = [
            (Eval::Mate(2), "e2e8 d8e8 e1e8"),
            (Eval::Mate(1), "d8e8 e1e8"),
            (Eval::Mate(1), "e1e8"),
            (Eval::Cp(0), ""),
        ];
        assert_eq!(listed(BACK_RANK, "Qe8+ Rxe8 Rxe8#", &begun), ["1 checkmate None true"]);
        assert_eq!(listed(BACK_RANK, "Qe8+ Rxe8 Rf1", &begun), ["1 checkmate None false"]);
    }

    #[test]
    fn a_blunder_is_punished_by_any_reply_that_keeps_the_gain() {
        let punished = |moves, last| {
            let start = (Eval::Cp(-350), "a8d8 d5e3 d8d2 b2b3");
            let evals = [start, (Eval::Cp(300), FORKS), (Eval::Cp(last), "")];
            let game = ("r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 b - - 0 24", moves);
            judged(game, &evals, |_, own, rules| is_punished(&own[0], &own[1], rules))
        };
        assert_eq!([punished("h6 Nc7+", 300), punished("h6 h3", -350)], [Some(true), Some(false)]);
        assert_eq!(punished("Rd8 Ne3", 300), None);
    }
}
