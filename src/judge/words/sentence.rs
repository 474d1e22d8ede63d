//! A card's sentence: what was overlooked, what it cost, and what the better move does.

use shakmaty::{Move, Position, Role};

use super::causes::{doing, leaving};
use super::pieces::{at, list, material, name, several};
use crate::chess::{Ending, Line, Score, move_gain, points};
use crate::judge::proof::{
    Account, Better, Cause, Claim, Cost, Draw, MaterialWon, Oversight, RealCost, Side, State,
};
use crate::tactics::{Kind, mate_name};
use crate::words::clock_text;

/// A card quotes no more plies than this, unless they are a short mate.
const QUOTED_PLIES: usize = 4;
/// The motifs that need no further moves to be understood.
const SEEN_AT_ONCE: [Kind; 4] =
    [Kind::Fork, Kind::Skewer, Kind::DiscoveredAttack, Kind::TrappedPiece];
/// A mate in this many moves or fewer is given in full.
const SHORT_MATE: u32 = 3;
/// An engine's distance to mate is taken as exact up to this many moves.
const EXACT_MATE: u32 = 4;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sentence {
    /// The move, what it overlooks, and what that costs.
    pub why: String,
    /// What to play instead, where the engine gave a move.
    pub better: Option<String>,
    seconds_left: Option<u64>,
}

/// What is told of a combination, besides what its move takes and does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Detail {
    Cost,
    /// Why the defence fails. The cost has been told already.
    Method,
    Both,
}

impl Sentence {
    pub(in crate::judge) fn of(account: &Account, seconds_left: Option<f64>) -> Sentence {
        let Account { facts, allowed, missed, .. } = account;
        let takes_the_same = facts.is_the_same_capture() && missed.points().is_some();
        let fault = match account.lead {
            Side::Allowed => allows(allowed),
            Side::Missed if takes_the_same => {
                let square = facts.played.moves()[0].to();
                format!("takes on {square} with the wrong piece") + &also_allows(allowed, None)
            }
            Side::Missed if missed.is_taken_too_soon => {
                let square = facts.played.moves()[0].to();
                format!("takes on {square} too soon") + &also_allows(allowed, None)
            }
            // What is missed does not account for the fall, so the reply is told whatever it wins.
            Side::Missed
                if account.real_cost == Some(RealCost::Greater)
                    && allowed.cost.is_none()
                    && allowed.cause.is_some() =>
            {
                format!("{}, and {}", misses(missed), allows(allowed))
            }
            Side::Missed => misses(missed) + &also_allows(allowed, missed.points()),
        };
        let better = (!facts.best.is_empty()).then(|| match (&account.better, account.lead) {
            (Some(better), _) => format!("{} {}", quote(&facts.best, 0), remedy(better)),
            (None, Side::Allowed) => wins(missed, Detail::Cost),
            (None, Side::Missed) if takes_the_same || missed.is_taken_too_soon => {
                wins(missed, Detail::Both)
            }
            (None, Side::Missed) => wins(missed, Detail::Method),
        });
        let why = format!("{} {fault}{}", facts.played.numbered_san(0), change(account));
        Sentence { why, better, seconds_left: seconds_left.map(|left| left as u64) }
    }

    /// For a move of which no claim is proved, so that only the scores before and after it speak.
    pub(in crate::judge) fn of_scores(
        [played, reply, best]: [&Line; 3],
        scores: [Score; 2],
    ) -> Sentence {
        let [before, after] = scores.map(Score::win_percent);
        let fault = match scores {
            [_, Score::Mated(moves)] => format!("allows {}", mate(moves)),
            [Score::Mating(moves), _] => format!("misses {}", mate(moves)),
            _ if before - after < 1.0 => {
                format!("lets the score fall from {} to {}", scores[0], scores[1])
            }
            _ => {
                let fall = format!("the chance to win from {before:.0}% to {after:.0}%");
                match reply.is_empty() {
                    true => format!("ends the game, and takes {fall}"),
                    false => format!("is met by {}, and lowers {fall}", quote(reply, 0)),
                }
            }
        };
        let better = (!best.is_empty()).then(|| format!("{} was better", quote(best, 0)));
        Sentence { why: format!("{} {fault}", played.numbered_san(0)), better, seconds_left: None }
    }
}

impl std::fmt::Display for Sentence {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.why)?;
        self.better.iter().try_for_each(|better| write!(f, "; {better}"))?;
        self.seconds_left
            .iter()
            .try_for_each(|&own| write!(f, " ({} left)", clock_text(own as f64)))
    }
}

