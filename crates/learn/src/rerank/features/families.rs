//! A word's place among its own forms. Vectors put a noun's cases side by side, and the form that a
//! dictionary wants is usually the one that the others are built on.

use lexmap_core::error::Result;
use lexmap_core::parallel;
use lexmap_core::vocabulary::Vocabulary;
use lexmap_search::{cosine_to, prefetch};
use serde_json::Value;

use super::group::{Feature, FeatureGroup, Heading};
use super::list::{FeatureContext, List, Listed};
use super::memo::Memo;
use crate::space::Mapped;
use crate::space::rarity;

/// Only this many first words count as a word's base or as its extensions, so that the features do
/// not depend on how much of a space has been mapped.
const FAMILY_WORDS: usize = 50_000;
const LONGEST_SUFFIX: usize = 3;
const SHORTEST_STEM: usize = 3;

pub(super) struct Families {
    /// For each source row and each target row, how many words extend it by a suffix.
    extensions: [Vec<u8>; 2],
    /// Each target's letters and base.
    targets: Memo<(Box<[char]>, Base)>,
}

/// The shorter word that a word is most like.
#[derive(Clone, Copy, Default)]
struct Base {
    row: Option<u32>,
    cosine: f32,
}

/// The other candidates with a candidate's stem.
#[derive(Default)]
struct Kin {
    count: f32,
    share: f32,
    /// The shares of those that extend the candidate, and of those that it extends.
    longer: f32,
    shorter: f32,
    best_cosine: Option<f32>,
    first_row: Option<u32>,
}

struct Case<'a> {
    list: &'a List<'a>,
    candidate: &'a Listed<'a>,
    kin: Kin,
    /// Of the word, and of the candidate.
    bases: [Base; 2],
    extensions: [f32; 2],
    /// How much of the candidate the known translation of the word's base shares.
    base_translation: f32,
    /// The cosine of the candidate that is spelled as the word, less the first candidate's.
    identical: f32,
}

fn columns<'a>() -> [Feature<Case<'a>>; 13] {
    [
        Feature::compared("family_share", |c| (c.kin.share + c.candidate.share + 1e-3).ln()),
        Feature::plain("family_size", |c| c.kin.count.ln_1p()),
        Feature::plain("longer_kin", |c| c.kin.longer.sqrt()),
        Feature::plain("shorter_kin", |c| c.kin.shorter.sqrt()),
        Feature::plain("lead_over_kin", |c| {
            c.kin.best_cosine.map_or(0.0, |best| c.candidate.cosine - best)
        }),
        Feature::plain("word_base", |c| c.bases[0].cosine),
        Feature::plain("candidate_base", |c| c.bases[1].cosine),
        Feature::plain("base_mismatch", |c| (c.bases[0].cosine - c.bases[1].cosine).abs()),
        Feature::plain("word_extensions", |c| c.extensions[0]),
        Feature::plain("candidate_extensions", |c| c.extensions[1]),
        Feature::plain("base_translation", |c| c.base_translation),
        Feature::plain("identical_cosine", |c| c.identical),
        Feature::plain("rank_over_kin", |c| match c.kin.first_row {
            Some(row) if c.list.context.frequency => c.candidate.rarity - rarity(row),
            _ => 0.0,
        }),
    ]
}

/// The rows of the words that are left when a suffix is taken off.
fn stems<'a>(word: &'a str, vocabulary: &'a Vocabulary) -> impl Iterator<Item = u32> + 'a {
    let suffixes = word.chars().count().saturating_sub(SHORTEST_STEM).min(LONGEST_SUFFIX);
    word.char_indices().rev().take(suffixes).filter_map(|(end, _)| vocabulary.row(&word[..end]))
}

fn base(word: &str, vector: &[f32], space: &Mapped) -> Base {
    let mapped = FAMILY_WORDS.min(space.vectors.len()) as u32;
    let rows = stems(word, &space.vocabulary).filter(|&row| row < mapped);
    let bases =
        rows.map(|row| Base { row: Some(row), cosine: cosine_to(vector, space.vectors.row(row)) });
    bases.fold(Base::default(), |best, base| if base.cosine > best.cosine { base } else { best })
}

