//! The options in a page's address, and the filters that they stand for.

use thiserror::Error;

use crate::filter::GameFilter;
use crate::judge::Tab;
use crate::report::{CardFilter, CardOrder, read_cause};

#[derive(Debug, Error)]
#[error("`{name}={value}` is not an option of this page{advice}")]
pub struct BadOption {
    name: String,
    value: String,
    advice: &'static str,
}

/// A control of the filter form, with the values that it offers besides none.
pub(super) struct Control {
    pub name: &'static str,
    pub label: &'static str,
    /// A checkbox has one value, with no text.
    pub values: &'static [(&'static str, &'static str)],
    only_on: Option<Tab>,
}

const fn control(
    name: &'static str,
    label: &'static str,
    values: &'static [(&'static str, &'static str)],
) -> Control {
    Control { name, label, values, only_on: None }
}

pub(super) const SPEEDS: &[(&str, &str)] = &[
    ("ultrabullet", "Ultrabullet"),
    ("bullet", "Bullet"),
    ("blitz", "Blitz"),
    ("rapid", "Rapid"),
    ("classical", "Classical"),
    ("correspondence", "Correspondence"),
];

const CLOCKS: &[(&str, &str)] =
    &[("calm", "No time trouble"), ("trouble", "Only time trouble"), ("60", "A minute or more")];

const PHASES: &[(&str, &str)] =
    &[("opening", "Opening"), ("middlegame", "Middlegame"), ("endgame", "Endgame")];

/// The options that can hide a card.
pub(super) const CARD_FILTERS: [&str; 12] = [
    "cause",
    "motif",
    "opening",
    "phase",
    "kind",
    "clock",
    "speed",
    "confirmed",
    "pawns",
    "since",
    "until",
    "slice",
];

const CONTROLS: [Control; 7] = [
    control("phase", "Phase", PHASES),
    control("kind", "Kind", &[("missed", "Missed"), ("punished", "Allowed")]),
    control("clock", "Clock", CLOCKS),
    control("speed", "Speed", SPEEDS),
    control("confirmed", "Confirmed only", &[("on", "")]),
    Control {
        only_on: Some(Tab::Tactics),
        ..control("pawns", "Hide pawn targets", &[("off", "")])
    },
    Control { only_on: Some(Tab::Tactics), ..control("deeper", "Deeper tactics", &[("on", "")]) },
];

impl Control {
    /// The controls of one tab, or of both.
    pub fn all_on(tab: Option<Tab>) -> impl Iterator<Item = &'static Control> {
        CONTROLS.iter().filter(move |control| control.only_on.zip(tab).is_none_or(|(a, b)| a == b))
    }

    pub fn is_checkbox(&self) -> bool {
        self.values.len() == 1
    }
}

/// Names and values, none of them empty.
#[derive(Debug, Clone, Default)]
pub struct Options(Vec<(String, String)>);

impl Options {
    pub fn parse(query: &str) -> Options {
        let mut pairs: Vec<(String, String)> =
            serde_urlencoded::from_str(query).unwrap_or_default();
        pairs.retain(|(_, value)| !value.is_empty());
        Options(pairs)
    }

    /// The value, or an empty text.
    pub fn get(&self, name: &str) -> &str {
        self.0.iter().find(|(own, _)| own == name).map_or("", |(_, value)| value)
    }

    pub fn required(&self, name: &str) -> Result<&str, BadOption> {
        Some(self.get(name)).filter(|value| !value.trim().is_empty()).ok_or_else(|| bad(name, ""))
    }

    /// A value as `T`, or `T`'s default where there is none.
    pub fn read<T: std::str::FromStr + Default>(&self, name: &str) -> Result<T, BadOption> {
        match self.get(name) {
            "" => Ok(T::default()),
            value => value.parse().map_err(|_| bad(name, value)),
        }
    }

