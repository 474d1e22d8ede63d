//! A stand-in for Lichess's game export and chess.com's archives, built from their API docs.

use std::collections::BTreeMap;
use std::io::Write;
use std::process::Command;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};

use flate2::write::GzEncoder;
use serde_json::{Value, json};

use super::http::{Reply, Request, serve};
use super::{Output, Sandbox, wait_until};

/// In milliseconds.
pub const DAY: i64 = 86_400_000;
const NEW_YEAR_2025: i64 = 1_735_689_600_000;

/// A rated blitz game of `user`'s, begun `after` milliseconds into 2025. `id` has 8 characters.
pub fn lichess_game(user: &str, id: &str, after: i64) -> Value {
    let player = |name: &str| json!({"user": {"name": name, "id": name}, "rating": 1500});
    json!({
        "id": id, "rated": true, "variant": "standard", "speed": "blitz", "perf": "blitz",
        "createdAt": NEW_YEAR_2025 + after, "status": "mate", "winner": "black",
        "players": {"white": player(user), "black": player("rival")},
        "moves": "f3 e5 g4 Qh4#", "clocks": [30003, 30003, 29800, 29700],
        "clock": {"initial": 300, "increment": 0, "totalTime": 300},
    })
}

pub fn chesscom_game(user: &str, number: u32) -> Value {
    let url = format!("https://www.chess.com/game/live/{number}");
    let pgn = format!(
        "[Event \"Live Chess\"]\n[Site \"Chess.com\"]\n[White \"{user}\"]\n[Black \"rival\"]\n\
         [Result \"0-1\"]\n[TimeControl \"300\"]\n[Link \"{url}\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n"
    );
    json!({"url": url, "pgn": pgn, "rated": true, "time_class": "blitz", "rules": "chess"})
}

type Fault = Box<dyn FnOnce(Reply) -> Reply + Send>;

#[derive(Default)]
struct State {
    /// By id. A game is its White's.
    lichess: BTreeMap<String, Value>,
    /// By user, then by `YYYY/MM`.
    chesscom: BTreeMap<String, BTreeMap<String, Vec<Value>>>,
    faults: Vec<(String, Fault)>,
    holds: Vec<(String, Receiver<()>)>,
    log: Vec<(Request, u16)>,
}

pub struct Sites {
    pub url: String,
    state: Arc<Mutex<State>>,
}

impl Sites {
    pub fn new() -> Sites {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = Arc::clone(&state);
        let url = serve(move |request| {
            let mut state = shared.lock().unwrap();
            let held = state.holds.iter().position(|(part, _)| request.target.contains(part));
            let (hold, reply) = (held.map(|at| state.holds.remove(at).1), state.answer(request));
            drop(state);
            hold.inspect(|hold| _ = hold.recv());
            reply
        });
        Sites { url, state }
    }

    /// Adds Lichess games, or replaces those with their ids.
    pub fn play(&self, games: impl IntoIterator<Item = Value>) {
        let games = games.into_iter().map(|game| (game["id"].as_str().unwrap().to_owned(), game));
        self.state.lock().unwrap().lichess.extend(games);
    }

    pub fn delete(&self, id: &str) {
        self.state.lock().unwrap().lichess.remove(id).unwrap();
    }

    /// Adds games to a month on chess.com, which is then listed even if it has none.
    pub fn archive(&self, user: &str, month: &str, numbers: impl IntoIterator<Item = u32>) {
        let mut state = self.state.lock().unwrap();
        let games = state.chesscom.entry(user.into()).or_default().entry(month.into()).or_default();
        games.extend(numbers.into_iter().map(|number| chesscom_game(user, number)));
    }

    /// Spoils the answer to the next request whose target holds `part`.
    pub fn spoil(&self, part: &str, fault: impl FnOnce(Reply) -> Reply + Send + 'static) {
        self.state.lock().unwrap().faults.push((part.into(), Box::new(fault)));
    }

    /// Keeps back the answer to the next request whose target holds `part`, until the result is dropped.
    pub fn hold(&self, part: &str) -> Sender<()> {
        let (release, hold) = mpsc::channel();
        self.state.lock().unwrap().holds.push((part.into(), hold));
        release
    }

    /// Waits until each `hold` has got its request.
    pub fn wait_until_held(&self) {
        wait_until("the request comes", || self.state.lock().unwrap().holds.is_empty());
    }

