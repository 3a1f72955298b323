//! `lexmap compare`

use std::io::{self, Write};
use std::path::PathBuf;

use clap::Args;
use lexmap_core::error::Result;

use super::terminal::Context;
use crate::experiment::compare::{Comparison, Difference, compare};
use crate::report::text::{columns, count, row};

/// How many of the words won and lost are named. JSON has them all.
const EXAMPLE_WORDS: usize = 8;

/// Test whether runs on the same test words really differ
#[derive(Args)]
#[command(after_help = "Example:\n  lexmap compare runs/demo runs/ridge")]
pub(super) struct CompareCommand {
    /// The folder of the run that the others are measured against
    baseline: PathBuf,
    /// The folders of the other runs
    #[arg(required = true, value_name = "RUN")]
    runs: Vec<PathBuf>,
}

impl CompareCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let comparisons = compare(&self.baseline, &self.runs)?;
        if context.json {
            return context.print_json(&serde_json::json!({ "comparisons": comparisons }));
        }
        context.print(|out| {
            comparisons.iter().try_for_each(|comparison| write(comparison, out))?;
            writeln!(
                out,
                "The verdicts and p-values are from McNemar's exact test, and for MRR from the paired\n\
                 t-test. A difference is clear if p is below 0.05."
            )
        })
    }
}

fn write(comparison: &Comparison, out: &mut dyn Write) -> io::Result<()> {
    let Comparison { baseline, run, words, left_out, precision_at, mrr_at } = comparison;
    write!(out, "{run} against {baseline}, on {} test words", count(*words))?;
    match left_out {
        0 => writeln!(out, "\n")?,
        _ => writeln!(out, " (without {} that only one of them covers)\n", count(*left_out))?,
    }
    let mut rows = vec![row([
        "",
        "baseline",
        "run",
        "difference",
        "95% interval",
        "won",
        "lost",
        "verdict",
        "p",
    ])];
    rows.extend(precision_at.iter().map(|(k, change)| cells(format!("P@{k} %"), change, 100.0, 1)));
    rows.extend(mrr_at.iter().map(|(k, change)| cells(format!("MRR@{k}"), change, 1.0, 3)));
    columns(out, 1, &rows)?;

    let mut examples = Vec::new();
    for (k, change) in precision_at.iter().take(1) {
        for (name, words) in [("Won", &change.won), ("Lost", &change.lost)] {
            let named = words[..words.len().min(EXAMPLE_WORDS)].join(", ");
            let more = if words.len() > EXAMPLE_WORDS { ", …" } else { "" };
            let named = if words.is_empty() { "none".to_owned() } else { named + more };
            examples.push(vec![format!("{name} at P@{k}"), named]);
        }
    }
    writeln!(out)?;
    columns(out, 2, &examples)?;
    writeln!(out)
}

fn cells(name: String, change: &Difference, scale: f64, digits: usize) -> Vec<String> {
    let plain = |value: f64| format!("{:.digits$}", value * scale);
    let signed = |value: f64| format!("{:+.digits$}", value * scale);
    let verdict = match change.significant {
        true if change.difference > 0.0 => "better",
        true => "worse",
        false => "no clear difference",
    };
    vec![
        name,
        plain(change.baseline),
        plain(change.run),
        signed(change.difference),
        change.interval.map(signed).join(" to "),
        count(change.won.len()),
        count(change.lost.len()),
        verdict.to_owned(),
        if change.p_value < 0.001 {
            "< 0.001".to_owned()
        } else {
            format!("{:.3}", change.p_value)
        },
    ]
}
