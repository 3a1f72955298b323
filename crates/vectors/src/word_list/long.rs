//! A word list that is too long to hold. It is read twice: to count it, and then in pieces.

use std::io::{BufRead, Read};
use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_core::limits::MAX_LINE_BYTES;
use lexmap_core::origin::Repairs;
use lexmap_io::input::Input;
use lexmap_io::paths::file_of;

use super::columns;
use crate::checks::long_word;
use crate::tokens::BOM;

/// A list of more bytes than this is read in pieces of about this size.
const PIECE_BYTES: usize = if cfg!(test) { 256 } else { 1 << 20 };
/// So many first lines are read again before each piece, so that all pieces get the same columns.
const TOP_LINES: usize = 64;

pub(crate) struct LongList {
    /// Its words, which are its lines less any row of column names.
    pub count: usize,
    pub has_mark: bool,
    input: Input,
    lines_left: usize,
    /// Whether the matrix's number of rows is known, and if so how many more lines the list has.
    spare: Option<usize>,
    top: Vec<Vec<u8>>,
    top_words: Vec<Vec<u8>>,
    first_piece: Option<Vec<Vec<u8>>>,
}

impl LongList {
    pub fn suits(input: &mut Input) -> Result<bool> {
        let can_reopen = file_of(input.path()).is_some();
        let head = input.peek(PIECE_BYTES + 1)?;
        let is_utf16 = encoding_rs::Encoding::for_bom(head).is_some() && !head.starts_with(BOM);
        Ok(can_reopen && head.len() > PIECE_BYTES && head.contains(&b'\n') && !is_utf16)
    }

    /// `rows` is the number of words to expect, if that is known. Also gives the file's hash.
    pub fn open(
        mut input: Input,
        path: &Path,
        rows: Option<usize>,
    ) -> Result<(Self, Option<String>)> {
        let (mut line, mut read, mut lines) = (Vec::new(), 0, 0);
        while next_line(&mut input, &mut line)? {
            read += 1;
            lines = if line.is_empty() { lines } else { read };
        }
        let hash = input.finish("text", Repairs::default())?.hash;

        let mut input = Input::open(path)?;
        let has_mark = input.peek(BOM.len())? == BOM;
        input.consume(if has_mark { BOM.len() } else { 0 });
        let spare = rows.map(|rows| usize::from(lines == rows + 1));
        let (top, top_words, first_piece) = Default::default();
        let mut list = Self {
            count: 0,
            has_mark,
            input,
            lines_left: lines,
            spare,
            top,
            top_words,
            first_piece,
        };
        let mut piece = list.next_lines()?;
        let words = list.words_of(&piece);
        let headings = piece.len() - words.len();
        piece.truncate(TOP_LINES);
        list.top_words = words[..piece.len().saturating_sub(headings)].to_vec();
        (list.count, list.top, list.first_piece) = (lines - headings, piece, Some(words));
        Ok((list, hash))
    }

    /// There are none once the list has ended.
    pub fn next_words(&mut self) -> Result<Vec<Vec<u8>>> {
        if let Some(words) = self.first_piece.take() {
            return Ok(words);
        }
        let piece = self.next_lines()?;
        if piece.is_empty() {
            return Ok(piece);
        }
        let mut words = self.words_of(&piece);
        if !words.starts_with(&self.top_words) || words.len() != self.top_words.len() + piece.len()
        {
            let message = "its first lines have columns that later ones lack; give a list with only \
                           a word on each line";
            return Err(self.input.error(message));
        }
        Ok(words.split_off(self.top_words.len()))
    }

    fn next_lines(&mut self) -> Result<Vec<Vec<u8>>> {
        let (mut lines, mut line, mut bytes) = (Vec::new(), Vec::new(), 0);
        while self.lines_left > 0 && bytes < PIECE_BYTES && next_line(&mut self.input, &mut line)? {
            // An empty line takes memory too.
            bytes += line.len() + 8;
            self.lines_left -= 1;
            lines.push(line.clone());
        }
        Ok(lines)
    }

    fn words_of(&self, piece: &[Vec<u8>]) -> Vec<Vec<u8>> {
        let lines: Vec<&[u8]> = self.top.iter().chain(piece).map(Vec::as_slice).collect();
        columns::words(&lines, self.spare.map(|spare| lines.len().saturating_sub(spare)))
    }
}

/// Gives false at the end of the file.
fn next_line(input: &mut Input, line: &mut Vec<u8>) -> Result<bool> {
    line.clear();
    let read = input.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', line);
    let read = read.map_err(|error| input.fault(error))?;
    if read == MAX_LINE_BYTES {
        return Err(Error::in_file(input.path(), long_word()));
    }
    for end in [b'\n', b'\r'] {
        line.pop_if(|last| *last == end);
    }
    Ok(read > 0)
}

#[cfg(test)]
mod tests {
    use crate::ReadOptions;
    use crate::word_list::read;

    #[test]
    fn pieces_give_the_words_that_the_whole_list_has() {
        let folder = tempfile::tempdir().unwrap();
        let words: Vec<String> = (0..301).map(|row| format!("w{row}")).collect();
        for (heading, before, after) in [
            ("", "", "\n"),
            ("\u{feff}", "", "\r\n"),
            ("", "", " 17\n"),
            ("word\n", "", "\n"),
            ("kind,word\n", "noun,", "\n"),
        ] {
            let lines: String = words.iter().map(|word| format!("{before}{word}{after}")).collect();
            let path = folder.path().join("list");
            std::fs::write(&path, format!("{heading}{lines}\n")).unwrap();
            let mut list = read::read(&path, &ReadOptions::default(), Some(301)).unwrap();
            assert_eq!(list.count, 301);
            let found = std::iter::from_fn(|| list.next_word().unwrap());
            assert_eq!(
                found.map(|word| String::from_utf8(word).unwrap()).collect::<Vec<_>>(),
                words
            );
        }
    }
}
