//! One move with built evals, judged for both colours.

use shakmaty::{Color, Position};

use crate::chess::testing::{game, line, line_from, uci};
use crate::chess::{Eval, Game, PositionEval, Score, Speed, Variant};
use crate::judge::{Judge, Rules, Tab, Verdict};
use crate::tabs::Trace;

/// White's move in a position. Scores are White's, and moves are SAN.
#[derive(Debug, Clone)]
pub struct Case {
    pub board: &'static str,
    /// The moves before White's, if the game starts with some. Black makes the first.
    pub previous: &'static str,
    pub played: &'static str,
    /// Black's move after White's, if the game goes on.
    pub next: &'static str,
    pub before: Option<Score>,
    pub after: Option<Score>,
    pub best: String,
    pub reply: String,
    /// The text of a rules file.
    pub rules: String,
    pub rated: Option<bool>,
    pub speed: Option<Speed>,
    pub variant: Variant,
    /// The clock after the move, in a game with a two-second increment.
    pub clock_ms: Option<u32>,
}

impl Case {
    /// A small drop in a rated blitz game.
    pub fn new(board: &'static str, played: &'static str, best: &str, reply: &str) -> Case {
        Case {
            board,
            previous: "",
            played,
            next: "",
            before: Some(Score::Cp(0)),
            after: Some(Score::Cp(-100)),
            best: best.to_owned(),
            reply: reply.to_owned(),
            rules: String::new(),
            rated: Some(true),
            speed: Some(Speed::Blitz),
            variant: Variant::Standard,
            clock_ms: None,
        }
    }

    pub fn scores(self, before: Score, after: Score) -> Case {
        Case { before: Some(before), after: Some(after), ..self }
    }

    pub fn cp(self, before: i32, after: i32) -> Case {
        self.scores(Score::Cp(before), Score::Cp(after))
    }

    pub fn big(self) -> Case {
        self.cp(0, -500)
    }

    /// A small drop that leaves White just winning enough for R7.
    pub fn winning(self) -> Case {
        self.cp(600, 300)
    }

    pub fn played(self, played: &'static str) -> Case {
        Case { played, ..self }
    }

    pub fn next(self, next: &'static str) -> Case {
        Case { next, ..self }
    }

    pub fn best(self, best: &str) -> Case {
        Case { best: best.to_owned(), ..self }
    }

    pub fn reply(self, reply: &str) -> Case {
        Case { reply: reply.to_owned(), ..self }
    }

    pub fn rule(self, setting: &str) -> Case {
        Case { rules: format!("{}{setting}\n", self.rules), ..self }
    }

    /// The boards are sparse, so they count as endgames unless this says otherwise.
    pub fn middlegame(self) -> Case {
        self.rule("endgame_pieces = 0")
    }

    /// Asserts the rule, the reason and the tabs, as `summary` writes them.
    #[track_caller]
    pub fn is(&self, expected: &str) {
        assert_eq!(self.summary(), expected, "{self:?}");
    }

    #[track_caller]
    pub fn summary(&self) -> String {
        summary(&self.verdict())
    }

    /// White's verdict, which Black's on the mirrored board must match.
    #[track_caller]
    pub fn verdict(&self) -> Verdict {
        let [white, black] = [Color::White, Color::Black].map(|side| self.judge(side));
        assert_eq!(summary(&white), summary(&black), "the colours differ: {self:?}");
        assert_eq!((white.mark, white.seconds_left), (black.mark, black.seconds_left));
        for (ours, theirs) in white.cards.iter().zip(&black.cards) {
            assert_eq!(ours.confirmed, theirs.confirmed);
            let [own, other] = [ours, theirs].map(|card| unnumbered(&card.sentence.to_string()));
            assert_eq!(own, flip_ranks(&other));
            let [a, b] = [ours, theirs].map(|card| card.motif.as_ref().map(|m| m.needs_pawn));
            assert_eq!(a, b);
        }
        white
    }

    fn judge(&self, side: Color) -> Verdict {
        let moves = |text: &str| side.fold_wb(text.to_owned(), flip_ranks(text));
        let index = self.previous.split_whitespace().count();
        let board = side.fold_wb(self.board.to_owned(), flip_board(self.board));
        let first = if index == 0 { side } else { !side };
        let fen = format!("{board} {} - - 0 1", first.char());
        let played = moves(&[self.previous, self.played, self.next].join(" "));
        let course = line(&fen, &played);
        assert_eq!(course.position(index).turn(), side);

        let mut positions = vec![PositionEval::default(); index];
        let known = [(index, self.before, &self.best), (index + 1, self.after, &self.reply)];
        positions.extend(known.map(|(ply, score, text)| PositionEval {
            eval: score.map(|score| eval(score, side)),
            line: uci(&line_from(course.position(ply).clone(), &moves(text))),
            ..PositionEval::default()
        }));
        let game = Game {
            rated: self.rated,
            speed: self.speed,
            variant: self.variant,
            increment_seconds: Some(2.0),
            clocks: vec![self.clock_ms; course.len()],
            ..game(&fen, &played)
        };
        let rules = Rules::from_toml(&self.rules).unwrap();
        let judge = Judge::new(&game, &positions, &rules).unwrap();
        let verdict = judge.verdict(index + 1, &mut Trace::off());
        assert_eq!(verdict.cards, judge.verdict(index + 1, &mut Trace::on()).cards);
        verdict
    }
}

/// Such as `R3 lost_material + Blunders + punished fork`, or `-` where no rule applies.
/// An entry that the default view leaves out is `deep`.
fn summary(verdict: &Verdict) -> String {
    let mut text = verdict.decision.rule.map_or("-".to_owned(), |rule| rule.to_string());
    if let Some(reason) = verdict.decision.reason {
        text += &format!(" {reason}");
    }
    for card in &verdict.cards {
        text += &match card.tab {
            Tab::Blunders => " + Blunders".to_owned(),
            Tab::Tactics => format!(
                " + {} {}{}",
                if card.punished { "punished" } else { "missed" },
                if card.shown { "" } else { "deep " },
                card.motif.as_ref().unwrap().kind,
            ),
        };
    }
    text
}

fn eval(score: Score, side: Color) -> Eval {
    let sign = side.fold_wb(1, -1);
    match score {
        Score::Tablebase(result) => Eval::Tablebase(result.for_side(side)),
        Score::Cp(cp) => Eval::Cp(sign * cp),
        Score::Mating(moves) => Eval::Mate(sign * moves as i32),
        Score::Mated(moves) => Eval::Mate(-sign * moves as i32),
    }
}

fn flip_board(board: &str) -> String {
    let swap =
        |c: char| if c.is_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
    board.rsplit('/').collect::<Vec<_>>().join("/").chars().map(swap).collect()
}

/// Turns every square in `text` upside down.
fn flip_ranks(text: &str) -> String {
    let flip = |(before, c): (char, char)| match (before, c) {
        ('a'..='h', '1'..='8') => char::from(b'1' + b'8' - c as u8),
        _ => c,
    };
    " ".chars().chain(text.chars()).zip(text.chars()).map(flip).collect()
}

fn unnumbered(sentence: &str) -> String {
    let words = sentence.split(' ').filter_map(|word| word.rsplit('.').next());
    words.collect::<Vec<_>>().join(" ")
}
