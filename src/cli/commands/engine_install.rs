//! `koga engine install`.

use std::env;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::analysis::check_up;
use crate::cli::context::{Context, Usage};

use crate::engine::EngineSpec;
use crate::engine::install::{
    Archive, Candidate, GITHUB_API, GitHub, InstallError, Platform, ReleaseTag,
};
use crate::http::Address;
use crate::sha256::Sha256;
use crate::stages::{Stop, note};

const TRIAL_HASH_MB: u32 = 16;

/// Install the official Stockfish for this system and processor
///
/// The engine is checked against its digest and tried before it replaces the one installed before.
/// It is kept as koga/stockfish in XDG_DATA_HOME, which is ~/.local/share unless it is set. koga
/// then uses it unless --engine or KOGA_ENGINE names another.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  koga engine install\n  \
    koga engine install --release 17.1\n  \
    koga engine install --archive stockfish-linux-x86-64-universal.tar.gz")]
pub struct EngineInstallArgs {
    /// The version to download, such as 17.1 [default: the latest]
    #[arg(long, value_name = "VERSION", conflicts_with = "archive")]
    release: Option<ReleaseTag>,
    /// Take the engine from this .tar or .tar.gz file of a release, and use no network
    #[arg(long, value_name = "FILE")]
    archive: Option<PathBuf>,
    /// Refuse the archive, downloaded or given, unless it has this SHA-256
    #[arg(long, value_name = "DIGEST")]
    sha256: Option<Sha256>,
    /// The address of GitHub's API, or of a mirror of it
    #[arg(long, value_name = "URL", env = "KOGA_GITHUB_URL", default_value = GITHUB_API, value_parser = secure_address)]
    base_url: Address,
}

impl EngineInstallArgs {
    pub fn run(self, context: &Context) -> Result<()> {
        let (archive, release, github_has_digest) = match &self.archive {
            Some(path) => (Archive::open(path)?, None, false),
            None => {
                let github =
                    GitHub::new(self.base_url).map_err(|error| Usage(error.to_string()))?;
                let release = github.release(self.release.as_ref())?;
                let asset = release.best_build(&Platform::current())?;
                let megabytes = asset.size.div_ceil(1_000_000);
                note(&format!("Downloading {} of {} ({megabytes} MB).", asset.name, release.tag));
                (github.download(asset)?, Some(release.tag.clone()), asset.digest.is_some())
            }
        };
        if let Some(expected) = &self.sha256 {
            archive.check(expected, "--sha256")?;
        }
        let is_verified = github_has_digest || self.sha256.is_some();
        if !is_verified {
            note(&format!(
                "There is no digest to check {} against; give one in --sha256 if you have it. \
                 Its SHA-256 is {}.",
                archive.name, archive.sha256
            ));
        }

        let (name, path) = try_and_install(&archive)?;
        if env::var_os("KOGA_ENGINE").is_some_and(|named| !named.is_empty() && named != path) {
            note("KOGA_ENGINE names another engine, which koga will use until you unset it.");
        }
        context.print(format_args!("Installed {name} as {}.", path.display()), || {
            json!({
                "name": name,
                "path": path.to_string_lossy(),
                "release": release,
                "archive": archive.name,
                "sha256": archive.sha256.to_string(),
                "verified": is_verified,
            })
        })
    }
}

/// Installs the archive's engine if it starts and searches. Returns its name and its path.
fn try_and_install(archive: &Archive) -> Result<(String, PathBuf)> {
    // From here on there is a file to delete, so a signal must not simply end the process.
    let stop = Stop::on_signals()?;
    let candidate = Candidate::unpack(archive)?;
    let spec = EngineSpec::new(candidate.path().to_owned());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let trial = runtime.block_on(check_up(&spec, TRIAL_HASH_MB));
    if stop.is_requested() {
        return Err(InstallError::Interrupted.into());
    }
    let engine = trial.map_err(|error| InstallError::DoesNotRun {
        name: archive.name.clone(),
        cause: error.to_string(),
    })?;
    Ok((engine.name, candidate.install()?))
}

fn secure_address(text: &str) -> Result<Address, &'static str> {
    let address: Address = text.parse()?;
    let why = "a program is not downloaded over plain HTTP, except from this machine; use https";
    address.is_private().then_some(address).ok_or(why)
}
