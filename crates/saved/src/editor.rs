//! From the model's rankings to a word's entry: lemmas merged, people's words first, rejections out.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};
use lexmap_core::sorting::Arrange;
use lexmap_learn::glossary::{Known, KnownPair, PairOrigin};
use lexmap_learn::rerank::{Predictors, Recalibration, Reranker};
use lexmap_learn::space::{Headwords, Mapped, Side, WordId};
use lexmap_search::{Candidate, Ranking, cosine};

use crate::grammar;
use crate::proposal::Proposal;
use crate::word_filter::WordFilter;

/// How many more candidates are ranked where some will be merged or left out.
const SPARE_CANDIDATES: usize = 32;
/// The confidence of a candidate that nothing in a text speaks for.
const NOISE: f32 = 0.001;
/// Only a person can make a pair certain.
pub(crate) const SUREST: f32 = 0.9999;

/// The model's candidates for one form of a word.
pub(crate) struct Ranked {
    /// There is none for a word built from n-grams.
    pub row: Option<u32>,
    pub ranking: Ranking,
}

/// A word's translations, best first.
pub(crate) struct WordEntry {
    pub lemma: WordId,
    /// The row of its most frequent form.
    pub row: Option<u32>,
    pub has_vector: bool,
    pub proposals: Vec<Proposal>,
}

impl WordEntry {
    /// What a reviewer's verdict on a translation of `word` is predicted from.
    pub fn predictors(&self, word: &str, proposal: &Proposal) -> Option<Predictors> {
        let same_spelling = word.to_lowercase() == proposal.word.to_lowercase();
        Some(Predictors { confidence: proposal.confidence?, row: self.row, same_spelling })
    }
}

/// All that shapes entries in one direction, apart from the model's rankings.
#[derive(Clone)]
pub(crate) struct Editor {
    pub from: Side,
    /// The side that is translated from, and the other.
    pub sides: Arc<[Headwords; 2]>,
    pub spaces: [Mapped; 2],
    pub known: Arc<Known>,
    pub filter: WordFilter,
    pub reranker: Option<Arc<Reranker>>,
    pub recalibration: Option<Recalibration>,
    /// The factor on the odds of a candidate that has another part of speech than its word.
    pub mismatch: f32,
    /// All the vectors were made from a text, so nearness alone means little.
    pub is_text_only: bool,
}

impl Editor {
    /// How many candidates to rank so that `k` are left.
    pub fn depth(&self, k: usize) -> usize {
        let merges = self.sides.iter().any(|side| side.has_lemmas() || side.has_grammar())
            || !self.filter.is_open();
        let needed = k.saturating_add(self.known.most_rejections());
        // What follows a shortlist has not been scored, and is wanted only if most of the list is.
        let reorders = self.reranker.as_ref().filter(|reranker| reranker.reorders);
        let scored = reorders.map(|reranker| reranker.features.shortlist.retrieved);
        match scored.filter(|scored| needed <= scored / 2) {
            _ if !merges => needed,
            Some(scored) => scored,
            None => needed.saturating_add(SPARE_CANDIDATES),
        }
    }

    /// The words whose rankings make up this word's entry.
    pub fn forms<'a>(&'a self, word: &'a str) -> Vec<&'a str> {
        let side = &self.sides[0];
        let rows = side.forms(&side.lemma(&side.id(word)));
        if rows.is_empty() {
            vec![word]
        } else {
            rows.iter().map(|&row| side.vocabulary.word(row)).collect()
        }
    }

    /// A word's entry, from the rankings of those of its [forms](Self::forms) that have a vector.
    pub fn entry(&self, word: &str, forms: &[Ranked], k: usize) -> WordEntry {
        let id = self.sides[0].id(word);
        let (lemma, row) =
            (self.sides[0].lemma(&id), forms.iter().filter_map(|form| form.row).min());
        let mut entry =
            WordEntry { lemma, row, has_vector: !forms.is_empty(), proposals: Vec::new() };
        let mut induced = self.merged(forms);
        if self.sides.iter().all(Headwords::has_grammar)
            && grammar::weigh(&self.sides, &entry.lemma, self.mismatch, &mut induced)
        {
            self.sort(&mut induced);
        }
        let is_rejected =
            |target: &WordId| [&id, &entry.lemma].iter().any(|w| self.known.is_rejected(w, target));
        let mut known: Vec<&KnownPair> = self.known.of(&entry.lemma).iter().collect();
        known.retain(|pair| !self.known.is_rejected(&id, &pair.ids[1]));
        // The pairs of this very form come before those of its lemma's other forms.
        known.arrange_by_key(|pair| (pair.origin == PairOrigin::Induced, pair.ids[0] != id));
        let (mut spelled, mut taken) = (HashSet::new(), HashSet::new());
        let mut proposals = Vec::new();
        for pair in known.into_iter().filter(|pair| spelled.insert(&pair.ids[1])) {
            let mut proposal = self.known_proposal(pair);
            taken.insert(self.sides[1].lemma(&proposal.id));
            let ranked = induced.iter().find(|other| other.id == proposal.id);
            proposal.score = ranked.map_or(proposal.score, |other| other.score);
            let allowed = match proposal.is_known() {
                true => !self.filter.excludes(1, &proposal.id),
                false => self.filter.allows(1, &proposal.id, &proposal.word),
            };
            proposals.extend(allowed.then_some(proposal));
        }
        let stays = |p: &Proposal| {
            !taken.contains(&p.id) && !is_rejected(&p.id) && self.filter.allows(1, &p.id, &p.word)
        };
        let is_noise = |place: usize, p: &Proposal| {
            self.is_text_only && place > 0 && p.confidence.is_some_and(|chance| chance < NOISE)
        };
        let induced = induced.into_iter().enumerate().filter(|(place, p)| !is_noise(*place, p));
        proposals.extend(induced.map(|(_, p)| p).filter(stays).take(k));
        proposals.truncate(k);
        self.recalibrate(word, &entry, &mut proposals);
        entry.proposals = proposals;
        entry
    }

