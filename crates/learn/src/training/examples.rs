//! Takes words with known answers through a map, to give a re-ranker examples to learn from.

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_mapping::Map;
use lexmap_search::{Ranking, Retrieval};

use super::alignment::{Alignment, Spaces, align};
use super::guidance::Guide;
use super::held_out::HeldOut;
use super::matching::Matches;
use super::recipe::Recipe;
use super::seeds::{Seeds, Word};
use super::translator::Translator;
use crate::rerank::{Example, Extractor, Features, KnownPairs, Shortlist};
use crate::space::{Mapped, Space};

/// The map's own matches are sought among this many first words.
pub(super) const MATCHED_WORDS: usize = 20_000;

/// The pairs that a re-ranker takes for granted under this alignment.
pub(super) fn known_pairs(
    spaces: Spaces,
    seeds: &Seeds,
    aligned: &Alignment,
    progress: &dyn Progress,
) -> Result<KnownPairs> {
    if let Some(known) = aligned.guided_pairs(seeds.given()) {
        return Ok(known);
    }
    let vectors = spaces.both().map(|space| space.vectors.view());
    let map = &aligned.fit.map;
    let mut induced = Matches::under(map, vectors, MATCHED_WORDS, 0, progress)?.mutual();
    induced.retain(|pair| !seeds.is_rejected(pair));
    Ok(KnownPairs::new(seeds.given(), induced))
}

/// The features that the recipe allows. Those of frequency are left out if the files' order belies them.
pub(super) fn features(
    recipe: &Recipe,
    are_poor: bool,
    known: KnownPairs,
    by_frequency: bool,
) -> Features {
    let mut switches = recipe.switches();
    switches.frequency &= by_frequency;
    let shortlist = Shortlist::new(recipe.reranks(), switches.frequency, recipe.retrieval());
    let shortlist = if are_poor { shortlist.widened() } else { shortlist };
    Features::new(switches.groups(), known, shortlist)
}

/// The target space, and as much of the source space as ranking looks at.
pub(super) fn mapped(
    features: &Features,
    spaces: Spaces,
    map: &Map,
    retrieval: Retrieval,
) -> Result<[Mapped; 2]> {
    let needed =
        if retrieval.needs_sources() { usize::MAX } else { Extractor::sources_needed(features) };
    Ok([
        Mapped::head_of(spaces.source, &map.source, needed)?,
        Mapped::of(spaces.target.clone(), &map.target)?,
    ])
}

/// Words that a map has not seen, with their candidates.
pub struct Examples {
    pub lists: Vec<Example>,
    pub rankings: Vec<Ranking>,
}

impl Examples {
    pub(super) fn of(
        words: &[Word],
        features: &Features,
        spaces: Spaces,
        map: &Map,
        retrieval: Retrieval,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let translator =
            Translator::new(retrieval, mapped(features, spaces, map, retrieval)?, None)?;
        Self::by(translator, words, features, (spaces.source, map), progress)
    }

    fn by(
        mut translator: Translator,
        words: &[Word],
        features: &Features,
        (source, map): (&Space, &Map),
        progress: &dyn Progress,
    ) -> Result<Self> {
        let held = HeldOut::new(words, source, map)?;
        let mut extractor = Extractor::new(features, &translator.source, &translator.target)?;
        let (rankings, lists) =
            extractor.extract(&held.queries, &mut translator.retriever, progress)?;
        let frequency = features.switches().frequency;
        let example = |((word, list), right): ((&Word, _), _)| Example {
            answered: !word.answers.is_empty(),
            withheld: features.withholds_from(word.row),
            ..Example::new(word.row, list, right, frequency)
        };
        let lists = words.iter().zip(lists).zip(held.marks(&rankings)).map(example).collect();
        Ok(Self { lists, rankings })
    }

    /// What the built-in re-ranker is trained on: the features' names, and the `words` as a finished
    /// run sees them and as a further guided round would.
    pub fn for_training(
        recipe: &Recipe,
        spaces: Spaces,
        seeds: &Seeds,
        words: &[Word],
        progress: &dyn Progress,
    ) -> Result<(Vec<String>, [Self; 2])> {
        let aligned = align(recipe, spaces, seeds, progress)?;
        let features = features(
            recipe,
            spaces.are_poor,
            known_pairs(spaces, seeds, &aligned, progress)?,
            true,
        );
        let (map, retrieval) = (&aligned.fit.map, recipe.retrieval());
        let finished = Self::of(words, &features, spaces, map, retrieval, progress)?;

        let guide = Guide::new(recipe, spaces.both());
        let map = recipe.quick_map(spaces.both(), &aligned.pairs, progress)?;
        let (guiding, mapped) = guide.prepare(&map, aligned.own_pairs(seeds.given()))?;
        let within = |word: &&Word| (word.row as usize) < guide.words;
        let words: Vec<Word> = match guiding.names() == features.names() {
            true => words.iter().filter(within).cloned().collect(),
            false => Vec::new(),
        };
        let translator = Translator::new(Retrieval::COSINE, mapped, None)?;
        let guided = Self::by(translator, &words, &guiding, (spaces.source, &map), progress)?;
        Ok((features.names(), [finished, guided]))
    }
}
