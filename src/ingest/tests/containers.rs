//! Compression and archives: whole, nested, cut short, damaged and explosive.

use std::io::{Cursor, Read, Write};

use proptest::prelude::*;
use zip::CompressionMethod::{Bzip2, Deflated, Stored, Zstd};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::json::lichess;
use super::reading::{outline, records};
use crate::chess::testing::seeded;
use crate::ingest::{InputError, Records, inputs, limits};

const A: &[u8] = b"[Event \"a\"]\n[Result \"1-0\"]\n\n1. c4 e5 1-0\n\n";
const B: &[u8] = b"[Event \"b\"]\n[Result \"0-1\"]\n\n1. d4 0-1\n\n";

type Files<'a> = [(&'a str, &'a [u8])];

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut packed = Vec::new();
    bzip2::read::BzEncoder::new(bytes, bzip2::Compression::fast())
        .read_to_end(&mut packed)
        .unwrap();
    packed
}

fn zstd(bytes: &[u8]) -> Vec<u8> {
    zstd::encode_all(bytes, 1).unwrap()
}

fn fill<W: Write + std::io::Seek>(
    mut writer: ZipWriter<W>,
    options: SimpleFileOptions,
    files: &Files,
) -> W {
    for (name, bytes) in files {
        writer.start_file(*name, options).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer.finish().unwrap()
}

fn zip_with(options: SimpleFileOptions, files: &Files) -> Vec<u8> {
    fill(ZipWriter::new(Cursor::new(Vec::new())), options, files).into_inner()
}

/// As a pipe or macOS writes it: each file's size comes after its bytes.
fn piped_zip_with(options: SimpleFileOptions, files: &Files) -> Vec<u8> {
    fill(ZipWriter::new_stream(Vec::new()), options, files).into_inner()
}

fn by(method: zip::CompressionMethod) -> SimpleFileOptions {
    SimpleFileOptions::default().compression_method(method)
}

pub fn zip(files: &Files) -> Vec<u8> {
    zip_with(by(Deflated), files)
}

type Pack = fn(&[u8]) -> Vec<u8>;
const PACKS: [Pack; 6] = [
    gzip,
    bzip2,
    zstd,
    |bytes| zip(&[("g.pgn", bytes)]),
    |bytes| piped_zip_with(by(Deflated), &[("g.pgn", bytes)]),
    |bytes| piped_zip_with(by(Stored), &[("g.pgn", bytes)]),
];

fn last_error(bytes: Vec<u8>) -> InputError {
    Records::from_reader("t", Cursor::new(bytes)).unwrap().last().unwrap().unwrap_err()
}

#[test]
fn the_edge_of_a_stream_may_lie_inside_a_game() {
    let text = [A, B, A].concat();
    for pack in [gzip, bzip2, zstd] {
        let packed: Vec<u8> = text.chunks(17).chain([&b""[..]]).flat_map(pack).collect();
        assert_eq!(outline(packed), "c4 e5 | d4 | c4 e5");
    }
}

#[test]
fn gzip_may_be_padded_with_zeros_and_with_nothing_else() {
    assert_eq!(outline([gzip(A), vec![0; 100_000], gzip(B), vec![0; 3]].concat()), "c4 e5 | d4");
    assert!(outline([&gzip(A), B].concat()).starts_with("c4 e5 | t.pgn:6: cannot be read past"));
}

#[test]
fn a_zip_is_read_however_it_was_written() {
    let files = [("a.pgn", A), ("empty.pgn", b""), ("in/b.pgn", B)];
    for method in [Stored, Deflated, Bzip2, Zstd] {
        for options in [by(method), by(method).large_file(true)] {
            let joined = [zip_with(options, &files), piped_zip_with(options, &files)].concat();
            assert_eq!(outline(joined), "c4 e5 | d4 | c4 e5 | d4", "{method}");
        }
    }
}

#[test]
fn an_archive_gives_its_games_and_passes_over_the_rest() {
    let json = lichess("aaaaaaaa", "f4").to_string();
    let others: [(&str, &[u8]); 6] = [
        ("README.txt", b"1. e4 is best by test. Each line has:\n{\"key\": 1}"),
        ("__MACOSX/._a.pgn", b"\0\x05\x16\x07"),
        ("old/.a.pgn", A),
        ("folder/", b""),
        ("settings.json", b"{\"theme\": 1}"),
        ("notes.docx", &zip(&[("word.xml", b"<a/>")])),
    ];
    let games: [(&str, &[u8]); 3] = [("./a.txt", A), ("-", json.as_bytes()), ("b.PGN", b"1. d4 *")];
    assert_eq!(outline(zip(&[&others[..], &games].concat())), "c4 e5 | f4 | d4");
    for files in [&others[..], &[]] {
        assert_eq!(outline(zip(files)), "t.pgn: this is an archive with no file of games in it");
    }
}

#[test]
fn a_bad_file_in_an_archive_is_named_and_the_next_is_read() {
    let files = [("a.pgn", &b"<html>"[..]), ("b.pgn", B), ("c.pgn", b"\n1. e5 *"), ("d.pgn", A)];
    let mut archive = zip_with(by(Stored), &files);
    let reject = records(&archive).nth(1).unwrap().unwrap().parse().unwrap_err();
    assert_eq!((reject.file.as_str(), reject.line), ("t.pgn/c.pgn", 2));

    let at = memchr::memmem::find(&archive, b"\"b\"").unwrap();
    archive[at + 1] = b'x';
    let read = outline(&archive);
    assert!(
        read.starts_with("d4 | illegal_move@2 | c4 e5 | t.pgn/a.pgn: this is not PGN"),
        "{read}"
    );
    assert!(read.contains("t.pgn/b.pgn:6: cannot be read past this line (its checksum"), "{read}");

    let mut locked = zip(&[("a.pgn", A), ("b.pgn", B)]);
    locked[6] |= 1;
    assert!(outline(locked).starts_with("d4 | t.pgn/a.pgn: this is encrypted"));
}

#[test]
fn containers_nest_to_the_limit_and_no_further() {
    for pack in PACKS {
        let deepest = (0..limits::CONTAINERS).fold(A.to_vec(), |bytes, _| pack(&bytes));
        assert_eq!(outline(&deepest), "c4 e5");
        assert!(matches!(last_error(pack(&deepest)), InputError::TooDeep { .. }));
    }
}

#[test]
fn a_download_cut_anywhere_keeps_its_whole_games_and_says_so_once() {
    type Archiver = fn(SimpleFileOptions, &Files) -> Vec<u8>;
    let two = |write: Archiver, method| {
        let whole = write(by(method), &[("a.pgn", A), ("b.pgn", B)]);
        (memchr::memmem::rfind(&whole, b"PK\x03\x04").unwrap(), whole)
    };
    let streams = [gzip, bzip2, zstd].map(|pack| (pack(A).len(), [pack(A), pack(B)].concat()));
    let archives = [two(zip_with, Deflated), two(piped_zip_with, Deflated), two(zip_with, Stored)];
    for (first, whole) in streams.into_iter().chain(archives) {
        for cut in first + 1..whole.len() {
            let read = outline(&whole[..cut]);
            let parts: Vec<_> = read.split(" | ").collect();
            let sound = |part: &&str| *part == "d4" || part.starts_with("truncated@");
            assert!(parts[0] == "c4 e5" && parts[1..parts.len() - 1].iter().all(sound), "{read}");
            assert_eq!(read.matches("import it again when").count(), 1, "{cut}: {read}");
        }
    }
}

fn xz(bytes: &[u8]) -> Vec<u8> {
    liblzma::encode_all(bytes, 1).unwrap()
}

fn tar(files: &Files) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, bytes) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        archive.append_data(&mut header, path, *bytes).unwrap();
    }
    archive.into_inner().unwrap()
}