    /// Its cosine and score are NaN if a word has no vector.
    pub fn known_proposal(&self, pair: &KnownPair) -> Proposal {
        let rows = pair.ids.each_ref().map(WordId::row);
        let vector = |side: usize| rows[side].map(|row| self.spaces[side].vectors.row(row));
        let cosine =
            vector(0).zip(vector(1)).map_or(f32::NAN, |(x, y)| cosine(x, y).clamp(-1.0, 1.0));
        let gives_confidence = self.reranker.as_ref().is_some_and(|r| r.gives_confidence);
        Proposal {
            word: pair.words[1].clone(),
            id: pair.ids[1].clone(),
            rows,
            cosine,
            score: cosine,
            confidence: pair.confidence.filter(|_| gives_confidence),
            origin: pair.origin,
            handicap: 0.0,
        }
    }

    /// The candidates as lemmas. The confidences of a lemma's forms add up, since any of them makes
    /// it right, and those sums are averaged over the word's own forms by their frequency.
    fn merged(&self, forms: &[Ranked]) -> Vec<Proposal> {
        let target = &self.sides[1];
        let proposal = |form: &Ranked, &Candidate { row, cosine, score, confidence }| Proposal {
            word: target.headword(row).to_owned(),
            id: target.lemma(&WordId::Row(row)),
            rows: [form.row, Some(row)],
            cosine,
            score,
            confidence,
            origin: PairOrigin::Induced,
            handicap: 0.0,
        };
        if let ([form], false) = (forms, target.has_lemmas()) {
            return form.ranking.candidates.iter().map(|found| proposal(form, found)).collect();
        }
        // By Zipf's law, a form's frequency is inverse to its rank.
        let frequency = |form: &Ranked| form.row.map_or(1.0, |row| (row as f32 + 200.0).recip());
        let total: f32 = forms.iter().map(frequency).sum();
        let (mut merged, mut places) = (Vec::<Proposal>::new(), HashMap::new());
        for form in forms {
            let mut sums = HashMap::<usize, f32>::new();
            for found in &form.ranking.candidates {
                let place =
                    *places.entry(target.lemma(&WordId::Row(found.row))).or_insert_with(|| {
                        merged.push(Proposal {
                            confidence: found.confidence.map(|_| 0.0),
                            ..proposal(form, found)
                        });
                        merged.len() - 1
                    });
                *sums.entry(place).or_default() += found.confidence.unwrap_or(0.0);
            }
            for (place, sum) in sums {
                let share = sum.min(SUREST) * frequency(form) / total;
                merged[place].confidence = merged[place].confidence.map(|before| before + share);
            }
        }
        if self.goes_by_confidence() {
            self.sort(&mut merged);
        }
        merged
    }

    fn goes_by_confidence(&self) -> bool {
        self.reranker
            .as_ref()
            .is_some_and(|reranker| reranker.reorders && reranker.gives_confidence)
    }

    fn sort(&self, proposals: &mut [Proposal]) {
        let merit = |proposal: &Proposal| match self.goes_by_confidence() {
            true => proposal.confidence.unwrap_or(0.0),
            false => proposal.score - proposal.handicap,
        };
        proposals.arrange_by(|a, b| merit(b).total_cmp(&merit(a)));
    }

    /// The order stays, so a candidate that was no surer than the one before it remains so.
    pub fn recalibrate(&self, word: &str, entry: &WordEntry, proposals: &mut [Proposal]) {
        let Some(recalibration) = &self.recalibration else { return };
        let (mut old, mut new) = (1.0, SUREST);
        for proposal in proposals.iter_mut().filter(|proposal| !proposal.is_known()) {
            let Some(predictors) = entry.predictors(word, proposal) else { continue };
            new = recalibration.confidence(predictors).min(if predictors.confidence <= old {
                new
            } else {
                SUREST
            });
            (old, proposal.confidence) = (predictors.confidence, Some(new));
        }
    }
}
