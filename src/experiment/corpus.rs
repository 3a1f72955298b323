//! Reads and aligns the translated text of a plan, and joins its words to those of the vector files.

use std::collections::BTreeMap;
use std::sync::Arc;

use lexmap_align::{AlignedText, ParallelText, Sentences, TextWord};
use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::origin::Origin;
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::{Match, Vocabulary, fold};
use lexmap_evaluation::TextSummary;
use lexmap_learn::text::{RowLink, TextLinks, TextRows, fill_in};

use lexmap_vectors::Embeddings;

use super::spaces::Prepared;
use crate::config::{Plan, SpacePlan};

/// A word that is this common in its vector file takes capitals only if the text shows them twice.
const COMMON_ROWS: u32 = 20_000;

pub(super) struct AlignedCorpus {
    aligned: AlignedText,
    pub sentences: Arc<Sentences>,
    pub summary: TextSummary,
    /// What the files call the two languages.
    pub names: Option<[String; 2]>,
}

impl AlignedCorpus {
    pub fn read(
        plan: &Plan,
        origins: &mut BTreeMap<String, Origin>,
        progress: &dyn Progress,
    ) -> Result<Option<Self>> {
        let Some(corpus) = &plan.corpus else { return Ok(None) };
        let mut names = [&plan.source, &plan.target].map(SpacePlan::label);
        names.rotate_left(usize::from(plan.reverse));
        let mut text = ParallelText::default();
        for (number, files) in corpus.texts().enumerate() {
            let key = if corpus.texts().count() > 1 {
                format!("corpus.{number}")
            } else {
                "corpus".into()
            };
            if let Some(paths) = files.sides() {
                let keys = ["source", "target"].map(|side| format!("{key}.{side}"));
                origins.extend(keys.into_iter().zip(text.read_lines(paths, progress)?));
            } else if let Some(path) = &files.path {
                origins.insert(
                    key,
                    text.read_file(path, names.each_ref().map(String::as_str), progress)?,
                );
            }
        }
        text.languages = text.languages.take().or_else(|| corpus.names());
        if plan.reverse {
            text.reverse();
        }
        let aligned = text.align(corpus.phrases, progress)?;
        let tokens = aligned
            .words
            .each_ref()
            .map(|words| words.iter().map(|word| word.count as usize).sum());
        let summary = TextSummary {
            segments: text.len(),
            tokens,
            words: aligned.words.each_ref().map(Vec::len),
        };
        Ok(Some(Self {
            sentences: Sentences::of(&text, &aligned).into(),
            aligned,
            summary,
            names: text.languages,
        }))
    }

    /// Gives every word of the text a row and a vector, after those of its side's file.
    fn join(
        &self,
        files: [Option<Prepared>; 2],
        plan: &Plan,
    ) -> Result<([Prepared; 2], TextLinks)> {
        let (plans, words) = ([&plan.source, &plan.target], &self.aligned.words);
        let file = |side: usize| files[side].as_ref().map(|prepared| &prepared.space);
        let known = |side: usize| file(side).map(|space| &*space.vocabulary);
        let [(mut source, source_rows), (mut target, target_rows)] = [0, 1]
            .map(|side| place(&words[side], known(side), plans[side], plan.dictionary.matching));
        let (rows, vocabularies) = (
            [source_rows, target_rows],
            [source.vocabulary(known(0)), target.vocabulary(known(1))],
        );
        let counts = [0, 1].map(|side| {
            let mut counts = vec![0; vocabularies[side].len()];
            rows[side]
                .iter()
                .zip(&words[side])
                .for_each(|(&row, word)| counts[row as usize] = word.count);
            counts
        });
        let links = self.aligned.links.iter().filter_map(|link| {
            let [x, y] = [0, 1].map(|side| rows[side].get(link.words[side] as usize).copied());
            Some(RowLink { rows: [x?, y?], agreed: link.agreed, either: link.either })
        });
        let links: Vec<RowLink> = links.collect();
        ensure!(
            !links.is_empty(),
            "`corpus` has no words that could be linked; check that its files hold sentences"
        );
        let text = TextLinks::new(
            links,
            counts,
            vocabularies.each_ref(),
            files.iter().any(Option::is_none),
        );

        let given = [0, 1].map(|side| file(side).map(|space| space.vectors.view()));
        let added = fill_in(&text, given, vocabularies.each_ref().map(Vocabulary::len));
        source.set_vectors(added[0].view());
        target.set_vectors(added[1].view());
        let [source_file, target_file] = files;
        Ok((
            [Prepared::with_text(source_file, source), Prepared::with_text(target_file, target)],
            text,
        ))
    }
}

/// The two spaces of a plan, and the links between them if it has a text.
pub(super) fn prepare(
    [source, target]: [Option<Embeddings>; 2],
    corpus: Option<&AlignedCorpus>,
    plan: &Plan,
) -> Result<([Prepared; 2], Option<TextLinks>)> {
    let prepare = |raw: Option<Embeddings>, side: &SpacePlan| {
        raw.map(|raw| Prepared::new(raw, &side.path, plan.steps(side))).transpose()
    };
    match ([prepare(source, &plan.source)?, prepare(target, &plan.target)?], corpus) {
        (files, Some(corpus)) => corpus.join(files, plan).map(|(sides, text)| (sides, Some(text))),
        ([Some(source), Some(target)], None) => Ok(([source, target], None)),
        _ => Err(Error::invalid("give `source` and `target`, or a `corpus`")),
    }
}

/// The rows that a side gains, still without vectors, and the row of each of the `words` that is kept.
fn place(
    words: &[TextWord],
    file: Option<&Vocabulary>,
    plan: &SpacePlan,
    matching: Match,
) -> (TextRows, Vec<u32>) {
    let (mut added, mut rows) = (TextRows::default(), Vec::new());
    let kept = plan.max_words.filter(|_| file.is_none()).unwrap_or(usize::MAX);
    for TextWord { spelling, count } in words.iter().take(kept) {
        let spelling = if plan.lowercase { spelling.to_lowercase() } else { spelling.clone() };
        let found = file
            .and_then(|file| file.find(&spelling, Match::Lenient).map(|row| (row, file.word(row))));
        match found.filter(|(_, word)| fold(word) == fold(&spelling)) {
            Some((row, word)) => {
                let gains_capitals = word != spelling && word == spelling.to_lowercase();
                if gains_capitals
                    && matching == Match::Lenient
                    && (*count > 1 || row >= COMMON_ROWS)
                {
                    added.respelled.push((row, spelling));
                }
                rows.push(row);
            }
            None => {
                rows.push((file.map_or(0, Vocabulary::len) + added.words.len()) as u32);
                added.words.push(spelling);
            }
        }
    }
    (added, rows)
}
