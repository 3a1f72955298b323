//! How often the words of a text translate each other, and what follows for a word's candidates.

use lexmap_core::error::Result;
use lexmap_core::parallel;
use lexmap_core::sorting::Arrange;
use lexmap_core::store::Store;
use lexmap_core::vocabulary::Vocabulary;
use lexmap_mapping::RowPair;
use ndarray::{Array1, Array2};

use super::forms::{self, Derivation};

/// Each word keeps this many of its strongest links, and any that is among its partner's strongest.
const MOST_LINKS: usize = 16;
/// A word's strongest few links show which words are forms of one another, if they are this strong.
const TELLING: (usize, f32) = (6, 0.5);

/// What a link counts for if only one direction of the aligner has found it.
const ONE_SIDED: f32 = 0.2;
/// The other forms of a word are together worth this many of its own occurrences.
const RELATIVES: f32 = 2.5;
/// What a link to a longer form counts for its base, if the word is a base form too and if it is not.
const BASE: [f32; 2] = [1.2, 0.4];

/// The expected links between two rows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RowLink {
    pub rows: [u32; 2],
    /// Those that both directions of the aligner agree on.
    pub agreed: f32,
    /// The mean of the two directions' links.
    pub either: f32,
}

impl RowLink {
    pub(super) fn strength(&self) -> f32 {
        self.agreed + ONE_SIDED * (self.either - self.agreed)
    }

    fn reversed(&self) -> Self {
        Self { rows: [self.rows[1], self.rows[0]], ..*self }
    }
}

/// One language of the text.
#[derive(Clone)]
struct TextSide {
    /// How often each row occurs.
    counts: Vec<u32>,
    /// With this side's row first, in order of that row and then of strength.
    links: Vec<RowLink>,
    /// From each word to its simpler forms, and from each of those back.
    forms: [Vec<Derivation>; 2],
}

impl TextSide {
    fn new(counts: Vec<u32>, mut links: Vec<RowLink>) -> Self {
        links.sort_unstable_by(|a, b| {
            a.rows[0]
                .cmp(&b.rows[0])
                .then(b.strength().total_cmp(&a.strength()))
                .then(a.rows[1].cmp(&b.rows[1]))
        });
        Self { counts, links, forms: Default::default() }
    }

    fn set_forms(&mut self, forms: Vec<Derivation>) {
        let mut back: Vec<Derivation> =
            forms.iter().map(|&(row, base, weight)| (base, row, weight)).collect();
        back.arrange_by_key(|form| (form.0, form.1));
        self.forms = [forms, back];
    }

    fn by_word(&self) -> impl Iterator<Item = &[RowLink]> {
        self.links.chunk_by(|a, b| a.rows[0] == b.rows[0])
    }
}

fn of_row<T>(sorted: &[T], row: u32, key: impl Fn(&T) -> u32) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| key(item) < row)..];
    &rest[..rest.partition_point(|item| key(item) == row)]
}

/// What the text says for one translation of a word.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Support {
    pub row: u32,
    pub agreed: f32,
    pub either: f32,
    /// Its share of the links of the word's other forms.
    pub from_relatives: f32,
    /// The links to longer forms of the translation.
    pub from_forms: f32,
    /// All of these, as a number of links.
    pub links: f32,
    /// The share of the translation's occurrences that the word accounts for.
    pub backward: f32,
    /// How far it is only another form of a better translation, from 0 to 1.
    pub repeats: f32,
}

pub struct TextLinks {
    sides: [TextSide; 2],
    /// One side's vectors were made from the other's, so that no map stands between them.
    pub is_projected: bool,
}

