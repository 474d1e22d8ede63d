//! The variant and the start position.

use shakmaty::fen::Fen;
use shakmaty::{Board, CastlingMode, Chess, Color, EnPassantMode, Position, PositionError, Rank};

use super::pgn::TagSection;
use super::reject::{GameFault, RejectKind, excerpt};
use crate::chess::Variant;

pub struct Start {
    pub variant: Variant,
    pub position: Chess,
    /// `None` for the standard start.
    pub fen: Option<String>,
    /// Whether the game is Chess960 with no FEN, so that the standard start is only a guess.
    is_guessed: bool,
}

impl Start {
    pub fn of(tags: &TagSection) -> Result<Start, GameFault> {
        let named = tags.get("Variant").map(variant).transpose()?;
        let written = tags.get("FEN").filter(|fen| !matches!(*fen, "-" | "startpos"));
        if written.is_none() && named != Some(Variant::Chess960) {
            return Ok(Start {
                variant: Variant::Standard,
                position: Chess::new(),
                fen: None,
                is_guessed: false,
            });
        }
        let refuse = |why: String| {
            let fen = excerpt(written.unwrap_or_default());
            GameFault::new(RejectKind::StartPosition, 0, format!("the FEN `{fen}` {why}"))
        };
        let fen = match written {
            Some(text) => {
                tidy(text).parse().map_err(|error| refuse(format!("is unreadable: {error}")))?
            }
            None => Fen::default(),
        };
        let variant = match named {
            Some(Variant::Chess960) => Variant::Chess960,
            _ if needs_chess960(&fen, written.unwrap_or_default()) => Variant::Chess960,
            _ => Variant::Standard,
        };
        let position = playable(fen, variant.castling_mode())
            .map_err(|error| refuse(format!("cannot be played: {error}")))?;
        let fen = Fen::from_position(&position, EnPassantMode::Legal);
        let fen = (fen != Fen::default()).then(|| fen.to_string());
        Ok(Start { variant, position, fen, is_guessed: written.is_none() })
    }

    /// A move that is illegal from a guessed start shows that the guess was wrong.
    pub fn blame(&self, fault: GameFault) -> GameFault {
        if !self.is_guessed || fault.kind != RejectKind::IllegalMove {
            return fault;
        }
        let reason =
            "this Chess960 game needs a FEN tag, since its moves do not fit the standard start";
        GameFault::new(RejectKind::StartPosition, 0, reason)
    }
}

/// A FEN with single spaces, and without what an EPD record has in place of the counters.
fn tidy(fen: &str) -> String {
    let fields = fen.split(';').next().unwrap_or_default().split_whitespace().enumerate();
    let is_counter = |field: &str| !field.starts_with(|c: char| c == '-' || c.is_alphabetic());
    let kept = fields.take_while(|&(n, field)| n < 4 || is_counter(field));
    let kept = kept.map(|(n, field)| if n == 1 { field.to_lowercase() } else { field.into() });
    kept.collect::<Vec<_>>().join(" ")
}

fn variant(name: &str) -> Result<Variant, GameFault> {
    let letters = name.chars().filter(|c| c.is_alphanumeric());
    match letters.collect::<String>().to_lowercase().replace("chess", "").as_str() {
        "" | "standard" | "normal" | "orthodox" | "fromposition" | "thematic" | "classic"
        | "classical" | "rapid" | "blitz" | "bullet" | "lightning" | "untimed" | "odds" => {
            Ok(Variant::Standard)
        }
        "960" | "fischerandom" | "fischerrandom" | "960fischerrandom" | "frc" | "wildfr"
        | "freestyle" => Ok(Variant::Chess960),
        _ => {
            let reason = format!("the variant {} is neither chess nor Chess960", excerpt(name));
            Err(GameFault::new(RejectKind::Variant, 0, reason))
        }
    }
}

/// Whether the castling rights are Chess960's and not merely stale: they name files, or the
/// pieces stand on their first ranks as at the start of a game.
fn needs_chess960(fen: &Fen, written: &str) -> bool {
    let legal = |mode| fen.clone().into_position::<Chess>(mode).is_ok();
    let rights = written.split_whitespace().nth(2).unwrap_or_default();
    let names_files = rights.contains(|c: char| matches!(c.to_ascii_lowercase(), 'a'..='h'));
    let board = &fen.as_setup().board;
    let unmoved = board.occupied() == Board::new().occupied()
        && board.pawns() == (shakmaty::Bitboard::from(Rank::Second) | Rank::Seventh);
    (names_files || unmoved) && !legal(CastlingMode::Standard) && legal(CastlingMode::Chess960)
}

/// The position without stale rights, if an engine can search it.
fn playable(fen: Fen, mode: CastlingMode) -> Result<Chess, String> {
    let mut setup = fen.into_setup();
    // Engines use the move counters as indices and scale factors, so they are capped. Higher values
    // would not change the position's meaning.
    setup.halfmoves = setup.halfmoves.min(100);
    setup.fullmoves = setup.fullmoves.min(std::num::NonZero::new(9_999).unwrap_or(setup.fullmoves));
    let position: Chess = setup
        .position(mode)
        .or_else(PositionError::ignore_invalid_castling_rights)
        .or_else(PositionError::ignore_invalid_ep_square)
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(|error| error.to_string())?;
    let board = position.board();
    let crowded = |color| {
        let pieces = board.by_color(color);
        pieces.count() > 16
            || (pieces & board.pawns()).count() > 8
            || (pieces & board.queens()).count() > 9
    };
    if Color::ALL.into_iter().any(crowded) {
        Err("a side has more than 16 pieces and pawns, 8 pawns or 9 queens".into())
    } else if position.checkers().count() > 2 {
        Err("more than two pieces give check".into())
    } else {
        Ok(position)
    }
}
