//! What a report opens with: how good the result is, whether to trust it, and what to do next.

mod items;
mod sweep;
mod words;

pub(super) use items::more_pairs;

use lexmap_evaluation::ResultsFile;
use lexmap_learn::training::FAILED;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub(super) struct Conclusion {
    pub quality: String,
    pub trust: String,
    /// Whether the result should not be used as it is.
    pub is_bad: bool,
    next: NextStep,
}

/// A command to run in the report's own folder, so that the page holds no path.
#[derive(Debug, Serialize)]
struct NextStep {
    purpose: String,
    command: String,
}

impl Conclusion {
    pub fn of_run(record: &ResultsFile) -> Self {
        if record.shared { items::conclude(record) } else { words::conclude(record) }
    }

    fn new(quality: impl Into<String>, trust: impl Into<String>, next: NextStep) -> Self {
        Self { quality: quality.into(), trust: trust.into(), is_bad: false, next }
    }

    fn bad(self) -> Self {
        Self { is_bad: true, ..self }
    }
}

fn step(purpose: impl Into<String>, command: impl Into<String>) -> NextStep {
    NextStep { purpose: purpose.into(), command: command.into() }
}

/// Runs the folder's own config again.
fn rerun(purpose: &str, setting: &str) -> NextStep {
    let setting = if setting.is_empty() { String::new() } else { format!(" --set {setting}") };
    step(purpose, format!("lexmap run config.yaml{setting}"))
}

fn has_failed(record: &ResultsFile) -> bool {
    record.warnings.iter().chain(&record.data_warnings).any(|warning| warning.starts_with(FAILED))
}
