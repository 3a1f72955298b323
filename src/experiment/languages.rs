//! Many languages in one space: a run for each, all into the same unmoved pivot.

use lexmap_core::error::Result;
use lexmap_core::progress::{Progress, Task};
use lexmap_evaluation::ResultsFile;

use super::{Loader, folder, run_plan};
use crate::config::Plan;

/// Runs and saves each language's plan in turn. The pivot is read once.
pub(crate) fn run(
    plans: &[(String, Plan)],
    progress: &dyn Progress,
) -> Result<Vec<(String, ResultsFile)>> {
    for (_, plan) in plans {
        plan.output
            .iter()
            .try_for_each(|output| folder::check(output, &plan.files(), plan.saving.force))?;
    }
    let mut loader = Loader::caching();
    let mut records = Vec::new();
    for (name, plan) in plans {
        let _task = Task::start(progress, &format!("{name} to {}", plan.target.label()), 0);
        records.push((name.clone(), run_plan(plan, &mut loader, progress)?.record));
        loader.retain(|path| path == plan.target.path);
    }
    Ok(records)
}
