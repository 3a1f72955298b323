//! A sweep's one table.

use serde::Serialize;

#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct SweepTable {
    /// The axes, without `seed`.
    pub keys: Vec<String>,
    /// Paths into the `test` block of results.json, such as `precision_at.1`.
    pub metrics: Vec<String>,
    pub rows: Vec<SweepRow>,
}

/// The cells that differ only in their seed.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct SweepRow {
    /// One for each key.
    pub values: Vec<String>,
    /// How many of the cells have results.
    pub runs: usize,
    /// One for each metric. Shares are from 0 to 1.
    pub figures: Vec<Option<Figure>>,
    /// The finished cells, relative to the sweep's folder.
    pub folders: Vec<String>,
    pub errors: Vec<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub(crate) struct Figure {
    pub mean: f64,
    /// The sample standard deviation, where there are two runs or more.
    pub spread: Option<f64>,
}
