//! The conclusion of a run over the items that two spaces share.

use lexmap_evaluation::{Gain, ResultsFile, Scores};

use super::{Conclusion, has_failed, rerun, step};
use crate::report::text::{count, percent, points};

/// With fewer pairs for each dimension a map is still far from its best, though the curve of a
/// few held-out items may not show it.
const PAIRS_PER_DIMENSION: usize = 10;
/// A doubling of the pairs that gains less is not worth its cost.
const SMALL_GAIN: f64 = 0.01;

pub(super) fn conclude(record: &ResultsFile) -> Conclusion {
    let scores = record.test.as_ref().or(record.dev.as_ref());
    let measured = scores.and_then(|scores| {
        let k = scores.overlap_cutoff()?;
        Some((scores, k, (*scores.overlap_gain_at.get(&k)?)?))
    });
    let Some((scores, k, Gain { interval: [low, high], .. })) = measured else {
        return Conclusion::new(
            "Too few items were held out, so the map was not scored.",
            "It may do worse than the source space alone.",
            rerun("To hold some out", "dictionary.split.test=0.2"),
        );
    };
    let (mapped, unmapped) = (scores.neighbor_overlap_at[&k], scores.source_overlap_at[&k]);
    let verdict = match () {
        () if low > 0.0 => "The map helps",
        () if high < 0.0 => "The map does harm",
        () if mapped < unmapped => "The map may do harm",
        () => "The map may not help",
    };
    let quality = format!(
        "{verdict}: a search finds {} of an item's true neighbours (overlap@{k}), against {} with no \
         map, a gain of {} to {} points.",
        percent(mapped),
        percent(unmapped),
        points(low),
        points(high),
    );
    if has_failed(record) {
        let trust = "That is hardly more than chance, so the alignment has probably failed.";
        return Conclusion::new(quality, trust, rerun("When the items are paired rightly", ""))
            .bad();
    }
    let advice = more_pairs(record, scores);
    if low > 0.0 {
        let apply = step("To map the other vectors", "lexmap apply . INPUT OUTPUT --keep-target");
        return Conclusion::new(quality, advice, apply);
    }
    let trust = format!("Stay with the source space for now. {advice}");
    Conclusion::new(quality, trust.trim_end(), rerun("When both files have more items", "")).bad()
}

/// Whether more pairs would pay. It never says no on evidence that could not have shown a gain.
pub(in crate::report) fn more_pairs(record: &ResultsFile, scores: &Scores) -> String {
    let pairs = record.train.as_ref().map_or(0, |train| train.pairs);
    let last = scores.learning_curve.last().zip(scores.overlap_cutoff());
    let gain = last.and_then(|(point, k)| *point.gain_at.get(&k)?);
    let doubling = gain.map_or(String::new(), |Gain { interval: [low, high], .. }| {
        format!("the last doubling gained {} to {} points", points(low), points(high))
    });
    let dimension = record.source.dimension;
    match gain.map(|gain| gain.interval) {
        Some([low, _]) if low >= SMALL_GAIN => format!("More pairs will pay: {doubling}."),
        _ if pairs < PAIRS_PER_DIMENSION * dimension => format!(
            "More pairs will probably pay, since {} are few for {} dimensions.",
            count(pairs),
            count(dimension)
        ),
        Some([_, high]) if high < SMALL_GAIN => format!("More pairs will add little: {doubling}."),
        Some(_) => format!("More pairs may still pay: {doubling}."),
        None => String::new(),
    }
}
