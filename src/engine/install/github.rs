//! Stockfish's releases, through GitHub's REST API.

use std::fmt::Display;
use std::io::{self, Read};
use std::str::FromStr;
use std::time::Duration;

use chrono::Utc;
use serde::Deserialize;
use ureq::http::Response;
use ureq::{Agent, Body};

use super::archive::MAX_BYTES;
use super::candidate::unnamed_file;
use super::{Archive, InstallError, Platform};
use crate::http::{Address, ProxyError, agent_config, header};
use crate::words::span;

pub const GITHUB_API: &str = "https://api.github.com";
const RELEASES: &str = "/repos/official-stockfish/Stockfish/releases";
/// A download is redirected to another host, and so is a request about a renamed repository.
const MAX_REDIRECTS: u32 = 5;

/// The git tag of a release, such as `sf_17.1`.
#[derive(Debug, Clone)]
pub struct ReleaseTag(String);

impl FromStr for ReleaseTag {
    type Err = &'static str;

    /// Takes a tag, or a bare version such as `17.1`.
    fn from_str(text: &str) -> Result<ReleaseTag, Self::Err> {
        let is_plain = text.chars().all(|c| c.is_ascii_alphanumeric() || "._-".contains(c));
        match text.chars().next() {
            Some('0'..='9') if is_plain => Ok(ReleaseTag(format!("sf_{text}"))),
            Some('a'..='z') if is_plain => Ok(ReleaseTag(text.to_owned())),
            _ => Err("give a version such as 17.1, or a release's tag such as sf_17.1"),
        }
    }
}

#[derive(Debug, Deserialize)]
pub struct Release {
    #[serde(rename = "tag_name")]
    pub tag: String,
    assets: Vec<Asset>,
}

/// One file of a release.
#[derive(Debug, Deserialize)]
pub struct Asset {
    pub name: String,
    /// In bytes.
    pub size: u64,
    /// GitHub has none for a file uploaded before June 2025, which means Stockfish 17.1 and older.
    pub digest: Option<String>,
    /// Unlike the API's own address for the file, this one has no rate limit.
    browser_download_url: String,
}

impl Release {
    pub fn best_build(&self, platform: &Platform) -> Result<&Asset, InstallError> {
        let named = |name: &String| self.assets.iter().find(|asset| asset.name == *name);
        platform.archive_names().iter().find_map(named).ok_or_else(|| InstallError::NoBuild {
            tag: self.tag.clone(),
            platform: platform.to_string(),
        })
    }
}

pub struct GitHub {
    address: Address,
    agent: Agent,
}

impl GitHub {
    /// What is downloaded will be run, so every request is over HTTPS unless `address` is on loopback.
    pub fn new(address: Address) -> Result<GitHub, ProxyError> {
        let config = agent_config(&address, None)?
            .https_only(!address.is_loopback())
            .max_redirects(MAX_REDIRECTS);
        Ok(GitHub { agent: config.build().new_agent(), address })
    }

    /// The release with this tag, or else the latest that is not a development build.
    pub fn release(&self, tag: Option<&ReleaseTag>) -> Result<Release, InstallError> {
        let url = self.address.url(&match tag {
            Some(ReleaseTag(tag)) => format!("{RELEASES}/tags/{tag}"),
            None => format!("{RELEASES}/latest"),
        });
        let response = self.get(&url, "application/vnd.github+json")?;
        if let (404, Some(ReleaseTag(tag))) = (response.status().as_u16(), tag) {
            return Err(InstallError::NoRelease { tag: tag.clone() });
        }
        let json = body_of(response, &url)?.read_to_vec().map_err(|cause| failed(&url, cause))?;
        serde_json::from_slice(&json)
            .map_err(|cause| failed(&url, format!("the answer is not a release ({cause})")))
    }

    /// Downloads an archive, and checks its size and, if GitHub gives one, its digest.
    pub fn download(&self, asset: &Asset) -> Result<Archive, InstallError> {
        let (url, name) = (&asset.browser_download_url, asset.name.clone());
        let digest = asset.digest.as_deref().map(str::parse).transpose();
        let digest =
            digest.map_err(|why| failed(url, format!("its digest is malformed ({why})")))?;
        if asset.size > MAX_BYTES {
            return Err(failed(url, "it has more than 1 GB"));
        }
        let mut file = unnamed_file()?;
        let body = body_of(self.get(url, "application/octet-stream")?, url)?;
        let received = io::copy(&mut body.into_reader().take(asset.size + 1), &mut file)
            .map_err(|cause| failed(url, format!("the download broke off ({cause})")))?;
        if received != asset.size {
            return Err(InstallError::WrongSize { name, received, expected: asset.size });
        }
        let archive = Archive::new(name, file)?;
        if let Some(digest) = digest {
            archive.check(&digest, "GitHub")?;
        }
        Ok(archive)
    }

    fn get(&self, url: &str, accept: &str) -> Result<Response<Body>, InstallError> {
        self.agent.get(url).header("accept", accept).call().map_err(|cause| failed(url, cause))
    }
}

/// The body of a successful answer.
fn body_of(response: Response<Body>, url: &str) -> Result<Body, InstallError> {
    match (response.status().as_u16(), rate_limit_wait(&response)) {
        (200, _) => Ok(response.into_body()),
        (403 | 429, Some(wait)) => {
            Err(InstallError::RateLimited { when: format!("in {}", span(wait)) })
        }
        (429, None) => Err(InstallError::RateLimited { when: "in a few minutes".to_owned() }),
        _ => Err(failed(url, format!("the answer was {}", response.status()))),
    }
}

/// How long GitHub asks us to wait. Its limit on bursts gives the seconds, and its limit of 60
/// requests an hour gives the time at which it starts over.
fn rate_limit_wait(response: &Response<Body>) -> Option<Duration> {
    let number = |name| header(response, name)?.parse::<u32>().ok().map(i64::from);
    let reset = number("x-ratelimit-reset").filter(|_| number("x-ratelimit-remaining") == Some(0));
    let seconds = number("retry-after").or(reset.map(|time| time - Utc::now().timestamp()))?;
    Some(Duration::from_secs(seconds.max(1).unsigned_abs()))
}

fn failed(url: &str, cause: impl Display) -> InstallError {
    InstallError::Request { url: url.to_owned(), cause: cause.to_string() }
}
