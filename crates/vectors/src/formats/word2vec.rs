//! word2vec's binary format: a text header, then each word, a space and its floats.

use std::io::BufRead;

use lexmap_core::error::{Error, Result};
use lexmap_core::origin::quoted;
use lexmap_core::progress::Task;
use lexmap_io::input::{HEAD_BYTES, Input, truncated};

use super::binary;
use super::text::header;
use crate::ReadOptions;
use crate::checks::check_shape;
use crate::rows::RowCollector;
use crate::spelling::Decoder;
use crate::tokens::line;

/// A header, followed by lines that do not end in numbers and are not text.
pub(crate) fn recognizes(head: &[u8]) -> bool {
    let mut lines = head.split(|&byte| byte == b'\n');
    let Some((_, dimension)) = lines.next().and_then(header::counts) else { return false };
    let sample: Vec<&[u8]> = lines.filter(|line| !line.trim_ascii().is_empty()).take(9).collect();
    // Chance bytes spell one number now and then, but hardly ever two.
    let is_row = |line: &[u8]| line::width(line) as u64 >= dimension.clamp(1, 2);
    let is_text = |line: &[u8]| {
        str::from_utf8(line).is_ok() && line.iter().all(|b| *b >= b' ' || b"\t\r".contains(b))
    };
    2 * sample.iter().filter(|line| is_row(line)).count() < sample.len()
        && !sample.iter().all(|line| is_row(line) || is_text(line))
}

pub(crate) fn read(input: &mut Input, options: &ReadOptions, task: &Task) -> Result<RowCollector> {
    let path = input.path().to_owned();
    let first = input.peek(HEAD_BYTES)?.split_inclusive(|&byte| byte == b'\n').next();
    let (length, counts) = first.map_or((0, None), |line| (line.len(), header::counts(line)));
    let (claimed, dimension) = counts
        .ok_or_else(|| {
            "word2vec binary begins with the counts of words and dimensions, and this file does \
             not; leave `format` out to have it detected"
                .to_owned()
        })
        .and_then(|(rows, dimension)| check_shape(rows, dimension))
        .map_err(|message| Error::at_line(&path, 1, message))?;
    input.consume(length);

    let mut rows = RowCollector::new(&path, dimension, options);
    (rows.decoder, rows.available) = (Decoder::of(options)?, Some(claimed));
    rows.expect((input.size().unwrap_or(0) / (4 * dimension as u64)).min(claimed as u64) as usize);
    let (mut word, mut vector) = (Vec::new(), vec![0.0; dimension]);
    for row in 0_usize.. {
        if rows.is_full() {
            break;
        }
        let whole = binary::word(input, b' ', &mut word)?;
        // Then the line end that follows a record has come too late.
        if word.starts_with(b"\r\n") || word.trim_ascii_start().contains(&b'\n') {
            return Err(input.error(format!(
                "row {row} is longer than a word and {dimension} numbers: either its word has a \
                 space, or the file's line ends were converted; write it again with _ in phrases, \
                 and copy it as binary"
            )));
        }
        if !whole {
            if !word.trim_ascii().is_empty() {
                return Err(truncated(&path));
            }
            rows.compare_with_header(claimed);
            break;
        }
        binary::floats(input, &mut vector)?;
        let in_lines = row == 0 || word.starts_with(b"\n");
        if let Some(rest) = rest_of_phrase(input, &vector, in_lines, &rows.decoder)? {
            let phrase = [word.trim_ascii_start(), b" ", &rest].concat();
            return Err(input.error(format!(
                "row {}: the word {} has a space, which word2vec binary takes for its end; write \
                 the file again with _ in phrases, or as text",
                row + 1,
                quoted(&rows.decoder.decode(&phrase).0)
            )));
        }
        // word2vec ends each record with a newline, and gensim has done both.
        rows.push(word.strip_prefix(b"\n").unwrap_or(&word), &vector)?;
        if row % 4096 == 0 {
            task.advance(input.steps())?;
        }
    }
    Ok(rows)
}

/// The further words of a phrase, if they were read as the start of `vector`.
///
/// Without line ends nothing marks such a record. It shows in beginning with text and a space,
/// after which the bytes make likely numbers, while as they were read they make unlikely ones or
/// leave rubbish before the next word. `in_lines`: the records so far had line ends.
fn rest_of_phrase(
    input: &mut Input,
    vector: &[f32],
    in_lines: bool,
    decoder: &Decoder,
) -> Result<Option<Vec<u8>>> {
    const MAX_PHRASE_BYTES: usize = 512;
    let is_text = |byte: &u8| !byte.is_ascii_control();
    // Bytes out of step have any exponent, and text has a very large or a very small one.
    let is_likely = |value: f32| value == 0.0 || (1e-12..1e6).contains(&value.abs());
    let bytes = || vector.iter().flat_map(|value| value.to_le_bytes());
    let size = 4 * vector.len();
    let text = || bytes().take_while(is_text);
    if !text().any(|byte| byte == b' ') && text().count() < size {
        return Ok(None);
    }
    let ahead = input.peek(MAX_PHRASE_BYTES)?;
    if in_lines && ahead.starts_with(b"\n") {
        return Ok(None);
    }
    let record: Vec<u8> = bytes().chain(ahead.iter().copied()).collect();
    let next_word = ahead.split(|&byte| byte == b' ').next().unwrap_or_default().trim_ascii_start();
    let in_step = vector.iter().all(|&value| is_likely(value))
        && next_word.iter().all(is_text)
        && !decoder.decode(next_word).0.trim_end_matches('\u{FFFD}').contains('\u{FFFD}');
    let ends_phrase = |&space: &usize| {
        let numbers = record.get(space + 1..space + 1 + size).map(|rest| rest.as_chunks().0);
        record[space] == b' '
            && numbers.is_some_and(|all| all.iter().all(|&raw| is_likely(f32::from_le_bytes(raw))))
    };
    let length = record.iter().take(MAX_PHRASE_BYTES).take_while(|byte| is_text(byte)).count();
    Ok((0..length).filter(|_| !in_step).find(ends_phrase).map(|space| record[..space].to_vec()))
}
