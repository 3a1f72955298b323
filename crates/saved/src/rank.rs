//! Ranking typed words in either direction, with hubness measured when first needed.

use std::sync::Arc;

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_core::store::Store;
use lexmap_learn::rerank::Reranker;
use lexmap_learn::space::{Query, Side};
use lexmap_learn::training::Translator;
use ndarray::{Ix1, aview1};

use crate::cache;
use crate::editor::Ranked;
use crate::rankings::{MOST_KEPT, Rankings};
use crate::run::SavedRun;

/// Each word's `k` best candidates, or `None` if it has no vector.
pub(crate) fn rank(
    run: &mut SavedRun,
    from: Side,
    words: &[&str],
    k: usize,
    reranker: Option<Arc<Reranker>>,
    progress: &dyn Progress,
) -> Result<Vec<Option<Ranked>>> {
    let [own, other] = run.languages.mapped(from, progress)?.map(|space| space.vocabulary);
    let (k, slot) = (k.min(other.len()), usize::from(reranker.is_some()));
    let kept = run.directions[from as usize].rankings[slot].as_ref().filter(|_| k <= MOST_KEPT);
    let recall = |word: &&str| {
        let (kept, row) = (kept?, own.find(word, run.languages.matching)?);
        Some(Ranked { row: Some(row), ranking: kept.get(row, k)? })
    };
    let (mut ranked, keeps): (Vec<_>, _) = (words.iter().map(recall).collect(), kept.is_some());
    let new: Vec<usize> = (0..words.len()).filter(|&place| ranked[place].is_none()).collect();
    let asked: Vec<&str> = new.iter().map(|&place| words[place]).collect();
    let queries = run.languages.locate(from, &asked, progress)?;
    if queries.words.is_empty() {
        return Ok(ranked);
    }
    // A re-ranker scores this many anyway, and filters or verdicts may come to need them.
    let scored = reranker.as_ref().filter(|_| keeps).map(|r| r.features.shortlist.retrieved);
    let depth = k.max(scored.unwrap_or(0));
    let rankings =
        translator(run, from, reranker, progress)?.translate(&queries, depth, progress)?;
    let mut kept = run.directions[from as usize].rankings[slot].as_mut().filter(|_| keeps);
    for (&Query { place, row, .. }, mut ranking) in queries.words.iter().zip(rankings) {
        if let (Some(kept), Some(row)) = (&mut kept, row) {
            kept.put(row, depth, &ranking);
        }
        ranking.candidates.truncate(k);
        ranked[new[place]] = Some(Ranked { row, ranking });
    }
    Ok(ranked)
}

/// From now on, [`rank`] reuses what earlier commands have found, and adds to it.
pub(crate) fn keep_rankings(
    run: &mut SavedRun,
    from: Side,
    reranked: bool,
    progress: &dyn Progress,
) -> Result<()> {
    let rows = run.languages.mapped(from, progress)?[0].vocabulary.len();
    let key = cache::key(&(
        "rankings by row",
        &run.rerankers.checksum,
        run.languages.identities(from),
        reranked,
    ));
    run.directions[from as usize].rankings[usize::from(reranked)]
        .get_or_insert_with(|| Rankings::open(&run.languages.cache, key, rows));
    Ok(())
}

pub(crate) fn save_rankings(run: &mut SavedRun, progress: &dyn Progress) {
    let all = run.directions.iter_mut().flat_map(|direction| &mut direction.rankings);
    all.flatten().for_each(|rankings| rankings.save(&run.languages.cache, progress));
}

pub(crate) fn translator<'a>(
    run: &'a mut SavedRun,
    from: Side,
    reranker: Option<Arc<Reranker>>,
    progress: &dyn Progress,
) -> Result<&'a mut Translator> {
    let slot = usize::from(reranker.is_some());
    let translator = match run.directions[from as usize].translators[slot].take() {
        Some(translator) => translator,
        None => new_translator(run, from, reranker, progress)?,
    };
    Ok(run.directions[from as usize].translators[slot].insert(translator))
}

fn new_translator(
    run: &mut SavedRun,
    from: Side,
    reranker: Option<Arc<Reranker>>,
    progress: &dyn Progress,
) -> Result<Translator> {
    let spaces = run.languages.mapped(from, progress)?;
    let retrieval = run.rerankers.recipe.retrieval();
    let mut translator = Translator::new(retrieval, spaces, reranker)?;
    if retrieval.needs_sources() {
        let key = cache::key(&("hubness", run.languages.identities(from), retrieval));
        match run.languages.cache.store(&key).and_then(|store| store.get::<Ix1>("hubness").ok()) {
            Some(hubness) => translator.retriever.restore_hubness(hubness.to_vec()),
            None => {
                let mut store = Store::default();
                store.put("hubness", aview1(translator.retriever.hubness(progress)?));
                run.languages.cache.put_store(&key, &store, progress);
            }
        }
    }
    Ok(translator)
}
