//! The first period of a TimeControl tag, written by the standard, by a federation or in words.

const MINUTE: f64 = 60.0;
const HOUR: f64 = 3600.0;
const DAY: f64 = 86_400.0;
/// A longer tag is prose. FIDE's longest wording of a time control has about 250 bytes.
const LONGEST_TEXT: usize = 500;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Period {
    /// In seconds if `has_unit`, and otherwise as written.
    pub base: f64,
    pub has_unit: bool,
    /// Seconds added with each move from the first. A delay adds none.
    pub increment: f64,
    /// Whether the base is for a number of moves, as in `40/7200`.
    pub has_move_count: bool,
    /// For how many moves nothing but the increment is known to be added to a clock.
    pub steady_moves: usize,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Token<'a> {
    Number(f64),
    Word(&'a str),
    Sign(char),
}
use Token::{Number, Sign, Word};

/// A number in the tag, and what the words around it make of it.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Amount {
    /// In seconds if it has a unit.
    Time {
        value: f64,
        unit: Option<f64>,
        follows_plus: bool,
    },
    PerMove(f64),
    Delay,
    Moves(f64),
    /// The move from which the increment is added.
    FromMove(f64),
}

impl Period {
    /// `None` if the text gives no time, or one that is not a clock's, such as an hourglass.
    pub fn first_of(text: &str) -> Option<Period> {
        // Nearly every game of a server is written like this.
        if let Some((base, increment)) = text.split_once('+')
            && let (Ok(base), Ok(increment)) = (base.parse::<u32>(), increment.parse::<u32>())
        {
            let (base, increment) = (base.into(), increment.into());
            return Some(Period { base, increment, steady_moves: usize::MAX, ..Period::default() });
        }
        if text.len() > LONGEST_TEXT || text.starts_with(['*', '-']) {
            return None;
        }
        let text = respelled(text);
        let tokens = tokens(&text)?;
        let is_standard = tokens.contains(&Sign(':')) && !text.contains(char::is_alphabetic);
        let period = Period::of_amounts(&amounts(&tokens), is_standard)?;
        // chess.com's `5|3` and US Chess's `G/60` and `40/90, SD/30` are always in minutes.
        let in_minutes = tokens.iter().any(|t| matches!(t, Sign('|') | Word("g" | "sd" | "game")));
        Some(match period.base {
            _ if period.has_unit || !in_minutes => period,
            ..3.0 if period.has_move_count => period.times(HOUR),
            ..=180.0 => period.times(MINUTE),
            ..=360.0 if !tokens.contains(&Sign('|')) => period.times(MINUTE),
            _ => period,
        })
    }

    fn times(self, unit: f64) -> Period {
        Period { base: self.base * unit, has_unit: true, ..self }
    }

    fn of_amounts(amounts: &[Amount], is_standard: bool) -> Option<Period> {
        let per_move = amounts.iter().find_map(|amount| match *amount {
            Amount::PerMove(seconds) => Some(seconds),
            _ => None,
        });
        let mut times = amounts.iter().filter_map(|amount| match *amount {
            Amount::Time { value, unit, follows_plus } => Some((value, unit, follows_plus)),
            _ => None,
        });
        let Some((base, unit, _)) = times.next() else {
            // Hours or days for each move are a correspondence game's whole time control.
            let base = per_move.filter(|&seconds| seconds >= 6.0 * HOUR)?;
            return Some(Period {
                base,
                has_unit: true,
                has_move_count: true,
                ..Period::default()
            });
        };
        let move_count = amounts.iter().find_map(|amount| match *amount {
            Amount::Moves(count) => Some(count as usize),
            _ => None,
        });
        // A later time is another period, unless it is too short to be one.
        let is_increment = |&(value, own_unit, follows_plus): &(f64, Option<f64>, bool)| {
            (own_unit == Some(1.0) && value <= 3.0 * MINUTE) || (own_unit.is_none() && follows_plus)
        };
        let has_later_period = times.clone().any(|time| !is_increment(&time));
        // Each of the standard's periods has its own increment. Words give one for all, at their end.
        let added = match unit {
            None if is_standard => times.next().filter(is_increment),
            _ => times.rfind(is_increment),
        };
        let added = added.map(|(value, ..)| value);
        let starts_late = amounts.iter().any(|a| matches!(a, Amount::FromMove(n) if *n > 1.0));
        let increment = per_move.or(added).filter(|_| !starts_late).unwrap_or(0.0);
        let steady_moves = match move_count {
            _ if starts_late || amounts.contains(&Amount::Delay) => 0,
            Some(count) => count.saturating_sub(1),
            None if has_later_period => 0,
            None => usize::MAX,
        };
        let (has_unit, has_move_count) = (unit.is_some(), move_count.is_some());
        Some(Period { base, has_unit, increment, has_move_count, steady_moves })
    }
}

