//! The `games` table.

use std::collections::HashMap;
use std::path::PathBuf;

use chrono::{NaiveDate, NaiveTime};
use compact_str::CompactString;
use serde_json::json;
use shakmaty::ByColor;
use shakmaty::uci::UciMove;
use xxhash_rust::xxh3::xxh3_64;

use super::game_set::CountedGame;
use super::games_note::note_of;
use super::of_games::{GameIds, OfGame};
use super::tags::TagsColumn;
use crate::chess::{Flag, Game, GameId, GameResult, Player, Site, Speed, Variant};
use crate::store::disk::file;
use crate::store::disk::footer::Footer;
use crate::store::disk::packed::{Packed, Packer};
use crate::store::disk::reader::{LoadedFile, Reader};
use crate::store::disk::row::row;
use crate::store::disk::text::TextValue;
use crate::store::disk::writer::Writer;
use crate::store::error::{Result, StoreError};
use crate::store::{Batch, Dataset, Ledger, Row};

row! {
    pub struct GameRow {
        pub game_id: GameId,
        pub game_number: i64,
        pub white: Option<CompactString>,
        pub black: Option<CompactString>,
        pub white_elo: Option<i32>,
        pub black_elo: Option<i32>,
        pub result: Option<GameResult>,
        pub date: Option<NaiveDate>,
        pub time: Option<NaiveTime>,
        pub time_control: Option<CompactString>,
        pub base_seconds: Option<f64>,
        pub increment_seconds: Option<f64>,
        pub speed: Option<Speed>,
        pub rated: Option<bool>,
        pub variant: Variant,
        pub start_fen: Option<String>,
        pub moves: Vec<UciMove>,
        pub plies: i32,
        pub clocks: Option<Vec<Option<f64>>>,
        pub link: Option<String>,
        pub flags: Option<Vec<Flag>>,
        pub tags: TagsColumn,
        pub pairing: Option<i64>,
        pub site: Option<Site>,
    }
    completed by GameRow::with_site
}

impl GameRow {
    /// Fills in `site`, which the formats before 3 lack.
    fn with_site(self) -> GameRow {
        if self.site.is_some() {
            return self;
        }
        let (id, time_control) = (self.game_id.clone(), self.time_control.clone());
        let game = Game { id, time_control, tags: self.tags.0, ..Game::default() };
        GameRow { site: game.site(), tags: TagsColumn(game.tags), ..self }
    }

    fn header(&self) -> GameHeader {
        GameHeader {
            game_id: self.game_id.clone(),
            game_number: self.game_number,
            plies: self.plies,
            site: self.site,
            white: self.white.clone(),
            black: self.black.clone(),
            date: self.date,
            time: self.time,
            speed: self.speed,
            rated: self.rated,
            variant: self.variant,
        }
    }
}

row! {
    /// The columns that say which games a batch holds. Much quicker to read than whole games.
    pub struct GameKey {
        pub game_id: GameId,
        pub game_number: i64,
        pub plies: i32,
    }
}

row! {
    /// The columns by which games are chosen and counted.
    pub struct GameHeader {
        pub game_id: GameId,
        pub game_number: i64,
        pub plies: i32,
        pub site: Option<Site>,
        pub white: Option<CompactString>,
        pub black: Option<CompactString>,
        pub date: Option<NaiveDate>,
        pub time: Option<NaiveTime>,
        pub speed: Option<Speed>,
        pub rated: Option<bool>,
        pub variant: Variant,
    }
}

impl GameHeader {
    pub fn key(&self) -> GameKey {
        GameKey { game_id: self.game_id.clone(), game_number: self.game_number, plies: self.plies }
    }
}

row! {
    pub struct GameLink {
        pub game_id: GameId,
        pub link: Option<String>,
    }
}

row! {
    pub struct ImportKey {
        pub game_id: GameId,
        pub game_number: i64,
        pub pairing: Option<i64>,
    }
}

/// A game with no site's id gets another id as it grows. What its copies share is this hash of
/// who played whom, where and when. Games that name no players have none.
pub fn pairing(game: &Game) -> Option<i64> {
    pairing_with(game, PAIRING_TAGS.map(|name| game.tag(name).filter(|&tag| tag != "?")))
}

