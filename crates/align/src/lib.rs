//! A text with its translation: reading it, linking its words, and finding examples in it.

mod aligner;
mod examples;
mod kin;
mod letters;
mod phrases;
mod posteriors;
mod read;
mod slips;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod tmx;
mod tokens;
mod usable;

pub use aligner::{AlignedText, Link, TextWord};
pub use examples::Sentences;
pub use text::ParallelText;
