//! A summary of a dictionary, for looking at a file before using it.

use std::fmt;

use hashbrown::{HashMap, HashSet};
use lexmap_core::error::Result;
use lexmap_core::origin::{Repair, quoted};
use lexmap_core::progress::Progress;
use lexmap_io::input::Input;
use serde::Serialize;

use crate::pairs::{Dictionary, WordPair};
use crate::table::options::TableOptions;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct DictionaryDescription {
    /// Always `dictionary`, so that a script can tell this from a description of vectors.
    kind: &'static str,
    format: String,
    hash: Option<String>,
    pairs: usize,
    source_words: usize,
    target_words: usize,
    /// How many source words have more than one translation.
    with_several_translations: usize,
    /// How many pairs have a space in either word.
    phrases: usize,
    /// How many pairs have the same word on both sides.
    identical_pairs: usize,
    repairs: Vec<Repair>,
    /// The first pairs, and some from further down.
    sample: Vec<WordPair>,
}

impl Dictionary {
    /// Reads an input to describe it. Words are counted as they are spelled, with no vectors.
    pub fn inspect(
        input: Input,
        options: &TableOptions,
        progress: &dyn Progress,
    ) -> Result<DictionaryDescription> {
        let Self { pairs, origin, .. } = Self::read_input(input, options, progress)?;
        let mut translations = HashMap::<&str, usize>::new();
        for (source, _) in &pairs {
            *translations.entry(source).or_default() += 1;
        }
        let is_phrase = |pair: &&WordPair| pair.0.contains(' ') || pair.1.contains(' ');
        let step = pairs.len().saturating_sub(3).div_ceil(3).max(1);
        Ok(DictionaryDescription {
            kind: "dictionary",
            format: origin.format,
            hash: origin.hash,
            pairs: pairs.len(),
            source_words: translations.len(),
            target_words: pairs.iter().map(|pair| pair.1.as_str()).collect::<HashSet<_>>().len(),
            with_several_translations: translations.values().filter(|&&count| count > 1).count(),
            phrases: pairs.iter().filter(is_phrase).count(),
            identical_pairs: pairs.iter().filter(|pair| pair.0 == pair.1).count(),
            repairs: origin.repairs,
            sample: pairs
                .iter()
                .take(3)
                .chain(pairs.iter().skip(3).step_by(step))
                .cloned()
                .collect(),
        })
    }
}

impl fmt::Display for DictionaryDescription {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { source_words, with_several_translations: several, .. } = self;
        let mut lines = vec![
            ("format", format!("dictionary, {}", self.format)),
            ("pairs", self.pairs.to_string()),
            ("sources", format!("{source_words} words, {several} with several translations")),
            ("targets", format!("{} words", self.target_words)),
            ("phrases", format!("{} pairs", self.phrases)),
            ("identical", format!("{} pairs", self.identical_pairs)),
            ("repairs", self.repairs.first().map_or("none".to_owned(), Repair::to_string)),
        ];
        lines.extend(self.repairs.iter().skip(1).map(|kind| ("", kind.to_string())));
        for (place, (source, target)) in self.sample.iter().enumerate() {
            let name = if place == 0 { "sample" } else { "" };
            lines.push((name, format!("{} → {}", quoted(source), quoted(target))));
        }
        lines.extend(self.hash.clone().map(|hash| ("hash", hash)));
        lines.iter().try_for_each(|(name, value)| writeln!(out, "{name:<11}{value}"))
    }
}