/// The pairings under which a copy of the game can be stored. Format 1 told a missing Event, Site or
/// Round from a `?`, and an export writes the one for the other.
pub fn possible_pairings(game: &Game) -> Vec<i64> {
    if !game.id.is_hash() {
        return Vec::new();
    }
    let known = PAIRING_TAGS.map(|name| game.tag(name).filter(|&tag| tag != "?"));
    let mut choices = vec![known];
    for at in [0, 1, 3].into_iter().filter(|&at| known[at].is_none()) {
        for mut tags in choices.clone() {
            tags[at] = Some("?");
            choices.push(tags);
        }
    }
    choices.into_iter().filter_map(|tags| pairing_with(game, tags)).collect()
}

const PAIRING_TAGS: [&str; 5] = ["Event", "Site", "Date", "Round", "FEN"];

fn pairing_with(game: &Game, tags: [Option<&str>; 5]) -> Option<i64> {
    let (white, black) = (game.players.white.name.as_ref()?, game.players.black.name.as_ref()?);
    game.id.is_hash().then(|| {
        let described =
            json!([white, black, tags, game.date, game.time_control, game.variant.to_string()]);
        xxh3_64(described.to_string().as_bytes()).cast_signed()
    })
}

#[derive(Debug, Clone, PartialEq)]
pub struct StoredGame {
    /// The game's place in the order of import.
    pub number: i64,
    pub game: Game,
}

impl StoredGame {
    pub fn batch(&self) -> Batch {
        Batch::of_game(self.number)
    }

    pub fn key(&self) -> GameKey {
        let plies = self.game.moves.len() as i32;
        GameKey { game_id: self.game.id.clone(), game_number: self.number, plies }
    }
}

impl Packed for StoredGame {
    fn pack(&self, out: &mut Packer) {
        GameRow::from(self).pack(out);
    }

    fn unpack(bytes: &mut &[u8]) -> Option<StoredGame> {
        GameRow::unpack(bytes).map(StoredGame::from)
    }
}

/// The games of a dataset.
pub struct GamesTable<'a>(pub &'a Dataset);

impl GamesTable<'_> {
    pub fn read(&self, batch: Batch) -> Result<impl Iterator<Item = Result<StoredGame>> + use<>> {
        Ok(Reader::<GameRow>::checked(&self.file(batch))?.map(|row| row.map(StoredGame::from)))
    }

    /// Reads some games of a batch. The whole file is checked, but the other games are not decoded.
    pub fn read_some(
        &self,
        batch: Batch,
        ids: GameIds,
    ) -> Result<impl Iterator<Item = Result<StoredGame>> + use<>> {
        let file = LoadedFile::checked(&self.file(batch))?;
        let file = file.map(|file| file.filter(move |row: &OfGame| ids.contains(&row.game_id)));
        Ok(Reader::<GameRow>::of(file)?.map(|row| row.map(StoredGame::from)))
    }

    /// The games whose headers are `wanted`. The others are not decoded.
    pub fn read_where(
        &self,
        batch: Batch,
        wanted: impl Fn(&GameHeader) -> bool + Send + 'static,
    ) -> Result<Vec<StoredGame>> {
        let rows = if self.has_sites(batch)? {
            Reader::<GameRow>::filtered(&self.file(batch), wanted)?
        } else {
            Reader::filtered(&self.file(batch), move |row: &GameRow| wanted(&row.header()))?
        };
        rows.map(|row| row.map(StoredGame::from)).collect()
    }

    pub fn keys(&self, batch: Batch) -> Result<Vec<GameKey>> {
        Reader::open(&self.file(batch))?.collect()
    }

    pub fn headers(&self, batch: Batch) -> Result<Reader<GameHeader>> {
        if self.has_sites(batch)? {
            return Reader::open(&self.file(batch));
        }
        let rows = Reader::<GameRow>::open(&self.file(batch))?;
        Ok(rows.decoded_by(|rows| {
            Ok(GameRow::from_batch(rows)?.iter().map(GameRow::header).collect())
        }))
    }

    /// In a file without the column `site`, a header has to be made from the whole row.
    fn has_sites(&self, batch: Batch) -> Result<bool> {
        let footer = Footer::read(&self.file(batch))?;
        Ok(footer.is_none_or(|footer| footer.columns.iter().any(|name| name == "site")))
    }

    /// The site of each game that has one.
    pub fn sites(&self, batch: Batch) -> Result<HashMap<GameId, Site>> {
        let site = |game: GameHeader| Some((game.game_id, game.site?));
        self.headers(batch)?.filter_map(|game| game.map(site).transpose()).collect()
    }

    pub fn links(&self, batch: Batch) -> Result<Reader<GameLink>> {
        Reader::open(&self.file(batch))
    }

    pub(in crate::store) fn import_keys(&self, batch: Batch) -> Result<Reader<ImportKey>> {
        Reader::open(&self.file(batch))
    }

    /// Fails if the batch's file is lost.
    pub fn require(&self, batch: Batch) -> Result<()> {
        let lost = file::absent([self.file(batch)].into_iter())?.pop();
        lost.map_or(Ok(()), |path| Err(StoreError::Missing(path)))
    }

    pub fn count(&self) -> Result<u64> {
        self.0.batches()?.into_iter().map(|batch| self.count_in(batch)).sum()
    }

    pub fn count_in(&self, batch: Batch) -> Result<u64> {
        Ok(Footer::read(&self.file(batch))?.map_or(0, |footer| footer.rows))
    }

    /// The batch that holds a game. Only the keys are read.
    fn batch_of(&self, id: &GameId) -> Result<Option<Batch>> {
        for batch in self.0.batches()? {
            if self.keys(batch)?.iter().any(|key| key.game_id == *id) {
                return Ok(Some(batch));
            }
        }
        Ok(None)
    }

    pub fn find(&self, id: &GameId) -> Result<Option<StoredGame>> {
        let Some(batch) = self.batch_of(id)? else { return Ok(None) };
        self.read_some(batch, GameIds::from([id.clone()]))?.next().transpose()
    }

    /// Changes whenever the batch's games do.
    pub fn revision(&self, batch: Batch) -> Result<String> {
        Ok(Footer::read(&self.file(batch))?.map(|footer| footer.revision).unwrap_or_default())
    }

    pub(in crate::store) fn write(&self, batch: Batch, games: &[StoredGame]) -> Result<()> {
        let mut writer = Writer::create(&self.0.root, &self.file(batch))?;
        writer.extend(games.iter().map(GameRow::from))?;
        writer.commit(&note_of(&Vec::from_iter(games.iter().map(CountedGame::from))))?;
        Ledger(self.0).enter(&self.file(batch))
    }

    pub(in crate::store) fn file(&self, batch: Batch) -> PathBuf {
        batch.file_in(&self.0.games_folder())
    }
}

