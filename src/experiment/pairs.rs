//! The dictionaries of a plan: read, divided, and looked up among the vectors.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;

use crate::config::DictionaryPlan;
use crate::dictionary::{Counts, Dictionary, Lookup, Resolved};
use crate::embeddings::{Match, Vocabulary};
use crate::error::{Result, ensure};
use crate::input::Origin;
use crate::lexicon::{Seeds, Space, bootstrap};
use crate::progress::Progress;
use crate::random::{Purpose, permutation};

/// Read before the vectors, so that a mistake in a small file costs no wait.
pub(super) struct Dictionaries {
    train: Option<(PathBuf, Dictionary)>,
    dev: Option<(PathBuf, Dictionary)>,
    test: Option<(PathBuf, Dictionary)>,
    /// By config key.
    pub origins: BTreeMap<String, Origin>,
}

/// The dictionaries as rows.
pub(super) struct Pairs {
    pub train: Option<Resolved>,
    pub dev: Option<Resolved>,
    pub test: Option<Resolved>,
}

/// A pair that lacks a vector.
pub(crate) struct Unusable {
    pub words: [String; 2],
    /// `source`, `target` or `both`.
    pub missing: &'static str,
    /// `train`, `dev` or `test`.
    pub part: &'static str,
}

impl Dictionaries {
    pub fn read(plan: &DictionaryPlan, seed: u64, progress: &dyn Progress) -> Result<Self> {
        let mut origins = BTreeMap::new();
        let mut read = |key: &str, path: &Option<PathBuf>| -> Result<_> {
            let Some(path) = path else { return Ok(None) };
            let dictionary = Dictionary::read(path, &plan.table, progress)?;
            origins.insert(format!("dictionary.{key}"), dictionary.origin.clone());
            Ok(Some((path.clone(), dictionary)))
        };
        let mut train = read("train", &plan.train)?.or(read("path", &plan.path)?);
        let (mut dev, mut test) = (read("dev", &plan.dev)?, read("test", &plan.test)?);
        if let (Some(split), Some((path, whole))) = (plan.split, &mut train) {
            let [rest, dev_part, test_part] = whole.split(split.dev, split.test, seed);
            ensure!(
                !rest.pairs.is_empty(),
                "`dictionary.split` leaves none of the {} pairs in {} to train on; lower its shares, or give more pairs",
                whole.pairs.len(),
                path.display()
            );
            let part = |part: Dictionary| (!part.pairs.is_empty()).then(|| (path.clone(), part));
            (*whole, dev, test) = (rest, dev.or(part(dev_part)), test.or(part(test_part)));
        }
        Ok(Self { train, dev, test, origins })
    }

    /// Keeps the dev words out of the other parts, and warns of test words that are seeds too.
    pub fn separate(&mut self, plan: &DictionaryPlan, progress: &dyn Progress) {
        let matching = plan.matching;
        if let (Some((_, test)), Some((_, train))) = (&mut self.test, &self.train) {
            let (unseen, count) = test.without_sources_of(train, matching);
            if count > 0 && plan.drop_overlap {
                progress.warn(&format!(
                    "{count} test words are in the training pairs too, and were dropped"
                ));
                *test = unseen;
            } else if count > 0 {
                progress.warn(&format!(
                    "{count} test words are in the training pairs too, which flatters the scores; \
                     `dictionary.drop_overlap: true` drops them"
                ));
            }
        }
        for (name, other) in [("training", &self.train), ("test", &self.test)] {
            if let (Some((_, dev)), Some((_, other))) = (&mut self.dev, other) {
                let count;
                (*dev, count) = dev.without_sources_of(other, matching);
                if count > 0 {
                    progress.warn(&format!(
                        "{count} dev words are in the {name} pairs too, and were dropped from dev"
                    ));
                }
            }
        }
    }

    pub fn resolve(
        self,
        matching: Match,
        vocabularies: [&Vocabulary; 2],
        progress: &dyn Progress,
    ) -> Result<Pairs> {
        // Unusable held-out pairs leave a model that is still worth saving.
        let part = |part: Option<(PathBuf, Dictionary)>, may_miss| -> Result<_> {
            let part = part.filter(|(_, dictionary)| !(may_miss && dictionary.pairs.is_empty()));
            let Some((path, dictionary)) = &part else { return Ok(None) };
            dictionary
                .look_up(Lookup { path, vocabularies, matching, may_miss }, progress)
                .map(Some)
        };
        let (train, dev) = (part(self.train, false)?, part(self.dev, true)?);
        let test = part(self.test, true)?;
        for (name, held_out) in [("dev", &dev), ("test", &test)] {
            let both = train.as_ref().zip(held_out.as_ref());
            let count = both.map_or(0, |(train, held_out)| held_out.respelled_in(train, matching));
            if count > 0 {
                progress.warn(&format!(
                    "{count} {name} words are in the training pairs under another spelling, which \
                     flatters the scores"
                ));
            }
        }
        Ok(Pairs { train, dev, test })
    }
}

impl Pairs {
    fn parts(&self) -> impl Iterator<Item = (&'static str, &Resolved)> {
        let parts = [("train", &self.train), ("dev", &self.dev), ("test", &self.test)];
        parts.into_iter().filter_map(|(name, part)| Some((name, part.as_ref()?)))
    }

    pub fn counts(&self) -> BTreeMap<String, Counts> {
        self.parts().map(|(name, part)| (name.into(), part.counts)).collect()
    }

    pub fn unusable(&self) -> Vec<Unusable> {
        let mut pairs = Vec::new();
        for (part, resolved) in self.parts() {
            for entry in &resolved.entries {
                let mut lacking = entry.missing.iter().peekable();
                for translation in &entry.listed {
                    let no_target = lacking.next_if_eq(&translation).is_some();
                    let missing = match (entry.source.is_none(), no_target) {
                        (false, false) => continue,
                        (true, false) => "source",
                        (false, true) => "target",
                        (true, true) => "both",
                    };
                    let words = [entry.word.clone(), translation.clone()];
                    pairs.push(Unusable { words, missing, part });
                }
            }
        }
        pairs
    }

    /// The training pairs, with a bootstrap's if the plan has one.
    pub fn seeds(
        &self,
        plan: &DictionaryPlan,
        [source, target]: [&Space; 2],
        seed: u64,
        progress: &dyn Progress,
    ) -> Result<Seeds> {
        let entries = self.train.iter().flat_map(|train| &train.entries);
        let pairs = entries
            .flat_map(|entry| entry.targets.iter().filter_map(|&row| Some((entry.source?, row))));
        let mut seeds = Seeds { pairs: pairs.collect(), bootstrap: plan.bootstrap, guessed: 0 };
        if let Some(size) = plan.size {
            // One order serves every size, so a larger dictionary holds each smaller one.
            let words = seeds.words();
            if size > words.len() {
                progress.warn(&format!(
                    "`dictionary.size` is {size}, but only {} words have usable pairs",
                    words.len()
                ));
            }
            let left_out = permutation(words.len(), seed, Purpose::Subset).into_iter().skip(size);
            seeds = seeds.without(&left_out.map(|index| words[index].clone()).collect::<Vec<_>>());
        }
        if let Some(kind) = plan.bootstrap {
            let given: HashSet<u32> = seeds.pairs.iter().map(|pair| pair.0).collect();
            let mut guesses = bootstrap(kind, source, target, progress)?;
            guesses.retain(|pair| !given.contains(&pair.0));
            seeds.guessed = guesses.len();
            seeds.pairs.append(&mut guesses);
        }
        Ok(seeds)
    }
}
