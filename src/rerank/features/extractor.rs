//! Computes every group's features for the shortlists of a batch of words.

use hashbrown::HashMap;
use ndarray::Array2;
use rayon::prelude::*;

use super::group::{FeatureGroup, Heading};
use super::list::{Context, List, Listed, SHARPNESS};
use super::registry::Features;
use crate::error::Result;
use crate::progress::{Muted, Progress, Task};
use crate::rerank::shortlist::{FREQUENT_TARGETS, Shortlist};
use crate::rerank::suggestions::Suggester;
use crate::search::unit;
use crate::search::{Candidate, Hit, Index, Ranking, mean_score};
use crate::space::{Mapped, Queries};

/// A candidate's own nearest sources are sought among this many first words.
const RIVAL_WORDS: usize = 50_000;
const RIVALS: usize = 10;

pub(crate) struct Extractor {
    context: Context,
    groups: Vec<(Vec<Heading>, Box<dyn FeatureGroup>)>,
    shortlist: Shortlist,
    suggester: Option<Suggester>,
    frequent_sources: Index<'static>,
    frequent_targets: Option<Index<'static>>,
    /// Each target's nearest sources, as far as they have been needed.
    rivals: HashMap<u32, Vec<Hit>>,
}

impl Extractor {
    /// How many of the first source words the features look at.
    pub fn sources_needed(features: &Features) -> usize {
        features.known.all().iter().map(|pair| pair.0 as usize + 1).fold(RIVAL_WORDS, usize::max)
    }

    pub fn new(features: &Features, source: &Mapped, target: &Mapped) -> Result<Self> {
        let Features { known, shortlist, .. } = features;
        let mut targets_of = HashMap::<u32, Vec<u32>>::new();
        known.all().into_iter().for_each(|(x, y)| targets_of.entry(x).or_default().push(y));
        let context = Context {
            source: source.clone(),
            target: target.clone(),
            known: known.clone(),
            targets_of,
            frequency: features.switches().frequency,
            evidence: features.evidence.clone(),
            withholds: features.withholds,
        };
        let groups =
            features.groups.iter().map(|group| Ok((group.headings(), group.start(&context)?)));
        Ok(Self {
            groups: groups.collect::<Result<_>>()?,
            context,
            shortlist: *shortlist,
            suggester: shortlist
                .suggested
                .then(|| Suggester::new(target, features.switches().spelling, &features.evidence)),
            frequent_sources: Index::cosine(source.vectors.head(RIVAL_WORDS)),
            frequent_targets: (shortlist.frequent > 0)
                .then(|| Index::cosine(target.vectors.head(FREQUENT_TARGETS))),
            rivals: HashMap::new(),
        })
    }

    /// Completes each query's shortlist, and returns a row of features for each candidate on it.
    pub fn extract(
        &mut self,
        queries: &Queries,
        rankings: &mut [Ranking],
        progress: &dyn Progress,
    ) -> Result<Vec<Array2<f32>>> {
        let task = Task::start(progress, "weighing candidates", queries.words.len() as u64);
        let (vectors, quiet) = (queries.vectors.view(), &Muted(progress));
        let mut added = match &self.frequent_targets {
            Some(index) => index.search(vectors, self.shortlist.frequent, quiet)?,
            None => vec![Vec::new(); rankings.len()],
        };
        if let Some(suggester) = &self.suggester {
            let asked: Vec<_> =
                queries.words.iter().map(|q| self.context.evidence_row(q)).collect();
            let retrieved: Vec<_> =
                rankings.iter().map(|r| self.shortlist.retrieved_of(r)).collect();
            suggester.add(queries, &asked, &retrieved, &mut added, quiet)?;
        }
        let complete = |(ranking, added)| self.shortlist.complete(ranking, added);
        let sizes: Vec<usize> = rankings.iter_mut().zip(added).map(complete).collect();
        let shortlists: Vec<&[Candidate]> =
            rankings.iter().zip(sizes).map(|(ranking, size)| &ranking.candidates[..size]).collect();
        self.find_rivals(shortlists.iter().copied().flatten().map(|c| c.row), quiet)?;
        self.groups.iter_mut().try_for_each(|(_, group)| group.prepare(vectors, quiet))?;
        let features = |(number, candidates): (usize, &&[Candidate])| {
            task.advance(1)?;
            Ok(self.features(&self.list(queries, number, candidates)))
        };
        shortlists.par_iter().enumerate().map(features).collect()
    }

    fn find_rivals(
        &mut self,
        rows: impl Iterator<Item = u32>,
        progress: &dyn Progress,
    ) -> Result<()> {
        let mut new: Vec<u32> = rows.filter(|row| !self.rivals.contains_key(row)).collect();
        new.sort_unstable();
        new.dedup();
        for rows in new.chunks(32_768) {
            let targets = self.context.target.vectors.gather(rows);
            let found = self.frequent_sources.search(targets.view(), RIVALS, progress)?;
            self.rivals.extend(rows.iter().copied().zip(found));
        }
        Ok(())
    }

    fn list<'a>(&'a self, queries: &'a Queries, number: usize, found: &[Candidate]) -> List<'a> {
        let query = &queries.words[number];
        let listed = |(place, &Candidate { row, cosine, .. })| {
            let nearest = &self.rivals[&row];
            let rivals = nearest.iter().filter(|hit| Some(hit.row) != query.row).copied().collect();
            let vector = unit(self.context.target.vectors.row(row));
            let hubness = mean_score(nearest);
            Listed { place, row, cosine, vector, hubness, share: 0.0, rivals }
        };
        let vector = unit(&queries.vectors.row(number).to_vec());
        let mut candidates: Vec<Listed> = found.iter().enumerate().map(listed).collect();
        let weight = |c: &Listed| (SHARPNESS * (c.cosine - c.hubness / 2.0)).exp();
        let total: f32 = candidates.iter().map(weight).sum();
        candidates.iter_mut().for_each(|candidate| candidate.share = weight(candidate) / total);
        List { context: &self.context, number, query, vector, candidates }
    }

    /// A row for each candidate, with the columns that [`Features::names`] lists.
    fn features(&self, list: &List) -> Array2<f32> {
        let count = list.candidates.len();
        let values: Vec<Vec<f32>> =
            self.groups.iter().map(|(_, group)| group.values(list)).collect();
        let columns = |compared: bool| {
            self.groups.iter().zip(&values).flat_map(move |((headings, _), values)| {
                let chosen = (0..headings.len()).filter(move |&c| headings[c].compared == compared);
                chosen.map(|column| values.iter().copied().skip(column).step_by(headings.len()))
            })
        };
        let (compared, plain) = (columns(true).count(), columns(false).count());
        let mut features = Array2::zeros((count, 2 * compared + plain));
        for (column, values) in columns(true).enumerate() {
            let top_two = |(a, b): (f32, f32), value: f32| (a.max(value), b.max(a.min(value)));
            let (best, second) = values.clone().fold((f32::MIN, f32::MIN), top_two);
            for (row, value) in values.enumerate() {
                features[[row, column]] = value;
                if count > 1 {
                    features[[row, compared + column]] =
                        value - if value == best { second } else { best };
                }
            }
        }
        for (column, values) in (2 * compared..).zip(columns(false)) {
            values.enumerate().for_each(|(row, value)| features[[row, column]] = value);
        }
        features
    }
}
