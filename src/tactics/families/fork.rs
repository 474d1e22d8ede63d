//! Fork: the moved man threatens two or more at once. Targets run from dearest to cheapest.
//! The opponent may lose one of them, or give another man for the forker.
//!
//! In a double attack the actor threatens one man, and the king is checked by the castling rook or
//! threatened with mate. There the king is the last target.

use std::cmp::Reverse;

use shakmaty::{Bitboard, Position, Role, Square};

use crate::tactics::vocabulary::{
    Aim, Exchange, Outcome, Reading, Step, exchange_gain, is_exposed, is_unguarded, list, men,
    worth,
};
use crate::tactics::{Kind, Motif, Target};

pub fn find(reading: &Reading, found: &mut Vec<Motif>) {
    found.extend(reading.set_ups().filter_map(|step| {
        match fork(reading, &step) {
            Some(fork) if fork.explains_line() && !fork.needs_pawn => Some(fork),
            fork => (with_mate_threat(reading, &step).or(fork))
                .or_else(|| by_castling(reading, &step))
                .or_else(|| at_a_glance(&step)),
        }
    }));
}

/// What looks like a fork before any exchange is counted, and so explains nothing: a man that is
/// not exposed attacks two pieces, each dearer than itself, or unguarded and unable to hit back.
fn at_a_glance(step: &Step) -> Option<Motif> {
    let board = step.board();
    let (forker, pieces) =
        (board.role_at(step.lands)?, step.attacked_from(step.lands) & !board.pawns());
    if !pieces.more_than_one() || is_exposed(board, step.lands) {
        return None;
    }
    let is_target = |man: &Target| {
        worth(man.role) > worth(forker)
            || is_unguarded(board, man.square)
                && !board.attacks_from(man.square).contains(step.lands)
    };
    let mut targets: Vec<Target> = men(board, pieces).filter(is_target).collect();
    targets.sort_by_key(|man| Reverse(man.role));
    (targets.len() >= 2)
        .then(|| Outcome::NOTHING.motif(Kind::Fork, step.depth(), step.lands, targets))
}

/// A move that threatens both mate in one and a man, which then falls.
fn with_mate_threat(reading: &Reading, step: &Step) -> Option<Motif> {
    let next =
        reading.step(step.index + 2).filter(|next| next.played.from() == Some(step.lands))?;
    let prey = men(step.board(), step.attacked_from(step.lands) & next.taken_on()?).next()?;
    if step.after.is_check() || step.threats().by(step.lands, prey.square) == 0 {
        return None;
    }
    let king = Target { square: step.board().king_of(!reading.mover)?, role: Role::King };
    let targets = vec![prey, king];
    let outcome = outcome(reading, step, &targets);
    (outcome.explains() && step.threatens_mate_off(prey.square)).then(|| Motif {
        needs_pawn: prey.role == Role::Pawn,
        ..outcome.motif(Kind::Fork, step.depth(), step.lands, targets)
    })
}

/// Castling moves two men: the rook checks while the king attacks a piece.
fn by_castling(reading: &Reading, step: &Step) -> Option<Motif> {
    let king = step.played.castling_side()?.king_to(reading.mover);
    let board = step.board();
    let checked = men(board, step.attacked_from(step.lands) & board.kings()).next()?;
    let prey = men(board, step.attacked_from(king) & !board.pawns())
        .filter(|man| step.threats().by(king, man.square) > 0)
        .max_by_key(|man| man.role)?;
    let outcome = reading.outcome(step, &[Aim::take(king, prey.square)]);
    Some(outcome.motif(Kind::Fork, step.depth(), king, vec![prey, checked]))
}

fn fork(reading: &Reading, step: &Step) -> Option<Motif> {
    let attacked = step.attacked_from(step.lands);
    // Behind another man's check, one target is as good as two.
    let checkers = step.after.checkers();
    if !attacked.more_than_one() || checkers.any() && !checkers.contains(step.lands) {
        return None;
    }
    let targets = |threats: Exchange| -> Bitboard {
        let kings = step.board().kings();
        let is_target = |&man: &Square| kings.contains(man) || threats.by(step.lands, man) > 0;
        attacked.into_iter().filter(is_target).collect()
    };
    let direct = targets(step.threats());
    let plain = fork_of(reading, step, direct);
    if plain.as_ref().is_some_and(Motif::explains_line) {
        return plain;
    }
    // A piece whose only guard is a target may be lost when that guard runs.
    let unguarded = targets(direct.into_iter().fold(step.threats(), Exchange::holding));
    let all = direct | unguarded & !step.board().pawns();
    let wider = if all == direct { None } else { fork_of(reading, step, all) };
    wider.filter(Motif::explains_line).or(plain)
}

