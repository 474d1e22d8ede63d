//! Brings the settings that a dataset of format 1 or 2 stored to today's form.

use serde_json::{Value as Json, json};

use super::Pipeline;

impl Pipeline {
    /// Today's settings stay as they are.
    pub fn convert_stored(settings: &mut Json) {
        if let Some(Json::Object(deepest)) = settings.pointer_mut("/doubt/deepest") {
            deepest.remove("at_once");
        }
        if let Json::Object(settings) = settings {
            // Format 1 made no probes. With `moves` at 1, the other keys have no effect.
            settings.entry("defence").or_insert(json!({
                "moves": 1, "depth": 8, "light_depth": 6, "nodes": 16_000,
                "sound_cp": 80, "sound_share": 0.1, "hopeless_cp": -700,
            }));
        }
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;

    use super::*;

    fn converted(mut settings: Json) -> Pipeline {
        Pipeline::convert_stored(&mut settings);
        Pipeline::deserialize(settings).unwrap()
    }

    #[test]
    fn the_games_of_format_1s_fast_stay_done() {
        let old = converted(json!({
            "name": "fast", "rank": 30,
            "search": {"depth": 8, "nodes": 10_000, "hash_mb": 16},
            "lines": {"drop_cp": 50, "window": 4, "read_on": 12, "nodes": 2_000},
            "recheck": {
                "plies": 2, "times": 5, "win_drop": 10.0, "mates": true,
                "material_points": 1, "hopeless_cp": -700,
            },
            "doubt": {
                "big_drop": 30.0, "margin": 4.2, "swing": 0.4, "change": 1.2, "disagreement": 1.2,
                "deepest": {"share": 0.38, "at_once": false, "plies": 6, "times": 20},
            },
        }));
        let fast = Pipeline::load("fast").unwrap();
        assert!(fast.is_met_by(&old) && !old.is_met_by(&fast) && old.probing().is_none());
        assert_eq!(fast.thoroughness(), old.thoroughness());
        assert!(!fast.is_met_by(&old.clone().without_recheck()));
        assert!(!fast.is_met_by(&old.with_nodes(5_000).unwrap()));
        assert_eq!(converted(json!(fast)), fast);
    }
}
