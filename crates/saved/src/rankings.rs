//! The candidates that have been found for each word of one side, kept between processes.
//!
//! They are kept by row and before any filter, so a later command finds them whichever words it
//! asks for and whatever has been said about them since.

use lexmap_core::progress::Progress;
use lexmap_search::{Candidate, Ranking};

use crate::cache::Cache;

/// Longer lists of candidates would crowd the vectors out of the cache.
pub(crate) const MOST_KEPT: usize = 48;
/// A record begins with the depth that was asked for, its length and the nearest cosine.
const HEAD: usize = 3;
/// It goes on with each candidate's row, cosine, score and confidence.
const FIELDS: usize = 4;

pub(crate) struct Rankings {
    key: String,
    /// For each row where its record starts, or 0, and then the records.
    cells: Vec<u32>,
    changed: bool,
}

impl Rankings {
    pub fn open(cache: &Cache, key: String, rows: usize) -> Self {
        let kept = cache.blob(&key).map(|blob| bytemuck::pod_collect_to_vec(blob.bytes()));
        let cells = kept.filter(|cells| cells.len() >= rows).unwrap_or_else(|| vec![0; rows]);
        Self { key, cells, changed: false }
    }

    /// The `k` best, if at least as many were asked for then.
    pub fn get(&self, row: u32, k: usize) -> Option<Ranking> {
        let start = Some(self.cells[row as usize] as usize).filter(|&start| start > 0)?;
        let (&[depth, length, nearest], rest) =
            self.cells.get(start..)?.split_first_chunk::<HEAD>()?;
        let candidate = |&[row, cosine, score, confidence]: &[u32; FIELDS]| Candidate {
            row,
            cosine: f32::from_bits(cosine),
            score: f32::from_bits(score),
            confidence: Some(f32::from_bits(confidence)).filter(|value| !value.is_nan()),
        };
        let candidates = rest.as_chunks().0.iter().take(k.min(length as usize)).map(candidate);
        (k <= depth as usize).then(|| Ranking {
            candidates: candidates.collect(),
            nearest_cosine: f32::from_bits(nearest),
        })
    }

    pub fn put(&mut self, row: u32, depth: usize, ranking: &Ranking) {
        let Ok(start) = u32::try_from(self.cells.len()) else { return };
        (self.cells[row as usize], self.changed) = (start, true);
        let Ranking { candidates, nearest_cosine } = ranking;
        self.cells.extend([depth as u32, candidates.len() as u32, nearest_cosine.to_bits()]);
        for &Candidate { row, cosine, score, confidence } in candidates {
            self.cells.push(row);
            self.cells.extend([cosine, score, confidence.unwrap_or(f32::NAN)].map(f32::to_bits));
        }
    }

    pub fn save(&mut self, cache: &Cache, progress: &dyn Progress) {
        if std::mem::take(&mut self.changed) {
            cache.put_blob(&self.key, bytemuck::cast_slice(&self.cells), progress);
        }
    }
}
