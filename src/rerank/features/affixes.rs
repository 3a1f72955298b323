//! Whether a candidate ends and begins as the translations of such words do. A dictionary prefers
//! some forms, such as the nominative, and the seeds show which.

use hashbrown::HashMap;
use rayon::prelude::*;
use serde_json::Value;

use super::group::{Column, FeatureGroup, Heading};
use super::list::{Context, List};
use crate::error::Result;
use crate::mapping::RowPair;

/// The longest affix, in letters.
const LONGEST: usize = 4;
/// An affix's usual share is counted over this many of the first target words.
const BACKGROUND_WORDS: usize = 50_000;
/// How many pairs a shorter source affix counts for in the estimate for a longer one.
const SMOOTHING: f32 = 12.0;

/// A word's first or last letters, from none to [`LONGEST`], each as a hash.
type Affix = [u32; LONGEST + 1];

/// A word's ending and its beginning.
fn affixes(word: &str) -> [Affix; 2] {
    fn of(mut letters: impl Iterator<Item = char>) -> Affix {
        let mut affix = [0u32; LONGEST + 1];
        for length in 1..=LONGEST {
            let letter = letters.next().and_then(|c| c.to_lowercase().next()).unwrap_or(' ');
            let mixed = affix[length - 1].rotate_left(13) ^ (u32::from(letter) + 1);
            affix[length] = mixed.wrapping_mul(0x9E37_79B1);
        }
        affix
    }
    [of(word.chars().rev()), of(word.chars())]
}

/// What each table counts: whether only seeds, the end of the word, and the target affix's length.
const TABLES: [(bool, usize, usize); 8] = [
    (true, 0, 1),
    (true, 0, 2),
    (true, 0, 3),
    (false, 0, 1),
    (false, 0, 2),
    (false, 0, 3),
    (false, 0, 4),
    (false, 1, 3),
];

pub(super) struct Affixes(Vec<Table>);

/// How often each target affix of one length meets each source affix.
struct Table {
    only_seeds: bool,
    end: usize,
    length: usize,
    together: HashMap<(u32, u32), f32>,
    sources: HashMap<u32, f32>,
    /// The share of the target vocabulary that has each affix.
    background: HashMap<u32, f32>,
}

/// For each table: the log odds of the candidate's affix in any translation against the
/// vocabulary, and in translations of words like this one.
type Case = [[f32; 2]; TABLES.len()];

fn columns() -> [Column<Case>; 12] {
    [
        Column::compared("seed_endings", |c| c[0][1] + c[1][1] + c[2][1]),
        Column::compared("known_endings", |c| c[3][1] + c[4][1] + c[5][1]),
        Column::plain("seed_ending_1", |c| c[0][1]),
        Column::plain("seed_ending_3", |c| c[2][1]),
        Column::plain("known_ending_1", |c| c[3][1]),
        Column::plain("known_ending_3", |c| c[5][1]),
        Column::plain("known_ending_4", |c| c[6][1]),
        Column::plain("known_beginning", |c| c[7][1]),
        Column::plain("seed_form_2", |c| c[1][0]),
        Column::plain("seed_form_3", |c| c[2][0]),
        Column::plain("known_form_2", |c| c[4][0]),
        Column::plain("known_form_3", |c| c[5][0]),
    ]
}

impl Table {
    fn count(kind: (bool, usize, usize), pairs: &[[[Affix; 2]; 2]], words: &[[Affix; 2]]) -> Self {
        let (only_seeds, end, length) = kind;
        let (mut together, mut sources, mut background) =
            <(HashMap<_, _>, HashMap<_, _>, HashMap<_, _>)>::default();
        for [source, target] in pairs {
            for &context in &source[end][..LONGEST] {
                *together.entry((context, target[end][length])).or_default() += 1.0;
                *sources.entry(context).or_default() += 1.0;
            }
        }
        let share = (words.len() as f32).recip();
        words.iter().for_each(|word| *background.entry(word[end][length]).or_default() += share);
        Self { only_seeds, end, length, together, sources, background }
    }

    /// `own` are the word's known translations. They are left out of the counts, or a rare affix
    /// would only confirm itself.
    fn log_odds(&self, word: &[Affix; 2], candidate: &[Affix; 2], own: &[[Affix; 2]]) -> [f32; 2] {
        let affix = candidate[self.end][self.length];
        let alike = own.iter().filter(|own| own[self.end][self.length] == affix).count() as f32;
        let usual = self.background.get(&affix).unwrap_or(&0.0) + 1e-4;
        let mut shares = word[self.end][..LONGEST].iter().scan(usual, |share, &context| {
            let together = self.together.get(&(context, affix)).unwrap_or(&0.0) - alike;
            let all = self.sources.get(&context).unwrap_or(&0.0) - own.len() as f32;
            // Among all pairs, an affix must be expected a few times before its absence tells.
            let weight = if context == 0 { usual.recip() } else { SMOOTHING };
            *share = (together.max(0.0) + weight * *share) / (all.max(0.0) + weight);
            Some(*share)
        });
        let any = shares.next().unwrap_or(usual);
        [any, shares.last().unwrap_or(any)].map(|share| (share / usual).ln())
    }
}

impl FeatureGroup for Affixes {
    fn headings() -> Vec<Heading> {
        Column::headings(&columns())
    }

    fn new(Context { source, target, known, .. }: &Context, _: Option<&Value>) -> Result<Self> {
        let of_pair =
            |&(x, y): &RowPair| [source.vocabulary.word(x), target.vocabulary.word(y)].map(affixes);
        let pairs: Vec<_> = known.all().iter().map(of_pair).collect();
        let words: Vec<_> = target.vocabulary.iter().take(BACKGROUND_WORDS).map(affixes).collect();
        let table = |&kind: &(bool, usize, usize)| {
            Table::count(kind, if kind.0 { &pairs[..known.seeds.len()] } else { &pairs }, &words)
        };
        Ok(Self(TABLES.par_iter().map(table).collect()))
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let of_row = |row: u32| affixes(list.context.target.vocabulary.word(row));
        let word = affixes(&list.query.word);
        let own: Vec<_> = list.own_targets().iter().map(|&row| of_row(row)).collect();
        let cases = list.candidates.iter().map(|candidate| {
            let candidate = of_row(candidate.row);
            std::array::from_fn(|number| {
                let table = &self.0[number];
                table.log_odds(&word, &candidate, if table.only_seeds { &[] } else { &own })
            })
        });
        Column::values(&columns(), cases)
    }
}
