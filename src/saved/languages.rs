//! Any two languages of a folder whose runs share a pivot.

use std::path::Path;

use super::Run;
use super::direction::Direction;
use super::run::{MODEL_FILE, runs_in};
use super::vectors::Stage;
use crate::error::{Error, Result, ensure};
use crate::io::input::quoted;
use crate::lexicon::Glossary;
use crate::space::Side;

impl Run {
    /// Opens a many-language run, to translate between two of its languages, the pivot included.
    /// `from` is then the source side, and `to` the target. A plain run has two languages.
    pub fn between(folder: impl AsRef<Path>, from: &str, to: &str) -> Result<Self> {
        let folder = folder.as_ref();
        ensure!(from != to, "both languages are {}; choose two different ones", quoted(from));
        let mut names = runs_in(folder);
        let inner = |name: &str| {
            names
                .iter()
                .any(|known| known == name)
                .then(|| Self::open(folder.join(name)))
                .transpose()
        };
        let run = match (inner(from)?, inner(to)?) {
            (Some(first), Some(second)) => return first.joined_with(second, folder),
            (Some(run), None) | (None, Some(run)) => run,
            (None, None) => match names.first().filter(|_| !folder.join(MODEL_FILE).exists()) {
                Some(first) => Self::open(folder.join(first))?,
                None => Self::open(folder)?,
            },
        };
        let (source, pivot) = (run.name(Side::Source), run.name(Side::Target));
        if [from, to] == [&source, &pivot] {
            return Ok(run);
        }
        if [to, from] == [&source, &pivot] {
            return Ok(run.swapped());
        }
        names.extend([source, pivot]);
        names.sort();
        names.dedup();
        let (from, to, names) = (quoted(from), quoted(to), names.join(", "));
        let message = format!("there is no run from {from} to {to}; choose two of {names}");
        Err(Error::in_file(folder, message))
    }

    fn swapped(mut self) -> Self {
        self.languages.reverse();
        self.directions.reverse();
        self.glossary = self.glossary.map(Glossary::reversed);
        self.swapped = true;
        self.seeds = self.seeds.map(|seeds| seeds.reversed());
        self
    }

    /// From this run's source to the other's, both being in the pivot's space.
    fn joined_with(mut self, other: Self, folder: &Path) -> Result<Self> {
        let pivot = |run: &Self| run.language(Side::Target).identity(Stage::Mapped);
        if pivot(&self) != pivot(&other) {
            let message = format!(
                "{} and {} were not mapped into the same space; run one config that lists both \
                 under `sources`",
                self.name(Side::Source),
                other.name(Side::Source)
            );
            return Err(Error::in_file(folder, message));
        }
        let [target, _] = other.languages;
        self.languages[Side::Target as usize] = target;
        self.directions = [Direction::new(None), Direction::new(None)];
        (self.seeds, self.glossary) = (None, None);
        Ok(self)
    }
}
