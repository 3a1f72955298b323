//! floret's text tables: hashed n-gram vectors, and no words.

use finalfusion::compat::floret::FloretIndexer;
use finalfusion::vocab::FloretSubwordVocab;
use lexmap_core::error::{Error, Result};
use lexmap_core::progress::Task;
use lexmap_io::input::{HEAD_BYTES, Input};

use super::text;
use super::text::layout::TextLayout;
use crate::checks::check_shape;
use crate::rows::RowCollector;
use crate::subwords::lengths_are_sound;
use crate::tokens::{line, number};
use crate::{ReadOptions, Subwords};

/// `buckets dimension shortest longest hashes seed < >`
struct Header {
    numbers: [u32; 6],
    marks: [String; 2],
    length: usize,
}

impl Header {
    fn parse(head: &[u8]) -> Option<Self> {
        let first = head.split_inclusive(|&byte| byte == b'\n').next()?;
        let fields: Vec<&[u8]> = line::fields(first).take(9).collect();
        let [numbers @ .., start, end] = &fields[..] else { return None };
        let numbers = numbers.iter().map(|field| str::from_utf8(field).ok()?.parse().ok());
        let numbers = numbers.collect::<Option<Vec<u32>>>()?.try_into().ok()?;
        let marks = [start, end].map(|mark| String::from_utf8_lossy(mark).into_owned());
        number::parse(end).is_none().then_some(Self { numbers, marks, length: first.len() })
    }
}

pub(crate) fn recognizes(head: &[u8]) -> bool {
    Header::parse(head).is_some()
}

pub(crate) fn read(
    input: &mut Input,
    options: &ReadOptions,
    task: &Task,
) -> Result<(RowCollector, Option<Subwords>)> {
    let path = input.path().to_owned();
    let is_sound = |header: &Header| {
        let [buckets, _, _, longest, hashes, _] = header.numbers;
        buckets > 0 && lengths_are_sound(1, longest.max(1)) && (1..=4).contains(&hashes)
    };
    let Some(header) = Header::parse(input.peek(HEAD_BYTES)?).filter(is_sound) else {
        let message = "expected a floret header, such as `50000 300 4 5 2 2166136261 < >`; \
                       check that the file is intact";
        return Err(Error::at_line(&path, 1, message));
    };
    let [buckets, dimension, shortest, longest, hashes, seed] = header.numbers;
    let (count, dimension) = check_shape(buckets.into(), dimension.into())
        .map_err(|message| Error::at_line(&path, 1, message))?;

    // Each row begins with its number, which stands where a word would.
    let layout = TextLayout { dimension, claimed: Some(count), ..TextLayout::default() };
    let layout = TextLayout { skip_bytes: header.length, skip_lines: 1, ..layout };
    let mut table = RowCollector::new(&path, dimension, &ReadOptions::default());
    text::read_rows(input, &layout, None, task, &mut table)?;
    let (numbers, table, _) = table.finish()?;
    if numbers.len() != count {
        return Err(input.error(format!(
            "the file is truncated or damaged: the header says {count} rows, and there are {}; \
             download or copy it again",
            numbers.len()
        )));
    }

    // Without n-grams floret hashes only the whole word, as it does where none is long enough.
    let shortest = shortest.max(1);
    let (shortest, longest) =
        if shortest > longest { (u32::MAX, u32::MAX) } else { (shortest, longest) };
    let [start, end] = header.marks;
    let indexer = FloretIndexer::new(buckets.into(), hashes, seed);
    let ngrams =
        FloretSubwordVocab::new_with_boundaries(Vec::new(), shortest, longest, indexer, start, end);
    let subwords = Subwords::new(ngrams, table.into_raw_vec_and_offset().0, dimension);
    Ok((subwords.listed_rows(input, options, task)?, Some(subwords)))
}
