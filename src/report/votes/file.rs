//! Reads a CSV of votes, as a spreadsheet saves it.

use std::collections::BTreeMap;

use csv::StringRecord;
use thiserror::Error;

use crate::chess::GameId;
use crate::judge::Tab;

/// A move on a tab, where a run may or may not have a card.
pub(super) type Address = (GameId, i32, Tab);

#[derive(Debug, Error)]
pub enum VotesError {
    #[error("line {0}: {1}")]
    Line(usize, String),
    #[error("no line has the headings card_id, voter and verdict")]
    NoHeader,
    #[error("no row has a verdict; type yes or no in the column `verdict`")]
    NoVerdicts,
}

#[derive(Debug, Default)]
pub struct Votes {
    pub(super) cards: BTreeMap<Address, Ballots>,
}

/// For each voter on a card, whether they said yes, and on which line.
#[derive(Debug, Default)]
pub(super) struct Ballots(BTreeMap<String, (bool, usize)>);

impl Ballots {
    /// Whether most voters said yes. `None` for a tie.
    pub fn is_approved(&self) -> Option<bool> {
        let [yes, no] = self.counts();
        (yes != no).then_some(yes > no)
    }

    /// How many said yes, and how many no.
    pub fn counts(&self) -> [usize; 2] {
        [true, false].map(|verdict| self.0.values().filter(|own| own.0 == verdict).count())
    }

    pub fn first_line(&self) -> usize {
        self.0.values().map(|own| own.1).min().unwrap_or_default()
    }
}

impl Votes {
    pub fn parse(text: &str) -> Result<Votes, VotesError> {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let is_header =
            |(_, row): &(usize, StringRecord)| row.iter().any(|own| key(own) == "card_id");
        let from_header = |delimiter| {
            let mut rows = rows(&text, delimiter).skip_while(|row| !is_header(row));
            Some((rows.next()?, rows))
        };
        let ((line, header), rows) =
            [b',', b';', b'\t'].into_iter().find_map(from_header).ok_or(VotesError::NoHeader)?;
        let column = |name| column_of(&header, name).map_err(|why| VotesError::Line(line, why));
        let columns = [column("card_id")?, column("voter")?, column("verdict")?];
        let mut votes = Votes::default();
        for (line, row) in rows {
            votes.add(&row, columns, line).map_err(|why| VotesError::Line(line, why))?;
        }
        if votes.cards.is_empty() { Err(VotesError::NoVerdicts) } else { Ok(votes) }
    }

    fn add(&mut self, row: &StringRecord, columns: [usize; 3], line: usize) -> Result<(), String> {
        let holds_a_row = |cell: &str| {
            let mut later_lines = cell.lines().skip(1);
            later_lines.any(|own| own.split([',', ';', '\t']).any(|part| address(part).is_ok()))
        };
        if row.iter().any(holds_a_row) {
            return Err("a quotation mark is not closed, and hides the rows after it".to_owned());
        }
        let [id, voter, verdict] = columns.map(|column| row.get(column).unwrap_or_default());
        let says_yes = match key(verdict).as_str() {
            "" if row.len() <= columns[2] && row.iter().any(looks_like_a_vote) => {
                return Err("this row has fewer cells than the headings".to_owned());
            }
            "" => return Ok(()),
            // Sheets that were joined into one file repeat their headings.
            "verdict" if key(id) == "card_id" => return Ok(()),
            "yes" | "y" => true,
            "no" | "n" => false,
            _ => {
                return Err(format!(
                    "the verdict is `{verdict}`; write yes or no, or leave it empty"
                ));
            }
        };
        let ballots = self.cards.entry(address(id)?).or_default();
        match *ballots.0.entry(key(voter)).or_insert((says_yes, line)) {
            (earlier, _) if earlier == says_yes => Ok(()),
            (_, other) => Err(format!(
                "the same voter says the opposite of {id} on line {other}; delete one of the two, \
                 or name each voter"
            )),
        }
    }
}

/// Whether a cell ends in a verdict, as it does when a row has another separator than the headings.
fn looks_like_a_vote(cell: &str) -> bool {
    cell.split([',', ';', '\t']).any(|part| ["yes", "no"].contains(&key(part).as_str()))
}

