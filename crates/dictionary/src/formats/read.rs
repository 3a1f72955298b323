//! Handing a dictionary's file to the reader of its format.

use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_core::origin::{Origin, Repairs, quoted};
use lexmap_core::progress::Progress;
use lexmap_io::input::Input;

use super::{dix, lift, tabular, tbx, tei, toolbox, wiktionary};
use crate::memory;
use crate::pairs::{WordPair, note_comment};
use crate::review::read::ReviewSheet;
use crate::table::file::TableFile;
use crate::table::options::TableOptions;
use crate::{Dictionary, xml};

impl Dictionary {
    /// Reads a table, a dictionary in XML or an extract of Wiktionary, whichever the content is.
    pub fn read(path: &Path, options: &TableOptions, progress: &dyn Progress) -> Result<Self> {
        Self::read_input(Input::open(path)?, options, progress)
    }

    /// Takes over an input that has been peeked at.
    pub(crate) fn read_input(
        mut input: Input,
        options: &TableOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (mut repairs, mut advice) = (Repairs::default(), Vec::new());
        if wiktionary::recognizes(&mut input)? {
            let pairs = wiktionary::read(&mut input, options, &mut repairs, progress)?;
            let path = input.path().to_owned();
            let origin = input.finish("wiktionary", repairs)?;
            origin.warn(&path, progress);
            return Ok(Self { pairs, origin, ..Self::default() });
        }
        let file = TableFile::read(input, options, &mut repairs)?;
        let path = file.path();
        let (format, dictionary) = if let Some(text) = file.xml() {
            read_xml(text, options, path, &mut repairs, &mut advice)?
        } else if let Some(text) = file.text().filter(|text| toolbox::recognizes(text)) {
            ("toolbox", toolbox::read(text).pairs(options, path, &mut repairs, &mut advice)?)
        } else {
            let mut table = file.table(options, &mut advice)?;
            let is_book = table.named(memory::COLUMN).is_some();
            match options.swaps_sides().filter(|_| is_book) {
                Some(swaps) => {
                    let mut book =
                        Self::of_book(ReviewSheet::of_table(&mut table, path, &mut repairs)?)?;
                    if swaps {
                        book.reverse();
                    }
                    (table.format(), book)
                }
                None => (table.format(), tabular::read(&mut table, options, path, &mut repairs)?),
            }
        };
        if dictionary.pairs.is_empty() {
            let message = "no word pairs were found; put a word and its translation on each line, \
                           with a tab between them, or set `dictionary.delimiter` or \
                           `dictionary.columns`";
            return Err(Error::in_file(path, message));
        }
        Ok(Self { origin: file.finish(format, repairs, &advice, progress)?, ..dictionary })
    }

    /// Reads words with a label or a score each. A line that begins with `#` is a comment here.
    pub fn read_list(
        path: &Path,
        options: &TableOptions,
        progress: &dyn Progress,
    ) -> Result<Vec<WordPair>> {
        let Self { pairs, tagged, .. } = Self::read(path, options, progress)?;
        let mut repairs = Repairs::default();
        tagged.iter().for_each(|pair| note_comment(pair, &mut repairs));
        Origin { repairs: repairs.into_list(), ..Origin::default() }.warn(path, progress);
        Ok(pairs)
    }
}

/// The format's name and the pairs. The root element tells the format.
fn read_xml(
    text: &str,
    options: &TableOptions,
    path: &Path,
    repairs: &mut Repairs,
    advice: &mut Vec<String>,
) -> Result<(&'static str, Dictionary)> {
    let root = xml::root(text).unwrap_or_default();
    let (format, dictionary) = match root.to_lowercase().as_str() {
        "martif" | "tbx" => ("tbx", tbx::read(text, options, path, repairs)?),
        "tei" | "tei.2" | "teicorpus" => {
            ("tei", tei::read(text, path)?.pairs(options, path, repairs, advice)?)
        }
        "lift" => ("lift", lift::read(text, path)?.pairs(options, path, repairs, advice)?),
        "dictionary" if text.contains("<section") => {
            ("dix", Dictionary::of_pairs(dix::read(text, options, path, repairs)?))
        }
        _ => {
            // A file that was cut short may lack what would tell its kind.
            xml::each(text, path, &[], &mut |_| Ok(()))?;
            let message = format!(
                "this XML, whose root element is {}, is not of a kind that is read; give TBX, TEI \
                 (as from FreeDict), LIFT or an Apertium bilingual .dix, or export it as CSV",
                quoted(&root)
            );
            return Err(Error::in_file(path, message));
        }
    };
    if dictionary.pairs.is_empty() {
        let message = "no word pairs were found: no entry has both a word and its translation; \
                       check `dictionary.columns`, and that this is a bilingual dictionary";
        return Err(Error::in_file(path, message));
    }
    Ok((format, dictionary))
}
