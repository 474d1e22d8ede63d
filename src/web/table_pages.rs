//! "Review the game": the pages of the review tables.

use askama::Template;
use axum::Json;
use axum::extract::{Path, RawQuery, Request, State};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect, Response};
use serde::Serialize;
use shakmaty::Color;

use super::app::{App, AppState};
use super::problem::{PageResult, Problem};
use super::tables::{ReviewProgress, ReviewTable, ReviewTables};
use super::upload::{self, MAX_BYTES};
use crate::judge::Judge;
use crate::pages::{self, Options, Page, PageLocation};
use crate::report::{Reasoning, headline};

const MAX_NAME: usize = 40;

/// The state of a review table. Its page asks for this twice a second.
#[derive(Serialize)]
pub(super) struct TableState {
    state: &'static str,
    /// Changes with each new game at the table.
    ticket: u64,
    place: Option<usize>,
    percent: Option<u8>,
    text: String,
}

impl TableState {
    fn of(seen: Option<&(ReviewTable, usize)>) -> TableState {
        let text = "No game is at this table yet.".to_owned();
        let empty = TableState { state: "empty", ticket: 0, place: None, percent: None, text };
        let Some((table, place)) = seen else { return empty };
        let (game, mut own) = (headline(&table.game), TableState { ticket: table.ticket, ..empty });
        (own.state, own.text) = match &table.stage {
            ReviewProgress::Waiting => {
                own.place = Some(*place);
                ("waiting", format!("Number {place} in the queue: {game}"))
            }
            ReviewProgress::Running { percent } => {
                own.percent = Some(*percent);
                ("running", format!("Reviewing {game}"))
            }
            ReviewProgress::Done(_) => ("done", "The review is ready.".to_owned()),
            ReviewProgress::Failed(why) => {
                let advice = "The game is in the form above, to be handed in again.";
                ("failed", format!("The review failed: {why}. {advice}"))
            }
        };
        own
    }
}

#[derive(Template)]
#[template(path = "lobby.html")]
struct Lobby;

#[derive(Template)]
#[template(path = "table.html")]
struct TableView<'a> {
    name: &'a str,
    standing: TableState,
    /// The id of the table's game, or an empty text.
    game: String,
    review: Option<Page>,
    /// Why the game that was just submitted was refused.
    complaint: Option<&'a str>,
    /// A game that was refused, or whose review failed.
    text: &'a str,
}

fn open(app: &App) -> Result<&ReviewTables, Problem> {
    app.tables.as_ref().map_err(|why| Problem::new(StatusCode::SERVICE_UNAVAILABLE, *why))
}

/// Checks a table's name and puts it in lower case, since people pass it on by word of mouth.
fn checked(name: &str) -> Result<String, Problem> {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let why =
        format!("A table's name has 1 to {MAX_NAME} letters, digits, hyphens and underscores.");
    let is_name = is_plain && (1..=MAX_NAME).contains(&name.len());
    is_name.then(|| name.to_ascii_lowercase()).ok_or(Problem::new(StatusCode::BAD_REQUEST, why))
}

/// `refused` is a game's text, and why it was refused.
fn page(tables: &ReviewTables, name: &str, refused: Option<(&str, &str)>) -> PageResult {
    let seen = tables.look_at(name);
    let review = match &seen {
        Some((ReviewTable { stage: ReviewProgress::Done(done), .. }, _)) => Some(pages::game_page(
            PageLocation::Table(name),
            &done.review,
            &done.evals,
            Color::White,
        )?),
        _ => None,
    };
    let failed = seen.as_ref().filter(|(own, _)| matches!(own.stage, ReviewProgress::Failed(_)));
    let (text, complaint) = refused.unzip();
    let text = text.or(failed.map(|(table, _)| &*table.text)).unwrap_or_default();
    let game = seen.as_ref().map(|(table, _)| table.game.id.to_string()).unwrap_or_default();
    let view =
        TableView { name, standing: TableState::of(seen.as_ref()), game, review, complaint, text };
    Ok(Html(Page::new(format!("Table {name}"), &view)?.served("")?))
}

pub(super) async fn lobby(
    State(app): AppState,
    RawQuery(query): RawQuery,
) -> Result<Response, Problem> {
    open(&app)?;
    Ok(match Options::parse(&query.unwrap_or_default()).get("name") {
        "" => Html(Page::new("Review a game", &Lobby)?.served("")?).into_response(),
        name => Redirect::to(&format!("/table/{}", checked(name)?)).into_response(),
    })
}

pub(super) async fn table(State(app): AppState, Path(name): Path<String>) -> PageResult {
    page(open(&app)?, &checked(&name)?, None)
}

pub(super) async fn state(
    State(app): AppState,
    Path(name): Path<String>,
) -> Result<Json<TableState>, Problem> {
    Ok(Json(TableState::of(open(&app)?.look_at(&checked(&name)?).as_ref())))
}

pub(super) async fn submit(
    State(app): AppState,
    Path(name): Path<String>,
    request: Request,
) -> Result<Response, Problem> {
    let (tables, name) = (open(&app)?, checked(&name)?);
    let full = "Too many games are waiting for a review. Try again in a minute.";
    let mut text = String::new();
    let take = async {
        text = upload::text_in(request).await?;
        let taken = tables.submit(&name, upload::game_in(text.clone()).await?, &text);
        taken.map_err(|_| Problem::new(StatusCode::TOO_MANY_REQUESTS, full))
    };
    Ok(match take.await {
        Ok(()) => Redirect::to(&format!("/table/{name}")).into_response(),
        Err(why) => (why.status, page(tables, &name, Some((&text, &why.text)))?).into_response(),
    })
}

pub(super) async fn why(
    State(app): AppState,
    Path((name, ply)): Path<(String, usize)>,
    RawQuery(query): RawQuery,
) -> PageResult {
    let Some((ReviewTable { stage: ReviewProgress::Done(done), game, .. }, _)) =
        open(&app)?.look_at(&checked(&name)?)
    else {
        return Err(Problem::new(StatusCode::NOT_FOUND, "This table has no finished review."));
    };
    if !["", game.id.as_str()].contains(&Options::parse(&query.unwrap_or_default()).get("game")) {
        let why = "This link is to a move of a game that is no longer at this table.";
        return Err(Problem::new(StatusCode::NOT_FOUND, why));
    }
    done.review.check_ply(ply)?;
    let judge = Judge::new(&game, &done.evals, &done.rules)?;
    Ok(Html(pages::why_page(&Reasoning::of(&judge, ply))?.served("")?))
}
