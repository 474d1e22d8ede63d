//! `koga remove analysis`: the runs move to other evals first, and the analysis goes last. So a
//! removal that is killed leaves every run whole, and the same command finishes it.

use anyhow::Result;

use crate::stages::classify::{classify_without, in_usual_order};
use crate::store::{Basis, Dataset, Exclusive, Logs, Run, StoreError, check_present, runs_using};

/// A run that uses the analysis, and what becomes of it.
pub struct AffectedRun {
    pub run: Run,
    /// The evals that it goes on with. `None` for a named run of this analysis alone.
    basis: Option<Basis>,
}

impl AffectedRun {
    /// The words that follow the run's name.
    pub fn fate(&self) -> String {
        match &self.basis {
            None => {
                format!(
                    "has no other evals, and loses its games; `koga remove run {}` deletes it",
                    self.run.name
                )
            }
            Some(basis) if *basis == self.run.settings.basis => {
                "moves its games to the other evals that they have, and a game with none loses its cards".to_owned()
            }
            Some(basis) => format!("used only this analysis, and goes back to {basis} evals"),
        }
    }
}

/// Removes an analysis, and returns the runs that this affects. A dry run has no `lock`, and only
/// lists them.
pub fn remove(dataset: &Dataset, lock: Option<&Exclusive>, name: &str) -> Result<Vec<AffectedRun>> {
    let mut affected = Vec::new();
    for run in runs_using(dataset, name)? {
        let own = &run.settings.basis;
        let is_pinned = matches!(own, Basis::Analysis(_))
            && in_usual_order(dataset, own).map_or(true, |names| names == [name]);
        let basis =
            if is_pinned { run.name.is_default().then(Basis::default) } else { Some(own.clone()) };
        affected.push(AffectedRun { run, basis });
    }
    let Some(lock) = lock else { return Ok(affected) };
    // The analysis's own lost files are a reason to remove it. Any other would cost the runs rows.
    match check_present(dataset) {
        Err(StoreError::Missing(path)) if path.iter().any(|part| part == name) => {}
        checked => checked?,
    }
    Logs(dataset).fold()?;
    for AffectedRun { run, basis } in &affected {
        if let Some(basis) = basis {
            classify_without(lock, run.clone(), name, basis.clone())?;
        }
    }
    lock.remove_analysis(name)?;
    Ok(affected)
}
