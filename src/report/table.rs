//! A run's results as text for a terminal.

use std::io::{self, Write};

use lexmap_evaluation::{ConfidenceScores, ResultsFile, Scores, TextSummary, Tuning};
use serde_json::Value;

use super::answer::Conclusion;
use super::text::{columns, count, decimal, percent, row, threshold};

/// results.json and the report have all the groups.
const SHOWN_GROUPS: usize = 20;

pub(crate) fn write(record: &ResultsFile, out: &mut dyn Write) -> io::Result<()> {
    if record.shared {
        columns(out, 2, &facts(record))?;
        super::item_table::write(record, out)?;
    } else {
        write_words(record, out)?;
    }
    let Conclusion { quality, trust, .. } = Conclusion::of_run(record);
    writeln!(out, "\n{quality}\n{trust}\n\n{}", record.signature)
}

fn write_words(record: &ResultsFile, out: &mut dyn Write) -> io::Result<()> {
    // Another system's predictions have no spaces to describe.
    if record.source.words > 0 {
        columns(out, 2, &facts(record))?;
        let pairs = pairs(record);
        if pairs.len() > 1 {
            writeln!(out)?;
            columns(out, 1, &pairs)?;
        }
    }
    let held_out = [("Test", &record.test), ("Dev", &record.dev)];
    match held_out.iter().find_map(|(name, scores)| Some((name, scores.as_ref()?))) {
        Some((name, scores)) => write_scores(name, scores, out),
        None => writeln!(out, "\nFor test scores, give `dictionary.test` or `split`."),
    }
}

