//! Finding a word list, and reading it.

use std::path::{Path, PathBuf};

use lexmap_core::error::Result;
use lexmap_core::limits::MAX_TABLE_BYTES;
use lexmap_core::origin::Repairs;
use lexmap_io::input::{Compression, Foreign, HEAD_BYTES, Input, fellow_members, shards};

use super::long::LongList;
use super::{columns, numbered};
use crate::ReadOptions;
use crate::npy_header;
use crate::spelling::Decoder;
use crate::tokens::cells;

/// The first is the one that is written.
const EXTENSIONS: [&str; 5] = ["vocab", "words", "vocab.txt", "words.txt", "txt"];

fn beside(vectors: &Path, extension: &str) -> PathBuf {
    match Compression::from_path(vectors) {
        Some(_) => vectors.with_extension("").with_extension(extension),
        None => vectors.with_extension(extension),
    }
}

/// Where the list is written, and looked for first.
pub(crate) fn usual_path(vectors: &Path) -> PathBuf {
    beside(vectors, EXTENSIONS[0])
}

/// A list that is named after the vector file. `loosely` also takes names that other files may
/// have, which is safe only where the number of words can be checked.
pub fn find(vectors: &Path, loosely: bool) -> Option<PathBuf> {
    let named = EXTENSIONS.iter().map(|extension| beside(vectors, extension));
    let general = ["vocab.txt", "words.txt"].map(|name| vectors.with_file_name(name));
    let count = if loosely { usize::MAX } else { EXTENSIONS.len() - 1 };
    let found = named.chain(general).take(count).find(|path| path != vectors && path.is_file());
    // An `.npz` of two arrays holds a matrix and its words.
    let fellow = || <[PathBuf; 1]>::try_from(fellow_members(vectors)).ok().map(|[only]| only);
    found.or_else(|| fellow().filter(|_| loosely))
}

pub(crate) struct WordList {
    pub count: usize,
    pub decoder: Decoder,
    pub hash: Option<String>,
    path: PathBuf,
    /// As bytes, so that words are kept and mended as in any vector file.
    ready: std::vec::IntoIter<Vec<u8>>,
    rest: Option<LongList>,
}

impl WordList {
    pub fn next_word(&mut self) -> Result<Option<Vec<u8>>> {
        if let Some(rest) = self.rest.as_mut().filter(|_| self.ready.len() == 0) {
            self.ready = rest.next_words()?.into_iter();
        }
        Ok(self.ready.next())
    }

    /// Fails unless there is a word for each row of the matrix.
    pub fn check_count(&self, rows: usize, matrix: &Input) -> Result<()> {
        let (path, words) = (self.path.display(), self.count);
        let remedy = match words {
            _ if words == rows => return Ok(()),
            _ if words == rows + 1 => "remove its first line if that is a heading, or name",
            _ if words + 1 == rows => {
                "remove the matrix's first line if that is a heading, or name"
            }
            _ => "name",
        };
        Err(matrix.error(format!(
            "the matrix has {rows} rows, but {path} lists {words} words; {remedy} the right list \
             with `words`"
        )))
    }
}

/// `rows` is the number of words to expect, if that is known.
pub(crate) fn read(path: &Path, options: &ReadOptions, rows: Option<usize>) -> Result<WordList> {
    let mut input = Input::open(path)?;
    if input.is_spreadsheet() {
        return Err(input.error("this is a spreadsheet; save its words as text, one a line"));
    }
    Foreign::refuse(&mut input)?;
    let mut named = options.named_encoding()?;
    let head = input.peek(HEAD_BYTES)?;
    let is_array = head.starts_with(npy_header::MAGIC);
    let is_plain = !is_array && !numbered::may_be_unordered(head);
    if is_plain
        && named.is_none_or(|named| named.is_ascii_compatible())
        && LongList::suits(&mut input)?
    {
        let (rest, hash) = LongList::open(input, path, rows)?;
        let decoder = Decoder::new(named.filter(|_| !rest.has_mark));
        let (count, path, ready) = (rest.count, path.to_owned(), Default::default());
        return Ok(WordList { count, decoder, hash, path, ready, rest: Some(rest) });
    }
    let words = if is_array {
        npy_header::read_words(&mut input)?
    } else {
        let mut bytes = input.read_all(MAX_TABLE_BYTES)?;
        // A byte order mark outranks the setting, and UTF-16 cannot be split into lines as bytes.
        let marked = encoding_rs::Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
        if let Some(encoding) = marked.or(named.filter(|named| !named.is_ascii_compatible())) {
            bytes = encoding.decode(&bytes).0.into_owned().into_bytes();
            named = None;
        }
        words_in(&bytes, rows).map_err(|message| input.error(message))?
    };
    Ok(WordList {
        count: words.len(),
        ready: words.into_iter(),
        rest: None,
        decoder: Decoder::new(named),
        hash: input.finish("text", Repairs::default())?.hash,
        path: path.to_owned(),
    })
}

fn words_in(bytes: &[u8], rows: Option<usize>) -> Result<Vec<Vec<u8>>, String> {
    if numbered::is_json(bytes)
        && let Ok(json) = serde_json::from_slice(bytes)
    {
        return numbered::of_json(&json);
    }
    let end = if bytes.contains(&b'\n') { b'\n' } else { b'\r' };
    let lines = bytes.split(|&byte| byte == end);
    let mut lines: Vec<&[u8]> =
        lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)).collect();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    if let [line] = lines[..]
        && rows != Some(1)
    {
        let parted = |&mark: &u8| cells::split(cells::trim_end(line, mark), mark);
        let mark = b"\t,; ".iter().find(|mark| {
            rows.is_none_or(|rows| parted(mark).count() == rows) && line.contains(mark)
        });
        let words = mark.map(|mark| parted(mark).map(|word| cells::content(word).into()).collect());
        return words
            .ok_or_else(|| "its words are all on one line; put each on a line of its own".into());
    }
    numbered::in_row_order(&lines, columns::words(&lines, rows))
}

/// The word list that reading these vectors may open.
pub fn word_list_of(vectors: &Path, words: Option<&Path>) -> Option<PathBuf> {
    let is_matrix =
        [".npy", ".safetensors"].iter().any(|end| vectors.to_string_lossy().contains(end));
    words.map(Path::to_owned).or_else(|| find(vectors, is_matrix))
}

/// The files that reading these vectors may open: themselves, their word list and their shards.
pub fn files_read(vectors: &Path, words: Option<&Path>) -> Vec<PathBuf> {
    [vectors.to_owned()]
        .into_iter()
        .chain(word_list_of(vectors, words))
        .chain(shards(vectors))
        .collect()
}
