//! Where a pair comes from.

use serde::Serialize;

/// Who vouches for a pair.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
#[non_exhaustive]
pub enum PairOrigin {
    /// It is in the seed dictionary.
    Seed,
    /// A reviewer accepted it, or gave it as a correction.
    Review,
    /// Only the model proposes it.
    Induced,
}

impl From<PairOrigin> for &'static str {
    fn from(origin: PairOrigin) -> Self {
        match origin {
            PairOrigin::Seed => "seed",
            PairOrigin::Review => "review",
            PairOrigin::Induced => "induced",
        }
    }
}
