//! The last column of a book, which remembers what the book held when lexmap wrote it.
//!
//! A book is mailed, renamed, sorted and saved in other formats, and only its cells are sure to go
//! along. So each row's cell has a record of that row, and copies of a few others from far away. A
//! deleted row is then known from the rows that are left.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use lexmap_core::details::Details;

pub(crate) const COLUMN: &str = "lexmap_memory";
/// How many other rows keep a copy of each record.
const COPIES: usize = 6;
/// It names the layout, and keeps a spreadsheet from taking the cell for anything but text.
const VERSION: &str = "m1";
const NEXT_RECORD: &str = "\u{1E}";
const NEXT_FIELD: &str = "\u{1F}";

/// What was said in an earlier round, and no row of the book shows.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct EarlierVerdict {
    pub words: [String; 2],
    pub kind: EarlierKind,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum EarlierKind {
    Rejected,
    /// The whole entry was taken out.
    Dropped,
    /// The pair was in a random sample, on the sheet of this name, and so calibrates confidence.
    Sampled {
        sheet: String,
        accepted: bool,
    },
    /// The book has taken in all the answers of a review sheet. This has no words.
    Sheet {
        fingerprint: String,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum TraceKind {
    Induced,
    Seed,
    Reviewed,
    /// These two were no rows of the book, since an earlier round had removed them.
    Rejected,
    Dropped,
    /// These two are a sample's verdicts, and have their sheet's name for marks.
    SampledYes,
    SampledNo,
    /// It has a review sheet's fingerprint for marks.
    Sheet,
}

const KINDS: [(TraceKind, &str); 8] = [
    (TraceKind::Induced, "i"),
    (TraceKind::Seed, "s"),
    (TraceKind::Reviewed, "r"),
    (TraceKind::Rejected, "x"),
    (TraceKind::Dropped, "d"),
    (TraceKind::SampledYes, "y"),
    (TraceKind::SampledNo, "n"),
    (TraceKind::Sheet, "f"),
];

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Trace {
    pub words: [String; 2],
    pub kind: TraceKind,
    /// Whether a person has written any of the row's details.
    pub is_noted: bool,
    /// The [`marks`] of those details.
    pub marks: String,
    pub guid: String,
}

/// A word as it comes back from any table.
pub(crate) fn as_cell(text: &str) -> String {
    text.split(|c: char| c.is_whitespace() || c.is_control())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

/// A short hash of each cell, with commas between them. A cell that was emptied has a dash.
pub(crate) fn marks(details: &Details) -> String {
    let mark = |(cell, column): (String, &str)| match cell.is_empty() {
        true if details.is_emptied(column) => "-".to_owned(),
        true => cell,
        false => blake3::hash(as_cell(&cell).as_bytes()).to_hex()[..5].to_owned(),
    };
    let marks = Vec::from_iter(details.cells().into_iter().zip(Details::COLUMNS).map(mark));
    marks.join(",").trim_end_matches(',').to_owned()
}

/// The columns that are empty in the `details`, though each of the row's `records` had a mark there.
pub(crate) fn emptied(details: &Details, records: &[&Trace], shown: [bool; 7]) -> Vec<String> {
    let cells = details.cells();
    let was_filled = |place: usize| {
        records.iter().all(|own| own.marks.split(',').nth(place).is_some_and(|m| !m.is_empty()))
    };
    let places = (0..cells.len()).filter(|&at| shown[at] && cells[at].is_empty() && was_filled(at));
    places.map(|place| Details::COLUMNS[place].to_owned()).collect()
}

impl Trace {
    fn text(&self) -> String {
        let letter = KINDS[self.kind as usize].1;
        let kind = if self.is_noted { letter.to_uppercase() } else { letter.to_owned() };
        [&*kind, &self.words[0], &self.words[1], &self.marks, &self.guid]
            .join(NEXT_FIELD)
            .trim_end_matches(NEXT_FIELD)
            .to_owned()
    }

    fn of_text(text: &str) -> Option<Self> {
        let mut fields = text.split(NEXT_FIELD);
        let [letter, source, target, marks, guid] =
            std::array::from_fn(|_| fields.next().unwrap_or_default().to_owned());
        let kind = KINDS.iter().find(|kind| kind.1.eq_ignore_ascii_case(&letter))?.0;
        Some(Self {
            words: [source, target],
            kind,
            is_noted: letter != letter.to_lowercase(),
            marks,
            guid,
        })
    }
}

/// What one cell says.
pub(crate) struct Memory {
    /// The same in all the cells of one book.
    pub book: String,
    pub rows: usize,
    pub languages: [String; 2],
    /// The row's own comes first.
    pub records: Vec<Trace>,
}

/// A cell for each of the `rows`.
pub(crate) fn cells(
    rows: &[Trace],
    earlier: &[EarlierVerdict],
    languages: [&str; 2],
) -> Vec<String> {
    let of_verdict = |EarlierVerdict { words, kind }: &EarlierVerdict| {
        let (kind, marks) = match kind {
            EarlierKind::Rejected => (TraceKind::Rejected, String::new()),
            EarlierKind::Dropped => (TraceKind::Dropped, String::new()),
            EarlierKind::Sampled { sheet, accepted: true } => {
                (TraceKind::SampledYes, as_cell(sheet))
            }
            EarlierKind::Sampled { sheet, .. } => (TraceKind::SampledNo, as_cell(sheet)),
            EarlierKind::Sheet { fingerprint } => (TraceKind::Sheet, fingerprint.clone()),
        };
        Trace {
            words: words.each_ref().map(|word| as_cell(word)),
            kind,
            is_noted: false,
            marks,
            guid: String::new(),
        }
    };
    let texts: Vec<String> = rows
        .iter()
        .cloned()
        .chain(earlier.iter().map(of_verdict))
        .map(|record| record.text())
        .collect();
    let (count, [from, to]) = (rows.len(), languages.map(as_cell));
    let head =
        [&blake3::hash(texts.concat().as_bytes()).to_hex()[..6], &count.to_string(), &from, &to]
            .join(NEXT_FIELD);
    let mut held: Vec<Vec<&str>> =
        texts[..count].iter().map(|own| vec![head.as_str(), own]).collect();
    for (number, text) in texts.iter().enumerate().filter(|_| count > 0) {
        for copy in 1..=COPIES {
            // Equal steps outlast a deleted block, and the squares outlast a deleted pattern.
            let cell =
                &mut held[(number + copy * count / (COPIES + 1) + copy * (copy + 1) / 2) % count];
            cell.extend((!cell.contains(&text.as_str())).then_some(text.as_str()));
        }
    }
    let cell = |records: Vec<&str>| {
        let text = records.join(NEXT_RECORD);
        format!("{VERSION}{}{}", check(text.as_bytes()), URL_SAFE_NO_PAD.encode(text))
    };
    held.into_iter().map(cell).collect()
}

fn check(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..4].to_owned()
}

impl Memory {
    /// There is none in a cell that is empty or has been changed, as by "replace all".
    pub fn of_cell(cell: &str) -> Option<Self> {
        let (sum, code) = cell.strip_prefix(VERSION)?.split_at_checked(4)?;
        let text = String::from_utf8(
            URL_SAFE_NO_PAD.decode(code).ok().filter(|bytes| check(bytes) == sum)?,
        )
        .ok()?;
        let (head, records) = text.split_once(NEXT_RECORD)?;
        let [book, rows, from, to] =
            Vec::from_iter(head.split(NEXT_FIELD).map(str::to_owned)).try_into().ok()?;
        let records = records.split(NEXT_RECORD).map(Trace::of_text).collect::<Option<_>>()?;
        Some(Self { book, rows: rows.parse().ok()?, languages: [from, to], records })
    }
}
