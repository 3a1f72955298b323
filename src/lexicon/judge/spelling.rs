//! What spelling says about a pair of words. All of it but romanisation is learned from the known
//! pairs, so nothing here is particular to a language.

use std::hash::Hash;

use hashbrown::HashMap;
use rayon::prelude::*;

use crate::embeddings::Vocabulary;
use crate::lexicon::Query;
use crate::lexicon::letters::{Letters, common_subsequence, edit_similarity, romanize};
use crate::mapping::Pair;

/// The lengths of the source and target endings whose agreement is counted.
const ENDINGS: [(usize, usize); 5] = [(1, 1), (2, 1), (2, 2), (3, 2), (3, 3)];
/// How many known pairs with a similar source word are consulted.
const RELATIVES: usize = 24;

type Gram = [char; 4];
type Ending = [char; 3];

/// A word, ready for comparison.
pub(super) struct Form {
    /// In lower case.
    chars: Vec<char>,
    roman: Vec<u8>,
    capital: bool,
}

impl Form {
    pub fn new(word: &str) -> Self {
        Self {
            chars: word.chars().flat_map(char::to_lowercase).take(48).collect(),
            roman: romanize(word),
            capital: word.starts_with(char::is_uppercase),
        }
    }

    /// As a share of the longer word.
    pub fn common_prefix(&self, other: &Self) -> f32 {
        let common = self.roman.iter().zip(&other.roman).take_while(|(a, b)| a == b).count();
        common as f32 / self.roman.len().max(other.roman.len()).max(1) as f32
    }

    fn ending(&self, length: usize) -> Ending {
        let mut last = self.chars.iter().rev().take(length);
        std::array::from_fn(|_| last.next().copied().unwrap_or('\0'))
    }

    /// Sorted, with spaces for the word's edges.
    fn grams(&self) -> Vec<Gram> {
        let padded = [&[' '], &self.chars[..], &[' ']].concat();
        let mut grams: Vec<Gram> = padded.windows(4).map(|w| [w[0], w[1], w[2], w[3]]).collect();
        grams.sort_unstable();
        grams.dedup();
        grams
    }
}

pub(super) struct Spelling {
    letters: Letters,
    endings: [Agreement<Ending>; ENDINGS.len()],
    capitals: Agreement<bool>,
    /// Each known pair's source row, number of source grams, and target grams.
    pairs: Vec<(u32, usize, Vec<Gram>)>,
    /// The known pairs whose source has each gram.
    pairs_with: HashMap<Gram, Vec<u32>>,
}

/// Spelling, as it bears on one source word.
pub(super) struct Spelled<'a> {
    spelling: &'a Spelling,
    form: Form,
    /// Known pairs with a source word like this one: how alike, and the target's grams.
    relatives: Vec<(f32, &'a [Gram])>,
}

impl Spelling {
    pub fn learn(pairs: &[Pair], source: &Vocabulary, target: &Vocabulary) -> Self {
        let form = |&(x, y): &Pair| (Form::new(source.word(x)), Form::new(target.word(y)));
        let forms: Vec<(Form, Form)> = pairs.par_iter().map(form).collect();
        let mut pairs_with = HashMap::<Gram, Vec<u32>>::new();
        let mut index = |(number, (pair, (x, y))): (u32, (&Pair, &(Form, Form)))| {
            let grams = x.grams();
            grams.iter().for_each(|gram| pairs_with.entry(*gram).or_default().push(number));
            (pair.0, grams.len(), y.grams())
        };
        let (pairs, letters) = rayon::join(
            || (0..).zip(pairs.iter().zip(&forms)).map(&mut index).collect(),
            || Letters::learn(forms.iter().map(|(x, y)| (&x.roman[..], &y.roman[..]))),
        );
        Self {
            letters,
            endings: ENDINGS.map(|(a, b)| {
                Agreement::count(forms.iter().map(|(x, y)| (x.ending(a), y.ending(b))))
            }),
            capitals: Agreement::count(forms.iter().map(|(x, y)| (x.capital, y.capital))),
            pairs,
            pairs_with,
        }
    }

