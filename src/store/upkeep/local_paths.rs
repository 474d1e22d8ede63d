//! Takes the folders of the keeper's machine out of a copy that may be published.

use std::path::Path;

use serde_json::Value as Json;

use crate::store::disk::file;
use crate::store::disk::reader::Reader;
use crate::store::disk::writer::Writer;
use crate::store::error::{Result, unless_damaged};
use crate::store::{Dataset, NightRow, RejectRow, Row};

/// Only a file that has a path in it is written anew, and a damaged one stays for `verify` to name.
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
            change_texts(&mut new);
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
    let rewrite = || {
        let (mut writer, mut is_changed) = (Writer::create(&copy.root, path)?, false);
        for old in Reader::<R>::checked(path)? {
            let old = old?;
            let mut row = old.clone();
            change(&mut row);
            is_changed |= row != old;
            writer.extend([row])?;
        }
        if is_changed { writer.commit("") } else { Ok(()) }
    };
    unless_damaged(rewrite()).map(drop)
}

fn change_texts(json: &mut Json) {
    match json {
        Json::String(text) if text.starts_with('/') => *text = last_part(text).to_owned(),
        Json::String(text) => *text = without_folders(text),
        Json::Array(items) => items.iter_mut().for_each(change_texts),
        Json::Object(fields) => fields.values_mut().for_each(change_texts),
        Json::Null | Json::Bool(_) | Json::Number(_) => {}
    }
}

fn last_part(path: &str) -> &str {
    path.trim_end_matches('/').rsplit('/').next().unwrap_or(path)
}

/// A text in which each path from the root, or from the home folder, is cut to its last part.
fn without_folders(text: &str) -> String {
    let words = text.split_inclusive(|c: char| c.is_whitespace() || "\"'`=(".contains(c));
    let is_path = |word: &str| word.trim_start_matches(['~', '.']).starts_with('/');
    words.map(|word| if is_path(word) { last_part(word) } else { word }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_paths_lose_their_folders() {
        let said = "import: `/home/ann/in/a.pgn`:3 --net=../nets/x.nnue 1/2-1/2 https://a.test/b";
        assert_eq!(
            without_folders(said),
            "import: `a.pgn`:3 --net=x.nnue 1/2-1/2 https://a.test/b"
        );
    }
}
