//! The cards in the index: their order, and how a page of them is found.

use std::fmt;
use std::ops::ControlFlow;
use std::str::FromStr;

use anyhow::Result;
use chrono::{NaiveDate, NaiveTime, Timelike};
use rusqlite::{Connection, ToSql};
use serde_json::json;

use super::database::{CARD_BITS, places_of};
use super::{Index, blob, lock, players};
use crate::chess::{GameId, Opening};
use crate::judge::Tab;
use crate::report::{CardFacts, CardFilter, GameTraits};
use crate::store::{Batch, CardRow, Packed};

/// A process remembers the totals of so many filters.
const TOTALS_KEPT: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum CardOrder {
    /// Newest game first
    Date,
    /// Greatest loss of winning chances first
    Cost,
}

/// The columns by which cards are sorted. As text, it says where a page of cards ended.
#[derive(Debug, Clone)]
pub struct SortKey {
    played: (Option<NaiveDate>, Option<NaiveTime>),
    cost: f64,
    address: (GameId, i32),
}

impl SortKey {
    pub fn of(card: &CardRow) -> SortKey {
        let address = (card.game_id.clone(), card.ply);
        SortKey { played: (card.date, card.time), cost: card.weight(), address }
    }

    /// The lowest comes first. Cards of one rank go by their game's id and their ply.
    fn rank(&self, order: CardOrder) -> f64 {
        let (date, time) = self.played;
        let day = date.map_or(0, |date| (date - NaiveDate::MIN).num_days() + 1);
        let second = time.map_or(0, |time| time.num_seconds_from_midnight() + 1);
        match order {
            CardOrder::Date => -(day as f64 * 100_000.0 + f64::from(second)),
            CardOrder::Cost => -self.cost,
        }
    }
}

impl fmt::Display for SortKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let SortKey { played: (date, time), cost, address: (game, ply) } = self;
        let date = date.map(|date| date.to_string()).unwrap_or_default();
        let time = time.map(|time| time.to_string()).unwrap_or_default();
        write!(f, "{date}_{time}_{cost}_{ply}_{game}")
    }
}

impl FromStr for SortKey {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<SortKey> {
        let [date, time, cost, ply, game] = Vec::from_iter(text.splitn(5, '_'))[..] else {
            anyhow::bail!("it does not have five parts");
        };
        let date = (!date.is_empty()).then(|| date.parse()).transpose()?;
        let time = (!time.is_empty()).then(|| time.parse()).transpose()?;
        Ok(SortKey {
            played: (date, time),
            cost: cost.parse()?,
            address: (game.into(), ply.parse()?),
        })
    }
}

pub struct ListedCard {
    pub row: CardRow,
    pub facts: CardFacts,
}

/// A card on its way into the index.
pub(super) struct NewCard {
    place: i64,
    tab: Tab,
    key: SortKey,
    facts: Vec<u8>,
    row: Vec<u8>,
}

impl NewCard {
    /// The game has `earlier` cards before this one.
    pub fn new(
        card: &CardRow,
        (game, opening): (&GameTraits, &Opening),
        side: i64,
        earlier: usize,
    ) -> Result<NewCard> {
        Ok(NewCard {
            place: (side << CARD_BITS) + earlier as i64,
            tab: card.tab,
            key: SortKey::of(card),
            facts: blob::of_value(&CardFacts::of(card, game.days.clone(), opening.clone()))?,
            row: blob::of_rows(|out| card.pack(out))?,
        })
    }

