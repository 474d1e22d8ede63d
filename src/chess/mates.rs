//! Forced mates on which two sets of evals differ.

use shakmaty::Color;
use strum::{Display, EnumString, IntoStaticStr};

use super::{Ending, Eval, Line, PositionEval, Wdl};

/// Why a search for a mate ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Display, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Finding {
    /// One side has a forced mate.
    Mate,
    /// The depth was reached, and no mate was seen.
    NoMate,
    /// The nodes ran out first.
    CutOff,
}

/// The side that has a forced mate still to play.
pub fn mating_side(eval: Eval) -> Option<Color> {
    if let Eval::Mate(moves) = eval { Some(Color::from_white(moves > 0)) } else { None }
}

/// Each position that both have scored and the board has not decided, by its ply.
pub fn scored_by_both<'a>(
    game: &'a Line,
    [one, other]: [&'a [PositionEval]; 2],
) -> impl Iterator<Item = (usize, [Eval; 2])> {
    let positions = one.iter().zip(other).take(game.len() + 1).enumerate();
    let scored = positions.filter_map(|(ply, (one, other))| Some((ply, [one.eval?, other.eval?])));
    scored.filter(|(ply, evals)| {
        !evals.contains(&Eval::Checkmate) && Ending::at(game, *ply).is_none()
    })
}

/// Whether one eval sees a forced mate that the other does not. Its length does not matter, so a
/// tablebase win for the same side agrees with it.
pub fn is_lone_mate([one, other]: [Eval; 2]) -> bool {
    let winner = |eval| match eval {
        Eval::Tablebase(Wdl::Win) => Some(Color::White),
        Eval::Tablebase(Wdl::Loss) => Some(Color::Black),
        _ => mating_side(eval),
    };
    mating_side(one) != mating_side(other) && winner(one) != winner(other)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::testing::{START, line};
    use Eval::{Cp, Mate};

    #[test]
    fn a_mate_is_lone_unless_both_give_it_to_one_side() {
        assert!(is_lone_mate([Mate(9), Cp(5_000)]) && is_lone_mate([Cp(0), Mate(-1)]));
        assert!(is_lone_mate([Mate(2), Mate(-2)]));
        let [loss, draw, win] = [Wdl::Loss, Wdl::Draw, Wdl::Win].map(Eval::Tablebase);
        assert!(is_lone_mate([draw, Mate(9)]) && is_lone_mate([Mate(9), loss]));
        for evals in [[win, Mate(9)], [Mate(-9), loss], [win, Cp(500)]] {
            assert!(!is_lone_mate(evals), "{evals:?}");
        }
        assert!(!is_lone_mate([Mate(2), Mate(20)]) && !is_lone_mate([Cp(-900), Cp(900)]));
    }

    #[test]
    fn a_missing_score_and_a_draw_on_the_board_are_not_compared() {
        let game = line(START, "Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8");
        let ours = vec![PositionEval { eval: Some(Cp(0)), ..Default::default() }; 9];
        let mut theirs = ours.clone();
        theirs[0].eval = None;
        let plies: Vec<usize> =
            scored_by_both(&game, [&ours, &theirs]).map(|(ply, _)| ply).collect();
        assert_eq!(plies, [1, 2, 3, 4, 5, 6, 7]);
    }
}