impl TextLinks {
    /// `counts` says how often each row of the two `vocabularies` occurs in the text.
    pub fn new(
        links: Vec<RowLink>,
        counts: [Vec<u32>; 2],
        vocabularies: [&Vocabulary; 2],
        is_projected: bool,
    ) -> Self {
        let all = Self::of_links(links, counts, is_projected);
        let mut kept: Vec<RowLink> =
            all.sides[0].by_word().flat_map(|own| own.iter().take(MOST_LINKS).copied()).collect();
        kept.extend(
            all.sides[1]
                .by_word()
                .flat_map(|own| own.iter().take(MOST_LINKS).map(RowLink::reversed)),
        );
        kept.arrange_by_key(|link| link.rows);
        kept.dedup_by_key(|link| link.rows);
        let mut text = Self::of_links(kept, all.sides.map(|side| side.counts), is_projected);
        let find = |side: usize| {
            let telling = |own: &[RowLink]| {
                let least = TELLING.1.max(own[0].agreed / 20.0);
                own.iter()
                    .take(TELLING.0)
                    .filter(|link| link.agreed >= least)
                    .map(|link| link.rows[1])
                    .collect()
            };
            let groups: Vec<Vec<u32>> = text.sides[1 - side].by_word().map(telling).collect();
            forms::find(vocabularies[side], &text.sides[side].counts, &groups)
        };
        let found = <[_; 2]>::from(parallel::join(|| find(0), || find(1)));
        text.sides.iter_mut().zip(found).for_each(|(side, forms)| side.set_forms(forms));
        text
    }

    fn of_links(links: Vec<RowLink>, [source, target]: [Vec<u32>; 2], is_projected: bool) -> Self {
        let back = links.iter().map(RowLink::reversed).collect();
        Self { sides: [TextSide::new(source, links), TextSide::new(target, back)], is_projected }
    }

    pub(crate) fn reversed(&self) -> Self {
        Self { sides: [self.sides[1].clone(), self.sides[0].clone()], ..*self }
    }

    pub(crate) fn count(&self, side: usize, row: u32) -> f32 {
        self.sides[side].counts.get(row as usize).map_or(0.0, |&count| count as f32)
    }

    /// A row's links, strongest first, each with that row first.
    pub(super) fn links(&self, side: usize, row: u32) -> &[RowLink] {
        of_row(&self.sides[side].links, row, |link| link.rows[0])
    }

    fn bases(&self, side: usize, row: u32) -> &[Derivation] {
        of_row(&self.sides[side].forms[0], row, |form| form.0)
    }

    /// The rows that are very likely longer forms of this one.
    pub fn longer_forms(&self, side: usize, row: u32) -> Vec<u32> {
        of_row(&self.sides[side].forms[1], row, |form| form.0)
            .iter()
            .filter(|form| form.2 >= 0.3)
            .map(|form| form.1)
            .collect()
    }

    /// How surely the word is a longer form of another, from 0 to 1.
    pub(crate) fn inflection(&self, side: usize, row: u32) -> f32 {
        self.bases(side, row).iter().map(|form| form.2).fold(0.0, f32::max)
    }

    /// The translations that the text speaks for, with the most links first.
    pub(crate) fn supports(&self, source: u32) -> Vec<Support> {
        fn slot(found: &mut Vec<Support>, row: u32) -> &mut Support {
            let place = found.iter().position(|support| support.row == row).unwrap_or(found.len());
            found.extend((place == found.len()).then(|| Support { row, ..Support::default() }));
            &mut found[place]
        }
        let mut found = Vec::new();
        for link @ &RowLink { rows: [_, row], agreed, either } in
            self.links(0, source).iter().take(MOST_LINKS)
        {
            found.push(Support {
                row,
                agreed,
                either,
                links: link.strength(),
                ..Support::default()
            });
        }
        let relatives = self.sides[0]
            .forms
            .each_ref()
            .map(|forms| of_row(forms, source, |form| form.0))
            .concat();
        let occurrences: f32 =
            relatives.iter().map(|&(_, row, weight)| weight * self.count(0, row)).sum();
        for &(_, relative, weight) in &relatives {
            for link in self.links(0, relative).iter().take(3) {
                slot(&mut found, link.rows[1]).from_relatives +=
                    weight * link.strength() / (occurrences + 1.0);
            }
        }
        for support in &mut found {
            support.links += RELATIVES * support.from_relatives;
            support.backward = support.links / (self.count(1, support.row) + 1.0);
        }
        // A dictionary gives a base form for a base form, whichever form the text happens to need.
        let credit = BASE[0] + (BASE[1] - BASE[0]) * self.inflection(0, source);
        for Support { row, links, backward, .. } in found.clone() {
            for &(_, base, weight) in self.bases(1, row) {
                let (base, added) = (slot(&mut found, base), credit * weight * links);
                base.backward = (base.backward * base.links + backward * added)
                    / (base.links + added).max(f32::MIN_POSITIVE);
                base.from_forms += weight * links;
                base.links += added;
            }
        }
        found.arrange_by(|a, b| b.links.total_cmp(&a.links));
        for later in 1..found.len() {
            let joins = |from: u32, to: u32| {
                self.bases(1, from).iter().find(|form| form.1 == to).map(|form| form.2)
            };
            let row = found[later].row;
            let weights = found[..later]
                .iter()
                .filter_map(|better| joins(row, better.row).or_else(|| joins(better.row, row)));
            found[later].repeats = weights.fold(0.0, f32::max);
        }
        found
    }