/// In small letters, with one spelling for each mark and with numbers in digits.
fn respelled(text: &str) -> String {
    let text = text.to_lowercase().replace(['’', '′', '´'], "'").replace(['”', '″'], "\"");
    // `2 x 15 min` is that time for each of the two players.
    let for_each = ["2x", "2 x", "2×", "2 ×"].iter().find_map(|start| text.strip_prefix(start));
    let spellings = [
        ("''", "\""),
        (" ½", " 0.5"),
        ("½", ".5"),
        (" 1/2|", " 0.5|"),
        (",5 h", ".5 h"),
        (",5h", ".5h"),
        (",5 std", ".5 std"),
        (" one h", " 1 h"),
        (" an h", " 1 h"),
        (" two h", " 2 h"),
    ];
    let text = format!(" {}", for_each.unwrap_or(&text).replace(" ½", "½"));
    spellings.into_iter().fold(text, |text, (written, usual)| text.replace(written, usual))
}

fn tokens(text: &str) -> Option<Vec<Token<'_>>> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let end = |is_part: fn(char) -> bool| rest.find(|c| !is_part(c)).unwrap_or(rest.len());
        let length = if first.is_ascii_digit() {
            let run = &rest[..end(|c| c.is_ascii_digit() || matches!(c, '.' | ':'))];
            push_number(run.trim_end_matches(['.', ':']), &mut tokens)?
        } else if first.is_alphabetic() {
            let length = end(char::is_alphabetic);
            tokens.push(Word(&rest[..length]));
            length
        } else {
            // The dot of `min.` says nothing.
            tokens.extend((first != '.').then_some(Sign(first)));
            first.len_utf8()
        };
        rest = rest[length..].trim_start();
    }
    Some(tokens)
}

/// Adds the number that `run` starts with, and returns its length. `1:30:00` is a time in seconds,
/// and `1:30` is 90 of a unit that it does not name. In `7200:3600` the colon parts two periods.
fn push_number(run: &str, tokens: &mut Vec<Token>) -> Option<usize> {
    let parts: Vec<&str> = run.split(':').collect();
    let is_time = parts.len() <= 3
        && parts[0].len() <= 2
        && parts[1..].iter().all(|part| part.len() == 2 && *part < "60")
        // After another number, as in `40/90:30` or `600+5:10/300`, a lone colon parts periods too.
        && (parts.len() == 3 || !tokens.iter().any(|token| matches!(token, Number(_))));
    let parts = if is_time { &parts[..] } else { &parts[..1] };
    let add = |sum: f64, part: &&str| Some(sum * 60.0 + part.parse::<f64>().ok()?);
    tokens.push(Number(parts.iter().try_fold(0.0, add).filter(|&number| number < 1e12)?));
    tokens.extend((parts.len() == 3).then_some(Word("s")));
    Some(parts.iter().map(|part| part.len() + 1).sum::<usize>() - 1)
}

/// The seconds in a unit of time, in the languages in which tournaments most often name it.
fn unit(token: Option<&Token>) -> Option<f64> {
    let starts = |word: &str, stems: &[&str]| stems.iter().any(|stem| word.starts_with(stem));
    match *token? {
        Sign('"') | Word("s" | "с") => Some(1.0),
        Sign('\'') | Word("m" | "mn" | "м") => Some(MINUTE),
        Word("h" | "hr" | "hrs" | "std" | "ore" | "ora" | "uur" | "ч") => Some(HOUR),
        Word("d" | "day" | "days" | "tag" | "tage" | "tagen" | "jour" | "jours") => Some(DAY),
        Word(word) if starts(word, &["sec", "sek", "seg", "сек"]) => Some(1.0),
        Word(word) if starts(word, &["min", "мин"]) => Some(MINUTE),
        Word(word) if starts(word, &["hour", "heure", "hora", "stunde", "час"]) => Some(HOUR),
        Word(word) if starts(word, &["día", "dia", "giorn", "dag", "dni", "дн", "день"]) => {
            Some(DAY)
        }
        Word(word) if starts(word, &["week"]) => Some(7.0 * DAY),
        _ => None,
    }
}

fn is_move_word(word: &str) -> bool {
    ["mov", "mv", "zug", "züg", "coup", "jugada", "moss", "zet", "ход", "turn"]
        .iter()
        .any(|stem| word.starts_with(stem))
}

