//! The dictionaries of a plan: read, divided, and looked up among the vectors.

use lexmap_saved::verdicts_in;
use std::collections::BTreeMap;
use std::path::PathBuf;

use lexmap_core::error::{Result, ensure};
use lexmap_core::origin::Origin;
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::{Match, Vocabulary};
use lexmap_dictionary::{Counts, Dictionary, Lookup, Resolved, ReviewSheet};
use lexmap_learn::glossary::Verdict;

use crate::config::{DictionaryPlan, Files, Plan};

/// Read before the vectors, so that a mistake in a small file costs no wait.
pub(super) struct Dictionaries {
    train: Option<(PathBuf, Dictionary)>,
    /// The files that `train` was joined from, if there are several.
    seed_files: Vec<(PathBuf, Dictionary)>,
    verdicts: Vec<Verdict>,
    dev: Option<(PathBuf, Dictionary)>,
    test: Option<(PathBuf, Dictionary)>,
    /// By config key.
    pub origins: BTreeMap<String, Origin>,
}

/// The dictionaries as rows.
pub(super) struct Pairs {
    pub train: Option<Resolved>,
    /// The training pairs as they were typed.
    pub seeds: Dictionary,
    pub verdicts: Vec<Verdict>,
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
    pub fn read(plan: &Plan, progress: &dyn Progress) -> Result<Self> {
        let Plan { dictionary: ref plan, seed, reverse, .. } = *plan;
        let mut origins = BTreeMap::new();
        let mut read = |key: &str, path: Option<&PathBuf>| -> Result<_> {
            let Some(path) = path else { return Ok(None) };
            let mut dictionary = Dictionary::read(path, &plan.table, progress)?;
            if reverse {
                dictionary.reverse();
            }
            origins.insert(format!("dictionary.{key}"), dictionary.origin.clone());
            Ok(Some((path.clone(), dictionary)))
        };
        let mut seed_files = Vec::from_iter(read("path", plan.path.as_ref())?);
        for (key, path) in keyed("train", &plan.train) {
            seed_files.extend(read(&key, Some(path))?);
        }
        let (mut dev, mut test) =
            (read("dev", plan.dev.as_ref())?, read("test", plan.test.as_ref())?);
        let mut verdicts = Vec::new();
        for (key, path) in keyed("reviews", &plan.reviews) {
            let sheet = ReviewSheet::read(path, progress)?;
            verdicts.extend(verdicts_in(&sheet));
            origins.insert(format!("dictionary.{key}"), sheet.origin);
        }
        let mut train =
            if seed_files.len() > 1 { seed_files.first().cloned() } else { seed_files.pop() };
        if let Some((_, joined)) = &mut train {
            seed_files.iter().skip(1).for_each(|(_, other)| joined.extend(other));
        }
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
        Ok(Self { train, seed_files, verdicts, dev, test, origins })
    }

    /// Keeps the dev words out of the other parts, and warns of test words that are seeds too.
    pub fn separate(&mut self, plan: &DictionaryPlan, progress: &dyn Progress) {
        let matching = plan.matching;
        // The run learns from a reviewed word too, even if all it learns is a rejection.
        let mut learned = self.train.clone().unwrap_or_default();
        let reviewed = self.verdicts.iter().map(|verdict| verdict.words.clone().into());
        learned.1.extend(&Dictionary::of_pairs(reviewed.collect()));
        let learned = Some(learned);
        if let (Some((_, test)), Some((_, train))) = (&mut self.test, &learned) {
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
        for (name, other) in [("training", &learned), ("test", &self.test)] {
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
        let seeds = self.train.as_ref().map(|train| train.1.clone()).unwrap_or_default();
        let train = match self.seed_files.is_empty() {
            true => part(self.train, false)?,
            false => {
                // Each file is checked alone, since one of them may be the wrong way round.
                self.seed_files
                    .into_iter()
                    .try_for_each(|file| part(Some(file), true).map(drop))?;
                Some(seeds.resolve(vocabularies[0], vocabularies[1], matching))
            }
        };
        let dev = part(self.dev, true)?;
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
        Ok(Pairs { train, seeds, verdicts: self.verdicts, dev, test })
    }
}

/// Each file with its key: the setting's own, followed by a number if there are several.
fn keyed<'a>(
    key: &'a str,
    files: &'a Option<Files>,
) -> impl Iterator<Item = (String, &'a PathBuf)> {
    let paths = files.as_ref().map_or(&[][..], |files| &files.0);
    let name = move |place| if paths.len() > 1 { format!("{key}.{place}") } else { key.to_owned() };
    paths.iter().enumerate().map(move |(place, path)| (name(place), path))
}

impl Pairs {
    fn parts(&self) -> impl Iterator<Item = (&'static str, &Resolved)> {
        let parts = [("train", &self.train), ("dev", &self.dev), ("test", &self.test)];
        parts.into_iter().filter_map(|(name, part)| Some((name, part.as_ref()?)))
    }

    pub fn counts(&self) -> BTreeMap<String, Counts> {
        self.parts().map(|(name, part)| (name.into(), part.counts)).collect()
    }

    pub fn warnings(&self) -> Vec<String> {
        let of_part = |(name, part): (&str, &Resolved)| {
            Vec::from_iter(part.warnings.iter().map(|text| format!("dictionary.{name}: {text}")))
        };
        self.parts().flat_map(of_part).collect()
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
}
