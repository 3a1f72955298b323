//! Scores two spaces that were aligned elsewhere, exactly as a run scores its own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::score;
use super::spaces::without_zero_rows;
use crate::dictionary::{Dictionary, TableOptions};
use crate::embeddings::{Embeddings, Match, ReadOptions};
use crate::error::{Error, Result};
use crate::evaluation::{Evaluation, Record, SpaceSummary};
use crate::input::Origin;
use crate::lexicon::{Shared, Translator};
use crate::progress::Progress;
use crate::search::Retrieval;
use crate::store::FORMAT;

pub(crate) struct Aligned {
    pub source: PathBuf,
    pub target: PathBuf,
    pub dictionary: PathBuf,
    pub read: ReadOptions,
    pub matching: Match,
    pub retrieval: Retrieval,
    pub evaluation: Evaluation,
    pub seed: u64,
}

pub(crate) fn evaluate(job: &Aligned, progress: &dyn Progress) -> Result<Record> {
    let Aligned { matching, retrieval, seed, .. } = *job;
    retrieval.validate()?;
    job.evaluation.validate()?;
    let dictionary = Dictionary::read(&job.dictionary, &TableOptions::default(), progress)?;
    let (source, source_origin) = read(&job.source, &job.read, progress)?;
    let (target, target_origin) = read(&job.target, &job.read, progress)?;
    let [from, to] = [&source, &target].map(|space| SpaceSummary {
        words: space.vectors.len(),
        dimension: space.vectors.dimension(),
        ..SpaceSummary::default()
    });
    if from.dimension != to.dimension {
        let message = format!(
            "its vectors have {} dimensions, and the source's {}, so they are not in one space; \
             map both with `lexmap apply` first",
            to.dimension, from.dimension
        );
        return Err(Error::in_file(&job.target, message));
    }
    let (sources, targets) = (&*source.vocabulary, &*target.vocabulary);
    let resolved = dictionary.resolve(sources, targets, matching);
    dictionary.check_order(&resolved, &job.dictionary, [sources, targets], matching)?;
    dictionary.check_losses(&resolved, &job.dictionary, [sources, targets], progress)?;

    let mut translator = Translator::new(retrieval, source, target, None);
    let (scores, _) = score::assess(
        &mut translator,
        &resolved,
        &HashMap::new(),
        &job.evaluation,
        seed,
        progress,
    )?;
    let version = env!("CARGO_PKG_VERSION");
    let signature = format!(
        "recipe:aligned+{}|normalize:none|words:{},{}|match:{matching:?}|seed:{seed}|\
         version:{version}",
        retrieval.name(),
        from.words,
        to.words,
    );
    let inputs = [
        ("source", source_origin),
        ("target", target_origin),
        ("dictionary.test", dictionary.origin),
    ];
    Ok(Record {
        format: FORMAT,
        version: version.into(),
        signature: signature.to_lowercase(),
        inputs: inputs.map(|(key, origin)| (key.to_owned(), origin)).into(),
        source: from,
        target: to,
        pairs: [("test".to_owned(), resolved.counts)].into(),
        test: Some(scores),
        ..Record::default()
    })
}

fn read(path: &Path, options: &ReadOptions, progress: &dyn Progress) -> Result<(Shared, Origin)> {
    let embeddings = Embeddings::read(path, options, progress)?;
    let origin = embeddings.origin.clone();
    let (vocabulary, vectors) = without_zero_rows(embeddings);
    if vocabulary.is_empty() {
        return Err(Error::in_file(path, "every vector is zero; check how the file was written"));
    }
    Ok((Shared { vocabulary, vectors: vectors.into() }, origin))
}
