//! Lichess's Parquet edition.

use std::sync::Arc;

use arrow_array::{
    ArrayRef, Date32Array, Float64Array, Int16Array, RecordBatch, StringArray,
    Time32MillisecondArray, Time64MicrosecondArray,
};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

use super::containers::{gzip, zip};
use super::reading::{outline, parse, records};
use crate::ingest::{InputError, inputs};

fn write(columns: Vec<(&str, ArrayRef)>, compression: Compression) -> Vec<u8> {
    let batch = RecordBatch::try_from_iter(columns).unwrap();
    let properties = WriterProperties::builder()
        .set_compression(compression)
        .set_max_row_group_row_count(Some(2))
        .build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    writer.write(&batch).unwrap();
    writer.into_inner().unwrap()
}

fn text<const N: usize>(values: [Option<&str>; N]) -> ArrayRef {
    Arc::new(StringArray::from(values.to_vec()))
}

fn five_rows() -> Vec<u8> {
    let moves = [Some("1. c4 1-0"), Some("1. e5 *"), None, Some("1. d4 d5"), Some("")];
    let site = text([Some("https://lichess.org/abcd1234"); 5]);
    write(vec![("Site", site), ("movetext", text(moves))], Compression::UNCOMPRESSED)
}

#[test]
fn a_row_is_the_game_that_its_pgn_is() {
    let moves = "1. e4 { [%eval 0.2] [%clk 0:03:00] } 1... f6 { [%eval 1.3] [%clk 0:02:58] } 1-0";
    let pgn = format!(
        r#"[Site "https://lichess.org/abcd1234"] [White "Zoë \"Z\""] [Result "1-0"]
        [WhiteElo "1850"] [WhiteRatingDiff "+7"] [UTCDate "2024.02.29"] [UTCTime "23:59:58"]
        [TimeControl "180+0"] {moves}"#
    );
    let times: [ArrayRef; 2] = [
        Arc::new(Time32MillisecondArray::from(vec![86_398_000])),
        Arc::new(Time64MicrosecondArray::from(vec![86_398_000_000])),
    ];
    for (time, compression) in
        times.into_iter().zip([Compression::SNAPPY, Compression::ZSTD(Default::default())])
    {
        let columns = vec![
            ("Site", text([Some("https://lichess.org/abcd1234")])),
            ("White", text([Some("Zoë \"Z\"")])),
            ("Result", text([Some("1-0")])),
            ("WhiteTitle", text([None])),
            ("WhiteElo", Arc::new(Int16Array::from(vec![1850]))),
            ("WhiteRatingDiff", Arc::new(Float64Array::from(vec![7.0]))),
            ("BlackRatingDiff", Arc::new(Float64Array::from(vec![f64::NAN]))),
            ("UTCDate", Arc::new(Date32Array::from(vec![19_782]))),
            ("UTCTime", time),
            ("movetext", text([Some(moves)])),
            ("TimeControl", text([Some("180+0")])),
            ("__index_level_0__", Arc::new(Int16Array::from(vec![0]))),
        ];
        assert_eq!(parse(write(columns, compression)), parse(&pgn));
    }
}

#[test]
fn a_bad_row_is_named_by_its_number_wherever_the_file_lies() {
    let bytes = five_rows();
    for packed in [bytes.clone(), gzip(&bytes), zip(&[("a.parquet", &bytes)])] {
        assert_eq!(outline(packed), "c4 | illegal_move@2 | syntax@3 | d4 d5 | ");
    }
    let dir = tempfile::tempdir().unwrap();
    std::fs::write(dir.path().join("games.parquet"), &bytes).unwrap();
    let other = write(vec![("moves", text([Some("e2e4")]))], Compression::SNAPPY);
    assert!(outline(&other).contains("no `movetext` column"));
    std::fs::write(dir.path().join("other.parquet"), other).unwrap();
    let [input] = &inputs(&[dir.path().into()]).unwrap()[..] else { panic!("not one input") };
    assert_eq!(input.open().unwrap().map(Result::unwrap).count(), 5);
}

#[test]
fn a_file_that_is_cut_says_so_and_a_damaged_one_ends_in_a_game_or_an_error() {
    let bytes = five_rows();
    for cut in (4..bytes.len()).step_by(7) {
        assert!(outline(&bytes[..cut]).ends_with("import it again when it is complete"), "{cut}");
    }
    let mut errors = 0;
    for at in 4..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[at] ^= 0x7f;
        let read: Vec<_> = records(damaged).collect();
        assert!(read.iter().rev().skip(1).all(Result::is_ok), "{at}");
        errors += usize::from(read.last().is_some_and(Result::is_err));
    }
    assert!(errors > bytes.len() / 10);
}

#[test]
fn a_row_group_that_unpacks_to_too_much_is_refused_before_any_row() {
    let huge = "x".repeat(160 << 20);
    let columns = vec![("movetext", text([Some("1. c4 *"), Some(&huge)]))];
    let mut read = records(write(columns, Compression::ZSTD(Default::default())));
    assert!(matches!(read.next(), Some(Err(InputError::Bomb { .. }))));
}

#[test]
fn one_huge_value_in_every_row_is_a_bomb() {
    use arrow_array::{DictionaryArray, Int8Array};
    let huge = Arc::new(StringArray::from(vec!["x".repeat(5 << 20)]));
    let column = DictionaryArray::new(Int8Array::from(vec![0; 60]), huge);
    let bytes = write(vec![("movetext", Arc::new(column))], Compression::ZSTD(Default::default()));
    assert!(outline(&bytes).starts_with("too_large@1 | too_large@2"));
    assert!(matches!(records(bytes).last(), Some(Err(InputError::Bomb { .. }))));
}
