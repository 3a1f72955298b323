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
use lexmap_evaluation::{Picture, ResultsFile, WordOutcome, WordStatus};
use minijinja::context;
use minijinja::value::Serde;
use page::render;

/// What a run's page shows.
pub(crate) struct RunReport<'a> {
    pub record: &'a ResultsFile,
    /// The test words; empty without a test dictionary.
    pub words: &'a [WordOutcome],
    pub picture: Option<&'a Picture>,
    /// Of the source and the target space.
    pub names: [&'a str; 2],
}

pub(crate) fn run(report: &RunReport) -> Result<String> {
    let RunReport { record, words, picture, names } = *report;
    let tested = words.iter().any(|word| word.status == WordStatus::Covered);
    let dictionary = if tested { "test" } else { "training" };
    let spaces = picture.map(|picture| spaces::panels(picture, names, dictionary)).transpose()?;
    if record.shared {
        let page = context! {
            record => Serde(record),
            names => Serde(names),
            recipe => record.recipe.as_ref().map(|recipe| recipe.mapping.name()),
            warnings => record.all_warnings(),
            spaces => Serde(spaces),
            learning => Serde(curves::learning(record)?),
            curves => Serde(curves::training(record, names)?),
        };
        return render("items.html", page);
    }
    let page = context! {
        record => Serde(record),
        names => Serde(names),
        recipe => record.recipe.as_ref().map(|recipe| recipe.summary()),
        warnings => record.all_warnings(),
        spaces => Serde(spaces),
        coverage => Serde(coverage::trade_off(words)?),
        calibration => Serde(curves::calibration(record)?),
        bands => Serde(mistakes::by_frequency(record.test.as_ref().map_or(&[], |test| &test.by_frequency))?),
        hubs => Serde(mistakes::hubs(words)),
        errors => Serde(mistakes::errors(words)),
        curves => Serde(curves::training(record, names)?),
    };
    render("run.html", page)
}
