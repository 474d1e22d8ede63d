//! A motif, and what is known about the line that it is looked for in.

use compact_str::ToCompactString;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};
use shakmaty::{Move, Role, Square};
use strum::{Display, EnumIter, EnumString, IntoStaticStr};

/// The kinds of motif. When two win the same material, a card names the earlier one.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Display,
    EnumIter,
    EnumString,
    IntoStaticStr,
    Serialize,
    Deserialize,
)]
#[strum(serialize_all = "snake_case")]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Checkmate,
    DoubleCheck,
    DiscoveredCheck,
    Fork,
    Pin,
    Skewer,
    TrappedPiece,
    DiscoveredAttack,
    UnderPromotion,
    RemovingTheDefender,
    Overloading,
    Deflection,
    Attraction,
    Interference,
    XRay,
    InBetweenMove,
    Clearance,
    HangingPiece,
    CounterThreat,
    Windmill,
    Bombarding,
    Promotion,
    PreparatoryMove,
    FavorableExchange,
}

/// What is known about a line besides its moves.
#[derive(Debug, Clone, Copy, Default)]
pub struct Setting {
    /// The move that led to the line's start.
    pub previous: Option<Move>,
    /// Set when the engine's score says that the side to move mates in this many moves.
    pub mate_in: Option<u32>,
    /// A line of fewer plies that does not end the game is too short to show what it wins.
    pub window: usize,
}

/// An enemy piece that a motif aims at, where it stands when the motif is set up.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    pub square: Square,
    pub role: Role,
}

/// What a motif achieves in its line. Plies count from 1, the line's first move.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Payoff {
    /// One of its targets is won at this ply or, in a promotion, this piece is made.
    Wins { ply: usize, role: Role },
    /// It is part of a forced mate, given at this ply.
    Mates { ply: usize },
    /// The line is too short to tell, and on the board the motif does threaten to win material.
    Open,
    /// The pattern is on the board, and explains nothing.
    Nothing,
}

/// A tactical pattern played by the side to move at the start of a line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Motif {
    pub kind: Kind,
    /// The mover's move that sets it up, from 1.
    pub depth: u32,
    /// The square of the piece that makes the motif, such as the knight in a knight fork.
    pub actor: Square,
    pub targets: Vec<Target>,
    pub payoff: Payoff,
    /// The points that it wins or, if `Open`, threatens to win. Otherwise 0.
    pub gain: i32,
    /// Without its pawn targets the pattern would not hold.
    pub needs_pawn: bool,
    /// The name of a mate's pattern, in snake_case.
    pub pattern: Option<&'static str>,
}

impl Motif {
    /// The ply of its line at which a target falls, or the mate is given.
    pub fn pays_at(&self) -> Option<usize> {
        match self.payoff {
            Payoff::Wins { ply, .. } | Payoff::Mates { ply } => Some(ply),
            Payoff::Open | Payoff::Nothing => None,
        }
    }

    pub fn target_squares(&self) -> Vec<String> {
        self.targets.iter().map(|target| target.square.to_string()).collect()
    }

    /// Whether the motif is why the line works, as far as the line can show.
    pub fn explains_line(&self) -> bool {
        self.payoff != Payoff::Nothing
    }
}

/// The form in which datasets and commands give a motif.
impl Serialize for Motif {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Motif", 8)?;
        fields.serialize_field("actor", &self.actor.to_compact_string())?;
        fields.serialize_field("depth", &self.depth)?;
        fields.serialize_field("explains", &self.explains_line())?;
        fields.serialize_field("motif", &self.kind)?;
        fields.serialize_field("pattern", &self.pattern)?;
        fields.serialize_field("pawn_target", &self.needs_pawn)?;
        fields.serialize_field("pays_at", &self.pays_at())?;
        fields.serialize_field("targets", &self.target_squares())?;
        fields.end()
    }
}
