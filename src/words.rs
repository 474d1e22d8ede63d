//! Numbers, times and users' text as a terminal should show them.

use std::time::Duration;

/// Such as `12,345`.
pub fn number(n: u64) -> String {
    let digits = n.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// Such as `1 game` or `12,345 games`.
pub fn count(n: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(n), if n == 1 { "" } else { "s" })
}

/// A time on a chess clock, such as `0:42` or `1:30:00`.
pub fn clock_text(seconds: f64) -> String {
    let seconds = seconds as u64;
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

/// A snake_case name as a heading: `hung_piece` becomes `Hung piece`.
pub fn heading(name: &str) -> String {
    let mut text =
        name.replace("x_ray", "x-ray").replace("in_between", "in-between").replace('_', " ");
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    text
}

/// A message for the terminal as a page shows it: without its advice to run a command, and with
/// quotation marks for its backticks.
pub fn for_a_page(message: &str) -> String {
    let said = message.split("; `koga ").next().unwrap_or(message);
    let marks = ["“", "”"].into_iter().cycle();
    let mut text: String =
        said.split('`').zip(marks).flat_map(|(part, mark)| [part, mark]).collect();
    text.pop();
    if let Some(first) = text.get_mut(..1) {
        first.make_ascii_uppercase();
    }
    if text.ends_with(['.', '?']) { text } else { text + "." }
}

/// Such as `71.4`, or a dash where there is no figure.
pub fn tenths(figure: Option<f64>) -> String {
    figure.map_or("-".to_owned(), |figure| format!("{figure:.1}"))
}

/// A share of 1, such as `12.5%`, or a dash where there is none.
pub fn percent(share: Option<f64>) -> String {
    share.map_or("-".to_owned(), |share| format!("{:.1}%", 100.0 * share))
}

/// A number of percent, such as `12%`, or a dash where there is none.
pub fn whole_percent(percent: Option<f64>) -> String {
    percent.map_or("-".to_owned(), |percent| format!("{percent:.0}%"))
}

/// A length of time in its two largest units, such as `2h 05m`.
pub fn span(time: Duration) -> String {
    match time.as_secs_f64().round() as u64 {
        seconds @ ..60 => format!("{seconds}s"),
        seconds @ ..3600 => format!("{}m {:02}s", seconds / 60, seconds % 60),
        seconds @ ..172_800 => format!("{}h {:02}m", seconds / 3600, seconds / 60 % 60),
        seconds => format!("{}d {}h", number(seconds / 86_400), seconds / 3600 % 24),
    }
}

/// Replaces every character that could steer a terminal or turn its text around.
pub fn printable(text: &str) -> String {
    let steers = |c: char| {
        (c.is_control() && c != '\n')
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    text.chars().map(|c| if steers(c) { '\u{fffd}' } else { c }).collect()
}

/// One argument of a shell command that a user may copy.
pub fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "-_./:=@+,".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_times_read_naturally() {
        assert_eq!(count(1, "game"), "1 game");
        assert_eq!(count(1_234_000, "game"), "1,234,000 games");
        assert_eq!(span(Duration::from_secs(65)), "1m 05s");
        assert_eq!(span(Duration::from_secs(7500)), "2h 05m");
        assert_eq!(span(Duration::from_secs(270_000)), "3d 3h");
    }

    #[test]
    fn users_text_stays_text() {
        assert_eq!(printable("a\u{1b}[2Jb\u{202e}\n"), "a\u{fffd}[2Jb\u{fffd}\n");
        assert_eq!(quoted("koga-data"), "koga-data");
        assert_eq!(quoted("O'Kelly; $x"), r"'O'\''Kelly; $x'");
    }
}