#[test]
fn tar_and_xz_are_read_whole_or_up_to_a_cut() {
    let long_name = format!("{}/b.pgn.xz", "folder".repeat(30));
    let archive = tar(&[
        ("a.pgn", A),
        ("._a.pgn", b"\0\x05"),
        ("x.jpg", &[7; 200_000]),
        (&long_name, &xz(B)),
    ]);
    for packed in [archive.clone(), gzip(&archive), xz(&archive), [xz(A), xz(B)].concat()] {
        assert_eq!(outline(packed), "c4 e5 | d4");
    }
    let cut = outline(&tar(&[("a.pgn", &[A, B].concat())])[..512 + A.len() + B.len() - 5]);
    let said = "t.pgn/a.pgn:9: the file is truncated here; import it again when it is complete";
    assert_eq!(cut, format!("c4 e5 | truncated@9 | {said}"));
    assert!(last_error(archive[..100_000].to_vec()).is_cut());
    assert!(last_error(xz(A)[..60].to_vec()).is_cut());
    assert!(outline(tar(&[("x.jpg", &[7; 9])])).contains("an archive with no file of games"));
}

#[test]
fn other_containers_are_refused_by_name() {
    assert!(outline(b"\x04\x22\x4d\x18").contains("this is lz4"));
    assert!(outline(b"7z\xbc\xaf\x27\x1c").contains("this is a 7z archive"));
}

