//! How rare a word is, judged by its place in its file.

/// The logarithm of a frequency rank, damped among the first few words.
pub fn rarity(row: u32) -> f32 {
    (row as f32 + 200.0).ln()
}
