//! A word's neighbourhood beside its translation's, each in its own space.

use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::origin::quoted;
use lexmap_core::progress::Progress;
use lexmap_learn::space::Side;
use lexmap_search::{Hit, Index, mean_score};
use serde::Serialize;

use crate::language::Stage;
use crate::rank::translator;
use crate::run::SavedRun;

#[derive(Debug, Serialize)]
pub struct NeighborComparison {
    pub source: Neighborhood,
    pub target: Neighborhood,
    /// The share of both lists' neighbours that are `shared`.
    pub overlap: f64,
}

#[derive(Debug, Serialize)]
pub struct Neighborhood {
    pub language: String,
    pub word: String,
    /// The mean cosine to the neighbours.
    pub density: f32,
    pub neighbors: Vec<Neighbor>,
}

#[derive(Debug, Serialize)]
pub struct Neighbor {
    pub word: String,
    pub cosine: f32,
    /// Its best translation.
    pub translation: Option<String>,
    /// Whether that is the other side's word or one of its neighbours.
    pub shared: bool,
}

/// Each row's `k` nearest other rows.
pub(crate) fn nearest_others(
    space: &Index,
    rows: &[u32],
    k: usize,
    progress: &dyn Progress,
) -> Result<Vec<Vec<Hit>>> {
    let mut found =
        space.search(space.vectors.gather(rows).view(), k.saturating_add(1), progress)?;
    for (hits, &row) in found.iter_mut().zip(rows) {
        hits.retain(|hit| hit.row != row);
        hits.truncate(k);
    }
    Ok(found)
}

/// Compares a word with `counterpart`, which is by default its best translation.
pub fn neighbors(
    run: &mut SavedRun,
    from: Side,
    word: &str,
    counterpart: Option<&str>,
    k: usize,
    progress: &dyn Progress,
) -> Result<NeighborComparison> {
    ensure!(k > 0, "`k` must be at least 1");
    let row = run.languages.row_of(from, word, progress)?;
    let other_row = match counterpart {
        Some(counterpart) => run.languages.row_of(from.other(), counterpart, progress)?,
        None => best_translations(run, from, &[row], progress)?[0].ok_or_else(|| {
            Error::invalid(format!("{} has no translation; name one after it", quoted(word)))
        })?,
    };
    let mut around = |side: Side, row: u32| -> Result<(u32, Vec<Hit>)> {
        // Before the map, which may stretch a space and so change who is near whom.
        let space =
            Index::cosine(run.languages.vectors(side, Stage::Normalized, progress)?.vectors);
        Ok((row, nearest_others(&space, &[row], k, progress)?.concat()))
    };
    let (here, there) = (around(from, row)?, around(from.other(), other_row)?);
    let source = neighborhood(run, from, &here, &there, progress)?;
    let target = neighborhood(run, from.other(), &there, &here, progress)?;
    let all = || source.neighbors.iter().chain(&target.neighbors);
    let overlap = all().filter(|near| near.shared).count() as f64 / all().count().max(1) as f64;
    Ok(NeighborComparison { source, target, overlap })
}

fn neighborhood(
    run: &mut SavedRun,
    side: Side,
    (row, hits): &(u32, Vec<Hit>),
    (other_row, other_hits): &(u32, Vec<Hit>),
    progress: &dyn Progress,
) -> Result<Neighborhood> {
    let [own, other] = run.languages.mapped(side, progress)?.map(|space| space.vocabulary);
    let rows: Vec<u32> = hits.iter().map(|hit| hit.row).collect();
    let is_near = |row| row == *other_row || other_hits.iter().any(|hit| hit.row == row);
    let neighbor = |(hit, translation): (&Hit, Option<u32>)| Neighbor {
        word: own.word(hit.row).to_owned(),
        cosine: hit.score,
        translation: translation.map(|row| other.word(row).to_owned()),
        shared: translation.is_some_and(is_near),
    };
    let translations = best_translations(run, side, &rows, progress)?;
    Ok(Neighborhood {
        language: run.languages.name(side),
        word: own.word(*row).to_owned(),
        density: mean_score(hits),
        neighbors: hits.iter().zip(translations).map(neighbor).collect(),
    })
}

fn best_translations(
    run: &mut SavedRun,
    from: Side,
    rows: &[u32],
    progress: &dyn Progress,
) -> Result<Vec<Option<u32>>> {
    let reranker = run.rerankers.for_translating(&mut run.languages, from, false, progress)?;
    let rankings = translator(run, from, reranker, progress)?.translate_rows(rows, 1, progress)?;
    Ok(rankings.iter().map(|ranking| Some(ranking.candidates.first()?.row)).collect())
}
