//! The 8-bit pass of one block of queries over every target.
//!
//! Most targets that enter a running top k are pushed out again, so none is scored exactly until
//! the end. Meanwhile the floor is a guess, a little below the k-th best 8-bit score. The exact
//! scores then prove the guess low enough, or the caller searches for that query again.

use lexmap_core::error::Result;
use ndarray::ArrayView2;

use crate::kernel::{Heads, Job, QUERIES, STRIP, Strip, TARGETS, set_bits};
use crate::layout::CUTS;
use crate::quantize::{Panels, Tiles};
use crate::scan::{Scan, ScanQuery};
use crate::simd;

/// Panels between adjustments of a tile's cut.
const ROUND: usize = 16;
/// Strips finished per panel, above which a tile's head grows, and below which it shrinks.
const TOO_MANY_TAILS: f32 = 3.5;
const FEW_TAILS: f32 = 1.0;
/// A coarse grid leaves hundreds of targets waiting, and most of those need no score in the end.
const MOST_WAITING: usize = 640;

/// The queries in tiles, with what each carries from panel to panel.
struct Block {
    tiles: Tiles,
    floors: Vec<[f32; QUERIES]>,
    cuts: Vec<Cut>,
    waiting: Vec<Waiting>,
}

/// Where one tile's head ends.
#[derive(Clone, Default)]
struct Cut {
    number: usize,
    /// Strips that the head has failed to rule out in this round.
    finished: u32,
    /// Rounds to wait before trying a shorter head again.
    pause: u32,
}

/// One query's targets that await an exact score.
struct Waiting {
    query: usize,
    /// Each with its upper bound.
    rows: Vec<(u32, f32)>,
    /// The k best estimates in ascending order, then padding of infinities.
    estimates: Vec<f32>,
}

/// Fills each query's top k, and returns the numbers of those whose guess proved too high.
pub(crate) fn search(
    scan: &Scan,
    queries: &mut [ScanQuery],
    vectors: ArrayView2<f32>,
    panels: &Panels,
) -> Result<Vec<usize>> {
    let mut block = Block::new(Tiles::new(vectors, panels), queries, scan.k);
    // Errors of rounding point every way, so they are about √dimension times less than their bound.
    let caution = 1.0 + (3.0 / (vectors.ncols() as f32).sqrt()).min(1.0);
    let (mut heads, mut found) = (Heads::default(), Vec::new());
    let all = panels.iter().zip(scan.offsets.as_chunks().0).zip((0..).step_by(TARGETS));
    for (number, ((panel, offsets), start)) in all.skip(scan.rows.start / TARGETS).enumerate() {
        if number % ROUND == ROUND - 1 {
            block.cuts.iter_mut().for_each(Cut::adjust);
            scan.task.advance(0)?;
        }
        if (number == 0 && scan.rows.start > 0) || (number >= 4 * ROUND && number.is_power_of_two())
        {
            block.sort_by_floor();
        }
        let states =
            block.floors.iter_mut().zip(&mut block.cuts).zip(block.waiting.chunks_mut(QUERIES));
        for (tile, ((floors, cut), waiting)) in block.tiles.iter().zip(states) {
            let job = Job { tile, panel, offsets, floors, cut: cut.number };
            found.clear();
            cut.finished += panels.kernel.survivors(&job, &mut heads, &mut found);
            for &Strip { query: q, first, kept, ref bounds } in &found {
                // Padding gets here when its bound overflows.
                let Some(waiting) = waiting.get_mut(q) else { continue };
                for lane in set_bits(kept) {
                    let (t, bound) = ((first + lane) % TARGETS, bounds[lane % STRIP]);
                    if !scan.rows.contains(&(start + t)) {
                        continue;
                    }
                    let slack = tile.terms.error[q] * panel.terms.length[t]
                        + tile.terms.length[q] * panel.terms.error[t];
                    waiting.offer(start + t, bound, bound - caution * slack, &mut floors[q]);
                }
                if waiting.rows.len() > 8 * scan.k + MOST_WAITING {
                    waiting.shorten(scan, &mut queries[waiting.query], &mut floors[q]);
                }
            }
        }
    }
    Ok(block.settle(scan, queries))
}

impl Block {
    fn new(tiles: Tiles, queries: &[ScanQuery], k: usize) -> Self {
        let mut floors = vec![[f32::INFINITY; QUERIES]; queries.len().div_ceil(QUERIES)];
        floors.as_flattened_mut().iter_mut().zip(queries).for_each(|(floor, q)| *floor = q.floor());
        let waiting =
            queries.iter().enumerate().map(|(number, q)| Waiting::new(number, q, k)).collect();
        Self { tiles, cuts: vec![Cut::default(); floors.len()], floors, waiting }
    }

