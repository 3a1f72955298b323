//! What a run was made from, so that running its config.yaml again can say what has changed.

use std::collections::BTreeMap;

use super::spaces::Prepared;
use crate::config::{Plan, Recorded};
use crate::input::Origin;
use crate::lexicon::Recipe;
use crate::progress::Progress;

impl Recorded {
    pub(super) fn of(inputs: &BTreeMap<String, Origin>) -> Self {
        let hashes = inputs.iter().flat_map(|(key, origin)| {
            [(key.clone(), &origin.hash), (format!("{key}.words"), &origin.words_hash)]
        });
        let hashes = hashes.filter_map(|(key, hash)| Some((key, hash.clone()?)));
        Self { version: env!("CARGO_PKG_VERSION").into(), inputs: hashes.collect() }
    }

    pub(super) fn warn_of_changes(&self, now: &Self, progress: &dyn Progress) {
        if self.version != now.version {
            progress.warn(&format!(
                "this config was saved by lexmap version {}, and this is {}; results may differ",
                self.version, now.version
            ));
        }
        for (key, hash) in &self.inputs {
            if let Some(current) = now.inputs.get(key).filter(|current| *current != hash) {
                progress.warn(&format!(
                    "`{key}` has changed since this config was saved: its hash {current} differs \
                     from the recorded {hash}; results may differ"
                ));
            }
        }
    }
}

/// The settings that a score depends on, in one line.
pub(super) fn signature(plan: &Plan, recipe: &Recipe, [source, target]: [&Prepared; 2]) -> String {
    let steps: Vec<String> =
        plan.steps(&plan.source).iter().map(|step| format!("{step:?}")).collect();
    let fields = format!(
        "recipe:{}|normalize:{}|words:{},{}|match:{:?}|seed:{}|version:{}",
        recipe.summary().replace(' ', ""),
        if steps.is_empty() { "none".into() } else { steps.join(",") },
        source.summary.words,
        target.summary.words,
        plan.dictionary.matching,
        plan.seed,
        env!("CARGO_PKG_VERSION"),
    );
    fields.to_lowercase()
}
