//! Attraction: a king, queen or rook is drawn to take on a square, and is attacked there next.
//! The bait is a sacrifice, or an even trade without which the attack would miss the man drawn.
//! The actor is the bait. The targets are the man drawn, on that square, then any other man won.

use shakmaty::{Position, Role};

use crate::tactics::vocabulary::{Aim, Combination, Outcome, Reading, lineups, name, sliders};
use crate::tactics::{Kind, Motif, Payoff, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    found.extend(reading.combinations().filter_map(|play| attraction(reading, &play)));
}

fn attraction(reading: &Reading, play: &Combination) -> Option<Motif> {
    let Combination { offer, reply, blow } = play;
    let drawn = Target { square: offer.lands, role: reply.role() };
    let is_attacked = blow.attacked_from(blow.lands).contains(drawn.square)
        || drawn.role == Role::King && blow.after.is_check();
    if !play.is_accepted() || drawn.role < Role::Rook || !is_attacked {
        return None;
    }
    let is_sacrifice = offer.exchange() < 0;
    let is_lure = offer.exchange() == 0
        && reading.taken_back(offer) == 0
        && !blow.board().attacks_from(blow.lands).contains(reply.from()?);
    let result = match reading.mating_ply() {
        Some(ply) if is_sacrifice && drawn.role == Role::King => Some((Outcome::mates(ply), None)),
        None if is_sacrifice || is_lure => win(reading, play, drawn),
        _ => None,
    };
    let (outcome, won) = result.unwrap_or((Outcome::NOTHING, None));
    let targets = [drawn].into_iter().chain(won).collect();
    Some(outcome.motif(Kind::Attraction, offer.depth(), offer.lands, targets))
}

/// What the attack wins on the next move, and the man won unless that is the one drawn: a piece
/// that is attacked together with it, or stands behind it.
fn win(reading: &Reading, play: &Combination, drawn: Target) -> Option<(Outcome, Option<Target>)> {
    let Combination { offer, blow, .. } = play;
    let board = blow.board();
    let behind = lineups(board, sliders(board, reading.mover) & blow.lands, !reading.mover)
        .find(|lineup| lineup.front == drawn)
        .map(|lineup| lineup.rear.square);
    let mut prey = blow.attacked_from(blow.lands);
    prey.extend(behind);
    let aims: Vec<Aim> = (prey & !board.kings() & !board.pawns())
        .into_iter()
        .map(|man| {
            if man == drawn.square {
                Aim::hold(blow.lands, man)
            } else {
                Aim::take(blow.lands, man)
            }
        })
        .collect();
    let outcome = reading.outcome(blow, &aims);
    let Payoff::Wins { ply, role } = outcome.payoff else { return None };
    let square = reading.line.moves()[ply - 1].to();
    let is_prompt = ply == blow.ply() + 2;
    let gain = outcome.gain.min(reading.kept(ply) - reading.floor(offer));
    let won = Target { square, role };
    (is_prompt && gain > 0).then(|| (Outcome::wins(ply, role, gain), (won != drawn).then_some(won)))
}

pub fn phrase(motif: &Motif) -> String {
    let drawn = motif.targets.first().map_or("man", |man| name(man.role));
    format!("an attraction of the {drawn} to {}", motif.actor)
}

/// Lichess asks that the moved man attacks, and that a queen or rook is then taken where it stands.
pub fn themes(reading: &Reading, motif: &Motif, themes: &mut Vec<&'static str>) {
    let Some(play) = reading.combination_of(motif) else { return };
    let Combination { reply, blow, .. } = play;
    let is_taken = reading.step(blow.index + 2).is_some_and(|step| step.lands == motif.actor);
    let attacks = !blow.played.is_castle() && blow.attacked_from(blow.lands).contains(motif.actor);
    if attacks && (reply.role() == Role::King || is_taken) {
        themes.push("attraction");
    }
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
            "an attraction of the king to h8: h8 > h8 d6, depth 1, wins queen at 5",
        );
    }

    #[test]
    fn a_queen_is_drawn_into_a_fork() {
        assert_leads(
            "2r3k1/3q1ppp/8/3N4/8/7P/5PP1/2Q3K1 w",
            "Qxc8+ Qxc8 Ne7+ Kf8 Nxc8 g6",
            "an attraction of the queen to c8: c8 > c8, depth 1, wins queen at 5",
        );
    }

    #[test]
    fn a_trade_and_a_check_explain_nothing() {
        let fen = "3rk3/pp3ppp/8/8/8/8/PP3PPP/R2R2K1 w";
        assert_idle(Kind::Attraction, fen, "Rxd8+ Kxd8 Rd1+ Ke7 Kf1 a6");
        assert_absent(Kind::Attraction, fen, "Rxd8+ Kxd8 Kf1 Ke7");
    }

    #[test]
    fn the_theme_needs_a_queen_to_be_taken() {
        let fen = "2r3k1/3q1ppp/8/3N4/8/7P/5PP1/2Q3K1 b";
        assert!(themes(fen, "g6 Qxc8+ Qxc8 Ne7+ Kf8 Nxc8").contains(&"attraction"));
        assert!(!themes(fen, "g6 Qxc8+ Qxc8 Nb6 Qc7 g3").contains(&"attraction"));
    }

    #[test]
    fn an_even_trade_may_be_the_bait() {
        assert_leads(
            "6kr/5p2/3q4/6N1/8/8/8/1K5R w",
            "Rxh8+ Kxh8 Nxf7+ Kg7 Nxd6",
            "an attraction of the king to h8: h8 > h8 d6, depth 1, wins queen at 5",
        );
    }
}
