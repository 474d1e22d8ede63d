//! Checks a pipeline's settings. The range of each stands beside its field.

use std::fmt::Display;

use garde::Validate;

use super::Pipeline;

impl Pipeline {
    pub(super) fn check(&self) -> Result<(), String> {
        let plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        let name = &self.name;
        if name.len() > 40 || !name.starts_with(char::is_alphanumeric) || !name.chars().all(plain) {
            return Err("`name` must be 1 to 40 ASCII letters, digits, `-` or `_`, and start \
                with a letter or digit"
                .to_owned());
        }
        if let Err(report) = self.validate() {
            let faults = report.iter().map(|(key, fault)| format!("`{key}` {fault}"));
            return Err(Vec::from_iter(faults).join("; "));
        }
        if self.doubt.is_some() && self.recheck.is_none() {
            return Err("`[doubt]` needs a `[recheck]` table".to_owned());
        }
        if self.mates.is_some() && (self.recheck.is_none() || self.lichess_scores.is_some()) {
            return Err("`[mates]` needs a `[recheck]` table, and no `[lichess_scores]`".into());
        }
        if let Some(mates) = &self.mates
            && let Some(cards) = &mates.cards
            && (cards.times < mates.missed_times || cards.likely_cp < mates.least_cp)
        {
            return Err("in `[mates.cards]`, `times` must be at least `mates.missed_times`, and \
                `likely_cp` at least `mates.least_cp`"
                .to_owned());
        }
        let by_depth = self.search.depth.or(self.recheck.as_ref().and_then(|r| r.plies)).is_some();
        if self.lichess_scores.is_some() && (by_depth || self.doubt.is_some()) {
            return Err("`[lichess_scores]` takes no `depth`, `plies` or `[doubt]`".to_owned());
        }
        Ok(())
    }
}

/// garde's own `range` lets NaN through, and its message names only one end of the range.
pub(super) fn within<T: PartialOrd + Display>(
    least: T,
    most: T,
) -> impl Fn(&T, &()) -> garde::Result {
    move |value, ()| {
        if least <= *value && *value <= most {
            return Ok(());
        }
        Err(garde::Error::new(format!("must be from {least} to {most}, not {value}")))
    }
}

/// Checks that a `NonZero` number is from `least` to `most`.
pub(super) fn count<T: PartialOrd + Display, N: Copy + Into<T>>(
    least: T,
    most: T,
) -> impl Fn(&N, &()) -> garde::Result {
    let check = within(least, most);
    move |&value, ()| check(&value.into(), &())
}
