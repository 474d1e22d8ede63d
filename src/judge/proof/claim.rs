//! What a card can claim.

use shakmaty::{Move, Position, Role, Square};
use strum::{IntoEnumIterator, IntoStaticStr, VariantNames};

use super::MaterialWon;
use crate::chess::{Ending, Line, points};
use crate::tactics::{Kind, Motif, Target};

/// Material that is won back later than this many plies after its loss is another story.
const GIVEN_BACK_PLIES: usize = 8;

/// Why a line wins, with the pieces and squares that it takes to say so.
#[derive(Debug, Clone, IntoStaticStr, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Cause<'a> {
    /// The motif is missing where no line shows the mate.
    Checkmate(Option<&'a Motif>),
    Draw(Draw),
    Motif(&'a Motif),
    /// The moved piece can be taken for nothing.
    HungPiece(Target),
    /// The moved piece can be taken by a cheaper one, or the moved pawn can be taken.
    UnsafeSquare(Target),
    /// The move captures a piece of this kind, and loses more on that square.
    MiscountedExchange(Role),
    /// The piece was attacked before the move, and still is.
    IgnoredThreat(Target),
    /// A guard of the piece has moved away, or else the move has cut it off.
    LeftUnguarded {
        piece: Target,
        has_moved: bool,
    },
    /// The move gets out of the way of an attack on the piece.
    OpenedLine(Target),
    MissedRecapture(Target),
    FreePiece(Target),
    /// A capture would have won a pawn, or a piece for a cheaper one.
    MissedCapture(Target),
    /// A piece seems to be guarded, but taking back would cost more.
    FalseGuard,
    /// A check along the back rank, from which the king has no way out.
    BackRank,
    MateThreat(Threatened),
    PassedPawn,
    /// Checks gain the time to take something.
    Checks,
    /// A move threatens pieces, and saving them costs as much.
    Threat {
        pieces: Vec<Target>,
        /// Whether the second of two pieces was under attack before the move.
        hung_already: bool,
    },
    /// A trade comes first, and then a capture that it has made possible.
    Exchange,
}

/// Every value of the `cause` column.
pub fn cause_names() -> impl Iterator<Item = &'static str> {
    let own = Cause::VARIANTS.iter().copied().filter(|name| !matches!(*name, "motif" | "draw"));
    own.chain(Kind::iter().map(Into::into)).chain(Draw::NAMES)
}

impl Cause<'_> {
    /// The value of the `cause` column.
    pub fn name(&self) -> &'static str {
        match self {
            Cause::Motif(motif) => motif.kind.into(),
            Cause::Draw(draw) => draw.name(),
            other => other.into(),
        }
    }

    /// The pieces that a tactic aims at.
    pub fn targets(&self) -> &[Target] {
        match self {
            Cause::Motif(motif) => &motif.targets,
            Cause::Threat { pieces, .. } => pieces,
            _ => &[],
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub enum Draw {
    /// It stands on the board after so many plies of the reply line.
    OnTheBoard(Ending, usize),
    PerpetualCheck,
}

impl Draw {
    /// The causes that are draws.
    pub const NAMES: [&str; 4] = ["stalemate", "repetition", "perpetual_check", "draw_by_rule"];

    fn name(self) -> &'static str {
        let [stalemate, repetition, perpetual_check, by_rule] = Draw::NAMES;
        match self {
            Draw::OnTheBoard(Ending::Stalemate, _) => stalemate,
            Draw::OnTheBoard(Ending::Repetition, _) => repetition,
            Draw::OnTheBoard(..) => by_rule,
            Draw::PerpetualCheck => perpetual_check,
        }
    }
}

/// The first move of a mate that is threatened, played after a pass.
#[derive(Debug, Clone)]
pub struct Threatened(pub Line);

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Cost {
    /// In this many moves.
    Mate(u32),
    Draw,
    Material(Box<MaterialWon>),
    /// The played move took a piece of this kind, and the line makes up for just that.
    WonBack(Role),
}

/// Something that a proposal says, and that the verifier checks. An index is a move's place in the
/// attack's line, and the position that is meant is the one after that move.
#[derive(Debug, Clone, Copy)]
pub enum Fact {
    Attacks {
        index: usize,
        from: Square,
        to: Square,
    },
    /// The piece on `guard` guarded `square` before the move at `index`.
    Guarded {
        index: usize,
        guard: Square,
        square: Square,
    },
    /// The line's first move would have won as well if the player had passed.
    ThreatStood,
    /// The piece on `square` is taken after some defence, or gives itself up, or something is taken as
    /// it flees.
    IsAtStake {
        index: usize,
        square: Square,
    },
    /// A piece of this kind is part of the cost, or would be if the winner chose to keep it.
    IsWon(Role),
    /// The capture of the piece that moves at `index` has a refutation.
    CannotBeTaken {
        index: usize,
    },
}

/// How much of a cost a cause can account for.
#[derive(Debug, Clone, Copy)]
pub enum Reach {
    /// It wins these points itself, in the line.
    Wins(i32),
    /// It threatens to win these points, and the defender may give up something else.
    Threatens(i32),
    Everything,
}

/// A detector's guess at why a line wins.
#[derive(Debug, Clone)]
pub struct Proposal<'a> {
    /// `None` to claim only a cost.
    pub cause: Option<Cause<'a>>,
    /// The place in the line of the move that the cause is about.
    pub index: usize,
    /// The ply from which the cost is counted.
    pub pays_at: usize,
    pub reach: Reach,
    pub facts: Vec<Fact>,
}

