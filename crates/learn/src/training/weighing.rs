//! How far to trust each source of outside evidence.
//!
//! Held-out seeds weigh a source best. They cannot if they are few, or if the source was made from
//! them. Its agreement with the map on other words then tells how reliable it is.

use std::sync::Arc;

use hashbrown::HashSet;
use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress};
use lexmap_core::sorting::Arrange;
use lexmap_linalg::spread;
use lexmap_search::Ranking;

use super::alignment::{Alignment, Spaces};
use super::examples;
use super::folds::LEAST_WORDS;
use super::recipe::Recipe;
use super::seeds::{Seeds, Word};
use super::translator::Translator;
use crate::rerank::{Blended, Evidence, Features, Reranker, Testimony};
use crate::space::Queries;

/// At most this many seed words are looked at, and as many others.
const SAMPLE: usize = 1000;
/// No independent source has more of a dictionary's answers among its few best.
const SUSPICIOUS_SHARE: f64 = 0.97;
/// A source that is more reliable on the seeds by this much, and beyond doubt, has seen them.
const SUSPICIOUS_LEAD: f32 = 0.15;
/// The gain in log-likelihood that one more parameter brings by chance once in a thousand times.
const BEYOND_DOUBT: f64 = 5.4;

/// An alignment to compare the sources with.
pub(super) struct Yardstick<'a> {
    pub recipe: &'a Recipe,
    pub spaces: Spaces<'a>,
    pub seeds: &'a Seeds,
    /// Those of the seeds that the alignment has seen.
    pub fitted_on: &'a Seeds,
    pub aligned: &'a Alignment,
    pub by_frequency: bool,
    pub trust: Option<f64>,
}

/// The sources that held-out seeds can weigh, if any are `held_out`, and the others.
pub(super) fn sort(
    trial: &Yardstick,
    held_out: bool,
    progress: &dyn Progress,
) -> Result<(Vec<Evidence>, Vec<Blended>)> {
    let (mut weighed, mut blended) = (trial.spaces.text().to_vec(), Vec::new());
    let texts = weighed.len();
    if trial.spaces.evidence.len() == texts {
        return Ok((weighed, blended));
    }
    let quiet = &Muted(progress);
    let mut translator = trial.translator(quiet)?;
    let words = trial.seeds.words();
    let seen: HashSet<u32> = trial.fitted_on.pairs.iter().map(|pair| pair.0).collect();
    for (number, source) in trial.spaces.evidence[texts..].iter().enumerate() {
        let covered: Vec<&Word> = words.iter().filter(|word| source.covers(word.row)).collect();
        let unseen: Vec<u32> =
            covered.iter().map(|word| word.row).filter(|row| !seen.contains(row)).collect();
        let mut hear = |rows: &[u32]| -> Result<Vec<Testimony>> {
            let rows: Vec<u32> =
                spread(rows.len(), SAMPLE).iter().map(|&place| rows[place as usize]).collect();
            let queries =
                Queries::mapping(trial.spaces.source, &trial.aligned.fit.map.source, &rows)?;
            let rankings: Vec<Ranking> = translator.translate(&queries, 64, quiet)?;
            Ok(rows
                .iter()
                .zip(&rankings)
                .map(|(&row, ranking)| Testimony::beside(source, row, ranking))
                .collect())
        };
        let on_seeds = hear(&unseen)?;
        let mut on_others =
            hear(&other_words(source, &words, &unseen, trial.spaces.source.vocabulary.len()))?;
        let rows: Vec<_> = covered.iter().map(|word| Some(word.row)).collect();
        let best = source.suggestions(&rows, quiet)?;
        let has_seen_seeds = knows_answers(&covered, &best) || favors(&on_seeds, &on_others);
        if held_out && covered.len() >= LEAST_WORDS && !has_seen_seeds {
            weighed.push(source.clone());
            continue;
        }
        if has_seen_seeds {
            progress.warn(&format!(
                "source {} of `rerank.evidence` knows the seeds better than other words, so it is \
                 weighed by its agreement with the map instead",
                number + 1
            ));
        } else {
            on_others.extend(
                covered.iter().zip(&best).map(|(word, best)| {
                    Testimony::on_answers(source, word.row, &word.answers, best)
                }),
            );
        }
        blended.push(Blended {
            source: source.clone(),
            reliability: Testimony::reliability(&on_others).0,
        });
    }
    Ok((weighed, blended))
}

impl Yardstick<'_> {
    /// It hears of every source's candidates, but not what the source thinks of them.
    fn translator(&self, progress: &dyn Progress) -> Result<Translator> {
        let Self { recipe, spaces, aligned, .. } = *self;
        let known = examples::known_pairs(spaces, self.fitted_on, aligned, progress)?;
        let (pairs, vocabularies) = (known.all(), spaces.both().map(|space| &*space.vocabulary));
        let features = examples::features(recipe, spaces.are_poor, known, self.by_frequency)
            .with_evidence(spaces.text());
        let features = Features { evidence: spaces.evidence.to_vec(), ..features };
        let mapped = examples::mapped(&features, spaces, &aligned.fit.map, recipe.retrieval())?;
        let mut reranker = Reranker::built_in(features, true, vocabularies, &pairs)?;
        reranker.set_trust(self.trust);
        Translator::new(recipe.retrieval(), mapped, Some(Arc::new(reranker)))
    }
}

/// Words that the source covers and that are no seeds: the next after each of those `like` them,
/// so as to be as frequent, and then the first ones.
fn other_words(source: &Evidence, seeds: &[Word], like: &[u32], vocabulary: usize) -> Vec<u32> {
    let is_seed = |row: &u32| seeds.binary_search_by_key(row, |word| word.row).is_ok();
    let free: Vec<u32> =
        (0..vocabulary as u32).filter(|row| source.covers(*row) && !is_seed(row)).collect();
    let (mut places, mut next) = (Vec::new(), 0);
    for &row in like {
        next = next.max(free.partition_point(|&other| other < row));
        places.push(next);
        next += 1;
    }
    places.extend(0..SAMPLE.saturating_sub(4 * like.len()));
    places.arrange();
    places.dedup();
    places.into_iter().filter_map(|place| free.get(place).copied()).collect()
}

fn knows_answers(words: &[&Word], best: &[Vec<u32>]) -> bool {
    let known = words
        .iter()
        .zip(best)
        .filter(|(word, best)| word.answers.iter().any(|answer| best.contains(answer)));
    words.len() >= LEAST_WORDS && known.count() as f64 > SUSPICIOUS_SHARE * words.len() as f64
}

/// A likelihood-ratio test of whether the source agrees with the map more on the seed words.
fn favors(on_seeds: &[Testimony], on_others: &[Testimony]) -> bool {
    let [seeds, others, both] =
        [on_seeds, on_others, &[on_seeds, on_others].concat()].map(Testimony::reliability);
    seeds.0 > others.0 + SUSPICIOUS_LEAD && seeds.1 + others.1 - both.1 > BEYOND_DOUBT
}
