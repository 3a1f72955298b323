//! Linking the words of a text to those of its translation, by expectation-maximisation.
//!
//! Both directions are trained together, and a link counts as far as they agree on it (Liang, Taskar
//! and Klein, NAACL 2006).

use std::cmp::Reverse;

use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::limits::MAX_TEXT_WORDS;
use lexmap_core::parallel;
use lexmap_core::progress::{Muted, Progress, Task};
use lexmap_core::sorting::Arrange;
use rayon::prelude::*;

use crate::kin::Kin;
use crate::posteriors::{JumpCounts, Jumps, Lattice};
use crate::table::{NO_SLOT, PairTable};
use crate::text::{ParallelText, Segments};
use crate::tokens::{Tokens, lacks_spaces};
use crate::{phrases, slips, usable};

/// The first passes only favour the diagonal. More than these few find no better links.
const DIAGONAL_PASSES: usize = 2;
const PASSES: usize = 5;
/// What a link counts for if only one direction finds it. With none, a word that shares its
/// translation with a better one, as `with` may share `and`, would lose it altogether.
const ONE_SIDED: f32 = 0.08;
/// How many links a word is taken to have by chance, shared among all words by their frequency.
const CHANCE: f32 = 0.5;
/// Segments are dealt to the threads in batches of this fixed size, so that sums have a fixed order.
const BATCH: usize = 128;
/// A smaller link is not worth adding up.
const LEAST_LINK: f32 = 1e-3;
/// A pair with fewer links in the whole text, in either direction, is dropped.
const LEAST_KEPT: f32 = 0.08;

/// How many segments it takes to tell a translation from an unrelated text, and how many are enough.
const LEAST_TRIED: usize = 100;
const MOST_TRIED: usize = 3000;
/// A translation fits at least this many times as well as its segments in another order.
const BEYOND_CHANCE: f32 = 1.2;

/// A word of the text, as it is usually written.
#[derive(Debug, Clone, PartialEq)]
pub struct TextWord {
    pub spelling: String,
    pub count: u32,
}

/// How often two words are expected to translate each other in the text.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Link {
    /// Their places in [`AlignedText::words`].
    pub words: [u32; 2],
    /// The links that both directions agree on.
    pub agreed: f32,
    /// The mean of the two directions' links.
    pub either: f32,
}

#[derive(Debug, PartialEq)]
pub struct AlignedText {
    /// Each side's words, the most frequent first.
    pub words: [Vec<TextWord>; 2],
    pub links: Vec<Link>,
    /// For each pair of segments, the share of its words that the rest of the text accounts for.
    pub fits: Vec<f32>,
}

impl ParallelText {
    /// With `phrases`, expressions of several words count as words.
    pub fn align(&self, phrases: bool, progress: &dyn Progress) -> Result<AlignedText> {
        ensure!(
            !self.is_empty(),
            "`corpus` holds no segment that has a translation; check its files"
        );
        let (mut source, mut target) =
            parallel::join(|| Tokens::of(&self.sides[0]), || Tokens::of(&self.sides[1]));
        for (name, side) in [("source", &source), ("target", &target)] {
            ensure!(
                !lacks_spaces(side),
                "the {name} side of `corpus` has no spaces between its words; put them in with a word \
                 segmenter, such as jieba for Chinese, MeCab for Japanese, PyThaiNLP for Thai, or ICU's"
            );
        }
        let segments = usable::segments(self, [&source, &target], progress)?;
        source.keep_only(&segments);
        target.keep_only(&segments);
        self.check_related(&segments, progress)?;
        if phrases {
            phrases::join([&mut source, &mut target], &segments);
        }

        let mut aligner = Aligner::new([&source, &target], &segments);
        let found = aligner.train(progress)?;
        slips::check_fits(self, &segments, &found)?;
        let mut fits = vec![0.0; self.len()];
        segments.iter().zip(found).for_each(|(&number, fit)| fits[number as usize] = fit);
        Ok(aligner.finish(fits))
    }

