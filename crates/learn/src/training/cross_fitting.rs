//! Trains a re-ranker by cross-fitting: each fold of the seeds is translated by a map fitted on the
//! others, so the re-ranker learns from mistakes like those it will meet.

use lexmap_core::error::{Result, ensure};
use lexmap_core::progress::{Muted, Progress, Task};

use super::alignment::{Alignment, Spaces, align_after};
use super::examples::{self, Examples, MATCHED_WORDS};
use super::failure::trust;
use super::folds::{HeldFold, LEAST_WORDS, hold_out};
use super::matching::Matches;
use super::recipe::Recipe;
use super::rotations::Rotations;
use super::seeds::{Seeds, Word};
use super::weighing::{self, Yardstick};
use crate::rerank::{
    Evidence, Example, Features, KnownPairs, Reranker, follow_frequency, identical_share,
};
use crate::space::Mapped;

/// A dictionary with a smaller share of identical pairs seems to leave out the obvious ones.
const FEW_IDENTICAL: f64 = 0.01;

/// An alignment of all the seeds, with the folds that can test it.
pub(super) struct CrossFit<'a> {
    spaces: Spaces<'a>,
    seeds: &'a Seeds,
    folds: Vec<HeldFold>,
    pub whole: Alignment,
}

impl<'a> CrossFit<'a> {
    pub fn new(
        recipe: &Recipe,
        spaces: Spaces<'a>,
        seeds: &'a Seeds,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let folds = hold_out(recipe, spaces, seeds, progress)?;
        let aligned: Vec<&Alignment> = folds.iter().map(|fold| &fold.aligned).collect();
        let whole = align_after(&aligned, recipe, spaces, seeds, progress)?;
        Ok(Self { spaces, seeds, folds, whole })
    }

    /// Whether there are seeds to hold out, or else a text or induced pairs for the built-in re-ranker.
    pub fn can_train(&self) -> bool {
        let grown = self.whole.log.is_some() || self.seeds.guessed > 0;
        !self.folds.is_empty()
            || !self.spaces.text().is_empty()
            || (grown && Word::all_of(&self.whole.pairs).len() >= LEAST_WORDS)
    }

    /// The `recipe` may differ from that of the alignments in how it ranks.
    pub fn reranker(&self, recipe: &Recipe, progress: &dyn Progress) -> Result<Reranker> {
        ensure!(
            self.can_train(),
            "confidence and re-ranking need at least {LEAST_WORDS} seed words with vectors; give a \
             larger dictionary, or use `mapping: auto`"
        );
        match self.folds.first() {
            Some(first) => self.trained(recipe, first, progress),
            None => self.built_in(recipe, progress),
        }
    }

    fn trained(
        &self,
        recipe: &Recipe,
        first: &HeldFold,
        progress: &dyn Progress,
    ) -> Result<Reranker> {
        let Self { spaces, seeds, .. } = *self;
        let task =
            Task::start(progress, "learning from held-out seeds", self.folds.len() as u64 + 1);
        let quiet = &Muted(progress);
        let vocabularies = spaces.both().map(|space| &*space.vocabulary);
        let known = examples::known_pairs(spaces, seeds, &self.whole, quiet)?;
        let by_frequency = follow_frequency(&known.all());
        let trial = Yardstick {
            recipe,
            spaces,
            seeds,
            fitted_on: &first.rest,
            aligned: &first.aligned,
            by_frequency,
            trust: None,
        };
        let (weighed, blended) = weighing::sort(&trial, true, progress)?;

        let mut examples = Vec::new();
        for fold in &self.folds {
            examples.extend(examples_of(fold, recipe, spaces, by_frequency, &weighed, quiet)?);
            task.advance(1)?;
        }
        let answered = examples.iter().filter(|example| example.answered).count();
        ensure!(
            answered >= LEAST_WORDS / 4,
            "the map sends the seed words to zero, so none can be judged"
        );
        let features = examples::features(recipe, spaces.are_poor, known, by_frequency)
            .with_evidence(&weighed)
            .with_tables(vocabularies);
        if identical_share(vocabularies, seeds.given()) < FEW_IDENTICAL {
            Example::doubt_identical(&mut examples, &features);
        }
        let (reorders, pairs) = (recipe.reranks(), features.known.all());
        let trained = Reranker::built_in(features.clone(), reorders, vocabularies, &pairs)?.train(
            &examples,
            features,
            vocabularies,
            self.folds.len(),
            recipe.seed,
            &task,
        )?;
        Ok(trained.blending(blended, recipe.reranks()))
    }

