//! What programs leave in comments: `[%clk]`, `[%emt]`, `[%eval]` and Lichess's advice.

use memchr::{memchr, memchr_iter, memmem};
use shakmaty::san::{San, SanPlus};

use crate::chess::Eval;
use crate::chess::time_control::ClockForm;

/// One `[%eval]`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CommentScore {
    pub eval: Eval,
    pub depth: Option<u16>,
    /// Whether it is written exactly as Lichess writes it.
    pub lichess_form: bool,
}

/// Each `[%name value]` of a comment.
pub fn commands(comment: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut rest = comment;
    std::iter::from_fn(move || {
        let open = memchr_iter(b'%', rest).find(|&at| rest[..at].ends_with(b"["))? + 1;
        let close = open + memchr(b']', &rest[open..])?;
        let command = &rest[open..close];
        rest = &rest[close..];
        let (name, value) = command.split_at(prefix(command, u8::is_ascii_alphabetic));
        Some((name, value.trim_ascii()))
    })
}

/// A fast path for the comment that Lichess's dumps have on every move: a clock, and perhaps a
/// score. `commands` finds the same, but takes several times as long.
pub fn dump_comment(comment: &[u8]) -> Option<(Option<CommentScore>, u32)> {
    let (rest, time) = comment.strip_suffix(b"] ")?.split_last_chunk()?;
    let (left, rest) = (short_clock(*time)?, rest.strip_suffix(b" [%clk ")?);
    if rest.is_empty() {
        return Some((None, left));
    }
    let value = rest.strip_prefix(b" [%eval ")?.strip_suffix(b"]")?;
    let is_negative = value.first() == Some(&b'-');
    if let [units, b'.', tenths, hundredths] = value[usize::from(is_negative)..] {
        let [a, b, c] = digits([units, tenths, hundredths])?.map(u32::cast_signed);
        let eval = Eval::Cp((a * 100 + b * 10 + c) * if is_negative { -1 } else { 1 });
        return Some((Some(CommentScore { eval, depth: None, lichess_form: true }), left));
    }
    let score = score(value)?;
    score.lichess_form.then_some((Some(score), left))
}

fn short_clock(time: [u8; 7]) -> Option<u32> {
    let [h, b':', m1, m2, b':', s1, s2] = time else { return None };
    let [h, m1, m2, s1, s2] = digits([h, m1, m2, s1, s2])?;
    Some((h * 3600 + (m1 * 10 + m2) * 60 + s1 * 10 + s2) * 1000)
}

/// Every clock in a game's moves, in order.
pub fn clocks(moves: &[u8]) -> impl Iterator<Item = u32> {
    commands(moves).filter(|(name, _)| *name == b"clk").filter_map(|(_, value)| clock(value))
}

pub fn clock_form(moves: &[u8]) -> ClockForm {
    let first = commands(moves).find(|(name, _)| *name == b"clk").unwrap_or_default().1;
    let has_two_parts = memchr_iter(b':', first).count() == 1 && !first.contains(&b'.');
    if has_two_parts { ClockForm::TwoParts } else { ClockForm::Clear }
}

/// Whether a game's moves hold a score anywhere.
pub fn has_score(moves: &[u8]) -> bool {
    memmem::find(moves, b"[%eval").is_some_and(|at| {
        commands(&moves[at..]).any(|(name, value)| name == b"eval" && score(value).is_some())
    })
}

/// `h:mm:ss` or `m:ss`, with any fraction, in milliseconds.
pub fn clock(value: &[u8]) -> Option<u32> {
    let (mut minutes, mut rest) = (0_u32, value);
    for part in 0..3 {
        match rest.iter().position(|&b| b == b':') {
            Some(colon) if part < 2 => {
                minutes = minutes.checked_mul(60)?.checked_add(whole(&rest[..colon])?)?;
                rest = &rest[colon + 1..];
            }
            None if part > 0 => return minutes.checked_mul(60_000)?.checked_add(fixed(rest, 3)?),
            _ => break,
        }
    }
    None
}

/// The time that a move took, in milliseconds: written as a clock is, or in seconds.
pub fn elapsed(value: &[u8]) -> Option<u32> {
    clock(value).or_else(|| fixed(value, 3))
}

/// Pawns or a mate, with or without `,depth`; a whole number with a depth is ChessBase's centipawns.
/// A mate is `#` or `M` and its moves, with the sign before or after that mark.
#[inline]
pub fn score(value: &[u8]) -> Option<CommentScore> {
    let (number, rest) = value.split_at(prefix(value, |b| !matches!(b, b',' | b'/' | b' ')));
    let depth = rest.get(1..).and_then(|depth| u16::try_from(whole(depth.trim_ascii())?).ok());
    let (outer_sign, marked) = split_sign(number);
    let (mate, (inner_sign, digits)) = match marked {
        [b'#' | b'M' | b'm', moves @ ..] if outer_sign.is_none() => (true, split_sign(moves)),
        [b'#' | b'M' | b'm', moves @ ..] => (true, (None, moves)),
        pawns => (false, (None, pawns)),
    };
    let sign = outer_sign.or(inner_sign).unwrap_or(1);
    let integer = mate || (rest.starts_with(b",") && !digits.contains(&b'.'));
    let size = i32::try_from(if integer { whole(digits)? } else { fixed(digits, 2)? }).ok()?;
    let eval = match (mate, size) {
        (true, 0) => Eval::Checkmate,
        (true, _) => Eval::Mate(sign * size),
        (false, _) => Eval::Cp(sign * size),
    };
    let unmarked = number.strip_prefix(b"#").unwrap_or(number);
    let lichess_form = rest.is_empty() && unmarked.strip_prefix(b"-").unwrap_or(unmarked) == digits;
    Some(CommentScore { eval, depth, lichess_form })
}

