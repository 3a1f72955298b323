//! `dictionary.shared`: pairs the items of two spaces, and measures what their map keeps.

use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::origin::quoted;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_core::random::{Purpose, permutation};
use lexmap_core::vocabulary::Vocabulary;
use lexmap_dictionary::{Counts, ListedPair, Resolved, ResolvedWord};
use lexmap_evaluation::{ByCutoff, CurvePoint, Gain, Scores, cosine_thresholds, overlap_interval};
use lexmap_learn::rerank::identical_share;
use lexmap_learn::space::Space;
use lexmap_learn::training::{FAILED, Items, Overlap, Recipe, Seeds};
use lexmap_mapping::{Map, RowPair, Trainer};
use lexmap_vectors::Embeddings;

use super::pairs::Pairs;
use super::spaces::Prepared;
use crate::config::{Plan, Shared};

/// Of more held-out items, only this many are scored, since each is searched for among all.
const MOST_SCORED: usize = 10_000;
/// The learning curve halves the training pairs this often, but not below `LEAST_CURVE_PAIRS`.
const HALVINGS: u32 = 4;
const LEAST_CURVE_PAIRS: usize = 20;

/// Fails unless row i of one space can be row i of the other.
pub(super) fn check_rows(plan: &Plan, raw: [&Embeddings; 2]) -> Result<()> {
    let [source, target] = raw.each_ref().map(|space| space.vocabulary.len());
    ensure!(
        source == target,
        "`dictionary.shared: rows` pairs row i with row i, but {} has {source} rows and {} has \
         {target}; if the first rows are the same items, set `max_words: {}` on both, and otherwise \
         pair them by `ids`",
        plan.source.path.display(),
        plan.target.path.display(),
        source.min(target)
    );
    let mut repairs = raw.iter().flat_map(|space| &space.origin.repairs);
    ensure!(
        !repairs
            .any(|repair| repair.kind.contains("first kept")
                || repair.kind.contains("without a word")),
        "`dictionary.shared: rows` needs a different name for each row of a space in memory"
    );
    Ok(())
}

/// Pairs the items and divides them. `names` has the words of each space's rows as they were read,
/// before any row of zeros was left out.
pub(super) fn pairs(
    plan: &Plan,
    shared: Shared,
    names: [&Vocabulary; 2],
    sides: &[Prepared; 2],
    progress: &dyn Progress,
) -> Result<(Pairs, Seeds)> {
    let [source, target] = sides.each_ref().map(|side| &*side.space.vocabulary);
    let pair = |(row, word): (u32, &str)| {
        let other = if shared == Shared::Rows { names[1].word(row) } else { word };
        source.row(word).zip(target.row(other))
    };
    let all: Vec<RowPair> = (0..).zip(names[0].iter()).filter_map(pair).collect();
    if all.is_empty() {
        let [ours, theirs] = [source, target]
            .map(|words| words.iter().take(3).map(quoted).collect::<Vec<_>>().join(", "));
        let message = format!(
            "none of its ids, such as {theirs}, is among the source's, such as {ours}; ids must be \
             spelled exactly alike, or set `dictionary.shared: rows`"
        );
        return Err(Error::in_file(&plan.target.path, message));
    }
    let order = permutation(all.len(), plan.seed, Purpose::Subset);
    let all: Vec<RowPair> = order.into_iter().map(|place| all[place]).collect();
    let split = plan.dictionary.split.unwrap_or_default();
    let count =
        |share: f64| ((share * all.len() as f64).round() as usize).max(usize::from(share > 0.0));
    let (test, dev) = (count(split.test), count(split.dev));
    ensure!(
        test + dev < all.len(),
        "`dictionary.split` leaves none of the {} shared items to train on; lower its shares",
        all.len()
    );
    let (test, dev, train) = (&all[..test], &all[test..test + dev], &all[test + dev..]);
    let size = plan.dictionary.size.unwrap_or(train.len());
    if size > train.len() {
        progress.warn(&format!(
            "`dictionary.size` is {size}, but only {} items are left to train on",
            train.len()
        ));
    }

    let part = |pairs: &[RowPair], scored: usize| {
        let mut chosen = pairs[..pairs.len().min(scored)].to_vec();
        chosen.sort_unstable();
        let entry = |(from, to): RowPair| ResolvedWord {
            word: source.word(from).to_owned(),
            source: Some(from),
            targets: vec![to],
            listed: vec![ListedPair {
                words: [source.word(from), target.word(to)].map(str::to_owned),
                target: Some(to),
            }],
        };
        let counts = Counts { pairs: pairs.len(), usable: pairs.len(), ..Counts::default() };
        (!pairs.is_empty()).then(|| Resolved::new(chosen.into_iter().map(entry).collect(), counts))
    };
    let pairs = Pairs {
        train: part(train, 0),
        said: Default::default(),
        dev: part(dev, MOST_SCORED),
        test: part(test, MOST_SCORED),
    };
    // They stay in their random order, so that any first part of them is a fair sample.
    Ok((pairs, Seeds { pairs: train[..size.min(train.len())].to_vec(), ..Seeds::default() }))
}

/// A finished map, and what it was made from.
pub(super) struct FittedMap<'a> {
    pub plan: &'a Plan,
    pub recipe: &'a Recipe,
    pub spaces: [&'a Space; 2],
    pub seeds: &'a [RowPair],
    pub map: &'a Map,
}

