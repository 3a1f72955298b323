//! What spelling says about a pair: cognates, endings that go together, and related words.

use hashbrown::HashMap;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use super::form::{Form, Gram};
use super::group::{Column, FeatureGroup, Heading};
use super::list::{Context, List, Listed};
use super::spelling_tables::SpellingTables;
use crate::embeddings::Vocabulary;
use crate::error::{Error, Result};
use crate::mapping::RowPair;
use crate::rerank::known::KnownPairs;
use crate::rerank::letters::{Romanization, common_subsequence, edit_similarity};
use crate::rerank::rarity::rarity;
use crate::search::Hit;

/// How many known pairs with a similar source word are consulted.
const RELATIVES: usize = 24;

pub(super) struct Spelling {
    tables: SpellingTables,
    /// Each known pair's source row, number of source grams, and target grams.
    pairs: Vec<(u32, usize, Vec<Gram>)>,
    /// The known pairs whose source has each gram.
    pairs_with: HashMap<Gram, Vec<u32>>,
}

struct Case<'a> {
    tables: &'a SpellingTables,
    word: &'a Form,
    candidate: Form,
    first: &'a Form,
    /// The learned similarity of the two words' letters.
    letters: f32,
    endings: [f32; 5],
    /// See [`family`].
    family: [f32; 2],
    /// The candidate's three nearest other sources, and how far each trails the word in cosine.
    rivals: Vec<(f32, Form)>,
    /// If the source language has the candidate's spelling too, how much rarer the candidate is.
    loan: Option<f32>,
}

fn columns<'a>() -> [Column<Case<'a>>; 23] {
    [
        Column::compared("edits", |c| edit_similarity(&c.word.roman, &c.candidate.roman)),
        Column::compared("letters", |c| c.letters),
        Column::compared("endings", |c| c.endings.iter().sum()),
        Column::compared("relative", |c| c.family[0]),
        Column::compared("stems", |c| c.family[1]),
        Column::plain("same", |c| f32::from(c.word.chars == c.candidate.chars)),
        Column::plain("prefix", |c| c.word.common_prefix(&c.candidate)),
        Column::plain("subsequence", |c| common_subsequence(&c.word.roman, &c.candidate.roman)),
        Column::plain("length_ratio", |c| {
            ((c.candidate.roman.len() + 1) as f32 / (c.word.roman.len() + 1) as f32).ln()
        }),
        Column::plain("length", |c| (c.word.roman.len() as f32).ln_1p()),
        Column::plain("alphabetic", |c| {
            f32::from(c.candidate.chars.iter().all(|letter| letter.is_alphabetic()))
        }),
        Column::plain("capitals", |c| c.tables.capitals.of(c.word.capital, c.candidate.capital)),
        // A candidate that suits a rival's spelling better is probably the rival's translation.
        Column::plain("rival_letters", |c| {
            let letters =
                |rival: &Form| c.tables.letters.similarity(&rival.roman, &c.candidate.roman);
            c.letters - c.best_rival(-1.0, 3.0, letters)
        }),
        Column::plain("rival_endings", |c| {
            let endings = |rival: &Form| c.tables.endings(rival, &c.candidate).iter().sum();
            c.endings.iter().sum::<f32>() - c.best_rival(-10.0, 20.0, endings)
        }),
        // A rival with the word's stem is another form of it.
        Column::plain("rival_stem", |c| {
            c.best_rival(0.0, 3.0, |rival| c.word.common_prefix(rival))
        }),
        Column::plain("ending_1", |c| c.endings[0]),
        Column::plain("ending_2", |c| c.endings[1]),
        Column::plain("ending_3", |c| c.endings[2]),
        Column::plain("ending_4", |c| c.endings[3]),
        Column::plain("ending_5", |c| c.endings[4]),
        Column::plain("prefix_of_first", |c| c.candidate.common_prefix(c.first)),
        // A target word that the source language has too is often a name or a loan.
        Column::plain("loan", |c| f32::from(c.loan.is_some())),
        Column::plain("loan_rank", |c| c.loan.map_or(0.0, f32::tanh)),
    ]
}

impl Case<'_> {
    /// The best rival's score, where each loses `penalty` times what it trails the word by.
    fn best_rival(&self, least: f32, penalty: f32, score: impl Fn(&Form) -> f32) -> f32 {
        let scores = self.rivals.iter().map(|(behind, rival)| score(rival) + penalty * behind);
        scores.fold(least, f32::max)
    }
}

impl FeatureGroup for Spelling {
    fn headings() -> Vec<Heading> {
        Column::headings(&columns())
    }

    fn tables(known: &KnownPairs, vocabularies: [&Vocabulary; 2]) -> Option<Value> {
        let romanization = Romanization::of(vocabularies.into_iter().flat_map(Vocabulary::iter));
        let forms = forms(&known.all(), vocabularies, &romanization);
        serde_json::to_value(SpellingTables::learn(&forms, romanization)).ok()
    }

