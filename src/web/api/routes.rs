//! What each route of the API answers.

use std::sync::Arc;
use std::thread;

use anyhow::Result;
use axum::extract::{Path, RawQuery, State};
use axum::http::StatusCode;
use axum::http::header::RETRY_AFTER;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json as JsonBody, Router};
use serde_json::{Value as Json, json};
use thiserror::Error;

use super::description::description;
use super::members;
use super::query::{BadQuery, Query};
use crate::chess::GameId;
use crate::filter::GameFilter;
use crate::report::{
    CardFilter, CardList, CardOrder, Explanation, GameReview, Index, NotFound, XRay, read_cause,
};
use crate::stages::Stop;
use crate::store::{Dataset, Feed, FeedCursor, FeedError, Row, Run, RunName, Runs};
use crate::user_input;
use crate::web::app::{App, AppState};
use crate::web::problem::Problem;
use crate::web::threads::PAGES;

const CARDS_A_PAGE: usize = 100;
const CHANGES_A_PAGE: usize = 1000;
/// How often a request for changes looks whether a writer has finished, before it answers 503.
const LOOKS: usize = 10;

#[derive(Debug, Error)]
#[error("the dataset has no run `{0}` yet; `koga classify` makes one")]
struct NoRun(RunName);

pub fn routes() -> Router<Arc<App>> {
    let described = || get(async || respond(description()));
    let unknown = || {
        let why = "there is no such route; /api/openapi.json lists them";
        get(async move || failure(StatusCode::NOT_FOUND, why))
    };
    Router::new()
        .route("/api", described())
        .route("/api/", described())
        .route("/api/openapi.json", described())
        .route("/api/cards", get(|app, query| answer(app, query, cards)))
        .route("/api/changes", get(|app, query| answer(app, query, changes)))
        .route("/api/members", post(members::submit))
        .route("/api/members/{account}", get(members::job))
        .route("/api/xray", get(|app, query| answer(app, query, xray)))
        .route(
            "/api/game/{id}",
            get(|app, Path(id), query| answer(app, query, |request| game(request, id))),
        )
        .route(
            "/api/game/{id}/why/{ply}",
            get(|app, Path(address), query| answer(app, query, |request| why(request, address))),
        )
        .route("/api/{*other}", unknown())
}

struct Request {
    app: Arc<App>,
    dataset: Dataset,
    run: Run,
    query: Query,
}

impl Request {
    fn index(&self) -> Result<Index> {
        self.app.index(&self.dataset, &self.run)
    }
}

/// Every report says what its run covers.
fn report(index: &Index, mut json: Json) -> Result<Json> {
    json["coverage"] = json!(index.coverage()?);
    Ok(json)
}

/// Answers on a thread of its own, so that reading files holds up no other request.
async fn answer(
    State(app): AppState,
    RawQuery(query): RawQuery,
    route: impl FnOnce(Request) -> Result<Json> + Send + 'static,
) -> Response {
    let work = move || {
        let query = Query::parse(&query.unwrap_or_default())?;
        let dataset = Dataset::open(&app.dataset)?;
        let run = Runs(&dataset).open(&app.run)?.ok_or_else(|| NoRun(app.run.clone()))?;
        route(Request { app, dataset, run, query })
    };
    let answered = PAGES.run(|| respond(work())).await;
    answered.unwrap_or_else(|error| respond(Err(error.into())))
}

fn respond(outcome: Result<Json>) -> Response {
    let error = match outcome {
        Ok(json) => return JsonBody(json).into_response(),
        Err(error) => error,
    };
    let text = format!("{error:#}");
    match error.downcast_ref() {
        Some(FeedError::StartAgain) => failure(StatusCode::GONE, &text),
        Some(FeedError::Busy) => {
            ([(RETRY_AFTER, "5")], failure(StatusCode::SERVICE_UNAVAILABLE, &text)).into_response()
        }
        _ if error.is::<BadQuery>() => failure(StatusCode::BAD_REQUEST, &text),
        _ if error.is::<NoRun>() => failure(StatusCode::NOT_FOUND, &text),
        _ => failure(Problem::from(error).status, &text),
    }
}

pub fn failure(status: StatusCode, text: &str) -> Response {
    (status, JsonBody(json!({"error": text}))).into_response()
}

