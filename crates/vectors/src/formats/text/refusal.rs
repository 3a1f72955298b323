//! What to tell someone whose text file does not hold words and their vectors.

use lexmap_core::limits::MAX_LINE_BYTES;
use lexmap_core::origin::quoted;
use lexmap_io::input::HEAD_BYTES;

use super::layout::{Line, SAMPLE_ROWS};
use crate::tokens::{line, number};

pub(super) const NO_WORDS: &str = "this is a matrix of numbers with no words; name a list of its \
    words, one a line, with `words`, or set `format` to glove if each line's first number is a word";

pub(crate) const OWN_WORDS: &str = "this file has words of its own; leave out \
    `words`, which is for a matrix without words and for a floret table";

const HOW_TO_TRAIN: &str = "train vectors on it first, as with `fasttext skipgram -input \
    corpus.txt -output vectors`, and give the vectors.vec that this writes";

pub(crate) fn long_line() -> String {
    format!(
        "the line is longer than the limit of {MAX_LINE_BYTES} bytes; check that this is a vector \
         file with one word on each line"
    )
}

/// For a file whose first line does not end. Corpora such as text8 are one line.
pub(super) fn of_endless_line(text: &[u8]) -> String {
    let start = &text[..text.len().min(HEAD_BYTES)];
    if is_prose(start) && !start.contains(&0) { corpus() } else { long_line() }
}

/// Why these lines, most of which end in `width` numbers, are not vectors, if they are not.
pub(super) fn of_rows(head: &[u8], lines: &[Line], width: usize) -> Option<String> {
    let sample = &lines[..lines.len().min(SAMPLE_ROWS)];
    let is_corpus = 2 * sample.iter().filter(|line| is_prose(line.text)).count() > sample.len();
    // `cat, noun, 0.1, 0.2` would pass for a phrase and one number.
    let is_listed = |field: &[u8]| matches!(field, [.., b'0'..=b'9', b',' | b';']);
    let is_table = width == 1 && line::fields(lines[0].text).skip(1).any(is_listed);
    if width > 1 || (width == 1 && !is_corpus && !is_table) {
        return None;
    }
    Some(if head.starts_with(b"\xFF\xFE") || head.starts_with(b"\xFE\xFF") {
        "this is UTF-16 text; save it as UTF-8".to_owned()
    } else if head.contains(&0) {
        "this is binary data in no known vector format; convert it to word2vec text or binary, \
         fastText .bin, finalfusion or .npy"
            .to_owned()
    } else if is_corpus {
        corpus()
    } else {
        format!(
            "expected a word and then only numbers, but found {}; check that this is a vector \
             file, and not a dictionary or a table with other columns. If it is a corpus, \
             {HOW_TO_TRAIN}",
            quoted(&String::from_utf8_lossy(line::trim_end(lines[0].text)))
        )
    })
}

/// Several words, and more of them than of anything with digits.
fn is_prose(text: &[u8]) -> bool {
    let is_word = |field: &&[u8]| !field.iter().any(u8::is_ascii_digit);
    let words = line::fields(text).filter(is_word).filter(|f| number::parse(f).is_none()).count();
    words >= 4 && 2 * words > line::fields(text).count()
}

fn corpus() -> String {
    format!("this is running text, not word vectors; {HOW_TO_TRAIN}")
}
