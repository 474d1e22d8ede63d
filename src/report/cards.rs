//! A tab: its cards, filtered and sorted.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use chrono::{NaiveDate, NaiveTime};

use super::{PartialDates, Slice};
use crate::chess::GameId;
use crate::filter::{GameFacts, GameFilter};
use crate::judge::{Draw, Tab};
use crate::store::{Batch, CardRow, Dataset, Run, StoreError};
use crate::tactics::Kind;
use crate::words::{count, heading, number};

/// The default filter admits every card of the tab's default view.
#[derive(Debug, Clone, Default)]
pub struct CardFilter {
    /// Where it chooses players, only their own cards pass, and not their opponents'.
    pub games: GameFilter,
    /// A card with no clock passes `min_clock`, since it is not known to be below it.
    pub min_clock: Option<f64>,
    pub max_clock: Option<f64>,
    pub time_trouble: Option<bool>,
    pub motifs: Vec<Kind>,
    /// The deepest motif on the Tactics tab, in place of the rules' `shown_depth`.
    pub depth: Option<u32>,
    pub punished: Option<bool>,
    pub reply_played: bool,
    pub confirmed: bool,
    pub hide_pawn_targets: bool,
    pub slice: Option<Slice>,
    /// The batch that holds all the chosen games, if that is known. No other is then read.
    pub batch: Option<Batch>,
}

impl CardFilter {
    /// A card does not say on which site its player is, so the filter must choose no players.
    pub fn admits(&self, card: &CardRow, dates: &PartialDates) -> bool {
        let deep_enough = match (card.tab, self.depth) {
            (Tab::Tactics, Some(depth)) => {
                card.motif_depth.is_some_and(|own| own.unsigned_abs() <= depth)
            }
            _ => card.default_view,
        };
        deep_enough
            && self.min_clock.zip(card.clock).is_none_or(|(least, clock)| clock >= least)
            && self.max_clock.is_none_or(|most| card.clock.is_some_and(|clock| clock <= most))
            && self.time_trouble.is_none_or(|wanted| card.time_trouble == wanted)
            && (self.motifs.is_empty() || card.motif.is_some_and(|own| self.motifs.contains(&own)))
            && self.punished.is_none_or(|punished| card.punished == punished)
            && (card.reply_played || !self.reply_played)
            && (card.confirmed == Some(true) || !self.confirmed)
            && !(self.hide_pawn_targets && card.pawn_target)
            && self.slice.is_none_or(|slice| Slice::of_card(card).any(|own| own == slice))
            && self.games.admits(GameFacts {
                id: Some(&card.game_id),
                speed: card.speed,
                variant: card.variant,
                days: dates.days(&card.game_id, card.date),
                ..GameFacts::default()
            })
    }

    fn batches(&self, run: &Run) -> Result<Vec<Batch>, StoreError> {
        self.batch.map_or_else(|| run.batches(), |batch| Ok(vec![batch]))
    }

    /// Reads nothing unless the filter asks about dates.
    fn partial_dates(&self, dataset: &Dataset, batch: Batch) -> Result<PartialDates, StoreError> {
        PartialDates::read(dataset, self.games.has_dates().then_some(batch), &self.games)
    }
}

