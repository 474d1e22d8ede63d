//! "Review the game": the pages of the tables.

use std::sync::Arc;

use askama::Template;
use axum::Json;
use axum::extract::{Path, RawQuery, Request, State};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect, Response};
use serde::Serialize;
use shakmaty::Color;

use super::app::App;
use super::problem::{Answer, Problem};
use super::tables::{Stage, Table, Tables};
use super::upload;
use crate::judge::Judge;
use crate::pages::{self, Options, Page, Site};
use crate::report::{Reasoning, headline};

const MAX_NAME: usize = 40;

type Shared = State<Arc<App>>;

/// How a table stands. Its page asks for this twice a second.
#[derive(Serialize)]
pub(super) struct Standing {
    state: &'static str,
    /// Changes with each new game at the table.
    ticket: u64,
    place: Option<usize>,
    percent: Option<u8>,
    text: String,
}

impl Standing {
    fn of(seen: Option<&(Table, usize)>) -> Standing {
        let text = "No game is at this table yet.".to_owned();
        let empty = Standing { state: "empty", ticket: 0, place: None, percent: None, text };
        let Some((table, place)) = seen else { return empty };
        let (game, mut own) = (headline(&table.game), Standing { ticket: table.ticket, ..empty });
        (own.state, own.text) = match &table.stage {
            Stage::Waiting => {
                own.place = Some(*place);
                ("waiting", format!("Number {place} in the queue: {game}"))
            }
            Stage::Running { percent } => {
                own.percent = Some(*percent);
                ("running", format!("Reviewing {game}"))
            }
            Stage::Done(_) => ("done", "The review is ready.".to_owned()),
            Stage::Failed(why) => ("failed", format!("The review failed: {why}")),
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
    standing: Standing,
    review: Option<Page>,
    /// Why the game that was just handed in was not taken.
    complaint: Option<&'a str>,
}

fn open(app: &App) -> Result<&Tables, Problem> {
    app.tables.as_ref().map_err(|why| Problem::new(StatusCode::SERVICE_UNAVAILABLE, *why))
}

/// Case does not matter in a name that is passed on by word of mouth.
fn checked(name: &str) -> Result<String, Problem> {
    let is_plain = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
    let why =
        format!("A table's name has 1 to {MAX_NAME} letters, digits, hyphens and underscores.");
    let is_name = is_plain && (1..=MAX_NAME).contains(&name.len());
    is_name.then(|| name.to_ascii_lowercase()).ok_or(Problem::new(StatusCode::BAD_REQUEST, why))
}

fn page(tables: &Tables, name: &str, complaint: Option<&str>) -> Answer {
    let seen = tables.look_at(name);
    let review = match &seen {
        Some((Table { stage: Stage::Done(done), .. }, _)) => {
            Some(pages::game_page(Site::Table(name), &done.review, Color::White)?)
        }
        _ => None,
    };
    let view = TableView { name, standing: Standing::of(seen.as_ref()), review, complaint };
    Ok(Html(Page::new(format!("Table {name}"), &view)?.served("")?))
}

pub(super) async fn lobby(
    State(app): Shared,
    RawQuery(query): RawQuery,
) -> Result<Response, Problem> {
    open(&app)?;
    Ok(match Options::parse(&query.unwrap_or_default()).get("name") {
        "" => Html(Page::new("Review a game", &Lobby)?.served("")?).into_response(),
        name => Redirect::to(&format!("/table/{}", checked(name)?)).into_response(),
    })
}

pub(super) async fn table(State(app): Shared, Path(name): Path<String>) -> Answer {
    page(open(&app)?, &checked(&name)?, None)
}

pub(super) async fn state(
    State(app): Shared,
    Path(name): Path<String>,
) -> Result<Json<Standing>, Problem> {
    Ok(Json(Standing::of(open(&app)?.look_at(&checked(&name)?).as_ref())))
}

pub(super) async fn submit(
    State(app): Shared,
    Path(name): Path<String>,
    request: Request,
) -> Result<Response, Problem> {
    let (tables, name) = (open(&app)?, checked(&name)?);
    let full = "Too many games are waiting for a review. Try again in a minute.";
    let taken = upload::game_in(request).await.and_then(|game| {
        tables.hand_in(&name, game).map_err(|_| Problem::new(StatusCode::TOO_MANY_REQUESTS, full))
    });
    Ok(match taken {
        Ok(()) => Redirect::to(&format!("/table/{name}")).into_response(),
        Err(Problem { status, text }) => {
            (status, page(tables, &name, Some(&text))?).into_response()
        }
    })
}

pub(super) async fn why(State(app): Shared, Path((name, ply)): Path<(String, usize)>) -> Answer {
    let Some((Table { stage: Stage::Done(done), game, .. }, _)) =
        open(&app)?.look_at(&checked(&name)?)
    else {
        return Err(Problem::new(StatusCode::NOT_FOUND, "This table has no finished review."));
    };
    done.review.check_ply(ply)?;
    let judge = Judge::new(&game, &done.evals, &done.rules)?;
    let reasoning = Reasoning::of(&judge, ply, done.review.analysis());
    Ok(Html(pages::why_page(&game.id, ply, &reasoning)?.served("")?))
}
