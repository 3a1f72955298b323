//! report.html: one file that needs no network.
//!
//! A user's words reach the page only through the templates' escaping or as the text of a plot,
//! and never inside a script.

mod axis;
mod comparison;
mod coverage;
mod curves;
mod mistakes;
mod numbers;
mod page;
mod panel;
mod plot;
mod spaces;
mod svg;
mod sweep;

pub(crate) use sweep::sweep;

use lexmap_core::error::Result;
use lexmap_evaluation::{Picture, ResultsFile, Scores, WordOutcome, WordStatus};
use minijinja::context;
use minijinja::value::Serde;
use page::render;

use super::answer::{Conclusion, more_pairs};

/// What a run's page shows.
pub(crate) struct RunReport<'a> {
    pub record: &'a ResultsFile,
    /// The test words; empty without a test dictionary.
    pub words: &'a [WordOutcome],
    pub picture: Option<&'a Picture>,
    /// Its settings, if it is a cell of a sweep.
    pub cell: Option<&'a str>,
    /// Of the source and the target space.
    pub names: [&'a str; 2],
}

pub(crate) fn run(report: &RunReport) -> Result<String> {
    let RunReport { record, words, picture, cell, names } = *report;
    let tested = words.iter().any(|word| word.status == WordStatus::Covered);
    let dictionary = if tested { "test" } else { "training" };
    // Vectors that were made from a text's links lie beside their translations by construction.
    let is_mapped = record.corpus.is_none()
        || ["source", "target"].iter().all(|side| record.inputs.contains_key(*side));
    let spaces = picture
        .filter(|_| is_mapped)
        .map(|picture| spaces::panels(picture, names, dictionary))
        .transpose()?;
    let common = context! {
        record => Serde(record),
        names => Serde(names),
        cell => cell,
        conclusion => Serde(Conclusion::of_run(record)),
        warnings => record.all_warnings(),
        spaces => Serde(spaces),
        curves => Serde(curves::training(record, names)?),
    };
    if record.shared {
        let scores = record.test.as_ref().or(record.dev.as_ref());
        let page = context! {
            recipe => record.recipe.as_ref().map(|recipe| recipe.mapping.name()),
            cutoff => scores.and_then(Scores::overlap_cutoff),
            learning => Serde(scores.map(|scores| curves::learning(scores, &more_pairs(record, scores))).transpose()?.flatten()),
            ..common
        };
        return render("items.html", page);
    }
    let page = context! {
        recipe => record.recipe.as_ref().map(|recipe| recipe.summary()),
        is_mapped => is_mapped,
        coverage => Serde(coverage::trade_off(words)?),
        calibration => Serde(curves::calibration(record)?),
        bands => Serde(mistakes::by_frequency(record.test.as_ref().map_or(&[], |test| &test.by_frequency))?),
        hubs => Serde(mistakes::hubs(words)),
        errors => Serde(mistakes::errors(words)),
        ..common
    };
    render("run.html", page)
}