/// The big drops that a player's Blunders tab may lack because engine lines are missing.
pub fn undecided_drops(
    (dataset, run): (&Dataset, &Run),
    tab: Tab,
    filter: &CardFilter,
) -> Result<u64, StoreError> {
    let Some(names) = filter.games.players.as_ref().filter(|_| tab == Tab::Blunders) else {
        return Ok(0);
    };
    let (mut drops, games) = (0, filter.games.for_any_player());
    if run.tally()?.no_line > 0 {
        for batch in filter.batches(run)? {
            let dates = filter.partial_dates(dataset, batch)?;
            for side in run.sides_by(batch, names)? {
                let side = side?;
                let game = GameFacts {
                    id: Some(&side.game_id),
                    speed: side.speed,
                    days: dates.days(&side.game_id, side.date),
                    ..GameFacts::default()
                };
                if games.admits(game) {
                    drops += u64::from(side.no_line.unsigned_abs());
                }
            }
        }
    }
    Ok(drops)
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum CardOrder {
    /// Newest game first
    Date,
    /// Greatest loss of winning chances first
    Cost,
}

/// The columns by which cards are sorted. As text, it says where a page of cards ended.
pub struct SortKey {
    played: (Option<NaiveDate>, Option<NaiveTime>),
    cost: f64,
    address: (GameId, i32),
}

impl SortKey {
    fn of(card: &CardRow) -> SortKey {
        let address = (card.game_id.clone(), card.ply);
        SortKey { played: (card.date, card.time), cost: card.weight(), address }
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

impl CardOrder {
    fn compare(self, a: &SortKey, b: &SortKey) -> Ordering {
        let first = match self {
            CardOrder::Date => b.played.cmp(&a.played),
            CardOrder::Cost => b.cost.total_cmp(&a.cost),
        };
        first.then_with(|| a.address.cmp(&b.address))
    }
}

/// How many cards pass the filter, and what `keep` makes of the first `limit` of them that come
/// `after` a card. It holds no more than about twice that many in memory.
pub(super) fn select<T, E: From<StoreError>>(
    (dataset, run): (&Dataset, &Run),
    tab: Tab,
    filter: &CardFilter,
    (order, after): (CardOrder, Option<SortKey>),
    limit: usize,
    mut keep: impl FnMut(CardRow) -> Result<T, E>,
) -> Result<(u64, Vec<T>), E> {
    let (mut total, mut kept) = (0, Vec::new());
    let of_own_cards = CardFilter { games: filter.games.for_any_player(), ..filter.clone() };
    let trim = |kept: &mut Vec<(SortKey, T)>| {
        kept.sort_by(|a, b| order.compare(&a.0, &b.0));
        kept.truncate(limit);
    };
    for batch in filter.batches(run)? {
        let dates = filter.partial_dates(dataset, batch)?;
        for card in run.cards_on(batch, tab, filter.games.players.as_ref())? {
            let card = card?;
            if of_own_cards.admits(&card, &dates) {
                total += 1;
                let key = SortKey::of(&card);
                if after.as_ref().is_none_or(|after| order.compare(after, &key).is_lt()) {
                    kept.push((key, keep(card)?));
                }
            }
            if kept.len() > limit.saturating_mul(2).max(1024) {
                trim(&mut kept);
            }
        }
    }
    trim(&mut kept);
    Ok((total, kept.into_iter().map(|(_, own)| own).collect()))
}

#[derive(Debug)]
pub struct CardList {
    pub tab: Tab,
    /// The cards that pass the filter, before the limit.
    pub total: u64,
    pub cards: Vec<CardRow>,
}

impl CardList {
    pub fn query(
        source: (&Dataset, &Run),
        tab: Tab,
        filter: &CardFilter,
        order: CardOrder,
        limit: usize,
    ) -> Result<CardList, StoreError> {
        let (total, cards) =
            select(source, tab, filter, (order, None), limit, Ok::<_, StoreError>)?;
        Ok(CardList { tab, total, cards })
    }

    /// The cards after a key, and the key of the last one if more follow. A card that comes or goes
    /// between two pages thus shifts no other.
    pub fn page(
        source: (&Dataset, &Run),
        tab: Tab,
        filter: &CardFilter,
        start: (CardOrder, Option<SortKey>),
        limit: usize,
    ) -> Result<(CardList, Option<SortKey>), StoreError> {
        let (total, mut cards) =
            select(source, tab, filter, start, limit + 1, Ok::<_, StoreError>)?;
        let has_more = cards.len() > limit;
        cards.truncate(limit);
        let last = cards.last().filter(|_| has_more).map(SortKey::of);
        Ok((CardList { tab, total, cards }, last))
    }
}

impl fmt::Display for CardList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} tab: {}", self.tab.title(), count(self.total, "card"))?;
        if (self.cards.len() as u64) < self.total {
            write!(f, ", of which the first {} (--limit)", number(self.cards.len() as u64))?;
        }
        f.write_str(".")?;
        for card in &self.cards {
            let (player, opponent) = (name(card.player.as_deref()), name(card.opponent.as_deref()));
            write!(f, "\n\n{}#{}  {player} against {opponent}", card.game_id, card.ply)?;
            card.speed.map_or(Ok(()), |speed| write!(f, ", {speed}"))?;
            card.date.map_or(Ok(()), |date| write!(f, ", {date}"))?;
            write!(f, "\n  {}\n  {}", card.sentence, subject(card))?;
            if card.punished && card.reply_played {
                f.write_str("; punished")?;
            }
            if card.confirmed == Some(true) {
                f.write_str("; confirmed")?;
            }
            write!(f, "; win chance {:.0}% to {:.0}%", card.win_before, card.win_after)?;
            card.link.as_ref().map_or(Ok(()), |link| write!(f, "; {link}"))?;
        }
        Ok(())
    }
}

pub fn name(player: Option<&str>) -> &str {
    player.unwrap_or("?")
}

/// What the card is filed under, and whether the move missed or allowed it.
pub fn subject(card: &CardRow) -> String {
    let cause = card.cause.as_deref().or(card.motif.map(<&str>::from));
    let material = if card.punished { "lost material" } else { "missed material" };
    let heading = heading(cause.unwrap_or(material)).to_lowercase();
    let is_draw = cause.is_some_and(|cause| Draw::NAMES.contains(&cause));
    match (card.tab, card.punished) {
        // A cause such as "left unguarded" says by itself that the move allowed something.
        (_, true) if cause != card.motif.map(<&str>::from) && !is_draw => heading,
        (_, true) => format!("{heading}, allowed"),
        (Tab::Blunders, false) if is_draw || heading.starts_with("missed") => heading,
        (_, false) => format!("{heading}, missed"),
    }
}
