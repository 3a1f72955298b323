//! Making the entries of words, with everything that people have said about them.

use std::ops::Range;
use std::sync::Arc;

use lexmap_core::error::Result;
use lexmap_core::progress::{Muted, Progress};
use lexmap_core::sorting::Arrange;
use lexmap_dictionary::{EarlierVerdict, ReviewSheet};
use lexmap_learn::glossary::{Glossary, Known};
use lexmap_learn::rerank::Reranker;
use lexmap_learn::space::{Headwords, Side};
use lexmap_learn::training::calibration_failure;
use lexmap_search::{Candidate, Hit, Index};
use rayon::prelude::*;

use crate::editor::{Editor, Ranked, WordEntry};
use crate::grammar::mismatch_factor;
use crate::rank::{keep_rankings, rank, save_rankings};
use crate::run::SavedRun;
use crate::sample::{Judged, Sample, recalibration};
use crate::verdicts::{said_in, samples_in};
use lexmap_model::ModelSide;

/// An editor, and the verdicts that can measure what it produces.
pub(crate) struct ReviewedEditor {
    pub editor: Editor,
    /// What the model itself was trained on.
    pub trained: Arc<Known>,
    pub judged: Vec<Judged>,
    /// The rows that could have been drawn for review.
    pub reach: Range<f64>,
    /// The verdicts of the random samples, for a book to carry.
    pub sampled: Vec<EarlierVerdict>,
}

/// An editor that knows no glossary and allows every word.
pub(crate) fn plain_editor(
    run: &mut SavedRun,
    from: Side,
    reranker: Option<Arc<Reranker>>,
    progress: &dyn Progress,
) -> Result<Editor> {
    let spaces = run.languages.mapped(from, progress)?;
    if let Some(warning) = reranker.as_ref().and_then(|reranker| calibration_failure(reranker)) {
        progress.warn(&warning);
    }

    let sides = [(from, &spaces[0]), (from.other(), &spaces[1])].map(|(side, space)| {
        let ModelSide { lemmas, lexemes, .. } = run.languages.saved(side);
        Headwords::new(space.vocabulary.clone(), run.languages.matching, lemmas)
            .with_grammar(lexemes)
            .with_rows(run.glossary.rows[side as usize].clone())
    });
    let (known, filter): (Arc<Known>, _) = Default::default();
    let mismatch = mismatch_factor(&sides, &known);
    Ok(Editor {
        from,
        sides: sides.into(),
        spaces,
        known,
        filter,
        reranker,
        recalibration: None,
        mismatch,
        is_text_only: run.languages.sides.iter().all(|side| !side.saved.file.exists()),
    })
}

/// Tells the editor of the seeds and the verdicts, and recalibrates it on the new ones. A book
/// also has the pairs that were held out of the seeds' file.
pub(crate) fn reviewed(
    run: &mut SavedRun,
    mut editor: Editor,
    is_book: bool,
    progress: &dyn Progress,
) -> Result<ReviewedEditor> {
    let (sides, forward) = (editor.sides.clone(), editor.from == Side::Source);
    let mut glossary = run.glossary.clone();
    let mut vocabularies = sides.each_ref().map(|side| &*side.vocabulary);
    vocabularies.rotate_left(usize::from(!forward));
    let names = run.languages.names(Side::Target);
    let is_reversed =
        |sheet: &ReviewSheet| names[0] != names[1] && sheet.languages.as_ref() == Some(&names);
    let sheets =
        |reversed: bool| run.reviews.iter().filter(move |sheet| is_reversed(sheet) == reversed);
    sheets(false)
        .try_for_each(|sheet| sheet.check_direction(vocabularies, run.languages.matching))?;
    let mut said = said_in(sheets(forward)).reversed();
    let own = said_in(sheets(!forward));
    if let Some(seeds) = run.rerankers.seeds.as_ref().filter(|_| glossary.seeds.is_empty()) {
        let only_rows = seeds.given().len() > glossary.verdicts.len();
        glossary.seeds =
            Glossary::of_rows(if only_rows { seeds.given() } else { &[] }, vocabularies).seeds;
    }
    if is_book {
        glossary.seeds.append(&mut glossary.held_out);
    }
    if !forward {
        glossary = glossary.reversed();
    }
    let known = |glossary: &Glossary| Arc::new(Known::new(glossary, sides.each_ref(), progress));
    editor.known = known(&glossary);
    let trained = editor.known.clone();
    editor.mismatch = mismatch_factor(&sides, &trained);
    // A sheet is a sample of one direction's proposals, and says nothing of the other's.
    let carried = samples_in(sheets(!forward));
    let sample = Sample::new(&own.verdicts, &carried, &editor, progress);
    let words = sample.words();
    if !words.is_empty() {
        keep_rankings(run, editor.from, editor.reranker.is_some(), progress)?;
    }
    let first = entries(run, &editor, &words, 1, &Muted(progress))?;
    save_rankings(run, progress);
    let mut judged = sample.judge(first, &editor, progress);
    editor.recalibration = recalibration(&judged)?;
    for Judged { word, entry, .. } in &mut judged {
        let mut proposals = std::mem::take(&mut entry.proposals);
        editor.recalibrate(word, entry, &mut proposals);
        entry.proposals = proposals;
    }
    let (reach, sampled) = (sample.reach(), sample.verdicts);
    said.extend(own);
    if !said.verdicts.is_empty() || !said.notes.is_empty() || !said.sheets.is_empty() {
        glossary.extend(said);
        editor.known = known(&glossary);
    }
    Ok(ReviewedEditor { editor, trained, judged, reach, sampled })
}

