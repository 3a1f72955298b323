//! Reads `rerank.evidence`, and looks its words up among the run's.

use std::collections::BTreeMap;
use std::path::Path;

use hashbrown::{HashMap, HashSet};
use lexmap_core::error::{Error, Result};
use lexmap_core::origin::Origin;
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::{Match, Vocabulary};
use lexmap_dictionary::read_scored;
use lexmap_learn::rerank::Evidence;
use lexmap_learn::training::{Seeds, Word};
use lexmap_linalg as linalg;
use lexmap_mapping::RowPair;
use lexmap_vectors::{Embeddings, ReadOptions};

use crate::config::{EvidencePlan, Plan};

/// Fewer seed words than this can all be in a table by chance.
const LEAST_SEEDS: usize = 20;
/// Past this many rows, only a sample is tried the other way round.
const LOOKED_AT: usize = 100_000;

pub(super) struct Reader<'a> {
    pub vocabularies: [&'a Vocabulary; 2],
    pub matching: Match,
    pub seeds: &'a Seeds,
    /// Gets each file's origin, by config key.
    pub inputs: &'a mut BTreeMap<String, Origin>,
    pub progress: &'a dyn Progress,
}

impl Reader<'_> {
    /// The plan's sources of evidence, less those that cannot help.
    pub fn read(mut self, plan: &Plan) -> Result<Vec<Evidence>> {
        let mut found = Vec::new();
        for (number, EvidencePlan { pairs, source, target }) in plan.evidence().iter().enumerate() {
            let key = format!("rerank.evidence.{number}");
            match (pairs, source.as_deref().zip(target.as_deref())) {
                (Some(path), _) => found.extend(self.pairs(&key, path, plan.reverse)?),
                (_, Some(paths)) => found.push(self.vectors(&key, paths.into())?),
                _ => {}
            }
        }
        Ok(found)
    }

    fn pairs(&mut self, key: &str, path: &Path, reverse: bool) -> Result<Option<Evidence>> {
        let row = |side: usize, word: &str| self.vocabularies[side].find(word, self.matching);
        let rows = |source: &str, target: &str| {
            row(0, source).and_then(|from| Some((from, row(1, target)?)))
        };
        let (mut found, mut read, mut only_swapped) = (Vec::new(), 0_usize, 0);
        let mut take = |mut words: [&str; 2], score| {
            words.rotate_left(usize::from(reverse));
            let [source, target] = words;
            read += 1;
            match rows(source, target) {
                Some(pair) => found.push((pair, score)),
                None if read.is_multiple_of(1 + read / LOOKED_AT) => {
                    only_swapped += rows(target, source).map_or(0, |_| 1 + read / LOOKED_AT);
                }
                None => {}
            }
        };
        let origin = read_scored(path, &mut take, self.progress)?;
        self.inputs.insert(format!("{key}.pairs"), origin);
        if only_swapped > found.len() {
            let message = "its pairs have vectors mostly the other way round; put the source \
                           language's words in the first column";
            return Err(Error::in_file(path, message));
        }
        if found.is_empty() {
            let message = "none of its pairs has both words among the vectors; check its languages";
            return Err(Error::in_file(path, message));
        }
        Ok(self.is_more_than_seeds(path, &found).then(|| Evidence::of_pairs(found)))
    }

    /// A table of the seeds alone can say nothing about any other word.
    fn is_more_than_seeds(&self, path: &Path, pairs: &[(RowPair, f32)]) -> bool {
        let mut best = HashMap::<u32, (f32, u32)>::new();
        for &((source, target), score) in pairs {
            let known = best.entry(source).or_insert((score, target));
            *known = if score > known.0 { (score, target) } else { *known };
        }
        let words = Word::all_of(self.seeds.given());
        let covered: Vec<&Word> =
            words.iter().filter(|word| best.contains_key(&word.row)).collect();
        let right = covered.iter().filter(|word| word.answers.contains(&best[&word.row].1)).count();
        let (seeds, others, path) = (covered.len(), best.len() - covered.len(), path.display());
        if right >= LEAST_SEEDS && 10 * right >= 9 * seeds && 4 * others < right {
            self.progress.warn(&format!(
                "{path} seems to contain the seeds' own answers and little else: it has {right} of \
                 them, and only {others} other words. It is left out; give evidence that was made \
                 without the seeds"
            ));
            return false;
        }
        true
    }

    fn vectors(&mut self, key: &str, paths: [&Path; 2]) -> Result<Evidence> {
        let mut side = |side: usize| {
            let read = Embeddings::read(paths[side], &ReadOptions::default(), self.progress)?;
            let name = ["source", "target"][side];
            self.inputs.insert(format!("{key}.{name}"), read.origin.clone());
            let (words, vectors) = read.without_zero_rows();
            let find = |(row, word)| Some((row, words.find(word, self.matching)?));
            let (rows, own): (Vec<u32>, Vec<u32>) =
                (0u32..).zip(self.vocabularies[side].iter()).filter_map(find).unzip();
            if own.iter().collect::<HashSet<_>>().len() < 2 {
                let message =
                    format!("it shares no words with the {name} vectors; check its language");
                return Err(Error::in_file(paths[side], message));
            }
            Ok((rows, linalg::gather(vectors.view(), &own)))
        };
        let sides = [side(0)?, side(1)?];
        let [first, second] = sides.each_ref().map(|side| side.1.ncols());
        if first != second {
            let message = format!(
                "its vectors have {second} dimensions and those of {} have {first}; evidence needs \
                 two files from one encoder, or two spaces that are aligned already",
                paths[0].display()
            );
            return Err(Error::in_file(paths[1], message));
        }
        Evidence::of_vectors(sides)
    }
}
