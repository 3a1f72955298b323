//! Reads and normalises the vector files of a plan.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lexmap_core::error::{Error, Result};
use lexmap_core::origin::{Origin, quoted};
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::{Match, is_alphabetical};
use lexmap_dictionary::FrequencyList;
use lexmap_evaluation::SpaceSummary;
use lexmap_learn::space::{Probes, Space};
use lexmap_learn::text::TextRows;
use lexmap_mapping::normalize::{Normalizer, Step};
use lexmap_vectors::{Embeddings, ReadOptions, Subwords};

use super::digest::of_space;
use crate::config::SpacePlan;

/// Self-learning relies on the order of about this many first words.
const FREQUENT_WORDS: usize = 20_000;

/// Hands out vectors by path: from memory if it has them, or else from the file.
#[derive(Default)]
pub(crate) struct Loader {
    caching: bool,
    read: Vec<(PathBuf, ReadOptions, Embeddings)>,
    provided: Vec<(PathBuf, Embeddings)>,
}

impl Loader {
    /// Keeps nothing, so that a run can work in place.
    pub fn single() -> Self {
        Self::default()
    }

    /// Keeps every file that it reads.
    pub fn caching() -> Self {
        Self { caching: true, ..Self::default() }
    }

    /// Lets vectors in memory stand in for a path.
    pub fn provide(&mut self, path: impl AsRef<Path>, embeddings: Embeddings) {
        self.provided.push((path.as_ref().to_owned(), embeddings));
    }

    /// Forgets the files that `keep` refuses.
    pub fn retain(&mut self, mut keep: impl FnMut(&Path) -> bool) {
        self.read.retain(|(path, ..)| keep(path));
    }

    /// The source and the target. Two files are read side by side, since decompressing, hashing
    /// and most formats keep only one thread busy.
    pub fn load(
        &mut self,
        plans: [&SpacePlan; 2],
        progress: &dyn Progress,
    ) -> Result<[Option<Embeddings>; 2]> {
        let fetch = |side: usize| {
            plans[side].has_file().then(|| self.fetch(plans[side], progress)).transpose()
        };
        let spaces = if plans.iter().all(|plan| plan.path.is_file()) {
            let (source, target) = rayon::join(|| fetch(0), || fetch(1));
            [source?, target?]
        } else {
            [fetch(0)?, fetch(1)?]
        };
        for (plan, space) in plans.iter().zip(&spaces) {
            if let Some(space) =
                space.as_ref().filter(|_| self.caching && self.cached(plan).is_none())
            {
                self.read.push((plan.path.clone(), plan.read_options(), space.clone()));
            }
        }
        Ok(spaces)
    }

    fn cached(&self, plan: &SpacePlan) -> Option<&Embeddings> {
        let options = plan.read_options();
        self.read
            .iter()
            .find(|known| known.0 == plan.path && known.1 == options)
            .map(|known| &known.2)
    }

    fn fetch(&self, plan: &SpacePlan, progress: &dyn Progress) -> Result<Embeddings> {
        if let Some((_, given)) = self.provided.iter().find(|(path, _)| *path == plan.path) {
            return given.select(plan.read_options().max_words, plan.lowercase);
        }
        let read = || Embeddings::read(&plan.path, &plan.read_options(), progress);
        self.cached(plan).cloned().map_or_else(read, Ok)
    }
}

/// Fails if `max_words` has kept the start of the alphabet, and not the most frequent words.
pub(super) fn refuse_alphabetical_cut(space: &Embeddings, path: &Path) -> Result<()> {
    let is_cut = space.origin.is_cut && is_alphabetical(&space.vocabulary);
    let Some(last) = is_cut.then(|| space.words().last()).flatten() else { return Ok(()) };
    let message = format!(
        "its words are in alphabetical order, so `max_words` would keep those up to {}, not the most \
         frequent; give a list of counts as `frequencies`, or leave `max_words` out",
        quoted(last)
    );
    Err(Error::in_file(path, message))
}

/// Sorts the words by a frequency list. Also returns the rows of the file that are kept, in order.
pub(super) fn by_frequency(
    raw: &Embeddings,
    (list, path): (&FrequencyList, &Path),
    max_words: Option<usize>,
    matching: Match,
    progress: &dyn Progress,
) -> Result<(Embeddings, Vec<u32>)> {
    let (mut order, listed) = list.order(&raw.vocabulary, matching);
    order.truncate(max_words.unwrap_or(usize::MAX));
    if listed == 0 {
        return Err(Error::in_file(path, "none of its words has a vector; check its language"));
    }
    if 2 * listed < order.len().min(FREQUENT_WORDS) {
        progress.warn(&format!(
            "{}: it lists only {listed} of the words that have vectors, and the others keep their \
             file's order; a longer list gives better results",
            path.display()
        ));
    }
    let mut sorted = raw.rows(&order);
    sorted.origin.is_cut = order.len() < raw.vocabulary.len();
    Ok((sorted, order))
}

/// A normalised space, and what is known of where it came from.
#[derive(Clone)]
pub(super) struct Prepared {
    pub space: Space,
    pub normalizer: Normalizer,
    pub origin: Origin,
    pub subwords: Option<Arc<Subwords>>,
    pub summary: SpaceSummary,
    /// Identifies the words and their raw vectors.
    pub content: String,
    /// The number of words that the file has given, their hash, and samples of their vectors.
    pub file: (usize, String, Option<Probes>),
    pub text: Option<Arc<TextRows>>,
}

impl Prepared {
    /// The space of the `file`, if there is one, with what a text adds.
    pub fn with_text(file: Option<Self>, rows: TextRows) -> Self {
        let mut prepared = match file {
            Some(file) => Self { space: rows.extend(Some(file.space)), ..file },
            None => {
                let space = rows.extend(None);
                let summary =
                    SpaceSummary { dimension: space.vectors.ncols(), ..Default::default() };
                let (normalizer, origin, content, file) = Default::default();
                Self {
                    space,
                    normalizer,
                    origin,
                    subwords: None,
                    summary,
                    content,
                    file,
                    text: None,
                }
            }
        };
        prepared.summary.words = prepared.space.vocabulary.len();
        prepared.content += &rows.hash();
        Self { text: Some(rows.into()), ..prepared }
    }

    pub fn new(embeddings: Embeddings, path: &Path, steps: &[Step]) -> Result<Self> {
        let (origin, subwords) = (embeddings.origin.clone(), embeddings.subwords.clone());
        let (vocabulary, mut vectors) = embeddings.without_zero_rows();
        let (words, dimension) = vectors.dim();
        if words == 0 {
            return Err(Error::in_file(
                path,
                "every vector is zero; check how the file was written",
            ));
        }
        let content = of_space(&vocabulary, vectors.view());
        let normalizer = Normalizer::fit(steps, &mut vectors)
            .map_err(|error| Error::in_file(path, error.to_string()))?;
        let explained_variance = normalizer.explained_variance.clone();
        let summary = SpaceSummary { words, dimension, explained_variance };
        let file = (words, vocabulary.hash(), Some(Probes::of(&vocabulary, vectors.view())));
        let space = Space { vocabulary, vectors: vectors.into_shared() };
        Ok(Self { space, normalizer, origin, subwords, summary, content, file, text: None })
    }
}