/// What follows the played move, where the card is about the reply.
fn allows(claim: &Claim) -> String {
    let opening = match claim.oversight {
        Some(Oversight::ThreatStood) => "overlooks the threat of".to_owned(),
        Some(Oversight::GuardLeft(square)) => format!("stops guarding {square} and allows"),
        None => "allows".to_owned(),
    };
    match (&claim.cause, &claim.cost, claim.first()) {
        (Some(Cause::Draw(kind)), ..) => draw(*kind, claim.line),
        (Some(Cause::Checkmate(motif)), Some(Cost::Mate(moves)), _) => match full_mate(claim) {
            Some(kind) => {
                format!("{opening} {kind} in {moves}: {}", claim.line.notation(usize::MAX))
            }
            None if motif.is_none() => format!("allows {}", mate(*moves)),
            None => format!("{opening} {}", combination(claim, ", which", Detail::Both)),
        },
        (Some(Cause::MiscountedExchange(role)), Some(Cost::Material(won)), _) => {
            let reply = quote(claim.line, 0);
            format!("takes a guarded {}, and loses {} to {reply}", name(*role), material(won))
        }
        (Some(cause), Some(Cost::Material(won)), Some(reply))
            if let Some(left) = leaving(cause, &captures(claim)) =>
        {
            let left = match reply.capture().and_then(|role| won.besides(role)) {
                Some(rest) => match (several(rest.own), several(rest.given)) {
                    (more, given) if more.is_empty() && given.is_empty() => left,
                    (more, given) if more.is_empty() => {
                        format!("{left} for {given}{}", if won.is_least { " at most" } else { "" })
                    }
                    _ => format!("{left}, costing {} in all", material(won)),
                },
                None if won.is_least => format!("{left}, costing {}", material(won)),
                None => left,
            };
            match claim.also_attacks {
                _ if claim.threatens_mate => format!("{left}, with a threat of mate"),
                Some(piece) => format!("{left}, with an attack on {}", at(&piece)),
                None => left,
            }
        }
        // A quiet move does not win by itself, and no cause says how the material falls.
        (None, Some(Cost::Material(won)), Some(reply)) if !reply.is_capture() => {
            let lost = claim.only_piece_won().map_or_else(|| material(won), |piece| at(&piece));
            format!("loses {lost} after {}", quote(claim.line, 0))
        }
        (.., Some(_)) => format!("{opening} {}", combination(claim, ", which", Detail::Both)),
        (.., None) => "goes wrong".to_owned(),
    }
}

/// What follows the played move, where the card is about the best one. It does not give that away.
fn misses(claim: &Claim) -> String {
    match (&claim.cause, &claim.cost) {
        (_, Some(Cost::Mate(moves))) => format!("misses {}", mate(*moves)),
        (Some(Cause::MissedRecapture(piece)), _) => {
            format!("does not take back on {}", piece.square)
        }
        (Some(Cause::FreePiece(piece)), _) => format!("misses a free {}", name(piece.role)),
        (_, Some(Cost::Material(won))) => format!("misses the win of {}", material(won)),
        _ => "misses a stronger move".to_owned(),
    }
}

/// What a missed win comes with, if the move also allows a mate or a draw, or loses material.
fn also_allows(claim: &Claim, missed: Option<i32>) -> String {
    match &claim.cost {
        Some(Cost::Mate(moves)) => format!(" and allows {}", mate(*moves)),
        Some(Cost::Draw) => " and allows a draw".to_owned(),
        Some(Cost::Material(won)) if won.points > 1 || missed == Some(1) => {
            format!(", and loses {} to {}", material(won), quote(claim.line, 0))
        }
        _ => String::new(),
    }
}

/// The best move, and what it does.
fn wins(claim: &Claim, detail: Detail) -> String {
    match full_mate(claim) {
        Some(kind) if claim.line.len() == 1 => format!("{} is {kind}", claim.line.san(0)),
        Some(kind) => format!("{} is {kind}", claim.line.notation(usize::MAX)),
        None if deeds(claim, detail).is_empty() => format!("{} was better", quote(claim.line, 0)),
        None => combination(claim, "", detail),
    }
}

/// The line's first move, `link`, and what it does. A second move that the cause is about follows.
fn combination(claim: &Claim, link: &str, detail: Detail) -> String {
    let (first, deeds) = (quote(claim.line, 0), deeds(claim, detail));
    match (claim.index, capture(claim, 0)) {
        (0, _) if deeds.is_empty() => first,
        (0, _) => format!("{first}{link} {deeds}"),
        (2, Some(takes)) => {
            format!("{first}{link} {takes}, and then {} {deeds}", quote(claim.line, 2))
        }
        (2, None) => format!("{first} and then {}{link} {deeds}", quote(claim.line, 2)),
        (index, _) => format!("{first} and later {}{link} {deeds}", quote(claim.line, index)),
    }
}

