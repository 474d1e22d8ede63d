//! A motif in a club player's words.

use super::families::{discovery, fork, hanging, mate, pin, skewer};
use super::{Kind, Motif};

/// A noun phrase that fits after a move and a comma: "Nc7+, a fork of king and rook".
pub fn phrase(motif: &Motif) -> String {
    match motif.kind {
        Kind::Checkmate => mate::phrase(motif),
        Kind::Fork => fork::phrase(motif),
        Kind::Pin => pin::phrase(motif),
        Kind::Skewer => skewer::phrase(motif),
        Kind::DiscoveredAttack => discovery::phrase(motif),
        Kind::HangingPiece => hanging::phrase(motif),
        Kind::CounterThreat => "a counter-threat".to_owned(),
        Kind::Windmill => "a windmill".to_owned(),
        Kind::Bombarding => "a sacrifice on the king's pawns".to_owned(),
        Kind::Promotion => "a promotion".to_owned(),
        Kind::PreparatoryMove => "a preparatory move".to_owned(),
        Kind::FavorableExchange => "a favourable exchange".to_owned(),
    }
}