fn split_sign(number: &[u8]) -> (Option<i32>, &[u8]) {
    match number {
        // The second is the typographer's minus, U+2212.
        [b'-', rest @ ..] | [0xe2, 0x88, 0x92, rest @ ..] => (Some(-1), rest),
        [b'+', rest @ ..] => (Some(1), rest),
        _ => (None, number),
    }
}

/// The move that Lichess's comment on an error names as best.
pub fn best_move(comment: &[u8]) -> Option<San> {
    let comment = str::from_utf8(comment).ok()?;
    let named = match comment.split_once(" was best.") {
        Some((before, _)) => before.rsplit(' ').next()?,
        None => comment.split_once("est move was ")?.1.split('.').next()?,
    };
    named.parse::<SanPlus>().ok().map(|named| named.san)
}

fn prefix(text: &[u8], wanted: impl Fn(&u8) -> bool) -> usize {
    text.iter().take_while(|byte| wanted(byte)).count()
}

fn digits<const N: usize>(bytes: [u8; N]) -> Option<[u32; N]> {
    bytes.iter().all(u8::is_ascii_digit).then(|| bytes.map(|b| u32::from(b - b'0')))
}

fn whole(digits: &[u8]) -> Option<u32> {
    let push = |n: u32, &b: &u8| n.checked_mul(10)?.checked_add(char::from(b).to_digit(10)?);
    digits.iter().try_fold(0, push).filter(|_| !digits.is_empty())
}

/// A decimal number times ten to the power of `places`, rounded.
fn fixed(number: &[u8], places: usize) -> Option<u32> {
    let (units, rest) = number.split_at(prefix(number, |&b| b != b'.'));
    let fraction = rest.get(1..).unwrap_or_default();
    fraction.iter().all(u8::is_ascii_digit).then_some(())?;
    let digit = |place| fraction.get(place).map_or(0, |b| u32::from(b - b'0'));
    let push = |n: u32, place| n.checked_mul(10)?.checked_add(digit(place));
    (0..places).try_fold(whole(units)?, push)?.checked_add(u32::from(digit(places) >= 5))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clocks_are_read_to_the_millisecond() {
        assert_eq!(clock(b"1:02:03"), Some(3_723_000));
        assert_eq!(clock(b"0:00:07.4"), Some(7_400));
        assert_eq!(clock(b"12:30"), Some(750_000));
        for bad in ["", "90", "1:2:3:4", "-0:00:01", "9999:00:00", "0:0x:00"] {
            assert_eq!(clock(bad.as_bytes()), None, "{bad}");
        }
    }

    #[test]
    fn only_a_dumps_own_comment_is_read_at_a_glance() {
        let read = |text: &str| dump_comment(text.as_bytes());
        assert_eq!(read(" [%clk 1:02:03] "), Some((None, 3_723_000)));
        assert_eq!(read(" [%eval #-3] [%clk 0:00:09] "), Some((score(b"#-3"), 9_000)));
        for other in [
            " [%eval 0.2] ",
            " [%eval 0.2,18] [%clk 0:00:09] ",
            " [%eval 0.2] [%eval 0.3] [%clk 0:00:09] ",
            " [%clk 0:00:08] [%clk 0:00:09] ",
            " [%clk 0:00:09.5] ",
            " Nf3 was best. [%clk 0:00:09] ",
        ] {
            assert_eq!(read(other), None, "{other}");
        }
    }

    #[test]
    fn each_programs_scores_keep_their_unit() {
        let read = |text: &str| score(text.as_bytes()).map(|s| (s.eval, s.depth, s.lichess_form));
        assert_eq!(read("-0.29"), Some((Eval::Cp(-29), None, true)));
        assert_eq!(read("1.5"), Some((Eval::Cp(150), None, true)));
        assert_eq!(read("#-3"), Some((Eval::Mate(-3), None, true)));
        assert_eq!(read("+0.155"), Some((Eval::Cp(16), None, false)));
        assert_eq!(read("-41,20"), Some((Eval::Cp(-41), Some(20), false)));
        assert_eq!(read("0.41,20"), Some((Eval::Cp(41), Some(20), false)));
        assert_eq!(read("#2,30"), Some((Eval::Mate(2), Some(30), false)));
        assert_eq!(read("−0.5"), Some((Eval::Cp(-50), None, false)));
        for (mate, moves) in
            [("+M1", 1), ("M2", 2), ("-M3", -3), ("M-4", -4), ("-#5", -5), ("#+6", 6)]
        {
            assert_eq!(read(mate), Some((Eval::Mate(moves), None, false)), "{mate}");
        }
        for bad in ["", "NaN", "1e9", "99999999999", "#", "M", "-M-1"] {
            assert_eq!(read(bad), None, "{bad}");
        }
    }
}
