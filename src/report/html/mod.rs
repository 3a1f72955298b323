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
mod plot;
mod spaces;
mod svg;
mod sweep;

pub(crate) use sweep::sweep;

use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use minijinja::{Environment, Value, context};
use serde::Serialize;

use crate::error::{Error, Result};
use crate::evaluation::{Picture, Record, Status, WordOutcome};
use plot::Plot;

macro_rules! templates {
    ($($name:literal),+) => { [$(($name, include_str!(concat!("templates/", $name)))),+] };
}

/// What a run's page shows.
pub(crate) struct RunReport<'a> {
    pub record: &'a Record,
    /// The test words; empty without a test dictionary.
    pub words: &'a [WordOutcome],
    pub picture: Option<&'a Picture>,
    /// Of the source and the target space.
    pub names: [&'a str; 2],
}

pub(crate) fn run(report: &RunReport) -> Result<String> {
    let RunReport { record, words, picture, names } = *report;
    let tested = words.iter().any(|word| word.status == Status::Covered);
    let dictionary = if tested { "test" } else { "training" };
    let spaces = picture.map(|picture| spaces::panels(picture, names, dictionary)).transpose()?;
    let page = context! {
        record => Serde(record),
        names => Serde(names),
        recipe => record.recipe.as_ref().map(|recipe| recipe.summary()),
        warnings => warnings(record),
        spaces => Serde(spaces),
        coverage => Serde(coverage::trade_off(words)?),
        calibration => Serde(curves::calibration(record)?),
        bands => Serde(mistakes::by_frequency(words)?),
        hubs => Serde(mistakes::hubs(words)),
        errors => Serde(mistakes::errors(words)),
        curves => Serde(curves::training(record, names)?),
    };
    render("run.html", page)
}

fn warnings(record: &Record) -> Vec<String> {
    let repairs = record.inputs.iter().flat_map(|(key, origin)| {
        origin.repairs.iter().map(move |repair| format!("{key}: {repair}"))
    });
    record.warnings.iter().cloned().chain(repairs).collect()
}

/// A plot with its heading.
#[derive(Serialize)]
struct Panel {
    /// The name of the saved file.
    id: String,
    title: String,
    note: String,
    svg: String,
}

impl Panel {
    fn new(id: &str, title: &str, note: &str, plot: &Plot) -> Result<Self> {
        let svg = svg::draw(plot).map_err(failed)?;
        Ok(Self { id: id.into(), title: title.into(), note: note.into(), svg })
    }
}

fn render(template: &str, page: Value) -> Result<String> {
    let render = || {
        let mut engine = Environment::new();
        engine.set_syntax(SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build()?);
        engine.add_filter("percent", numbers::percent);
        engine.add_filter("decimal", numbers::decimal);
        engine.add_filter("grouped", super::text::count);
        engine.add_filter("link", sweep::link);
        let pages = templates!("page.html", "parts.html", "run.html", "sweep.html");
        let sections = templates!("results.html", "mistakes.html", "training.html");
        for (name, source) in pages.into_iter().chain(sections) {
            engine.add_template(name, source)?;
        }
        for (name, source) in [
            ("style", include_str!("templates/page.css")),
            ("script", include_str!("templates/page.js")),
        ] {
            engine.add_global(name, Value::from_safe_string(source.into()));
        }
        engine.add_global("version", env!("CARGO_PKG_VERSION"));
        engine.get_template(template)?.render(page)
    };
    render().map_err(failed)
}

fn failed(error: impl std::fmt::Display) -> Error {
    Error::invalid(format!("cannot draw report.html: {error}; please report this as a bug"))
}
