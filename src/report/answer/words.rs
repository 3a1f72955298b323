//! The conclusion of a run that translates words.

use lexmap_evaluation::{Cut, ResultsFile, Scores};

use super::{Conclusion, NextStep, has_failed, rerun, step};
use crate::report::text::{count, percent, threshold};

/// A cut that keeps fewer words has no precision worth quoting.
const FEWEST_KEPT: usize = 10;
/// An interval this wide leaves open whether a run is good or poor.
const WIDE: f64 = 0.3;
/// A cut that misses its aim by more has not merely been unlucky.
const SHORTFALL: f64 = 0.1;
/// Below this coverage, the precision alone would mislead.
const MOST_WORDS: f64 = 0.9;
const CAUTIOUS: &str =
    "With so few seeds, confidence is a cautious guess until a speaker has judged a sample.";

pub(super) fn conclude(record: &ResultsFile) -> Conclusion {
    let parts = [("test", &record.test), ("dev", &record.dev)];
    let scored = parts.into_iter().find_map(|(name, scores)| Some((name, scores.as_ref()?)));
    let quality = match scored {
        Some((name, scores)) => tested(name, scores),
        None => untested(record),
    };
    if record.recipe.is_none() {
        let trust = "These are another system's translations, scored as a run's are.";
        let next = step("To test it against a run", "lexmap compare . OTHER_RUN");
        return Conclusion::new(quality, trust, next);
    }
    if has_failed(record) {
        let trust = "The alignment has probably failed, so do not use its translations.";
        let next = rerun("When you have mended what the warning names", "");
        return Conclusion::new(quality, trust, next).bad();
    }
    let Some((_, scores)) = scored else {
        return match held_out(record) {
            Some(_) => {
                let trust = "Words that are rarer than the seeds will fare worse.";
                Conclusion::new(quality, trust, book(0.8))
            }
            None if record.calibration.is_some() => Conclusion::new(quality, CAUTIOUS, review()),
            None => Conclusion::new(quality, "Trust nothing before a sample is judged.", review()),
        };
    };
    if scores.covered == 0 {
        let trust = "Check the dictionary's languages and spelling, and `max_words`.";
        return Conclusion::new(quality, trust, rerun("When you have mended that", "")).bad();
    }
    let interval = scores.precision_interval_at.values().next().copied().flatten();
    if interval.is_some_and(|[low, high]| high - low > WIDE) {
        let trust = "That is too few words to tell a good run from a poor one.";
        return Conclusion::new(quality, trust, review());
    }
    let (trust, next) = match &scores.confidence {
        Some(_) if record.calibration.as_ref().is_some_and(|basis| basis.words == 0) => {
            (CAUTIOUS.to_owned(), review())
        }
        Some(confidence) => by_confidence(&confidence.cuts, scores.covered),
        None => (
            "The run has no confidence, so it cannot say which translations those are.".to_owned(),
            rerun("To give each one a confidence", "confidence=true"),
        ),
    };
    Conclusion::new(quality, trust, next)
}

fn tested(name: &str, scores: &Scores) -> String {
    let Some((&k, &Some(precision))) = scores.precision_at.first_key_value() else {
        return format!("No {name} word has vectors on both sides, so nothing was measured.");
    };
    let right = match k {
        1 => "The first translation is right".to_owned(),
        k => format!("One of the first {k} translations is right"),
    };
    let ends = scores.precision_interval_at.get(&k).copied().flatten();
    let interval = ends.map_or(String::new(), |ends| {
        format!(" (95% interval {})", ends.map(|end| percent(Some(end))).join(" to "))
    });
    let others = match scores.coverage < MOST_WORDS {
        true => format!(", and {} more could not be scored", count(scores.words - scores.covered)),
        false => String::new(),
    };
    let words = if scores.covered == 1 { "word" } else { "words" };
    let (precision, covered) = (percent(Some(precision)), count(scores.covered));
    format!("{right} for {precision} of {covered} {name} {words}{interval}{others}.")
}

fn untested(record: &ResultsFile) -> String {
    match held_out(record) {
        Some(precision) => format!(
            "The first translation is right for {} of the seed words that were held out.",
            percent(Some(precision))
        ),
        None => "There are no test words, so nothing was measured.".to_owned(),
    }
}

/// The P@1 of the run's ranking on seed words that its map had not seen.
fn held_out(record: &ResultsFile) -> Option<f64> {
    let reranks = record.recipe.as_ref().is_some_and(|recipe| recipe.reranks());
    let calibrated =
        record.calibration.as_ref().and_then(|calibration| calibration.precision(reranks));
    calibrated.or_else(|| record.auto.as_ref()?.held_out.last()?.precision)
}

/// Speaks of the strictest cut that keeps enough words.
fn by_confidence(cuts: &[Cut], covered: usize) -> (String, NextStep) {
    let Some(cut) = cuts.iter().rfind(|cut| cut.kept >= FEWEST_KEPT) else {
        let trust = "Hardly any are sure enough for 80% precision, so take them as suggestions.";
        return (trust.to_owned(), review());
    };
    let is_short = cut.precision.is_some_and(|got| got < cut.wanted_precision - SHORTFALL);
    let lowest = threshold(cut.confidence);
    let wanted = 100.0 * cut.wanted_precision;
    if cut.kept == covered && !is_short {
        let trust = format!(
            "For {wanted:.0}% precision none need be dropped: the cut is a confidence of {lowest}."
        );
        return (trust, book(cut.wanted_precision));
    }
    let trust = format!(
        "The cut for {wanted:.0}% precision is a confidence of {lowest}, which keeps {} of the words, {} {} of \
         those are right.",
        percent(Some(cut.coverage)),
        if is_short { "but only" } else { "and" },
        percent(cut.precision),
    );
    (trust, if is_short { review() } else { book(cut.wanted_precision) })
}

fn book(precision: f64) -> NextStep {
    step(
        "To make a dictionary of the commonest words",
        format!("lexmap induce . --entries --words 2000 --precision {precision} -o book.xlsx"),
    )
}

fn review() -> NextStep {
    step("To have a speaker judge a sample", "lexmap review . --words 2000 -n 100 -o round-1.html")
}
