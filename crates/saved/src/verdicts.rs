//! From the rows of a review sheet to verdicts on pairs.

use std::path::Path;
use std::sync::Arc;

use lexmap_dictionary::ReviewSheet;
use lexmap_learn::glossary::{SheetRow, Verdict};

/// A sheet's verdicts. A correction counts as an accepted pair.
pub fn verdicts_in(sheet: &ReviewSheet) -> Vec<Verdict> {
    let path: Arc<Path> = sheet.path.as_path().into();
    let mut verdicts = Vec::new();
    for row in &sheet.rows {
        let verdict = |target: &String, accepted, proposed| Verdict {
            words: [row.source.clone(), target.clone()],
            accepted,
            source: Some(SheetRow {
                path: path.clone(),
                line: row.line,
                proposed,
                random: row.random,
            }),
        };
        verdicts.extend((!row.target.is_empty()).then(|| verdict(&row.target, row.accepted, true)));
        verdicts.extend(row.corrections.iter().map(|word| verdict(word, true, false)));
    }
    verdicts
}
