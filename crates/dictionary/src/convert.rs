//! From a dictionary in any format that is read to a book in any that is written.

use hashbrown::{HashMap, HashSet};
use lexmap_core::details::{Details, Note};
use lexmap_core::error::Result;
use lexmap_core::progress::Progress;
use lexmap_io::input::Input;
use lexmap_io::output::{Output, holds_guesses};

use crate::alphabet::Alphabet;
use crate::export::{ExportFormat, ExportRow, Preamble};
use crate::pairs::Dictionary;
use crate::table::options::TableOptions;

impl Dictionary {
    /// Reads a dictionary to write it again, with its guesses marked as such.
    pub fn read_whole(
        input: Input,
        options: TableOptions,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let are_guesses = holds_guesses(input.path());
        let mut all =
            Self::read_input(input, &TableOptions { keeps_all: true, ..options }, progress)?;
        all.pairs.append(&mut all.tagged);
        if are_guesses || all.is_aligners() {
            all.guesses.extend(all.pairs.iter().cloned());
        }
        Ok(all)
    }

    /// Writes every pair with all that is known of it, in alphabetical order. Returns the number of headwords.
    pub fn write_book(
        &self,
        output: &Output,
        format: ExportFormat,
        languages: [&str; 2],
    ) -> Result<usize> {
        let (none, mut notes) = (Details::default(), HashMap::<[&str; 2], Vec<&Details>>::new());
        for Note { words: [source, target], details, .. } in &self.notes {
            notes.entry([source, target]).or_default().push(details);
        }
        let mut rows = Vec::new();
        let blanks = self
            .notes
            .iter()
            .filter(|note| note.words[1].is_empty())
            .map(|note| (note.words[0].clone(), String::new()));
        let (blanks, mut seen) = (Vec::from_iter(blanks), HashSet::new());
        for pair @ (source, target) in
            self.pairs.iter().chain(&blanks).filter(|pair| seen.insert(*pair))
        {
            let (stated, confidence) = self.figures.get(pair).copied().unwrap_or(("seed", None));
            let origin = match stated {
                _ if self.guesses.contains(pair) || target.is_empty() => "induced",
                "induced" => "review",
                stated => stated,
            };
            let confidence = confidence.filter(|_| origin == "induced");
            for details in notes.get(&[source.as_str(), target]).map_or(&[&none][..], Vec::as_slice)
            {
                let is_noted = self.noted.contains(pair)
                    || !details.comment.is_empty()
                    || !details.sense.is_empty()
                    || (origin != "induced" && !details.is_empty());
                rows.push(ExportRow {
                    source,
                    rank: 0,
                    target,
                    cosine: None,
                    score: None,
                    confidence,
                    origin,
                    details,
                    is_noted,
                });
            }
        }
        Alphabet::of(languages[0])?.sort(&mut rows, |row| row.source);
        let mut headwords = 0;
        for entry in rows.chunk_by_mut(|a, b| a.source == b.source) {
            (1..).zip(entry).for_each(|(rank, row)| row.rank = rank);
            headwords += 1;
        }
        let heading = Preamble { languages, has_details: true, book: Some(&self.earlier) };
        format.write(output, heading, |write| rows.iter().try_for_each(write))?;
        Ok(headwords)
    }
}
