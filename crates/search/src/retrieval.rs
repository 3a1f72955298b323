//! The ways of ranking target words for a mapped source vector.

use lexmap_core::error::{BadSetting, Result, require};
use lexmap_core::progress::{Muted, Progress};
use lexmap_linalg as linalg;
use ndarray::ArrayView2;
use rayon::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::csls::Csls;
use crate::driver::LARGE_K;
use crate::metric::make_comparable;
use crate::{Hit, Index, Matrix, Metric, density, mean_score};

/// How candidates are ranked.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "method", rename_all = "snake_case", deny_unknown_fields)]
pub enum Retrieval {
    /// By cosine.
    Cosine {},
    /// By Euclidean distance.
    Euclidean {},
    /// By cosine, less a penalty for targets that are near to many source words.
    Csls {
        /// The size of the neighbourhood that measures the penalty.
        #[serde(default = "default_neighbors")]
        neighbors: usize,
    },
    /// By the probability that the target translates back to the source word.
    InvertedSoftmax {
        /// The inverse temperature.
        #[serde(default = "default_beta")]
        beta: f64,
        /// How many source words, evenly spaced, the probability is normalised over.
        #[serde(default = "default_sample")]
        sample: usize,
    },
}

fn default_neighbors() -> usize {
    10
}

fn default_beta() -> f64 {
    20.0
}

fn default_sample() -> usize {
    5000
}

impl Retrieval {
    pub const COSINE: Self = Self::Cosine {};
    pub const CSLS: Self = Self::Csls { neighbors: 10 };

    pub fn name(self) -> &'static str {
        match self {
            Self::Cosine {} => "cosine",
            Self::Euclidean {} => "euclidean",
            Self::Csls { .. } => "csls",
            Self::InvertedSoftmax { .. } => "inverted_softmax",
        }
    }

    /// Whether ranking needs the whole mapped source space, and not only the queries.
    pub fn needs_sources(self) -> bool {
        matches!(self, Self::Csls { .. } | Self::InvertedSoftmax { .. })
    }

    pub fn validate(self) -> Result<(), BadSetting> {
        match self {
            Self::Csls { neighbors } => {
                require!(
                    (1..=1000).contains(&neighbors),
                    "retrieval.neighbors",
                    "must be 1 to 1000"
                );
            }
            Self::InvertedSoftmax { beta, sample } => {
                require!((1e-3..=1e4).contains(&beta), "retrieval.beta", "must be 0.001 to 10000");
                require!(sample > 0, "retrieval.sample", "must be at least 1");
            }
            _ => {}
        }
        Ok(())
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Candidate {
    pub row: u32,
    pub cosine: f32,
    /// What it was ranked by; higher is better.
    pub score: f32,
    /// The probability that it is a right translation, once a calibrated model has judged it.
    pub confidence: Option<f32>,
}

/// One query's candidates, best first.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Ranking {
    pub candidates: Vec<Candidate>,
    /// The cosine to the nearest target, which need not be the first candidate.
    pub nearest_cosine: f32,
}

/// Ranks the targets of one shared space, and remembers what it learns of their hubness.
pub struct Retriever<'a> {
    retrieval: Retrieval,
    pub sources: Matrix<'a>,
    /// By cosine, whatever the retrieval.
    pub targets: Index<'a>,
    /// The second index that some retrievals need: sources for CSLS, targets for distances.
    other: Option<Index<'a>>,
    /// Per target: two lower bounds for CSLS, the soft maximum for the inverted softmax.
    hubness: Option<Vec<f32>>,
    csls: Option<Csls>,
}

impl<'a> Retriever<'a> {
    /// `sources` may be empty unless the retrieval [needs them](Retrieval::needs_sources).
    pub fn new(retrieval: Retrieval, sources: Matrix<'a>, targets: Matrix<'a>) -> Self {
        let other = match retrieval {
            Retrieval::Csls { .. } => Some(Index::cosine(sources.clone())),
            Retrieval::Euclidean {} => Some(Index::new(targets.clone(), Metric::Euclidean)),
            _ => None,
        };
        let targets = Index::cosine(targets);
        Self { retrieval, sources, targets, other, hubness: None, csls: None }
    }

    /// The slow part of the first search, which is worth keeping between processes.
    pub fn hubness(&mut self, progress: &dyn Progress) -> Result<&[f32]> {
        let hubness = match (self.hubness.take(), self.retrieval, &self.other) {
            (Some(known), ..) => known,
            (_, Retrieval::Csls { neighbors }, Some(sources)) => {
                let k = neighbors.min(sources.len());
                density::lower_bounds(sources, &self.targets, k, progress)?
            }
            (_, Retrieval::InvertedSoftmax { beta, sample }, _) => {
                let sample = self.sources.gather(&linalg::spread(self.sources.len(), sample));
                density::soft_maxima(sample, &self.targets, beta as f32, progress)?
            }
            _ => Vec::new(),
        };
        Ok(self.hubness.insert(hubness))
    }

