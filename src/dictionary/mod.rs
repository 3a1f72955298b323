//! Word pairs: reading them from any table, splitting them, and exporting induced ones.

mod delimited;
mod export;
mod header;
mod jsonl;
mod resolve;
mod spreadsheet;
mod table;
mod tbx;
#[cfg(test)]
mod tests;

use std::path::Path;

use encoding_rs::Encoding;
use hashbrown::{HashMap, HashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use export::{ExportFormat, ExportRow, Exporter, csv_field, tsv_field};
pub(crate) use resolve::{Counts, Entry, Resolved};

use crate::embeddings::{Match, fold};
use crate::error::{Error, Result};
use crate::input::{Foreign, Input, Origin, Repairs, decode, quoted};
use crate::limits::MAX_TABLE_BYTES;
use crate::memory::has_room;
use crate::progress::Progress;

type Pair = (String, String);

/// The memory that a line takes while it is read, beside its text.
const BYTES_PER_LINE: usize = 350;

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
    /// The name of a spreadsheet's sheet. By default, the first one that has a table.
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
    /// Where the two words stood, counted from 0, if that is known.
    columns: Option<[usize; 2]>,
}

impl Dictionary {
    /// Reads delimited text, a spreadsheet, JSON Lines or TBX, whichever the content is.
    pub fn read(path: &Path, options: &TableOptions, progress: &dyn Progress) -> Result<Self> {
        let wanted = options.encoding.as_deref().map(encoding_named).transpose()?;
        let mut input = Input::open(path)?;
        Foreign::refuse(&mut input)?;
        let bytes = input.read_all(MAX_TABLE_BYTES)?;
        let lines = memchr::memchr_iter(b'\n', &bytes).count();
        if !has_room(lines * BYTES_PER_LINE + 3 * bytes.len()) {
            return Err(input.error("out of memory for this many lines; give a smaller dictionary"));
        }
        let path = &input.path().to_owned();
        let mut repairs = Repairs::default();

        let (format, (pairs, columns)) = if input.is_spreadsheet() {
            let table = spreadsheet::read(&bytes, options, path)?;
            (table.format, table.pairs(options, path, &mut repairs)?)
        } else {
            let (text, encoding) = decode(&bytes, wanted, path, &mut repairs)?;
            if tbx::recognizes(&text) {
                ("tbx", (tbx::read(&text, options, path, &mut repairs)?, None))
            } else {
                let table = if jsonl::recognizes(&text) {
                    jsonl::read(&text, path)?
                } else {
                    delimited::read(&text, encoding, options, path)?
                };
                (table.format, table.pairs(options, path, &mut repairs)?)
            }
        };
        let pairs = without_repeats(pairs, &mut repairs);
        if pairs.is_empty() {
            return Err(input.error(
                "no word pairs were found; put a word and its translation on each line, with a \
                 tab between them, or set `dictionary.delimiter` or `dictionary.columns`",
            ));
        }
        let origin = input.finish(format, repairs)?;
        origin.warn(path, progress);
        Ok(Self { pairs, origin, columns })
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
        let places: HashMap<[u8; 32], usize> = order.into_iter().zip(0..).collect();
        let count = |share: f64| {
            ((share * places.len() as f64).round() as usize).max(usize::from(share > 0.0))
        };
        let (test_end, dev_end) = (count(test), count(test).saturating_add(count(dev)));

        let mut parts = [(); 3].map(|()| self.with_pairs(Vec::new()));
        for (pair, draw) in self.pairs.iter().zip(&draws) {
            let part = usize::from(places[draw] < dev_end) + usize::from(places[draw] < test_end);
            parts[part].pairs.push(pair.clone());
        }
        parts
    }

    /// This dictionary without the source words of `other`, and how many words that drops.
    pub fn without_sources_of(&self, other: &Self, matching: Match) -> (Self, usize) {
        let taken: HashSet<String> =
            other.pairs.iter().map(|pair| key(&pair.0, matching)).collect();
        let (dropped, kept): (Vec<Pair>, Vec<Pair>) =
            self.pairs.iter().cloned().partition(|pair| taken.contains(&key(&pair.0, matching)));
        let words: HashSet<String> = dropped.iter().map(|pair| key(&pair.0, matching)).collect();
        (self.with_pairs(kept), words.len())
    }

    fn with_pairs(&self, pairs: Vec<Pair>) -> Self {
        Self { pairs, origin: self.origin.clone(), columns: self.columns }
    }
}

/// What two spellings share when they count as one word.
fn key(word: &str, matching: Match) -> String {
    match matching {
        Match::Lenient => fold(word),
        Match::Exact => word.to_owned(),
    }
}

fn encoding_named(name: &str) -> Result<&'static Encoding> {
    let label = name.to_lowercase().replace("latin-", "latin").replace("-sig", "");
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        Error::invalid(format!(
            "`dictionary.encoding`: {} is not known; use a name such as utf-8, utf-16, \
             windows-1252 or shift_jis",
            quoted(name)
        ))
    })
}

fn without_repeats(mut pairs: Vec<Pair>, repairs: &mut Repairs) -> Vec<Pair> {
    let mut seen = HashSet::with_capacity(pairs.len());
    let firsts: Vec<bool> = pairs.iter().map(|pair| seen.insert(pair)).collect();
    drop(seen);
    let mut firsts = firsts.into_iter();
    pairs.retain(|(source, target)| {
        let first = firsts.next().unwrap_or(true);
        if !first {
            repairs.note("repeated pairs, counted once", || quoted(&format!("{source} {target}")));
        }
        first
    });
    pairs
}
