//! The pages that are read from the dataset.

use std::sync::Arc;

use anyhow::Result;
use axum::extract::{Path, RawQuery, State};
use axum::http::StatusCode;
use axum::response::Html;
use shakmaty::Color;

use super::app::App;
use super::problem::{Answer, Problem};
use crate::chess::GameId;
use crate::filter::GameFilter;
use crate::judge::Tab;
use crate::pages::{self, Options, Page, Site};
use crate::report::{CardFilter, Coverage, Explanation, GameReview, XRay, find_player};
use crate::store::{Dataset, Run, Runs};

type Shared = State<Arc<App>>;

struct Reading {
    dataset: Dataset,
    run: Run,
    options: Options,
}

impl Reading {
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
    State(app): Shared,
    RawQuery(query): RawQuery,
    page: impl FnOnce(&Reading) -> Result<Page> + Send + 'static,
) -> Answer {
    let made = tokio::task::spawn_blocking(move || {
        let dataset = Dataset::open(&app.dataset)?;
        let run = Runs(&dataset).open(&app.run)?.ok_or_else(|| {
            let why =
                format!("The dataset has no run `{}` yet; `koga classify` makes one.", app.run);
            Problem::new(StatusCode::NOT_FOUND, why)
        })?;
        let coverage = Coverage::of(&dataset, &run)?.to_string();
        let options = Options::parse(&query.unwrap_or_default());
        Ok(Html(page(&Reading { dataset, run, options })?.served(&coverage)?))
    });
    made.await?
}

pub(super) async fn players(app: Shared, query: RawQuery) -> Answer {
    match answer(app, query, |own| pages::players_page(&own.dataset, own.options.get("q"))).await {
        // The front page is there even when the games are not.
        Err(Problem { status: StatusCode::NOT_FOUND, text }) => {
            Ok(Html(Page::notice("No games yet", &text)?.served("")?))
        }
        page => page,
    }
}

pub(super) async fn tab(app: Shared, query: RawQuery, tab: Tab) -> Answer {
    let page = move |own: &Reading| {
        let (name, GameFilter { players, .. }) = own.player()?;
        let games = GameFilter { players, ..GameFilter::default() };
        let whose = CardFilter { games, ..CardFilter::default() };
        pages::tab_page(Site::Served, own.both(), (name, &whose), tab, &own.options)
    };
    answer(app, query, page).await
}

pub(super) async fn xray(app: Shared, query: RawQuery) -> Answer {
    let page = |own: &Reading| {
        let ((name, filter), options) = (own.player()?, &own.options);
        let xray = XRay::of(own.both(), name, &filter, options.read("time_pressure")?)?;
        Ok(pages::xray_page(Site::Served, &xray, options)?)
    };
    answer(app, query, page).await
}

pub(super) async fn games(app: Shared, query: RawQuery) -> Answer {
    let page = |own: &Reading| {
        let (name, filter) = own.player()?;
        pages::games_page(Site::Served, own.both(), (Some(name), &filter), &own.options)
    };
    answer(app, query, page).await
}

pub(super) async fn game(app: Shared, Path(id): Path<GameId>, query: RawQuery) -> Answer {
    let page = move |own: &Reading| {
        let review = GameReview::load(&own.dataset, &own.run, &id)?;
        let bottom = Color::from_black(own.options.get("side") == "black");
        Ok(pages::game_page(Site::Served, &review, bottom)?)
    };
    answer(app, query, page).await
}

pub(super) async fn why(
    app: Shared,
    Path((id, ply)): Path<(GameId, usize)>,
    query: RawQuery,
) -> Answer {
    let page = move |own: &Reading| {
        let explanation = Explanation::of(&own.dataset, &own.run, &id, ply)?;
        Ok(pages::why_page(&id, ply, &explanation.reasoning)?)
    };
    answer(app, query, page).await
}
