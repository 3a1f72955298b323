//! The ways in which people have typed one pair of words.
//!
//! `el estudiante` and `la estudiante` share a vector, but a dictionary that gives both must keep both.

use hashbrown::{HashMap, HashSet};
use lexmap_core::details::Effect;
use lexmap_core::vocabulary::{bare, fold};

use super::typed::{Glossary, Verdict};
use crate::space::WordId;

/// Whether the two differ in nothing but their spacing, which a table does not keep.
pub fn are_typed_alike(a: &[String; 2], b: &[String; 2]) -> bool {
    a.iter().zip(b).all(|(a, b)| a.split_whitespace().eq(b.split_whitespace()))
}

/// Whether two spellings of one pair say the same, as `eat` and `to eat` do. They do unless a word
/// is annotated in two ways.
pub(super) fn say_the_same(a: &[String; 2], b: &[String; 2]) -> bool {
    a.iter().zip(b).all(|(a, b)| covers(a, b) || covers(b, a))
}

/// Whether the second spelling of a word says nothing that the first does not.
fn covers(full: &str, short: &str) -> bool {
    full == short || (!short.contains(' ') && bare(short) == short) || fold(full) == fold(short)
}

pub(super) struct SpelledPair<'a> {
    pub words: &'a [String; 2],
    pub is_seed: bool,
}

#[derive(Default)]
struct History<'a> {
    standing: Vec<SpelledPair<'a>>,
    removed: Vec<&'a [String; 2]>,
}

#[derive(Default)]
pub(super) struct Spellings<'a>(HashMap<[WordId; 2], History<'a>>);

impl<'a> Spellings<'a> {
    /// A seed gives way to an annotated one with its words, unless something is noted beside it.
    pub fn of_seeds(glossary: &'a Glossary, ids: impl Fn(&[String; 2]) -> [WordId; 2]) -> Self {
        let noted: HashSet<&[String; 2]> = glossary
            .notes
            .iter()
            .filter(|note| note.effect == Effect::Adds)
            .map(|note| &note.words)
            .collect();
        let gives_way = |short: &[String; 2], full: &[String; 2]| {
            !noted.contains(short)
                && full.iter().zip(short).all(|(full, short)| covers(full, short))
        };
        let mut own = Self::default();
        for words in &glossary.seeds {
            let History { standing, .. } = own.0.entry(ids(words)).or_default();
            if !standing
                .iter()
                .any(|s| are_typed_alike(s.words, words) || gives_way(words, s.words))
            {
                standing.retain(|earlier| !gives_way(earlier.words, words));
                standing.push(SpelledPair { words, is_seed: true });
            }
        }
        own
    }

    /// An editor's spelling replaces a seed's, and a reviewer's only that of another verdict.
    pub fn accept(&mut self, ids: [WordId; 2], verdict: &'a Verdict) {
        let (History { standing, removed }, words) =
            (self.0.entry(ids).or_default(), &verdict.words);
        let may_replace = |own: &SpelledPair| verdict.respells || !own.is_seed;
        if let Some(proposed) = &verdict.beside {
            let proposed = [words[0].clone(), proposed.clone()];
            let is_corrected =
                |own: &mut SpelledPair| may_replace(own) && are_typed_alike(own.words, &proposed);
            removed.extend(standing.extract_if(.., is_corrected).map(|own| own.words));
        }
        let is_same = |own: &&mut SpelledPair| {
            let is_recased = || own.words.iter().zip(words).all(|(a, b)| fold(a) == fold(b));
            are_typed_alike(own.words, words) || (!verdict.respells && is_recased())
        };
        let accepted = SpelledPair { words, is_seed: false };
        if let Some(own) = standing.iter_mut().find(is_same) {
            if may_replace(own) {
                removed.push(std::mem::replace(own, accepted).words);
            }
        } else if verdict.respells || !standing.iter().any(|own| say_the_same(own.words, words)) {
            standing.push(accepted);
        }
        removed.retain(|own| !are_typed_alike(own, words));
    }

    /// Says whether the pair still stands in another spelling. An editor saw them all, and means one.
    pub fn reject(&mut self, ids: [WordId; 2], verdict: &'a Verdict) -> bool {
        let (History { standing, removed }, words) =
            (self.0.entry(ids).or_default(), &verdict.words);
        let is_meant = |own: &[String; 2]| are_typed_alike(own, words);
        let spelled = standing.iter().map(|own| own.words).chain(removed.iter().copied());
        if verdict.respells || spelled.into_iter().any(is_meant) {
            standing.retain(|own| !is_meant(own.words));
        } else {
            standing.clear();
        }
        removed.push(words);
        !standing.is_empty()
    }

    /// A row that goes with its headword stays out if the headword comes back.
    pub fn drop_row(&mut self, ids: [WordId; 2], words: &[String; 2]) {
        let History { standing, removed } = self.0.entry(ids).or_default();
        let gone = standing.extract_if(.., |own| are_typed_alike(own.words, words));
        removed.extend(gone.map(|own| own.words));
    }

    pub fn standing(&self, ids: &[WordId; 2]) -> &[SpelledPair<'a>] {
        self.0.get(ids).map_or(&[], |history| &history.standing)
    }

    /// The spellings that were taken out, which a seed file must not bring back.
    pub fn removed(&self) -> impl Iterator<Item = &'a [String; 2]> {
        self.0.values().flat_map(|history| history.removed.iter().copied())
    }
}
