//! The positions where only one source sees a forced mate, and what a deep search says of them.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::json;
use shakmaty::fen::Fen;
use shakmaty::{EnPassantMode, Position};

use super::agreement::Compared;
use crate::chess::{Eval, Finding, GameId, is_lone_mate, mating_side};
use crate::report::Document;
use crate::report::table::table;
use crate::store::{MateSearchRow, MateSearchesByPosition, Row};
use crate::words::{count, number};

#[derive(Debug, Default, Serialize)]
struct BySource {
    koga: u64,
    lichess: u64,
}

impl BySource {
    fn add(&mut self, [koga, lichess]: [bool; 2]) {
        self.koga += u64::from(koga);
        self.lichess += u64::from(lichess);
    }
}

#[derive(Debug)]
struct LoneMate {
    game_id: GameId,
    ply: usize,
    fen: String,
    link: Option<String>,
    evals: [Eval; 2],
    search: Option<MateSearchRow>,
}

#[derive(Debug, Default, Serialize)]
pub struct LoneMates {
    total: u64,
    games: u64,
    seen_only_by: BySource,
    /// `real`, `no_mate`, `cut_off` and `not_searched` add up to `total`.
    real: u64,
    no_mate: u64,
    cut_off: u64,
    not_searched: u64,
    real_missed_by: BySource,
    #[serde(skip)]
    positions: Vec<LoneMate>,
    #[serde(skip)]
    limit: usize,
}

impl LoneMates {
    pub fn new(limit: usize) -> LoneMates {
        LoneMates { limit, ..LoneMates::default() }
    }

    pub fn add(&mut self, compared: &Compared, confirmations: &MateSearchesByPosition) {
        let Compared { game, line, positions, .. } = compared;
        let before = self.total;
        for &(ply, evals) in positions.iter().filter(|(_, evals)| is_lone_mate(*evals)) {
            let search = confirmations.get(&(game.id.clone(), ply as i32));
            self.count(evals, search);
            if self.positions.len() < self.limit {
                let position = line.position(ply);
                self.positions.push(LoneMate {
                    game_id: game.id.clone(),
                    ply,
                    fen: Fen::from_position(position, EnPassantMode::Legal).to_string(),
                    link: game.link_at(ply, position.turn()),
                    evals,
                    search: search.cloned(),
                });
            }
        }
        self.games += u64::from(self.total > before);
    }

    pub fn json(&self) -> Document<'_> {
        let positions = Document::rows(self.positions.iter().map(|mate| json!(mate)));
        Document::from(json!(self)).with("positions", positions)
    }

    fn count(&mut self, evals: [Eval; 2], search: Option<&MateSearchRow>) {
        let winners = evals.map(mating_side);
        self.total += 1;
        self.seen_only_by.add(winners.map(|winner| winner.is_some()));
        let Some(search) = search else { return self.not_searched += 1 };
        match search.finding {
            Finding::NoMate => self.no_mate += 1,
            Finding::CutOff => self.cut_off += 1,
            Finding::Mate => {
                let real = search.mate.map(Eval::Mate).and_then(mating_side);
                self.real += 1;
                self.real_missed_by.add(winners.map(|winner| winner != real));
            }
        }
    }

    fn verdict(&self) -> String {
        let mut lines = Vec::new();
        if self.not_searched < self.total {
            let BySource { koga, lichess } = self.real_missed_by;
            lines.push(format!(
                "Real mates: {}. koga missed {}, and Lichess {}.",
                number(self.real),
                number(koga),
                number(lichess),
            ));
        }
        let rest = [
            (self.no_mate, "No mate found at depth 30", ""),
            (self.cut_off, "Cut off before depth 30", " A higher --max-nodes searches them again."),
            (self.not_searched, "Not searched yet", " `koga mix --confirm` searches them."),
        ];
        let rest = rest.into_iter().filter(|(n, ..)| *n > 0);
        lines.extend(rest.map(|(n, what, next)| format!("{what}: {}.{next}", number(n))));
        lines.join("\n")
    }
}

impl LoneMate {
    fn cells(&self) -> Vec<String> {
        let search = self.search.as_ref().map_or("-".to_owned(), |search| {
            let what = match (search.finding, search.mate) {
                (Finding::Mate, Some(moves)) => Eval::Mate(moves).to_string(),
                (Finding::CutOff, _) => "cut off".to_owned(),
                _ => "no mate".to_owned(),
            };
            format!("{what} at depth {}", search.depth.unwrap_or(0))
        });
        let [koga, lichess] = self.evals.map(|eval| eval.to_string());
        vec![self.game_id.to_string(), self.ply.to_string(), koga, lichess, search]
    }
}

impl Serialize for LoneMate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [koga, lichess] = self.evals.map(|eval| json!({"cp": eval.cp(), "mate": eval.mate()}));
        let json = json!({
            "game_id": self.game_id, "ply": self.ply, "fen": self.fen, "link": self.link,
            "koga": koga, "lichess": lichess,
            "search": self.search.as_ref().map(Row::json),
        });
        json.serialize(serializer)
    }
}

impl fmt::Display for LoneMates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.total == 0 {
            return f.write_str("The two sources see the same forced mates.");
        }
        let header = ["game", "after ply", "koga", "Lichess", "deep search"];
        write!(
            f,
            "Only one source sees a forced mate in {} of {}: koga in {}, Lichess in {}.\n\n{}\n",
            count(self.total, "position"),
            count(self.games, "game"),
            number(self.seen_only_by.koga),
            number(self.seen_only_by.lichess),
            table(&header, 1, self.positions.iter().map(LoneMate::cells)),
        )?;
        let more = self.total - self.positions.len() as u64;
        if more > 0 {
            writeln!(f, "{} (--limit 0 shows all).", count(more, "more position"))?;
        }
        write!(f, "\n{}", self.verdict())
    }
}
