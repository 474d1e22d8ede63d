//! One line of wording for each cause.

use shakmaty::{Move, Position, Role};

use super::pieces::{at, counted, list, name};
use crate::judge::proof::{Cause, Threatened};
use crate::tactics::{Kind, Motif, Payoff, Target};

/// What the played move did, for a cause that is a plain capture by `reply`.
pub(super) fn leaving(cause: &Cause, reply: &str) -> Option<String> {
    Some(match cause {
        Cause::HungPiece(piece) => format!("hangs the {} to {reply}", name(piece.role)),
        Cause::UnsafeSquare(piece) => {
            format!("puts the {} where {reply} takes it", name(piece.role))
        }
        Cause::IgnoredThreat(piece) => {
            format!("leaves {} under attack: {reply} takes it", at(piece))
        }
        Cause::OpenedLine(piece) => format!("opens a line to {}: {reply} takes it", at(piece)),
        Cause::LeftUnguarded { piece, has_moved } => {
            let verb = if *has_moved { "stops guarding" } else { "cuts off a guard of" };
            format!("{verb} {}: {reply} takes it", at(piece))
        }
        _ => return None,
    })
}

/// What the move `key` does, for any other cause. It is `None` where its capture says it all.
pub(super) fn doing(cause: &Cause, key: Move, is_first: bool) -> Option<String> {
    Some(match cause {
        Cause::Motif(motif) => motif_doing(motif, key),
        Cause::BackRank => "checks on the weak back rank".to_owned(),
        Cause::PassedPawn if key.is_promotion() => "promotes".to_owned(),
        Cause::PassedPawn => "runs the pawn on".to_owned(),
        Cause::Checks if is_first => "starts a series of checks".to_owned(),
        Cause::Threat { pieces, hung_already } => match &pieces[..] {
            [new, old] if *hung_already => format!("threatens {} while {} hangs", at(new), at(old)),
            _ => format!("threatens {}", list(pieces.iter().map(at))),
        },
        Cause::MateThreat(Threatened(line)) if line.end().is_checkmate() => {
            format!("threatens mate by {}", line.san(0))
        }
        Cause::MateThreat(Threatened(line)) => {
            format!("threatens {} with mate to follow", line.san(0))
        }
        _ => return None,
    })
}

fn motif_doing(motif: &Motif, key: Move) -> String {
    let the = |piece: &Target| format!("the {}", name(piece.role));
    let duty = match motif.targets.get(1) {
        Some(piece) if piece.role != Role::King => at(piece),
        None if !matches!(motif.payoff, Payoff::Mates { .. }) => "the queening square".to_owned(),
        _ => "the king".to_owned(),
    };
    match (motif.kind, &motif.targets[..]) {
        (Kind::Fork, [piece, Target { role: Role::King, .. }]) => {
            format!("threatens both mate and {}", the(piece))
        }
        (Kind::Fork, targets) => {
            let groups = targets.chunk_by(|one, next| one.role == next.role);
            format!(
                "forks {}",
                list(groups.map(|own| match own {
                    [piece] => name(piece.role).to_owned(),
                    _ => counted(own[0].role, own.len()),
                }))
            )
        }
        (Kind::Pin, [front, rear]) if key.to() == motif.actor => {
            format!("pins {} to {}", the(front), the(rear))
        }
        (Kind::Pin, [front, rear, ..]) => format!("uses the pin of {} to {}", at(front), the(rear)),
        (Kind::Pin, [front]) => format!("uses the pin of {}", at(front)),
        (Kind::Skewer, [front, rear]) => format!("skewers {} and {}", the(front), at(rear)),
        (Kind::TrappedPiece, [piece]) => format!("traps {}", at(piece)),
        (Kind::DiscoveredAttack, [piece, ..]) => format!("uncovers an attack on {}", at(piece)),
        (Kind::DiscoveredCheck, _) => "uncovers a check".to_owned(),
        (Kind::DoubleCheck, _) => "gives double check".to_owned(),
        (Kind::RemovingTheDefender, _) => format!("so removes a guard of {duty}"),
        (Kind::Overloading, [guard, ..]) => format!("overloads {} that guards {duty}", the(guard)),
        (Kind::Deflection, [guard, ..]) => format!("forces {} away from {duty}", the(guard)),
        (Kind::Attraction, [piece, ..]) => format!("lures {} to {}", the(piece), motif.actor),
        (Kind::Interference, [piece, guard]) => {
            format!("cuts {} off from {}", the(guard), at(piece))
        }
        (Kind::XRay, [screen, ..]) => {
            format!("is backed up from {} through {}", motif.actor, the(screen))
        }
        (Kind::InBetweenMove, [piece, ..]) => format!("only then takes back on {}", piece.square),
        (Kind::Clearance, _) => format!("clears the way for the piece on {}", motif.actor),
        (Kind::UnderPromotion | Kind::Promotion, _) => {
            format!("promotes to a {}", name(key.promotion().unwrap_or(Role::Queen)))
        }
        (Kind::CounterThreat, _) => "answers with a greater threat".to_owned(),
        (Kind::Windmill, _) => "starts a windmill of discovered checks".to_owned(),
        (Kind::Bombarding, _) => "breaks open the king's shelter".to_owned(),
        (Kind::PreparatoryMove, _) => "prepares a tactic".to_owned(),
        (Kind::FavorableExchange, _) => "trades at a profit".to_owned(),
        _ => String::new(),
    }
}
