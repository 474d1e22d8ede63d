//! Strips local folder names from the file paths recorded in a snapshot, so that it can be
//! published.

use std::path::Path;

use serde_json::Value as Json;

use crate::store::disk::file;
use crate::store::disk::reader::Reader;
use crate::store::disk::writer::Writer;
use crate::store::error::{Result, unless_damaged};
use crate::store::{Dataset, NightRow, RejectRow, Row};

/// Only a file that has a path in it is written anew.
pub(super) fn remove_local_paths(copy: &Dataset) -> Result<()> {
    for path in file::files_under(&copy.rejects_folder())? {
        change_rows(copy, &path, |row: &mut RejectRow| row.file = last_part(&row.file).to_owned())?;
    }
    for path in file::files_under(&copy.root.join("history"))? {
        change_rows(copy, &path, |row: &mut NightRow| {
            row.error = row.error.as_deref().map(without_folders);
        })?;
    }
    let work = file::files_under(&copy.root.join("work"))?.into_iter();
    for path in work.chain(file::files_under(&copy.analyses_folder())?) {
        if path.extension().is_some_and(|extension| extension == "json")
            && let Some(old) = unless_damaged(file::read_json::<Json>(&path))?.flatten()
        {
            let mut new = old.clone();
            change_texts(&mut new, false);
            if new != old {
                copy.root.write_json(&path, &new)?;
            }
        }
    }
    Ok(())
}

fn change_rows<R: Row + Clone + PartialEq>(
    copy: &Dataset,
    path: &Path,
    change: impl Fn(&mut R),
) -> Result<()> {
    let (mut writer, mut is_changed) = (Writer::create(&copy.root, path)?, false);
    for old in Reader::<R>::checked(path)? {
        let old = old?;
        let mut row = old.clone();
        change(&mut row);
        is_changed |= row != old;
        writer.extend([row])?;
    }
    if is_changed { writer.commit("") } else { Ok(()) }
}

/// An engine's settings can name files, and the reason for a failure can quote them.
fn change_texts(json: &mut Json, may_have_paths: bool) {
    match json {
        Json::String(text) if may_have_paths => *text = without_folders(text),
        Json::Array(items) => items.iter_mut().for_each(|item| change_texts(item, may_have_paths)),
        Json::Object(fields) => {
            for (key, field) in fields {
                let is_free_text = ["options", "arguments", "reason"].contains(&key.as_str());
                change_texts(field, may_have_paths || is_free_text);
            }
        }
        _ => {}
    }
}

fn last_part(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

/// A text in which each path is cut to its last part. A folder's name can have spaces, so a relative
/// path is taken to start with its clause.
fn without_folders(text: &str) -> String {
    let cut = |clause: &str| {
        // The slashes of a web address follow the colon that ended the clause before.
        let Some(last) = clause.rfind('/').filter(|_| !clause.starts_with("//")) else {
            return clause.to_owned();
        };
        let indent = clause.len() - clause.trim_start().len();
        let first = clause.find('/').unwrap_or(last);
        let start = if clause[..first].ends_with(' ') { first } else { indent };
        [&clause[..start], &clause[last + 1..]].concat()
    };
    text.split_inclusive([':', ';', '=', '`', '"', '\n']).map(cut).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_lose_their_folders() {
        for (said, left) in [
            ("the inbox /Users/Ann Lee/in cannot be read: no", "the inbox in cannot be read: no"),
            ("import: my lab/in box/a.pgn:3: cut", "import: a.pgn:3: cut"),
            ("--net=../nets/x.nnue", "--net=x.nnue"),
            ("`/bin/x` at https://a.test/b", "`x` at https://a.test/b"),
        ] {
            assert_eq!(without_folders(said), left);
        }
    }
}
