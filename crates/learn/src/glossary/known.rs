//! A glossary looked up among the words, with its conflicts settled.

use std::collections::BTreeSet;
use std::path::Path;

use hashbrown::{HashMap, HashSet};
use lexmap_core::origin::{Repairs, quoted};
use lexmap_core::progress::Progress;
use lexmap_core::sorting::Arrange;
use lexmap_mapping::RowPair;

use super::notes::Notes;
use super::origin::PairOrigin;
use super::spellings::{SpelledPair, Spellings};
use super::typed::{Glossary, Verdict};
use crate::space::{Headwords, WordId};

pub struct KnownPair {
    /// The words as they were typed.
    pub words: [String; 2],
    pub ids: [WordId; 2],
    /// A training pair that nobody has reviewed is `Induced`.
    pub origin: PairOrigin,
    pub confidence: Option<f32>,
}

#[derive(Default)]
pub struct Known {
    /// The pairs of each source lemma, in the order of the files: accepted ones, then seeds, then
    /// unreviewed ones.
    entries: Vec<Vec<KnownPair>>,
    places: HashMap<WordId, usize>,
    rejected: HashMap<WordId, HashSet<WordId>>,
    /// The source lemmas that have any verdict.
    reviewed: HashSet<WordId>,
    /// The words that are no headwords.
    dropped: HashSet<WordId>,
    /// The rejected pairs as they were typed, each with whether its headword was dropped.
    pub removed: Vec<([String; 2], bool)>,
    pub notes: Notes,
    /// The fingerprints of the review sheets that all this comes from.
    pub sheets: BTreeSet<String>,
}

impl Known {
    /// Warns where a verdict overturns a seed or an earlier verdict.
    pub fn new(glossary: &Glossary, sides: [&Headwords; 2], progress: &dyn Progress) -> Self {
        let ids = |words: &[String; 2]| [0, 1].map(|side| sides[side].id(&words[side]));
        let (mut known, mut conflicts) = (Self::default(), Repairs::default());
        let mut last = HashMap::<[WordId; 2], &Verdict>::new();
        let verdicts: Vec<&Verdict> = Glossary::standing(&glossary.verdicts).collect();
        known.notes = Notes::new(&glossary.notes, sides);
        let mut spellings = Spellings::of_seeds(glossary, ids);
        for &verdict in &verdicts {
            let own = ids(&verdict.words);
            if verdict.restores() {
                known.dropped.remove(&own[0]);
                continue;
            } else if verdict.drops {
                known.dropped.insert(own[0].clone());
                spellings.drop_row(own.clone(), &verdict.words);
            } else if verdict.accepted {
                known.dropped.remove(&own[0]);
                spellings.accept(own.clone(), verdict);
            } else if spellings.reject(own.clone(), verdict)
                || (verdict.respells && known.notes.pins(&own))
            {
                // The pair stays in the book, as it is typed in another row.
                continue;
            }
            let earlier = last.insert(own, verdict);
            let is_conflict = |earlier: &Verdict| {
                // Editing a book is meant to overrule what it had.
                let is_of_book = earlier.respells && earlier.source.is_none();
                earlier.accepted != verdict.accepted
                    && place(earlier) != place(verdict)
                    && !is_of_book
            };
            if earlier.is_some_and(is_conflict) && verdict.source.is_some() {
                conflicts.note("conflicting verdicts, of which the later holds", || shown(verdict));
            }
        }
        // Dropping a word said nothing against its translation.
        last.retain(|ids, verdict| !verdict.drops || known.dropped.contains(&ids[0]));
        let marked: HashSet<&WordId> =
            last.iter().filter(|(_, verdict)| verdict.drops).map(|(ids, _)| &ids[0]).collect();
        for ([source, target], verdict) in &last {
            known.reviewed.insert(sides[0].lemma(source));
            if !verdict.accepted {
                known.rejected.entry(source.clone()).or_default().insert(target.clone());
                // A rejection stays one, so that it holds if its headword comes back.
                let drops =
                    verdict.drops || (known.dropped.contains(source) && !marked.contains(source));
                known.removed.push((verdict.words.clone(), drops));
            }
        }
        known.sheets.clone_from(&glossary.sheets);
        let unwanted = spellings.removed().chain(known.notes.removed());
        known.removed.extend(unwanted.map(|words| (words.clone(), false)));
        known.removed.arrange_by(|a, b| a.0.cmp(&b.0).then(b.1.cmp(&a.1)));
        known.removed.dedup_by(|a, b| a.0 == b.0);

        let seeds = glossary.seeds.iter().map(|words| (words, PairOrigin::Seed, None));
        let accepted = verdicts.iter().filter(|v| v.accepted && last.contains_key(&ids(&v.words)));
        let accepted = accepted.map(|verdict| (&verdict.words, PairOrigin::Review, None));
        let unreviewed =
            glossary.unreviewed.iter().map(|(words, c)| (words, PairOrigin::Induced, *c));
        let mut seen = HashSet::new();
        for (words, origin, confidence) in seeds.chain(accepted).chain(unreviewed) {
            let ids = ids(words);
            if let Some(verdict) = last.get(&ids).filter(|verdict| !verdict.accepted) {
                if origin == PairOrigin::Seed && verdict.source.is_some() {
                    conflicts.note("seeds that a reviewer rejected, left out", || shown(verdict));
                }
            } else if known.dropped.contains(&ids[0]) || !seen.insert(ids.clone()) {
                continue;
            } else if origin == PairOrigin::Induced {
                known.add(KnownPair { words: words.clone(), ids, origin, confidence }, sides[0]);
            } else {
                for &SpelledPair { words, is_seed } in spellings.standing(&ids) {
                    let origin = if is_seed { PairOrigin::Seed } else { PairOrigin::Review };
                    let (words, ids) = (words.clone(), ids.clone());
                    known.add(KnownPair { words, ids, origin, confidence: Some(1.0) }, sides[0]);
                }
            }
        }
        // A reviewer has seen the seeds' result, so their word comes first.
        known
            .entries
            .iter_mut()
            .for_each(|pairs| pairs.arrange_by_key(|pair| [1, 0, 2][pair.origin as usize]));
        conflicts.into_list().iter().for_each(|conflict| progress.warn(&conflict.to_string()));
        known
    }

