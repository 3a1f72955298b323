//! A dictionary from one format to another, with no run.

use std::path::Path;

use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_dictionary::{Dictionary, ExportFormat, TableOptions};
use lexmap_io::input::Input;
use lexmap_io::output::Output;

/// Writes a dictionary in any format that is read as a book in the format that `output`'s extension
/// names, and returns its number of headwords. An edited book is written as its editor has left it.
///
/// `languages` are codes such as `en`, for an input that does not name its own. Without `force`,
/// `output` is replaced only if lexmap wrote it and nobody has changed it since.
pub fn convert(
    input: impl AsRef<Path>,
    output: impl AsRef<Path>,
    languages: Option<[&str; 2]>,
    force: bool,
    progress: &dyn Progress,
) -> Result<usize> {
    let (input, output) = (input.as_ref(), output.as_ref());
    let format = ExportFormat::of_file(Some(output))?;
    let output = Output::editable(output, vec![input.to_owned()], force)?;
    convert_dictionary(
        Input::open(input)?,
        TableOptions::default(),
        (&output, format),
        languages,
        progress,
    )
}

pub(crate) fn convert_dictionary(
    input: Input,
    options: TableOptions,
    (output, format): (&Output, ExportFormat),
    languages: Option<[&str; 2]>,
    progress: &dyn Progress,
) -> Result<usize> {
    let dictionary = Dictionary::read_whole(input, options, progress)?;
    let names =
        languages.map(|names| names.map(str::to_owned)).or_else(|| dictionary.languages.clone());
    let names = names.unwrap_or(["source", "target"].map(str::to_owned));
    format.check_languages(&names, progress);
    dictionary.write_book(output, format, names.each_ref().map(String::as_str))
}
