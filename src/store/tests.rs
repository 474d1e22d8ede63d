//! The store's promises, tried on a dataset in a temporary folder.

use std::fs;
use std::os::unix::fs::FileExt;
use std::path::Path;

use chrono::{NaiveDate, NaiveTime};
use proptest::prelude::*;
use tempfile::TempDir;

use super::disk::reader::LoadedFile;
use super::disk::table::Columns;
use super::work::drafts::{Drafts, may_be_cancelled};
use super::*;
use crate::chess::testing::{START, game, seeded};
use crate::chess::{
    Eval, Flag, Game, GameEvals, GameResult, MissingLine, Player, PositionEval, Probe, Source,
    Speed, Wdl,
};

const OURS: &str = "standard-00000000";

fn dataset() -> (TempDir, Dataset) {
    let folder = tempfile::tempdir().unwrap();
    let dataset = open_or_create(folder.path()).unwrap();
    (folder, dataset)
}

fn numbered(n: i64) -> Game {
    Game { id: format!("game{n}").into(), ..game(START, "e4 e5") }
}

fn evals(analysis: &str, cps: &[Option<i32>]) -> GameEvals {
    let position = |cp: &Option<i32>| PositionEval { eval: cp.map(Eval::Cp), ..Default::default() };
    GameEvals {
        analysis: analysis.into(),
        source: analysis.parse().unwrap_or(Source::Koga),
        engine: None,
        positions: cps.iter().map(position).collect(),
    }
}

fn import(
    dataset: &Dataset,
    games: impl IntoIterator<Item = (Game, Option<GameEvals>)>,
) -> ImportCounts {
    let mut importer = Importer::new(dataset).unwrap();
    for (game, evals) in games {
        importer.add(Arrival { game, evals: evals.map(Into::into), line: 1 }).unwrap();
    }
    importer.commit().unwrap()
}

fn stored_evals(dataset: &Dataset, analysis: &str, id: &str) -> Option<GameEvals> {
    let stored = GamesTable(dataset).find(&id.into()).unwrap().unwrap();
    let keys = GamesTable(dataset).keys(stored.batch()).unwrap();
    EvalsTable(dataset).read(analysis, stored.batch(), &keys).unwrap().of(&stored.key()).unwrap()
}

fn log(journal: &mut Journal, n: i64) {
    journal.append(&StoredGame { number: n, game: numbered(n) }, &searched(n)).unwrap();
}

fn searched(n: i64) -> GameEvals {
    let (mut own, eval) = (evals(OURS, &[Some(n as i32); 3]), Eval::Cp(n as i32));
    let path = numbered(n).moves;
    own.positions[0].probes.push(Probe { path, eval, line: Vec::new(), depth: None, nodes: 9 });
    own
}

fn logged(dataset: &Dataset) -> usize {
    Logs(dataset).games(OURS, Batch(0)).unwrap().len()
}

fn analysed(dataset: &Dataset) -> usize {
    EvalsTable(dataset)
        .analysed(OURS, Batch(0), &GamesTable(dataset).keys(Batch(0)).unwrap())
        .unwrap()
        .len()
}

#[test]
fn copies_are_found_in_every_batch_and_add_only_what_was_missing() {
    let (_folder, dataset) = dataset();
    let total = Batch::GAMES + 2;
    let first = import(&dataset, (0..total).chain([0, total - 1]).map(|n| (numbered(n), None)));
    assert_eq!(first, ImportCounts { added: total as u64, updated: 0, replaced: 0, duplicates: 2 });
    assert_eq!(dataset.batches().unwrap(), [Batch(0), Batch(1)]);

    let copy = |n, cps: &[Option<i32>]| (numbered(n), Some(evals("lichess", cps)));
    let again = [copy(5, &[None, Some(1), None]), copy(total - 1, &[None, Some(2), None])];
    assert_eq!(import(&dataset, again.clone()).updated, 2);
    assert_eq!(import(&dataset, again).duplicates, 2);
    assert_eq!(import(&dataset, [copy(5, &[None, Some(9), Some(3)])]).updated, 1);
    assert_eq!(
        stored_evals(&dataset, "lichess", "game5"),
        Some(evals("lichess", &[None, Some(1), Some(3)]))
    );
    assert_eq!(GamesTable(&dataset).count().unwrap(), total as u64);
}

