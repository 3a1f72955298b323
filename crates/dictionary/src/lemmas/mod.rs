//! What a table of lemmas says: which lemma each form has, and the lemmas' grammar.

mod columns;
mod wiktionary;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::Path;

use hashbrown::{HashMap, HashSet};
use lexmap_core::error::{Error, Result};
use lexmap_core::grammar::{Lexeme, PartOfSpeech, gender};
use lexmap_core::origin::{Origin, Repairs};
use lexmap_core::progress::Progress;
use lexmap_core::sorting::Arrange;
use lexmap_core::vocabulary::{Match, Vocabulary, fold};
use lexmap_io::input::Input;

use crate::table::file::TableFile;
use crate::table::options::TableOptions;

/// A treebank has slips, so an analysis of a form counts only if no other is this many times as common.
const FAR_COMMONER: u32 = 7;

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Analysis {
    form: String,
    lemma: String,
    pos: Option<PartOfSpeech>,
    gender: Option<char>,
}

impl Analysis {
    fn new<'a>(form: &str, lemma: &str, tags: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut pos, mut found) = (None, None);
        for tag in tags {
            // After a part of speech, `n` is a gender.
            found = found.or_else(|| gender(tag)).or((pos.is_some() && tag == "n").then_some('n'));
            pos = pos.or_else(|| PartOfSpeech::of(tag));
        }
        // Other words only agree in gender.
        let gender = found.filter(|_| pos.is_none_or(|pos| pos == PartOfSpeech::Noun));
        Self { form: form.to_owned(), lemma: lemma.to_owned(), pos, gender }
    }
}

/// How often a file gives each analysis.
#[derive(Default)]
struct Counted(HashMap<Analysis, u32>);

impl Counted {
    fn add(&mut self, analysis: Analysis) {
        *self.0.entry(analysis).or_default() += 1;
    }

    fn drop_slips(&mut self) {
        let key = |own: &Analysis| (fold(&own.form), own.lemma.clone(), own.pos);
        let (mut totals, mut most) = (HashMap::<_, u32>::new(), HashMap::<String, u32>::new());
        for (analysis, count) in &self.0 {
            let total = totals.entry(key(analysis)).or_default();
            *total += count;
            let best = most.entry(fold(&analysis.form)).or_default();
            *best = (*best).max(*total);
        }
        self.0.retain(|analysis, _| {
            FAR_COMMONER * totals[&key(analysis)] > most[&fold(&analysis.form)]
        });
    }
}

pub struct LemmaTable {
    analyses: Counted,
    pub origin: Origin,
}

impl LemmaTable {
    /// `name` is that of the language, for a file that has several.
    pub fn read(path: &Path, name: &str, progress: &dyn Progress) -> Result<Self> {
        let (mut input, mut repairs, mut analyses) =
            (Input::open(path)?, Repairs::default(), Counted::default());
        let origin = if crate::formats::wiktionary::recognizes(&mut input)? {
            wiktionary::read(&mut input, name, &mut analyses, progress)?;
            input.finish("wiktionary", repairs)?
        } else {
            let (options, mut advice) =
                (TableOptions { header: Some(false), ..TableOptions::default() }, Vec::new());
            let file = TableFile::read(input, &options, &mut repairs)?;
            let format = if let Some(text) = file.text().filter(|text| columns::is_conllu(text)) {
                columns::read_conllu(text, &mut analyses);
                analyses.drop_slips();
                "conllu"
            } else {
                let mut table = file.table(&options, &mut advice)?;
                columns::read(&mut table, file.path(), &mut repairs)?
                    .into_iter()
                    .for_each(|row| analyses.add(row));
                table.format()
            };
            file.finish(format, repairs, &advice, progress)?
        };
        if analyses.0.is_empty() {
            let message = "no lemmas of this language were found; put a form, a tab and its lemma on each \
                           line, or give UniMorph, CoNLL-U or Wiktionary's JSON Lines";
            return Err(Error::in_file(path, message));
        }
        Ok(Self { analyses, origin })
    }

    /// The lemma of each row that is an inflected form, in order of row.
    ///
    /// A form that is also a lemma stays itself, as `saw` does. Of several others, the most frequent wins.
    pub fn of_rows(&self, vocabulary: &Vocabulary, matching: Match) -> Vec<(u32, String)> {
        // Only case may differ, since an accent can make another word of a form.
        let find = |word: &str| {
            vocabulary.find(word, matching).filter(|&row| fold(vocabulary.word(row)) == fold(word))
        };
        let all = || self.analyses.0.keys().map(|own| (own.form.as_str(), own.lemma.as_str()));
        let lemmas: HashSet<&str> = all().map(|pair| pair.1).collect();
        let mut best = BTreeMap::<u32, ((bool, u32), &str)>::new();
        for (form, lemma) in lemmas.iter().map(|&lemma| (lemma, lemma)).chain(all()) {
            let Some(row) = find(form) else { continue };
            let place =
                find(lemma).map_or(u32::MAX, |other| if other == row { 0 } else { other + 1 });
            // In vectors without capitals, `paris` stands for the name as well.
            let is_exact = vocabulary.word(row) == form || (place == 0 && form == lemma);
            let offer = ((!is_exact, place), lemma);
            best.entry(row).and_modify(|kept| *kept = offer.min(*kept)).or_insert(offer);
        }
        let inflected = best.into_iter().filter(|(_, ((_, place), _))| *place > 0);
        inflected.map(|(row, (_, lemma))| (row, lemma.to_owned())).collect()
    }

    /// The ways to read each lemma that `is_wanted`, the commonest first. A lemma is left out if the
    /// table gives it neither grammar nor capitals.
    pub fn lexemes(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Lexeme> {
        let mut counts =
            BTreeMap::<(&str, Option<PartOfSpeech>), BTreeMap<Option<char>, u32>>::new();
        for (Analysis { lemma, pos, gender, .. }, count) in &self.analyses.0 {
            *counts.entry((lemma, *pos)).or_default().entry(*gender).or_default() += count;
        }
        let tagged: HashSet<&str> =
            counts.keys().filter(|key| key.1.is_some()).map(|key| key.0).collect();
        let capitalized: HashSet<String> = counts
            .keys()
            .filter(|key| key.0.contains(char::is_uppercase))
            .map(|key| fold(key.0))
            .collect();
        let mut found = Vec::new();
        for ((lemma, pos), genders) in counts.into_iter().filter(|((lemma, _), _)| is_wanted(lemma))
        {
            let gender = genders
                .iter()
                .filter_map(|(gender, count)| Some((count, (*gender)?)))
                .max()
                .map(|most| most.1);
            if pos.is_some()
                || (!tagged.contains(lemma)
                    && (gender.is_some() || capitalized.contains(&fold(lemma))))
            {
                // Of two that are as common, the one without capitals comes first.
                let claim = (genders.values().sum::<u32>(), !lemma.contains(char::is_uppercase));
                found.push((Reverse(claim), Lexeme { lemma: lemma.to_owned(), pos, gender }));
            }
        }
        found.arrange_by_key(|found| found.0);
        found.into_iter().map(|found| found.1).collect()
    }
}
