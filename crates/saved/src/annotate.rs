//! Giving a pair what people have noted, its grammar, and sentences that show it.

use std::sync::Arc;

use lexmap_align::Sentences;
use lexmap_core::details::{Details, SentencePair};
use lexmap_core::grammar::{Lexeme, PartOfSpeech};
use lexmap_core::vocabulary::{Match, bare, gender_of_article};
use lexmap_learn::glossary::PairOrigin;
use lexmap_learn::rerank::Evidence;
use lexmap_learn::space::{Headwords, WordId};
use lexmap_learn::text::TextLinks;

use crate::editor::Editor;
use crate::grammar::readings;
use crate::pair::Pair;

/// The sentences of a run's text.
#[derive(Clone)]
pub(crate) struct RunText {
    pub sentences: Arc<Sentences>,
    /// The text's translation is now the run's source.
    pub is_swapped: bool,
}

pub(crate) struct Annotator<'a> {
    pub editor: &'a Editor,
    pub text: Option<RunText>,
    pub examples: usize,
    /// Whether a headword may gain capitals, which one that a person has typed may not.
    pub spells_source: bool,
}

impl Annotator<'_> {
    /// Whether any pair can get details.
    pub fn has_details(&self) -> bool {
        let Editor { sides, known, .. } = self.editor;
        sides.iter().any(|side| side.has_grammar())
            || known.notes.all().next().is_some()
            || (self.text.is_some() && self.examples > 0)
    }

    /// The pair once for each of the senses that it was given for.
    pub fn senses(&self, mut pair: Pair) -> Vec<Pair> {
        if !self.has_details() {
            return vec![pair];
        }
        let Editor { sides, known, .. } = self.editor;
        let ids = [sides[0].id(&pair.source), sides[1].id(&pair.target)];
        let lemmas = [0, 1].map(|side| sides[side].lemma(&ids[side]));
        // A person's `saw` need not be the form of `see` that the table knows.
        let read_as = if pair.origin == PairOrigin::Induced { &lemmas } else { &ids };
        let ([source, target], _) = readings(sides, read_as.each_ref());
        if pair.origin == PairOrigin::Induced && sides[0].matching == Match::Lenient {
            let others = [1, 0].map(|side| sides[side].lexemes(&lemmas[side]));
            if self.spells_source {
                capitalize(&mut pair.source, source, &sides[0], others[0]);
            }
            capitalize(&mut pair.target, target, &sides[1], others[1]);
        }
        let mut found = Details::default();
        found.pos = source
            .or(target)
            .and_then(|lexeme| lexeme.pos)
            .map_or("", PartOfSpeech::name)
            .to_owned();
        found.examples = self.examples(&pair, &lemmas);
        let gender = |side: usize, word: &str, lexeme: Option<&Lexeme>| {
            let Some(shown) = gender_of_article(word) else { return lexeme?.gender };
            // The table may know only `der See`, where a person has typed `die See`.
            sides[side]
                .lexemes(&read_as[side])
                .iter()
                .filter_map(|own| own.gender)
                .find(|&own| own == shown)
        };
        let mut genders = Details::default();
        genders.gender.extend(gender(0, &pair.source, source));
        genders.target_gender.extend(gender(1, &pair.target, target));
        let noted = known.notes.of(&ids, &pair.words(), pair.origin);
        // The notes on a blank are those of its headword, which a book adds by their spelling.
        let noted = noted.filter(|_| !pair.target.is_empty()).map_or(&[][..], |own| &own.details);
        let sense = |noted: Option<&Details>| {
            let mut details = noted.cloned().unwrap_or_default();
            details.fill_from(&found);
            // A person may have meant another reading, which has no gender.
            if details.pos == found.pos
                || PartOfSpeech::of(&details.pos) == Some(PartOfSpeech::Noun)
            {
                details.fill_from(&genders);
            }
            Pair { details, is_noted: noted.is_some(), ..pair.clone() }
        };
        if noted.is_empty() {
            vec![sense(None)]
        } else {
            noted.iter().map(Some).map(sense).collect()
        }
    }

    /// The pair with all its senses in one.
    pub fn pair(&self, pair: Pair) -> Pair {
        if !self.has_details() {
            return pair;
        }
        let mut senses = self.senses(pair);
        let mut first = senses.remove(0);
        for Pair { details, .. } in senses {
            for (own, other) in
                [(&mut first.details.pos, &details.pos), (&mut first.details.sense, &details.sense)]
            {
                if !own.is_empty() && !other.is_empty() && own != other {
                    *own += &format!("; {other}");
                }
            }
            first.details.fill_from(&details);
        }
        first
    }

    /// Sentences with the words themselves come before those with other forms of them.
    fn examples(&self, pair: &Pair, lemmas: &[WordId; 2]) -> Vec<SentencePair> {
        let Some(RunText { sentences, is_swapped }) =
            self.text.as_ref().filter(|_| self.examples > 0)
        else {
            return Vec::new();
        };
        let Editor { sides, reranker, from, .. } = self.editor;
        let links = reranker
            .as_ref()
            .and_then(|reranker| Evidence::text_among(&reranker.features.evidence));
        let reverse = (*from as usize == 1) != *is_swapped;
        // What looks like an article belongs to an expression of the text.
        let words = [(0, &pair.source), (1, &pair.target)].map(|(side, word)| {
            let own = sides[side].id(word).row().map(|row| sides[side].vocabulary.word(row));
            own.filter(|own| own.contains([' ', '_'])).map_or_else(|| bare(word), str::to_owned)
        });
        let mut found = sentences.find([&[&words[0]], &[&words[1]]], self.examples, reverse);
        if found.len() < self.examples {
            let forms = [0, 1].map(|side| {
                let mut rows = sides[side].forms(&lemmas[side]);
                let longer = |(links, row): (&Arc<TextLinks>, u32)| links.longer_forms(side, row);
                rows.extend(links.zip(lemmas[side].row()).into_iter().flat_map(longer));
                Vec::from_iter(
                    [&*words[side]]
                        .into_iter()
                        .chain(rows.into_iter().map(|row| sides[side].vocabulary.word(row))),
                )
            });
            let mut more = sentences.find([&forms[0], &forms[1]], 2 * self.examples, reverse);
            more.retain(|example| found.iter().all(|own| own.source != example.source));
            found.extend(more.into_iter().take(self.examples - found.len()));
        }
        found
    }
}

/// A word that its table lacks follows the rule for what the `other` side's word can be.
fn capitalize(word: &mut String, lexeme: Option<&Lexeme>, side: &Headwords, other: &[Lexeme]) {
    let has_capital = |lexeme: &Lexeme| lexeme.pos.is_some_and(|pos| side.capitalizes(pos));
    match lexeme {
        Some(lexeme) if lexeme.lemma.to_lowercase() == *word => word.clone_from(&lexeme.lemma),
        None if !other.is_empty() && other.iter().all(has_capital) && !word.contains(' ') => {
            let mut letters = word.chars();
            *word =
                letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        }
        _ => {}
    }
}