/// `unit` over and over, to a terabyte.
fn bomb(start: &[u8], unit: &[u8]) -> Vec<u8> {
    let megabyte = zstd(&unit.repeat((1 << 20) / unit.len()));
    [zstd(&zstd(start)), zstd(&megabyte.repeat(1 << 10)).repeat(1 << 10)].concat()
}

#[test]
fn a_bomb_is_given_up_whatever_it_holds() {
    for (start, unit) in [
        ("[Event \"", "x"),
        ("{\"id\":\"", "x"),
        ("{\"games\":[]", "x"),
        ("{\"id\":\n", " {\"a\":\n"),
    ] {
        let error = last_error(bomb(start.as_bytes(), unit.as_bytes()));
        assert!(matches!(error, InputError::NoMoreGames { .. }), "{start}: {error}");
    }
    let empty_file = zip_with(by(Stored), &[(".a", b"")]);
    for (start, unit) in
        [(&b""[..], &b"1. e4 *\n"[..]), (b"PAR1", b"x"), (b"", &empty_file), (b"", &bzip2(b""))]
    {
        let error = last_error(bomb(start, unit));
        assert!(matches!(error, InputError::Bomb { .. }), "{error}");
    }
}

#[test]
fn a_folder_gives_the_json_and_the_archives_that_hold_games() {
    let dir = tempfile::tempdir().unwrap();
    let json = lichess("aaaaaaaa", "f4").to_string();
    for (name, bytes) in [
        ("a.json.gz", gzip(json.as_bytes())),
        ("b.zip", zip(&[("b.pgn", B)])),
        ("c.bz2", bzip2(A)),
        ("d.json", b"{\"games\":[]}".to_vec()),
        ("e.txt", A.to_vec()),
        ("f.pgn.txt", b"1. e4 *".to_vec()),
        ("notes.txt", b"1. e4 is best by test".to_vec()),
        ("log.ndjson", b"{\"level\": 3}".to_vec()),
        ("numbers.json", b"[1, 2]".to_vec()),
        ("photos.zip", zip(&[("a.jpg", b"\xff\xd8")])),
        ("puzzles.csv.zst", zstd(b"PuzzleId,FEN")),
    ] {
        std::fs::write(dir.path().join(name), bytes).unwrap();
    }
    let found = inputs(&[dir.path().into()]).unwrap();
    let names: Vec<_> = found.iter().filter_map(|input| input.name().rsplit('/').next()).collect();
    assert_eq!(names, ["a.json.gz", "b.zip", "c.bz2", "d.json", "e.txt", "f.pgn.txt"]);
}

proptest! {
    #![proptest_config(seeded(128))]

    #[test]
    fn games_read_the_same_in_any_containers_and_damage_is_never_silent(
        packs in prop::collection::vec(prop::sample::select(&PACKS[..]), 1..=limits::CONTAINERS),
        as_json: bool,
        chunk in 1..300_usize,
        (at, flip) in (any::<prop::sample::Index>(), 1..=255_u8),
    ) {
        let json = format!("{}\n{}", lichess("aaaaaaaa", "c4"), lichess("bbbbbbbb", "d4"));
        let plain = if as_json { json.into_bytes() } else { [A, B].concat() };
        let read = |bytes: &[u8]| -> Option<Vec<_>> {
            records(bytes).in_chunks_of(chunk).map(|record| record.ok()?.parse().ok()).collect()
        };
        // zstd has a checksum only on request, so gzip's stands under it.
        let inner = if packs.len() < limits::CONTAINERS { &packs[..] } else { &packs[1..] };
        let mut packed = inner.iter().fold(gzip(&plain), |bytes, pack| pack(&bytes));
        prop_assert_eq!(read(&packed).unwrap(), read(&plain).unwrap());
        let at = at.index(packed.len());
        packed[at] ^= flip;
        prop_assert!(read(&packed).is_none_or(|games| Some(games) == read(&plain)));
    }
}
