//! Attraction: a king, queen or rook is lured into capturing on a square, and is attacked there on
//! the next move. The bait is a sacrifice, or an even trade without which the attack would miss the
//! lured piece. The actor is the bait. The targets are the lured piece, on that square, and then
//! any other piece that is won.

use shakmaty::{Position, Role};

use crate::tactics::vocabulary::{Combination, MotifOutcome, Reading, Threat, lineups, sliders};
use crate::tactics::{Kind, Motif, Payoff, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    found
        .extend(reading.combinations().filter_map(|combination| attraction(reading, &combination)));
}

fn attraction(reading: &Reading, combination: &Combination) -> Option<Motif> {
    let Combination { offer, reply, follow_up } = combination;
    let lured = Target { square: offer.lands, role: reply.role() };
    let is_attacked = follow_up.attacked_from(follow_up.lands).contains(lured.square)
        || lured.role == Role::King && follow_up.after.is_check();
    if !combination.is_accepted() || lured.role < Role::Rook || !is_attacked {
        return None;
    }
    let is_sacrifice = offer.exchange() < 0;
    let is_lure = offer.exchange() == 0
        && reading.taken_back(offer) == 0
        && !follow_up.board().attacks_from(follow_up.lands).contains(reply.from()?);
    let result = match reading.mating_ply() {
        Some(ply) if is_sacrifice && lured.role == Role::King => {
            Some((MotifOutcome::mates(ply), None))
        }
        None if is_sacrifice || is_lure => win(reading, combination, lured),
        _ => None,
    };
    let (outcome, won) = result.unwrap_or((MotifOutcome::NOTHING, None));
    let targets = [lured].into_iter().chain(won).collect();
    Some(outcome.motif(Kind::Attraction, offer.depth(), offer.lands, targets))
}

/// What the attack wins on the next move. The piece that is won is returned too if it is not the
/// lured one, but one that is attacked together with it or stands behind it.
fn win(
    reading: &Reading,
    combination: &Combination,
    lured: Target,
) -> Option<(MotifOutcome, Option<Target>)> {
    let Combination { offer, follow_up, .. } = combination;
    let board = follow_up.board();
    let behind = lineups(board, sliders(board, reading.mover) & follow_up.lands, !reading.mover)
        .find(|lineup| lineup.front == lured)
        .map(|lineup| lineup.rear.square);
    let mut attacked = follow_up.attacked_from(follow_up.lands);
    attacked.extend(behind);
    let threats: Vec<Threat> = (attacked & !board.kings() & !board.pawns())
        .into_iter()
        .map(|piece| {
            if piece == lured.square {
                Threat::by_anyone(follow_up.lands, piece)
            } else {
                Threat::by_attacker(follow_up.lands, piece)
            }
        })
        .collect();
    let outcome = reading.outcome(follow_up, &threats);
    let Payoff::Wins { ply, role } = outcome.payoff else { return None };
    let square = reading.line.moves()[ply - 1].to();
    let is_prompt = ply == follow_up.ply() + 2;
    let gain = outcome.gain.min(reading.lasting_gain(ply) - reading.baseline(offer));
    let won = Target { square, role };
    (is_prompt && gain > 0)
        .then(|| (MotifOutcome::wins(ply, role, gain), (won != lured).then_some(won)))
}

#[cfg(test)]
mod tests {
    use crate::tactics::Kind;
    use crate::tactics::testing::*;

    #[test]
    fn a_king_is_drawn_into_a_fork() {
        assert_leads(
            "6k1/5pp1/3q4/6N1/8/8/8/1K5R w",
            "Rh8+ Kxh8 Nxf7+ Kg8 Nxd6 g6",
            "attraction: h8 > h8 d6, depth 1, wins queen at 5",
        );
    }

    #[test]
    fn a_queen_is_drawn_into_a_fork() {
        assert_leads(
            "2r3k1/3q1ppp/8/3N4/8/7P/5PP1/2Q3K1 w",
            "Qxc8+ Qxc8 Ne7+ Kf8 Nxc8 g6",
            "attraction: c8 > c8, depth 1, wins queen at 5",
        );
    }

    #[test]
    fn a_trade_and_a_check_explain_nothing() {
        let fen = "3rk3/pp3ppp/8/8/8/8/PP3PPP/R2R2K1 w";
        assert_explains_nothing(Kind::Attraction, fen, "Rxd8+ Kxd8 Rd1+ Ke7 Kf1 a6");
        assert_absent(Kind::Attraction, fen, "Rxd8+ Kxd8 Kf1 Ke7");
    }

    #[test]
    fn an_even_trade_may_be_the_bait() {
        assert_leads(
            "6kr/5p2/3q4/6N1/8/8/8/1K5R w",
            "Rxh8+ Kxh8 Nxf7+ Kg7 Nxd6",
            "attraction: h8 > h8 d6, depth 1, wins queen at 5",
        );
    }
}
