//! Computes every group's features for the shortlists of a batch of words.

use hashbrown::HashMap;
use lexmap_core::error::Result;
use lexmap_core::parallel;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_linalg as linalg;
use lexmap_search::{
    Candidate, Hit, Index, Ranking, Retriever, make_unit, mean_score, prefetch, unit,
};
use ndarray::Array2;
use rayon::prelude::*;

use super::group::{FeatureGroup, Heading};
use super::list::{FeatureContext, List, Listed, RIVALS, SHARPNESS};
use super::registry::{Features, Group};
use crate::rerank::shortlist::{FREQUENT_TARGETS, Shortlist};
use crate::rerank::suggestions::Suggester;
use crate::space::rarity;
use crate::space::{Mapped, Queries, Query};

/// A candidate's own nearest sources are sought among this many first words.
const RIVAL_WORDS: usize = 50_000;

pub struct Extractor {
    context: FeatureContext,
    groups: Vec<(Vec<Heading>, Box<dyn FeatureGroup>)>,
    shortlist: Shortlist,
    suggester: Option<Suggester>,
    frequent_sources: Index<'static>,
    /// Each target's nearest sources, as far as they have been needed.
    rivals: Vec<Option<Box<[Hit]>>>,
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
        let context = FeatureContext {
            source: source.clone(),
            target: target.clone(),
            known: known.clone(),
            targets_of,
            frequency: features.switches().frequency,
            evidence: features.evidence.clone(),
            withholds: features.withholds,
        };
        let start = |group: &Group| Ok((group.headings(), group.start(&context)?));
        let suggester = || Suggester::new(target, features.switches().spelling, &features.evidence);
        let (groups, suggester) = parallel::join(
            || features.groups.par_iter().with_max_len(1).map(start).collect::<Result<_>>(),
            || shortlist.suggested.then(suggester),
        );
        Ok(Self {
            groups: groups?,
            context,
            shortlist: *shortlist,
            suggester,
            frequent_sources: Index::cosine(source.vectors.head(RIVAL_WORDS)),
            rivals: vec![None; target.vectors.len()],
        })
    }

    /// Each query's ranking, and the features of its shortlist.
    pub fn extract(
        &mut self,
        queries: &Queries,
        retriever: &mut Retriever,
        progress: &dyn Progress,
    ) -> Result<(Vec<Ranking>, Vec<Array2<f32>>)> {
        self.extract_with(queries, retriever, 0, &|_, _, features| features, progress)
    }

    /// Each query's ranking, which begins with its shortlist and reaches at least to `k`. `finish`
    /// gets a row of features for each candidate on that list, while they are still in the cache.
    pub fn extract_with<T: Send>(
        &mut self,
        queries: &Queries,
        retriever: &mut Retriever,
        k: usize,
        finish: &(dyn Fn(&Query, &mut Ranking, Array2<f32>) -> T + Sync),
        progress: &dyn Progress,
    ) -> Result<(Vec<Ranking>, Vec<T>)> {
        let (vectors, quiet) = (queries.vectors.view(), &Muted(progress));
        let (depth, head) =
            (k.max(self.shortlist.retrieved), (self.shortlist.frequent, FREQUENT_TARGETS));
        let (mut rankings, mut added) = retriever.rank_with_head(vectors, depth, head, progress)?;
        let task = Task::start(progress, "weighing candidates", queries.words.len() as u64);
        if let Some(suggester) = &self.suggester {
            let asked: Vec<_> =
                queries.words.iter().map(|q| self.context.evidence_row(q)).collect();
            let retrieved: Vec<_> =
                rankings.iter().map(|r| self.shortlist.retrieved_of(r)).collect();
            suggester.add(queries, &asked, &retrieved, &mut added, quiet)?;
        }
        let complete = |(ranking, added)| self.shortlist.complete(ranking, added);
        let sizes: Vec<usize> = rankings.par_iter_mut().zip(added).map(complete).collect();
        let listed = rankings.iter().zip(&sizes).flat_map(|(r, &size)| &r.candidates[..size]);
        self.find_rivals(listed.map(|candidate| candidate.row), quiet)?;
        self.groups.iter_mut().try_for_each(|(_, group)| group.prepare(vectors, quiet))?;
        let weigh = |(number, ranking): (usize, &mut Ranking)| {
            task.advance(1)?;
            let candidates = &ranking.candidates[..sizes[number]];
            let rows: Vec<u32> = candidates.iter().map(|candidate| candidate.row).collect();
            let mut vectors = self.context.target.vectors.gather(&rows);
            let width = vectors.ncols();
            for vector in linalg::elements_mut(&mut vectors).chunks_mut(width) {
                make_unit(vector);
            }
            let features = self.features(&self.list(queries, number, candidates, &vectors));
            Ok(finish(&queries.words[number], ranking, features))
        };
        // Small shares keep every thread busy to the end.
        let shares = rankings.par_iter_mut().enumerate().with_max_len(32);
        let finished = shares.map(weigh).collect::<Result<_>>()?;
        Ok((rankings, finished))
    }

    fn find_rivals(
        &mut self,
        rows: impl Iterator<Item = u32>,
        progress: &dyn Progress,
    ) -> Result<()> {
        let mut new: Vec<u32> = rows.filter(|&row| self.rivals[row as usize].is_none()).collect();
        new.sort_unstable();
        new.dedup();
        for rows in new.chunks(32_768) {
            let targets = self.context.target.vectors.gather(rows);
            let found = self.frequent_sources.search(targets.view(), RIVALS, progress)?;
            for (&row, hits) in rows.iter().zip(found) {
                self.rivals[row as usize] = Some(hits.into());
            }
        }
        Ok(())
    }

    fn list<'a>(
        &'a self,
        queries: &'a Queries,
        number: usize,
        found: &[Candidate],
        vectors: &'a Array2<f32>,
    ) -> List<'a> {
        let query = &queries.words[number];
        let nearest = |row: u32| self.rivals[row as usize].as_deref().unwrap_or_default();
        found.iter().for_each(|candidate| prefetch(nearest(candidate.row)));
        let listed = |(place, &Candidate { row, cosine, .. })| Listed {
            place,
            row,
            rarity: rarity(row),
            cosine,
            vector: vectors.row(place).to_slice().unwrap_or_default(),
            hubness: mean_score(nearest(row)),
            share: 0.0,
            nearest: nearest(row),
            word: query.row,
        };
        let vector = unit(&queries.vectors.row(number).to_vec());
        let mut candidates: Vec<Listed> = found.iter().enumerate().map(listed).collect();
        let weight = |c: &Listed| (SHARPNESS * (c.cosine - c.hubness / 2.0)).exp();
        let total: f32 = candidates.iter().map(weight).sum();
        candidates.iter_mut().for_each(|candidate| candidate.share = weight(candidate) / total);
        List { context: &self.context, number, query, vector, candidates, vectors }
    }

    /// A row for each candidate, with the columns that [`Features::names`] lists.
    fn features(&self, list: &List) -> Array2<f32> {
        let headings = || self.groups.iter().flat_map(|(headings, _)| headings);
        let compared = headings().filter(|heading| heading.compared).count();
        let (count, width) = (list.candidates.len(), headings().count() + compared);
        let mut features = Array2::zeros((count, width));
        let cells = linalg::elements_mut(&mut features);
        // The next column for a plain feature, and for a compared one.
        let mut next = [2 * compared, 0];
        for (headings, group) in &self.groups {
            let values = group.values(list);
            for (own, heading) in headings.iter().enumerate() {
                let column = &mut next[usize::from(heading.compared)];
                for (row, values) in cells.chunks_mut(width).zip(values.chunks(headings.len())) {
                    row[*column] = values[own];
                }
                *column += 1;
            }
        }
        if count > 1 {
            add_leads(cells, width, compared);
        }
        features
    }
}

/// After each row's first `compared` values, writes their leads over the best of the other rows.
fn add_leads(cells: &mut [f32], width: usize, compared: usize) {
    let (mut best, mut second) = (vec![f32::MIN; compared], vec![f32::MIN; compared]);
    for row in cells.chunks(width) {
        for ((best, second), &value) in best.iter_mut().zip(&mut second).zip(row) {
            (*best, *second) = (best.max(value), second.max(best.min(value)));
        }
    }
    for row in cells.chunks_mut(width) {
        let (values, leads) = row.split_at_mut(compared);
        for ((lead, &value), (&best, &second)) in
            leads.iter_mut().zip(&*values).zip(best.iter().zip(&second))
        {
            *lead = value - if value == best { second } else { best };
        }
    }
}
