//! What the lemma tables say about a pair: its grammar, and whether its two words go together.

use lexmap_core::grammar::Lexeme;
use lexmap_learn::glossary::Known;
use lexmap_learn::space::{Headwords, WordId};

use crate::proposal::Proposal;

/// About this share of wrong candidates has another part of speech than their word.
const WRONG_MISMATCHES: f32 = 0.35;
/// Before any seed has been seen, one right pair in this many is taken to have another.
const RIGHT_PAIRS: f32 = 20.0;

/// The readings of the two lemmas that agree best, and how far apart their parts of speech are.
pub(crate) fn readings<'a>(
    sides: &'a [Headwords; 2],
    lemmas: [&WordId; 2],
) -> ([Option<&'a Lexeme>; 2], Option<f32>) {
    let [sources, targets] = [0, 1].map(|side| sides[side].lexemes(lemmas[side]));
    let pairs =
        sources.iter().flat_map(|source| targets.iter().map(move |target| [source, target]));
    let rated = pairs.filter_map(|pair| {
        Some((pair, pair[0].pos?.distance(pair[1].pos?), pair[0].pos != pair[1].pos))
    });
    match rated.min_by(|a, b| a.1.total_cmp(&b.1).then(a.2.cmp(&b.2))) {
        Some((pair, distance, _)) => (pair.map(Some), Some(distance)),
        None => ([sources.first(), targets.first()], None),
    }
}

/// The factor by which a mismatch lowers a candidate's odds. Tables that lack many readings make the
/// seeds mismatch too, and then count for less.
pub(crate) fn mismatch_factor(sides: &[Headwords; 2], known: &Known) -> f32 {
    let (mut pairs, mut mismatches) = (RIGHT_PAIRS, 1.0);
    for pair in
        known.entries().iter().flatten().filter(|_| sides.iter().all(Headwords::has_grammar))
    {
        let lemmas = [0, 1].map(|side| sides[side].lemma(&pair.ids[side]));
        if let Some(distance) = readings(sides, lemmas.each_ref()).1 {
            pairs += 1.0;
            mismatches += distance.floor();
        }
    }
    (mismatches / pairs / WRONG_MISMATCHES).clamp(0.1, 1.0)
}

/// Lets each mismatch count against its candidate, and for the others. Says whether there was any.
pub(crate) fn weigh(
    sides: &[Headwords; 2],
    lemma: &WordId,
    factor: f32,
    proposals: &mut [Proposal],
) -> bool {
    let of = |proposal: &Proposal| {
        readings(sides, [lemma, &proposal.id]).1.map_or(1.0, |distance| factor.powf(distance))
    };
    let factors: Vec<f32> = proposals.iter().map(of).collect();
    let chances = || proposals.iter().map(|proposal| proposal.confidence.unwrap_or(0.0));
    // The chances of synonyms add up to more than one.
    let total = chances().sum::<f32>().max(1.0);
    let lost: f32 =
        chances().zip(&factors).map(|(chance, factor)| chance * (1.0 - factor) / total).sum();
    for (proposal, factor) in proposals.iter_mut().zip(&factors) {
        // Sharing out the loss cannot make a candidate surer than it would be with no rival at all.
        proposal.confidence = proposal.confidence.map(|chance| {
            let odds = chance / (1.0 - chance).max(1e-4) * factor / (1.0 - lost).max(0.25);
            (odds / (1.0 + odds)).min(0.9999)
        });
        proposal.handicap = -0.04 * factor.ln();
    }
    factors.iter().any(|&factor| factor < 1.0)
}
