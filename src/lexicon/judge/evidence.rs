//! The features of a candidate: geometry, the known pairs nearby, frequency and spelling.
//!
//! `names.rs` lists them. Saved judges were trained on exactly these features, so a change
//! needs a new format version.

use std::collections::HashMap;

use ndarray::{Array2, ArrayView2};
use rayon::prelude::*;

use super::Known;
use super::analogies::Analogies;
use super::shortlist::{FREQUENT_TARGETS, Shortlist};
use super::spelling::{Form, Spelling};
use crate::error::Result;
use crate::lexicon::{Query, Rerank, Shared};
use crate::linalg::make_unit;
use crate::mapping::Pair;
use crate::progress::{Muted, Progress, Task};
use crate::search::{Candidate, Hit, Index, Ranking, add_scaled, dot, mean_score};

/// A candidate's own nearest sources are sought among this many first words.
const RIVAL_WORDS: usize = 50_000;
const RIVALS: usize = 10;
/// How many nearby known pairs are consulted.
const ANALOGIES: usize = 16;
/// The scale of the soft maxima over cosines.
pub(super) const SHARPNESS: f32 = 20.0;

/// Who, among the known pairs, uses a word.
#[derive(Default)]
struct Usage {
    by_seeds: Vec<u32>,
    by_induced: Vec<u32>,
}

pub(in crate::lexicon) struct Evidence {
    source: Shared,
    target: Shared,
    frequency: bool,
    spelling: Option<Spelling>,
    pairs: Vec<Pair>,
    /// The source vectors of `pairs`.
    pair_sources: Index<'static>,
    sources_of: HashMap<u32, Usage>,
    targets_of: HashMap<u32, Usage>,
    frequent_sources: Index<'static>,
    shortlist: Shortlist,
    frequent_targets: Option<Index<'static>>,
    /// Each target's nearest sources, as far as they have been needed.
    rivals: HashMap<u32, Vec<Hit>>,
}

impl Known {
    /// How many of the first source words [`Evidence`] looks at.
    pub(super) fn sources_needed(&self) -> usize {
        let rows = self.seeds.iter().chain(&self.induced).map(|pair| pair.0 as usize + 1);
        rows.fold(RIVAL_WORDS, usize::max)
    }
}

impl Evidence {
    pub(super) fn new(
        source: &Shared,
        target: &Shared,
        known: &Known,
        settings: Rerank,
        shortlist: Shortlist,
    ) -> Self {
        let (mut sources_of, mut targets_of) =
            (HashMap::<u32, Usage>::new(), HashMap::<u32, Usage>::new());
        for &(x, y) in &known.seeds {
            sources_of.entry(y).or_default().by_seeds.push(x);
            targets_of.entry(x).or_default().by_seeds.push(y);
        }
        for &(x, y) in &known.induced {
            sources_of.entry(y).or_default().by_induced.push(x);
            targets_of.entry(x).or_default().by_induced.push(y);
        }
        let pairs = [&known.seeds[..], &known.induced].concat();
        let rows: Vec<u32> = pairs.iter().map(|pair| pair.0).collect();
        let spelling = || Spelling::learn(&pairs, &source.vocabulary, &target.vocabulary);
        Self {
            source: source.clone(),
            target: target.clone(),
            frequency: settings.frequency,
            spelling: settings.spelling.then(spelling),
            pair_sources: Index::cosine(source.vectors.gather(&rows)),
            pairs,
            sources_of,
            targets_of,
            frequent_sources: Index::cosine(source.vectors.head(RIVAL_WORDS)),
            shortlist,
            frequent_targets: (shortlist.frequent > 0)
                .then(|| Index::cosine(target.vectors.head(FREQUENT_TARGETS))),
            rivals: HashMap::new(),
        }
    }

    /// Completes each query's shortlist, and returns a row of features for each candidate on it.
    pub(super) fn examine(
        &mut self,
        queries: &[Query],
        vectors: ArrayView2<f32>,
        rankings: &mut [Ranking],
        progress: &dyn Progress,
    ) -> Result<Vec<Array2<f32>>> {
        let task = Task::start(progress, "weighing candidates", queries.len() as u64);
        let quiet = &Muted(progress);
        let frequent = match &self.frequent_targets {
            Some(index) => index.search(vectors, self.shortlist.frequent, quiet)?,
            None => vec![Vec::new(); rankings.len()],
        };
        let complete = |(ranking, frequent)| self.shortlist.complete(ranking, frequent);
        let sizes: Vec<usize> = rankings.iter_mut().zip(frequent).map(complete).collect();
        let shortlists: Vec<&[Candidate]> =
            rankings.iter().zip(sizes).map(|(ranking, size)| &ranking.candidates[..size]).collect();
        let listed = shortlists.iter().copied().flatten();
        let mut new: Vec<u32> =
            listed.map(|c| c.row).filter(|row| !self.rivals.contains_key(row)).collect();
        new.sort_unstable();
        new.dedup();
        for rows in new.chunks(32_768) {
            let targets = self.target.vectors.gather(rows);
            let found = self.frequent_sources.search(targets.view(), RIVALS, quiet)?;
            self.rivals.extend(rows.iter().copied().zip(found));
        }
        let nearby = self.pair_sources.search(vectors, ANALOGIES, quiet)?;
        let list = |(number, query): (usize, &Query)| {
            task.advance(1)?;
            Ok(self.list(query, vectors.row(number).to_vec(), shortlists[number], &nearby[number]))
        };
        queries.par_iter().enumerate().map(list).collect()
    }