    /// Fails if the segments fit their translations hardly better than they fit any others. That
    /// costs two alignments, so it is tried only where their lengths do not go together.
    fn check_related(&self, segments: &[u32], progress: &dyn Progress) -> Result<()> {
        if segments.len() < LEAST_TRIED || slips::lengths_agree(self, segments) {
            return Ok(());
        }
        let sample = Vec::from_iter(segments.iter().step_by(segments.len().div_ceil(MOST_TRIED)));
        let fit = |shift: usize| {
            let mut sides: [Segments; 2] = Default::default();
            for (&&own, &&other) in sample.iter().zip(sample.iter().cycle().skip(shift)) {
                sides[0].push(self.sides[0].get(own as usize));
                sides[1].push(self.sides[1].get(other as usize));
            }
            let (tokens, all) =
                (sides.each_ref().map(Tokens::of), Vec::from_iter(0..sample.len() as u32));
            Ok::<f32, Error>(
                Aligner::new(tokens.each_ref(), &all).train(&Muted(progress))?.iter().sum(),
            )
        };
        let (own, chance) = (fit(0)?, fit(sample.len() / 2)?);
        if own < BEYOND_CHANCE * chance {
            let message = "the two sides do not translate each other; check that they are the same text, \
                           in the same order, and begin at the same line";
            return Err(self.error_at(0, message.into()));
        }
        Ok(())
    }
}

struct Aligner<'a> {
    sides: [&'a Tokens; 2],
    segments: &'a [u32],
    table: PairTable,
    /// For each term, its share of the text, and the inverse of its count.
    terms: [Vec<[f32; 2]>; 2],
    /// There are none while only the diagonal is favoured.
    jumps: Option<[Jumps; 2]>,
}

