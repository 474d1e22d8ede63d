//! The pages that are read from the dataset.

use anyhow::Result;
use axum::extract::{Path, RawQuery, State};
use axum::http::StatusCode;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{Html, IntoResponse, Response};
use chrono::Utc;
use shakmaty::Color;

use super::app::AppState;
use super::problem::{PageResult, Problem};
use super::threads::PAGES;
use crate::chess::GameId;
use crate::filter::GameFilter;
use crate::ingest::NAME_BYTES;
use crate::judge::Tab;
use crate::pages::{self, Options, Page, PageLocation};
use crate::report::{
    CardFilter, Exercise, Explanation, GameReview, Index, KnownPlayer, Movement, NotFound, XRay,
    one_for_each_move, study_parts,
};
use crate::store::{Dataset, EvalsTable, History, Runs, game_of_card};

struct PageRequest {
    index: Index,
    options: Options,
}

impl PageRequest {
    /// The player that the address names, and the filter for all their games.
    fn player(&self) -> Result<(String, GameFilter)> {
        let KnownPlayer { name, names } = self.index.player(self.options.required("player")?)?;
        Ok((name, GameFilter { players: Some(names), ..GameFilter::default() }))
    }

    fn players_cards(&self) -> Result<(String, CardFilter)> {
        let (name, games) = self.player()?;
        Ok((name, CardFilter { games, ..CardFilter::default() }))
    }
}

async fn answer(
    app: AppState,
    query: RawQuery,
    page: impl FnOnce(&PageRequest) -> Result<Page> + Send + 'static,
) -> PageResult {
    let document = |own: &PageRequest| {
        let coverage = pages::coverage_in_words(&own.index.tally());
        Ok(Html(page(own)?.served(&coverage)?))
    };
    with_index(app, query, document).await
}

/// Works on a thread of its own, so that reading files holds up no other request.
async fn with_index<T: Send + 'static>(
    State(app): AppState,
    RawQuery(query): RawQuery,
    work: impl FnOnce(&PageRequest) -> Result<T, Problem> + Send + 'static,
) -> Result<T, Problem> {
    let options = Options::parse(&query.unwrap_or_default());
    let names = ["q", "player"].map(|name| options.get(name)).into_iter();
    if names.chain(options.get("players").lines()).any(|name| name.len() > NAME_BYTES) {
        let why = format!("A player's name may have {} KiB at most.", NAME_BYTES >> 10);
        return Err(Problem::new(StatusCode::BAD_REQUEST, why));
    }
    let made = PAGES.run(move || {
        let dataset = Dataset::open(&app.dataset)?;
        let run = Runs(&dataset).open(&app.run)?.ok_or_else(|| {
            Problem::new(StatusCode::NOT_FOUND, "The games here have not been judged yet.")
        })?;
        let index = app.index(&dataset, &run)?;
        work(&PageRequest { index, options })
    });
    made.await?
}

pub(super) async fn players(app: AppState, query: RawQuery) -> PageResult {
    let page = |own: &PageRequest| pages::players_page(&own.index, own.options.get("q"));
    match answer(app, query, page).await {
        // The front page is shown even when there is no dataset.
        Err(Problem { status: StatusCode::NOT_FOUND, text }) => {
            Ok(Html(Page::notice("No games yet", &text)?.served("")?))
        }
        page => page,
    }
}

pub(super) async fn tab(app: AppState, query: RawQuery, tab: Tab) -> PageResult {
    let page = move |own: &PageRequest| {
        let (name, whose) = own.players_cards()?;
        pages::tab_page(PageLocation::Served, &own.index, (&name, &whose), tab, &own.options)
    };
    answer(app, query, page).await
}

pub(super) async fn practice(app: AppState, query: RawQuery) -> PageResult {
    let page = |own: &PageRequest| {
        let (name, whose) = own.players_cards()?;
        pages::practice_page(PageLocation::Served, &own.index, (&name, &whose), &own.options)
    };
    answer(app, query, page).await
}

