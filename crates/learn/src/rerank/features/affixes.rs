//! Whether a candidate ends and begins as the translations of such words do. A dictionary prefers
//! some forms, such as the nominative, and the seeds show which.

use hashbrown::HashMap;
use lexmap_core::error::Result;
use lexmap_core::parallel;
use lexmap_mapping::RowPair;
use serde_json::Value;

use super::group::{Feature, FeatureGroup, Heading};
use super::list::{FeatureContext, List, Listed};
use super::memo::Memo;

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

pub(super) struct Affixes {
    tables: Vec<AffixTable>,
    targets: Memo<[Target; TABLES.len()]>,
}

/// How often each target affix of one length meets each source affix.
struct AffixTable {
    only_seeds: bool,
    end: usize,
    length: usize,
    /// By source affix.
    counts: HashMap<u32, Counts>,
    /// The share of the target vocabulary that has each affix.
    background: HashMap<u32, f32>,
}

/// The pairs whose source has some affix: how many there are, and how many have each target affix.
#[derive(Default)]
struct Counts {
    total: f32,
    together: HashMap<u32, f32>,
}

/// A target's affix in one table, its share of the vocabulary, and how many pairs have it.
struct Target {
    affix: u32,
    usual: f32,
    pairs: f32,
}

/// For each table: the odds of the candidate's affix in any translation against the
/// vocabulary, and in translations of words like this one.
type Case = [[f32; 2]; TABLES.len()];

fn columns() -> [Feature<Case>; 12] {
    [
        Feature::compared("seed_endings", |c| (c[0][1] * c[1][1] * c[2][1]).ln()),
        Feature::compared("known_endings", |c| (c[3][1] * c[4][1] * c[5][1]).ln()),
        Feature::plain("seed_ending_1", |c| c[0][1].ln()),
        Feature::plain("seed_ending_3", |c| c[2][1].ln()),
        Feature::plain("known_ending_1", |c| c[3][1].ln()),
        Feature::plain("known_ending_3", |c| c[5][1].ln()),
        Feature::plain("known_ending_4", |c| c[6][1].ln()),
        Feature::plain("known_beginning", |c| c[7][1].ln()),
        Feature::plain("seed_form_2", |c| c[1][0].ln()),
        Feature::plain("seed_form_3", |c| c[2][0].ln()),
        Feature::plain("known_form_2", |c| c[4][0].ln()),
        Feature::plain("known_form_3", |c| c[5][0].ln()),
    ]
}

impl AffixTable {
    fn count(kind: (bool, usize, usize), pairs: &[[[Affix; 2]; 2]], words: &[[Affix; 2]]) -> Self {
        let (only_seeds, end, length) = kind;
        let (mut counts, mut background) = <(HashMap<u32, Counts>, HashMap<_, _>)>::default();
        for [source, target] in pairs {
            for &context in &source[end][..LONGEST] {
                let counts = counts.entry(context).or_default();
                counts.total += 1.0;
                *counts.together.entry(target[end][length]).or_default() += 1.0;
            }
        }
        let share = (words.len() as f32).recip();
        words.iter().for_each(|word| *background.entry(word[end][length]).or_default() += share);
        Self { only_seeds, end, length, counts, background }
    }

    fn target(&self, word: &[Affix; 2]) -> Target {
        let affix = word[self.end][self.length];
        let pairs = self.counts.get(&0).and_then(|all| all.together.get(&affix));
        let usual = self.background.get(&affix).unwrap_or(&0.0) + 1e-4;
        Target { affix, usual, pairs: *pairs.unwrap_or(&0.0) }
    }

    /// The odds of a target for this `word`. Its `own` known translations are left out of the
    /// counts, or a rare affix would only confirm itself.
    fn odds(&self, word: &[Affix; 2], own: &[[Affix; 2]]) -> impl Fn(&Target) -> [f32; 2] {
        let own = if self.only_seeds { &[] } else { own };
        let counts: [_; LONGEST] = std::array::from_fn(|n| self.counts.get(&word[self.end][n]));
        let totals = counts.map(|c| (c.map_or(0.0, |c| c.total) - own.len() as f32).max(0.0));
        move |&Target { affix, usual, pairs }| {
            let alike = own.iter().filter(|own| own[self.end][self.length] == affix).count() as f32;
            // Among all pairs, an affix must be expected a few times before its absence tells.
            let any = ((pairs - alike).max(0.0) + 1.0) / (totals[0] + usual.recip());
            let share = (1..LONGEST).fold(any, |share, n| {
                let together = counts[n].and_then(|c| c.together.get(&affix)).unwrap_or(&0.0);
                ((together - alike).max(0.0) + SMOOTHING * share) / (totals[n] + SMOOTHING)
            });
            [any / usual, share / usual]
        }
    }
}

impl FeatureGroup for Affixes {
    fn headings() -> Vec<Heading> {
        Feature::headings(&columns())
    }

    fn new(
        FeatureContext { source, target, known, .. }: &FeatureContext,
        _: Option<&Value>,
    ) -> Result<Self> {
        let of_pair =
            |&(x, y): &RowPair| [source.vocabulary.word(x), target.vocabulary.word(y)].map(affixes);
        let pairs: Vec<_> = known.all().iter().map(of_pair).collect();
        let words: Vec<_> = target.vocabulary.iter().take(BACKGROUND_WORDS).map(affixes).collect();
        let table = |&kind: &(bool, usize, usize)| {
            AffixTable::count(
                kind,
                if kind.0 { &pairs[..known.seeds.len()] } else { &pairs },
                &words,
            )
        };
        Ok(Self {
            tables: parallel::map(TABLES.len(), |number| table(&TABLES[number])),
            targets: Memo::new(target.vectors.len()),
        })
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let of_row = |row: u32| affixes(list.context.target.vocabulary.word(row));
        let word = affixes(&list.query.word);
        let own: Vec<_> = list.own_targets().iter().map(|&row| of_row(row)).collect();
        let targets = self.targets.of(list, |&Listed { row, .. }| {
            let word = of_row(row);
            std::array::from_fn(|number| self.tables[number].target(&word))
        });
        // Table by table, so that the lookups do not wait for one another.
        let mut cases = vec![Case::default(); targets.len()];
        for (number, table) in self.tables.iter().enumerate() {
            let odds = table.odds(&word, &own);
            cases.iter_mut().zip(&targets).for_each(|(case, t)| case[number] = odds(&t[number]));
        }
        Feature::values(&columns(), cases.into_iter())
    }
}