fn is_increment_word(word: &str) -> bool {
    ["inc", "ink", "bonus", "add"].iter().any(|stem| word.starts_with(stem))
}

fn amounts(tokens: &[Token]) -> Vec<Amount> {
    let (mut amounts, mut at) = (Vec::new(), 0);
    while let Some(&token) = tokens.get(at) {
        let (before, mut after) = (&tokens[..at], &tokens[at + 1..]);
        if let Number(number) = token {
            amounts.push(match count(number, before, after, &amounts) {
                Some(count) => count,
                None => time(number, before, &mut after, &amounts),
            });
        }
        at = tokens.len() - after.len();
    }
    amounts
}

/// What a number counts, if that is moves and not time.
fn count(number: f64, before: &[Token], after: &[Token], earlier: &[Amount]) -> Option<Amount> {
    let follows_time = matches!(earlier.last(), Some(Amount::Time { unit: Some(_), .. }));
    match (before, after) {
        ([.., Word("from" | "after" | "ab" | "at" | "on" | "with"), Word(word)], _)
            if is_move_word(word) =>
        {
            Some(Amount::FromMove(number))
        }
        ([.., Word("from" | "after" | "the")], [Word("st" | "nd" | "rd" | "th"), ..]) => {
            Some(Amount::FromMove(number))
        }
        _ if unit(after.first()).is_some() => None,
        // `G/90/30` and `90/40` start with the time, since no period has over 60 moves.
        ([.., Word("g"), Sign('/')], _) => None,
        ([], [Sign('/'), Number(..=60.0), ..]) if number > 60.0 => None,
        ([Number(time), Sign('/')], _) if *time > 60.0 && number <= 60.0 => {
            Some(Amount::Moves(number))
        }
        (_, [Word(word), ..]) if is_move_word(word) => Some(Amount::Moves(number)),
        // `90+30/40` and `5400+30:40/1800` have an increment there.
        ([.., Sign('+')], [Sign('/'), ..]) if !follows_time => None,
        (_, [Sign('/') | Word("in"), Number(_), ..]) => Some(Amount::Moves(number)),
        ([.., Sign('/') | Word("for" | "first")], _) if follows_time => Some(Amount::Moves(number)),
        ([.., Word(word)], _) if is_move_word(word) && follows_time => Some(Amount::Moves(number)),
        _ => None,
    }
}

/// The time that starts with `number`. Its unit, and the minutes of `1h30`, are taken from `after`.
fn time(number: f64, before: &[Token], after: &mut &[Token], earlier: &[Amount]) -> Amount {
    // The `d` of `G/30 d5` is the next number's.
    let unit_of = |rest: &[Token]| match rest {
        [Word("d"), Number(_), ..] | [Word("d"), Sign('/'), Number(_), ..] => None,
        _ => unit(rest.first()),
    };
    let own_unit = unit_of(after);
    let mut value = number * own_unit.unwrap_or(1.0);
    *after = &after[usize::from(own_unit.is_some())..];
    if own_unit == Some(HOUR)
        && let [Number(minutes), rest @ ..] | [Word("and"), Number(minutes), rest @ ..] = *after
        && unit_of(rest).is_none_or(|unit| unit == MINUTE)
        && !matches!(rest, [Word(word), ..] if is_move_word(word))
    {
        value += minutes * MINUTE;
        *after = &rest[usize::from(unit_of(rest).is_some())..];
    }
    let is_first = !earlier.iter().any(|amount| matches!(amount, Amount::Time { .. }));
    match (before, *after) {
        ([.., Word("d" | "delay")] | [.., Word("d"), Sign('/')], _) if !is_first => Amount::Delay,
        ([.., Word("delay"), Word("of")], _) | (_, [Word(_), Word("delay")]) => Amount::Delay,
        (_, [Word("delay" | "bronstein"), next @ ..]) if !matches!(next, [Number(_), ..]) => {
            Amount::Delay
        }
        (_, [Sign('/') | Word("per" | "a" | "each" | "pro" | "par" | "por"), Word(word), ..])
            if is_move_word(word) =>
        {
            Amount::PerMove(value)
        }
        _ => {
            let follows_plus = match before {
                [.., Sign('+' | '|')] | [Number(_)] | [Word("g"), _, Number(_), Sign('/')] => true,
                [.., Word(word)] | [.., Word(word), Sign('/' | ':' | '=')] => {
                    is_increment_word(word)
                }
                _ => false,
            };
            let is_named = matches!(*after, [Word(word), ..] if is_increment_word(word));
            Amount::Time { value, unit: own_unit, follows_plus: follows_plus || is_named }
        }
    }
}