fn common_prefix(a: &[char], b: &[char]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

fn letters(word: &str) -> Box<[char]> {
    word.chars().flat_map(char::to_lowercase).take(48).collect()
}

/// A word's first [`SHORTEST_STEM`] letters as one number, if it has as many.
fn beginning(letters: &[char]) -> Option<u64> {
    let first = letters.get(..SHORTEST_STEM)?;
    Some(first.iter().fold(0, |packed, &letter| packed << 21 | u64::from(letter)))
}

fn kin(place: usize, list: &List, spellings: &[&[char]], beginnings: &[Option<u64>]) -> Kin {
    let (own, mut kin) = (spellings[place], Kin::default());
    let alike = beginnings.iter().enumerate().filter(|other| *other.1 == beginnings[place]);
    for (other, _) in alike.filter(|other| other.0 != place) {
        let (other, spelling) = (&list.candidates[other], spellings[other]);
        let (common, shorter) = (common_prefix(own, spelling), own.len().min(spelling.len()));
        if common < SHORTEST_STEM
            || common + 2 < shorter
            || 2 * common < own.len().max(spelling.len())
        {
            continue;
        }
        kin.count += 1.0;
        kin.share += other.share;
        // A suffix often changes the stem's last letter.
        if common + 1 >= shorter && spelling.len() > own.len() {
            kin.longer += other.share;
        } else if common + 1 >= shorter && spelling.len() < own.len() {
            kin.shorter += other.share;
        }
        kin.best_cosine = Some(kin.best_cosine.map_or(other.cosine, |best| best.max(other.cosine)));
        kin.first_row = Some(kin.first_row.map_or(other.row, |first| first.min(other.row)));
    }
    kin
}

impl FeatureGroup for Families {
    fn headings() -> Vec<Heading> {
        Feature::headings(&columns())
    }

    fn new(context: &FeatureContext, _: Option<&Value>) -> Result<Self> {
        let count = |vocabulary: &Vocabulary| {
            let mut counts = vec![0u8; vocabulary.len()];
            for row in vocabulary.iter().take(FAMILY_WORDS).flat_map(|w| stems(w, vocabulary)) {
                counts[row as usize] = counts[row as usize].saturating_add(1);
            }
            counts
        };
        let FeatureContext { source, target, .. } = context;
        let counts = parallel::join(|| count(&source.vocabulary), || count(&target.vocabulary));
        Ok(Self { extensions: counts.into(), targets: Memo::new(target.vectors.len()) })
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let FeatureContext { source, target, targets_of, .. } = list.context;
        let spelled = |row: u32| letters(target.vocabulary.word(row));
        let described = self.targets.of(list, |&Listed { row, vector, .. }| {
            (spelled(row), base(target.vocabulary.word(row), vector, target))
        });
        let described = described.into_iter().map(|(letters, base)| (&**letters, *base));
        let (spellings, bases): (Vec<&[char]>, Vec<Base>) = described.unzip();
        spellings.iter().for_each(|letters| prefetch(letters));
        let beginnings: Vec<_> = spellings.iter().map(|letters| beginning(letters)).collect();
        let word_base = base(&list.query.word, &list.vector, source);
        let translations = word_base.row.and_then(|row| targets_of.get(&row)).into_iter().flatten();
        let translations: Vec<_> = translations.map(|&row| spelled(row)).collect();
        let word = letters(&list.query.word);
        let identical = list.candidates.iter().zip(&spellings).find(|found| **found.1 == *word);
        let identical = identical.map_or(-0.5, |found| found.0.cosine - list.candidates[0].cosine);
        let extensions = |side: usize, row: Option<u32>| {
            row.map_or(0.0, |row| f32::from(self.extensions[side][row as usize]).ln_1p())
        };
        let cases = list.candidates.iter().zip(&spellings).map(|(candidate, &spelling)| {
            let shared = |other: &[char]| match other == spelling {
                true => -0.5,
                false => {
                    common_prefix(other, spelling) as f32 / other.len().max(spelling.len()) as f32
                }
            };
            let translations = translations.iter().map(|other| shared(other));
            Case {
                list,
                candidate,
                kin: kin(candidate.place, list, &spellings, &beginnings),
                bases: [word_base, bases[candidate.place]],
                extensions: [extensions(0, list.query.row), extensions(1, Some(candidate.row))],
                base_translation: translations.reduce(f32::max).unwrap_or(0.0),
                identical: identical.max(-0.5),
            }
        });
        Feature::values(&columns(), cases)
    }
}