/// What was read, chosen and fitted.
fn facts(record: &ResultsFile) -> Vec<Vec<String>> {
    let mut facts = Vec::new();
    let mut add = |name: &str, text: String| facts.push(vec![name.to_owned(), text]);
    let kept = |shares: &[f64]| percent(Some(shares.iter().sum()));
    if let Some(TextSummary { segments, tokens: [source, target], .. }) = record.corpus {
        add(
            "Text",
            format!(
                "{} pairs of segments, with {} and {} words",
                count(segments),
                count(source),
                count(target)
            ),
        );
    }
    for (name, space) in [("Source", &record.source), ("Target", &record.target)] {
        let pca = space.explained_variance.as_ref().map_or(String::new(), |shares| {
            format!("; PCA keeps {}, with {} of the variance", shares.len(), kept(shares))
        });
        let rows = if record.shared { "items" } else { "words" };
        let taken =
            record.inputs.get(&name.to_lowercase()).and_then(|input| input.columns.as_ref());
        let taken = taken.map_or(String::new(), |columns| format!("; {columns}"));
        let vectors =
            match record.corpus.is_some() && !record.inputs.contains_key(&name.to_lowercase()) {
                true => "with vectors from the text".to_owned(),
                false => format!("{} dimensions{taken}{pca}", space.dimension),
            };
        add(name, format!("{} {rows}, {vectors}", count(space.words)));
    }
    if let Some(recipe) = &record.recipe {
        add("Method", recipe.summary());
    }
    for (place, start) in record.bootstrap.iter().enumerate() {
        let (kind, pairs) = (format!("{:?}", start.kind).to_lowercase(), count(start.pairs));
        let chosen = if start.chosen { " (chosen)" } else { "" };
        let text = format!("{kind}: {pairs} pairs, agreement {:.2}{chosen}", start.agreement);
        add(if place == 0 { "Starts" } else { "" }, text);
    }
    if let Some(choice) = &record.auto {
        add("Auto", format!("chose {}", choice.summary));
        choice.reasons.iter().for_each(|reason| add("", reason.clone()));
    }
    if let Some(tuning) = &record.tuning {
        tuned(tuning).into_iter().zip(["Tuning", ""]).for_each(|(text, name)| add(name, text));
    }
    if let Some(log) = &record.self_learning
        && let Some(last) = log.rounds.last()
    {
        let verdict = if log.probably_failed { "; it probably failed" } else { "" };
        let (rounds, pairs) = (log.rounds.len(), count(last.pairs));
        add("Self-learning", format!("{pairs} pairs after round {rounds}{verdict}"));
    }
    let fit = &record.fit;
    let explained = |side, shares: &[f64]| {
        (!shares.is_empty()).then(|| format!("{} of {side} variance explained", kept(shares)))
    };
    let converged = |yes| if yes { "converged" } else { "not converged" }.to_owned();
    let parts = [
        fit.components.map(|components| format!("{components} components")),
        explained("source", &fit.explained_variance),
        explained("target", &fit.explained_target_variance),
        fit.sparsity.map(|share| format!("sparsity {} (weights at zero)", percent(Some(share)))),
        fit.loss.last().map(|loss| format!("loss {loss:.4} after {} passes", fit.loss.len())),
        fit.converged.map(converged),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if !parts.is_empty() {
        add("Fit", parts.join(", "));
    }
    facts
}

fn tuned(tuning: &Tuning) -> [String; 2] {
    let setting =
        |(key, value): (&String, &Value)| format!("{key} = {}", value.to_string().replace('"', ""));
    let best: Vec<String> = tuning.best.iter().map(setting).collect();
    let score = decimal(tuning.trials.iter().filter_map(|trial| trial.score).reduce(f64::max), 4);
    let Tuning { metric, scored_on, .. } = tuning;
    let (trials, words) = (tuning.trials.len(), count(tuning.words));
    let how = format!("best of {trials} trials: {metric} {score} on {scored_on} ({words} words)");
    [best.join(", "), how]
}

/// What each part of the dictionary lost, and how near the map comes on the rest.
fn pairs(record: &ResultsFile) -> Vec<Vec<String>> {
    let fit = |scores: &Option<Scores>| scores.as_ref().map(|scores| (scores.r2, scores.rmse));
    let parts = [
        ("train", record.train.as_ref().map(|train| (train.fit.r2, train.fit.rmse))),
        ("dev", fit(&record.dev)),
        ("test", fit(&record.test)),
    ];
    let mut rows =
        vec![row(["", "pairs", "usable", "no source vector", "no target vector", "r²", "RMSE"])];
    for (name, fit) in parts {
        let counts = record.pairs.get(name);
        if counts.is_some() || (fit.is_some() && record.corpus.is_none()) {
            let counts = counts.map(|c| [c.pairs, c.usable, c.missing_source, c.missing_target]);
            let (r2, rmse) = fit.unwrap_or_default();
            let mut cells = row([name]);
            cells.extend(counts.map_or(row(["-"; 4]), |counts| counts.map(count).into()));
            cells.extend([decimal(r2, 4), decimal(rmse, 5)]);
            rows.push(cells);
        }
    }
    rows
}

fn write_scores(name: &str, scores: &Scores, out: &mut dyn Write) -> io::Result<()> {
    let (words, covered) = (count(scores.words), count(scores.covered));
    let subwords = match scores.covered_by_subwords {
        0 => String::new(),
        words => format!(", {} of them by subwords", count(words)),
    };
    writeln!(out, "\n{name}: {words} words, {covered} covered{subwords}\n")?;

    let line = |first: [&str; 2], rest: Vec<String>| [row(first), rest].concat();
    let cutoffs = |name: &str| scores.precision_at.keys().map(|k| format!("{name}@{k}")).collect();
    let precisions = scores.precision_at.values().copied().map(percent).collect();
    let mut rows = vec![
        line(["threshold", "coverage"], cutoffs("P")),
        line(["none", &percent(Some(scores.coverage))], precisions),
    ];
    for kept in &scores.thresholds {
        let precisions = kept.precision_at.values().copied().map(percent).collect();
        let threshold = format!("{:?}", kept.threshold);
        rows.push(line([&threshold, &percent(Some(kept.coverage))], precisions));
    }
    columns(out, 1, &rows)?;

    let mut rows = vec![row(["", "score", "95% interval"])];
    let mut add = |name: String, value, interval: Option<&Option<[f64; 2]>>, show: Show| {
        let ends = interval.copied().flatten().map(|ends| ends.map(|end| show(Some(end))));
        rows.push(vec![name, show(value), ends.map_or("-".to_owned(), |ends| ends.join(" to "))]);
    };
    for (k, &value) in &scores.precision_at {
        add(format!("P@{k}"), value, scores.precision_interval_at.get(k), percent);
    }
    if let Some((k, &value)) = scores.mrr_at.last_key_value() {
        add(format!("MRR@{k}"), value, scores.mrr_interval_at.get(k), |value| decimal(value, 3));
    }
    for (k, &value) in &scores.precision_by_lemma_at {
        add(format!("P@{k} by lemma"), value, None, percent);
    }
    writeln!(out)?;
    columns(out, 1, &rows)?;

    if !scores.by_group.is_empty() {
        let mut rows = vec![line(["group", "covered"], cutoffs("P"))];
        for (name, group) in scores.by_group.iter().take(SHOWN_GROUPS) {
            let precisions = group.precision_at.values().copied().map(percent).collect();
            rows.push(line([name, &count(group.covered)], precisions));
        }
        rows.extend((scores.by_group.len() > SHOWN_GROUPS).then(|| row(["…"])));
        writeln!(out)?;
        columns(out, 1, &rows)?;
    }
    scores.confidence.iter().try_for_each(|confidence| write_confidence(confidence, out))
}

type Show = fn(Option<f64>) -> String;

fn write_confidence(confidence: &ConfidenceScores, out: &mut dyn Write) -> io::Result<()> {
    let error = percent(Some(confidence.expected_calibration_error));
    writeln!(out, "\nConfidence: calibration error {error}\n")?;
    let mut rows = vec![row(["wanted precision", "lowest confidence", "coverage", "P@1"])];
    rows.extend(confidence.cuts.iter().map(|cut| {
        let (wanted, coverage) = (percent(Some(cut.wanted_precision)), percent(Some(cut.coverage)));
        vec![wanted, threshold(cut.confidence), coverage, percent(cut.precision)]
    }));
    columns(out, 1, &rows)
}