fn fork_of(reading: &Reading, step: &Step, squares: Bitboard) -> Option<Motif> {
    if !squares.more_than_one() {
        return None;
    }
    let mut targets: Vec<Target> = men(step.board(), squares).collect();
    targets.sort_by_key(|man| Reverse(man.role));
    let pieces = targets.iter().filter(|man| man.role != Role::Pawn).count();

    // Beside two pieces, pawns are mentioned only when the fork wins nothing without them.
    let of_pieces = (pieces >= 2).then(|| outcome(reading, step, &targets[..pieces]));
    let outcome = match of_pieces {
        Some(outcome) if outcome.explains() || pieces == targets.len() => {
            targets.truncate(pieces);
            outcome
        }
        _ => outcome(reading, step, &targets),
    };
    if pieces >= 2 && !outcome.explains() {
        targets.truncate(pieces);
    }
    (outcome.explains() || step.is_safe(step.lands)).then(|| Motif {
        needs_pawn: pieces < 2,
        ..outcome.motif(Kind::Fork, step.depth(), step.lands, targets)
    })
}

/// A man falls to a fork because another had to be saved, and nobody gives a piece to save a pawn.
fn outcome(reading: &Reading, step: &Step, targets: &[Target]) -> Outcome {
    let pieces = targets.iter().filter(|man| man.role != Role::Pawn).count();
    // A pawn that falls after a quiet move is a detail of the line, and not its point.
    let is_forced = reading.set_ups().take_while(|s| s.index < step.index).all(|s| s.is_forcing());
    let pawns_count = is_forced && step.depth() <= 2;
    let may_fall = |man: &&Target| match man.role {
        Role::Pawn => pawns_count,
        role => role != Role::King && pieces >= 2,
    };
    let aims: Vec<Aim> =
        (targets.iter()).filter(may_fall).map(|man| Aim::take(step.lands, man.square)).collect();
    let taken = reading.outcome(step, &aims);
    if taken.explains() || pieces < 2 {
        return taken;
    }
    // The price is paid for the fork only if no one target was there for the taking already.
    let prey: Bitboard =
        targets.iter().filter(|man| man.role != Role::Pawn).map(|man| man.square).collect();
    let is_new = prey.into_iter().all(|man| exchange_gain(step.before, man) == 0);
    if is_new { reading.bought_off(step, step.lands, prey) } else { taken }
}

pub fn phrase(motif: &Motif) -> String {
    let is_double_attack = motif.targets.last().is_some_and(|man| man.role == Role::King);
    let name = if is_double_attack { "a double attack on" } else { "a fork of" };
    format!("{name} {}", list(&motif.targets))
}

