//! fastText's `.bin` models.
//!
//! finalfusion hashes the n-grams, but its reader is not used: that one allocates what the header
//! claims, panics on models without n-grams, and holds every word's row whatever `max_words` says.

use std::io;

use finalfusion::compat::fasttext::FastTextIndexer;
use finalfusion::subword::BucketIndexer;
use finalfusion::vocab::FastTextSubwordVocab;
use lexmap_core::error::{Error, Result};
use lexmap_core::progress::Task;
use lexmap_core::vocabulary::Vocabulary;
use lexmap_io::input::{HEAD_BYTES, Input, truncated};
use rayon::prelude::*;

use super::binary;
use crate::checks::check_shape;
use crate::rows::RowCollector;
use crate::spelling::Decoder;
use crate::subwords::lengths_are_sound;
use crate::{ReadOptions, Subwords};

const MAGIC: [u8; 4] = 793_712_314_u32.to_le_bytes();
/// fastText gives the end of a sentence no n-grams, though gensim does in an old model.
const END_OF_SENTENCE: &[u8] = b"</s>";

struct Header {
    dimension: usize,
    words: usize,
    labels: u32,
    buckets: usize,
    /// The shortest and longest n-gram, if the model has n-grams.
    lengths: Option<(u32, u32)>,
    /// From before 2017, when fastText wrote no magic number and had no quantisation.
    old: bool,
}

/// The settings, in the order they are stored: `dim ws epoch minCount neg wordNgrams loss model
/// bucket minn maxn lrUpdateRate`, two halves of `t`, and the counts of entries, words and labels.
type Settings = [u32; 17];

fn settings(bytes: &[u8]) -> Option<Settings> {
    let fields: &[[u8; 4]; 17] = bytes.as_chunks().0.first_chunk()?;
    Some(fields.map(u32::from_le_bytes))
}

/// A model without the magic number is known by settings that make sense.
pub(crate) fn recognizes(head: &[u8]) -> bool {
    let is_old = |[_, _, _, _, _, _, loss, model, .., entries, words, labels]: Settings| {
        [loss, model].iter().all(|kind| (1..=3).contains(kind))
            && words > 0
            && words.checked_add(labels) == Some(entries)
    };
    head.starts_with(&MAGIC) || settings(head).is_some_and(is_old)
}

pub(crate) fn read(
    input: &mut Input,
    options: &ReadOptions,
    task: &Task,
) -> Result<(RowCollector, Option<Subwords>)> {
    let header = read_header(input)?;
    if options.named_encoding()?.is_some_and(|encoding| encoding != encoding_rs::UTF_8) {
        return Err(input.error("`encoding` does not apply to a fastText model; use its .vec file"));
    }
    let dimension = header.dimension;
    let words = read_words(input, &header, options)?;

    if !header.old && binary::bytes(input)? != [0] {
        return Err(quantized(input));
    }
    let shape = [binary::bytes(input)?, binary::bytes(input)?].map(u64::from_le_bytes);
    if shape != [header.words as u64 + header.buckets as u64, dimension as u64] {
        return Err(damaged(input));
    }
    let size = |rows: usize| rows as u64 * dimension as u64;
    let mut vectors = binary::table(input, size(header.words), size(words.len()), task)?;
    let kept_buckets = header.lengths.map_or(0, |_| header.buckets);
    let table = binary::table(input, size(header.buckets), size(kept_buckets), task)?;
    skip_output_layer(input, &header)?;

    let subwords = header.lengths.map(|(shortest, longest)| {
        let indexer = FastTextIndexer::new(header.buckets);
        let ngrams = FastTextSubwordVocab::new(Vec::new(), shortest, longest, indexer);
        Subwords::new(ngrams, table, dimension)
    });
    if let Some(subwords) = &subwords {
        vectors.par_chunks_mut(dimension).zip(&words).for_each(|(vector, word)| {
            if header.old || word != END_OF_SENTENCE {
                let parts = 1 + subwords.add_ngrams(&String::from_utf8_lossy(word), vector);
                vector.iter_mut().for_each(|value| *value /= parts as f32);
            }
        });
    }
    // Freed before the words' rows are copied, as the n-grams are most of the model.
    let subwords = subwords.filter(|_| options.subwords);

    let mut rows = RowCollector::new(input.path(), dimension, options);
    (rows.decoder, rows.available) = (Decoder::of(options)?, Some(header.words));
    rows.expect(words.len());
    for (word, vector) in words.iter().zip(vectors.chunks(dimension)) {
        rows.push(word, vector)?;
    }
    Ok((rows, subwords))
}

