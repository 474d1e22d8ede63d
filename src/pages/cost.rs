//! What a move cost, in a player's words.

/// How the game stands for the player. The limits are near 3 pawns and 1 pawn either way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Standing {
    Lost,
    Worse,
    Level,
    Better,
    Won,
}

impl Standing {
    fn of(win: f64) -> Standing {
        match win {
            ..25.0 => Standing::Lost,
            ..41.0 => Standing::Worse,
            ..59.0 => Standing::Level,
            ..75.0 => Standing::Better,
            _ => Standing::Won,
        }
    }

    fn word(self) -> &'static str {
        match self {
            Standing::Lost => "lost",
            Standing::Worse => "worse",
            Standing::Level => "level",
            Standing::Better => "better",
            Standing::Won => "won",
        }
    }
}

/// Given the player's win% before and after.
pub(super) fn cost_in_words(before: f64, after: f64) -> String {
    match (Standing::of(before), Standing::of(after)) {
        (Standing::Won, Standing::Better) => {
            "turned a won game into one that is only better".to_owned()
        }
        (from, to) if from != to => {
            format!("turned a {} game into a {} one", from.word(), to.word())
        }
        (Standing::Lost | Standing::Worse, _) => "made a difficult game harder".to_owned(),
        (Standing::Level, _) => "left the game about level".to_owned(),
        (Standing::Better | Standing::Won, _) => "gave up part of the lead".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_words_follow_the_standing_on_both_sides() {
        assert_eq!(cost_in_words(52.0, 12.0), "turned a level game into a lost one");
        assert_eq!(cost_in_words(97.0, 60.0), "turned a won game into one that is only better");
        assert_eq!(cost_in_words(97.0, 80.0), "gave up part of the lead");
        assert_eq!(cost_in_words(20.0, 3.0), "made a difficult game harder");
    }
}
