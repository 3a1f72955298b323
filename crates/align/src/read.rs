//! Reading two files line for line, or one file of either kind that holds both sides.

use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_core::limits::MAX_TEXT_BYTES;
use lexmap_core::origin::{Origin, Repairs};
use lexmap_core::progress::Progress;
use lexmap_dictionary::read_two_columns;
use lexmap_io::input::{Foreign, Input, decode};

use crate::text::ParallelText;
use crate::tmx;

impl ParallelText {
    /// Adds a text and its translation, which have a segment on each line.
    pub fn read_lines(
        &mut self,
        paths: [&Path; 2],
        progress: &dyn Progress,
    ) -> Result<[Origin; 2]> {
        let (source, target) = (read_side(paths[0], progress)?, read_side(paths[1], progress)?);
        let [sources, targets] = [&source.0, &target.0].map(|text| text.trim_end().lines().count());
        // A last segment that has no translation is a blank line.
        if sources != targets && source.0.lines().count() != target.0.lines().count() {
            let message = format!(
                "it has {sources} lines, but {} has {targets}; each line must be the translation of the \
                 same line in the other file, so find where one was lost or split",
                paths[1].display()
            );
            return Err(Error::in_file(paths[0], message));
        }
        self.go_on_in(paths[0]);
        for (line, pair) in (1..).zip(source.0.lines().zip(target.0.lines())) {
            self.push(pair.into(), line);
        }
        Ok([source.1, target.1])
    }

    /// Adds a translation memory or a table of two columns. `names` may choose its languages.
    pub fn read_file(
        &mut self,
        path: &Path,
        names: [&str; 2],
        progress: &dyn Progress,
    ) -> Result<Origin> {
        let (mut input, before) = (Input::open(path)?, self.len());
        self.go_on_in(path);
        let origin = match tmx::recognizes(&mut input)? {
            true => tmx::read(input, names, self, progress)?,
            false => {
                read_two_columns(input, names, &mut |pair, line| self.push(pair, line), progress)?
            }
        };
        if 2 * (self.len() - before)
            <= origin.repairs.iter().map(|repair| repair.count).max().unwrap_or(0)
        {
            let message = "it holds hardly any pairs of segments; give TMX, or a table with a tab between a \
                           segment and its translation, or two files as `corpus: { source: FILE, target: FILE }`";
            return Err(Error::in_file(path, message));
        }
        Ok(origin)
    }
}

fn read_side(path: &Path, progress: &dyn Progress) -> Result<(String, Origin)> {
    let (mut input, mut repairs) = (Input::open(path)?, Repairs::default());
    if input.is_spreadsheet() || tmx::recognizes(&mut input)? {
        return Err(input.error("this file holds both languages; give it alone, as `corpus: FILE`"));
    }
    Foreign::refuse(&mut input)?;
    let mut bytes = input.read_all(MAX_TEXT_BYTES)?;
    // Crawled text has stray carriage returns, and only a line feed ends its lines.
    if bytes.contains(&b'\n') && !bytes.starts_with(b"\xFF\xFE") && !bytes.starts_with(b"\xFE\xFF")
    {
        bytes.iter_mut().filter(|byte| **byte == b'\r').for_each(|byte| *byte = b' ');
    }
    let (text, _) = decode(&bytes, None, path, &mut repairs)?;
    let origin = input.finish("text", repairs)?;
    origin.warn(path, progress);
    Ok((text, origin))
}