impl FittedMap<'_> {
    /// Scores that have only the figures about items. `with_curve` refits the map on fewer pairs.
    pub fn scores(
        &self,
        held: &Resolved,
        with_curve: bool,
        progress: &dyn Progress,
    ) -> Result<Scores> {
        let (problem, settings) =
            (self.recipe.problem(self.spaces[0], self.spaces[1]), &self.plan.evaluation);
        let rows = held.rows();
        let order = permutation(rows.len(), self.plan.seed, Purpose::Subset);
        let rows: Vec<RowPair> = order.into_iter().map(|place| rows[place]).collect();
        let items = Items::new(problem, &rows, settings.depth(), progress)?;
        let (source, target) = (items.source.view(), items.target.view());
        let mapped = self.map.source.apply(source)?;
        let found = items.found([target, mapped.view()], &settings.k, progress)?;
        let unmapped = items.found([source, source], &settings.k, progress)?;
        let mut scores = Scores {
            neighbor_overlap_at: by_cutoff(&settings.k, &found, Overlap::mean),
            source_overlap_at: by_cutoff(&settings.k, &unmapped, Overlap::mean),
            overlap_gain_at: gains(&settings.k, &unmapped, &found),
            cosine_thresholds: cosine_thresholds(
                [source.view(), mapped.view(), target.view()],
                &settings.thresholds,
            ),
            ..Scores::default()
        };
        if !with_curve {
            return Ok(scores);
        }
        let task = Task::start(progress, "measuring the learning curve", 0);
        let sizes = (1..=HALVINGS).rev().map(|halvings| self.seeds.len() >> halvings);
        let mut curve = Vec::new();
        for pairs in sizes.filter(|&pairs| pairs >= LEAST_CURVE_PAIRS) {
            let fit = Trainer::new(problem, &self.seeds[..pairs])
                .fit(&self.recipe.mapping, &Muted(progress));
            match fit {
                Ok(fit) => curve.push((pairs, items.overlaps(&fit.map, &settings.k, progress)?)),
                // A fit that fails on fewer pairs is no reason to lose the one on all of them.
                Err(Error::Numerical(_) | Error::Invalid(_)) => {}
                Err(error) => return Err(error),
            }
            task.advance(1)?;
        }
        curve.push((self.seeds.len(), found));
        let mut before: &[Option<Overlap>] = &[];
        for (pairs, found) in &curve {
            scores.learning_curve.push(CurvePoint {
                pairs: *pairs,
                neighbor_overlap_at: by_cutoff(&settings.k, found, Overlap::mean),
                neighbor_overlap_interval_at: by_cutoff(&settings.k, found, overlap_interval),
                gain_at: gains(&settings.k, before, found),
            });
            before = found;
        }
        Ok(scores)
    }
}

fn by_cutoff<T>(
    cutoffs: &[usize],
    found: &[Option<Overlap>],
    figure: fn(&Overlap) -> T,
) -> ByCutoff<T> {
    cutoffs.iter().zip(found).map(|(&k, overlap)| (k, overlap.as_ref().map(figure))).collect()
}

fn gains(
    cutoffs: &[usize],
    before: &[Option<Overlap>],
    after: &[Option<Overlap>],
) -> ByCutoff<Gain> {
    let gain = |(before, after): (&Option<Overlap>, &Option<Overlap>)| {
        Some(Gain::between(before.as_ref()?, after.as_ref()?))
    };
    cutoffs.iter().copied().zip(before.iter().zip(after).map(gain)).collect()
}

/// Adds the figures about items to those about words. A row's place means nothing here.
pub(super) fn merge(words: Scores, items: Scores) -> Scores {
    Scores {
        neighbor_overlap_at: items.neighbor_overlap_at,
        source_overlap_at: items.source_overlap_at,
        overlap_gain_at: items.overlap_gain_at,
        learning_curve: items.learning_curve,
        cosine_thresholds: items.cosine_thresholds,
        by_frequency: Vec::new(),
        ..words
    }
}

/// The warning for a map that finds hardly more neighbours than chance would.
pub(super) fn failure(scores: &Scores) -> Option<String> {
    const LEAST_ITEMS: usize = 50;
    let (&k, overlap) =
        scores.neighbor_overlap_at.iter().rfind(|(k, _)| 5 * **k <= scores.covered)?;
    let (overlap, chance) = ((*overlap)?, k as f64 / scores.covered as f64);
    (scores.covered >= LEAST_ITEMS && overlap < chance + 0.05).then(|| {
        format!(
            "{FAILED}: it finds {:.1}% of an item's {k} nearest neighbours, and \
             chance would find {:.1}%; check that the paired vectors are of the same items",
            100.0 * overlap,
            100.0 * chance
        )
    })
}

/// Whether an ordinary dictionary pairs each word with itself, so that spelling gives the answer away.
pub(super) fn pairs_same_ids(seeds: &[RowPair], vocabularies: [&Vocabulary; 2]) -> bool {
    /// Fewer pairs may all be identical by chance.
    const LEAST_PAIRS: usize = 10;
    seeds.len() >= LEAST_PAIRS && identical_share(vocabularies, seeds) > 0.98
}

/// Fails if the plan would learn from such a dictionary to read the answer without the map.
pub(super) fn refuse_same_ids(
    plan: &Plan,
    seeds: &[RowPair],
    vocabularies: [&Vocabulary; 2],
) -> Result<()> {
    let recipe = plan.recipe();
    let reads_spelling =
        (recipe.is_auto() || recipe.reranks() || plan.confidence) && recipe.switches().spelling;
    ensure!(
        !reads_spelling || !pairs_same_ids(seeds, vocabularies),
        "the training pairs join identical words, so re-ranking, confidence and `auto` would read the \
         answer without the map; if the two spaces hold the same items, use `dictionary: {{ shared: \
         ids }}`, and otherwise `dictionary.bootstrap: identical` or `rerank.spelling: false`"
    );
    Ok(())
}
