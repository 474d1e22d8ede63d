//! The share of a run's games, moves and cards that uses each source of evals.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::json;

use crate::chess::{Source, name_key};
use crate::report::table::table;
use crate::report::{AnalysisEntry, Document};
use crate::store::{Aliases, Dataset, Run, SideRow, StoreError};
use crate::words::{count, number, percent};

/// A count, by source.
#[derive(Debug, Clone, Copy, Default)]
struct SourceSplit {
    koga: u64,
    lichess: u64,
    total: u64,
}

impl SourceSplit {
    fn add(&mut self, source: Source, more: i32) {
        let more = u64::from(more.unsigned_abs());
        self.total += more;
        match source {
            Source::Koga => self.koga += more,
            Source::Lichess => self.lichess += more,
            Source::Pgn => {}
        }
    }

    fn shares(self) -> [Option<f64>; 2] {
        [self.koga, self.lichess].map(|n| (self.total > 0).then(|| n as f64 / self.total as f64))
    }
}

impl Serialize for SourceSplit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [koga_share, lichess_share] = self.shares();
        let json = json!({
            "total": self.total, "koga": self.koga, "lichess": self.lichess,
            "koga_share": koga_share, "lichess_share": lichess_share,
        });
        json.serialize(serializer)
    }
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
struct SourceCounts {
    games: SourceSplit,
    moves: SourceSplit,
    /// On both tabs, in the default view.
    cards: SourceSplit,
}

impl SourceCounts {
    /// A game has two sides, and only one of them may count it.
    fn add(&mut self, side: &SideRow, is_new_game: bool) {
        self.games.add(side.eval_source, is_new_game.into());
        self.moves.add(side.eval_source, side.moves);
        self.cards.add(side.eval_source, side.blunders_cards + side.tactics_cards);
    }
}

#[derive(Debug, Serialize)]
struct ShareGroup {
    /// `None` for the games that do not say.
    name: Option<String>,
    #[serde(flatten)]
    counts: SourceCounts,
}

/// A stored analysis, and how much of the run uses it.
#[derive(Debug, Serialize)]
struct AnalysisShare {
    #[serde(flatten)]
    stored: AnalysisEntry,
    games_in_run: u64,
    moves_in_run: u64,
    cards_in_run: u64,
}

#[derive(Debug, Serialize)]
pub struct Shares {
    all: SourceCounts,
    analyses: Vec<AnalysisShare>,
    by_month: Vec<ShareGroup>,
    by_speed: Vec<ShareGroup>,
    /// The player with the most games first. Moves and cards are the player's own.
    #[serde(skip)]
    by_player: Vec<ShareGroup>,
    /// How many there are, before any limit.
    players: u64,
}

impl Shares {
    pub fn of(dataset: &Dataset, run: &Run, limit: usize) -> Result<Shares, StoreError> {
        let mut all = SourceCounts::default();
        let mut analyses = HashMap::<_, SourceCounts>::new();
        let (mut months, mut speeds) =
            (BTreeMap::<_, SourceCounts>::new(), BTreeMap::<_, SourceCounts>::new());
        let mut players = PlayerShares::new(dataset)?;
        for batch in run.batches()? {
            for side in run.sides(batch)? {
                let side = side?;
                let month = side.date.map(|date| date.format("%Y-%m").to_string());
                let groups = [
                    &mut all,
                    analyses.entry(side.analysis.clone()).or_default(),
                    months.entry(month).or_default(),
                    speeds.entry(side.speed).or_default(),
                ];
                groups.into_iter().for_each(|counts| counts.add(&side, side.color.is_white()));
                players.add(&side);
            }
        }
        let resting = AnalysisEntry::all(dataset)?.into_iter().map(|stored| {
            let SourceCounts { games, moves, cards } =
                analyses.remove(stored.name.as_str()).unwrap_or_default();
            let (moves_in_run, cards_in_run) = (moves.total, cards.total);
            AnalysisShare { stored, games_in_run: games.total, moves_in_run, cards_in_run }
        });
        let mut by_player: Vec<ShareGroup> = players.groups.into_values().collect();
        by_player.sort_unstable_by(|a, b| {
            (Reverse(a.counts.games.total), &a.name).cmp(&(Reverse(b.counts.games.total), &b.name))
        });
        let players = by_player.len() as u64;
        by_player.truncate(limit);
        let (by_month, by_speed) = (groups(months), groups(speeds));
        Ok(Shares { all, analyses: resting.collect(), by_month, by_speed, by_player, players })
    }

