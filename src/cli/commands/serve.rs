//! `koga serve`.

use std::net::{IpAddr, SocketAddr, TcpListener};
use std::num::NonZeroU64;
use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use crate::analysis::Pipeline;
use crate::cli::context::{Context, RunChoice, Usage};
use crate::cli::flags;
use crate::cli::flags::engine::{EngineFlags, EngineProgram};
use crate::engine::{EngineSpec, TimeSlice};
use crate::stages::{Stop, note};
use crate::store::{Dataset, StoreError};
use crate::web::{Reviews, Server, Settings};

/// Show the dataset in a browser, and review games that are pasted there
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  koga serve --port 8080 --review-nodes 20000")]
pub struct ServeCommand {
    #[command(flatten)]
    run: RunChoice,
    /// The port, or 0 for any that is free
    #[arg(long, default_value_t = 5642)]
    port: u16,
    /// The address to listen on. Anyone who can reach it can read the dataset and start reviews
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1")]
    bind: IpAddr,
    /// Another host name by which the server is reached, such as that of a proxy
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    #[command(flatten, next_help_heading = "Reviews")]
    review: Review,
}

#[derive(Debug, clap::Args)]
struct Review {
    /// Start no engine: offer no reviews, and judge the moves that players try by the board alone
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
        match Dataset::open(&context.dataset) {
            Ok(dataset) => drop(self.run.open_unless_default(&dataset)?),
            Err(error @ StoreError::NoDataset(_)) if !self.review.no_review => {
                note(&format!("{error}. Until then, only reviews work."));
            }
            Err(error) => return Err(error.into()),
        }
        let reviews = self.review.resolve()?;
        let address = SocketAddr::new(self.bind, self.port);
        let listener = TcpListener::bind(address).map_err(|error| {
            Usage(format!("cannot listen on {address}: {error}; see --port and --bind"))
        })?;
        let (dataset, run) = (context.dataset.clone(), self.run.name().clone());
        let settings = Settings { dataset, run, hosts: self.allow_host, reviews };
        let (stop, server) = (Stop::on_signals()?, Server::new(listener, settings)?);
        if !self.bind.is_loopback() {
            note("Other machines can reach this server, and it asks for no password.");
        }
        let url = server.url();
        context.print(format!("Serving at {url} until Ctrl-C."), || json!({"url": url}))?;
        server.run(&stop)
    }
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