/// Each row with the number of its first line.
fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = (usize, StringRecord)> {
    let mut builder = csv::ReaderBuilder::new();
    builder.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    // Text in memory, with rows of any length, gives the reader nothing to fail on.
    builder.from_reader(text.as_bytes()).into_records().flatten().map(|row| {
        let (line, byte) = row.position().map_or((1, 0), |at| (at.line(), at.byte()));
        let empty_lines = text.bytes().skip(byte as usize).take_while(|&own| own == b'\n').count();
        (line as usize + empty_lines, row)
    })
}

/// A heading, a verdict or a voter, whatever its case and spacing.
fn key(cell: &str) -> String {
    let words = cell.split(|c: char| c.is_whitespace() || "\u{feff}\"-_".contains(c));
    Vec::from_iter(words.filter(|word| !word.is_empty())).join("_").to_lowercase()
}

fn column_of(header: &StringRecord, name: &str) -> Result<usize, String> {
    let mut found = header.iter().enumerate().filter(|(_, heading)| key(heading) == name);
    match (found.next(), found.next()) {
        (Some((column, _)), None) => Ok(column),
        (None, _) => Err(format!("there is no column `{name}`")),
        _ => Err(format!("two columns are called `{name}`; give each vote a row of its own")),
    }
}

/// An apostrophe in front is what keeps a spreadsheet from taking the id for a formula.
fn address(id: &str) -> Result<Address, String> {
    let parse = || {
        let (rest, tab) = id.trim_matches(['\'', '"']).rsplit_once('-')?;
        let (game, ply) = rest.rsplit_once('-').filter(|(game, _)| !game.is_empty())?;
        let ply = ply.parse().ok().filter(|&ply| ply > 0)?;
        Some((game.into(), ply, tab.to_lowercase().parse().ok()?))
    };
    parse().ok_or_else(|| format!("`{id}` is not a card's id, such as ENPo6ReH-24-blunders"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdicts(text: &str) -> Vec<(String, Option<bool>)> {
        let cards = Votes::parse(text).unwrap().cards.into_iter();
        cards
            .map(|((id, ply, tab), own)| (format!("{id}-{ply}-{tab}"), own.is_approved()))
            .collect()
    }

    #[test]
    fn a_file_is_read_however_a_spreadsheet_saved_it() {
        let expected = [("a-b-7-tactics", Some(false)), ("g-3-blunders", Some(true))];
        for text in [
            "card_id,voter,verdict\ng-3-blunders,Ann,yes\na-b-7-tactics,Ann,no",
            "sep=;\r\nVerdict;Note;Card ID;Voter\r\n YES ;\"a;\r\nb\";g-3-Blunders;\r\nN;;a-b-7-tactics;\r\n",
            "Votes\r\rcard_id\tvoter\tverdict\r\t\t\r'g-3-blunders\tx\ty\ra-b-7-tactics\tx\tNo\rg-9-tactics",
            "card_id,voter,verdict\ng-3-blunders,a,yes\n\u{feff}card_id,voter,verdict\n\
             g-3-blunders,b,no\ng-3-blunders,B,no\ng-3-blunders,c,yes\na-b-7-tactics,a,no\ng-5-tactics,a,",
        ] {
            assert_eq!(verdicts(text), expected.map(|(id, own)| (id.to_owned(), own)), "{text}");
        }
        assert_eq!(verdicts("card_id,voter,verdict\ng-1-tactics,a,y\ng-1-tactics,b,n")[0].1, None);
    }

    #[test]
    fn a_bad_row_is_named_by_its_line() {
        for (rows, message) in [
            ("\r\n\r\ng-1-tactics,a,maybe", "line 4: the verdict is `maybe`"),
            ("g#1,a,yes", "line 2: `g#1` is not a card's id"),
            ("g-0-tactics,a,yes", "line 2: `g-0-tactics` is not"),
            ("g-1-tactics,a,yes\ng-1-tactics,A,no", "line 3: the same voter says the opposite"),
            ("g-1-tactics,a,yes,\"hm\ng-2-tactics,a,no", "line 2: a quotation mark"),
            ("g-1-tactics;a;yes", "line 2: this row has fewer cells"),
            ("g-1-tactics,a,", "no row has a verdict"),
        ] {
            let error = Votes::parse(&format!("card_id,voter,verdict\r\n{rows}")).unwrap_err();
            assert!(error.to_string().starts_with(message), "{error}");
        }
        let twice = Votes::parse("card_id,voter,verdict,Verdict").unwrap_err().to_string();
        assert!(twice.starts_with("line 1: two columns"), "{twice}");
    }
}
