//! Makes requests to one site, one at a time, and waits after an HTTP 429.

use std::thread;
use std::time::Duration;

use chrono::{DateTime, Utc};
use ureq::http::{HeaderValue, Response};
use ureq::{Agent, Body};

use super::event::Listener;
use super::{FetchError, FetchEvent, Site, Turn, Turns};
use crate::http::{Address, ProxyError, agent_config, header};

const REDIRECTS: usize = 5;
/// How many 429s one request may get.
const REFUSALS: usize = 3;
/// If a site asks for a longer wait, the fetch gives up on it and makes no further request.
const LONGEST_WAIT: Duration = Duration::from_secs(600);
const DAY: Duration = Duration::from_secs(86_400);

/// A Lichess API token. It has no `Debug` and no `Display`, so that it cannot be printed.
#[derive(Clone)]
pub struct Token(HeaderValue);

impl Token {
    /// `None` if `text` is not one word of ASCII.
    pub fn new(text: &str) -> Option<Token> {
        let mut value = HeaderValue::from_str(&format!("Bearer {text}")).ok()?;
        value.set_sensitive(true);
        text.bytes().all(|byte| byte.is_ascii_graphic()).then_some(Token(value))
    }
}

#[derive(Clone)]
pub struct Client {
    site: Site,
    address: Address,
    token: Option<Token>,
    agent: Agent,
}

/// The requests of one fetch.
pub struct Requests<'a> {
    pub client: &'a Client,
    pub turns: &'a dyn Turns,
    pub listener: Listener<'a>,
}

impl Client {
    /// `contact` is printable ASCII. The token goes to `address` and nowhere else.
    pub fn new(
        site: Site,
        address: Address,
        contact: Option<&str>,
        token: Option<Token>,
    ) -> Result<Self, ProxyError> {
        let agent = agent_config(&address, contact)?.build().new_agent();
        Ok(Client { site, address, token, agent })
    }

    pub fn site(&self) -> Site {
        self.site
    }

    fn send(&self, url: &str, headers: &[(&str, &str)]) -> Result<Response<Body>, FetchError> {
        let mut request = self.agent.get(url);
        for &(name, value) in headers {
            request = request.header(name, value);
        }
        if let Some(Token(value)) = &self.token {
            request = request.header("authorization", value);
        }
        request.call().map_err(|error| FetchError::Unreachable {
            origin: self.address.origin().to_owned(),
            cause: error.into_io().to_string(),
        })
    }

    fn advice(&self) -> &'static str {
        match (self.site, &self.token) {
            (Site::Lichess, Some(_)) => "renew LICHESS_TOKEN, or unset it",
            (Site::Lichess, None) => "give --contact, or a token in LICHESS_TOKEN",
            (Site::Chesscom, _) => "it wants an e-mail address or a user name in --contact",
        }
    }
}

impl Requests<'_> {
    /// The answer for `path`, after any waits and redirects. Keep the turn until it is read.
    pub(super) fn get(
        &self,
        path: &str,
        headers: &[(&str, &str)],
    ) -> Result<(Turn, Response<Body>), FetchError> {
        let Client { site, address, .. } = self.client;
        let (mut url, mut redirects, mut refusals) = (address.url(path), 0, 0);
        while refusals < REFUSALS {
            let turn = self.turn()?;
            let response = self.client.send(&url, headers)?;
            match response.status().as_u16() {
                429 => {
                    let (asked, now) = (header(&response, "retry-after"), Utc::now());
                    self.turns.pause_until(now + pause(*site, asked, now))?;
                    refusals += 1;
                }
                301 | 302 | 303 | 307 | 308 => {
                    let next = header(&response, "location").and_then(|to| address.follow(to));
                    url = next.filter(|_| redirects < REDIRECTS).ok_or_else(|| {
                        let why = "the site redirects to another host, or in a circle";
                        FetchError::BadAnswer(format!("{why}; koga asks only {}", address.origin()))
                    })?;
                    redirects += 1;
                }
                status @ (401 | 403) => {
                    return Err(FetchError::Refused { status, advice: self.client.advice() });
                }
                _ => return Ok((turn, response)),
            }
        }
        Err(FetchError::RateLimited)
    }

    /// The next turn that no pause covers.
    fn turn(&self) -> Result<Turn, FetchError> {
        loop {
            let turn = self.turns.take()?;
            let left = self.turns.paused_until().and_then(|end| (end - Utc::now()).to_std().ok());
            // No pause is longer than a day, unless the clock was set back.
            let Some(left) = left.filter(|&left| left <= DAY) else { return Ok(turn) };
            drop(turn);
            if left > LONGEST_WAIT {
                return Err(FetchError::RateLimited);
            }
            let whole_seconds = Duration::from_secs_f64(left.as_secs_f64().ceil());
            (self.listener)(FetchEvent::Waiting(whole_seconds));
            thread::sleep(left);
        }
    }
}

/// How long to wait after a 429 with this `Retry-After`. Lichess asks for a full minute.
fn pause(site: Site, retry_after: Option<&str>, now: DateTime<Utc>) -> Duration {
    let until = |date| (DateTime::parse_from_rfc2822(date).ok()?.to_utc() - now).to_std().ok();
    let asked =
        retry_after.and_then(|text| text.parse().ok().map(Duration::from_secs).or(until(text)));
    let (least, usual) = match site {
        Site::Lichess => (60, 60),
        Site::Chesscom => (1, 10),
    };
    asked.unwrap_or(Duration::from_secs(usual)).clamp(Duration::from_secs(least), DAY)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pause_is_what_the_site_asks_and_a_minute_at_least_on_lichess() {
        let now = "2025-03-01T12:00:00Z".parse().unwrap();
        for (retry_after, lichess, chesscom) in [
            (None, 60, 10),
            (Some("0"), 60, 1),
            (Some("90"), 90, 90),
            (Some("soon"), 60, 10),
            (Some("Sat, 01 Mar 2025 12:02:00 GMT"), 120, 120),
            (Some("Sat, 01 Mar 2025 11:00:00 GMT"), 60, 10),
            (Some("18446744073709551615"), 86_400, 86_400),
        ] {
            let seconds = |site| pause(site, retry_after, now).as_secs();
            assert_eq!((seconds(Site::Lichess), seconds(Site::Chesscom)), (lichess, chesscom));
        }
    }
}