/// Lichess goes by the look of a fork. The forker is no king, and the line goes on.
pub fn themes(reading: &Reading, motif: &Motif, themes: &mut Vec<&'static str>) {
    let Some(step) = reading.set_up(motif) else { return };
    if step.played.role() != Role::King
        && reading.reply(&step).is_some()
        && at_a_glance(&step).is_some()
    {
        themes.push("fork");
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tactics::testing::{themes, *};

    #[test]
    fn a_fork_wins_one_of_its_targets() {
        let fen = "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w";
        assert_leads(
            fen,
            "Nc7+ Kd7 Nxa8",
            "a fork of king and rook: c7 > e8 a8, depth 1, wins rook at 3",
        );
        let fen = "6k1/8/2r1r3/8/3P4/2P2B2/8/6K1 w";
        assert_leads(
            fen,
            "d5 Rcd6 dxe6 Rxe6",
            "a fork of two rooks: d5 > c6 e6, depth 1, wins rook at 3",
        );
        let fen = "2r3k1/8/2q5/3N4/8/8/8/6K1 w";
        assert_leads(
            fen,
            "Ne7+ Kf7 Nxc6 Rxc6",
            "a fork of king, queen and rook: e7 > g8 c6 c8, depth 1, wins queen at 3",
        );
    }

    #[test]
    fn kings_fork_and_pawns_are_forked() {
        let fen = "k7/8/8/2n1n3/8/4K3/8/7R w";
        assert_leads(
            fen,
            "Kd4 Ne6+ Kxe5",
            "a fork of two knights: d4 > c5 e5, depth 1, wins knight at 3",
        );
        let fen = "rnbqkb1r/pp1p1ppp/4pn2/4P3/3N4/8/PPP2PPP/RNBQKB1R b KQkq";
        assert_leads(
            fen,
            "Qa5+ Nc3 Qxe5+",
            "a fork of king and pawn: a5 > e1 e5, depth 1, wins pawn at 3, needs pawn",
        );
    }

    #[test]
    fn a_target_that_must_run_is_no_guard() {
        let fen = "r3k2r/ppp2pbp/3p4/4pn2/8/2NP1B1q/PPP1QB1P/R3K2R w";
        assert_leads(
            fen,
            "Bg4 Qh6 Bxf5 e4",
            "a fork of queen and knight: g4 > h3 f5, depth 1, wins knight at 3",
        );
    }

    #[test]
    fn a_discovered_check_is_not_a_fork() {
        let fen = "r4rk1/pbp2N2/1pq4p/6p1/3p4/1B1P2PP/PPP3P1/R2Q1R1K w";
        let found = motifs(fen, "Nd8+ Kg7 Nxc6 Bxc6");
        assert!(!found.iter().any(|m| m.kind == Kind::Fork && m.explains_line()));
    }

    #[test]
    fn a_fork_that_is_bought_off_still_wins() {
        let fen = "r1bqk2r/ppp2ppp/2n5/1Bb1P3/4n3/3P1N2/PP4PP/RNBQ1R1K b";
        assert_leads(
            fen,
            "Nf2+ Rxf2 Bxf2",
            "a fork of king and queen: f2 > h1 d1, depth 1, wins rook at 3",
        );
        let fen = "r2q1rk1/ppp2ppp/3b4/3P4/2B1RnQ1/8/PPPP1P2/R1B3K1 b";
        assert_leads(
            fen,
            "f5 Qxf4 Bxf4",
            "a fork of queen and rook: f5 > g4 e4, depth 1, wins queen at 3",
        );
    }

    #[test]
    fn mate_may_be_one_of_the_threats() {
        assert_leads(
            "5rk1/5ppp/8/n7/8/3B4/8/3Q2K1 w",
            "Qh5 g6 Qxa5",
            "a double attack on king and knight: h5 > a5 g8, depth 1, wins knight at 3",
        );
        assert_absent(Kind::Fork, "5rk1/5ppp/8/n7/8/8/8/3Q2K1 w", "Qh5 g6 Qxa5");
    }

    #[test]
    fn a_pawn_that_falls_after_a_quiet_move_is_not_the_point() {
        assert_idle(Kind::Fork, "3qk3/8/8/4P3/8/8/7P/4K3 b", "Kf7 h3 Qa5+ Kf1 Qxe5");
    }

    #[test]
    fn a_capture_that_would_mate_is_one_threat() {
        assert_absent(Kind::Fork, "5r1k/6pp/8/3Q4/8/8/8/6K1 w", "Qd6 h6 Qxf8+");
    }

    #[test]
    fn castling_may_attack_with_king_and_rook() {
        assert_leads(
            "3k4/8/8/8/8/8/1r6/R3K3 w Q",
            "O-O-O+ Kc7 Kxb2",
            "a double attack on king and rook: c1 > b2 d8, depth 1, wins rook at 3",
        );
    }

    #[test]
    fn the_theme_leaves_out_forks_by_the_king() {
        assert!(themes("r4k2/8/8/3N4/8/8/8/6K1 b", "Ke8 Nc7+ Kd7 Nxa8").contains(&"fork"));
        assert!(!themes("1k6/8/8/2n1n3/8/4K3/8/7R b", "Ka8 Kd4 Ne6+ Kxe5").contains(&"fork"));
    }

    #[test]
    fn a_sacrifice_may_set_it_up() {
        let fen = "6kr/5p2/3q4/6N1/8/8/8/1K5R w";
        assert_leads(
            fen,
            "Rxh8+ Kxh8 Nxf7+ Kg7 Nxd6",
            "a fork of king and queen: f7 > h8 d6, depth 2, wins queen at 5",
        );
    }

    #[test]
    fn a_short_line_is_open_only_if_no_reply_parries() {
        let fen = "2r3k1/pp1n1ppp/8/3N4/8/2B2N1P/PP3PP1/3R2K1 w";
        assert_leads(fen, "Ne7+", "a fork of king and rook: e7 > g8 c8, depth 1, open");
        assert_leads(fen, "Ne7+ Kf8", "a fork of king and rook: e7 > g8 c8, depth 1, open");
        let fen = "3qk3/8/8/1N6/8/8/1P6/4K3 b";
        assert_idle(Kind::Fork, fen, "Qa5+");
        assert_idle(Kind::Fork, fen, "Qa5+ Nc3 Kf7 Kf2");
    }

    #[test]
    fn a_fork_that_adds_nothing_does_not_explain() {
        let fen = "r3k3/2q5/8/3N4/8/8/P7/6K1 w";
        assert_idle(Kind::Fork, fen, "Nxc7+ Kd7 Nb5 Ra5");
        let fen = "r3k3/8/8/3N4/8/8/r6R/6K1 w";
        assert_leads(
            fen,
            "Nc7+ Kd7 Nxa8 Rxh2 Kxh2 Kc6",
            "a fork of king and rook: c7 > e8 a8, depth 1, wins rook at 3",
        );
        let fen = "r3k3/8/8/3N4/8/8/7P/1r1Q2K1 w";
        assert_idle(Kind::Fork, fen, "Nc7+ Ke7 Nxa8 Rxd1+ Kf2 Rd8");
    }

    #[test]
    fn guarded_equals_and_a_forker_that_is_lost_make_no_fork() {
        let fen = "1r2k3/1b6/8/8/4N3/8/8/6K1 w";
        assert_absent(Kind::Fork, fen, "Nd6+ Kd7 Nxb7 Rxb7");
        let fen = "r2bk3/8/8/3N4/8/8/8/6K1 w";
        assert_absent(Kind::Fork, fen, "Nc7+ Bxc7");
    }
}
