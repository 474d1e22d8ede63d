//! Checks that keep the tests of a family short.

use super::{Kind, Motif, Payoff, Setting, find};
use crate::chess::testing::line;

pub const SETTING: Setting = Setting { previous: None, mate_in: None, window: 4 };

/// The motifs in the SAN `moves` from `fen`. The FEN's later fields may be left out.
pub fn motifs(fen: &str, moves: &str) -> Vec<Motif> {
    find(&line(fen, moves), SETTING)
}

/// A motif on one line: `fork: c7 > e8 a8, depth 1, wins rook at 3`.
pub fn describe(motif: &Motif) -> String {
    let targets: Vec<String> = motif.targets.iter().map(|piece| piece.square.to_string()).collect();
    let payoff = match motif.payoff {
        Payoff::Wins { ply, role } => format!("wins {role:?} at {ply}").to_lowercase(),
        Payoff::Mates { ply } => format!("mates at {ply}"),
        Payoff::Open => "open".to_owned(),
        Payoff::Nothing => "nothing".to_owned(),
    };
    let (actor, targets, depth) = (motif.actor, targets.join(" "), motif.depth);
    let pawn = if motif.needs_pawn { ", needs pawn" } else { "" };
    let name = motif.pattern.unwrap_or(motif.kind.into());
    format!("{name}: {actor} > {targets}, depth {depth}, {payoff}{pawn}")
}

#[track_caller]
pub fn assert_leads(fen: &str, moves: &str, expected: &str) {
    assert_eq!(motifs(fen, moves).first().map(describe).as_deref(), Some(expected));
}

/// Asserts that the pattern is found, and that it does not explain the line.
#[track_caller]
pub fn assert_explains_nothing(kind: Kind, fen: &str, moves: &str) {
    let found: Vec<Motif> = motifs(fen, moves).into_iter().filter(|m| m.kind == kind).collect();
    assert!(!found.is_empty() && !found.iter().any(Motif::explains_line), "{found:?}");
}

#[track_caller]
pub fn assert_absent(kind: Kind, fen: &str, moves: &str) {
    assert_eq!(motifs(fen, moves).into_iter().find(|m| m.kind == kind), None);
}