fn cards(mut request: Request) -> Result<Json> {
    let query = &mut request.query;
    let (tab, limit) = (query.required("tab")?, query.limit(CARDS_A_PAGE)?);
    let (order, after) =
        (query.optional("sort")?.unwrap_or(CardOrder::Date), query.optional("after")?);
    let (player, game) =
        (query.optional::<String>("player")?, query.read("game", user_input::game_id)?);
    let mut filter = card_filter(query)?;
    query.refuse_others()?;
    if filter.confirmed && !request.run.settings.confirms_cards() {
        let why =
            "the run was made by a koga that confirmed no cards, and `koga classify` renews it";
        return Err(BadQuery(why.to_owned()).into());
    }
    let index = request.index()?;
    filter.games.players = player.map(|name| index.player(&name)).transpose()?.map(|own| own.names);
    if let Some(id) = game {
        if !index.has_game(&id)? {
            return Err(NotFound::Game(id).into());
        }
        filter.games.ids.insert(id);
    }
    let (page, last) = CardList::page(&index, tab, &filter, (order, after), limit)?;
    let next = last.map(|last| request.query.next_page("/api/cards", "after", &last.to_string()));
    let mut json = json!({"tab": tab.to_string(), "total": page.total, "next": next.transpose()?});
    json["cards"] = page.cards.iter().map(Row::json).collect();
    report(&index, json)
}

/// The parameters have the names of the flags of `koga cards`.
fn card_filter(query: &mut Query) -> Result<CardFilter, BadQuery> {
    let (punished, missed) = (query.flag("punished")?, query.flag("missed")?);
    if punished && missed {
        return Err(BadQuery("no card is both `punished` and `missed`".to_owned()));
    }
    let causes = query.list::<String>("cause")?.into_iter().map(|text| {
        read_cause(&text).map_err(|known| BadQuery(format!("`{text}` is not a `cause`: {known}")))
    });
    Ok(CardFilter {
        games: query.games()?,
        min_clock: query.read("min_clock", user_input::clock)?,
        max_clock: query.read("max_clock", user_input::clock)?,
        time_trouble: query.flag("no_time_trouble")?.then_some(false),
        phases: query.list("phase")?,
        causes: causes.collect::<Result<_, _>>()?,
        opening: query.optional("opening")?,
        motifs: query.list("motif")?,
        depth: query.optional_if("depth", |&depth| depth > 0)?,
        punished: (punished || missed).then_some(punished),
        reply_played: query.flag("reply_played")?,
        confirmed: query.flag("confirmed")?,
        hide_pawn_targets: query.flag("no_pawn_targets")?,
        ..CardFilter::default()
    })
}

fn game(request: Request, id: GameId) -> Result<Json> {
    request.query.refuse_others()?;
    let index = request.index()?;
    report(&index, GameReview::load(&index, &id)?.json())
}

fn why(request: Request, (id, ply): (GameId, String)) -> Result<Json> {
    request.query.refuse_others()?;
    let ply = ply.parse().map_err(|_| BadQuery(format!("`{ply}` is not a valid `ply`")))?;
    let index = request.index()?;
    report(&index, Explanation::of(&index, &id, ply)?.json())
}

fn xray(mut request: Request) -> Result<Json> {
    let query = &mut request.query;
    let (player, games): (String, _) = (query.required("player")?, query.games()?);
    let time_pressure = query.optional("time_pressure")?.unwrap_or_default();
    query.refuse_others()?;
    let index = request.index()?;
    let games = GameFilter { players: Some(index.player(&player)?.names), ..games };
    report(&index, XRay::of(&index, &player, &games, time_pressure)?.json())
}

fn changes(mut request: Request) -> Result<Json> {
    let since: FeedCursor = request.query.cursor("since")?;
    let limit = request.query.limit(CHANGES_A_PAGE)?;
    request.query.refuse_others()?;
    let feed = Feed::of(&request.dataset, &request.run.name);
    let mut page = feed.page(&since, limit);
    for _ in 1..LOOKS {
        if matches!(page, Err(FeedError::Busy)) {
            thread::sleep(Stop::POLL * 4);
            page = feed.page(&since, limit);
        }
    }
    let page = request.dataset.unless_moved(page)?;
    let cursor = page.cursor.to_string();
    let next = page.has_more.then(|| request.query.next_page("/api/changes", "since", &cursor));
    let mut json = json!({"cursor": cursor, "next": next.transpose()?});
    json["changes"] = page.changes.iter().map(|change| change.json()).collect();
    Ok(json)
}