    pub fn json(&self) -> Document<'_> {
        let players = Document::rows(self.by_player.iter().map(|group| json!(group)));
        Document::from(json!(self)).with("by_player", players)
    }
}

fn groups(counts: BTreeMap<Option<impl ToString>, SourceCounts>) -> Vec<ShareGroup> {
    let named = counts.into_iter().map(|(key, counts)| (key.map(|key| key.to_string()), counts));
    named.map(|(name, counts)| ShareGroup { name, counts }).collect()
}

/// Counts each player once, whatever the alias or spelling.
struct PlayerShares {
    /// From the key of each alias to the name that its player is listed under.
    main_names: HashMap<String, String>,
    groups: HashMap<Option<String>, ShareGroup>,
    /// The player of the previous row. For Black's row, that is White in the same game.
    previous: Option<String>,
}

impl PlayerShares {
    fn new(dataset: &Dataset) -> Result<PlayerShares, StoreError> {
        let aliases = Aliases::read(dataset)?;
        let groups = aliases.groups().iter();
        let names = groups.flat_map(|all| all.iter().map(|name| (name_key(name), all[0].clone())));
        Ok(PlayerShares { main_names: names.collect(), groups: HashMap::new(), previous: None })
    }

    fn add(&mut self, side: &SideRow) {
        let name = side.player.as_deref();
        let name = name.map(|own| self.main_names.get(&name_key(own)).map_or(own, String::as_str));
        let key = name.map(name_key);
        let is_new_game = side.color.is_white() || key != self.previous;
        let new = || ShareGroup { name: name.map(str::to_owned), counts: SourceCounts::default() };
        self.groups.entry(key.clone()).or_insert_with(new).counts.add(side, is_new_game);
        self.previous = key;
    }
}

fn shares_table(title: &str, groups: &[ShareGroup]) -> String {
    let [games, moves, cards] = ["games", "moves", "cards"].map(|unit| [unit, "koga", "Lichess"]);
    let rows = groups.iter().map(|ShareGroup { name, counts }| {
        let cells = [counts.games, counts.moves, counts.cards].into_iter().flat_map(|split| {
            let [koga, lichess] = split.shares().map(percent);
            [number(split.total), koga, lichess]
        });
        [name.as_deref().unwrap_or("(unknown)").to_owned()].into_iter().chain(cells).collect()
    });
    table(&[&[title][..], &games, &moves, &cards].concat(), 1, rows)
}

impl fmt::Display for Shares {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = ShareGroup { name: Some("all".to_owned()), counts: self.all };
        f.write_str(&shares_table("evals used", &[all]))?;
        let analyses = self.analyses.iter().map(|resting| {
            let AnalysisShare { stored, games_in_run, moves_in_run, cards_in_run } = resting;
            let counts = [stored.games, *games_in_run, *moves_in_run, *cards_in_run].map(number);
            [stored.name.clone(), stored.maker()].into_iter().chain(counts).collect()
        });
        let header = ["analysis", "engine", "games stored", "games in the run", "moves", "cards"];
        write!(f, "\n\n{}", table(&header, 2, analyses))?;
        let parts =
            [("month", &self.by_month), ("speed", &self.by_speed), ("player", &self.by_player)];
        for (title, groups) in parts.into_iter().filter(|(_, groups)| !groups.is_empty()) {
            write!(f, "\n\n{}", shares_table(title, groups))?;
        }
        match self.players - self.by_player.len() as u64 {
            0 => Ok(()),
            more => write!(f, "\n{} (--limit 0 shows all).", count(more, "more player")),
        }
    }
}
