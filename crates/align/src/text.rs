//! Pairs of segments, and where they came from.

use std::path::{Path, PathBuf};

use lexmap_core::error::Error;

/// Segments in one string, so that millions of them cost little.
#[derive(Default)]
pub(crate) struct Segments {
    text: String,
    ends: Vec<usize>,
}

impl Segments {
    pub fn push(&mut self, segment: &str) {
        self.text.push_str(segment);
        self.ends.push(self.text.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, number: usize) -> &str {
        &self.text[number.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[number]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|number| self.get(number))
    }
}

/// A text and its translation. Neither segment of a pair is blank.
#[derive(Default)]
pub struct ParallelText {
    pub(crate) sides: [Segments; 2],
    /// Each pair's line in its file.
    lines: Vec<u32>,
    /// The number of the first pair that each file gave, and the file.
    files: Vec<(usize, PathBuf)>,
    /// The codes of the two languages, if a file has named them.
    pub languages: Option<[String; 2]>,
}

impl ParallelText {
    pub fn len(&self) -> usize {
        self.lines.len()
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    /// Makes the translation the source.
    pub fn reverse(&mut self) {
        self.sides.reverse();
        self.languages.iter_mut().for_each(|languages| languages.reverse());
    }

    /// Says that the pairs to come are from this file.
    pub(crate) fn go_on_in(&mut self, path: &Path) {
        self.files.push((self.len(), path.to_owned()));
    }

    pub(crate) fn push(&mut self, pair: [&str; 2], line: u64) {
        let pair = pair.map(str::trim);
        if !pair.contains(&"") {
            self.sides.iter_mut().zip(pair).for_each(|(side, segment)| side.push(segment));
            self.lines.push(line.try_into().unwrap_or(u32::MAX));
        }
    }

    pub(crate) fn line(&self, pair: usize) -> u64 {
        self.lines[pair].into()
    }

    pub(crate) fn error_at(&self, pair: usize, message: String) -> Error {
        let file = self.files.iter().rfind(|file| file.0 <= pair);
        Error::at_line(file.map_or(Path::new("corpus"), |file| &file.1), self.line(pair), message)
    }
}