    pub(super) fn among(&self, names: &[&'static str]) -> Vec<(&'static str, String)> {
        let given = names.iter().map(|&name| (name, self.get(name).to_owned()));
        given.filter(|(_, value)| !value.is_empty()).collect()
    }

    pub(super) fn without(&self, names: &[&str]) -> Vec<(&str, String)> {
        let kept = self.0.iter().filter(|(name, _)| !names.contains(&name.as_str()));
        kept.map(|(name, value)| (name.as_str(), value.clone())).collect()
    }

    /// Fails if one of these options has none of its values.
    pub(super) fn check<'a>(
        &self,
        offered: impl IntoIterator<Item = (&'a str, &'a [(&'a str, &'a str)])>,
    ) -> Result<(), BadOption> {
        offered.into_iter().try_for_each(|(name, values)| match self.get(name) {
            value if value.is_empty() || values.iter().any(|own| own.0 == value) => Ok(()),
            value => Err(bad(name, value)),
        })
    }

    pub(super) fn order(&self) -> CardOrder {
        if self.get("sort") == "cost" { CardOrder::Cost } else { CardOrder::Date }
    }

    /// The tab whose cards are to be practised, or `None` for both. A cause with no tab is a habit
    /// of the X-ray report, which counts Blunders cards.
    pub(super) fn tab(&self) -> Result<Option<Tab>, BadOption> {
        match self.get("tab") {
            "" => Ok((!self.get("cause").is_empty()).then_some(Tab::Blunders)),
            value => value.parse().map(Some).map_err(|_| bad("tab", value)),
        }
    }

    pub fn game_filter(&self) -> Result<GameFilter, BadOption> {
        Ok(self.filter()?.games)
    }

    pub(super) fn filter(&self) -> Result<CardFilter, BadOption> {
        let mut filter = CardFilter::default();
        for (name, value) in &self.0 {
            narrow(&mut filter, name, value).ok_or_else(|| bad(name, value))?;
        }
        Ok(filter)
    }
}

/// For each of `filters` that is set, what `count` gives without it, as words of `NAME:COUNT`. From
/// these a page says which filter has emptied it.
pub(super) fn counts_without(
    options: &Options,
    filters: &[&'static str],
    count: impl Fn(&Options) -> Result<usize, BadOption>,
) -> Result<String, BadOption> {
    let word = |(name, _): (&str, String)| {
        let others = options.0.iter().filter(|(own, _)| own != name).cloned().collect();
        Ok(format!("{name}:{}", count(&Options(others))?))
    };
    Ok(options.among(filters).into_iter().map(word).collect::<Result<Vec<_>, _>>()?.join(" "))
}

fn bad(name: &str, value: &str) -> BadOption {
    let advice = match name {
        "since" | "until" => ". Give a date with a year of four digits, such as 2025-05-31",
        _ => "",
    };
    BadOption { name: name.to_owned(), value: value.to_owned(), advice }
}

/// Applies one option to `filter`. Returns `None` if its value is invalid. An option that is not a
/// filter is ignored.
pub(super) fn narrow(filter: &mut CardFilter, name: &str, value: &str) -> Option<()> {
    match (name, value) {
        ("kind", "missed" | "punished") => filter.punished = Some(value == "punished"),
        ("clock", "calm" | "trouble") => filter.time_trouble = Some(value == "trouble"),
        ("clock", _) => filter.min_clock = Some(value.parse::<u16>().ok()?.into()),
        ("confirmed", "on") => filter.confirmed = true,
        ("pawns", "off") => filter.hide_pawn_targets = true,
        ("deeper", "on") => filter.depth = Some(u32::MAX),
        ("speed", _) => filter.games.speeds.push(value.parse().ok()?),
        ("since", _) => filter.games.since = Some(value.parse().ok()?),
        ("until", _) => filter.games.until = Some(value.parse().ok()?),
        ("phase", _) => filter.phases.push(value.parse().ok()?),
        ("cause", _) => filter.causes.push(read_cause(value).ok()?),
        ("opening", _) => {
            filter.opening = Some(value.to_owned()).filter(|own| !own.trim().is_empty())
        }
        ("motif", _) => filter.motifs.push(value.parse().ok()?),
        ("slice", _) => filter.slice = Some(value.parse().ok()?),
        ("sort", "date" | "cost") => {}
        ("kind" | "confirmed" | "pawns" | "deeper" | "sort", _) => return None,
        _ => {}
    }
    Some(())
}
