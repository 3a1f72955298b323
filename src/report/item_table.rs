//! The results for two spaces over the same items, as text for a terminal.

use std::io::{self, Write};

use lexmap_evaluation::{ByCutoff, ResultsFile};

use super::text::{columns, count, decimal, percent, row};

pub(super) fn write(record: &ResultsFile, out: &mut dyn Write) -> io::Result<()> {
    let trained = count(record.train.as_ref().map_or(0, |train| train.pairs));
    let Some(scores) = record.test.as_ref().or(record.dev.as_ref()) else {
        return writeln!(
            out,
            "\nTrained on {trained} items. For scores, hold some out with `dictionary.split`."
        );
    };
    let (tested, r2) = (count(scores.covered), decimal(scores.r2, 3));
    writeln!(
        out,
        "\nTrained on {trained} items, and tested on {tested} others, where r² is {r2}."
    )?;
    writeln!(
        out,
        "\nThe share of an item's nearest neighbours in the target space that a search finds:\n"
    )?;
    let mut header = row(["searching"]);
    header.extend(scores.neighbor_overlap_at.keys().map(|k| format!("overlap@{k}")));
    let widest = scores.overlap_cutoff();
    header.extend(widest.map(|k| format!("95% interval at {k}")));
    let line = |name: String, shares: &ByCutoff<f64>| {
        [name].into_iter().chain(shares.values().copied().map(percent)).collect::<Vec<_>>()
    };
    let mut rows =
        vec![header, line("the source space, with no map".into(), &scores.source_overlap_at)];
    for point in &scores.learning_curve {
        let name = format!("vectors mapped from {} pairs", count(point.pairs));
        let mut cells = line(name, &point.neighbor_overlap_at);
        let ends = widest.and_then(|k| *point.neighbor_overlap_interval_at.get(&k)?);
        cells.extend(ends.map(|ends| ends.map(|end| percent(Some(end))).join(" to ")));
        rows.push(cells);
    }
    columns(out, 1, &rows)?;

    if scores.cosine_thresholds.is_empty() {
        return Ok(());
    }
    writeln!(
        out,
        "\nThe cosines that let as many pairs of items pass as a threshold in the source space:\n"
    )?;
    let mut rows = vec![row([
        "source",
        "pairs above",
        "target to mapped",
        "mapped to mapped",
        "target to target",
        "same pairs",
    ])];
    for own in &scores.cosine_thresholds {
        let mut cells = vec![format!("{:?}", own.threshold), format!("{:.2}%", 100.0 * own.share)];
        cells.extend(
            [own.cosine, own.mapped_cosine, own.target_cosine].map(|cosine| decimal(cosine, 3)),
        );
        cells.push(percent(own.agreement));
        rows.push(cells);
    }
    columns(out, 1, &rows)
}
