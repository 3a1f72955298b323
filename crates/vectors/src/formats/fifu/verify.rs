//! A walk over a finalfusion file before the `finalfusion` crate sees it. The crate trusts its
//! input: it allocates what a header claims, panics on a repeated word or a wrong index, and takes
//! a file that is cut inside its norms for one that has none.

use hashbrown::HashSet;

use super::MAGIC;
use super::chunks::{FLOAT, MATRIX, NORMS, SIMPLE_VOCABULARY};
use crate::checks::check_shape;
use crate::subwords::lengths_are_sound;

const BUCKET_VOCABULARY: u32 = 3;
const QUANTIZED_MATRIX: u32 = 4;
const METADATA: u32 = 5;
const FASTTEXT_VOCABULARY: u32 = 7;
const EXPLICIT_VOCABULARY: u32 = 8;
const FLORET_VOCABULARY: u32 = 9;

pub(super) enum ChunkFault {
    Truncated,
    Damaged(&'static str),
    Other(String),
}

type Result<T> = std::result::Result<T, ChunkFault>;

fn require(holds: bool, otherwise: &'static str) -> Result<()> {
    if holds { Ok(()) } else { Err(ChunkFault::Damaged(otherwise)) }
}

pub(super) fn verify(bytes: &[u8]) -> Result<()> {
    if !bytes.starts_with(MAGIC) {
        let message = "this is not a finalfusion file; leave `format` out to have it detected";
        return Err(ChunkFault::Other(message.to_owned()));
    }
    let mut file = Walk { bytes, at: MAGIC.len() };
    let count = file.u32()?;
    require((2..=4).contains(&count), "its list of parts is wrong")?;
    let kinds = (0..count).map(|_| file.u32()).collect::<Result<Vec<u32>>>()?;
    if kinds[0] == METADATA {
        let (_, length) = file.chunk()?;
        file.take(length)?;
    }
    let (words, ngrams) = file.vocabulary()?;
    let rows = file.matrix()?;
    require(words.checked_add(ngrams) == Some(rows), "its words and vectors differ in number")?;
    if kinds.contains(&NORMS) || file.at < bytes.len() {
        let sound = file.chunk()?.0 == NORMS && file.u64()? == words && file.u32()? == FLOAT;
        require(sound, "its norms do not match its words")?;
        file.pad()?;
        file.take(4 * words)?;
    }
    Ok(())
}

struct Walk<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Walk<'a> {
    fn take(&mut self, count: u64) -> Result<&'a [u8]> {
        let count = usize::try_from(count).map_err(|_| ChunkFault::Truncated)?;
        let taken = self.bytes[self.at..].get(..count).ok_or(ChunkFault::Truncated)?;
        self.at += count;
        Ok(taken)
    }

    fn u32(&mut self) -> Result<u32> {
        self.take(4)?.try_into().map(u32::from_le_bytes).map_err(|_| ChunkFault::Truncated)
    }

    fn u64(&mut self) -> Result<u64> {
        self.take(8)?.try_into().map(u64::from_le_bytes).map_err(|_| ChunkFault::Truncated)
    }

    /// A part's kind and length.
    fn chunk(&mut self) -> Result<(u32, u64)> {
        Ok((self.u32()?, self.u64()?))
    }

    fn pad(&mut self) -> Result<()> {
        self.take(4 - self.at as u64 % 4).map(drop)
    }

    fn string(&mut self) -> Result<&'a [u8]> {
        let length = self.u32()?;
        self.take(length.into())
    }

    fn ngram_lengths(&mut self) -> Result<()> {
        require(lengths_are_sound(self.u32()?, self.u32()?), "its n-gram lengths are wrong")
    }

    fn words(&mut self, count: u64) -> Result<()> {
        let mut seen = HashSet::new();
        (0..count).try_for_each(|_| require(seen.insert(self.string()?), "a word is repeated"))
    }

    /// The numbers of words, and of n-gram vectors.
    fn vocabulary(&mut self) -> Result<(u64, u64)> {
        let (kind, _) = self.chunk()?;
        if kind == FLORET_VOCABULARY {
            self.ngram_lengths()?;
            let (buckets, _hashes, _seed) = (self.u64()?, self.u32()?, self.u32()?);
            let marks = self.string()?.len() + self.string()?.len();
            require(buckets > 0 && marks <= 64, "its n-gram settings are wrong")?;
            return Ok((0, buckets));
        }
        let words = self.u64()?;
        let ngrams = match kind {
            SIMPLE_VOCABULARY => self.words(words).map(|()| 0)?,
            BUCKET_VOCABULARY | FASTTEXT_VOCABULARY => {
                self.ngram_lengths()?;
                let size = self.u32()?;
                self.words(words)?;
                let buckets =
                    if kind == BUCKET_VOCABULARY { 1 << size.min(63) } else { size.into() };
                require(buckets > 0, "it has no n-gram buckets")?;
                buckets
            }
            EXPLICIT_VOCABULARY => {
                let count = self.u64()?;
                self.ngram_lengths()?;
                self.words(words)?;
                let (mut ngrams, mut rows) = (HashSet::new(), HashSet::new());
                for _ in 0..count {
                    require(ngrams.insert(self.string()?), "an n-gram is repeated")?;
                    rows.insert(self.u64()?);
                }
                rows.len() as u64
            }
            _ => return Err(ChunkFault::Damaged("its vocabulary is of an unknown kind")),
        };
        Ok((words, ngrams))
    }

    /// The number of rows.
    fn matrix(&mut self) -> Result<u64> {
        match self.chunk()?.0 {
            MATRIX => {
                let (rows, dimension, _type) = (self.u64()?, u64::from(self.u32()?), self.u32()?);
                check_shape(rows, dimension).map_err(ChunkFault::Other)?;
                self.pad()?;
                self.take(4 * rows * dimension).map(|_| rows)
            }
            QUANTIZED_MATRIX => self.quantized_matrix(),
            _ => Err(ChunkFault::Damaged("its matrix is of an unknown kind")),
        }
    }

    fn quantized_matrix(&mut self) -> Result<u64> {
        let (projected, has_norms) = (self.u32()? != 0, self.u32()? != 0);
        let [parts, dimension, centroids] = [self.u32()?, self.u32()?, self.u32()?].map(u64::from);
        let (rows, _types) = (self.u64()?, self.u64()?);
        check_shape(rows, dimension).map_err(ChunkFault::Other)?;
        let sound = dimension.checked_rem(parts) == Some(0) && (1..=256).contains(&centroids);
        require(sound, "its quantiser has a wrong shape")?;
        self.pad()?;
        let projection = u64::from(projected) * dimension * dimension;
        self.take(4 * (projection + centroids * dimension + u64::from(has_norms) * rows))?;
        let highest = self.take(rows * parts)?.iter().max().map_or(0, |&code| u64::from(code));
        require(highest < centroids, "a vector refers to a centroid that does not exist")?;
        Ok(rows)
    }
}
