//! What the cards say about the cause of an error, and its cost.

mod material;
mod mates;
mod motifs;
mod pieces;
mod remarks;
mod threats;

use super::case::Case;

const WALK: &str = "Kf1 Kf8 Ke2 Ke7";

/// Asserts the Blunders card of a big drop: its cause, its points and its words about the material.
#[track_caller]
fn blunder(case: Case, (cause, points): (&str, i32), words: &str) {
    let card = case.big().verdict().cards.remove(0);
    let sentence = card.sentence.rsplit_once("; K").map_or(&*card.sentence, |(story, _)| story);
    let sentence = sentence.split("; after ").next().unwrap();
    assert_eq!(
        (card.cause.map(|c| c.name()), card.points, sentence),
        (Some(cause), Some(points), words)
    );
}

/// Asserts that the Blunders card of a big drop has this cause, and these words among others.
#[track_caller]
fn explains(case: Case, cause: Option<&str>, words: &str) {
    let card = case.big().verdict().cards.remove(0);
    assert_eq!(card.cause.map(|c| c.name()), cause, "{}", card.sentence);
    assert!(card.sentence.contains(words), "{}", card.sentence);
}
