//! The share of a run's games, moves and cards that uses each source of evals.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::json;
use shakmaty::Color;

use crate::chess::{NameSet, PlayerName, Site, Source};
use crate::report::chosen::ChosenSides;
use crate::report::table::table;
use crate::report::{AnalysisEntry, Document};
use crate::store::{Aliases, Dataset, GamesTable, MainNames, Run, SideRow, StoreError};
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
    /// With `whose`, the moves and cards are those players' own.
    pub fn of(
        dataset: &Dataset,
        run: &Run,
        whose: Option<&NameSet>,
        limit: usize,
    ) -> Result<Shares, StoreError> {
        let mut all = SourceCounts::default();
        let mut analyses = HashMap::<_, SourceCounts>::new();
        let (mut months, mut speeds) =
            (BTreeMap::<_, SourceCounts>::new(), BTreeMap::<_, SourceCounts>::new());
        let mut players = PlayerShares::new(dataset)?;
        for batch in run.batches()? {
            let sites = GamesTable(dataset).sites(batch)?;
            let chosen = ChosenSides::of(dataset, batch, whose)?;
            for side in run.sides(batch)? {
                let side = side?;
                if !chosen.has_side(&side.game_id, side.color) {
                    continue;
                }
                let is_new_game =
                    side.color.is_white() || !chosen.has_side(&side.game_id, Color::White);
                let month = side.date.map(|date| date.format("%Y-%m").to_string());
                let groups = [
                    &mut all,
                    analyses.entry(side.analysis.clone()).or_default(),
                    months.entry(month).or_default(),
                    speeds.entry(side.speed).or_default(),
                ];
                groups.into_iter().for_each(|counts| counts.add(&side, is_new_game));
                players.add(&side, sites.get(&side.game_id).copied(), is_new_game);
            }
        }
        let resting = AnalysisEntry::all(dataset)?.into_iter().map(|stored| {
            let SourceCounts { games, moves, cards } =
                analyses.remove(stored.name.as_str()).unwrap_or_default();
            let (moves_in_run, cards_in_run) = (moves.total, cards.total);
            AnalysisShare { stored, games_in_run: games.total, moves_in_run, cards_in_run }
        });
        let mut by_player = players.into_groups();
        by_player.sort_unstable_by(|a, b| {
            (Reverse(a.counts.games.total), &a.name).cmp(&(Reverse(b.counts.games.total), &b.name))
        });
        let players = by_player.len() as u64;
        by_player.truncate(limit);
        let (by_month, by_speed) = (groups(months), groups(speeds));
        Ok(Shares { all, analyses: resting.collect(), by_month, by_speed, by_player, players })
    }

    pub fn players_table(&self) -> String {
        let rows = shares_table("player", &self.by_player);
        match self.players - self.by_player.len() as u64 {
            0 => rows,
            more => format!("{rows}\n{} (--limit 0 shows all).", count(more, "more player")),
        }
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
    main_names: MainNames,
    /// By the player's key, with the name as it is written.
    groups: HashMap<Option<PlayerName>, (Option<PlayerName>, SourceCounts)>,
    /// The player of the previous row. For Black's row, that is White in the same game.
    previous: Option<PlayerName>,
}

impl PlayerShares {
    fn new(dataset: &Dataset) -> Result<PlayerShares, StoreError> {
        let main_names = Aliases::read(dataset)?.main_names();
        Ok(PlayerShares { main_names, groups: HashMap::new(), previous: None })
    }

    fn add(&mut self, side: &SideRow, site: Option<Site>, is_new_game: bool) {
        let name = side.player.as_deref().map(|name| PlayerName::on(site, name));
        let name = name.as_ref().map(|name| self.main_names.of(name));
        let key = name.map(PlayerName::key);
        let is_new_game = is_new_game || key != self.previous;
        let new = || (name.cloned(), SourceCounts::default());
        self.groups.entry(key.clone()).or_insert_with(new).1.add(side, is_new_game);
        self.previous = key;
    }

    /// A name has its site only where two players have the name.
    fn into_groups(self) -> Vec<ShareGroup> {
        let mut bearers = HashMap::<_, u32>::new();
        self.groups.keys().flatten().for_each(|key| *bearers.entry(key.bare()).or_default() += 1);
        let shown = |name: PlayerName| match bearers[&name.key().bare()] {
            1 => name.name().to_owned(),
            _ => name.to_string(),
        };
        let groups = self.groups.into_values();
        groups.map(|(name, counts)| ShareGroup { name: name.map(shown), counts }).collect()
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
        let months = &self.by_month[self.by_month.len().saturating_sub(12)..];
        let parts = [("month played (the latest)", months), ("speed", &self.by_speed[..])];
        for (title, groups) in parts.into_iter().filter(|(_, groups)| !groups.is_empty()) {
            write!(f, "\n\n{}", shares_table(title, groups))?;
        }
        Ok(())
    }
}
