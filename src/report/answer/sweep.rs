//! The conclusion of a sweep.

use super::{Conclusion, step};
use crate::report::metric::{Figure, heading};
use crate::report::sweep_table::{SweepRow, SweepTable, settings};
use crate::report::text::percent;

impl Conclusion {
    pub fn of_sweep(table: &SweepTable) -> Self {
        let again = |purpose| step(purpose, "lexmap sweep config.yaml");
        let figure = |row: &SweepRow, place: Option<usize>| *row.figures.get(place?)?;
        let scored =
            table.rows.iter().filter_map(|row| Some((row, figure(row, table.deciding())?)));
        let mut ranked: Vec<(&SweepRow, Figure)> = scored.collect();
        ranked.sort_by(|a, b| b.1.mean.total_cmp(&a.1.mean));
        let (Some(&(best, top)), Some(place)) = (ranked.first(), table.deciding()) else {
            let trust = "Each cell has failed, or has nothing to be tested on.";
            return Self::new("No setting has a score.", trust, again("When that is mended")).bad();
        };
        let score = format!("{} {}", heading(&table.metrics[place]), percent(Some(top.mean)));
        let standing = match ranked.get(1) {
            Some((_, next)) if next.mean == top.mean => ", which another ties".to_owned(),
            Some((_, next)) => format!(", where the next has {}", percent(Some(next.mean))),
            None => String::new(),
        };
        let lead = match settings(&table.keys, &best.values) {
            name if name.is_empty() => format!("The runs have a mean of {score}."),
            name => format!("The best setting is {name}, with {score}{standing}."),
        };
        let folder = |row: &SweepRow| row.folders.first().cloned().unwrap_or_default();

        if let Some(unmapped) = figure(best, table.baseline()) {
            let baseline = percent(Some(unmapped.mean));
            if unmapped.mean >= top.mean {
                let trust = format!("With no map it is {baseline}, so stay with the source space.");
                return Self::new(lead, trust, again("When both files have more items")).bad();
            }
            let trust = format!(
                "With no map it is {baseline}, and the run's report says how sure the gain is."
            );
            let apply = format!("lexmap apply {} INPUT OUTPUT --keep-target", folder(best));
            return Self::new(lead, trust, step("To map the other vectors", apply));
        }
        let Some((next, _)) = ranked.get(1) else {
            let induce = format!("lexmap induce {} --words 2000 --precision 0.8", folder(best));
            let trust = "There is nothing to compare it with.";
            return Self::new(lead, trust, step("To make a dictionary with it", induce));
        };
        let trust = "These are test scores, so the best of them is optimistic; to choose a setting, use `tune`.";
        let compare = format!("lexmap compare {} {}", folder(next), folder(best));
        Self::new(lead, trust, step("To see whether the lead is more than chance", compare))
    }
}