    fn new(context: &Context, tables: Option<&Value>) -> Result<Self> {
        let unreadable = |error| Error::invalid(format!("the model's spelling tables: {error}"));
        let saved = tables.map(SpellingTables::deserialize).transpose().map_err(unreadable)?;
        let romanization =
            saved.as_ref().map(|saved| saved.romanization.clone()).unwrap_or_default();
        let known = context.known.all();
        let vocabularies = [&context.source, &context.target].map(|space| &*space.vocabulary);
        let forms = forms(&known, vocabularies, &romanization);
        let mut pairs_with = HashMap::<Gram, Vec<u32>>::new();
        let index = |(number, (pair, (x, y))): (u32, (&RowPair, &(Form, Form)))| {
            let grams = x.grams();
            grams.iter().for_each(|gram| pairs_with.entry(*gram).or_default().push(number));
            (pair.0, grams.len(), y.grams())
        };
        let (pairs, tables) = rayon::join(
            || (0..).zip(known.iter().zip(&forms)).map(index).collect(),
            || saved.unwrap_or_else(|| SpellingTables::learn(&forms, romanization)),
        );
        Ok(Self { tables, pairs, pairs_with })
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let (Context { source, target, frequency, .. }, tables) = (list.context, &self.tables);
        let form = |word: &str| Form::new(word, &tables.romanization);
        let Some(first) = list.candidates.first() else { return Vec::new() };
        let (word, first) = (&form(&list.query.word), &form(target.vocabulary.word(first.row)));
        let relatives = self.relatives(word, list.query.row);
        let cases = list.candidates.iter().map(|&Listed { row, cosine, ref rivals, .. }| {
            let spelled = target.vocabulary.word(row);
            let candidate = form(spelled);
            let rival =
                |hit: &Hit| ((hit.score - cosine).min(0.0), form(source.vocabulary.word(hit.row)));
            let rarer = |loan| if *frequency { rarity(row) - rarity(loan) } else { 0.0 };
            Case {
                tables,
                word,
                first,
                letters: tables.letters.similarity(&word.roman, &candidate.roman),
                endings: tables.endings(word, &candidate),
                family: family(&relatives, &candidate),
                rivals: rivals.iter().take(3).map(rival).collect(),
                loan: source.vocabulary.row(spelled).map(rarer),
                candidate,
            }
        });
        Column::values(&columns(), cases)
    }
}

impl Spelling {
    /// Known pairs with a source word like this one: how alike they are, and the target's grams.
    fn relatives(&self, word: &Form, own_row: Option<u32>) -> Vec<(f32, &[Gram])> {
        let grams = word.grams();
        let mut shared = HashMap::<u32, f32>::new();
        for numbers in grams.iter().filter_map(|gram| self.pairs_with.get(gram)) {
            // A gram that many words have, such as an ending, says little about their meaning.
            let weight = 1.0 / (1.0 + numbers.len() as f32 / 50.0);
            numbers.iter().for_each(|&number| *shared.entry(number).or_default() += weight);
        }
        let likeness = |(number, shared): (u32, f32)| {
            let (row, size, _) = self.pairs[number as usize];
            (Some(row) != own_row).then(|| (shared / ((size * grams.len()) as f32).sqrt(), number))
        };
        let mut alike: Vec<(f32, u32)> = shared.into_iter().filter_map(likeness).collect();
        alike.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        let relative =
            |&(likeness, number): &(f32, u32)| (likeness, &self.pairs[number as usize].2[..]);
        alike.iter().take(RELATIVES).map(relative).collect()
    }
}

fn forms(
    pairs: &[RowPair],
    [source, target]: [&Vocabulary; 2],
    romanization: &Romanization,
) -> Vec<(Form, Form)> {
    let form = |word| Form::new(word, romanization);
    pairs.par_iter().map(|&(x, y)| (form(source.word(x)), form(target.word(y)))).collect()
}

/// How like the best relative's translation the candidate is, and how much of it is found in any
/// relative's translation, as the parts of a compound are.
fn family(relatives: &[(f32, &[Gram])], candidate: &Form) -> [f32; 2] {
    let grams = candidate.grams();
    let (mut best, mut support) = (0.0f32, vec![0.0f32; grams.len()]);
    for &(likeness, others) in relatives {
        let mut shared = 0;
        for (gram, support) in grams.iter().zip(&mut support) {
            if others.binary_search(gram).is_ok() {
                shared += 1;
                *support = support.max(likeness);
            }
        }
        best =
            best.max(likeness * (2 * shared) as f32 / (grams.len() + others.len()).max(1) as f32);
    }
    [best, support.iter().sum::<f32>() / grams.len().max(1) as f32]
}