impl<'a> Aligner<'a> {
    fn new(sides: [&'a Tokens; 2], segments: &'a [u32]) -> Self {
        let terms = sides.map(|side| {
            let of_count = |count: f32| [count / side.ids.len() as f32, (count + 1.0).recip()];
            side.terms.iter().map(|term| of_count(term.count as f32)).collect()
        });
        Self { sides, segments, table: PairTable::new(sides, segments), terms, jumps: None }
    }

    /// Gives each segment's fit.
    fn train(&mut self, progress: &dyn Progress) -> Result<Vec<f32>> {
        let task = Task::start(progress, "aligning words", (PASSES * self.segments.len()) as u64);
        let (kin, mut fits) = (Kin::new(self.sides), Vec::new());
        for pass in 1..=PASSES {
            if pass > DIAGONAL_PASSES {
                self.jumps.get_or_insert([Jumps::initial(); 2]);
            }
            let batch = |work: &mut Work, segments: &[u32]| {
                work.counts = Default::default();
                let fits: Vec<f32> = segments
                    .iter()
                    .map(|&number| self.link(number, pass == PASSES, work))
                    .collect();
                task.advance(segments.len() as u64).map(|()| (work.counts, fits))
            };
            let batches: Vec<_> = self
                .segments
                .par_chunks(BATCH)
                .map_init(Work::default, batch)
                .collect::<Result<_>>()?;
            let total = |side: usize| {
                std::array::from_fn(|jump| {
                    batches.iter().map(|own| f64::from(own.0[side][jump])).sum()
                })
            };
            self.jumps = self.jumps.map(|_| [0, 1].map(total).map(Jumps::of));
            fits = batches.into_iter().flat_map(|batch| batch.1).collect();
            if pass < PASSES {
                kin.update(&mut self.table);
            }
        }
        Ok(fits)
    }

    /// Adds the links of one pair of segments to the table, and gives its fit.
    fn link(
        &self,
        number: u32,
        is_last: bool,
        Work { lattices, places, counts }: &mut Work,
    ) -> f32 {
        let [source, target] = self.sides.map(|side| side.segment(number as usize));
        let (height, width) = (source.len(), target.len());
        // The first has a row for each source word, and the second for each target word.
        for ((lattice, words), terms) in lattices.iter_mut().zip([source, target]).zip(&self.terms)
        {
            lattice.cells.resize(height * width, 0.0);
            lattice.unlinked.clear();
            lattice.unlinked.extend(words.iter().map(|&id| terms[id as usize][0]));
        }
        places.resize(height * width, NO_SLOT);
        let [backward, forward] = lattices.each_mut();
        let rows = backward.cells.chunks_mut(width).zip(places.chunks_mut(width));
        for (&from, (cells, places)) in source.iter().zip(rows) {
            let row = self.table.row(from);
            for ((cell, place), &to) in cells.iter_mut().zip(places).zip(target) {
                (*place, *cell) = self.table.find(&row, to);
            }
        }
        for (j, (&to, cells)) in target.iter().zip(forward.cells.chunks_mut(height)).enumerate() {
            let [share, scale] = self.terms[1][to as usize];
            for ((cell, &from), row) in
                cells.iter_mut().zip(source).zip(backward.cells.chunks_mut(width))
            {
                let [own_share, own_scale] = self.terms[0][from as usize];
                *cell = (row[j] + CHANCE * share) * own_scale;
                row[j] = (row[j] + CHANCE * own_share) * scale;
            }
        }
        for (side, (lattice, width)) in lattices.iter_mut().zip([width, height]).enumerate() {
            match &self.jumps {
                Some(jumps) => lattice.by_jumps(width, &jumps[side], &mut counts[side]),
                None => lattice.along_diagonal(width),
            }
        }
        let mut explained = 0.0;
        for (i, places) in places.chunks(width).enumerate() {
            for (j, &place) in places.iter().enumerate() {
                let (backward, forward) =
                    (lattices[0].cells[i * width + j], lattices[1].cells[j * height + i]);
                let (agreed, either) = (backward * forward, (backward + forward) / 2.0);
                let link = agreed + ONE_SIDED * (either - agreed);
                if link < LEAST_LINK || place == NO_SLOT {
                    continue;
                }
                let tally = &self.table.tallies[place as usize];
                if is_last {
                    tally.add_both(agreed, either);
                    let is_word = self.sides[0].terms[source[i] as usize].is_word;
                    explained += f32::from(is_word)
                        * agreed
                        * self.table.slots[place as usize].support.min(1.0);
                } else {
                    tally.add(link);
                }
            }
        }
        explained / (height * width).isqrt() as f32
    }

    fn finish(self, fits: Vec<f32>) -> AlignedText {
        let mut words = [Vec::new(), Vec::new()];
        let places = [0, 1].map(|side| {
            let terms = &self.sides[side].terms;
            let mut order: Vec<usize> =
                (0..terms.len()).filter(|&id| terms[id].is_word && terms[id].count > 0).collect();
            order.arrange_by_key(|&id| Reverse(terms[id].count));
            order.truncate(MAX_TEXT_WORDS);
            let mut places = vec![None; terms.len()];
            for (place, id) in (0..).zip(order) {
                places[id] = Some(place);
                words[side].push(TextWord {
                    spelling: terms[id].spelling.clone(),
                    count: terms[id].count,
                });
            }
            places
        });
        let mut links = Vec::new();
        for (id, from) in (0..).zip(&places[0]) {
            for (place, to) in self.table.partners(id) {
                let (tally, pair) = (&self.table.tallies[place], from.zip(places[1][to as usize]));
                if let Some(words) = pair.filter(|_| tally.either() >= LEAST_KEPT) {
                    links.push(Link {
                        words: words.into(),
                        agreed: tally.links(),
                        either: tally.either(),
                    });
                }
            }
        }
        links.arrange_by_key(|link| link.words);
        AlignedText { words, links, fits }
    }
}

/// A thread's memory.
#[derive(Default)]
struct Work {
    lattices: [Lattice; 2],
    /// The slot of each pair of words in the segments.
    places: Vec<u32>,
    counts: [JumpCounts; 2],
}