#[test]
fn every_game_of_a_long_import_has_its_evals_whole() {
    let (_folder, dataset) = dataset();
    let own = |n: i64| evals("lichess", &[0, 1, 2].map(|ply| Some(3 * n as i32 + ply)));
    import(&dataset, (0..Batch::GAMES + 1).map(|n| (numbered(n), Some(own(n)))));
    assert_eq!(EvalsTable(&dataset).count_games("lichess").unwrap(), Batch::GAMES as u64 + 1);
    for batch in [Batch(0), Batch(1)] {
        let keys = GamesTable(&dataset).keys(batch).unwrap();
        assert_eq!(
            EvalsTable(&dataset).analysed("lichess", batch, &keys).unwrap().len(),
            keys.len()
        );
        let mut reader = EvalsTable(&dataset).read("lichess", batch, &keys).unwrap();
        for key in keys.iter().filter(|key| key.game_number % 5 != 4) {
            assert_eq!(reader.of(key).unwrap(), Some(own(key.game_number)));
        }
    }
}

#[test]
fn a_full_batch_that_cannot_be_written_fails_the_import() {
    let (folder, dataset) = dataset();
    let mut importer = Importer::new(&dataset).unwrap();
    fs::create_dir(folder.path().join("games/000000.parquet")).unwrap();
    for n in 0..=Batch::GAMES {
        importer.add(Arrival { game: numbered(n), evals: None, line: 1 }).unwrap();
    }
    assert!(importer.commit().unwrap_err().to_string().contains("000000.parquet"));
    assert!(!folder.path().join("games/000001.parquet").exists());
}

#[test]
fn other_moves_under_a_stored_id_are_a_conflict() {
    let (_folder, dataset) = dataset();
    import(&dataset, [(numbered(0), None)]);
    let other = Game { id: "game0".into(), ..game(START, "d4 d5") };
    let mut importer = Importer::new(&dataset).unwrap();
    importer.add(Arrival { game: other, evals: None, line: 7 }).unwrap();
    assert_eq!(importer.end_input().unwrap()[0].1.line, 7);
    importer.commit().unwrap();
    assert_eq!(GamesTable(&dataset).find(&"game0".into()).unwrap().unwrap().game, numbered(0));
}

#[test]
fn one_process_publishes_the_games_of_all_and_none_twice() {
    let (_folder, dataset) = dataset();
    import(&dataset, (0..3).map(|n| (numbered(n), None)));
    let (mut one, mut other) = (Journal::new(&dataset, OURS), Journal::new(&dataset, OURS));
    log(&mut one, 2);
    log(&mut other, 2);
    log(&mut other, 0);
    assert_eq!(analysed(&dataset), 0);
    one.publish().unwrap();
    assert_eq!(analysed(&dataset), 2);
    assert!(!EvalsTable(&dataset).covers_batch(OURS, Batch(0)).unwrap());

    log(&mut other, 1);
    Logs(&dataset).fold().unwrap();
    assert!(EvalsTable(&dataset).covers_batch(OURS, Batch(0)).unwrap());
    assert_eq!(stored_evals(&dataset, OURS, "game1"), Some(searched(1)));
    import(&dataset, [(numbered(3), None)]);
    assert!(!EvalsTable(&dataset).covers_batch(OURS, Batch(0)).unwrap());
}

