//! Time controls and clocks, in the units that people write.

use proptest::prelude::*;

use super::reading::{game, parse};
use crate::chess::Speed::{self, *};
use crate::chess::testing::seeded;
use crate::chess::time_control::{TimeDoubt, settle_stored};
use crate::chess::{Flag, Game};

const LICHESS: &str = "[Site \"https://lichess.org/abcd1234\"]";
const CLUB: &str = "[Site \"Oslo\"]";

fn text(tags: &str, control: &str, clocks: &str) -> String {
    let moves = ["Nf3", "Nf6", "Ng1", "Ng8"].into_iter().cycle();
    let timed =
        clocks.split(' ').zip(moves).map(|(clock, own)| format!("{own} {{[%clk {clock}]}} "));
    let control = control.replace('"', "\\\"");
    format!("{tags}[TimeControl \"{control}\"] {} *", timed.collect::<String>())
}

fn seconds(game: &Game) -> Vec<u32> {
    game.clocks.iter().flatten().map(|ms| ms / 1000).collect()
}

#[test]
fn a_time_control_is_read_in_words_and_in_each_federations_form() {
    let fide = "90 minutes for the first 40 moves followed by 30 minutes for the rest of the game \
        with an increment of 30 seconds per move starting from move 1";
    let cases = [
        ("600", 600, 0),
        ("40/7200:3600", 7200, 0),
        ("7200:3600", 7200, 0),
        ("40/6000+30:3000", 6000, 30),
        ("5400+30:1800+30", 5400, 30),
        ("40/7200:20/3600:900+30", 7200, 0),
        ("40/5400+30:20/1800+30", 5400, 30),
        ("15 min/game + 10 sec/move", 900, 10),
        ("90 min/40 moves + 30 min/rest + 30 sec/move", 5400, 30),
        ("90'/40+30'/end+30\"/move", 5400, 30),
        ("90'/40 + 30' + 30'' increment", 5400, 30),
        ("40/90 min + 30 min + 30 sec", 5400, 30),
        (fide, 5400, 30),
        ("120 min/40 moves + 60 min/20 moves + 15 min + 30 sec/move from move 61", 7200, 0),
        ("40 moves in 2 hours, then 1 hour", 7200, 0),
        ("1 hour 30 minutes + 30 seconds", 5400, 30),
        ("1h30+30", 5400, 30),
        ("1½ h + 30 s", 5400, 30),
        ("1:30:00+30", 5400, 30),
        ("90 Min. + 30 Sek./Zug", 5400, 30),
        ("25 minutos + 10 segundos por jugada", 1500, 10),
        ("30 sec/move + 90 min", 5400, 30),
        ("Rapid: 15m + 10s", 900, 10),
        ("3’+2”", 180, 2),
        ("60 mins", 3600, 0),
        ("G/60;d5", 3600, 0),
        ("G/30 d5", 1800, 0),
        ("G/25 inc 5", 1500, 5),
        ("G90+30", 5400, 30),
        ("Game in 45, 5 sec delay", 2700, 0),
        ("40/90, SD/30;+30", 5400, 30),
        ("40/2, SD/1", 7200, 0),
        ("40/7200+0:20/3600+0:900+30", 7200, 0),
        ("600+5:10/300", 600, 5),
        ("300+2:30", 300, 2),
        ("5400/40+30", 5400, 30),
        ("2 x 15 min", 900, 0),
        ("1,5 h + 30 s", 5400, 30),
        ("1 uur 30 min + 30 sec", 5400, 30),
        ("one hour + 30 seconds", 3600, 30),
        ("G/240", 14_400, 0),
        ("G/90/30", 5400, 30),
        ("G/60 with 5 second time delay", 3600, 0),
        ("120 min, 30 sec increment starting with move 41", 7200, 0),
        ("2 hours + 10 sec from 41st move", 7200, 0),
        ("1/2|0", 30, 0),
        ("½|0", 30, 0),
        ("1|0", 60, 0),
        ("15 | 10", 900, 10),
    ];
    let read = |control| {
        let parsed = parse(text(CLUB, control, "")).unwrap();
        (parsed.game.base_seconds, parsed.game.increment_seconds, parsed.time_doubt)
    };
    let wrong = cases.iter().map(|&(control, base, more)| (control, read(control), base, more));
    let wrong: Vec<_> = wrong
        .filter(|&(_, got, base, more)| got != (Some(base.into()), Some(more.into()), None))
        .collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn a_bare_number_is_seconds_unless_it_may_be_minutes() {
    use TimeDoubt::*;
    let server = "[Site \"Chess.com\"]";
    for (tags, control, clocks, base, speed, doubt) in [
        ("", "300+3", "", Some(300.0), Some(Blitz), None),
        ("", "120+1", "", Some(120.0), Some(Bullet), Some(Guessed)),
        ("", "60+0", "", Some(60.0), Some(Bullet), Some(Guessed)),
        (CLUB, "60+0.6", "", Some(60.0), Some(Bullet), None),
        ("", "90+30", "1:30:20", Some(5400.0), Some(Classical), Some(Guessed)),
        (server, "15+10", "0:15:08", Some(900.0), Some(Rapid), Some(Guessed)),
        (CLUB, "240", "3:59:00", Some(14_400.0), Some(Classical), Some(Guessed)),
        ("", "3+2", "0:02:58", Some(180.0), Some(Blitz), Some(Guessed)),
        ("", "90+30", "0:01:55", Some(90.0), Some(Rapid), None),
        (CLUB, "40/90+30:30+30", "1:30:20", Some(5400.0), Some(Classical), Some(Guessed)),
        (CLUB, "40/2", "2:00:00 1:59:50", Some(7200.0), Some(Classical), Some(Guessed)),
        (CLUB, "2.5+0", "0:02:30 0:02:29", Some(150.0), Some(Bullet), Some(Guessed)),
        (CLUB, "60+0", "1:00 1:00 0:58", Some(60.0), Some(Bullet), Some(Guessed)),
        (CLUB, "15+10", "0:15 0:15 0:14", Some(900.0), Some(Rapid), Some(Guessed)),
        (CLUB, "?", "1:30 1:29", None, None, Some(Guessed)),
        ("[Site \"ICC\"]", "60+0", "", Some(60.0), Some(Bullet), None),
        ("", "90+30", "", None, None, Some(Unread)),
        (CLUB, "90", "", None, None, Some(Unread)),
        (CLUB, "120+0", "", None, None, Some(Unread)),
        (CLUB, "60+5", "", None, None, Some(Unread)),
        ("", "15", "", None, None, Some(Unread)),
        ("", "*60", "", None, None, Some(Unread)),
        ("", "standard", "", None, None, Some(Unread)),
        (server, "60", "", Some(60.0), Some(Bullet), None),
        (LICHESS, "15+0", "", Some(15.0), Some(Ultrabullet), None),
        ("", "-", "", None, None, None),
        ("", "0+0", "", None, None, None),
        ("", "inf", "", None, None, None),
    ] {
        let parsed = parse(text(tags, control, clocks)).unwrap();
        let read = (parsed.game.base_seconds, parsed.game.speed, parsed.time_doubt);
        assert_eq!(read, (base, speed, doubt), "{tags} {control} {clocks}");
    }
}

#[test]
fn correspondence_is_told_by_the_time_control_or_the_tags() {
    let speed = |tags, control| -> Option<Speed> { game(text(tags, control, "")).speed };
    for control in [
        "1/259200",
        "1 in 3 days",
        "1 day per move",
        "10 moves in 50 days",
        "24 hours/move",
        "3 days",
    ] {
        assert_eq!(speed("", control), Some(Correspondence), "{control}");
    }
    for (tags, control) in [
        (LICHESS, "-"),
        ("[Site \"https://lichess.org/abcd1234\"][Event \"Casual From Position game\"]", "-"),
        ("", "Correspondence"),
        ("[Site \"ICCF\"]", "50+3"),
        ("[Event \"5. Fernschachmeisterschaft\"]", ""),
        ("[Site \"ICCF\"]", "10/50"),
        ("[Event \"Rated Correspondence game\"]", "?"),
        ("[EventType \"tourn (corr)\"]", ""),
        ("[Mode \"EM\"]", "-"),
        ("[Event \"Let's Play!\"][Site \"Chess.com\"]", ""),
    ] {
        assert_eq!(speed(tags, control), Some(Correspondence), "{tags}");
    }
    assert_eq!(speed("[Event \"Correspondence Club Blitz\"]", "180+2"), Some(Blitz));
    assert_eq!(speed("[Event \"ICCF Congress Open\"]", "40/7200:3600"), Some(Classical));
    assert_eq!(speed("[Event \"Corrientes Open\"][Mode \"OTB\"]", "?"), None);
}

#[test]
fn the_time_control_decides_between_hours_and_minutes() {
    for (control, clocks, expected) in [
        ("5400+30", "1:30 1:29 0:45 1:12", [5400, 5340, 2700, 4320]),
        ("90+30", "1:30 1:29 0:45 1:12", [5400, 5340, 2700, 4320]),
        ("15 min + 10 sec", "0:15 0:15 0:09 0:01", [900, 900, 540, 60]),
        ("5400+30", "90:00 89:10 1:30 0:45", [5400, 5350, 90, 45]),
        ("5400+30", "1:30:00 1:29:00 59:30 0:45", [5400, 5340, 3570, 45]),
        ("600", "      0:10 0:09 0:05 0:03", [10, 9, 5, 3]),
        ("5400+30", "1:30 1:30 0:06 1:02", [5400, 5400, 360, 3720]),
        ("180+2", "3:00 2:58 1:30 0:45", [180, 178, 90, 45]),
        ("600", "0:00:10 0:00:10 0:00:09 0:00:08", [10, 10, 9, 8]),
    ] {
        assert_eq!(seconds(&game(text(CLUB, control, clocks))), expected, "{control} {clocks}");
    }
    let changing = "1:30 1:30 1:02 1:10 0:06 0:50 3:10 0:31 1:15 0:25";
    let expected = [5400, 5400, 3720, 4200, 360, 3000, 190, 1860, 75, 1500];
    assert_eq!(seconds(&game(text(CLUB, "5400+30", changing))), expected);
}

#[test]
fn a_stored_game_is_mended_once() {
    let right = game(text(CLUB, "90 min/game + 30 sec/move", "1:30 1:29 0:45 1:12"));
    let mut stored = Game { base_seconds: None, speed: None, ..right.clone() };
    stored.clocks.iter_mut().flatten().for_each(|ms| *ms /= 60);
    for _ in 0..2 {
        settle_stored(&mut stored);
        assert_eq!(stored, right);
    }
}

proptest! {
    #![proptest_config(seeded(512))]

    #[test]
    fn no_time_control_loses_a_game_or_gives_a_time_below_zero(
        control in "([0-9]{1,3}|[+/:|.' -]|½|min|h|d|g|move|in|sec|and){0,12}",
    ) {
        let game = game(text(CLUB, &control, "1:30 1:29"));
        for time in [game.base_seconds, game.increment_seconds].into_iter().flatten() {
            prop_assert!(time.is_finite() && time >= 0.0);
        }
    }
}

#[test]
fn a_game_that_was_imported_into_lichess_has_no_known_speed() {
    for event in ["Town league", "?", "Casual games night"] {
        let mut imported = game(format!("[Event \"{event}\"]{LICHESS}[TimeControl \"-\"] 1. c4 *"));
        assert_eq!(imported.speed, None, "{event}");
        imported.speed = Some(Correspondence);
        settle_stored(&mut imported);
        assert_eq!(imported.speed, None, "{event}");
    }
    let json = r#"{"id": "abcd1234", "rated": false, "speed": "correspondence",
        "source": "import", "status": "resign", "winner": "white", "moves": "c4 e5"}"#;
    assert_eq!((game(json).speed, game(json).rated), (None, None));
}