/// Each word's entry, with up to `k` translations.
pub(crate) fn entries(
    run: &mut SavedRun,
    editor: &Editor,
    words: &[&str],
    k: usize,
    progress: &dyn Progress,
) -> Result<Vec<WordEntry>> {
    let forms: Vec<Vec<&str>> = words.iter().map(|word| editor.forms(word)).collect();
    let reranker = editor.reranker.clone();
    let mut ranked = rank(run, editor.from, &forms.concat(), editor.depth(k), reranker, progress)?;
    add_allowed_targets(editor, &mut ranked, k, progress)?;
    let mut ranked = ranked.into_iter();
    let of_word = |forms: &Vec<&str>| ranked.by_ref().take(forms.len()).flatten().collect();
    let ranked: Vec<Vec<Ranked>> = forms.iter().map(of_word).collect();
    Ok(words.par_iter().zip(ranked).map(|(word, forms)| editor.entry(word, &forms, k)).collect())
}

/// A short list of allowed translations may have none among a word's best, so the nearest of
/// them follow those, no surer than the last.
fn add_allowed_targets(
    editor: &Editor,
    ranked: &mut [Option<Ranked>],
    k: usize,
    progress: &dyn Progress,
) -> Result<()> {
    let Some(allowed) = &editor.filter.targets else { return Ok(()) };
    let mut rows: Vec<u32> =
        allowed.iter().flat_map(|lemma| editor.sides[1].forms(lemma)).collect();
    rows.arrange();
    let is_allowed = |found: &&Candidate| rows.binary_search(&found.row).is_ok();
    let is_short = |form: &&mut Ranked| {
        form.row.is_some() && form.ranking.candidates.iter().filter(is_allowed).count() < k
    };
    let short: Vec<&mut Ranked> = ranked.iter_mut().flatten().filter(is_short).collect();
    if short.is_empty() || rows.is_empty() {
        return Ok(());
    }
    let queries: Vec<u32> = short.iter().filter_map(|form| form.row).collect();
    let [source, target] = editor.spaces.each_ref().map(|space| &space.vectors);
    let nearest =
        Index::cosine(target.gather(&rows)).search(source.gather(&queries).view(), k, progress)?;
    for (form, hits) in short.into_iter().zip(nearest) {
        let candidates = &mut form.ranking.candidates;
        let least = candidates.iter().filter_map(|found| found.confidence).reduce(f32::min);
        for Hit { row, score, .. } in hits {
            let row = rows[row as usize];
            if candidates.iter().all(|found| found.row != row) {
                candidates.push(Candidate {
                    row,
                    cosine: score.clamp(-1.0, 1.0),
                    score,
                    confidence: least,
                });
            }
        }
    }
    Ok(())
}