#[test]
fn a_process_deletes_its_own_log_once_it_is_published_and_no_other() {
    let (_folder, dataset) = dataset();
    import(&dataset, (0..3).map(|n| (numbered(n), None)));
    let (mut one, mut other) = (Journal::new(&dataset, OURS), Journal::new(&dataset, OURS));
    log(&mut one, 0);
    log(&mut other, 1);
    one.publish().unwrap();
    assert_eq!((analysed(&dataset), logged(&dataset)), (2, 1));
    log(&mut other, 2);
    other.publish().unwrap();
    assert_eq!((analysed(&dataset), logged(&dataset)), (3, 0));
}

#[test]
fn a_slow_writer_cannot_take_back_a_game_whose_log_has_gone() {
    let (_folder, dataset) = dataset();
    import(&dataset, (0..2).map(|n| (numbered(n), None)));
    let slow = Drafts { dataset: &dataset, analysis: OURS, batch: Batch(0) };
    let outcome = slow.rewrite(|key, old| {
        if key.game_number == 0 {
            return Ok(Some(searched(0)));
        }
        let mut quick = Journal::new(&dataset, OURS);
        log(&mut quick, 1);
        quick.publish().map(|()| old)
    });
    assert!(may_be_cancelled(&outcome.unwrap_err()));
    assert_eq!(logged(&dataset), 0);
    assert_eq!(stored_evals(&dataset, OURS, "game1"), Some(searched(1)));
}

#[test]
fn shards_that_publish_one_batch_at_once_lose_no_game_and_no_probe() {
    let (_folder, dataset) = dataset();
    let (shards, games) = (6, 36);
    import(&dataset, (0..games).map(|n| (numbered(n), None)));
    std::thread::scope(|scope| {
        for first in 0..shards {
            let mut journal = Journal::new(&dataset, OURS);
            scope.spawn(move || {
                for n in (first..games).step_by(shards as usize) {
                    log(&mut journal, n);
                    journal.publish().unwrap();
                }
            });
        }
    });
    assert_eq!(logged(&dataset), 0);
    for n in 0..games {
        assert_eq!(stored_evals(&dataset, OURS, &format!("game{n}")), Some(searched(n)));
    }
}

#[test]
fn a_log_stays_while_a_draft_cannot_be_cancelled() {
    let (folder, dataset) = dataset();
    import(&dataset, [(numbered(0), None)]);
    let mut journal = Journal::new(&dataset, OURS);
    log(&mut journal, 0);
    Logs(&dataset).publish_all().unwrap();
    // A file cannot be deleted as a folder.
    let drafts = folder.path().join(format!("work/scratch/{OURS}.000000"));
    fs::write(&drafts, "").unwrap();
    journal.publish().unwrap();
    assert_eq!(logged(&dataset), 1);
    fs::remove_file(drafts).unwrap();
    journal.publish().unwrap();
    assert_eq!(logged(&dataset), 0);
}

#[test]
fn a_log_cut_by_a_crash_keeps_its_whole_records() {
    let (folder, dataset) = dataset();
    import(&dataset, (0..2).map(|n| (numbered(n), None)));
    let mut journal = Journal::new(&dataset, OURS);
    log(&mut journal, 0);
    log(&mut journal, 1);
    let logs = folder.path().join("work/logs").join(OURS).join("000000");
    let path = fs::read_dir(logs).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&path).unwrap();
    fs::write(&path, &whole[..whole.len() - 9]).unwrap();
    Logs(&dataset).publish_all().unwrap();
    assert_eq!(analysed(&dataset), 1);
}

#[test]
fn a_damaged_file_is_named() {
    let (folder, dataset) = dataset();
    import(&dataset, [(numbered(0), None)]);
    fs::write(folder.path().join("games/000000.parquet"), "PAR1 not really").unwrap();
    let error = GamesTable(&dataset).find(&"game0".into()).unwrap_err().to_string();
    assert!(error.contains("games/000000.parquet is damaged"), "{error}");
}

