//! What speaks for a pair apart from its own links: those of related words, and spelling.
//!
//! Words that begin or end alike are often forms of one word, whichever way a language inflects.

use hashbrown::HashMap;
use lexmap_core::parallel;
use rayon::prelude::*;

use crate::table::{PairTable, Slot};
use crate::tokens::{Term, Tokens};

/// Fewer links of a pair tell its relatives nothing.
const LEAST_LINKS: f32 = 0.05;
const SHARED_LETTERS: usize = 4;
/// The same spelling is worth this many links.
const SPELLING: f32 = 2.0;

/// The terms of one side, grouped by their first or their last letters.
struct Families {
    of_term: Vec<u32>,
    members: Vec<Vec<u32>>,
    /// For each term, the inverse of how often its relatives occur.
    scales: Vec<f32>,
}

impl Families {
    fn new(terms: &[Term], by_ending: bool) -> Self {
        let (mut numbers, mut members, mut of_term) =
            (HashMap::new(), Vec::<Vec<u32>>::new(), Vec::new());
        for (id, term) in (0..).zip(terms) {
            let mut letters: Vec<char> = term.spelling.to_lowercase().chars().collect();
            if by_ending {
                letters.reverse();
            }
            // Numbers that share digits share nothing else.
            if letters.iter().all(|letter| !letter.is_numeric()) {
                letters.truncate(SHARED_LETTERS);
            }
            let family = *numbers.entry(letters).or_insert(members.len());
            members.resize_with(members.len().max(family + 1), Vec::new);
            members[family].push(id);
            of_term.push(family as u32);
        }
        let totals: Vec<u32> = members
            .iter()
            .map(|own| own.iter().map(|&id| terms[id as usize].count).sum())
            .collect();
        let scale = |(term, &family): (&Term, &u32)| {
            ((totals[family as usize] - term.count) as f32 + 1.0).recip()
        };
        Self { scales: terms.iter().zip(&of_term).map(scale).collect(), of_term, members }
    }
}

pub(crate) struct Kin {
    /// By side, and then by beginning and by ending.
    families: [[Families; 2]; 2],
    /// For each term, the hashed pairs of letters in its Latin transcription.
    letters: [Vec<u128>; 2],
}

impl Kin {
    pub fn new(sides: [&Tokens; 2]) -> Self {
        let letters = |term: &Term| {
            let latin = format!(" {} ", any_ascii::any_ascii(&term.spelling).to_lowercase());
            let bit = |two: &[u8]| {
                1 << ((u32::from(two[0]) << 8 | u32::from(two[1])).wrapping_mul(0x9E37_79B1) >> 25)
            };
            let is_telling = latin.len() > 5 || !term.spelling.contains(char::is_alphabetic);
            latin
                .as_bytes()
                .windows(2)
                .filter(|_| is_telling)
                .fold(0_u128, |bits, two| bits | bit(two))
        };
        Self {
            families: sides
                .map(|side| [false, true].map(|by_ending| Families::new(&side.terms, by_ending))),
            letters: sides
                .map(|side| parallel::map(side.terms.len(), |id| letters(&side.terms[id]))),
        }
    }

    /// From 0 to 1, where names, numbers and loans are near 1.
    fn likeness(&self, source: u32, target: u32) -> f32 {
        let (a, b) = (self.letters[0][source as usize], self.letters[1][target as usize]);
        let dice =
            2.0 * (a & b).count_ones() as f32 / (a.count_ones() + b.count_ones()).max(1) as f32;
        (2.0 * dice - 1.0).max(0.0)
    }

    /// Turns the links of the last pass into the supports of the next, and clears them.
    ///
    /// Half of a pair's largest link is left out. Otherwise a rare word would collect whatever stands beside
    /// it, and then cite itself as the proof.
    pub fn update(&self, table: &mut PairTable) {
        let sources = self.letters[0].len() as u32;
        let linked = |source| {
            let links = table
                .partners(source)
                .map(|(place, target)| (target, table.tallies[place].links()));
            links.filter(|link| link.1 >= LEAST_LINKS).collect()
        };
        let links: Vec<Vec<(u32, f32)>> = parallel::map(sources as usize, |id| linked(id as u32));
        let of_family = |members: &Vec<u32>| {
            let mut sums = HashMap::<u32, f32>::new();
            for &(target, count) in
                members.iter().filter(|_| members.len() > 1).flat_map(|&id| &links[id as usize])
            {
                *sums.entry(target).or_default() += count;
            }
            sums
        };
        let by_source = self.families[0].each_ref().map(|families| {
            parallel::map::<_, Vec<_>>(families.members.len(), |n| of_family(&families.members[n]))
        });

        let scratch =
            || self.families[1].each_ref().map(|families| vec![0.0; families.members.len()]);
        table.rows_mut().into_par_iter().zip(&links).enumerate().for_each_init(
            scratch,
            |by_target, (source, ((slots, tallies), own))| {
                for (sums, families) in by_target.iter_mut().zip(&self.families[1]) {
                    own.iter().for_each(|&(target, count)| {
                        sums[families.of_term[target as usize] as usize] += count
                    });
                }
                let fellows = [0, 1]
                    .map(|end| &by_source[end][self.families[0][end].of_term[source] as usize]);
                for (Slot { target, support }, tally) in
                    slots.iter_mut().zip(tallies).filter(|(slot, _)| slot.is_used())
                {
                    let (tally, id) = (std::mem::take(tally), *target as usize);
                    let (count, mut share) = (tally.links(), 0.0);
                    let counted = if count >= LEAST_LINKS { count } else { 0.0 };
                    for end in 0..2 {
                        let [of_source, of_target] = [0, 1].map(|side| &self.families[side][end]);
                        share +=
                            fellows[end].get(target).map_or(0.0, |sum| (sum - counted).max(0.0))
                                * of_source.scales[source];
                        share += (by_target[end][of_target.of_term[id] as usize] - counted)
                            .max(0.0)
                            * of_target.scales[id];
                    }
                    *support = count - tally.largest() / 2.0
                        + share
                        + SPELLING * self.likeness(source as u32, *target);
                }
                for (sums, families) in by_target.iter_mut().zip(&self.families[1]) {
                    own.iter().for_each(|&(target, _)| {
                        sums[families.of_term[target as usize] as usize] = 0.0
                    });
                }
            },
        );
    }
}
