//! Removing the defender: a guard is captured, and the next move takes or mates on a square that
//! it guarded. The actor is the capturing man, where it lands. The targets are the guard, then
//! the man it guarded.

use shakmaty::{Position, Role};

use crate::tactics::vocabulary::{Combination, Exchange, Outcome, Reading, name};
use crate::tactics::{Kind, Motif, Payoff, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    found.extend(reading.combinations().filter_map(|play| removal(reading, &play)));
}

fn removal(reading: &Reading, play: &Combination) -> Option<Motif> {
    let Combination { offer, blow, .. } = play;
    let guard = Target { role: offer.played.capture()?, square: offer.taken_on()? };
    let victim = play.victim();
    let guarded = offer.before.board().attacks_from(guard.square).contains(blow.lands);
    if !guarded || victim.is_none() && !blow.after.is_checkmate() {
        return None;
    }
    // A man that takes the guard and then the victim has only helped itself to both.
    let mattered = !play.is_one_man()
        && victim.is_none_or(|man| play.threat(man.square) > play.anyway(man.square));
    let outcome = if mattered { reading.blow_outcome(play) } else { Outcome::NOTHING };
    let targets = [guard].into_iter().chain(victim).collect();
    Some(Motif {
        needs_pawn: matches!(outcome.payoff, Payoff::Wins { role: Role::Pawn, .. }),
        ..outcome.motif(Kind::RemovingTheDefender, offer.depth(), offer.lands, targets)
    })
}

pub fn phrase(motif: &Motif) -> String {
    let guard = motif.targets.first().map_or("man", |man| name(man.role));
    match motif.targets.get(1) {
        Some(man) => {
            format!(
                "the removal of the {guard} that guards the {} on {}",
                name(man.role),
                man.square
            )
        }
        None => format!("the removal of the {guard} that guards the mating square"),
    }
}

/// Lichess asks that the guard is taken without check, and that a second man, not the king, then
/// takes something no dearer than itself and quite undefended.
pub fn themes(reading: &Reading, motif: &Motif, themes: &mut Vec<&'static str>) {
    let Some(play) = reading.combination_of(motif) else { return };
    let Combination { offer, blow, .. } = play;
    let guards = Exchange::on(blow.board()).attackers(!reading.mover, blow.lands);
    if guards.is_empty()
        && !offer.after.is_check()
        && !play.is_one_man()
        && !play.takes_dearer()
        && blow.played.role() != Role::King
    {
        themes.push("capturingDefender");
    }
}

#[cfg(test)]
mod tests {
    use crate::tactics::Kind;
    use crate::tactics::testing::*;

    #[test]
    fn a_man_falls_with_its_guard() {
        assert_leads(
            "6k1/5ppp/5n2/3b2B1/8/8/5PPP/3R2K1 w",
            "Bxf6 gxf6 Rxd5 Kg7",
            "the removal of the knight that guards the bishop on d5: f6 > f6 d5, depth 1, \
             wins bishop at 3",
        );
    }

    #[test]
    fn a_free_capture_is_not_dressed_up() {
        let fen = "6k1/7p/5n2/3p2B1/8/8/5PPP/3R2K1 w";
        assert_idle(Kind::RemovingTheDefender, fen, "Bxf6 Kf7 Rxd5 Kxf6");
        assert_idle(Kind::RemovingTheDefender, fen, "Bxf6 h6 Rxd5 Kf7");
    }

    #[test]
    fn a_man_that_guarded_nothing_is_just_traded() {
        let fen = "6k1/5ppp/5n2/6B1/3b4/8/5PPP/3R2K1 w";
        assert_absent(Kind::RemovingTheDefender, fen, "Bxf6 gxf6 Rxd4 Kg7");
    }

    #[test]
    fn the_theme_leaves_out_a_capture_with_check() {
        let quiet = themes("6k1/5ppp/5n2/3b2B1/8/8/5PPP/3R2K1 b", "h6 Bxf6 gxf6 Rxd5");
        assert!(quiet.contains(&"capturingDefender"));
        let check = themes("8/4kppp/5n2/3b2B1/8/8/5PPP/3R2K1 b", "h6 Bxf6+ gxf6 Rxd5");
        assert!(!check.contains(&"capturingDefender"));
    }
}