#[test]
fn a_flipped_bit_in_any_byte_is_damage_or_leaves_the_file_outdated() {
    let (folder, dataset) = dataset();
    let dismissal =
        |ply| Dismissal { game_id: "game0".into(), ply, why: "a".into(), date: NaiveDate::MIN };
    Dismissals(&dataset).set(Batch(0), &"game0".into(), 1, Some(dismissal(1))).unwrap();
    let (path, columns) = (Dismissals(&dataset).file(Batch(0)), Columns::of::<Dismissal>());
    let (whole, flipped) = (fs::read(path).unwrap(), folder.path().join("flipped"));
    let is_named = |bytes: &[u8]| {
        fs::write(&flipped, bytes).unwrap();
        match LoadedFile::checked(&flipped) {
            Ok(file) => columns.are_newer_than(&file.unwrap().footer),
            Err(error) => matches!(error, StoreError::Damaged { .. }),
        }
    };
    assert!(!is_named(&whole));
    for at in 0..whole.len() {
        let mut bytes = whole.clone();
        bytes[at] ^= 1 << (at % 8);
        assert!(is_named(&bytes), "byte {at}");
    }
}

#[test]
fn no_footer_of_an_older_format_makes_the_reader_panic_or_lose_rows() {
    let file = "tests/fixtures/format-2/dismissals/000000.parquet";
    let whole = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join(file)).unwrap();
    let flipped = tempfile::NamedTempFile::new().unwrap();
    for bit in (0..8 * whole.len()).step_by(5) {
        let mut bytes = whole.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        flipped.as_file().write_all_at(&bytes, 0).unwrap();
        let rows = LoadedFile::checked(flipped.path()).and_then(|file| file.unwrap().count_rows());
        assert!(matches!(rows, Ok(1) | Err(StoreError::Damaged { .. })), "bit {bit}: {rows:?}");
    }
}

#[test]
fn a_damaged_part_of_an_input_is_withdrawn_from_every_batch_and_the_others_stay() {
    let (_folder, dataset) = dataset();
    let mut importer = Importer::new(&dataset).unwrap();
    let last = Batch::GAMES + 2;
    for n in 0..=last {
        importer.set_part(if n == 0 || n == last { "good" } else { "damaged" }.into());
        let evals = (n < 2).then(|| evals("lichess", &[Some(1); 3]));
        importer.add(Arrival { game: numbered(n), evals: evals.map(Into::into), line: 1 }).unwrap();
    }
    assert_eq!(importer.withdraw(|part| part == "damaged").unwrap(), last as u64 - 1);
    importer.add(Arrival { game: numbered(1), evals: None, line: 1 }).unwrap();
    assert_eq!(importer.commit().unwrap().added, 3);
    assert_eq!(GamesTable(&dataset).count().unwrap(), 3);
    assert_eq!(EvalsTable(&dataset).count_games("lichess").unwrap(), 1);
    assert!(verify(&dataset).unwrap().damage.is_empty());
}

#[test]
fn a_repeated_tag_keeps_every_value() {
    let (_folder, dataset) = dataset();
    let tags = vec![("Note".into(), "a".into()), ("Note".into(), "b".into())];
    import(&dataset, [(Game { tags, ..numbered(0) }, None)]);
    let stored = GamesTable(&dataset).find(&"game0".into()).unwrap().unwrap().game;
    assert_eq!((stored.tag("Note"), stored.tag("Note_2")), (Some("a"), Some("b")));
}

