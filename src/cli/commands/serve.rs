//! `koga serve`.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr, TcpListener};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::slice;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;
use strum::IntoEnumIterator;

use super::analyze::{AnalyzeFlags, AnalyzeOutcome};
use super::import::check_inputs;
use super::new_members::{NewMembers, search_settings};
use crate::analysis::Pipeline;
use crate::chess::Site;
use crate::cli::context::{Context, RunChoice, Usage};
use crate::cli::flags;
use crate::cli::flags::engine::{EngineFlags, EngineProgram};
use crate::cli::flags::sites::SiteFlags;
use crate::engine::{EngineSpec, TimeSlice};
use crate::stages::classify::ClassifySettings;
use crate::stages::import::ImportSettings;
use crate::stages::migrate::before_writing;
use crate::stages::{Stop, note};
use crate::store::{self, Dataset, StoreError};
use crate::web::{MemberWork, Reviews, Server, Settings, Token};

const MAX_TOKEN_BYTES: u64 = 4096;

/// Show the dataset in a browser, and review games that are pasted there
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga serve --port 8080 --review-nodes 20000")]
pub struct ServeCommand {
    #[command(flatten)]
    run: RunChoice,
    /// The port, or 0 for any that is free
    #[arg(long, default_value_t = 5642)]
    port: u16,
    /// The address to listen on. Beyond loopback it needs --token-file or --public
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    bind: IpAddr,
    /// Answer only requests with `Authorization: Bearer TOKEN`, except for /health, and take new
    /// members at /api/members
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// Let anyone who can reach the address read the dataset and start reviews
    #[arg(long, conflicts_with = "token_file")]
    public: bool,
    /// Another host name by which the server is reached, such as that of a proxy
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    #[command(flatten, next_help_heading = "Reviews")]
    review: Review,
    #[command(flatten, next_help_heading = "New members")]
    sites: SiteFlags,
}

#[derive(Debug, clap::Args)]
struct Review {
    /// Take no uploads and offer no reviews, and judge the moves that players try by the board alone
    #[arg(long)]
    no_review: bool,
    /// Nodes a position in a review's first pass [default: 6000]
    #[arg(long, value_name = "N")]
    review_nodes: Option<u64>,
    /// Nodes for each of the three searches that a move may get when a player tries it
    #[arg(long, value_name = "N", default_value = "200000")]
    guess_nodes: NonZeroU64,
    /// The milliseconds of every 100 in which the engine may search
    #[arg(long, value_name = "MS", default_value_t = 80)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(TimeSlice::TICK_MILLIS)))]
    review_slice: u32,
    /// How many games may wait for a review
    #[arg(long, value_name = "N", default_value_t = 16)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=100))]
    review_queue: u8,
    /// Replace an engine that takes longer than this to answer [default: scaled to its speed]
    #[arg(long, value_name = "TIME", value_parser = flags::duration)]
    engine_timeout: Option<Duration>,
    #[command(flatten)]
    engine: EngineProgram,
    #[command(flatten)]
    engine_flags: EngineFlags,
}

impl ServeCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let token = self.token_file.as_deref().map(read_token).transpose()?;
        if !self.bind.to_canonical().is_loopback() && token.is_none() && !self.public {
            let why = "lets other machines in; give --token-file FILE, or --public if anyone may read the dataset";
            return Err(Usage(format!("--bind {} {why}", self.bind)).into());
        }
        match Dataset::open(&context.dataset) {
            Ok(dataset) => drop(self.run.open_unless_default(&dataset)?),
            Err(StoreError::NoDataset(_)) if token.is_some() => {
                note("There is no dataset yet. The first new member makes one.");
            }
            Err(error @ StoreError::NoDataset(_)) if !self.review.no_review => {
                note(&format!("{error}. Until then, only reviews work."));
            }
            Err(error) => return Err(error.into()),
        }
        let members = token.is_some().then(|| self.member_work(&context.dataset)).transpose()?;
        let reviews = self.review.resolve()?;
        let address = SocketAddr::new(self.bind, self.port);
        let listener = TcpListener::bind(address).map_err(|error| {
            Usage(format!("cannot listen on {address}: {error}; see --port and --bind"))
        })?;
        let (dataset, run) = (context.dataset.clone(), self.run.name().clone());
        let settings = Settings { dataset, run, hosts: self.allow_host, reviews, token, members };
        let (stop, server) = (Stop::on_signals()?, Server::new(listener, settings)?);
        let url = server.url();
        context.print(format!("Serving at {url} until Ctrl-C."), || json!({"url": url}))?;
        server.run(&stop)
    }

    /// What `koga run ACCOUNT` does, with this server's engine and run.
    fn member_work(&self, folder: &Path) -> Result<MemberWork> {
        let clients = Site::iter().map(|site| Ok((site, self.sites.client(site)?)));
        let clients = clients.collect::<Result<BTreeMap<_, _>>>()?;
        let Review { engine, engine_flags, engine_timeout, .. } = &self.review;
        let flags = AnalyzeFlags::of_engine(engine.clone(), engine_flags.clone(), *engine_timeout);
        let classification =
            ClassifySettings { name: self.run.name().clone(), ..ClassifySettings::default() };
        let folder = folder.to_owned();
        Ok(Box::new(move |account, limit, stop, on_step| {
            let dataset = before_writing(store::open_or_create(&folder)?)?;
            let job = NewMembers {
                accounts: slice::from_ref(account),
                clients: &clients,
                limit,
                reading: &ImportSettings::default(),
                search: Some(&search_settings(&flags, Some(&dataset))?),
                classification: &classification,
            };
            let mut outcome = job.run(&dataset, stop, on_step)?;
            check_inputs(&outcome.imported)?;
            outcome.analysed.as_ref().map_or(Ok(()), AnalyzeOutcome::check_engine)?;
            Ok(outcome
                .members
                .pop()
                .map_or(Ok(0), |member| member.error.map_or(Ok(member.cards), Err)))
        }))
    }
}

fn read_token(path: &Path) -> Result<Token, Usage> {
    let token = Token::new(&flags::read_text(path, MAX_TOKEN_BYTES)?);
    token.map_err(|why| Usage(format!("{}: {why}", path.display())))
}

impl Review {
    fn resolve(self) -> Result<Option<Reviews>> {
        let mut pipeline = Pipeline::load("review")?;
        if let Some(nodes) = self.review_nodes {
            pipeline = pipeline.with_nodes(nodes)?;
        }
        let search = self.engine_flags.apply_to(pipeline)?;
        let slice = TimeSlice::of_millis(self.review_slice);
        Ok((!self.no_review).then(|| {
            let engine = self.engine.spec(&search).map(|spec| EngineSpec {
                slice,
                timeout: self.engine_timeout,
                ..spec
            });
            Reviews {
                pipeline: search.pipeline,
                engine,
                queue: self.review_queue.into(),
                guess_nodes: self.guess_nodes,
            }
        }))
    }
}