/// What the move at `index` captures. A piece is traded if it is taken back for its equal, and that
/// is not just the start of a longer exchange that wins it. Queens are traded wherever they fall.
fn capture(claim: &Claim, index: usize) -> Option<String> {
    let (own, answer) = (claim.line.moves()[index], claim.line.moves().get(index + 1));
    let taken = own.capture()?;
    let is_cancelled = matches!(&claim.cost, Some(Cost::Material(won)) if !won.includes(taken));
    let is_even = |m: &&Move| {
        (m.to() == own.to() || taken == Role::Queen)
            && m.capture().map(points) == Some(points(taken))
            && (is_cancelled || move_gain(claim.line.position(index), own) == 0)
    };
    Some(match (answer.filter(is_even).and_then(|m| m.capture()), name(taken)) {
        (Some(given), name) if given == taken => format!("trades {name}s"),
        (Some(given), taken) => format!("trades {} for {taken}", name(given)),
        (None, taken) => format!("takes the {taken}"),
    })
}

/// What the move that the claim is about takes, does and wins.
fn deeds(claim: &Claim, detail: Detail) -> String {
    let (line, index) = (claim.line, claim.index);
    let key = line.moves()[index];
    let takes = capture(claim, index);
    let does = claim.cause.as_ref().and_then(|cause| doing(cause, key, index == 0));
    let is_taken_back = line.moves().get(index + 1).is_some_and(|m| m.to() == key.to());
    let rest =
        |won: &MaterialWon| won.besides(key.capture().filter(|_| index == 0 && !is_taken_back)?);
    let result = match &claim.cost {
        Some(Cost::Mate(moves)) => Some(format!("forces {}", mate(*moves))),
        Some(Cost::WonBack(role)) => Some(format!("wins back the {}", name(*role))),
        Some(Cost::Material(won)) => match rest(won) {
            Some(rest) if rest.own == rest.given => None,
            _ if detail == Detail::Method && index == 0 && (takes.is_some() || does.is_some()) => {
                None
            }
            _ => Some(format!("wins {}", material(won))),
        },
        _ => None,
    };
    // The least that is lost need not be what the line's own moves show.
    let plies = match &claim.cost {
        Some(Cost::Material(won)) if !won.is_least => won.plies,
        _ => 0,
    };
    let is_obvious = |tried: &Line| {
        line.moves().get(index + 1) == Some(&tried.moves()[0])
            && tried.moves()[1].to() == tried.moves()[0].to()
    };
    let is_seen_at_once =
        matches!(&claim.cause, Some(Cause::Motif(own)) if SEEN_AT_ONCE.contains(&own.kind));
    let how = match &claim.refuted {
        _ if detail == Detail::Cost => String::new(),
        Some(tried) if !is_obvious(tried) => {
            let (own, mut captures) = (tried.moves()[0], tried.start().capture_moves());
            captures.retain(|m| m.to() == key.to() && *m != own);
            let is_ambiguous = captures.iter().any(|m| m.role() == own.role());
            let defence = if !key.is_capture() || own.to() != key.to() || is_ambiguous {
                tried.san(0).to_string()
            } else if captures.is_empty() {
                "taking back".to_owned()
            } else {
                format!("taking back with the {}", name(own.role()))
            };
            format!(", as {defence} runs into {}", tried.san(1))
        }
        None if let Some(guard) = &claim.pinned_guard => format!(", as {} is pinned", at(guard)),
        None if index == 0
            && !is_seen_at_once
            && (does.is_some() || result.is_some())
            && (3..=QUOTED_PLIES.min(claim.forced)).contains(&plies) =>
        {
            format!(" after {}", line.part(1, plies).notation(usize::MAX))
        }
        _ => String::new(),
    };
    let mate_threat = claim.threatens_mate.then(|| "threatens mate".to_owned());
    let takes = takes.filter(|_| index == 0 || does.is_some() || result.is_none());
    let tempo = claim.also_attacks.map(|piece| format!("attacks {}", at(&piece)));
    list([takes, does, tempo, mate_threat, result].into_iter().flatten()) + &how
}

