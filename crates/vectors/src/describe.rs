//! A summary of a space, for looking at a file before using it.

use std::collections::HashSet;
use std::fmt;

use lexmap_core::error::Result;
use lexmap_core::origin::{Columns, Repair, Repairs, quoted};
use lexmap_core::progress::Progress;
use lexmap_core::sorting::Arrange;
use lexmap_core::vocabulary::is_alphabetical;
use lexmap_io::input::Input;
use rayon::prelude::*;
use serde::Serialize;

use crate::{Embeddings, ReadOptions};

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Description {
    pub format: String,
    pub hash: Option<String>,
    /// Of a table with named columns, those that were taken.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<Columns>,
    pub words: usize,
    pub dimension: usize,
    /// The number of n-gram vectors, in a subword model.
    pub ngrams: Option<usize>,
    pub norms: Option<Norms>,
    /// How many words have exactly the vector of an earlier word.
    pub duplicate_vectors: usize,
    /// Whether the words are sorted by their spelling, and so not by frequency.
    pub alphabetical: bool,
    /// What was skipped or mended, repeated words among it.
    pub repairs: Vec<Repair>,
    /// Kinds of word that a dictionary may fail to match.
    pub odd_words: Vec<Repair>,
    /// The first words, and some from further down.
    pub sample: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Norms {
    pub min: f64,
    pub median: f64,
    pub mean: f64,
    pub max: f64,
}

type Test = fn(&str) -> bool;

const ODDITIES: [(&str, Test); 5] = [
    ("with capitals", |word| word.chars().any(char::is_uppercase)),
    ("with spaces", |word| word.chars().any(char::is_whitespace)),
    ("with control characters", |word| word.chars().any(char::is_control)),
    ("not in Unicode NFC", |word| !unicode_normalization::is_nfc(word)),
    ("longer than 100 bytes", |word| word.len() > 100),
];

impl Embeddings {
    /// Reads a file to describe it. Unlike reading and then describing, this counts a subword
    /// model's n-grams, and accepts a floret table, which has no words.
    pub fn inspect(
        input: Input,
        options: &ReadOptions,
        progress: &dyn Progress,
    ) -> Result<Description> {
        let options = ReadOptions { subwords: true, ..options.clone() };
        options.named_encoding()?;
        Ok(Self::read_any(input, &options, progress)?.describe())
    }

    pub fn describe(&self) -> Description {
        let (words, dimension) = self.vectors.dim();
        let mut lengths: Vec<f64> = (self.vectors.outer_iter().into_par_iter())
            .map(|vector| vector.iter().map(|&value| f64::from(value).powi(2)).sum::<f64>().sqrt())
            .collect();
        lengths.arrange_by(f64::total_cmp);
        let norms = (words > 0).then(|| Norms {
            min: lengths[0],
            median: f64::midpoint(lengths[(words - 1) / 2], lengths[words / 2]),
            mean: lengths.iter().sum::<f64>() / words as f64,
            max: lengths[words - 1],
        });

        let distinct: HashSet<&[u8]> = (self.vectors.outer_iter())
            .map(|vector| bytemuck::cast_slice(vector.to_slice().unwrap_or_default()))
            .collect();

        let mut odd_words = Repairs::default();
        for (kind, applies) in ODDITIES {
            for word in self.words().filter(|word| applies(word)) {
                odd_words.note(kind, || quoted(word));
            }
        }
        let further = self.words().skip(5).step_by(words.saturating_sub(5).div_ceil(5).max(1));
        Description {
            format: self.origin.format.clone(),
            hash: self.origin.hash.clone(),
            columns: self.origin.columns.clone(),
            words,
            dimension,
            ngrams: self.subwords.as_ref().map(|subwords| subwords.count()),
            norms,
            duplicate_vectors: words - distinct.len(),
            alphabetical: is_alphabetical(&self.vocabulary),
            repairs: self.origin.repairs.clone(),
            odd_words: odd_words.into_list(),
            sample: self.words().take(5).chain(further).map(str::to_owned).collect(),
        }
    }
}

impl fmt::Display for Description {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = vec![
            ("format", self.format.clone()),
            ("words", self.words.to_string()),
            ("dimension", self.dimension.to_string()),
        ];
        lines.extend(self.columns.as_ref().map(|columns| ("columns", columns.to_string())));
        lines.extend(self.ngrams.map(|count| ("n-grams", count.to_string())));
        lines.extend(self.norms.as_ref().map(|Norms { min, median, mean, max }| {
            ("norms", format!("min {min:.4}, median {median:.4}, mean {mean:.4}, max {max:.4}"))
        }));
        if self.duplicate_vectors > 0 {
            let mut text =
                format!("{} words have the vector of an earlier word", self.duplicate_vectors);
            if 2 * self.duplicate_vectors >= self.words {
                text += ": most vectors are duplicates, and their words cannot be told apart; \
                         use a table that was not pruned";
            }
            lines.push(("duplicates", text));
        }
        if self.alphabetical {
            let text = "alphabetical, so the first words are not the most frequent";
            lines.push(("order", text.to_owned()));
        }
        for (name, kinds) in [("repairs", &self.repairs), ("odd words", &self.odd_words)] {
            lines.push((name, kinds.first().map_or("none".to_owned(), Repair::to_string)));
            lines.extend(kinds.iter().skip(1).map(|kind| ("", kind.to_string())));
        }
        let sample: Vec<String> = self.sample.iter().map(|word| quoted(word)).collect();
        lines.push(("sample", sample.join(" ")));
        lines.extend(self.hash.clone().map(|hash| ("hash", hash)));
        lines.iter().try_for_each(|(name, value)| writeln!(out, "{name:<11}{value}"))
    }
}
