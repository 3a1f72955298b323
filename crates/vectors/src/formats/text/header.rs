//! The top of a text file: whether there is a header, and how wide the rows are.

use super::columns::TextSample;
use super::layout::{Line, SAMPLE_ROWS, TextLayout, usual};
use super::refusal;
use crate::checks::check_shape;
use crate::tokens::BOM;
use crate::tokens::{cells, line, number};

/// What is wrong, and at which line.
pub(super) type HeaderFault = (u64, String);

/// The two whole numbers of a word2vec header. One too large for 64 bits saturates.
pub(crate) fn counts(line: &[u8]) -> Option<(u64, u64)> {
    let whole = |field: &[u8]| {
        let digits = field.iter().all(u8::is_ascii_digit);
        digits.then(|| String::from_utf8_lossy(field).parse().unwrap_or(u64::MAX))
    };
    let mut fields = line::fields(line).map(whole);
    let counts = (fields.next()??, fields.next()??);
    fields.next().is_none().then_some(counts)
}

/// Rows whose word a tab ends are sure of their width, so they alone vote if there are any.
fn usual_width(lines: &[Line]) -> Option<usize> {
    let sample = || lines.iter().take(SAMPLE_ROWS).map(|line| line.text);
    let is_tabbed = |text: &&[u8]| text.iter().find(|&&b| line::is_separator(b)) == Some(&b'\t');
    let tabbed = sample().filter(is_tabbed).map(line::width);
    let has_tabs = sample().all(|text| text.contains(&b'\t'));
    usual(tabbed).filter(|_| has_tabs).or_else(|| usual(sample().map(line::width)))
}

/// The first lines of a file.
pub(super) struct FirstLines<'a> {
    head: &'a [u8],
    /// Whether `head` is all of the file.
    whole: bool,
    /// At least one.
    lines: Vec<Line<'a>>,
}

impl<'a> FirstLines<'a> {
    pub fn new(head: &'a [u8], whole: bool) -> Result<Self, HeaderFault> {
        let text = head.strip_prefix(BOM).unwrap_or(head);
        if !text.contains(&b'\n') && !text.contains(&0) && text.trim_ascii().contains(&b'\r') {
            let message =
                "lines end in a carriage return alone; save the file with LF or CRLF line ends";
            return Err((1, message.to_owned()));
        }
        let mut end = head.len() - text.len();
        let lines: Vec<Line> = (text.split_inclusive(|&byte| byte == b'\n').zip(1..))
            .map(|(text, number)| {
                end += text.len();
                Line { text, number, end }
            })
            .filter(|line| whole || line.text.ends_with(b"\n"))
            .filter(|line| !line::trim_end(line.text).is_empty())
            .take(1 << 16)
            .collect();
        if lines.is_empty() {
            return Err((1, refusal::of_endless_line(text)));
        }
        Ok(Self { head, whole, lines })
    }

    /// Below the comments that `numpy.savetxt` writes. In any other file `#` may be a word.
    fn matrix(&self) -> Option<TextSample<'a>> {
        let comments = self.lines.iter().take_while(|line| line.text.starts_with(b"#")).count();
        TextSample::of(&self.lines[comments..]).filter(TextSample::is_all_numbers)
    }

    /// Whether the first rows hold nothing but numbers. Words may still follow them.
    pub fn is_all_numbers(&self) -> bool {
        self.matrix().is_some()
    }

    /// Whether the first rows are a matrix, with no column of whole numbers to name them.
    pub fn is_bare_matrix(&self) -> bool {
        let begins_with_fraction = |line: &Line| {
            let mut cells = line.text.trim_ascii().split(|byte| b" \t,;".contains(byte));
            let first = cells.next().unwrap_or_default();
            number::parse(first).is_some() && cells::whole(first).is_none()
        };
        self.is_all_numbers() && self.lines.iter().take(SAMPLE_ROWS).any(begins_with_fraction)
    }

    /// The layout of a matrix whose words are in a list.
    pub fn listed_layout(&self) -> Result<TextLayout, HeaderFault> {
        match self.matrix().and_then(|sample| sample.layout(true)) {
            Some(layout) => self.checked(layout),
            None => self.layout(false).and(Err((1, refusal::OWN_WORDS.to_owned()))),
        }
    }

    /// `literal`: every line is a word and its numbers, whatever it looks like.
    pub fn layout(&self, literal: bool) -> Result<TextLayout, HeaderFault> {
        if !literal {
            if let Some(layout) = self.counted_layout()? {
                return Ok(layout);
            }
            if let Some(layout) =
                TextSample::of(&self.lines).and_then(|sample| sample.layout(false))
            {
                return self.checked(layout);
            }
        }
        let first = self.lines[0];
        let dimension = usual_width(&self.lines).unwrap_or(0);
        if let Some(message) = refusal::of_rows(self.head, &self.lines, dimension) {
            return Err((first.number, message));
        }
        let skip_bytes = if self.head.starts_with(BOM) { BOM.len() } else { 0 };
        self.checked(TextLayout { dimension, skip_bytes, ..TextLayout::default() })
    }

    fn checked(&self, layout: TextLayout) -> Result<TextLayout, HeaderFault> {
        let shape = check_shape(layout.claimed.unwrap_or(0) as u64, layout.dimension as u64);
        shape.map(|_| layout).map_err(|why| (self.lines[0].number, why))
    }

    /// The layout that a word2vec header gives, if there is one.
    fn counted_layout(&self) -> Result<Option<TextLayout>, HeaderFault> {
        let (Line { text, number, end }, rest) = (self.lines[0], &self.lines[1..]);
        // In a file of one dimension, `2020 5` is a row. It is a header only if it describes the file.
        let header = counts(text).filter(|&(rows, dimension)| {
            let describes = dimension == 1 && (!self.whole || rows == rest.len() as u64);
            // One row without its line end is more likely a file that was cut.
            let cut = rest.len() == 1 && !self.head.ends_with(b"\n") && dimension > 1 && rows > 1;
            describes || cut || usual_width(rest) != Some(1)
        });
        let Some((rows, dimension)) = header else { return Ok(None) };
        let (rows, dimension) = check_shape(rows, dimension).map_err(|why| (number, why))?;
        let found = usual_width(rest).filter(|&width| width > 0 && width != dimension);
        let all_have = |&width: &usize| {
            rest.iter().take(SAMPLE_ROWS).all(|row| line::width(row.text) == width)
        };
        if let Some(width) = found.filter(all_have).filter(|_| rest.len() > 1) {
            if width + 1 == dimension && self.is_all_numbers() {
                return Err((number, refusal::NO_WORDS.to_owned()));
            }
            let message = format!(
                "the header says {dimension} dimensions, but the rows have {width} numbers; correct \
                 or remove the header"
            );
            return Err((number, message));
        }
        let layout =
            TextLayout { dimension, claimed: Some(rows), headed: true, ..TextLayout::default() };
        Ok(Some(TextLayout { skip_bytes: end, skip_lines: number, ..layout }))
    }
}
