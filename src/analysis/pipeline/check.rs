//! The values that a pipeline's settings may have.

use super::{Doubt, MAX_DEPTH, MAX_NODES, Pipeline};

impl Pipeline {
    pub(super) fn check(&self) -> Result<(), String> {
        let plain = |c: char| c.is_ascii_alphanumeric() || c == '-' || c == '_';
        let name = &self.name;
        if name.len() > 40 || !name.starts_with(char::is_alphanumeric) || !name.chars().all(plain) {
            return Err("`name` must be 1 to 40 ASCII letters, digits, `-` or `_`, and start \
                with a letter or digit"
                .to_owned());
        }
        between("search.nodes", self.search.nodes.get(), 1, MAX_NODES)?;
        between("search.depth", self.search.depth.map_or(1, u8::from), 1, MAX_DEPTH)?;
        between("search.hash_mb", self.search.hash_mb, 1, 65_536)?;
        between("lines.drop_cp", self.lines.drop_cp, 1, 10_000)?;
        between("lines.window", self.lines.window, 1, 40)?;
        between("lines.read_on", self.lines.read_on, 0, 40)?;
        let defence = &self.defence;
        between("defence.moves", defence.moves, 1, 20)?;
        between("defence.depth", defence.depth.get(), 1, MAX_DEPTH)?;
        between("defence.light_depth", defence.light_depth.get(), 1, MAX_DEPTH)?;
        between("defence.nodes", defence.nodes.get(), 1, MAX_NODES)?;
        between("defence.sound_cp", defence.sound_cp, 0, 10_000)?;
        between("defence.sound_share", defence.sound_share, 0.0, 1.0)?;
        between("defence.hopeless_cp", defence.hopeless_cp, -100_000, 0)?;
        if let Some(kept) = &self.lichess_scores {
            between("lichess_scores.hopeless_cp", kept.hopeless_cp, -100_000, 0)?;
            between("lichess_scores.win_gap", kept.win_gap, 0.0, 100.0)?;
            between("lichess_scores.own_move_drop", kept.own_move_drop, 0.0, 100.0)?;
            between("lichess_scores.last_try_times", kept.last_try_times.get(), 1, 100)?;
        }
        if let Some(recheck) = &self.recheck {
            between("recheck.times", recheck.times.get(), 5, 10_000)?;
            between("recheck.min_nodes", recheck.min_nodes.map_or(1, u64::from), 1, MAX_NODES)?;
            between("recheck.win_drop", recheck.win_drop, 0.0, 100.0)?;
            between("recheck.material_points", recheck.material_points, 0, 100)?;
            between("recheck.hopeless_cp", recheck.hopeless_cp, -100_000, 0)?;
            between("recheck.plies", recheck.plies.map_or(1, u8::from), 1, MAX_DEPTH)?;
        }
        if let Some(doubt) = &self.doubt {
            let Doubt {
                big_drop, overstated, margin, swing, change, disagreement, deepest, ..
            } = doubt;
            between("doubt.big_drop_margins", doubt.big_drop_margins.unwrap_or(1.0), 0.1, 100.0)?;
            between("doubt.overstated", overstated.unwrap_or_default(), 0.0, 100.0)?;
            between("doubt.big_drop", big_drop.unwrap_or_default(), 0.0, 100.0)?;
            between("doubt.margin", *margin, 0.0, 100.0)?;
            between("doubt.swing", *swing, 0.0, 100.0)?;
            between("doubt.change", *change, 0.0, 100.0)?;
            between("doubt.disagreement", *disagreement, 0.0, 100.0)?;
            if let Some(look) = &doubt.look {
                between("doubt.look.times", look.times.get(), 1, 10_000)?;
                between("doubt.look.plies", look.plies.get(), 1, MAX_DEPTH)?;
            }
            if let Some(deepest) = deepest {
                let overstated = deepest.overstated.unwrap_or_default();
                between("doubt.deepest.overstated", overstated, 0.0, 100.0)?;
                between("doubt.deepest.share", deepest.share, 0.0, 1.0)?;
                between("doubt.deepest.times", deepest.times.get(), 5, 10_000)?;
                between("doubt.deepest.plies", deepest.plies.map_or(1, u8::from), 1, MAX_DEPTH)?;
            }
            if let Some(cards) = &doubt.cards {
                between("doubt.cards.drop_cp", cards.drop_cp, 0, 10_000)?;
                between("doubt.cards.share", cards.share, 0.0, 1.0)?;
                between("doubt.cards.times", cards.times.get(), 5, 10_000)?;
                between("doubt.cards.plies", cards.plies.get(), 1, MAX_DEPTH)?;
            }
            if self.recheck.is_none() {
                return Err("`[doubt]` needs a `[recheck]` table".to_owned());
            }
        }
        if let Some(mates) = &self.mates {
            between("mates.least_cp", mates.least_cp, 1, 100_000)?;
            between("mates.lead_cp", mates.lead_cp, mates.least_cp, 100_000)?;
            between("mates.likely_cp", mates.likely_cp, mates.lead_cp, 100_000)?;
            between("mates.card_cp", mates.card_cp.unwrap_or(1), 1, 100_000)?;
            between("mates.missed_moves", mates.missed_moves, 0, 100)?;
            let (lead, likely) = (mates.lead_times.get(), mates.likely_times.get());
            between("mates.lead_times", lead, 1, 10_000)?;
            between("mates.likely_times", likely, lead, 10_000)?;
            between("mates.missed_times", mates.missed_times.get(), likely, 10_000)?;
            if self.recheck.is_none() || self.lichess_scores.is_some() {
                return Err("`[mates]` needs a `[recheck]` table, and no `[lichess_scores]`".into());
            }
        }
        let by_depth = self.search.depth.or(self.recheck.as_ref().and_then(|r| r.plies)).is_some();
        if self.lichess_scores.is_some() && (by_depth || self.doubt.is_some()) {
            return Err("`[lichess_scores]` takes no `depth`, `plies` or `[doubt]`".to_owned());
        }
        Ok(())
    }
}

fn between<T>(key: &str, value: T, least: T, most: T) -> Result<(), String>
where
    T: PartialOrd + std::fmt::Display,
{
    if least <= value && value <= most {
        Ok(())
    } else {
        Err(format!("`{key}` must be from {least} to {most}, not {value}"))
    }
}