fn any_eval() -> impl Strategy<Value = Option<Eval>> {
    let mate = (-300..300).prop_map(|n| if n == 0 { Eval::Checkmate } else { Eval::Mate(n) });
    let tablebase = (-1..=1).prop_map(|sign| Eval::Tablebase(Wdl::of_sign(sign)));
    prop::option::of(prop_oneof![any::<i32>().prop_map(Eval::Cp), mate, tablebase])
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn a_game_and_its_evals_read_back_the_same(
        (name, tag, elo) in (any::<String>(), any::<String>(), any::<Option<i32>>()),
        (day, second) in (-100_000..100_000, 0..86_400u32),
        clocks in prop::collection::vec(any::<Option<u32>>(), 2),
        scores in prop::collection::vec((any_eval(), any_eval(), any::<Option<u16>>(), any::<bool>()), 3),
    ) {
        let mut game = Game {
            date: NaiveDate::from_epoch_days(day),
            time: NaiveTime::from_num_seconds_from_midnight_opt(second, 0),
            result: Some(GameResult::Draw),
            speed: Some(Speed::Rapid),
            rated: Some(false),
            clocks,
            tags: vec![("Z".into(), tag.into()), ("A".into(), "".into())],
            flags: vec![Flag::CutShort, Flag::ResultConflict],
            ..numbered(0)
        };
        game.players.black = Player { name: Some(name.into()), elo };
        let positions = scores.into_iter().map(|(eval, first_pass, depth, rechecked)| {
            PositionEval { eval, first_pass, depth, rechecked, line: game.moves.clone(), nodes: Some(7), ..Default::default() }
        });
        let ours = GameEvals { engine: Some("An engine".into()), positions: positions.collect(), ..evals(OURS, &[]) };

        let (_folder, dataset) = dataset();
        import(&dataset, [(game.clone(), None)]);
        let stored = GamesTable(&dataset).find(&"game0".into()).unwrap().unwrap();
        prop_assert_eq!(&stored.game, &game);
        Journal::new(&dataset, OURS).append(&stored, &ours).unwrap();
        Logs(&dataset).fold().unwrap();
        prop_assert_eq!(stored_evals(&dataset, OURS, "game0"), Some(ours));
    }
}

#[test]
fn why_a_line_is_missing_is_stored_whatever_the_nodes() {
    let (_folder, dataset) = dataset();
    import(&dataset, [(numbered(0), None)]);
    let reasons = [Some(MissingLine::Disputed), Some(MissingLine::NotSearched), None];
    let position =
        |missing_line| PositionEval { missing_line, nodes: Some(5), ..Default::default() };
    let ours = GameEvals { positions: reasons.map(position).into(), ..evals(OURS, &[]) };
    let stored = StoredGame { number: 0, game: numbered(0) };
    Journal::new(&dataset, OURS).append(&stored, &ours).unwrap();
    Logs(&dataset).fold().unwrap();
    assert_eq!(stored_evals(&dataset, OURS, "game0"), Some(ours));
}

#[test]
fn a_migration_mends_the_speed_of_a_game_that_was_imported_into_lichess() {
    let folder = tempfile::tempdir().unwrap();
    let stored = |number: i64, event: &str| {
        let id = format!("lichess{number}");
        let tags = [("Event", event), ("Site", &format!("https://lichess.org/{id}"))];
        let tags = tags.map(|(name, value)| (name.into(), value.into())).into();
        let (time_control, speed) = (Some("-".into()), Some(Speed::Correspondence));
        let game = Game { id: id.as_str().into(), tags, time_control, speed, ..game(START, "e4") };
        StoredGame { number, game }
    };
    let games = [stored(0, "County cup"), stored(1, "Rated correspondence game")];
    GamesTable(&open_or_create(folder.path()).unwrap()).write(Batch(0), &games).unwrap();
    fs::write(folder.path().join("koga.json"), r#"{"format_version": 2}"#).unwrap();
    let dataset = Dataset::open(folder.path()).unwrap();
    Locks(&dataset).try_all().unwrap().unwrap().migrate().unwrap();
    let headers = GamesTable(&dataset).headers(Batch(0)).unwrap().map(Result::unwrap);
    let known = headers.map(|game| (game.speed.is_some(), game.site.is_some()));
    assert_eq!(Vec::from_iter(known), [(false, false), (true, true)]);
}