    /// The requests since the last call, each with the status that it got.
    pub fn requests(&self) -> Vec<(Request, u16)> {
        std::mem::take(&mut self.state.lock().unwrap().log)
    }

    /// Points a command at this mock, for both sites.
    pub fn serve(&self, mut command: Command) -> Command {
        command.env("KOGA_LICHESS_URL", &self.url).env("KOGA_CHESSCOM_URL", &self.url);
        command.env("KOGA_CONTACT", "club@example.org").env_remove("LICHESS_TOKEN");
        command
    }

    pub fn command(&self, sandbox: &Sandbox, args: &str) -> Command {
        self.serve(sandbox.command(&format!("fetch {args}")))
    }

    pub fn fetch(&self, sandbox: &Sandbox, args: &str) -> Output {
        Output::of(&mut self.command(sandbox, args))
    }
}

impl State {
    fn answer(&mut self, request: Request) -> Reply {
        let mut reply = match request.path().split('/').collect::<Vec<_>>()[1..] {
            ["api", "games", "user", user] => self.export(user, &request),
            ["pub", "player", user, "games", "archives"] => self.months(user),
            ["pub", "player", user, "games", year, month] => {
                self.month(user, &format!("{year}/{month}"), &request)
            }
            _ => None,
        }
        .unwrap_or_else(|| Reply::new(404, r#"{"error":"Not found"}"#));
        if let Some(at) = self.faults.iter().position(|(part, _)| request.target.contains(part)) {
            reply = self.faults.remove(at).1(reply);
        }
        self.log.push((request, reply.status));
        reply
    }

    fn export(&self, user: &str, request: &Request) -> Option<Reply> {
        let mut games: Vec<Value> = self.lichess.values().cloned().collect();
        games.retain(|game| game["players"]["white"]["user"]["id"] == user);
        games.first()?;
        let flag = |name, usual| request.parameter(name).map_or(usual, |value| value == "true");
        let time = |name| request.parameter(name).map(|value| value.parse::<i64>().unwrap());
        if request.headers["accept"] != "application/x-ndjson" {
            return Some(Reply::new(200, "[Event \"PGN is the default\"]\n"));
        } else if time("since").is_some_and(|since| since < 1_356_998_400_070) {
            return Some(Reply::new(400, ""));
        }
        // A request for analysed games goes to the search index, which dates by the last move.
        let date = |game: &Value| {
            let last_move = game["lastMoveAt"].as_i64().filter(|_| flag("analysed", false));
            last_move.unwrap_or(game["createdAt"].as_i64().unwrap())
        };
        games.retain(|game| {
            let in_play = game["status"] == "started";
            (if in_play { flag("ongoing", false) } else { flag("finished", true) })
                && (time("since").unwrap_or(0)..time("until").unwrap_or(i64::MAX))
                    .contains(&date(game))
                && (game["analysis"].is_array() || !flag("analysed", false))
        });
        let order = if request.parameter("sort") == Some("dateAsc") { 1 } else { -1 };
        games.sort_by_key(|game| order * date(game));
        games.truncate(request.parameter("max").map_or(usize::MAX, |max| max.parse().unwrap()));
        let optional =
            [("moves", "moves", true), ("clocks", "clocks", false), ("evals", "analysis", false)];
        let lines = games.into_iter().map(|mut game| {
            for (_, field, _) in optional.iter().filter(|(name, _, usual)| !flag(name, *usual)) {
                game.as_object_mut().unwrap().remove(*field);
            }
            format!("{game}\n")
        });
        Some(Reply::new(200, lines.collect::<String>()))
    }

    fn months(&self, user: &str) -> Option<Reply> {
        let months = self.chesscom.get(user)?.keys();
        let url = |month| format!("http://127.0.0.1:0/pub/player/{user}/games/{month}");
        Some(Reply::new(200, json!({"archives": months.map(url).collect::<Vec<_>>()}).to_string()))
    }

    fn month(&self, user: &str, month: &str, request: &Request) -> Option<Reply> {
        let games = self.chesscom.get(user)?.get(month)?;
        let etag = format!("W/\"{month}-{}\"", games.len());
        if request.headers.get("if-none-match") == Some(&etag) {
            return Some(Reply::new(304, ""));
        }
        let mut gzip = GzEncoder::new(Vec::new(), Default::default());
        write!(gzip, "{}", json!({"games": games})).unwrap();
        let reply = Reply::new(200, gzip.finish().unwrap());
        Some(reply.with("content-encoding", "gzip").with("etag", &etag))
    }
}