/// The name of a short mate, if the line plays it to the end.
fn full_mate(claim: &Claim) -> Option<&'static str> {
    let (Some(Cause::Checkmate(Some(motif))), Some(Cost::Mate(..=SHORT_MATE))) =
        (&claim.cause, &claim.cost)
    else {
        return None;
    };
    let is_shown = motif.pays_at() == Some(claim.line.len()) && claim.line.end().is_checkmate();
    is_shown.then(|| motif.pattern.and_then(mate_name).unwrap_or("mate"))
}

/// A search often finds a long mate before it finds the shortest one.
fn mate(moves: u32) -> String {
    format!("mate in {moves}{}", if moves > EXACT_MATE { " or fewer" } else { "" })
}

fn draw(draw: Draw, reply: &Line) -> String {
    let Draw::OnTheBoard(ending, plies) = draw else {
        return format!("allows {}, which draws by perpetual check", quote(reply, 0));
    };
    let (made, allowed) = match ending {
        Ending::Stalemate => ("is stalemate", "a stalemate"),
        Ending::Repetition => ("draws by repetition", "a draw by repetition"),
        Ending::FiftyMoves => ("draws by the fifty-move rule", "a draw by the fifty-move rule"),
        _ => ("draws, as too little is left to mate", "a draw with too little left to mate"),
    };
    match plies {
        0 => made.to_owned(),
        1..=QUOTED_PLIES => format!("allows {allowed} after {}", reply.notation(plies)),
        _ => format!("allows {}, which leads to {allowed}", quote(reply, 0)),
    }
}

fn remedy(better: &Better) -> String {
    match better {
        Better::LosesLess(None) => "loses less".to_owned(),
        Better::LosesLess(Some(piece)) => format!("loses less: {} falls either way", at(piece)),
        Better::GivesTheQueen(lost) => format!("gives {}", material(lost)),
        Better::LosesToo(won) => format!("scores better, though it too loses {}", material(won)),
        Better::StaysLevel => "gives up material, but keeps the game level".to_owned(),
        Better::BuysOffMate => "holds out longer".to_owned(),
        Better::TakesTheAttacker(role) => format!("takes that {} first", name(*role)),
        Better::TakesTheRightWay(square) => format!("is the way to take on {square}"),
        Better::TakesBack(square) => format!("takes back on {square}"),
        Better::Takes(role) => format!("takes a {}", name(*role)),
        Better::Trades(square) => format!("trades on {square} first"),
        Better::MovesAway(role) => format!("moves the {} away", name(*role)),
        Better::Guards(square) => format!("guards {square}"),
        Better::KeepsGuarded(square) => format!("keeps {square} guarded"),
        Better::Blocks(role) => format!("blocks the {}", name(*role)),
        Better::Meets(line) => format!("can meet {} with {}", line.san(0), line.san(1)),
        Better::IsSafe => "was safe".to_owned(),
        Better::Unexplained => "was better".to_owned(),
    }
}

/// How the state of the game changed, unless a mate or a draw has said so.
fn change(account: &Account) -> String {
    let state = |state: State| match state {
        State::Winning => "winning",
        State::Better => "better",
        State::Level => "level",
        State::Worse => "worse",
        State::Lost => "lost",
    };
    let has_ended = matches!(account.allowed.cost, Some(Cost::Mate(_) | Cost::Draw));
    let text = match (account.states, account.is_minor) {
        ([State::Lost, _], true) => "little changes: lost already".to_owned(),
        ([_, State::Winning], true) => "little changes: still winning".to_owned(),
        (_, true) => "little changes".to_owned(),
        ([State::Lost, _], _) => "lost already".to_owned(),
        ([_, State::Winning], _) if !has_ended => "still winning".to_owned(),
        ([before, after], _) if before == after || has_ended => String::new(),
        ([before, after], _) => format!("{} to {}", state(before), state(after)),
    };
    let has_fallen = account.states[0] != account.states[1];
    match account.real_cost {
        Some(RealCost::Greater) if has_fallen => format!(" ({text}, so it costs more than that)"),
        Some(RealCost::Smaller) if text.is_empty() => " (it costs less than that)".to_owned(),
        Some(RealCost::Smaller) => format!(" ({text}, though it costs less than that)"),
        _ if text.is_empty() => text,
        _ => format!(" ({text})"),
    }
}

/// Such as "Bxf4", or "dxe4 or fxe4".
fn captures(claim: &Claim) -> String {
    let lines = claim.twin.iter().chain([claim.line]);
    let mut moves: Vec<String> = lines.map(|line| quote(line, 0)).collect();
    moves.sort();
    moves.join(" or ")
}

fn quote(line: &Line, index: usize) -> String {
    let en_passant = if line.moves()[index].is_en_passant() { " en passant" } else { "" };
    format!("{}{en_passant}", line.san(index))
}
