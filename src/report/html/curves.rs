//! The curves that a run has only under some settings.

use lexmap_core::error::Result;
use lexmap_evaluation::{CurvePoint, ResultsFile, Scores, Trial, Tuning};
use lexmap_learn::training::SelfLearningLog;
use serde_json::Value;

use super::axis::ChartAxis;
use super::comparison::{ComparedRun, Comparisons};
use super::numbers::percent;
use super::panel::Panel;
use super::plot::{Ink, Mark, Plot, Point};
use crate::report::text;

pub(super) fn calibration(record: &ResultsFile) -> Result<Option<Panel>> {
    let Some(scores) = record.test.as_ref().and_then(|test| test.confidence.as_ref()) else {
        return Ok(None);
    };
    let whole = |title| ChartAxis::percent(title, [0.0, 1.0]);
    let mut plot = Plot::new(whole("confidence"), whole("P@1"));
    plot.legend = vec![(Ink::Orange, "test words".into()), (Ink::Muted, "ideal".into())];
    plot.add(Ink::Muted, Mark::Thread((0.0, 0.0), (1.0, 1.0)));
    let points: Vec<Point> = scores.bins.iter().map(|b| (b.confidence, b.precision)).collect();
    plot.add(Ink::Orange, Mark::Line(points.clone()));
    let most = scores.bins.iter().map(|bin| bin.words).max().unwrap_or(1) as f64;
    for (bin, point) in scores.bins.iter().zip(points) {
        plot.add(Ink::Orange, Mark::Dot(point, 2.5 + 6.5 * (bin.words as f64 / most).sqrt()));
    }
    let note = format!(
        "Larger dots hold more words. The expected calibration error is {}.",
        percent(Some(scores.expected_calibration_error))
    );
    Panel::new("calibration", "Calibration", &note, &plot).map(Some)
}

/// Overlap at the largest cut-off that has a value, against the number of training pairs.
pub(super) fn learning(scores: &Scores, advice: &str) -> Result<Option<Panel>> {
    let Some(k) = scores.overlap_cutoff() else { return Ok(None) };
    let figures = |point: &CurvePoint| {
        let place = (point.pairs as f64, (*point.neighbor_overlap_at.get(&k)?)?);
        Some((place, (*point.neighbor_overlap_interval_at.get(&k)?)?))
    };
    let (points, intervals): (Vec<Point>, Vec<[f64; 2]>) =
        scores.learning_curve.iter().filter_map(figures).unzip();
    let unmapped = scores.source_overlap_at[&k].unwrap_or_default();
    let flat: Vec<Point> = points.iter().map(|point| (point.0, unmapped)).collect();
    let ends = intervals.iter().flatten().copied().chain([unmapped]);
    let pairs = ChartAxis::doubling("training pairs", points.iter().map(|point| point.0).collect());
    let mut plot = Plot::new(pairs, ChartAxis::percent(&format!("overlap@{k}"), ends));
    for (&(x, _), [low, high]) in points.iter().zip(intervals) {
        plot.add(Ink::Blue, Mark::Thread((x, low), (x, high)));
    }
    plot.series(Ink::Blue, "mapped vectors, with 95% intervals", &points);
    plot.series(Ink::Muted, "the source space, with no map", &flat);
    Panel::new("learning-curve", "Learning curve", advice, &plot).map(Some)
}

pub(super) fn training(record: &ResultsFile, names: [&str; 2]) -> Result<Vec<Panel>> {
    let fit = &record.fit;
    let kept = [&record.source, &record.target]
        .map(|space| space.explained_variance.as_deref().unwrap_or_default());
    let explained = [&fit.explained_variance[..], &fit.explained_target_variance];
    let panels = [
        record.tuning.as_ref().and_then(tuning),
        record.self_learning.as_ref().and_then(self_learning),
        loss(&fit.loss),
        correlations(&fit.correlations),
        variance("explained-variance", "Variance explained by the map", explained, names),
        variance("pca-variance", "Variance kept by PCA", kept, names),
    ];
    panels.into_iter().flatten().collect()
}

fn tuning(tuning: &Tuning) -> Option<Result<Panel>> {
    let mut keys: Vec<String> = Vec::new();
    for key in tuning.trials.iter().flat_map(|trial| trial.settings.keys()) {
        if !keys.contains(key) {
            keys.push(key.clone());
        }
    }
    let entry = |trial: &Trial| {
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
        let value = |key| trial.settings.get(key).map(text).unwrap_or_default();
        Some(ComparedRun {
            values: keys.iter().map(value).collect(),
            mean: trial.score?,
            spread: None,
        })
    };
    let entries = tuning.trials.iter().filter_map(entry).collect();
    let plot = Comparisons { keys: &keys, metric: &tuning.metric, entries }.plot()?;
    let note = format!("Scored on {}, never on the test words.", tuning.scored_on);
    Some(Panel::new("tuning", "Tuning", &note, &plot))
}

fn self_learning(log: &SelfLearningLog) -> Option<Result<Panel>> {
    let (first, last) = (log.rounds.first()?, log.rounds.last()?);
    let cosines = numbered(log.rounds.iter().map(|round| round.mean_cosine));
    let mutual = numbered(log.rounds.iter().map(|round| round.mutual_share));
    let values = cosines.iter().chain(&mutual).map(|point| point.1);
    let mut plot =
        Plot::new(ChartAxis::counting("round", cosines.len()), ChartAxis::linear("", values));
    plot.series(Ink::Blue, "mean cosine of the matches", &cosines);
    plot.series(Ink::Orange, "share that are mutual", &mutual);
    let [first, last] = [first.pairs, last.pairs].map(text::count);
    let verdict = if log.probably_failed { " It has probably failed." } else { "" };
    let note = format!("{first} pairs in the first round and {last} in the last.{verdict}");
    Some(Panel::new("self-learning", "Self-learning", &note, &plot))
}

fn loss(losses: &[f64]) -> Option<Result<Panel>> {
    let plot = curve("epoch or step", ChartAxis::fitting("loss", losses.iter().copied()), losses)?;
    Some(Panel::new("loss", "Loss", "On the training pairs.", &plot))
}

fn correlations(values: &[f64]) -> Option<Result<Panel>> {
    let plot = curve("component", ChartAxis::linear("correlation", [0.0, 1.0]), values)?;
    let note = "How well the two sides of the training pairs agree along each shared direction.";
    Some(Panel::new("correlations", "Canonical correlations", note, &plot))
}

fn variance(id: &str, title: &str, shares: [&[f64]; 2], names: [&str; 2]) -> Option<Result<Panel>> {
    let components = Some(shares[0].len().max(shares[1].len())).filter(|&count| count > 0)?;
    let explained = ChartAxis::percent("variance", [0.0, 1.0]);
    let mut plot = Plot::new(ChartAxis::counting("components", components), explained);
    for ((shares, name), ink) in shares.into_iter().zip(names).zip(Ink::SERIES) {
        let totals = shares.iter().scan(0.0, |total, share| {
            *total += share;
            Some(*total)
        });
        plot.series(ink, name, &numbered(totals));
    }
    Some(Panel::new(id, title, "Summed over the leading components.", &plot))
}

fn curve(along: &str, axis: ChartAxis, values: &[f64]) -> Option<Plot> {
    let mut plot = Plot::new(ChartAxis::counting(along, values.len()), axis);
    plot.series(Ink::Blue, "", &numbered(values.iter().copied()));
    (!values.is_empty()).then_some(plot)
}

fn numbered(values: impl Iterator<Item = f64>) -> Vec<Point> {
    (1..).map(f64::from).zip(values).collect()
}
