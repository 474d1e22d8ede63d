//! Cards for a mate or a draw.

use super::{Case, WALK};
use crate::chess::Score::{Cp, Mated, Mating};
use crate::judge::Tab::Blunders;
use crate::tabs::tests::boards::*;

#[test]
fn a_short_mate_needs_no_line_and_is_given_in_full() {
    misses_mate().best("").says(Blunders, "1.h3 misses Ra8#, a back-rank mate");
    let case = Case::new("3r2k1/3q1ppp/3r4/8/8/2R2N2/5PPP/R5K1", "Ra7", "h3 h6 Kh2 Kh7", "");
    // The game's next move misses the mate.
    let says = "1.Ra7 allows Rd1+, a back-rank mate in 2: 2.Ne1 Rxe1#; h3 was safe";
    case.clone().next("h6").scores(Cp(0), Mated(2)).says(Blunders, says);
    // Pieces that fall on the way to mate are not the story.
    let longer = case.reply("Rd1+ Ne1 Rxe1#").rule("walked_into_mate_moves = 1");
    longer.scores(Cp(0), Mated(2)).says(Blunders, says);
}

#[test]
fn a_mate_that_cannot_be_found_names_no_move() {
    quiet().reply("").scores(Cp(0), Mated(2)).says(Blunders, "1.h3 allows mate in 2; Kf1 was safe");
}

#[test]
fn a_line_that_ends_in_mate_is_no_mate_without_a_mate_score() {
    let case = Case::new("r5k1/5ppp/8/8/8/8/1R3PPP/6K1", "Rc2", WALK, "h6 Rc7 Ra1+ Rc1 Rxc1#");
    let cards = case.big().verdict().cards;
    assert!(
        !cards.is_empty()
            && cards.iter().all(|card| card.motif.is_none() && !card.sentence.contains("mate in")),
        "{cards:?}"
    );
}

#[test]
fn a_draw_leads_over_material() {
    stalemates().says(Blunders, "1.Qc7 is stalemate; Qc8# was mate");
    allows_stalemate()
        .says(Blunders, "1.b6 allows a stalemate after 1...Ra7+ 2.bxa7; g7+ was better");
    let board = "6k1/5pp1/7p/n7/8/6PP/5PK1/R7";
    let shuffle = "Kh7 Rb1 Kg8 Ra1 Kh7 Rb1 Kg8";
    let repeats = Case { previous: shuffle, ..Case::new(board, "Ra1", "Rb8+ Kh7 Rb5 Nc4", "") };
    let repeats = repeats.best("Rb5 Kh7 Rxa5 Kg6").cp(500, 500);
    repeats
        .says(Blunders, "5.Ra1 repeats the position a third time, which is a draw; Rb5 was better");
}

#[test]
fn a_lone_king_is_still_mated() {
    let case = Case::new("8/8/4RPk1/8/5K2/8/8/8", "Re5", "Ke5 Kf7 Kf5 Kf8", "Kxf6 Ra5 Ke6 Ke4");
    case.scores(Mating(9), Cp(900)).is("-");
}
