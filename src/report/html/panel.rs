//! A plot with its heading.

use lexmap_core::error::{Error, Result};
use serde::Serialize;

use super::plot::Plot;
use super::svg;

/// A plot with its heading.
#[derive(Serialize)]
pub(super) struct Panel {
    /// The name of the saved file.
    id: String,
    title: String,
    note: String,
    svg: String,
}

impl Panel {
    pub(super) fn new(id: &str, title: &str, note: &str, plot: &Plot) -> Result<Self> {
        let svg = svg::draw(plot).map_err(failed)?;
        Ok(Self { id: id.into(), title: title.into(), note: note.into(), svg })
    }
}

pub(super) fn failed(error: impl std::fmt::Display) -> Error {
    Error::invalid(format!("cannot draw report.html: {error}; please report this as a bug"))
}