impl From<&StoredGame> for GameRow {
    fn from(StoredGame { number, game }: &StoredGame) -> GameRow {
        let seconds = |clock: &Option<u32>| clock.map(|ms| f64::from(ms) / 1000.0);
        GameRow {
            game_id: game.id.clone(),
            game_number: *number,
            white: game.players.white.name.clone(),
            black: game.players.black.name.clone(),
            white_elo: game.players.white.elo,
            black_elo: game.players.black.elo,
            result: game.result,
            date: game.date,
            time: game.time,
            time_control: game.time_control.clone(),
            base_seconds: game.base_seconds,
            increment_seconds: game.increment_seconds,
            speed: game.speed,
            rated: game.rated,
            variant: game.variant,
            start_fen: game.start_fen.clone(),
            moves: game.moves.clone(),
            plies: game.moves.len() as i32,
            clocks: (!game.clocks.is_empty()).then(|| game.clocks.iter().map(seconds).collect()),
            link: game.link.clone(),
            flags: (!game.flags.is_empty()).then(|| game.flags.clone()),
            tags: TagsColumn(game.tags.clone()),
            pairing: pairing(game),
            site: game.site(),
        }
    }
}

impl From<GameRow> for StoredGame {
    fn from(row: GameRow) -> StoredGame {
        let ms = |clock: Option<f64>| clock.map(|seconds| (seconds * 1000.0).round() as u32);
        let game = Game {
            id: row.game_id,
            players: ByColor {
                white: Player { name: row.white, elo: row.white_elo },
                black: Player { name: row.black, elo: row.black_elo },
            },
            result: row.result,
            date: row.date,
            time: row.time,
            time_control: row.time_control,
            base_seconds: row.base_seconds,
            increment_seconds: row.increment_seconds,
            speed: row.speed,
            rated: row.rated,
            variant: row.variant,
            start_fen: row.start_fen,
            moves: row.moves,
            clocks: row.clocks.unwrap_or_default().iter().copied().map(ms).collect(),
            link: row.link,
            tags: row.tags.0,
            flags: row.flags.unwrap_or_default(),
        };
        StoredGame { number: row.game_number, game }
    }
}

impl TextValue for Vec<Flag> {
    fn write(&self, out: &mut String) {
        out.push_str(&self.iter().map(<&str>::from).collect::<Vec<_>>().join(" "));
    }

    fn parse(text: &str) -> Option<Vec<Flag>> {
        text.split_ascii_whitespace().map(|word| word.parse().ok()).collect()
    }
}