impl<'a> Proposal<'a> {
    pub fn new(cause: Cause<'a>, index: usize, reach: Reach) -> Self {
        Proposal { cause: Some(cause), index, pays_at: index + 1, reach, facts: Vec::new() }
    }

    pub fn given(mut self, facts: impl IntoIterator<Item = Fact>) -> Self {
        self.facts.extend(facts);
        self
    }
}

/// What the played move had to do with a tactic or a mate that it allows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Oversight {
    ThreatStood,
    /// It stopped guarding the square to which the reply goes.
    GuardLeft(Square),
}

/// All that the verifier lets a card say about one line.
#[derive(Debug, Clone)]
pub struct Claim<'a> {
    pub line: &'a Line,
    /// With no `cost`, a cause is only a pattern that stands on the board.
    pub cause: Option<Cause<'a>>,
    pub cost: Option<Cost>,
    pub index: usize,
    pub oversight: Option<Oversight>,
    /// The capture of the same piece by a twin of the line's first, if that wins as much.
    pub twin: Option<Line>,
    /// Whether a move that wins material threatens mate too.
    pub threatens_mate: bool,
    /// A piece that it attacks, and of which its cause says nothing.
    pub also_attacks: Option<Target>,
    /// The guard that may not take back, where the cause is not that pin.
    pub pinned_guard: Option<Target>,
    /// Whether the played move made a capture that this line makes only later.
    pub is_taken_too_soon: bool,
    /// The defence that a player would try after the move at `index`, and its refutation.
    pub refuted: Option<Line>,
    /// The plies of the line in which the defender has no other sound move.
    pub forced: usize,
}

impl Claim<'_> {
    /// The cause, if it is proved to have its cost.
    pub fn proved_cause(&self) -> Option<&Cause<'_>> {
        self.cause.as_ref().filter(|_| self.cost.is_some())
    }

    pub fn points(&self) -> Option<i32> {
        if let Some(Cost::Material(won)) = &self.cost { Some(won.points) } else { None }
    }

    /// The piece that is the whole cost, if it is taken where it stands now.
    pub fn only_piece_won(&self) -> Option<Target> {
        let Some(Cost::Material(won)) = &self.cost else { return None };
        let mut captures = self.line.moves()[..won.plies].iter().filter(|m| m.is_capture());
        let m = captures.next().filter(|_| !won.is_least && captures.next().is_none())?;
        let (square, role) = (m.to(), m.capture()?);
        let has_stood = self.line.start().board().role_at(square) == Some(role);
        (has_stood && won.points == points(role)).then_some(Target { square, role })
    }

    /// Whether the line goes on to give half of its gain back, soon after the count has ended.
    pub fn is_given_back(&self) -> bool {
        let (line, Some(Cost::Material(won))) = (self.line, &self.cost) else { return false };
        let gain = |plies: usize| line.gain(line.start().turn(), plies);
        let ends = (won.plies + 1..line.len()).take(GIVEN_BACK_PLIES).filter(|end| end % 2 == 0);
        let mut settled = ends.filter(|&end| !line.moves()[end].is_capture());
        settled.any(|end| 2 * (gain(won.plies) - gain(end)) >= won.points)
    }

    pub fn first(&self) -> Option<Move> {
        self.line.moves().first().copied()
    }
}
