//! What the feed would tell a consumer if one run's cards took the place of another's.

use std::collections::HashMap;

use compact_str::CompactString;

use super::contents::{ChangeKind, Contents, contents_of, differences};
use crate::store::disk::reader::LoadedFile;
use crate::store::error::Result;
use crate::store::{Batch, Run};

impl Run {
    /// The ids of the batch's cards that differ in `other`.
    pub fn changes_to(
        &self,
        other: &Run,
        batch: Batch,
    ) -> Result<HashMap<CompactString, ChangeKind>> {
        let contents = |run: &Run| match LoadedFile::checked(&run.file("cards", batch))? {
            Some(file) => contents_of(&file, &Contents::new(), &[]),
            None => Ok(Contents::new()),
        };
        let (old, new) = (contents(self)?, contents(other)?);
        Ok(differences(&old, &new).map(|(kind, id)| (id.clone(), kind)).collect())
    }
}
