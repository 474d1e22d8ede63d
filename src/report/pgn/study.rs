//! Homework as the chapters of a Lichess study.

use super::moves::{enclosed, wrapped, written};
use super::tags::{ANNOTATOR, NO_DATE, STANDARD_DATE};
use crate::chess::{Line, Variant};
use crate::ingest::PgnBuilder;
use crate::report::Exercise;

/// Lichess takes no more.
pub const CHAPTERS_A_STUDY: usize = 64;
/// The longest name that Lichess gives a chapter.
const NAME_CHARS: usize = 80;

/// The PGN of each study that the exercises fill.
pub fn study_parts(exercises: &[Exercise]) -> Vec<String> {
    exercises.chunks(CHAPTERS_A_STUDY).map(|part| part.iter().map(chapter).collect()).collect()
}

/// Whether a file that starts with `start` is the part with this index of some homework.
pub fn is_study_part(start: &[u8], index: usize) -> bool {
    start.starts_with(first_tag(index * CHAPTERS_A_STUDY + 1).finish().as_bytes())
}

fn first_tag(number: usize) -> PgnBuilder {
    let mut pgn = PgnBuilder::default();
    pgn.tag("Event", format!("Homework: exercise {number}"));
    pgn
}

fn chapter(exercise: &Exercise) -> String {
    let (card, player, opponent) = (exercise.card, exercise.player(), exercise.opponent());
    let (white, black) = card.color.fold_wb((player, opponent), (opponent, player));
    let name = format!("{}. {}: {white} - {black}", exercise.number, exercise.to_move());
    let mut pgn = first_tag(exercise.number);
    for (tag, value) in [
        ("Site", "?"),
        (
            "Date",
            &card.date.map_or(NO_DATE.to_owned(), |day| day.format(STANDARD_DATE).to_string()),
        ),
        ("Round", "?"),
        ("White", white),
        ("Black", black),
        ("Result", "*"),
        ("ChapterName", &name.chars().take(NAME_CHARS).collect::<String>()),
        ("ChapterMode", "gamebook"),
        ("Orientation", card.color.fold_wb("white", "black")),
        ("Annotator", ANNOTATOR),
        ("SetUp", "1"),
        ("FEN", &card.fen),
    ] {
        pgn.tag(tag, value);
    }
    pgn.tag_if("Variant", (card.variant == Variant::Chess960).then_some("Chess960"));
    pgn.write(format_args!("\n{}\n\n", wrapped(&movetext(exercise))));
    pgn.finish()
}

/// A lesson on Lichess shows a variation's first comment to whoever plays that move. So the card's
/// words, which name the answer, stand at the end of the main line.
fn movetext(exercise: &Exercise) -> Vec<String> {
    let Exercise { card, lines, answer, .. } = exercise;
    let why = card.why.as_ref().map_or(String::new(), |why| format!(" {why}."));
    let mut of_game = moves(&lines.played);
    of_game.extend(comment(&format!("That is the move of the game.{why}")));
    of_game.extend(moves(&lines.refutation(card)));
    let mut variations = enclosed("(", of_game, ")");
    for other in lines.as_good(card) {
        let remark = comment("That is as good, but the lesson goes on with another move.");
        variations.extend(enclosed("(", [moves(&other), remark].concat(), ")"));
    }

    let mut words = comment(&format!("{}. {}", exercise.to_move(), exercise.prompt()));
    let cards_words = comment(&format!("{}.", card.sentence));
    words.extend(moves(&answer.prefix(answer.len().min(1))));
    match answer.len() {
        ..=1 => words.extend([cards_words, variations].concat()),
        plies => words.extend([variations, moves(&answer.part(1, plies)), cards_words].concat()),
    }
    words.push("*".to_owned());
    words
}

fn moves(line: &Line) -> Vec<String> {
    (0..line.len()).map(|index| written(line, index, index == 0)).collect()
}

/// PGN has no way to escape a brace in a comment.
fn comment(text: &str) -> Vec<String> {
    let text = text.replace('{', "(").replace('}', ")");
    enclosed("{ ", text.split_whitespace().map(str::to_owned).collect(), " }")
}
