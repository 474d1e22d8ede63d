//! The routes, and starting and stopping the server.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use axum::extract::DefaultBodyLimit;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::routing::{get, post};
use axum::{Router, middleware};
use tokio::runtime::{Builder, Runtime};

use super::app::App;
use super::guard::{Guard, guard};
use super::guesses::{self, Guesser};
use super::members::{MemberJobs, MemberWork};
use super::problem::Problem;
use super::reviewer::Reviewer;
use super::tables::ReviewTables;
use super::{Token, api, connections, dataset_pages as pages, monitoring, table_pages, upload};
use crate::analysis::Pipeline;
use crate::engine::{EngineError, EngineSpec};
use crate::judge::Tab;
use crate::pages::{SCRIPT, STYLE};
use crate::stages::{Stop, note};
use crate::store::RunName;

/// How long a connection may stay open without a whole request, or with an answer unread.
const IDLE_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Settings {
    pub dataset: PathBuf,
    pub run: RunName,
    /// The names that the server answers to, besides `localhost` and addresses.
    pub hosts: Vec<String>,
    pub reviews: Option<Reviews>,
    /// What every request but that for `/health` must show.
    pub token: Option<Token>,
    /// `None` where the server takes no new members.
    pub members: Option<MemberWork>,
}

pub struct Reviews {
    pub pipeline: Pipeline,
    pub engine: Result<EngineSpec, EngineError>,
    /// The games that may wait.
    pub queue: usize,
    /// For each search of a move that a player tries out.
    pub guess_nodes: NonZeroU64,
}

pub struct Server {
    /// It runs on the caller's thread, which therefore outlives any engine that it starts.
    runtime: Runtime,
    listener: TcpListener,
    address: SocketAddr,
    router: Router,
    app: Arc<App>,
    reviewer: Option<Reviewer>,
    member_work: Option<MemberWork>,
}

impl Server {
    pub fn new(listener: TcpListener, settings: Settings) -> Result<Server> {
        let runtime = Builder::new_current_thread().enable_all().build()?;
        let (mut reviewer, mut tables) = (None, Err("Reviews are switched off on this server."));
        let mut guesser = None;
        if let Some(Reviews { pipeline, engine, queue, guess_nodes }) = settings.reviews {
            match engine.and_then(|spec| runtime.block_on(Reviewer::new(spec, pipeline))) {
                Ok(ready) => {
                    guesser = Some(Guesser::new(ready.second_worker(), guess_nodes));
                    (reviewer, tables) = (Some(ready), Ok(ReviewTables::new(queue)));
                }
                Err(
                    error @ (EngineError::UnknownOption { .. } | EngineError::OptionValue { .. }),
                ) => {
                    return Err(error.into());
                }
                Err(error) => {
                    note(&format!("Reviews are off: {error}"));
                    tables = Err("This server has no chess engine, so it cannot review games.");
                }
            }
        }
        let address = listener.local_addr()?;
        let members = settings.members.is_some().then(MemberJobs::default);
        let app =
            Arc::new(App { guesser, members, ..App::new(settings.dataset, settings.run, tables) });
        let rules = Arc::new(Guard::new(address.ip(), &settings.hosts, settings.token));
        let router =
            routes().with_state(app.clone()).layer(middleware::from_fn_with_state(rules, guard));
        Ok(Server {
            runtime,
            listener,
            address,
            router,
            app,
            reviewer,
            member_work: settings.members,
        })
    }

    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(Ipv4Addr::LOCALHOST.into());
        }
        format!("http://{address}/")
    }

    /// Serves until the user asks for a stop.
    pub fn run(self, stop: &Stop) -> Result<()> {
        let Server { runtime, listener, router, app, reviewer, member_work, .. } = self;
        listener.set_nonblocking(true)?;
        let members = member_work.map(|work| {
            let (app, stop) = (app.clone(), stop.clone());
            thread::spawn(move || app.members.iter().for_each(|jobs| jobs.work_off(&work, &stop)))
        });
        let served = runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            let stopped = async {
                while !stop.is_requested() {
                    tokio::time::sleep(Stop::POLL).await;
                }
            };
            let reviews = async { reviewer?.run(&app).await };
            tokio::select! {
                never = connections::serve(listener, router, IDLE_TIMEOUT) => match never {},
                Some(never) = reviews => match never {},
                () = stopped => anyhow::Ok(()),
            }
        });
        runtime.shutdown_background();
        // A job that is under way saves its work and ends its engines.
        if let Some(members) = members.filter(|_| stop.is_requested()) {
            drop(members.join());
        }
        served
    }
}

fn routes() -> Router<Arc<App>> {
    let asset =
        |kind: &'static str, text: &'static str| get(async move || ([(CONTENT_TYPE, kind)], text));
    Router::new()
        .route("/", get(pages::players))
        .route("/blunders", get(|app, query| pages::tab(app, query, Tab::Blunders)))
        .route("/tactics", get(|app, query| pages::tab(app, query, Tab::Tactics)))
        .route("/practice", get(pages::practice))
        .route("/homework.html", get(pages::homework_sheet))
        .route("/homework.pgn", get(pages::homework_study))
        .route("/card/{id}", get(pages::card))
        .route("/xray", get(pages::xray))
        .route("/group", get(pages::group))
        .route("/mix", get(pages::mix))
        .route("/games", get(pages::games))
        .route("/game/{id}", get(pages::game))
        .route("/game/{id}/why/{ply}", get(pages::why))
        .route("/moves", post(guesses::moves))
        .route("/guess", post(guesses::guess))
        .route("/table", get(table_pages::lobby))
        .route("/table/{name}", get(table_pages::table).post(table_pages::submit))
        .route("/table/{name}/state", get(table_pages::state))
        .route("/table/{name}/why/{ply}", get(table_pages::why))
        .route("/health", get(monitoring::health))
        .route("/metrics", get(monitoring::metrics))
        .merge(api::routes())
        .route("/koga.css", asset("text/css; charset=utf-8", STYLE))
        .route("/koga.js", asset("text/javascript; charset=utf-8", SCRIPT))
        .fallback(async || Problem::new(StatusCode::NOT_FOUND, "There is no such page."))
        .layer(DefaultBodyLimit::max(upload::MAX_BYTES))
}
