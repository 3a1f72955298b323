//! Word pairs: reading them from any table, splitting them, and exporting induced ones.

mod checks;
mod delimited;
mod export;
mod fields;
mod file;
mod guard;
mod header;
mod jsonl;
mod layout;
mod pairs;
mod resolve;
mod row;
mod separator;
mod spreadsheet;
mod table;
mod tbx;
mod tbx_export;
#[cfg(test)]
mod tests;

use std::path::Path;

use hashbrown::HashSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use checks::Lookup;
pub(crate) use export::{ExportFormat, ExportRow, Exporter, tsv_field};
pub(crate) use file::TableFile;
pub(crate) use guard::{csv_field, csv_setting};
pub(crate) use resolve::{Counts, Entry, Resolved};

use crate::embeddings::{Match, fold};
use crate::error::{Error, Result};
use crate::input::{Origin, Repairs, quoted};
use crate::progress::Progress;

type Pair = (String, String);

/// How to read a dictionary. Whatever is left out is detected.
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct TableOptions {
    /// The columns of the source words and of their translations.
    pub columns: Option<[Column; 2]>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// The character between columns.
    pub delimiter: Option<char>,
    /// The name of a spreadsheet's sheet. By default, the first visible one that has a table.
    pub sheet: Option<String>,
    /// The text's encoding, such as `windows-1251`.
    pub encoding: Option<String>,
}

/// A column of a table.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a column's number, from 1, or its name in the header")]
pub(crate) enum Column {
    /// Its number, counted from 1.
    Number(usize),
    /// Its name in the header.
    Name(String),
}

/// Distinct pairs of a source word and a translation, in the file's order.
#[derive(Debug, Clone, PartialEq, Default)]
pub(crate) struct Dictionary {
    pub pairs: Vec<(String, String)>,
    pub origin: Origin,
    /// Lines like `#tag Marke`, which only the vectors can tell from comments.
    tagged: Vec<Pair>,
    /// A first row that was taken for a header, but could be a pair.
    doubtful_header: Option<Pair>,
    /// Where the two words stood, counted from 0, if that is known.
    columns: Option<[usize; 2]>,
}

impl Dictionary {
    /// Reads delimited text, a spreadsheet, JSON Lines or TBX, whichever the content is.
    pub fn read(path: &Path, options: &TableOptions, progress: &dyn Progress) -> Result<Self> {
        let (mut repairs, mut advice) = (Repairs::default(), Vec::new());
        let file = TableFile::open(path, options, &mut repairs)?;
        let path = file.path();
        let (format, dictionary) = if let Some(text) = file.termbase() {
            (
                "tbx",
                Self { pairs: tbx::read(text, options, path, &mut repairs)?, ..Self::default() },
            )
        } else {
            let mut table = file.table(options, &mut advice)?;
            (table.format(), pairs::read(&mut table, options, path, &mut repairs)?)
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
    ) -> Result<Vec<Pair>> {
        let Self { pairs, tagged, .. } = Self::read(path, options, progress)?;
        let mut repairs = Repairs::default();
        tagged.iter().for_each(|pair| note_comment(pair, &mut repairs));
        Origin { repairs: repairs.into_list(), ..Origin::default() }.warn(path, progress);
        Ok(pairs)
    }

    /// Train, dev and test parts with these shares of the source words. All spellings and
    /// translations of a word stay together, and the test part is the same whatever `dev` is.
    pub fn split(&self, dev: f64, test: f64, seed: u64) -> [Self; 3] {
        // Ordered by a hash, so that neither the file's order nor a library's version matters.
        let draw = |word: &str| {
            let mut hasher = blake3::Hasher::new();
            *hasher.update(&seed.to_le_bytes()).update(fold(word).as_bytes()).finalize().as_bytes()
        };
        let draws: Vec<[u8; 32]> = self.pairs.iter().map(|(word, _)| draw(word)).collect();
        let mut order = draws.clone();
        order.sort_unstable();
        order.dedup();
        let count = |share: f64| {
            ((share * order.len() as f64).round() as usize).max(usize::from(share > 0.0))
        };
        let (test_end, dev_end) = (count(test), count(test).saturating_add(count(dev)));
        let part = |draw: &[u8; 32]| {
            let place = order.partition_point(|other| other < draw);
            usize::from(place < dev_end) + usize::from(place < test_end)
        };

        let mut parts = [(); 3].map(|()| self.with_pairs(Vec::new(), Vec::new()));
        for (pair, draw) in self.pairs.iter().zip(&draws) {
            parts[part(draw)].pairs.push(pair.clone());
        }
        // These may turn out to be comments, so they have no say in where the parts end.
        for pair in &self.tagged {
            parts[part(&draw(&pair.0))].tagged.push(pair.clone());
        }
        parts[0].doubtful_header.clone_from(&self.doubtful_header);
        parts
    }

    /// This dictionary without the source words of `other`, and how many words that drops.
    pub fn without_sources_of(&self, other: &Self, matching: Match) -> (Self, usize) {
        let taken: HashSet<String> =
            other.pairs.iter().chain(&other.tagged).map(|pair| key(&pair.0, matching)).collect();
        let is_taken = |pair: &Pair| taken.contains(&key(&pair.0, matching));
        let (dropped, kept): (Vec<Pair>, Vec<Pair>) =
            self.pairs.iter().cloned().partition(is_taken);
        let words: HashSet<String> = dropped.iter().map(|pair| key(&pair.0, matching)).collect();
        let tagged = self.tagged.iter().filter(|pair| !is_taken(pair)).cloned().collect();
        let doubtful_header = self.doubtful_header.clone();
        (Self { doubtful_header, ..self.with_pairs(kept, tagged) }, words.len())
    }

    fn with_pairs(&self, pairs: Vec<Pair>, tagged: Vec<Pair>) -> Self {
        Self {
            pairs,
            tagged,
            origin: self.origin.clone(),
            columns: self.columns,
            doubtful_header: None,
        }
    }
}

/// What two spellings share when they count as one word.
fn key(word: &str, matching: Match) -> String {
    match matching {
        Match::Lenient => fold(word),
        Match::Exact => word.to_owned(),
    }
}

fn note_comment((source, target): &Pair, repairs: &mut Repairs) {
    let shown = || quoted(&format!("{source} {target}"));
    repairs.note("pairs that begin with #, skipped as comments", shown);
}
