//! The files of a run's folder.

use std::fmt::Write;
use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_dictionary::tsv_field;
use lexmap_evaluation::WordOutcome;
use lexmap_io::paths::relative;
use ndarray::Array2;
use serde::Serialize;

use super::pairs::Unusable;
use super::{Outcome, folder};
use crate::config::Plan;
use crate::report::html::{self, RunReport};

impl Outcome {
    pub fn save(&self, folder: &Path) -> Result<()> {
        let absolute = std::path::absolute(folder).map_err(Error::writing(folder))?;
        let mut model = self.model.clone();
        for side in
            [&mut model.source, &mut model.target].into_iter().filter(|side| side.file.exists())
        {
            side.relative_path = relative(&absolute, &side.file.path);
        }
        let plan = Plan { output: Some(absolute), ..self.plan.clone() };
        let mut files = vec![
            ("results.json".to_owned(), json(&self.record)?),
            ("config.yaml".into(), plan.to_yaml()?.into_bytes()),
            ("translations.tsv".into(), translations(&self.words).into_bytes()),
            ("model.safetensors".into(), model.to_bytes()?),
            ("report.html".into(), self.report()?.into_bytes()),
            ("timings.json".into(), json(&self.timings)?),
        ];
        files.extend(
            self.exports.iter().map(|(name, matrix)| (format!("{name}.tsv"), table(matrix))),
        );
        if !self.unusable.is_empty() {
            files.push((folder::UNUSABLE.into(), unusable(&self.unusable).into_bytes()));
        }
        folder::at(folder, &plan.files(), plan.saving.force).publish(&files)?;
        plan.saving.record_owner()
    }

    fn report(&self) -> Result<String> {
        let [source, target] = [&self.model.source.file, &self.model.target.file];
        html::run(&RunReport {
            record: &self.record,
            words: &self.words,
            picture: self.picture.as_ref(),
            cell: self.plan.saving.cell.as_deref(),
            names: [&source.label(), &target.label()],
        })
    }
}

pub(super) fn json(value: &impl Serialize) -> Result<Vec<u8>> {
    let text =
        serde_json::to_string_pretty(value).map_err(|error| Error::invalid(error.to_string()))?;
    Ok((text + "\n").into_bytes())
}

/// A word with no candidate gets one row, which says why.
pub(super) fn translations(words: &[WordOutcome]) -> String {
    let mut out = String::from(
        "source\trank\ttarget\tcosine\tscore\tconfidence\tcorrect\tstatus\texpected\tfrequency_rank\n",
    );
    for word in words {
        let status = serde_json::to_value(word.status).unwrap_or_default();
        let (source, status) = (tsv_field(&word.word), status.as_str().unwrap_or_default());
        let expected = tsv_field(&word.expected.join(" | ")).into_owned();
        let place = word.row.map(|row| (u64::from(row) + 1).to_string()).unwrap_or_default();
        if word.candidates.is_empty() {
            let _ = writeln!(out, "{source}\t\t\t\t\t\t\t{status}\t{expected}\t{place}");
        }
        for (rank, guess) in (1..).zip(&word.candidates) {
            let figures = [(Some(guess.cosine), 6), (Some(guess.score), 6), (guess.confidence, 4)];
            let [cosine, score, confidence] = figures.map(|(value, digits)| {
                let value = value.filter(|value| !value.is_nan());
                value.map(|value| format!("{value:.digits$}")).unwrap_or_default()
            });
            let (target, correct) = (tsv_field(&guess.word), u8::from(guess.correct));
            let _ = writeln!(
                out,
                "{source}\t{rank}\t{target}\t{cosine}\t{score}\t{confidence}\t{correct}\t{status}\t{expected}\t{place}"
            );
        }
    }
    out
}

fn unusable(pairs: &[Unusable]) -> String {
    let line = |Unusable { words, missing, part }: &Unusable| {
        format!("{}\t{}\t{missing}\t{part}\n", tsv_field(&words[0]), tsv_field(&words[1]))
    };
    format!("source\ttarget\tmissing\tdictionary\n{}", pairs.iter().map(line).collect::<String>())
}

fn table(matrix: &Array2<f64>) -> Vec<u8> {
    let line = |row: ndarray::ArrayView1<f64>| {
        row.iter().map(f64::to_string).collect::<Vec<_>>().join("\t") + "\n"
    };
    matrix.rows().into_iter().map(line).collect::<String>().into_bytes()
}
