//! The pages that are read from the dataset.

use anyhow::Result;
use axum::extract::{Path, RawQuery, State};
use axum::http::StatusCode;
use axum::response::Html;
use shakmaty::Color;

use super::app::AppState;
use super::problem::{PageResult, Problem};
use crate::chess::GameId;
use crate::filter::GameFilter;
use crate::judge::Tab;
use crate::pages::{self, Options, Page, PageLocation};
use crate::report::{CardFilter, Coverage, Explanation, GameReview, XRay, find_player};
use crate::store::{Dataset, Run, Runs};

struct PageRequest {
    dataset: Dataset,
    run: Run,
    options: Options,
}

impl PageRequest {
    fn both(&self) -> (&Dataset, &Run) {
        (&self.dataset, &self.run)
    }

    /// The player that the address names, and the filter for the games that it asks for.
    fn player(&self) -> Result<(&str, GameFilter)> {
        let name = self.options.get("player");
        let players = Some(find_player(&self.dataset, name)?);
        Ok((name, GameFilter { players, ..self.options.game_filter()? }))
    }
}

/// Makes a page on a thread of its own, so that reading files holds up no other request.
async fn answer(
    State(app): AppState,
    RawQuery(query): RawQuery,
    page: impl FnOnce(&PageRequest) -> Result<Page> + Send + 'static,
) -> PageResult {
    let made = tokio::task::spawn_blocking(move || {
        let dataset = Dataset::open(&app.dataset)?;
        let run = Runs(&dataset).open(&app.run)?.ok_or_else(|| {
            let why =
                format!("The dataset has no run `{}` yet; `koga classify` makes one.", app.run);
            Problem::new(StatusCode::NOT_FOUND, why)
        })?;
        let coverage = Coverage::of(&dataset, &run)?.to_string();
        let options = Options::parse(&query.unwrap_or_default());
        Ok(Html(page(&PageRequest { dataset, run, options })?.served(&coverage)?))
    });
    made.await?
}

pub(super) async fn players(app: AppState, query: RawQuery) -> PageResult {
    match answer(app, query, |own| pages::players_page(&own.dataset, own.options.get("q"))).await {
        // The front page is shown even when there is no dataset.
        Err(Problem { status: StatusCode::NOT_FOUND, text }) => {
            Ok(Html(Page::notice("No games yet", &text)?.served("")?))
        }
        page => page,
    }
}

pub(super) async fn tab(app: AppState, query: RawQuery, tab: Tab) -> PageResult {
    let page = move |own: &PageRequest| {
        let (name, GameFilter { players, .. }) = own.player()?;
        let games = GameFilter { players, ..GameFilter::default() };
        let whose = CardFilter { games, ..CardFilter::default() };
        pages::tab_page(PageLocation::Served, own.both(), (name, &whose), tab, &own.options)
    };
    answer(app, query, page).await
}

pub(super) async fn xray(app: AppState, query: RawQuery) -> PageResult {
    let page = |own: &PageRequest| {
        let ((name, filter), options) = (own.player()?, &own.options);
        let xray = XRay::of(own.both(), name, &filter, options.read("time_pressure")?)?;
        Ok(pages::xray_page(PageLocation::Served, &xray, options)?)
    };
    answer(app, query, page).await
}

pub(super) async fn games(app: AppState, query: RawQuery) -> PageResult {
    let page = |own: &PageRequest| {
        let (name, filter) = own.player()?;
        pages::games_page(PageLocation::Served, own.both(), (Some(name), &filter), &own.options)
    };
    answer(app, query, page).await
}

pub(super) async fn game(app: AppState, Path(id): Path<GameId>, query: RawQuery) -> PageResult {
    let page = move |own: &PageRequest| {
        let review = GameReview::load(&own.dataset, &own.run, &id)?;
        let bottom = Color::from_black(own.options.get("side") == "black");
        Ok(pages::game_page(PageLocation::Served, &review, bottom)?)
    };
    answer(app, query, page).await
}

pub(super) async fn why(
    app: AppState,
    Path((id, ply)): Path<(GameId, usize)>,
    query: RawQuery,
) -> PageResult {
    let page = move |own: &PageRequest| {
        let explanation = Explanation::of(&own.dataset, &own.run, &id, ply)?;
        Ok(pages::why_page(&id, ply, &explanation.reasoning)?)
    };
    answer(app, query, page).await
}
