//! The parameters of a request to the API. Unlike a page, it refuses one that it does not know.

use std::str::FromStr;

use anyhow::Result;
use thiserror::Error;

use crate::filter::GameFilter;
use crate::ingest::NAME_BYTES;
use crate::store::FeedCursor;
use crate::user_input;

/// The most items on one page.
const MAX_LIMIT: usize = 5000;

#[derive(Debug, Error)]
#[error("{0}; /api/openapi.json describes the parameters")]
pub struct BadQuery(pub String);

pub struct Query {
    given: Vec<(String, String)>,
    /// The names that the route has asked for.
    known: Vec<&'static str>,
}

impl Query {
    pub fn parse(text: &str) -> Result<Query, BadQuery> {
        let given: Vec<(String, String)> =
            serde_urlencoded::from_str(text).map_err(|error| BadQuery(error.to_string()))?;
        if given.iter().any(|(name, value)| name.len().max(value.len()) > NAME_BYTES) {
            return Err(BadQuery(format!("a parameter may have {} KiB at most", NAME_BYTES >> 10)));
        }
        Ok(Query { given, known: Vec::new() })
    }

    pub fn optional<T: FromStr>(&mut self, name: &'static str) -> Result<Option<T>, BadQuery> {
        self.read(name, str::parse)
    }

    /// Parses an optional parameter, whose value must pass `is_valid`.
    pub fn optional_if<T: FromStr>(
        &mut self,
        name: &'static str,
        is_valid: impl Fn(&T) -> bool,
    ) -> Result<Option<T>, BadQuery> {
        self.read(name, |text| text.parse().ok().filter(&is_valid).ok_or(()))
    }

    /// Reads an optional parameter with `reader`.
    pub fn read<T, E>(
        &mut self,
        name: &'static str,
        reader: impl Fn(&str) -> Result<T, E>,
    ) -> Result<Option<T>, BadQuery> {
        match self.filled_values(name)?[..] {
            [] => Ok(None),
            [text] => reader(text).map(Some).map_err(|_| bad(name, text)),
            _ => Err(BadQuery(format!("`{name}` is given more than once"))),
        }
    }

    /// The one parameter that may be empty, since a consumer with no cards has the empty cursor.
    pub fn cursor(&mut self, name: &'static str) -> Result<FeedCursor, BadQuery> {
        match self.values(name)[..] {
            [""] => Ok(FeedCursor::default()),
            _ => Ok(self.optional(name)?.unwrap_or_default()),
        }
    }

    pub fn required<T: FromStr>(&mut self, name: &'static str) -> Result<T, BadQuery> {
        self.optional(name)?.ok_or_else(|| BadQuery(format!("`{name}` is missing")))
    }

    pub fn flag(&mut self, name: &'static str) -> Result<bool, BadQuery> {
        Ok(self.optional(name)?.unwrap_or_default())
    }

    /// Values with commas between them, or under the same name again.
    pub fn list<T: FromStr>(&mut self, name: &'static str) -> Result<Vec<T>, BadQuery> {
        let texts = self.filled_values(name)?.into_iter().flat_map(|text| text.split(','));
        texts.map(|text| text.parse().map_err(|_| bad(name, text))).collect()
    }

    pub fn limit(&mut self, default: usize) -> Result<usize, BadQuery> {
        Ok(self.optional_if("limit", |limit| (1..=MAX_LIMIT).contains(limit))?.unwrap_or(default))
    }

    /// The filter of the commands' `--speed`, `--since` and `--until`.
    pub fn games(&mut self) -> Result<GameFilter, BadQuery> {
        Ok(GameFilter {
            speeds: self.list("speed")?,
            since: self.read("since", user_input::date)?,
            until: self.read("until", user_input::date)?,
            ..GameFilter::default()
        })
    }

    /// A route calls this once it has asked for all its parameters.
    pub fn refuse_others(&self) -> Result<(), BadQuery> {
        let other = self.given.iter().find(|(name, _)| !self.known.contains(&name.as_str()));
        other.map_or(Ok(()), |(name, _)| Err(BadQuery(format!("there is no parameter `{name}`"))))
    }

    /// The address of the next page: the same request, with another value for one parameter.
    pub fn next_page(&self, path: &str, name: &str, value: &str) -> Result<String> {
        let kept = self.given.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let pairs = Vec::from_iter(kept.filter(|pair| pair.0 != name).chain([(name, value)]));
        Ok(format!("{path}?{}", serde_urlencoded::to_string(pairs)?))
    }

    /// An empty value is refused, or a site that has lost a member's name would get everyone's cards.
    fn filled_values(&mut self, name: &'static str) -> Result<Vec<&str>, BadQuery> {
        let values = self.values(name);
        if values.iter().any(|value| value.trim().is_empty()) {
            return Err(BadQuery(format!("`{name}` is empty; give it a value, or leave it out")));
        }
        Ok(values)
    }

    fn values(&mut self, name: &'static str) -> Vec<&str> {
        self.known.push(name);
        self.given.iter().filter(|(own, _)| own == name).map(|(_, value)| value.as_str()).collect()
    }
}

fn bad(name: &str, value: &str) -> BadQuery {
    BadQuery(format!("`{value}` is not a valid `{name}`"))
}