fn read_header(input: &mut Input) -> Result<Header> {
    let head = input.peek(HEAD_BYTES)?;
    let old = !head.starts_with(&MAGIC);
    if !recognizes(head) {
        let message = "this is not a fastText model; leave `format` out to have it detected";
        return Err(input.error(message));
    }
    let mut version = 0;
    if !old {
        let [_magic, stated] = [binary::bytes(input)?, binary::bytes(input)?];
        version = u32::from_le_bytes(stated);
    }
    let fields = settings(&binary::bytes::<{ size_of::<Settings>() }>(input)?).unwrap_or_default();
    let [dimension, .., model, buckets, shortest, longest, _, _, _, entries, words, labels] =
        fields;
    let _tokens: [u8; 8] = binary::bytes(input)?;
    let pruned = if old { -1 } else { i64::from_le_bytes(binary::bytes(input)?) };
    if !old && !(11..=12).contains(&version) {
        return Err(input.error(format!(
            "this fastText model has version {version}, and 11 and 12 are known; use its .vec file"
        )));
    }
    // floret keeps the magic number, and puts its mode and its count of hashes after `maxn`.
    if matches!(fields[11..13], [1..=2, 1..=4]) {
        return Err(input.error(
            "this is floret's .bin model, which only floret reads; use the .floret table or the \
             .vec file that it wrote beside it, or save one with save_floret_vectors or save_vectors",
        ));
    }
    if pruned >= 0 {
        return Err(quantized(input));
    }
    // Classifiers up to version 11 never used the n-gram lengths that they record.
    let old_classifier = version <= 11 && model == 3;
    let shortest = shortest.max(1);
    let lengths =
        (buckets > 0 && longest >= shortest && !old_classifier).then_some((shortest, longest));
    if words.checked_add(labels) != Some(entries)
        || i32::try_from(buckets).is_err()
        || lengths.is_some_and(|(shortest, longest)| !lengths_are_sound(shortest, longest))
    {
        return Err(damaged(input));
    }
    let (words, dimension) =
        check_shape(words.into(), dimension.into()).map_err(|message| input.error(message))?;
    Ok(Header { dimension, words, labels, buckets: buckets as usize, lengths, old })
}

/// The words from the top that are needed to fill `max_words`.
fn read_words(input: &mut Input, header: &Header, options: &ReadOptions) -> Result<Vec<Vec<u8>>> {
    let (mut words, mut word) = (Vec::new(), Vec::new());
    let mut distinct = Vocabulary::default();
    for entry in 0..header.words as u64 + u64::from(header.labels) {
        if !binary::word(input, 0, &mut word)? {
            return Err(truncated(input.path()));
        }
        let _count_and_kind: [u8; 9] = binary::bytes(input)?;
        if entry >= header.words as u64 || options.max_words == Some(distinct.len()) {
            continue;
        }
        if options.max_words.is_some() {
            let text = String::from_utf8_lossy(&word);
            distinct.insert(&if options.lowercase { text.to_lowercase().into() } else { text });
        }
        words.push(word.clone());
    }
    Ok(words)
}

/// The layer is of no use here, but a file that ends inside it is a broken download.
fn skip_output_layer(input: &mut Input, header: &Header) -> Result<()> {
    if !header.old {
        let _quantized: [u8; 1] = binary::bytes(input)?;
    }
    let [rows, columns] = [binary::bytes(input)?, binary::bytes(input)?].map(u64::from_le_bytes);
    let left = io::copy(input, &mut io::sink()).map_err(|error| input.fault(error))?;
    if left / 4 < rows.saturating_mul(columns) { Err(truncated(input.path())) } else { Ok(()) }
}

fn quantized(input: &Input) -> Error {
    input.error("this is a quantised fastText model (.ftz); use the .bin or .vec it was made from")
}

fn damaged(input: &Input) -> Error {
    input.error("this fastText model is damaged: its sizes disagree; download or copy it again")
}
