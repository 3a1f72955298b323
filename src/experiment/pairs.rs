//! The dictionaries of a plan: read, divided, and looked up among the vectors.

use lexmap_saved::said_in;
use std::collections::BTreeMap;
use std::path::PathBuf;

use lexmap_core::error::{Result, ensure};
use lexmap_core::origin::Origin;
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::{Match, Vocabulary};
use lexmap_dictionary::{Counts, Dictionary, ListedPair, Lookup, Resolved, ReviewSheet};
use lexmap_learn::glossary::Glossary;

use crate::config::{DictionaryPlan, Plan};

/// Read before the vectors, so that a mistake in a small file costs no wait.
pub(super) struct Dictionaries {
    train: Option<(PathBuf, Dictionary)>,
    /// The files that `train` was joined from, if there are several.
    seed_files: Vec<(PathBuf, Dictionary)>,
    sheets: Vec<ReviewSheet>,
    /// What `split` has taken from the seeds' file.
    held_out: Dictionary,
    dev: Option<(PathBuf, Dictionary)>,
    test: Option<(PathBuf, Dictionary)>,
    /// By config key.
    pub origins: BTreeMap<String, Origin>,
}

/// The dictionaries as rows.
pub(super) struct Pairs {
    pub train: Option<Resolved>,
    /// What the sheets say, and the pairs that were split off the seeds' file.
    pub said: Glossary,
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
            let mut dictionary = Dictionary::read_known(path, &plan.table, progress)?;
            if reverse {
                dictionary.reverse();
            }
            origins.insert(format!("dictionary.{key}"), dictionary.origin.clone());
            Ok(Some((path.clone(), dictionary)))
        };
        let mut seed_files = Vec::from_iter(read("path", plan.path.as_ref())?);
        for (key, path) in keyed("train", plan.train.as_ref().map_or(&[][..], |files| &files.0)) {
            seed_files.extend(read(&key, Some(path))?);
        }
        let (mut dev, mut test) =
            (read("dev", plan.dev.as_ref())?, read("test", plan.test.as_ref())?);
        let sheets =
            ReviewSheet::read_all(plan.reviews.as_ref().map_or(&[], |files| &files.0), progress)?;
        for (key, sheet) in keyed("reviews", &sheets) {
            origins.insert(format!("dictionary.{key}"), sheet.origin.clone());
        }
        let mut train =
            if seed_files.len() > 1 { seed_files.first().cloned() } else { seed_files.pop() };
        if let Some((_, joined)) = &mut train {
            seed_files.iter().skip(1).for_each(|(_, other)| joined.extend(other));
        }
        let mut held_out = Dictionary::default();
        if let (Some(split), Some((path, whole))) = (plan.split, &mut train) {
            let [rest, dev_part, test_part] = whole.split(split.dev, split.test, seed);
            ensure!(
                !rest.pairs.is_empty(),
                "`dictionary.split` leaves none of the {} pairs in {} to train on; lower its shares, or give more pairs",
                whole.pairs.len(),
                path.display()
            );
            held_out.extend(&dev_part);
            held_out.extend(&test_part);
            let part = |part: Dictionary| (!part.pairs.is_empty()).then(|| (path.clone(), part));
            (*whole, dev, test) = (rest, dev.or(part(dev_part)), test.or(part(test_part)));
        }
        Ok(Self { train, seed_files, sheets, held_out, dev, test, origins })
    }

    pub fn resolve(
        self,
        matching: Match,
        vocabularies: [&Vocabulary; 2],
        has_text: bool,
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
        let train = match self.seed_files.is_empty() {
            true => part(self.train, has_text)?,
            false => {
                // Each file is checked alone, since one of them may be the wrong way round.
                self.seed_files
                    .into_iter()
                    .try_for_each(|file| part(Some(file), true).map(drop))?;
                self.train
                    .map(|(_, joined)| joined.resolve(vocabularies[0], vocabularies[1], matching))
            }
        };
        let dev = part(self.dev, true)?;
        let test = part(self.test, true)?;
        // A book has its columns from lexmap, so one that seems swapped was made with `--reverse`.
        let (backward, forward): (Vec<_>, Vec<_>) = self.sheets.iter().partition(|sheet| {
            sheet.is_book() && sheet.check_direction(vocabularies, matching).is_err()
        });
        forward.iter().try_for_each(|sheet| sheet.check_direction(vocabularies, matching))?;
        let held_out = self.held_out.resolve(vocabularies[0], vocabularies[1], matching);
        let typed =
            held_out.entries.into_iter().flat_map(|entry| entry.listed).map(|pair| pair.words);
        let mut said =
            Glossary { held_out: typed.collect(), notes: held_out.notes, ..Glossary::default() };
        said.extend(said_in(backward.into_iter()).reversed());
        said.extend(said_in(forward.into_iter()));
        Ok(Pairs { train, said, dev, test })
    }
}

/// Each file with its key: the setting's own, followed by a number if there are several.
fn keyed<'a, T>(key: &'a str, files: &'a [T]) -> impl Iterator<Item = (String, &'a T)> {
    let name = move |place| if files.len() > 1 { format!("{key}.{place}") } else { key.to_owned() };
    files.iter().enumerate().map(move |(place, file)| (name(place), file))
}

impl Pairs {
    /// Keeps the words that are learned from out of the test, and both out of dev.
    pub fn separate(
        &mut self,
        plan: &DictionaryPlan,
        [source, target]: [&Vocabulary; 2],
        progress: &dyn Progress,
    ) -> Result<()> {
        // The run learns from a reviewed word too, even if all it learns is a rejection.
        let reviewed =
            self.said.verdicts.iter().map(|verdict| verdict.words.clone().into()).collect();
        let reviewed = Dictionary::of_pairs(reviewed).resolve(source, target, plan.matching);
        let without_learned = |part: &mut Resolved| -> usize {
            self.train
                .iter()
                .chain([&reviewed])
                .map(|learned| part.drop_words_of(learned, plan.matching))
                .sum()
        };
        if let Some(test) = &mut self.test {
            let mut unseen = test.clone();
            match without_learned(&mut unseen) {
                0 => {}
                count if plan.drop_overlap => {
                    ensure!(
                        !unseen.entries.is_empty(),
                        "all {count} test words are in the training pairs too, so they would test nothing; \
                         give other test pairs, or set `dictionary.drop_overlap: false`"
                    );
                    progress.warn(&format!(
                        "{count} test words are in the training pairs too, and were dropped"
                    ));
                    *test = unseen;
                }
                count => progress.warn(&format!(
                    "{count} test words are in the training pairs too, which flatters the scores; \
                     `dictionary.drop_overlap: true` drops them"
                )),
            }
        }
        if let Some(dev) = &mut self.dev {
            let learned = without_learned(dev);
            let tested =
                self.test.as_ref().map_or(0, |test| dev.drop_words_of(test, plan.matching));
            for (name, count) in [("training", learned), ("test", tested)] {
                if count > 0 {
                    progress.warn(&format!(
                        "{count} dev words are in the {name} pairs too, and were dropped from dev"
                    ));
                }
            }
        }
        self.dev = self.dev.take().filter(|dev| !dev.entries.is_empty());
        Ok(())
    }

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
                for ListedPair { words, target } in &entry.listed {
                    let missing = match (entry.source.is_none(), target.is_none()) {
                        (false, false) => continue,
                        (true, false) => "source",
                        (false, true) => "target",
                        (true, true) => "both",
                    };
                    pairs.push(Unusable { words: words.clone(), missing, part });
                }
            }
        }
        pairs
    }
}