#[test]
fn the_time_that_each_move_took_gives_clocks_as_far_as_the_time_control_does() {
    const FICS: &str = "[Site \"FICS freechess.org\"]";
    let midgame = "[FEN \"rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 4 3\"]";
    for (tags, control, times, expected) in [
        (FICS, "180+2", "0.0 0.0 5.5 1.0", &[180, 180, 176, 181][..]),
        (CLUB, "5400+30", "0:00:00 0:01:00 0:10:00", &[5430, 5370, 4860]),
        (CLUB, "3/600:300", "1 2 3 4 5 6", &[599, 598, 596, 594]),
        (CLUB, "600", "1 2 ? 4 5 6", &[599, 598, 594, 588]),
        (CLUB, "600", "1][%clk\t0:09:00 2 3", &[540, 598, 537]),
        (CLUB, "600", "1 2 700", &[]),
        (CLUB, "90+30", "1 2", &[]),
        (CLUB, "G/60;d5", "1 2", &[]),
        (CLUB, "5400+30:1800+30", "1 2", &[]),
        (CLUB, "?", "1 2", &[]),
        (midgame, "600", "1 2", &[]),
    ] {
        let timed = game(text(tags, control, times).replace("{[%clk", "{[%emt"));
        assert_eq!(seconds(&timed), expected, "{control}: {times}");
        assert_eq!(timed.flags.contains(&Flag::UnreadAnnotation), times.contains('?'));
    }
}
