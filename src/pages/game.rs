//! Game Review.

use askama::Template;
use shakmaty::fen::Fen;
use shakmaty::san::SanPlus;
use shakmaty::{Color, EnPassantMode, Position};
use strum::IntoEnumIterator;

use super::chart::EvalGraph;
use super::cost::cost_in_words;
use super::footer::kind_of_game;
use super::frame::{Frame, Note, shown_moves};
use super::{Page, PageLocation};
use crate::chess::{
    Eval, GameResult, Line, PlayerName, PositionEval, Source, played_to_mate, travel,
};
use crate::marks::Mark;
use crate::report::{GameReview, headline, name, subject};
use crate::store::{MoveRow, SideRow};
use crate::words::{clock_text, heading};

/// A mistake that costs fewer points of the chance to win, such as a slower win, turns nothing.
const LEAST_TURN: f64 = 5.0;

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
    /// The engine's line from this position, as words of `TEXT:CHANGES`.
    engine_line: String,
    /// Where there is none after an error: the game's next moves, if the opponent made no error in them.
    games_reply: String,
    /// Where a better move was missed: the arrows of both moves, for the position before.
    arrows: String,
}

struct TurningPoint<'a> {
    row: &'a MoveRow,
    played: String,
    wins: [f64; 2],
}

/// `evals` are those that the review was made from.
pub fn game_page(
    site: PageLocation,
    review: &GameReview,
    evals: &[PositionEval],
    bottom: Color,
) -> askama::Result<Page> {
    let (line, moves) = (&review.line, &review.rows.moves);
    let first_win = moves.first().and_then(|row| Some(whites(row.color, row.win_before?)));
    let start = ReviewStep {
        row: None,
        number: None,
        frame: Frame::after(line, 0),
        eval: String::new(),
        win: first_win,
        engine_line: engine_line(line, evals, 0),
        games_reply: String::new(),
        arrows: String::new(),
        caption: "The start. Step through the game, or choose a move or a turning point."
            .to_owned(),
    };
    let mut stops = vec![start];
    for row in moves {
        let own = stop(line, evals, row, &moves[row.ply as usize..]);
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

fn engine_line(game: &Line, evals: &[PositionEval], ply: usize) -> String {
    let Some(own) = evals.get(ply) else { return String::new() };
    let mut line = Line::legal_prefix(game.position(ply).clone(), &own.line);
    if let Some(Eval::Mate(moves)) = own.eval
        && (moves > 0) == line.start().turn().is_white()
    {
        line = played_to_mate(line, moves.unsigned_abs());
    }
    words_of(&line)
}

fn words_of(line: &Line) -> String {
    let words = shown_moves(line).into_iter().map(|own| format!("{}:{}", own.text, own.changes));
    words.collect::<Vec<_>>().join(" ")
}

fn stop<'a>(
    line: &Line,
    evals: &[PositionEval],
    row: &'a MoveRow,
    later: &[MoveRow],
) -> ReviewStep<'a> {
    let index = row.ply as usize - 1;
    let (before, played) = (line.position(index), line.moves()[index]);
    let has_card = row.blunders_tab || row.tactics_tab;
    let missed = row.best_move.filter(|_| has_card || row.mark > Some(Mark::Best));
    let better = Line::legal_prefix(before.clone(), missed.as_slice());
    let better_move = better.moves().first().filter(|&&own| own != played);
    let arrows = better_move
        .map(|&own| format!("{} {}", Note::Arrow("played", played), Note::Arrow("best", own)));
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
    if better_move.is_some() {
        caption += &format!(" {} was better.", better.san(0));
    }
    caption += why_the_bar_falls(row).unwrap_or_default();
    if let Some(left) = row.clock {
        caption += &format!(" Clock {}.", clock_text(left));
    }
    let engine_line = engine_line(line, evals, index + 1);
    let is_sound = |own: &&MoveRow| own.mark.is_some_and(|mark| mark < Mark::Inaccuracy);
    let sound_replies = later.iter().step_by(2).take(2).take_while(is_sound).count();
    let games_reply = (engine_line.is_empty() && row.mark >= Some(Mark::Inaccuracy))
        .then(|| line.part(index + 1, (index + 2 * sound_replies).max(index + 1)));
    ReviewStep {
        row: Some(row),
        games_reply: games_reply.as_ref().map(words_of).unwrap_or_default(),
        number: (index == 0 || row.color.is_white()).then(|| before.fullmoves().get()),
        frame: Frame::after(line, index + 1).with(mark),
        engine_line,
        arrows: arrows.unwrap_or_default(),
        eval: row.eval_after().map(|eval| bar_text(eval, row.color)).unwrap_or_default(),
        win: row.win_after.map(|win| whites(row.color, win)),
        caption,
    }
}

