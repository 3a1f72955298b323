//! Reads `evaluation.groups`, and scores each of its classes of words.

use std::collections::BTreeMap;
use std::path::PathBuf;

use hashbrown::HashMap;
use lexmap_core::error::Result;
use lexmap_core::origin::Origin;
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::{Match, Vocabulary};
use lexmap_dictionary::{Dictionary, TableOptions};
use lexmap_evaluation::{Evaluation, ResultsFile, WordOutcome, by_group};

const KEY: &str = "evaluation.groups";

pub(super) struct Groups {
    path: PathBuf,
    words: Vocabulary,
    /// By row of `words`.
    labels: HashMap<u32, Vec<String>>,
    cutoffs: Vec<usize>,
}

impl Groups {
    /// Adds the file to `inputs`, if the settings name one.
    pub fn read(
        settings: &Evaluation,
        inputs: &mut BTreeMap<String, Origin>,
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        let Some(path) = settings.groups.clone() else { return Ok(None) };
        let Dictionary { pairs, origin, .. } =
            Dictionary::read(&path, &TableOptions::default(), progress)?;
        inputs.insert(KEY.into(), origin);
        let words = Vocabulary::from_words(pairs.iter().map(|pair| pair.0.as_str()));
        let mut labels = HashMap::<u32, Vec<String>>::new();
        for (word, label) in pairs {
            labels.entry(words.row(&word).unwrap_or_default()).or_default().push(label);
        }
        Ok(Some(Self { path, words, labels, cutoffs: settings.k.clone() }))
    }

    /// Adds the groups to the record's test scores.
    pub fn score(
        &self,
        record: &mut ResultsFile,
        words: &[WordOutcome],
        matching: Match,
        progress: &dyn Progress,
    ) {
        let Some(scores) = &mut record.test else { return };
        scores.by_group = by_group(words, &self.cutoffs, |word| {
            let labels = self.words.find(word, matching).and_then(|row| self.labels.get(&row));
            labels.map_or(&[], Vec::as_slice)
        });
        if scores.by_group.is_empty() {
            let warning = "it lists none of the test words; put a source word, a tab and its \
                           group on each line";
            progress.warn(&format!("{}: {warning}", self.path.display()));
            record.data_warnings.push(format!("{KEY}: {warning}"));
        }
    }
}