    pub fn about(&self, query: &Query) -> Spelled<'_> {
        let form = Form::new(query.word);
        let grams = form.grams();
        let mut shared = HashMap::<u32, f32>::new();
        for numbers in grams.iter().filter_map(|gram| self.pairs_with.get(gram)) {
            // A gram that many words have, such as an ending, says little about their meaning.
            let weight = 1.0 / (1.0 + numbers.len() as f32 / 50.0);
            numbers.iter().for_each(|&number| *shared.entry(number).or_default() += weight);
        }
        let likeness = |(number, shared): (u32, f32)| {
            let (row, size, _) = self.pairs[number as usize];
            (Some(row) != query.row)
                .then(|| (shared / ((size * grams.len()) as f32).sqrt(), number))
        };
        let mut alike: Vec<(f32, u32)> = shared.into_iter().filter_map(likeness).collect();
        alike.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let relative =
            |&(likeness, number): &(f32, u32)| (likeness, &self.pairs[number as usize].2[..]);
        Spelled {
            spelling: self,
            form,
            relatives: alike.iter().take(RELATIVES).map(relative).collect(),
        }
    }

    fn ending_scores(&self, x: &Form, y: &Form) -> [f32; ENDINGS.len()] {
        std::array::from_fn(|i| self.endings[i].of(x.ending(ENDINGS[i].0), y.ending(ENDINGS[i].1)))
    }
}

impl Spelled<'_> {
    /// Appends a candidate's features. `rivals` are its other near sources, with their lead.
    pub fn features(
        &self,
        target: &Form,
        rivals: impl Iterator<Item = (f32, Form)>,
        compared: &mut Vec<f32>,
        plain: &mut Vec<f32>,
    ) {
        let (spelling, source) = (self.spelling, &self.form);
        let (x, y) = (&source.roman[..], &target.roman[..]);
        let endings = spelling.ending_scores(source, target);
        let ending: f32 = endings.iter().sum();
        let letters = spelling.letters.similarity(x, y);
        let [relative, stems] = self.family(target);
        compared.extend([edit_similarity(x, y), letters, ending, relative, stems]);

        let (mut rival_letters, mut rival_ending) = (-1.0f32, -10.0f32);
        let mut rival_stem = 0.0f32;
        for (lead, rival) in rivals {
            let behind = lead.min(0.0);
            rival_letters =
                rival_letters.max(spelling.letters.similarity(&rival.roman, y) + 3.0 * behind);
            let agreement: f32 = spelling.ending_scores(&rival, target).iter().sum();
            rival_ending = rival_ending.max(agreement + 20.0 * behind);
            rival_stem = rival_stem.max(source.common_prefix(&rival) + 3.0 * behind);
        }
        plain.extend([
            f32::from(source.chars == target.chars),
            source.common_prefix(target),
            common_subsequence(x, y),
            ((y.len() + 1) as f32 / (x.len() + 1) as f32).ln(),
            (x.len() as f32).ln_1p(),
            f32::from(target.chars.iter().all(|c| c.is_alphabetic())),
            spelling.capitals.of(source.capital, target.capital),
            letters - rival_letters,
            ending - rival_ending,
            rival_stem,
        ]);
        plain.extend(endings);
    }

    /// How like the best relative's translation the candidate is, and how much of it is found in
    /// any relative's translation, as the parts of a compound are.
    fn family(&self, target: &Form) -> [f32; 2] {
        let grams = target.grams();
        let (mut best, mut support) = (0.0f32, vec![0.0f32; grams.len()]);
        for &(likeness, others) in &self.relatives {
            let mut shared = 0;
            for (gram, support) in grams.iter().zip(&mut support) {
                if others.binary_search(gram).is_ok() {
                    shared += 1;
                    *support = support.max(likeness);
                }
            }
            best = best
                .max(likeness * (2 * shared) as f32 / (grams.len() + others.len()).max(1) as f32);
        }
        [best, support.iter().sum::<f32>() / grams.len().max(1) as f32]
    }
}

/// How much more often two traits meet in known pairs than by chance.
struct Agreement<T> {
    together: HashMap<(T, T), f32>,
    sides: [HashMap<T, f32>; 2],
    total: f32,
}

impl<T: Copy + Eq + Hash> Agreement<T> {
    fn count(pairs: impl Iterator<Item = (T, T)>) -> Self {
        let mut counts = Self { together: HashMap::new(), sides: Default::default(), total: 0.0 };
        for (x, y) in pairs {
            *counts.together.entry((x, y)).or_default() += 1.0;
            *counts.sides[0].entry(x).or_default() += 1.0;
            *counts.sides[1].entry(y).or_default() += 1.0;
            counts.total += 1.0;
        }
        counts
    }

    /// Pointwise mutual information, drawn toward zero where counts are small.
    fn of(&self, x: T, y: T) -> f32 {
        let count = |count: Option<&f32>| count.copied().unwrap_or(0.0);
        let expected =
            count(self.sides[0].get(&x)) * count(self.sides[1].get(&y)) / self.total.max(1.0);
        ((count(self.together.get(&(x, y))) + 2.0) / (expected + 2.0)).ln()
    }
}
