//! Writing an induced dictionary to a file.

use std::path::Path;

use super::options::Induced;
use crate::dictionary::{ExportFormat, ExportRow, Exporter};
use crate::error::{Error, Result};
use crate::io::output::Output;
use crate::progress::Progress;
use crate::saved::{Pair, Run};
use crate::space::Side;

impl Run {
    /// Writes what [`induce`](Self::induce) gave. The extension picks the format: `.tsv`, `.csv`,
    /// `.xlsx`, `.jsonl`, `.txt` for MUSE, `.tbx`, `.lift` or `.tei`.
    pub fn export(
        &self,
        induced: &Induced,
        path: impl AsRef<Path>,
        progress: &dyn Progress,
    ) -> Result<()> {
        let path = Some(path.as_ref());
        let (format, output) = (export_format(path)?, self.output(path, [])?);
        let names = self.names(induced.reverse);
        format.check_languages(&names, progress);
        write_pairs(&output, format, &names, |write| {
            induced.pairs.iter().cloned().try_for_each(write)
        })
    }

    /// The name of the language that is translated from, and of the other.
    pub(crate) fn names(&self, reverse: bool) -> [String; 2] {
        [reverse, !reverse].map(|reverse| self.name(Side::translating(reverse)))
    }
}

/// The format that a file's name asks for. Without an extension it is TSV.
pub(crate) fn export_format(file: Option<&Path>) -> Result<ExportFormat> {
    let Some(path) = file.filter(|path| path.extension().is_some()) else {
        return Ok(ExportFormat::Tsv);
    };
    ExportFormat::from_path(path).ok_or_else(|| {
        let message = "the name does not tell the format; end it in .tsv, .csv, .xlsx, .jsonl, .txt, \
                       .tbx, .lift or .tei, or give --format";
        Error::in_file(path, message)
    })
}

type WritePair<'a> = &'a mut dyn FnMut(Pair) -> Result<()>;

/// Writes the pairs that `produce` hands over.
pub(crate) fn write_pairs(
    output: &Output,
    format: ExportFormat,
    [from, to]: &[String; 2],
    produce: impl FnOnce(WritePair) -> Result<()>,
) -> Result<()> {
    let failed = &output.failed();
    output.write(|out| {
        let mut exporter = Exporter::new(out, format, [from, to]).map_err(failed)?;
        produce(&mut |Pair { source, rank, target, cosine, score, confidence, origin }| {
            let (source, target, origin) = (source.as_str(), target.as_str(), origin.into());
            let [cosine, score] = [cosine, score].map(|value| Some(value).filter(|v| !v.is_nan()));
            let row = ExportRow { source, rank, target, cosine, score, confidence, origin };
            exporter.write(&row).map_err(failed)
        })?;
        exporter.finish().map_err(failed)
    })
}
