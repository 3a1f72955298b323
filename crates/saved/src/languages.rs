//! The two sides of a saved run, and the vectors of their words.

use std::path::{Path, PathBuf};

use lexmap_core::error::{Error, Result};
use lexmap_core::origin::quoted;
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::Match;
use lexmap_learn::space::{Mapped, Queries, Side, Space};
use lexmap_vectors::files_read;

use crate::cache::Cache;
use crate::language::{Language, Stage};
use lexmap_model::ModelSide;

pub struct Languages {
    /// The source's, and then the target's.
    pub(crate) sides: [Language; 2],
    pub(crate) matching: Match,
    pub(crate) cache: Cache,
}

impl Languages {
    /// `name` in the config, or else from the name of the side's file.
    pub fn name(&self, side: Side) -> String {
        self.saved(side).file.label()
    }

    /// The name of the language that is translated from, and of the other.
    pub fn names(&self, from: Side) -> [String; 2] {
        [from, from.other()].map(|side| self.name(side))
    }

    /// The folders of the runs that the sides come from.
    pub fn folders(&self) -> [&Path; 2] {
        self.sides.each_ref().map(|language| language.folder.as_path())
    }

    /// The files that the vectors may be read from.
    pub fn files(&self) -> Vec<PathBuf> {
        let places = self.sides.iter().flat_map(Language::places);
        places.flat_map(|place| files_read(&place, None)).collect()
    }

    /// Whether there are words, and this side has them all.
    pub fn has_all(
        &mut self,
        side: Side,
        words: &[String],
        progress: &dyn Progress,
    ) -> Result<bool> {
        let vocabulary = self.vectors(side, Stage::Mapped, progress)?.vocabulary;
        let known = |word: &String| vocabulary.find(word, self.matching).is_some();
        Ok(!words.is_empty() && words.iter().all(known))
    }

    pub(crate) fn saved(&self, side: Side) -> &ModelSide {
        &self.sides[side as usize].saved
    }

    /// What the cache knows the mapped vectors by, beginning with the side that is translated from.
    pub(crate) fn identities(&self, from: Side) -> [String; 2] {
        [from, from.other()].map(|side| self.sides[side as usize].identity(Stage::Mapped))
    }

    /// The normalised vectors, from the file itself.
    pub(crate) fn space(&mut self, side: Side, progress: &dyn Progress) -> Result<Space> {
        self.sides[side as usize].space(side, &self.cache, progress)
    }

    pub(crate) fn vectors(
        &mut self,
        side: Side,
        stage: Stage,
        progress: &dyn Progress,
    ) -> Result<Mapped> {
        self.sides[side as usize].vectors(stage, side, &self.cache, progress)
    }

    /// The mapped vectors of the side that is translated from, and of the other.
    pub(crate) fn mapped(&mut self, from: Side, progress: &dyn Progress) -> Result<[Mapped; 2]> {
        let first = self.vectors(from, Stage::Mapped, progress)?;
        Ok([first, self.vectors(from.other(), Stage::Mapped, progress)?])
    }

    /// Those of the words that have a vector, in order.
    pub(crate) fn locate(
        &mut self,
        side: Side,
        words: &[&str],
        progress: &dyn Progress,
    ) -> Result<Queries> {
        let space = self.vectors(side, Stage::Mapped, progress)?;
        let language = &mut self.sides[side as usize];
        let from_ngrams = |word: &str| {
            let ngrams = language.subwords(side, &self.cache, progress)?;
            let raw = ngrams.and_then(|ngrams| ngrams.vector(word));
            raw.map(|raw| language.saved.transform.apply_to_one(raw)).transpose()
        };
        let of_rows = |rows: &[u32]| Ok(Queries::of_mapped(&space, rows));
        Queries::find(words, &space.vocabulary, self.matching, of_rows, from_ngrams)
    }

    /// The word's row, or an error that suggests near spellings.
    pub(crate) fn row_of(
        &mut self,
        side: Side,
        word: &str,
        progress: &dyn Progress,
    ) -> Result<u32> {
        let vocabulary = self.vectors(side, Stage::Mapped, progress)?.vocabulary;
        vocabulary.find(word, self.matching).ok_or_else(|| {
            let near: Vec<String> = vocabulary.near(word, 3).into_iter().map(quoted).collect();
            let remedy = match near.is_empty() {
                true => "check its spelling and language".to_owned(),
                false => format!("try {}", near.join(", ")),
            };
            let language = self.name(side);
            Error::invalid(format!("{} has no vector in {language}; {remedy}", quoted(word)))
        })
    }
}
