//! What a move cost, in a player's words.

/// How the game stands for the player. The limits are near 3 pawns and 1 pawn either way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Advantage {
    Lost,
    Worse,
    Level,
    Better,
    Won,
}

impl Advantage {
    fn of(win: f64) -> Advantage {
        match win {
            ..25.0 => Advantage::Lost,
            ..41.0 => Advantage::Worse,
            ..59.0 => Advantage::Level,
            ..75.0 => Advantage::Better,
            _ => Advantage::Won,
        }
    }

    fn word(self) -> &'static str {
        match self {
            Advantage::Lost => "lost",
            Advantage::Worse => "worse",
            Advantage::Level => "level",
            Advantage::Better => "better",
            Advantage::Won => "won",
        }
    }
}

/// Such as `lost` or `level`, given the player's win%.
pub(super) fn standing_in_a_word(win: f64) -> &'static str {
    Advantage::of(win).word()
}

/// Says what a move did to the game, such as `turned a level game into a lost one`. `before` and
/// `after` are the player's win%.
pub(super) fn cost_in_words(before: f64, after: f64) -> String {
    match (Advantage::of(before), Advantage::of(after)) {
        (Advantage::Won, Advantage::Better) => {
            "turned a won game into one that is only better".to_owned()
        }
        (from, to) if from != to => {
            format!("turned a {} game into a {} one", from.word(), to.word())
        }
        (Advantage::Lost | Advantage::Worse, _) => "made a difficult game harder".to_owned(),
        (Advantage::Level, _) => "left the game about level".to_owned(),
        (Advantage::Better | Advantage::Won, _) => "gave up part of the lead".to_owned(),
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
