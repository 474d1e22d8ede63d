//! A game as Lichess's API gives it, written as Lichess would write it in PGN.

use chrono::DateTime;
use serde::Deserialize;

use super::pgn_builder::{PgnBuilder, unreadable};
use crate::ingest::reject::{GameFault, excerpt};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LichessGame {
    id: String,
    rated: Option<bool>,
    variant: Option<String>,
    speed: Option<String>,
    /// How the game came about, such as `pool` or `import`.
    source: Option<String>,
    /// Milliseconds since 1970.
    created_at: Option<i64>,
    status: Option<String>,
    winner: Option<String>,
    #[serde(default)]
    players: LichessPlayers,
    initial_fen: Option<String>,
    opening: Option<Opening>,
    arena_tour: Option<Tournament>,
    clock: Option<LichessClock>,
    days_per_turn: Option<u32>,
    moves: Option<String>,
    pgn: Option<String>,
    /// Centiseconds left after each move.
    clocks: Option<Vec<i64>>,
    /// An entry for the position after each move.
    analysis: Option<Vec<LichessEval>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LichessPlayers {
    white: LichessPlayer,
    black: LichessPlayer,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct LichessPlayer {
    user: Option<User>,
    name: Option<String>,
    ai_level: Option<u32>,
    rating: Option<i32>,
    rating_diff: Option<i32>,
}

#[derive(Deserialize)]
struct User {
    name: Option<String>,
    id: Option<String>,
    title: Option<String>,
}

#[derive(Deserialize)]
struct Opening {
    eco: Option<String>,
    name: Option<String>,
}

#[derive(Deserialize)]
struct Tournament {
    name: Option<String>,
}

#[derive(Deserialize)]
struct LichessClock {
    initial: u32,
    increment: u32,
}

/// Scores are White's. The variation is the best line instead of the move.
#[derive(Deserialize)]
struct LichessEval {
    eval: Option<i32>,
    mate: Option<i32>,
    variation: Option<String>,
}

impl LichessGame {
    pub fn transcribe(mut self) -> Result<String, GameFault> {
        if !matches!(self.id.len(), 8 | 12) || !self.id.bytes().all(|b| b.is_ascii_alphanumeric()) {
            return Err(unreadable(format!("`{}` is no Lichess game id", excerpt(&self.id))));
        }
        // Lichess calls every game that was imported into it casual and correspondence.
        if self.source.as_ref().is_some_and(|source| source.starts_with("import")) {
            (self.rated, self.speed) = (None, None);
        }
        let mut pgn = PgnBuilder::default();
        match (&self.moves, &self.pgn) {
            (Some(moves), _) => {
                self.write_tags(&mut pgn);
                self.write_moves(moves, &mut pgn)?;
            }
            (None, Some(text)) => {
                pgn.tag("Link", self.address());
                pgn.tag_if("Rated", self.rated);
                pgn.write(text.trim());
            }
            (None, None) => return Err(unreadable("the game was exported without its moves")),
        }
        Ok(pgn.finish())
    }

    fn address(&self) -> String {
        format!("https://lichess.org/{}", self.id)
    }

    fn write_tags(&self, pgn: &mut PgnBuilder) {
        let arena = self.arena_tour.as_ref().and_then(|arena| arena.name.clone());
        let lobby = self.rated.zip(self.speed.as_ref()).map(|(rated, speed)| {
            format!("{} {speed} game", if rated { "rated" } else { "casual" })
        });
        pgn.tag_if("Event", arena.or(lobby));
        pgn.tag("Site", self.address());
        pgn.tag("Result", self.result());
        if let Some(start) = self.created_at.and_then(DateTime::from_timestamp_millis) {
            pgn.tag("UTCDate", start.format("%Y.%m.%d").to_string());
            pgn.tag("UTCTime", start.format("%H:%M:%S").to_string());
        }
        self.players.white.write_tags("White", pgn);
        self.players.black.write_tags("Black", pgn);
        pgn.tag_if("Rated", self.rated);
        pgn.tag_if("Variant", self.variant.as_deref().map(variant_name));
        pgn.tag_if("FEN", self.initial_fen.as_ref().filter(|fen| *fen != "startpos"));
        match (&self.clock, self.days_per_turn, self.speed.as_deref()) {
            (Some(LichessClock { initial, increment }), ..) => {
                pgn.tag("TimeControl", format!("{initial}+{increment}"));
            }
            (_, Some(1), _) => pgn.tag("TimeControl", "1 day per move"),
            (_, Some(days), _) => pgn.tag("TimeControl", format!("{days} days per move")),
            (.., Some("correspondence")) => pgn.tag("TimeControl", "-"),
            (.., speed) => pgn.tag_if("TimeClass", speed),
        }
        if let Some(Opening { eco, name }) = &self.opening {
            pgn.tag_if("ECO", eco.as_ref());
            pgn.tag_if("Opening", name.as_ref());
        }
        pgn.tag_if("Termination", self.status.as_deref().map(termination));
    }

    fn write_moves(&self, moves: &str, pgn: &mut PgnBuilder) -> Result<(), GameFault> {
        pgn.write('\n');
        for (ply, word) in moves.split_ascii_whitespace().enumerate() {
            if !is_move(word) {
                return Err(unreadable(format!("`{}` is not a move", excerpt(word))));
            }
            pgn.write(format_args!("{word} "));
            if let Some(&centis) = self.clocks.as_ref().and_then(|clocks| clocks.get(ply)) {
                let (seconds, centis) = (centis.max(0) / 100, centis.max(0) % 100);
                let (minutes, seconds) = (seconds / 60, seconds % 60);
                pgn.write(format_args!("{{[%clk {minutes}:{seconds:02}.{centis:02}]}} "));
            }
            if let Some(analysis) = self.analysis.as_ref().and_then(|entries| entries.get(ply)) {
                analysis.write(pgn);
            }
        }
        pgn.write(self.result());
        Ok(())
    }

    fn result(&self) -> &'static str {
        match (self.winner.as_deref(), self.status.as_deref()) {
            (Some("white"), _) => "1-0",
            (Some("black"), _) => "0-1",
            (_, None | Some("created" | "started" | "aborted" | "noStart" | "mate" | "resign")) => {
                "*"
            }
            _ => "1/2-1/2",
        }
    }
}

impl LichessPlayer {
    fn write_tags(&self, color: &str, pgn: &mut PgnBuilder) {
        let user = self.user.as_ref();
        let name = user.and_then(|user| user.name.as_ref().or(user.id.as_ref()));
        match (name.or(self.name.as_ref()), self.ai_level) {
            (Some(name), _) => pgn.tag(color, name),
            (None, Some(level)) => pgn.tag(color, format!("lichess AI level {level}")),
            (None, None) => pgn.tag(color, "Anonymous"),
        }
        pgn.tag_if(format_args!("{color}Elo"), self.rating);
        let change = self.rating_diff.map(|change| format!("{change:+}"));
        pgn.tag_if(format_args!("{color}RatingDiff"), change);
        pgn.tag_if(format_args!("{color}Title"), user.and_then(|user| user.title.as_ref()));
    }
}

impl LichessEval {
    fn write(&self, pgn: &mut PgnBuilder) {
        match (self.mate, self.eval) {
            (Some(moves), _) => pgn.write(format_args!("{{[%eval #{moves}]}} ")),
            (None, Some(cp)) => {
                pgn.write(format_args!("{{[%eval {:.2}]}} ", f64::from(cp) / 100.0))
            }
            (None, None) => {}
        }
        let line = self.variation.as_deref().unwrap_or_default().split_ascii_whitespace();
        let line: Vec<_> = line.take_while(|word| is_move(word)).collect();
        if let Some(best) = line.first() {
            pgn.write(format_args!("{{{best} was best.}} ({}) ", line.join(" ")));
        }
    }
}

/// Whether PGN can read the word only as a move. Its legality is checked when the game is replayed.
fn is_move(word: &str) -> bool {
    word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '@')
        && word.bytes().all(|b| b.is_ascii_alphanumeric() || b"+#=@-".contains(&b))
}

fn variant_name(key: &str) -> &str {
    match key {
        "standard" => "Standard",
        "chess960" => "Chess960",
        "fromPosition" => "From Position",
        other => other,
    }
}

fn termination(status: &str) -> &'static str {
    match status {
        "mate" | "resign" | "stalemate" | "draw" | "variantEnd" => "Normal",
        "outoftime" | "timeout" => "Time forfeit",
        "created" | "started" => "Unterminated",
        "aborted" | "noStart" => "Abandoned",
        "insufficientMaterialClaim" => "Insufficient material",
        "cheat" => "Rules infraction",
        _ => "Unknown",
    }
}
