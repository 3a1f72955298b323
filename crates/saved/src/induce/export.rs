//! Writing an induced dictionary to a file.

use lexmap_core::error::{Result, ensure};
use lexmap_dictionary::{EarlierVerdict, ExportFormat, ExportRow, Preamble};
use lexmap_io::output::Output;

use crate::pair::Pair;

/// What a file must know of a dictionary before its first pair.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ExportPlan {
    pub languages: [String; 2],
    pub has_details: bool,
    /// For a book, what it must remember of earlier rounds.
    pub book: Option<Vec<EarlierVerdict>>,
}

impl ExportPlan {
    /// Writes the pairs that `produce` hands over.
    pub fn write(
        &self,
        output: &Output,
        format: ExportFormat,
        produce: impl FnOnce(&mut dyn FnMut(Pair) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        ensure!(
            format != ExportFormat::Html || self.book.is_some(),
            "a page is made of entries; add --entries"
        );
        let languages = self.languages.each_ref().map(String::as_str);
        let heading =
            Preamble { languages, has_details: self.has_details, book: self.book.as_deref() };
        format.write(output, heading, |write| {
            produce(&mut |pair| {
                let Pair {
                    ref source, rank, ref target, confidence, ref details, is_noted, ..
                } = pair;
                let [cosine, score] = [pair.cosine, pair.score]
                    .map(|value| Some(value).filter(|value| !value.is_nan()));
                write(&ExportRow {
                    source,
                    rank,
                    target,
                    cosine,
                    score,
                    confidence,
                    origin: pair.origin.into(),
                    details,
                    is_noted,
                })
            })
        })
    }
}
