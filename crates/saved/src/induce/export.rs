//! Writing an induced dictionary to a file.

use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_dictionary::{ExportFormat, ExportRow};
use lexmap_io::output::Output;

use crate::translate::Pair;

/// The format that a file's name asks for. Without an extension it is TSV.
pub fn export_format(file: Option<&Path>) -> Result<ExportFormat> {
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
pub fn write_pairs(
    output: &Output,
    format: ExportFormat,
    [from, to]: &[String; 2],
    produce: impl FnOnce(WritePair) -> Result<()>,
) -> Result<()> {
    let failed = &output.failed();
    output.write(|out| {
        let mut exporter = format.start(out, [from, to]).map_err(failed)?;
        produce(&mut |Pair { source, rank, target, cosine, score, confidence, origin }| {
            let (source, target, origin) = (source.as_str(), target.as_str(), origin.into());
            let [cosine, score] = [cosine, score].map(|value| Some(value).filter(|v| !v.is_nan()));
            let row = ExportRow { source, rank, target, cosine, score, confidence, origin };
            exporter.write(&row).map_err(failed)
        })?;
        exporter.finish().map_err(failed)
    })
}