    /// Takes what [`hubness`](Self::hubness) gave for the same spaces and retrieval.
    pub fn restore_hubness(&mut self, hubness: Vec<f32>) {
        let per_target = if matches!(self.retrieval, Retrieval::Csls { .. }) { 2 } else { 1 };
        self.hubness = Some(hubness).filter(|h| h.len() == per_target * self.targets.len());
    }

    pub fn rank(
        &mut self,
        queries: ArrayView2<f32>,
        k: usize,
        progress: &dyn Progress,
    ) -> Result<Vec<Ranking>> {
        self.hubness(progress)?;
        let hubness = self.hubness.as_deref().unwrap_or_default();
        let by_cosine = match self.retrieval {
            Retrieval::Cosine {} => {
                return Ok(cosine_rankings(&self.targets.search(queries, k, progress)?));
            }
            Retrieval::Csls { neighbors } => self.targets.search(queries, neighbors, progress)?,
            _ => self.targets.search(queries, 1, &Muted(progress))?,
        };
        let ranked = match (self.retrieval, &self.other) {
            (Retrieval::Euclidean {}, Some(targets)) => targets.search(queries, k, progress)?,
            (Retrieval::Csls { neighbors }, Some(sources)) => {
                let csls = self.csls.get_or_insert_with(|| Csls::new(neighbors, hubness));
                let mut ranked = csls.search(queries, k, sources, &self.targets, progress)?;
                for (hits, nearest) in ranked.iter_mut().zip(&by_cosine) {
                    let own = mean_score(nearest);
                    hits.iter_mut().for_each(|hit| hit.score = 2.0 * hit.score - own);
                }
                ranked
            }
            _ => {
                let bias: Vec<f32> = hubness.iter().map(|penalty| -penalty).collect();
                self.targets.search_biased(queries, k, Some(&bias), progress)?
            }
        };
        let with_cosines = |(number, hits): (usize, &Vec<Hit>)| {
            let mut query = queries.row(number).to_vec();
            make_comparable(Metric::Cosine, &mut query);
            // A zero vector can be near by distance.
            let cosine =
                |hit: &Hit| Some(self.targets.score(&query, hit.row)).filter(|c| c.is_finite());
            ranking(hits, &by_cosine[number], |hit| cosine(hit).unwrap_or(0.0))
        };
        Ok(ranked.par_iter().enumerate().map(with_cosines).collect())
    }

    /// The rankings, and each query's `nearest` by cosine among the first `rows` targets. A ranking
    /// by cosine goes on from those, so that no target is looked at twice.
    pub fn rank_with_head(
        &mut self,
        queries: ArrayView2<f32>,
        k: usize,
        (nearest, rows): (usize, usize),
        progress: &dyn Progress,
    ) -> Result<(Vec<Ranking>, Vec<Vec<Hit>>)> {
        if nearest == 0 {
            return Ok((self.rank(queries, k, progress)?, vec![Vec::new(); queries.nrows()]));
        }
        let goes_on = self.retrieval == Retrieval::COSINE && k <= LARGE_K;
        let depth = if goes_on { k.max(nearest) } else { nearest };
        let mut head = self.targets.search_head(queries, depth, rows, &Muted(progress))?;
        let rankings = match goes_on {
            true => {
                cosine_rankings(&self.targets.search_rest(queries, k, (rows, &head), progress)?)
            }
            false => self.rank(queries, k, progress)?,
        };
        head.iter_mut().for_each(|hits| hits.truncate(nearest));
        Ok((rankings, head))
    }
}

fn cosine_rankings(found: &[Vec<Hit>]) -> Vec<Ranking> {
    found.iter().map(|hits| ranking(hits, hits, |hit| hit.score)).collect()
}

fn ranking(hits: &[Hit], by_cosine: &[Hit], cosine: impl Fn(&Hit) -> f32) -> Ranking {
    let candidate = |hit: &Hit| {
        let cosine = cosine(hit).clamp(-1.0, 1.0);
        Candidate { row: hit.row, cosine, score: hit.score, confidence: None }
    };
    Ranking {
        candidates: hits.iter().map(candidate).collect(),
        nearest_cosine: by_cosine.first().map_or(-1.0, |hit| hit.score.clamp(-1.0, 1.0)),
    }
}
