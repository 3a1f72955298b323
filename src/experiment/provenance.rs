//! What a run was made from, so that running its config.yaml again can say what has changed.

use std::collections::BTreeMap;

use lexmap_core::origin::Origin;
use lexmap_core::progress::Progress;

use crate::config::Recorded;

impl Recorded {
    pub(super) fn of(inputs: &BTreeMap<String, Origin>) -> Self {
        let hashes = inputs.iter().flat_map(|(key, origin)| {
            [(key.clone(), &origin.hash), (format!("{key}.words"), &origin.words_hash)]
        });
        let hashes = hashes.filter_map(|(key, hash)| Some((key, hash.clone()?)));
        Self { version: env!("CARGO_PKG_VERSION").into(), inputs: hashes.collect(), folder: None }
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