    pub fn write(&self, connection: &Connection) -> Result<()> {
        let NewCard { place, tab, key, facts, row } = self;
        let [by_date, by_cost] = [CardOrder::Date, CardOrder::Cost].map(|order| key.rank(order));
        let (tab, (game, ply)) = (<&str>::from(tab), &key.address);
        let mut insert =
            connection.prepare_cached("INSERT INTO cards VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
        insert.execute((place, tab, by_date, by_cost, game.as_str(), ply, facts, row))?;
        Ok(())
    }
}

/// In the order of the `cards` table.
pub(super) fn of_game(connection: &Connection, number: i64) -> Result<Vec<CardRow>> {
    let sql = "SELECT card FROM cards WHERE place BETWEEN ? AND ? ORDER BY place % ?";
    let (mut query, [first, last]) = (connection.prepare_cached(sql)?, places_of(number));
    let card = |row: &rusqlite::Row| blob::rows_in(row, 0, CardRow::unpack);
    query.query_and_then([first, last, 1 << CARD_BITS], card)?.collect()
}

/// How many of a batch's cards the default filter admits, on the Blunders and on the Tactics tab.
pub(super) fn in_default_view(connection: &Connection, batch: Batch) -> Result<[u64; 2]> {
    let mut query =
        connection.prepare_cached("SELECT facts FROM cards WHERE place >= ? AND place < ?")?;
    let (numbers, mut counts) = (batch.numbers(), [0; 2]);
    let mut rows = query.query([places_of(numbers.start)[0], places_of(numbers.end)[0]])?;
    while let Some(row) = rows.next()? {
        let card: CardFacts = blob::value_in(row, 0)?;
        counts[usize::from(card.tab == Tab::Tactics)] +=
            u64::from(CardFilter::default().admits(&card));
    }
    Ok(counts)
}

impl Index {
    /// The first `limit` cards that pass the filter and come after a key.
    pub fn cards(
        &self,
        tab: Tab,
        filter: &CardFilter,
        start: (CardOrder, Option<&SortKey>),
        limit: usize,
    ) -> Result<Vec<ListedCard>> {
        let mut cards = Vec::new();
        self.read(|connection| {
            let mut query = connection.prepare_cached("SELECT card FROM cards WHERE place = ?")?;
            each_passing(connection, tab, filter, start, |place, facts| {
                let row = query
                    .query_row([place], |row| Ok(blob::rows_in(row, 0, CardRow::unpack)))??;
                cards.push(ListedCard { row, facts });
                Ok(if cards.len() < limit {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                })
            })
        })?;
        Ok(cards)
    }

    pub fn count_cards(&self, tab: Tab, filter: &CardFilter) -> Result<u64> {
        if *filter == CardFilter::default() {
            let batches = self.batches.0.values();
            return Ok(batches.map(|own| own.cards[usize::from(tab == Tab::Tactics)]).sum());
        }
        let question = format!("{:?}", (&self.path, self.batches.revision(), tab, filter));
        if let Some(&total) = lock(&self.memory.totals).get(&question) {
            return Ok(total);
        }
        let mut total = 0;
        self.read(|connection| {
            each_passing(connection, tab, filter, (CardOrder::Date, None), |_, _| {
                total += 1;
                Ok(ControlFlow::Continue(()))
            })
        })?;
        let mut totals = lock(&self.memory.totals);
        if totals.len() == TOTALS_KEPT {
            totals.clear();
        }
        totals.insert(question, total);
        Ok(total)
    }
}

/// Visits the place and the facts of each card. SQL chooses only the players or the games, so that
/// `CardFilter::admits` is the one place that knows what a filter means.
fn each_passing(
    connection: &Connection,
    tab: Tab,
    filter: &CardFilter,
    (order, after): (CardOrder, Option<&SortKey>),
    mut visit: impl FnMut(i64, CardFacts) -> Result<ControlFlow<()>>,
) -> Result<()> {
    let rank = if order == CardOrder::Date { "by_date" } else { "by_cost" };
    let of_side = format!("place >= side << {CARD_BITS} AND place < (side + 1) << {CARD_BITS}");
    let of_game =
        format!("place >= (2 * number) << {CARD_BITS} AND place < (2 * number + 2) << {CARD_BITS}");
    let list = "IN (SELECT value FROM json_each(?5))";
    let (source, chosen) = match &filter.games.players {
        Some(names) => (
            format!("sides CROSS JOIN cards NOT INDEXED ON {of_side} AND player {list}"),
            Some(players::keys(names)),
        ),
        None if filter.games.ids.is_empty() => (format!("cards INDEXED BY cards_{rank}"), None),
        None => (
            format!("games CROSS JOIN cards NOT INDEXED ON {of_game} AND id {list}"),
            Some(json!(filter.games.ids).to_string()),
        ),
    };
    let mut query = connection.prepare_cached(&format!(
        "SELECT place, cards.facts FROM {source} WHERE tab = ?1 AND ({rank}, game_id, ply) > (?2, ?3, ?4)
         ORDER BY {rank}, game_id, ply"
    ))?;
    let (rank, game, ply) = after
        .map_or((f64::MIN, "", 0), |key| (key.rank(order), key.address.0.as_str(), key.address.1));
    let tab = <&str>::from(tab);
    let mut values: Vec<&dyn ToSql> = vec![&tab, &rank, &game, &ply];
    values.extend(chosen.as_ref().map(|chosen| chosen as &dyn ToSql));
    let of_any_player = CardFilter { games: filter.games.for_any_player(), ..filter.clone() };
    let mut rows = query.query(&values[..])?;
    while let Some(row) = rows.next()? {
        let facts = blob::value_in(row, 1)?;
        if of_any_player.admits(&facts) && visit(row.get(0)?, facts)?.is_break() {
            break;
        }
    }
    Ok(())
}
