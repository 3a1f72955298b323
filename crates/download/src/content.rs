//! Whether a file is whole, and of the kind that was asked for.

use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use flate2::read::MultiGzDecoder;
use lexmap_core::limits::MAX_LINE_BYTES;
use lexmap_io::input::Compression;

#[derive(Clone, Copy)]
pub(crate) enum Expected {
    /// In fastText's text format, and perhaps only so many of the first words.
    Vectors(Option<usize>),
    /// Two words on each line.
    Pairs,
}

/// What is wrong with a file.
#[derive(Debug, PartialEq)]
pub(crate) enum Flaw {
    /// It may be the start of the right file.
    Short(String),
    Wrong(String),
}

impl Flaw {
    pub fn reason(&self) -> &str {
        let (Self::Short(reason) | Self::Wrong(reason)) = self;
        reason
    }
}

impl From<io::Error> for Flaw {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::UnexpectedEof => Self::Short("its compressed data breaks off".into()),
            _ => Self::Wrong(format!("it cannot be unpacked or read ({error})")),
        }
    }
}

/// The lines of a file, unpacked if its name says so.
pub(crate) struct TextLines<'a> {
    text: BufReader<Box<dyn Read + 'a>>,
    line: Vec<u8>,
}

impl<'a> TextLines<'a> {
    pub fn new(bytes: impl Read + 'a, name: &Path) -> Self {
        let text: Box<dyn Read> = match is_gzip(name) {
            true => Box::new(MultiGzDecoder::new(bytes)),
            false => Box::new(bytes),
        };
        Self { text: BufReader::with_capacity(1 << 16, text), line: Vec::new() }
    }

    /// The next line with its end, which is empty after the last.
    pub fn line(&mut self) -> io::Result<&[u8]> {
        self.line.clear();
        self.text.by_ref().take(MAX_LINE_BYTES as u64).read_until(b'\n', &mut self.line)?;
        Ok(&self.line)
    }

    /// The numbers of words and of dimensions that a vector file begins with.
    pub fn header(&mut self) -> Result<[usize; 2], Flaw> {
        let header = String::from_utf8_lossy(self.line()?);
        let counts: Vec<_> = header.split_whitespace().map(str::parse::<usize>).collect();
        let [Ok(words @ 1..), Ok(dimension @ 1..)] = counts[..] else {
            let reason = "it is something other than word vectors, which begin with two counts";
            return Err(Flaw::Wrong(reason.into()));
        };
        Ok([words, dimension])
    }
}

pub(crate) fn is_gzip(file: &Path) -> bool {
    Compression::from_path(file) == Some(Compression::Gzip)
}

impl Expected {
    pub fn wanted_words(self) -> Option<usize> {
        if let Self::Vectors(words) = self { words } else { None }
    }

    /// `may_be_cut` says that nothing but a line end shows that the last line is whole.
    pub fn check(self, mut lines: TextLines, may_be_cut: bool) -> Result<(), Flaw> {
        match self {
            Self::Vectors(words) => check_vectors(&mut lines, words, may_be_cut),
            Self::Pairs => check_pairs(&mut lines, may_be_cut),
        }
    }
}

fn check_vectors(
    lines: &mut TextLines,
    wanted: Option<usize>,
    may_be_cut: bool,
) -> Result<(), Flaw> {
    let [words, dimension] = lines.header()?;
    for row in 0..wanted.map_or(words, |wanted| wanted.min(words)) {
        let line = lines.line()?;
        // A word may have a space in it, so only too few fields are a fault.
        let is_full = memchr::memchr_iter(b' ', line.trim_ascii_end()).count() >= dimension;
        if !line.ends_with(b"\n") && (may_be_cut || !is_full) {
            return Err(Flaw::Short(format!("it breaks off after {row} of {words} words")));
        }
        if !is_full {
            return Err(Flaw::Wrong(format!("line {} lacks its {dimension} numbers", row + 2)));
        }
    }
    // Reading on to the end is what tests a gzip's checksum.
    if wanted.is_none_or(|wanted| wanted > words) {
        while let line @ [_, ..] = lines.line()? {
            if !line.trim_ascii().is_empty() {
                return Err(Flaw::Wrong(format!("it goes on after its {words} words")));
            }
        }
    }
    Ok(())
}

fn check_pairs(lines: &mut TextLines, may_be_cut: bool) -> Result<(), Flaw> {
    let (mut pairs, mut others) = (0, 0);
    while let line @ [_, ..] = lines.line()? {
        if may_be_cut && !line.ends_with(b"\n") {
            return Err(Flaw::Short("its last line breaks off".into()));
        }
        let is_text = |text: &&str| !text.contains(['<', '{', '\0']);
        match str::from_utf8(line)
            .ok()
            .filter(is_text)
            .map(|text| text.split_ascii_whitespace().count())
        {
            Some(0) => {}
            Some(2..) => pairs += 1,
            _ => others += 1,
        }
    }
    // Public dictionaries have a few stray lines.
    match pairs > 2 * others {
        true => Ok(()),
        false => Err(Flaw::Wrong("it is something other than a list of word pairs".into())),
    }
}