    fn add(&mut self, pair: KnownPair, source: &Headwords) {
        let place = *self.places.entry(source.lemma(&pair.ids[0])).or_insert(self.entries.len());
        self.entries.resize_with(self.entries.len().max(place + 1), Vec::new);
        self.entries[place].push(pair);
    }

    /// The pairs of every source lemma. A pair that is annotated in two ways is there twice.
    pub fn entries(&self) -> &[Vec<KnownPair>] {
        &self.entries
    }

    pub fn of(&self, lemma: &WordId) -> &[KnownPair] {
        self.places.get(lemma).map_or(&[], |&place| &self.entries[place])
    }

    /// Whether a person has given or accepted a translation of this lemma.
    pub fn is_settled(&self, lemma: &WordId) -> bool {
        self.of(lemma).first().is_some_and(|pair| pair.origin != PairOrigin::Induced)
    }

    pub fn is_reviewed(&self, lemma: &WordId) -> bool {
        self.reviewed.contains(lemma)
    }

    pub fn is_dropped(&self, word: &WordId) -> bool {
        self.dropped.contains(word)
    }

    pub fn is_rejected(&self, source: &WordId, target: &WordId) -> bool {
        self.rejected.get(source).is_some_and(|targets| targets.contains(target))
    }

    /// The most rejections that any one word has.
    pub fn most_rejections(&self) -> usize {
        self.rejected.values().map(HashSet::len).max().unwrap_or(0)
    }

    /// The rejected pairs that have vectors, in order of row. A dropped word may be translated well.
    pub fn rejected_rows(&self) -> Vec<RowPair> {
        let pairs = self
            .rejected
            .iter()
            .filter(|(source, _)| !self.dropped.contains(*source))
            .flat_map(|(x, all)| all.iter().filter_map(|y| x.row().zip(y.row())));
        let mut rows: Vec<RowPair> = pairs.collect();
        rows.arrange();
        rows
    }
}

fn place(verdict: &Verdict) -> Option<(&Path, u64)> {
    verdict.source.as_ref().map(|row| (&*row.path, row.line))
}

fn shown(verdict: &Verdict) -> String {
    let answer = if verdict.accepted { "yes" } else { "no" };
    let place = place(verdict).map(|(path, line)| format!(" at {}:{line}", path.display()));
    format!("{answer} to {}{}", quoted(&verdict.words.join(" ")), place.unwrap_or_default())
}
