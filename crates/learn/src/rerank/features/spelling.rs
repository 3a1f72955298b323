//! What spelling says about a pair: cognates, endings that go together, and related words.

use lexmap_core::error::{Error, Result};
use lexmap_core::parallel;
use lexmap_core::vocabulary::Vocabulary;
use lexmap_mapping::RowPair;
use serde::Deserialize;
use serde_json::Value;

use super::form::Form;
use super::group::{Feature, FeatureGroup, Heading};
use super::list::{FeatureContext, List, Listed};
use super::memo::Memo;
use super::relatives::{GramIndex, Grams};
use super::spelling_tables::{Endings, SpellingTables};
use crate::rerank::known::KnownPairs;
use crate::rerank::letters::{Pattern, Roman, Romanization};
use crate::space::rarity;

/// How many of a candidate's nearest other sources are compared with the word.
const RIVALS: usize = 3;

pub(super) struct Spelling {
    tables: SpellingTables,
    known: GramIndex,
    targets: Memo<Target>,
}

/// What does not depend on the word that a target is a candidate for.
struct Target {
    form: Form,
    alphabetic: bool,
    endings: Endings,
    grams: Grams,
    /// If the source language has this spelling too, how much rarer the target is.
    loan: Option<f32>,
    /// One more of its nearest sources than [`RIVALS`], since the word itself may be among them.
    nearest: [Option<Rival>; RIVALS + 1],
}

/// A source word near a target, and how well their spellings go together.
struct Rival {
    roman: Roman,
    letters: f32,
    endings: f32,
}

struct Case<'a> {
    word: &'a Form,
    pattern: &'a Pattern,
    listed: &'a Listed<'a>,
    target: &'a Target,
    candidate: &'a Form,
    first: &'a Form,
    /// The learned similarity of the two words' letters.
    letters: f32,
    endings: [f32; 5],
    capitals: f32,
    /// See [`Relatives::likeness`](super::relatives::Relatives::likeness).
    family: [f32; 2],
}

fn columns<'a>() -> [Feature<Case<'a>>; 23] {
    [
        Feature::compared("edits", |c| c.pattern.edit_similarity(&c.candidate.roman)),
        Feature::compared("letters", |c| c.letters),
        Feature::compared("endings", |c| c.endings.iter().sum()),
        Feature::compared("relative", |c| c.family[0]),
        Feature::compared("stems", |c| c.family[1]),
        Feature::plain("same", |c| {
            f32::from(
                c.word.ending(3) == c.candidate.ending(3) && c.word.chars == c.candidate.chars,
            )
        }),
        Feature::plain("prefix", |c| c.word.roman.common_prefix(&c.candidate.roman)),
        Feature::plain("subsequence", |c| c.pattern.common_subsequence(&c.candidate.roman)),
        Feature::plain("length_ratio", |c| {
            ((c.candidate.roman.len() + 1) as f32 / (c.word.roman.len() + 1) as f32).ln()
        }),
        Feature::plain("length", |c| (c.word.roman.len() as f32).ln_1p()),
        Feature::plain("alphabetic", |c| f32::from(c.target.alphabetic)),
        Feature::plain("capitals", |c| c.capitals),
        // A candidate that suits a rival's spelling better is probably the rival's translation.
        Feature::plain("rival_letters", |c| c.letters - c.best_rival(-1.0, 3.0, |r| r.letters)),
        Feature::plain("rival_endings", |c| {
            c.endings.iter().sum::<f32>() - c.best_rival(-10.0, 20.0, |rival| rival.endings)
        }),
        // A rival with the word's stem is another form of it.
        Feature::plain("rival_stem", |c| {
            c.best_rival(0.0, 3.0, |rival| c.word.roman.common_prefix(&rival.roman))
        }),
        Feature::plain("ending_1", |c| c.endings[0]),
        Feature::plain("ending_2", |c| c.endings[1]),
        Feature::plain("ending_3", |c| c.endings[2]),
        Feature::plain("ending_4", |c| c.endings[3]),
        Feature::plain("ending_5", |c| c.endings[4]),
        Feature::plain("prefix_of_first", |c| c.candidate.roman.common_prefix(&c.first.roman)),
        // A target word that the source language has too is often a name or a loan.
        Feature::plain("loan", |c| f32::from(c.target.loan.is_some())),
        Feature::plain("loan_rank", |c| c.target.loan.map_or(0.0, f32::tanh)),
    ]
}

