//! Finding the expressions that are translated as a whole, such as `otra vez`.

use hashbrown::HashMap;
use lexmap_core::sorting::Arrange;
use rayon::prelude::*;

use crate::table::each_partner;
use crate::tokens::{Term, Tokens};

/// Each round joins two terms, so the second makes expressions of three or four words.
const ROUNDS: usize = 2;
const LEAST_COUNT: usize = 4;
/// An expression goes with one term of the other side at least this closely, by Dice's coefficient.
const LEAST_CLOSENESS: f32 = 0.3;
/// It does so this many times as closely as either of its parts, which `the house` does not.
const LEAD: f32 = 1.3;
/// Two words that go together this closely are one expression whatever they translate.
const FIXED: f32 = 0.6;

/// A word with this share of the text is an article or the like, in which no expression ends.
const SMALL_WORD: f32 = 0.008;

pub(crate) fn join([source, target]: [&mut Tokens; 2], segments: &[u32]) {
    for _ in 0..ROUNDS {
        let found = [expressions(source, target, segments), expressions(target, source, segments)];
        for (side, found) in [&mut *source, &mut *target].into_iter().zip(found) {
            let mut ids = HashMap::new();
            for (pair, closeness) in found {
                ids.insert(pair, (side.terms.len() as u32, closeness));
                let spelling = pair.map(|id| side.terms[id as usize].spelling.as_str()).join(" ");
                side.terms.push(Term { spelling, count: 0, is_word: true });
            }
            let at = |rest: &[u32]| rest.first_chunk().and_then(|pair: &[u32; 2]| ids.get(pair));
            side.rewrite(|rest, out| {
                // Of two that overlap, the closer wins.
                let joined =
                    at(rest).filter(|own| at(&rest[1..]).is_none_or(|next| next.1 <= own.1));
                out.push(joined.map_or(rest[0], |joined| joined.0));
                1 + usize::from(joined.is_some())
            });
        }
    }
}

/// The neighbouring terms of `own` that make an expression, each with its closeness.
fn expressions(own: &Tokens, other: &Tokens, segments: &[u32]) -> Vec<([u32; 2], f32)> {
    let [occurrences, others] = [own, other].map(|side| side.occurrences(segments));
    let is_word = |id: u32| {
        own.terms[id as usize].is_word
            && !own.terms[id as usize].spelling.contains(char::is_numeric)
    };
    let is_small =
        |id: u32| own.terms[id as usize].count as f32 > SMALL_WORD * own.ids.len() as f32;
    let dice = |together: usize, a: usize, b: usize| 2.0 * together as f32 / (a + b) as f32;
    let of_first = |scratch: &mut Vec<[u32; 2]>, (first, places): (usize, &Vec<u32>)| {
        let (first, mut followers) = (first as u32, HashMap::<u32, Vec<u32>>::new());
        for &number in places.iter().filter(|_| is_word(first)) {
            for pair in own
                .segment(number as usize)
                .windows(2)
                .filter(|pair| pair[0] == first && is_word(pair[1]) && !is_small(pair[1]))
            {
                let found = followers.entry(pair[1]).or_default();
                found.extend((found.last() != Some(&number)).then_some(number));
            }
        }
        let mut found = Vec::new();
        for (second, together) in
            followers.into_iter().filter(|follower| follower.1.len() >= LEAST_COUNT)
        {
            let mut best = (0.0, 0);
            each_partner(&together, other, scratch, |id, count| {
                let closeness = dice(count as usize, together.len(), others[id as usize].len());
                if count as usize >= LEAST_COUNT
                    && other.terms[id as usize].is_word
                    && closeness > best.0
                {
                    best = (closeness, id as usize);
                }
            });
            let parts = [places, &occurrences[second as usize]];
            let alone = |part: &&Vec<u32>| {
                let [short, long] = if part.len() < others[best.1].len() {
                    [*part, &others[best.1]]
                } else {
                    [&others[best.1], *part]
                };
                dice(
                    short.iter().filter(|number| long.binary_search(number).is_ok()).count(),
                    short.len(),
                    long.len(),
                )
            };
            let is_fixed = dice(together.len(), parts[0].len(), parts[1].len()) >= FIXED;
            let lead = if is_small(first) { LEAD * LEAD } else { LEAD };
            if best.0 >= LEAST_CLOSENESS
                && (is_fixed || parts.iter().all(|part| lead * alone(part) <= best.0))
            {
                found.push(([first, second], best.0));
            }
        }
        found.arrange_by_key(|expression| expression.0);
        found
    };
    let found =
        occurrences.par_iter().enumerate().map_init(|| vec![[0; 2]; other.terms.len()], of_first);
    found.flatten_iter().collect()
}