/// For a move that is no error, although its player's chance to win falls as it does after one.
fn why_the_bar_falls(row: &MoveRow) -> Option<&'static str> {
    match row.mark.filter(|_| {
        row.win_before
            .zip(row.win_after)
            .is_some_and(|(before, after)| before - after >= LEAST_TURN)
    })? {
        Mark::Best | Mark::Forced => Some(
            " The bar falls because the engine sees further from here: its last score was too hopeful.",
        ),
        Mark::Book => {
            Some(" The bar falls because the engine likes it less than opening theory does.")
        }
        _ => None,
    }
}

/// The eval after a move by `mover`, as the bar shows it.
pub(super) fn bar_text(eval: Eval, mover: Color) -> String {
    match eval {
        Eval::Cp(cp) => {
            format!("{:+.1}", f64::from(cp) / 100.0).replace("-0.0", "0.0").replace("+0.0", "0.0")
        }
        Eval::Mate(moves) => format!("{}M{}", if moves < 0 { "-" } else { "+" }, moves.abs()),
        Eval::Tablebase(_) => eval.to_string(),
        Eval::Checkmate => mover.fold_wb("1-0", "0-1").to_owned(),
    }
}

impl TurningPoint<'_> {
    fn in_words(&self) -> String {
        cost_in_words(self.wins[0], self.wins[1])
    }
}

impl GameView<'_> {
    fn name(&self, side: &SideRow) -> &str {
        name(self.review.stored.game.players[side.color].name.as_deref(), side.color)
    }

    /// The player's own pages, where there are any.
    fn player_link(&self, side: &SideRow) -> Option<String> {
        let name = side.player.as_deref().filter(|_| self.site == PageLocation::Served)?;
        let player = PlayerName::on(self.review.stored.game.site(), name);
        Some(self.site.page_of("blunders", &player.to_string()))
    }

    fn start_fen(&self) -> Fen {
        Fen::from_position(self.review.line.start(), EnPassantMode::Legal)
    }

    fn best_san(&self, row: &MoveRow) -> Option<SanPlus> {
        let before = self.review.line.position(row.ply as usize - 1);
        Some(SanPlus::from_move(before.clone(), row.best_move?.to_move(before).ok()?))
    }

    /// The win% that a move lost.
    fn lost(row: &MoveRow) -> Option<f64> {
        Some(row.win_before? - row.win_after?)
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
            game.result.filter(|&own| own != GameResult::Unfinished).map(|own| own.to_string()),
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
        format!("This review uses {whose}.")
    }

    fn note_on_cards(&self) -> String {
        match self.review.rows.sides[0].left_out {
            Some(reason) => format!("There are no cards for {}.", kind_of_game(reason)),
            None => "The mark ?? says that a move cost a lot. A card needs a reason that can be \
                shown too, such as a lost piece, so a move can have either without the other."
                .to_owned(),
        }
    }

    /// The costliest first.
    fn turning_points(&self) -> Vec<TurningPoint<'_>> {
        let errors = self.review.rows.moves.iter().filter(|row| row.mark >= Some(Mark::Mistake));
        let points = errors.filter_map(|row| {
            let played = self.review.line.numbered_san(row.ply as usize - 1);
            Some(TurningPoint { row, played, wins: [row.win_before?, row.win_after?] })
        });
        let cost = |point: &TurningPoint| point.wins[0] - point.wins[1];
        let mut points: Vec<_> = points.filter(|point| cost(point) >= LEAST_TURN).collect();
        points.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
        points
    }
}
