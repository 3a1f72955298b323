//! A few of a space's vectors, kept with the model to recognise that space by.

use lexmap_core::error::Result;
use lexmap_core::sorting::Arrange;
use lexmap_core::store::Store;
use lexmap_core::vocabulary::Vocabulary;
use lexmap_linalg as linalg;
use lexmap_mapping::normalize::Normalizer;
use ndarray::{Array2, ArrayView2};

/// This many of the first words are kept, and as many from all over the file.
const WORDS: usize = 16;
/// Rounding leaves the correlation near 1, and vectors from another training give about 0.
const LEAST_CORRELATION: f64 = 0.5;

#[derive(Clone)]
pub struct Probes {
    words: Vec<String>,
    /// Their normalised vectors.
    vectors: Array2<f32>,
}

impl Probes {
    pub fn of(vocabulary: &Vocabulary, normalized: ArrayView2<f32>) -> Self {
        let mut rows = linalg::spread(vocabulary.len(), WORDS);
        rows.extend(0..WORDS.min(vocabulary.len()) as u32);
        rows.arrange();
        rows.dedup();
        let words = rows.iter().map(|&row| vocabulary.word(row).to_owned()).collect();
        Self { words, vectors: linalg::gather(normalized, &rows) }
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Whether the words that a file shares with the probes have nearly the same vectors there,
    /// unless they are too few to tell.
    pub fn agree(
        &self,
        words: &Vocabulary,
        raw: ArrayView2<f32>,
        normalizer: &Normalizer,
    ) -> Option<bool> {
        let shared = (0..).zip(&self.words).filter_map(|(own, word)| {
            let row = words.row(word)?;
            raw.row(row as usize).iter().any(|&x| x != 0.0).then_some((own, row))
        });
        let (own, rows): (Vec<u32>, Vec<u32>) = shared.unzip();
        if rows.len() < 3 {
            return None;
        }
        let mut found = linalg::gather(raw, &rows);
        normalizer.apply(&mut found);
        let [kept, found] = [linalg::gather(self.vectors.view(), &own), found].map(|vectors| {
            let mut wide = linalg::widen(vectors.view());
            linalg::center(&mut wide);
            wide
        });
        let lengths = ((&kept * &kept).sum() * (&found * &found).sum()).sqrt();
        Some((&kept * &found).sum() >= LEAST_CORRELATION * lengths)
    }

    pub fn save(&self, store: &mut Store, name: &str) {
        store.put_value(name, &self.words);
        store.put(name, self.vectors.view());
    }

    pub fn load(store: &Store, name: &str) -> Result<Self> {
        Ok(Self { words: store.get_value(name)?, vectors: store.get(name)? })
    }
}