    fn built_in(&self, recipe: &Recipe, progress: &dyn Progress) -> Result<Reranker> {
        let Self { spaces, seeds, whole: aligned, .. } = self;
        progress.warn(match spaces.text() {
            [] => "with so few seed pairs, confidence comes from built-in weights, and is only a \
                   rough probability; check a sample with `lexmap review`",
            _ => "without 20 seed words that are in the text, confidence is a cautious guess; check a sample with `lexmap review`",
        });
        let by_frequency = follow_frequency(&aligned.pairs);
        let vocabularies = spaces.both().map(|space| &*space.vocabulary);
        let features = examples::features(
            recipe,
            spaces.are_poor,
            aligned.own_pairs(seeds.given()),
            by_frequency,
        );
        let mut reranker = Reranker::built_in(
            features.with_evidence(spaces.text()).with_tables(vocabularies),
            recipe.reranks(),
            vocabularies,
            &aligned.pairs,
        )?;
        let trust = match aligned.log.as_ref().and_then(|log| log.trust()) {
            Some(trust) => trust,
            None if spaces.are_one() => 1.0,
            None => {
                let rotations = Rotations::new(spaces.both(), &aligned.pairs, progress);
                trust(rotations.agreement(&aligned.pairs)?, rotations.agreement_by_chance()?)
            }
        };
        let trust = (trust < 1.0).then_some(trust);
        reranker.set_trust(trust);
        let trial = Yardstick {
            recipe,
            spaces: *spaces,
            seeds,
            fitted_on: seeds,
            aligned,
            by_frequency,
            trust,
        };
        let (_, blended) = weighing::sort(&trial, false, progress)?;
        Ok(reranker.blending(blended, recipe.reranks()))
    }
}

/// A fold's words with their candidates, whose features rest on the other seeds alone.
fn examples_of(
    fold: &HeldFold,
    recipe: &Recipe,
    spaces: Spaces,
    by_frequency: bool,
    evidence: &[Evidence],
    progress: &dyn Progress,
) -> Result<Vec<Example>> {
    let known = examples::known_pairs(spaces, &fold.rest, &fold.aligned, progress)?;
    let features =
        examples::features(recipe, spaces.are_poor, known, by_frequency).with_evidence(evidence);
    let features = Features { withholds: spaces.text().is_empty(), ..features };
    let words = [&fold.words[..], &fold.rejections].concat();
    let (map, retrieval) = (&fold.aligned.fit.map, recipe.retrieval());
    let mut found = Examples::of(&words, &features, spaces, map, retrieval, progress)?.lists;
    let rejected =
        found.split_off(fold.words.len()).into_iter().filter_map(Example::into_rejection);
    Ok(found.into_iter().chain(rejected).filter(|example| !example.right.is_empty()).collect())
}

/// A re-ranker that only reorders, for two mapped spaces that no seed pairs join.
pub fn unseeded_reranker(
    recipe: &Recipe,
    spaces: [&Mapped; 2],
    progress: &dyn Progress,
) -> Result<Reranker> {
    let [source, target] = spaces.map(|space| space.vectors.head(MATCHED_WORDS).view().to_owned());
    let pairs = Matches::new(source, target, 0, progress)?.mutual();
    let known = KnownPairs::new(&[], pairs.clone());
    let (by_frequency, vocabularies) = (follow_frequency(&pairs), spaces.map(|s| &*s.vocabulary));
    let features = examples::features(recipe, false, known, by_frequency).with_tables(vocabularies);
    let reranker = Reranker::built_in(features, true, vocabularies, &pairs)?;
    Ok(Reranker { gives_confidence: false, ..reranker })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use lexmap_core::progress::Silent;
    use lexmap_core::vocabulary::Vocabulary;
    use lexmap_mapping::{Contrastive, Method};
    use lexmap_testing::random;

    use super::*;
    use crate::space::Space;
    use crate::training::{Rerank, SelfLearning};

    const WORDS: usize = 400;

    fn space(language: &str, noise: u64) -> Space {
        let mut vectors = random::<f32>(WORDS, 16, 0) + random::<f32>(WORDS, 16, noise) * 0.6;
        lexmap_linalg::unit_rows(&mut vectors);
        let words: Vec<String> = (0..WORDS).map(|row| format!("{language}{row}")).collect();
        let vocabulary = Arc::new(Vocabulary::from_words(words.iter().map(String::as_str)));
        Space { vocabulary, vectors: vectors.into() }
    }

    #[test]
    fn a_folds_features_do_not_depend_on_its_answers() {
        let sides = [space("a", 1), space("b", 2)];
        let spaces = Spaces::new(sides.each_ref(), &[]);
        let guided = SelfLearning { rounds: 2, guided_rounds: Some(2), ..Default::default() };
        for self_learning in [None, Some(guided)] {
            let recipe = Recipe {
                mapping: Method::Contrastive(Contrastive::default()),
                keep_target: false,
                self_learning,
                retrieval: None,
                rerank: Some(Rerank::default()),
                seed: 0,
                built_in: Default::default(),
            };
            let first_fold = |seeds: &Seeds| {
                let fits = CrossFit::new(&recipe, spaces, seeds, &Silent).unwrap();
                examples_of(&fits.folds[0], &recipe, spaces, true, &[], &Silent).unwrap()
            };
            let pairs = (0..180).map(|n| (2 * n, 2 * n)).collect();
            let mut seeds = Seeds { pairs, ..Default::default() };
            let before = first_fold(&seeds);
            for (word, next) in before.iter().zip(before.iter().cycle().skip(1)) {
                seeds.pairs[word.row as usize / 2].1 = next.row;
            }
            let after = first_fold(&seeds);

            assert!(before.len() > 20 && before.len() == after.len());
            assert!(before.iter().zip(&after).any(|(a, b)| a.right != b.right));
            for (a, b) in before.iter().zip(&after) {
                assert_eq!(a.features.mapv(f32::to_bits), b.features.mapv(f32::to_bits));
            }
        }
    }
}