impl Case<'_> {
    /// The best rival's score, where each loses `penalty` times what it trails the word by.
    fn best_rival(&self, least: f32, penalty: f32, score: impl Fn(&Rival) -> f32) -> f32 {
        let Listed { nearest, word, cosine, .. } = *self.listed;
        let nearest = nearest.iter().zip(self.target.nearest.iter().flatten());
        let rivals = nearest.filter(|(hit, _)| Some(hit.row) != word).take(RIVALS);
        let scores =
            rivals.map(|(hit, rival)| score(rival) + penalty * (hit.score - cosine).min(0.0));
        scores.fold(least, f32::max)
    }
}

impl FeatureGroup for Spelling {
    fn headings() -> Vec<Heading> {
        Feature::headings(&columns())
    }

    fn tables(known: &KnownPairs, vocabularies: [&Vocabulary; 2]) -> Option<Value> {
        let romanization = Romanization::of(vocabularies.into_iter().flat_map(Vocabulary::iter));
        let forms = forms(&known.all(), vocabularies, &romanization);
        serde_json::to_value(SpellingTables::learn(&forms, romanization)).ok()
    }

    fn new(context: &FeatureContext, tables: Option<&Value>) -> Result<Self> {
        let unreadable = |error| Error::invalid(format!("the model's spelling tables: {error}"));
        let saved = tables.map(SpellingTables::deserialize).transpose().map_err(unreadable)?;
        let romanization =
            saved.as_ref().map(|saved| saved.romanization.clone()).unwrap_or_default();
        let known = context.known.all();
        let vocabularies = [&context.source, &context.target].map(|space| &*space.vocabulary);
        let forms = forms(&known, vocabularies, &romanization);
        let (known, tables) = parallel::join(
            || GramIndex::new(&known, &forms),
            || saved.unwrap_or_else(|| SpellingTables::learn(&forms, romanization)),
        );
        Ok(Self { tables, known, targets: Memo::new(context.target.vectors.len()) })
    }

    fn values(&self, list: &List) -> Vec<f32> {
        let tables = &self.tables;
        let targets = self.targets.of(list, |listed| self.target(listed, list.context));
        targets.iter().for_each(|target| target.grams.prefetch());
        let word = &Form::new(&list.query.word, &tables.romanization);
        let (pattern, relatives) =
            (&Pattern::new(&word.roman), self.known.relatives(word, list.query.row));
        let endings = tables.endings_with(word);
        let capitals =
            [false, true].map(|y| tables.capitals.with(word.capital).of(tables.capitals.target(y)));
        let cases = list.candidates.iter().zip(&targets).map(|(listed, target)| Case {
            word,
            pattern,
            listed,
            target,
            candidate: &target.form,
            first: &targets[0].form,
            letters: tables.letters.similarity(&word.roman, &target.form.roman),
            endings: endings(&target.endings),
            capitals: capitals[usize::from(target.form.capital)],
            family: relatives.likeness(&target.grams),
        });
        Feature::values(&columns(), cases)
    }
}

impl Spelling {
    fn target(&self, listed: &Listed, context: &FeatureContext) -> Target {
        let (FeatureContext { source, target, frequency, .. }, tables) = (context, &self.tables);
        let spelled = target.vocabulary.word(listed.row);
        let form = Form::new(spelled, &tables.romanization);
        let endings = tables.endings_of_target(&form);
        let rival = |place: usize| {
            let row = listed.nearest.get(place)?.row;
            let rival = Form::new(source.vocabulary.word(row), &tables.romanization);
            Some(Rival {
                letters: tables.letters.similarity(&rival.roman, &form.roman),
                endings: tables.endings_with(&rival)(&endings).iter().sum(),
                roman: rival.roman,
            })
        };
        let rarer = |loan| if *frequency { listed.rarity - rarity(loan) } else { 0.0 };
        Target {
            alphabetic: form.chars.iter().all(|letter| letter.is_alphabetic()),
            grams: self.known.grams(&form),
            loan: source.vocabulary.row(spelled).map(rarer),
            nearest: std::array::from_fn(rival),
            endings,
            form,
        }
    }
}

fn forms(
    pairs: &[RowPair],
    [source, target]: [&Vocabulary; 2],
    romanization: &Romanization,
) -> Vec<(Form, Form)> {
    let form = |word| Form::new(word, romanization);
    parallel::map(pairs.len(), |n| (form(source.word(pairs[n].0)), form(target.word(pairs[n].1))))
}