    fn list(
        &self,
        query: &Query,
        mut vector: Vec<f32>,
        candidates: &[Candidate],
        nearby: &[Hit],
    ) -> Array2<f32> {
        make_unit(&mut vector);

        let unit_targets: Vec<Vec<f32>> =
            candidates.iter().map(|c| unit(self.target.vectors.row(c.row))).collect();
        let nearby = nearby.iter().filter_map(|hit| {
            let (x, y) = self.pairs[hit.row as usize];
            (Some(x) != query.row)
                .then(|| (hit.score, self.source.vectors.row(x), self.target.vectors.row(y)))
        });
        let analogies = Analogies::new(&vector, nearby);
        let mut consensus = vec![0.0; vector.len()];
        for (candidate, target) in candidates.iter().zip(&unit_targets) {
            add_scaled(&mut consensus, (SHARPNESS / 2.0 * candidate.cosine).exp(), target);
        }
        make_unit(&mut consensus);
        let spelled = self.spelling.as_ref().map(|spelling| spelling.about(query));

        // Features that matter most beside the other candidates' come first, and twice.
        let (mut compared, mut plain) = (Vec::new(), Vec::new());
        for (place, (candidate, target)) in candidates.iter().zip(&unit_targets).enumerate() {
            let (row, cosine) = (candidate.row, candidate.cosine);
            let all = &self.rivals[&row];
            let rivals: Vec<Hit> =
                all.iter().filter(|hit| Some(hit.row) != query.row).copied().collect();
            let ahead = rivals.iter().filter(|hit| hit.score > cosine).count();
            let lead = |hit: &Hit| (SHARPNESS * (hit.score - cosine)).exp();
            let free =
                |hit: &&Hit| self.targets_of.get(&hit.row).is_none_or(|usage| usage.has(row));
            let mut first = vec![
                cosine,
                2.0 * cosine - mean_score(all),
                -rivals.iter().map(lead).sum::<f32>().ln_1p(),
                -rivals.iter().filter(free).map(lead).sum::<f32>().ln_1p(),
                dot(target, &consensus),
            ];
            first.extend(analogies.features(target));
            let mut second = vec![
                (place as f32).ln_1p(),
                (ahead as f32).ln_1p(),
                cosine - rivals.first().map_or(0.0, |hit| hit.score),
                dot(target, &unit_targets[0]),
            ];
            second.extend(self.usage(query, row));
            if self.frequency {
                let own = rarity(query.row.unwrap_or(self.source.vocabulary.len() as u32));
                let rival = rivals.first().map_or(own, |hit| rarity(hit.row));
                first.extend([own - rarity(row), -(rarity(row) - own).abs()]);
                second.extend([(rarity(row) - rival).abs() - (rarity(row) - own).abs(), own]);
            }
            if let Some(spelled) = &spelled {
                let word = self.target.vocabulary.word(row);
                let form = Form::new(word);
                let rival_forms = rivals.iter().take(3).map(|hit| {
                    (hit.score - cosine, Form::new(self.source.vocabulary.word(hit.row)))
                });
                spelled.features(&form, rival_forms, &mut first, &mut second);
                let best = Form::new(self.target.vocabulary.word(candidates[0].row));
                second.push(form.common_prefix(&best));
                // A target word that the source language has too is often a name or a loan.
                let loan = self.source.vocabulary.row(word);
                second.push(f32::from(loan.is_some()));
                second.push(
                    loan.filter(|_| self.frequency)
                        .map_or(0.0, |loan| (rarity(row) - rarity(loan)).tanh()),
                );
            }
            compared.push(first);
            plain.push(second);
        }
        assemble(&compared, &plain)
    }

    /// Whether the known pairs already use the candidate, and for which word.
    fn usage(&self, query: &Query, target: u32) -> [f32; 4] {
        let by_other = |rows: &[u32]| f32::from(rows.iter().any(|&row| Some(row) != query.row));
        let users = self.sources_of.get(&target);
        let own = query.row.and_then(|row| self.targets_of.get(&row));
        [
            users.map_or(0.0, |users| by_other(&users.by_seeds)),
            users.map_or(0.0, |users| by_other(&users.by_induced)),
            f32::from(own.is_some_and(|own| own.has(target))),
            f32::from(own.is_some()),
        ]
    }
}

impl Usage {
    fn has(&self, row: u32) -> bool {
        self.by_seeds.contains(&row) || self.by_induced.contains(&row)
    }
}

/// Rows of: the compared features, their lead over the best other candidate, and the plain ones.
fn assemble(compared: &[Vec<f32>], plain: &[Vec<f32>]) -> Array2<f32> {
    let width = compared.first().map_or(0, Vec::len);
    let top_two = |column: usize| {
        let values = compared.iter().map(|row| row[column]);
        values.fold((f32::MIN, f32::MIN), |(a, b), value| (a.max(value), b.max(a.min(value))))
    };
    let tops: Vec<(f32, f32)> = (0..width).map(top_two).collect();
    let shape = (plain.len(), 2 * width + plain.first().map_or(0, Vec::len));
    Array2::from_shape_fn(shape, |(row, column)| match column / width {
        0 => compared[row][column],
        1 if plain.len() == 1 => 0.0,
        1 => {
            let (value, (best, second)) = (compared[row][column - width], tops[column - width]);
            value - if value == best { second } else { best }
        }
        _ => plain[row][column - 2 * width],
    })
}

pub(super) fn unit(vector: &[f32]) -> Vec<f32> {
    let mut vector = vector.to_vec();
    make_unit(&mut vector);
    vector
}

/// The logarithm of a frequency rank, damped among the first few words.
pub(super) fn rarity(row: u32) -> f32 {
    (row as f32 + 200.0).ln()
}
