//! A record of the questions that the rules asked about a move.

/// One question, with its numbers, and the answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Step {
    pub rule: &'static str,
    pub question: String,
    pub holds: bool,
}

/// Where the rules write their steps. `Trace::off()` costs nothing.
#[derive(Debug)]
pub struct Trace(Option<Vec<Step>>);

impl Trace {
    pub fn off() -> Trace {
        Trace(None)
    }

    pub fn on() -> Trace {
        Trace(Some(Vec::new()))
    }

    /// Records a question and passes its answer through.
    pub fn ask(
        &mut self,
        rule: &'static str,
        holds: bool,
        question: impl FnOnce() -> String,
    ) -> bool {
        if let Some(steps) = &mut self.0 {
            steps.push(Step { rule, question: question(), holds });
        }
        holds
    }

    pub fn into_steps(self) -> Vec<Step> {
        self.0.unwrap_or_default()
    }
}

/// A count of material in a question, which a missing line leaves unknown.
pub(super) fn shown(points: Option<i32>) -> String {
    points.map_or_else(|| "unknown, no line".to_owned(), |points| points.to_string())
}
