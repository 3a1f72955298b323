//! Which of two spaces is meant.

/// One of a run's two spaces.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    /// The language that the run translates from.
    Source,
    /// The language that it translates into.
    Target,
}

impl Side {
    pub fn other(self) -> Self {
        match self {
            Self::Source => Self::Target,
            Self::Target => Self::Source,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Target => "target",
        }
    }

    /// The side that words come from.
    pub fn translating(reverse: bool) -> Self {
        if reverse { Self::Target } else { Self::Source }
    }
}
