//! Short hashes of what a score was computed from.

use lexmap_core::vocabulary::Vocabulary;
use lexmap_dictionary::Resolved;
use lexmap_io::input::crc32;
use ndarray::ArrayView2;
use serde::Serialize;
use serde_json::json;

/// Identifies words and their vectors, whatever file they came from.
pub(super) fn of_space(vocabulary: &Vocabulary, vectors: ArrayView2<f32>) -> String {
    let values = vectors.as_standard_layout();
    let bytes = bytemuck::cast_slice(values.as_slice().unwrap_or_default());
    digest(&(vocabulary.hash(), vectors.ncols(), crc32(&[], bytes)))
}

/// Identifies test words and their answers, in any order.
pub(super) fn of_words(dictionary: &Resolved) -> String {
    let entries = dictionary.entries.iter().map(|entry| {
        let mut targets = entry.targets.clone();
        targets.sort_unstable();
        json!([entry.source, entry.source.is_none().then_some(&entry.word), targets]).to_string()
    });
    let mut entries: Vec<String> = entries.collect();
    entries.sort_unstable();
    digest(&entries)
}

pub(super) fn digest(parts: &impl Serialize) -> String {
    blake3::hash(&serde_json::to_vec(parts).unwrap_or_default()).to_hex()[..10].to_owned()
}