    /// A query with a low floor needs a long head, and would hold back the rest of its tile.
    fn sort_by_floor(&mut self) {
        let floors = self.floors.as_flattened_mut();
        let mut sorted: Vec<_> =
            floors.iter().copied().zip(self.waiting.drain(..)).enumerate().collect();
        sorted.sort_by(|(_, a), (_, b)| a.0.total_cmp(&b.0));
        self.tiles.reorder(&sorted.iter().map(|entry| entry.0).collect::<Vec<_>>());
        for (slot, (_, (floor, waiting))) in floors.iter_mut().zip(sorted) {
            *slot = floor;
            self.waiting.push(waiting);
        }
    }

    fn settle(self, scan: &Scan, queries: &mut [ScanQuery]) -> Vec<usize> {
        let mut unproven = Vec::new();
        for (mut waiting, &floor) in self.waiting.into_iter().zip(self.floors.as_flattened()) {
            let query = &mut queries[waiting.query];
            waiting.drop_below(floor);
            waiting.score(scan, query);
            if query.floor() < floor {
                unproven.push(waiting.query);
            }
        }
        unproven
    }
}

impl Cut {
    /// Moves the cut toward where a longer head would cost as much as the tails that it saves.
    fn adjust(&mut self) {
        let per_panel = std::mem::take(&mut self.finished) as f32 / ROUND as f32;
        if per_panel > TOO_MANY_TAILS && self.number > 0 {
            // The worse the attempt, the longer until the next.
            (self.number, self.pause) = (self.number - 1, per_panel as u32);
        } else if self.pause > 0 {
            self.pause -= 1;
        } else if per_panel < FEW_TAILS {
            self.number = (self.number + 1).min(CUTS - 1);
        }
    }
}

impl Waiting {
    fn new(number: usize, query: &ScanQuery, k: usize) -> Self {
        let mut estimates: Vec<f32> = query.scores().collect();
        estimates.resize(k, f32::NEG_INFINITY);
        estimates.sort_unstable_by(f32::total_cmp);
        estimates.resize(k.next_multiple_of(4) + 1, f32::INFINITY);
        Self { query: number, rows: Vec::with_capacity(8 * k + 16), estimates }
    }

    #[inline]
    fn offer(&mut self, row: usize, bound: f32, estimate: f32, floor: &mut f32) {
        if bound < *floor {
            return;
        }
        self.rows.push((row as u32, bound));
        if estimate > *floor {
            // Drops the lowest and inserts the new one without a branch to mispredict.
            for start in (0..self.estimates.len() - 1).step_by(4) {
                let window = &mut self.estimates[start..start + 5];
                let merged: [f32; 4] = std::array::from_fn(|i| {
                    let raised = if window[i] > estimate { window[i] } else { estimate };
                    if window[i + 1] < raised { window[i + 1] } else { raised }
                });
                window[..4].copy_from_slice(&merged);
            }
            if self.estimates[0] > *floor {
                *floor = self.estimates[0];
            }
        }
    }

    fn drop_below(&mut self, floor: f32) {
        let mut kept = 0;
        // `retain` would branch on what is close to a coin toss.
        for place in 0..self.rows.len() {
            self.rows[kept] = self.rows[place];
            let hopeless = self.rows[place].1 < floor;
            kept += usize::from(!hopeless);
        }
        self.rows.truncate(kept);
    }

    /// Keeps memory bounded even among near-duplicates, which 8 bits cannot tell apart.
    #[cold]
    fn shorten(&mut self, scan: &Scan, query: &mut ScanQuery, floor: &mut f32) {
        let before = self.rows.len();
        self.drop_below(*floor);
        if self.rows.len() > before / 4 * 3 {
            self.score(scan, query);
            *floor = floor.max(query.floor());
        }
    }

    /// The highest bounds come first, since their exact scores rule out many of the others.
    fn score(&mut self, scan: &Scan, query: &mut ScanQuery) {
        let vectors = &scan.index.vectors;
        self.rows.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
        for (place, &(row, bound)) in self.rows.iter().enumerate() {
            if bound < query.floor() {
                continue;
            }
            if let Some(&(ahead, _)) =
                self.rows.get(place + 2).filter(|next| next.1 >= query.floor())
            {
                simd::prefetch(vectors.row(ahead));
            }
            scan.rescore(query, row as usize);
        }
        self.rows.clear();
    }
}