    /// The pairs that are each other's strongest link and account for a good part of both words.
    pub fn sure_pairs(&self) -> Vec<RowPair> {
        let is_sure = |&&RowLink { rows: [x, y], agreed, .. }: &&RowLink| {
            self.links(1, y)[0].rows[1] == x
                && agreed * agreed >= 0.1 * (self.count(0, x) + 1.0) * (self.count(1, y) + 1.0)
        };
        self.sides[0]
            .by_word()
            .map(|own| &own[0])
            .filter(is_sure)
            .map(|link| link.rows.into())
            .collect()
    }

    pub(crate) fn save(&self, store: &mut Store, name: &str) {
        let links = &self.sides[0].links;
        store.put_value(&format!("{name}.projected"), &self.is_projected);
        store.put_rows(&format!("{name}.links"), links.iter().flat_map(|link| link.rows));
        let strengths: Vec<[f32; 2]> =
            links.iter().map(|link| [link.agreed, link.either]).collect();
        store.put(&format!("{name}.strengths"), Array2::from(strengths).view());
        for (side, TextSide { counts, forms: [forms, _], .. }) in self.sides.iter().enumerate() {
            store.put_rows(&format!("{name}.{side}.counts"), counts.iter().copied());
            store.put_rows(
                &format!("{name}.{side}.forms"),
                forms.iter().flat_map(|form| [form.0, form.1]),
            );
            store.put(
                &format!("{name}.{side}.weights"),
                Array1::from_iter(forms.iter().map(|form| form.2)).view(),
            );
        }
    }

    pub(crate) fn load(store: &Store, name: &str) -> Result<Option<Self>> {
        if !store.has(&format!("{name}.links")) {
            return Ok(None);
        }
        let rows = |part: &str| store.get_rows(&format!("{name}.{part}"));
        let strengths: Array2<f32> = store.get(&format!("{name}.strengths"))?;
        let link = |(&rows, own): (&[u32; 2], ndarray::ArrayView1<f32>)| RowLink {
            rows,
            agreed: own[0],
            either: own[1],
        };
        let links = rows("links")?.as_chunks().0.iter().zip(strengths.rows()).map(link).collect();
        let counts = [rows("0.counts")?, rows("1.counts")?];
        let mut text =
            Self::of_links(links, counts, store.get_value(&format!("{name}.projected"))?);
        for (number, side) in text.sides.iter_mut().enumerate() {
            let weights: Array1<f32> = store.get(&format!("{name}.{number}.weights"))?;
            let pairs = rows(&format!("{number}.forms"))?;
            side.set_forms(
                pairs
                    .as_chunks()
                    .0
                    .iter()
                    .zip(weights)
                    .map(|(&[row, base], weight)| (row, base, weight))
                    .collect(),
            );
        }
        Ok(Some(text))
    }
}
