//! The ways in which people have typed one pair of words.
//!
//! `el estudiante` and `la estudiante` share a vector, but a dictionary that gives both must keep both.

use hashbrown::HashMap;
use lexmap_core::vocabulary::{bare, fold};

use super::typed::Verdict;
use crate::space::WordId;

/// Whether the two differ in nothing but their capitals.
pub fn are_typed_alike(a: &[String; 2], b: &[String; 2]) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b || fold(a) == fold(b))
}

/// Whether two spellings of one pair say the same, as `eat` and `to eat` do. They do unless a word
/// is annotated in two ways.
pub(super) fn say_the_same(a: &[String; 2], b: &[String; 2]) -> bool {
    let is_plain = |word: &String| !word.contains(' ') && bare(word) == *word;
    a.iter().zip(b).all(|(a, b)| a == b || is_plain(a) || is_plain(b) || fold(a) == fold(b))
}

pub(super) struct Spelling<'a> {
    pub words: &'a [String; 2],
    pub is_seed: bool,
}

#[derive(Default)]
struct History<'a> {
    standing: Vec<Spelling<'a>>,
    removed: Vec<&'a [String; 2]>,
}

#[derive(Default)]
pub(super) struct Spellings<'a>(HashMap<[WordId; 2], History<'a>>);

impl<'a> Spellings<'a> {
    pub fn add_seed(&mut self, ids: [WordId; 2], words: &'a [String; 2]) {
        let History { standing, .. } = self.0.entry(ids).or_default();
        if !standing.iter().any(|own| say_the_same(own.words, words)) {
            standing.push(Spelling { words, is_seed: true });
        }
    }

    /// An editor's spelling replaces a seed's, and a reviewer's only that of another verdict.
    pub fn accept(&mut self, ids: [WordId; 2], verdict: &'a Verdict) {
        let (History { standing, removed }, words) =
            (self.0.entry(ids).or_default(), &verdict.words);
        let place_of =
            |words: &[String; 2]| standing.iter().position(|own| are_typed_alike(own.words, words));
        let corrected = || place_of(&[words[0].clone(), verdict.beside.clone()?]);
        let accepted = Spelling { words, is_seed: false };
        match place_of(words).or_else(corrected) {
            Some(place) if verdict.respells || !standing[place].is_seed => {
                removed.push(std::mem::replace(&mut standing[place], accepted).words);
            }
            None if verdict.respells
                || !standing.iter().any(|own| say_the_same(own.words, words)) =>
            {
                standing.push(accepted);
            }
            _ => {}
        }
        removed.retain(|own| !are_typed_alike(own, words));
    }

    /// Says whether the pair still stands in another spelling.
    pub fn reject(&mut self, ids: [WordId; 2], words: &'a [String; 2]) -> bool {
        let History { standing, removed } = self.0.entry(ids).or_default();
        let is_meant = |own: &[String; 2]| are_typed_alike(own, words);
        if standing.iter().any(|own| is_meant(own.words)) || removed.iter().any(|own| is_meant(own))
        {
            standing.retain(|own| !is_meant(own.words));
        } else {
            standing.clear();
        }
        removed.push(words);
        !standing.is_empty()
    }

    pub fn standing(&self, ids: &[WordId; 2]) -> &[Spelling<'a>] {
        self.0.get(ids).map_or(&[], |history| &history.standing)
    }

    /// The spellings that were taken out, which a seed file must not bring back.
    pub fn removed(&self) -> impl Iterator<Item = &'a [String; 2]> {
        self.0.values().flat_map(|history| history.removed.iter().copied())
    }
}
