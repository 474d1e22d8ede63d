//! Game Review.

use askama::Template;
use shakmaty::{Color, Position};
use strum::IntoEnumIterator;

use super::board::{Frame, Note};
use super::chart::EvalGraph;
use super::{Page, PageLocation};
use crate::chess::{Eval, GameId, Line, Source, travel};
use crate::judge::clock_text;
use crate::marks::Mark;
use crate::report::{GameReview, Reasoning, headline};
use crate::report::{label, name};
use crate::store::{MoveRow, SideRow};
use crate::words::heading;

#[derive(Template)]
#[template(path = "game.html")]
struct GameView<'a> {
    site: PageLocation<'a>,
    review: &'a GameReview,
    bottom: Color,
    /// What comes before a ply in the address of a move.
    address: String,
    /// The start, and the position after each move.
    stops: Vec<ReviewStep<'a>>,
    graph: EvalGraph,
}

struct ReviewStep<'a> {
    row: Option<&'a MoveRow>,
    /// The move's number, where a row of the list starts.
    number: Option<u32>,
    frame: Frame,
    /// In pawns or as a mate, and as White's win%.
    eval: String,
    win: Option<f64>,
    caption: String,
}

pub fn game_page(site: PageLocation, review: &GameReview, bottom: Color) -> askama::Result<Page> {
    let (line, moves) = (&review.line, &review.rows.moves);
    let first_win = moves.first().and_then(|row| Some(whites(row.color, row.win_before?)));
    let start = ReviewStep {
        row: None,
        number: None,
        frame: Frame::after(line, 0),
        eval: String::new(),
        win: first_win,
        caption: "The start. Step through the game with the arrow keys, or click a move."
            .to_owned(),
    };
    let mut stops = vec![start];
    for row in moves {
        let own = stop(line, row);
        // Where an eval is missing, the bar stays where it was.
        stops.push(ReviewStep { win: own.win.or(stops[stops.len() - 1].win), ..own });
    }
    let graph =
        EvalGraph::new(stops.iter().map(|stop| (stop.win, stop.row.and_then(|row| row.mark))));
    let address = site.own_moves(&review.stored.game.id);
    Page::new(
        headline(&review.stored.game),
        &GameView { site, review, bottom, address, stops, graph },
    )
}

fn whites(color: Color, win: f64) -> f64 {
    color.fold_wb(win, 100.0 - win)
}

fn stop<'a>(line: &Line, row: &'a MoveRow) -> ReviewStep<'a> {
    let index = row.ply as usize - 1;
    let (before, played) = (line.position(index), line.moves()[index]);
    let has_card = row.blunders_tab || row.tactics_tab;
    let missed = row.best_move.filter(|_| has_card || row.mark > Some(Mark::Best));
    let better = Line::legal_prefix(before.clone(), missed.as_slice());
    let arrow = better.moves().first().map(|&m| Note::Arrow("best", m));
    let mark = row.mark.map(|mark| Note::Mark(travel(played).1, mark));

    let mut caption = line.numbered_san(index);
    caption += match row.mark {
        None => " has no eval.",
        Some(Mark::Book) => " is a book move.",
        Some(Mark::Forced) => " is forced.",
        Some(Mark::Best) => " is best.",
        Some(Mark::Excellent) => " is excellent.",
        Some(Mark::Good) => " is good.",
        Some(Mark::Inaccuracy) => " is an inaccuracy.",
        Some(Mark::Mistake) => " is a mistake.",
        Some(Mark::Blunder) => " is a blunder.",
    };
    if !better.is_empty() {
        caption += &format!(" {} was better.", better.san(0));
    }
    if let Some(left) = row.clock {
        caption += &format!(" Clock {}.", clock_text(left));
    }
    ReviewStep {
        row: Some(row),
        number: (index == 0 || row.color.is_white()).then(|| before.fullmoves().get()),
        frame: Frame::after(line, index + 1).with(arrow).with(mark),
        eval: match row.eval_after() {
            None => String::new(),
            Some(Eval::Cp(cp)) => format!("{:+.1}", f64::from(cp) / 100.0)
                .replace("-0.0", "0.0")
                .replace("+0.0", "0.0"),
            Some(Eval::Mate(moves)) => {
                format!("{}M{}", if moves < 0 { "-" } else { "+" }, moves.abs())
            }
            Some(eval @ Eval::Tablebase(_)) => eval.to_string(),
            Some(Eval::Checkmate) => row.color.fold_wb("1-0", "0-1").to_owned(),
        },
        win: row.win_after.map(|win| whites(row.color, win)),
        caption,
    }
}

impl GameView<'_> {
    fn name(&self, side: &SideRow) -> &str {
        name(self.review.stored.game.players[side.color].name.as_deref())
    }

    /// The player's own pages, where there are any.
    fn player_link(&self, side: &SideRow) -> Option<String> {
        let name = side.player.as_deref().filter(|_| self.site == PageLocation::Served)?;
        Some(self.site.page_of("blunders", name))
    }

    fn whole(figure: &Option<f64>) -> String {
        figure.map_or("-".to_owned(), |figure| format!("{figure:.0}"))
    }

    fn unmarked(&self, side: &SideRow) -> usize {
        let own = self.review.rows.moves.iter().filter(|row| row.color == side.color);
        own.filter(|row| row.mark.is_none()).count()
    }

    fn has_gaps(&self) -> bool {
        self.review.rows.moves.iter().any(|row| row.mark.is_none())
    }

    fn setting(&self) -> String {
        let game = &self.review.stored.game;
        let parts = [
            game.result.map(|result| result.to_string()),
            game.speed.map(|speed| speed.to_string()),
            game.date.map(|date| date.to_string()),
            game.tag("Opening").map(str::to_owned),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    fn evals(&self) -> String {
        let whose = match self.review.rows.sides[0].eval_source {
            Source::Koga => "koga's own evals",
            Source::Lichess => "Lichess's evals",
            Source::Pgn => "the evals in its file",
        };
        format!("This review uses {whose} ({}).", self.review.analysis())
    }
}

#[derive(Template)]
#[template(path = "why.html")]
struct Why<'a> {
    title: &'a str,
    reasoning: &'a Reasoning,
}

/// What `koga explain` says. A card shows it in place.
pub fn why_page(id: &GameId, ply: usize, reasoning: &Reasoning) -> askama::Result<Page> {
    let title = format!("{id}#{ply}");
    Page::new(&title, &Why { title: &title, reasoning })
}