pub(super) async fn homework_sheet(app: AppState, query: RawQuery) -> Result<Response, Problem> {
    let sheet = |own: &PageRequest| {
        let cards = pages::homework_cards(&own.index, own.player()?.1, &own.options)?;
        let exercises = Exercise::all(one_for_each_move(&cards))?;
        let text = (!exercises.is_empty()).then(|| pages::sheet(&exercises)).transpose()?;
        download("homework.html", "text/html; charset=utf-8", text)
    };
    with_index(app, query, sheet).await
}

pub(super) async fn homework_study(app: AppState, query: RawQuery) -> Result<Response, Problem> {
    let study = |own: &PageRequest| {
        let part = own.options.read::<usize>("part")?.max(1);
        let cards = pages::homework_cards(&own.index, own.player()?.1, &own.options)?;
        let parts = study_parts(&Exercise::all(one_for_each_move(&cards))?);
        let name =
            if part == 1 { "homework.pgn".to_owned() } else { format!("homework-{part}.pgn") };
        download(&name, "application/x-chess-pgn", parts.into_iter().nth(part - 1))
    };
    with_index(app, query, study).await
}

fn download(name: &str, kind: &str, homework: Option<String>) -> Result<Response, Problem> {
    let none = || Problem::new(StatusCode::NOT_FOUND, "There are no such exercises.");
    let disposition = format!("attachment; filename=\"{name}\"");
    let headers = [(CONTENT_TYPE, kind), (CONTENT_DISPOSITION, disposition.as_str())];
    Ok((headers, homework.ok_or_else(none)?).into_response())
}

pub(super) async fn card(app: AppState, Path(id): Path<String>, query: RawQuery) -> PageResult {
    let page = move |own: &PageRequest| {
        let game = game_of_card(&id);
        let cards = GameReview::load(&own.index, &game)?.rows.cards;
        let card = cards.iter().find(|card| card.id() == id);
        pages::card_page(card.ok_or_else(|| NotFound::Card(id.clone()))?, &own.options)
    };
    answer(app, query, page).await
}

pub(super) async fn xray(app: AppState, query: RawQuery) -> PageResult {
    let page = |own: &PageRequest| {
        let ((name, GameFilter { players, .. }), options) = (own.player()?, &own.options);
        let filter = GameFilter { players, ..options.game_filter()? };
        let xray = XRay::of(&own.index, &name, &filter, options.read("time_pressure")?)?;
        pages::xray_page(PageLocation::Served, &xray, options)
    };
    answer(app, query, page).await
}

pub(super) async fn group(app: AppState, query: RawQuery) -> PageResult {
    answer(app, query, |own| pages::group_page(&own.index, &own.options)).await
}

pub(super) async fn mix(app: AppState, query: RawQuery) -> PageResult {
    let page = |own: &PageRequest| {
        let nights = History(&own.index.dataset).nights()?;
        Ok(pages::mix_page(&Movement::of(&nights, Utc::now().date_naive()))?)
    };
    answer(app, query, page).await
}

pub(super) async fn games(app: AppState, query: RawQuery) -> PageResult {
    let page = |own: &PageRequest| {
        let (name, filter) = own.player()?;
        pages::games_page(PageLocation::Served, &own.index, (Some(&name), &filter), &own.options)
    };
    answer(app, query, page).await
}

pub(super) async fn game(app: AppState, Path(id): Path<GameId>, query: RawQuery) -> PageResult {
    let page = move |own: &PageRequest| {
        let review = GameReview::load(&own.index, &id)?;
        let bottom = Color::from_black(own.options.get("side") == "black");
        let evals = EvalsTable(&own.index.dataset).of_game(review.analysis(), &review.stored)?;
        let positions = evals.map(|evals| evals.positions).unwrap_or_default();
        Ok(pages::game_page(PageLocation::Served, &review, &positions, bottom)?)
    };
    answer(app, query, page).await
}

pub(super) async fn why(
    app: AppState,
    Path((id, ply)): Path<(GameId, usize)>,
    query: RawQuery,
) -> PageResult {
    let page = move |own: &PageRequest| {
        let explanation = Explanation::of(&own.index, &id, ply)?;
        Ok(pages::why_page(&explanation.reasoning)?)
    };
    answer(app, query, page).await
}
