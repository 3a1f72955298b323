//! The pairs of terms that may be translations, with what the text says for each.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use crate::tokens::{Term, Tokens};

/// About the most pairs that are kept, which bounds the memory whatever the text's size.
const MOST_PAIRS: f32 = 10e6;
/// A term keeps at most this many partners for each root of its count.
const PARTNERS: f32 = 36.0;
const EMPTY: u32 = u32::MAX;
pub(crate) const NO_SLOT: u32 = u32::MAX;
const BUCKET: usize = 4;
/// So many of a term's best partners never lose their place to a full bucket.
const SURE_PLACES: usize = 40;
/// Links are summed as whole multiples of this, so that the order of the threads cannot matter.
const UNIT: f32 = 1.0 / 65_536.0;

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    pub target: u32,
    /// How many links the other segments, related words and spelling promise for the pair.
    pub support: f32,
}

impl Slot {
    pub fn is_used(&self) -> bool {
        self.target != EMPTY
    }
}

/// What one pass over the text has found for a pair.
#[derive(Default)]
pub(crate) struct Tally {
    sum: AtomicU64,
    /// The most that one occurrence has added, or in the last pass the links of either direction.
    other: AtomicU32,
}

impl Tally {
    pub fn add(&self, link: f32) {
        let units = (link / UNIT) as u32;
        self.sum.fetch_add(units.into(), Relaxed);
        if self.other.load(Relaxed) < units {
            self.other.fetch_max(units, Relaxed);
        }
    }

    /// For the last pass. The second sum is coarser, since it has fewer bits.
    pub fn add_both(&self, link: f32, either: f32) {
        self.sum.fetch_add((link / UNIT) as u64, Relaxed);
        self.other.fetch_add((either * 64.0).round() as u32, Relaxed);
    }

    pub fn links(&self) -> f32 {
        self.sum.load(Relaxed) as f32 * UNIT
    }

    pub fn largest(&self) -> f32 {
        self.other.load(Relaxed) as f32 * UNIT
    }

    pub fn either(&self) -> f32 {
        self.other.load(Relaxed) as f32 / 64.0
    }
}

/// For each source term, a small hash table of target terms.
pub(crate) struct PairTable {
    starts: Vec<usize>,
    pub slots: Vec<Slot>,
    pub tallies: Vec<Tally>,
}

/// Calls `visit` with each target term in these `segments`, and the number of them that have it.
pub(crate) fn each_partner(
    segments: &[u32],
    target: &Tokens,
    scratch: &mut [[u32; 2]],
    mut visit: impl FnMut(u32, u32),
) {
    let mut met = Vec::new();
    for &segment in segments {
        for &id in target.segment(segment as usize) {
            let [count, last] = &mut scratch[id as usize];
            if *count == 0 {
                met.push(id);
            }
            *count += u32::from(*count == 0 || *last != segment);
            *last = segment;
        }
    }
    for id in met {
        visit(id, std::mem::take(&mut scratch[id as usize])[0]);
    }
}

impl PairTable {
    /// Keeps the partners that each term occurs with most exclusively, in these `segments`.
    pub fn new([source, target]: [&Tokens; 2], segments: &[u32]) -> Self {
        let occurrences = source.occurrences(segments);
        let roots: f64 = occurrences.iter().map(|own| (own.len() as f64).sqrt()).sum();
        let partners = PARTNERS.min(MOST_PAIRS / roots as f32);
        let row = |scratch: &mut Vec<[u32; 2]>, (segments, term): (Vec<u32>, &Term)| {
            let mut found = Vec::new();
            each_partner(&segments, target, scratch, |id, together| {
                let counts = term.count as f32 * target.terms[id as usize].count as f32;
                found.push(Slot { target: id, support: (together as f32).powi(2) / counts.sqrt() });
            });
            let kept = (partners * (segments.len() as f32).sqrt()).ceil() as usize;
            if found.len() > kept {
                found.select_nth_unstable_by(kept, |a, b| {
                    b.support.total_cmp(&a.support).then(a.target.cmp(&b.target))
                });
                found.truncate(kept);
            }
            found.sort_unstable_by(|a, b| {
                b.support.total_cmp(&a.support).then(a.target.cmp(&b.target))
            });
            (found.len() * 2 / 5 + 1..)
                .find_map(|buckets| deal(&found, buckets))
                .unwrap_or_default()
        };
        let rows = occurrences.into_par_iter().zip(&source.terms);
        let rows: Vec<Vec<Slot>> =
            rows.map_init(|| vec![[0; 2]; target.terms.len()], row).collect();
        let (mut starts, mut slots) =
            (vec![0], Vec::with_capacity(rows.iter().map(Vec::len).sum()));
        for row in rows {
            slots.extend(row);
            starts.push(slots.len());
        }
        let tallies = slots.iter().map(|_| Tally::default()).collect();
        Self { starts, slots, tallies }
    }

    pub fn row(&self, source: u32) -> Range<usize> {
        self.starts[source as usize]..self.starts[source as usize + 1]
    }

    /// Each source term's slots and tallies.
    pub fn rows_mut(&mut self) -> Vec<(&mut [Slot], &mut [Tally])> {
        let (mut slots, mut tallies) = (&mut self.slots[..], &mut self.tallies[..]);
        let row = |ends: &[usize]| {
            slots.split_off_mut(..ends[1] - ends[0]).zip(tallies.split_off_mut(..ends[1] - ends[0]))
        };
        self.starts.windows(2).filter_map(row).collect()
    }

    /// The place of a pair in a `row` and its support, or [`NO_SLOT`] and 0. With no branch to
    /// mispredict, the processor waits for many buckets at once.
    #[inline]
    pub fn find(&self, row: &Range<usize>, target: u32) -> (u32, f32) {
        let first = row.start + bucket(target, row.len() / BUCKET);
        let mut found = [NO_SLOT, 0];
        for (place, slot) in (first as u32..).zip(&self.slots[first..first + BUCKET]) {
            let is_hit = slot.target == target;
            found[0] = select_unpredictable(is_hit, place, found[0]);
            found[1] = select_unpredictable(is_hit, slot.support.to_bits(), found[1]);
        }
        (found[0], f32::from_bits(found[1]))
    }

    /// A source term's partners, each with its place.
    pub fn partners(&self, source: u32) -> impl Iterator<Item = (usize, u32)> {
        self.row(source)
            .map(|place| (place, self.slots[place].target))
            .filter(|pair| pair.1 != EMPTY)
    }
}

/// The first slot of the target's bucket.
#[inline]
fn bucket(target: u32, buckets: usize) -> usize {
    BUCKET * ((u64::from(target.wrapping_mul(0x9E37_79B1)) * buckets as u64) >> 32) as usize
}

/// Puts the `partners`, the best first, into so many buckets. A weak one that finds its bucket full
/// is dropped, but there is no result if one of the best does.
fn deal(partners: &[Slot], buckets: usize) -> Option<Vec<Slot>> {
    let mut slots = vec![Slot { target: EMPTY, support: 0.0 }; BUCKET * buckets];
    for (rank, partner) in partners.iter().enumerate() {
        match slots[bucket(partner.target, buckets)..][..BUCKET]
            .iter_mut()
            .find(|slot| !slot.is_used())
        {
            Some(slot) => *slot = *partner,
            None if rank < SURE_PLACES => return None,
            None => {}
        }
    }
    Some(slots)
}
