//! Scores two spaces that were aligned elsewhere, exactly as a run scores its own.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use lexmap_core::error::{Error, Result};
use lexmap_core::origin::Origin;
use lexmap_core::progress::Progress;
use lexmap_core::vocabulary::Vocabulary;
use lexmap_dictionary::{Dictionary, Lookup};
use lexmap_evaluation::{ResultsFile, SpaceSummary};
use lexmap_io::paths::language_of;
use lexmap_learn::space::{Mapped, Queries};
use lexmap_learn::training::Translator;
use lexmap_linalg as linalg;
use lexmap_search::Retrieval;
use lexmap_vectors::{Embeddings, ReadOptions, files_read};
use ndarray::Array2;

use super::digest::{digest, of_space, of_words};
use super::outside::{Scored, Test};
use super::score;
use super::signature::Signature;
use super::spaces::refuse_alphabetical_cut;

type Raw = (Arc<Vocabulary>, Array2<f32>);

pub(crate) struct AlignedFiles {
    pub source: PathBuf,
    pub target: PathBuf,
    pub read: ReadOptions,
    pub retrieval: Retrieval,
}

pub(crate) fn evaluate(
    job: &AlignedFiles,
    test: &Test,
    progress: &dyn Progress,
) -> Result<ResultsFile> {
    job.retrieval.validate()?;
    let files = [&job.source, &job.target].into_iter().flat_map(|path| files_read(path, None));
    test.run(files, progress, |dictionary| scored(job, test, dictionary, progress))
}

fn scored(
    job: &AlignedFiles,
    test: &Test,
    dictionary: &Dictionary,
    progress: &dyn Progress,
) -> Result<Scored> {
    let (retrieval, &Test { matching, seed, .. }) = (job.retrieval, test);
    let (source, source_origin) = read(&job.source, &job.read, progress)?;
    let (target, target_origin) = read(&job.target, &job.read, progress)?;
    let spaces = [&source, &target].map(|space| of_space(&space.0, space.1.view()));
    let [source, target] = within_range([source, target], [&job.source, &job.target])?;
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
    let vocabularies = [&*source.vocabulary, &*target.vocabulary];
    let lookup = Lookup { path: &test.dictionary, vocabularies, matching, may_miss: false };
    let resolved = dictionary.look_up(lookup, progress)?;

    let of_rows = |rows: &[u32]| Ok(Queries::of_mapped(&source, rows));
    let queries = Queries::find(
        &resolved.words(&source.vocabulary),
        &source.vocabulary,
        matching,
        of_rows,
        |_| Ok(None),
    )?;
    let mut translator = Translator::new(retrieval, [source, target], None)?;
    let (scores, words) =
        score::assess(&mut translator, &resolved, &queries, &test.evaluation, seed, progress)?;
    let signature = Signature {
        recipe: format!("aligned+{}", retrieval.name()),
        normalize: "none".into(),
        words: [from.words, to.words],
        matching,
        seed,
        pairs: 0,
        settings: digest(&retrieval),
        data: digest(&(spaces, of_words(&resolved))),
    };
    let record = ResultsFile {
        signature: signature.line(),
        inputs: [("source".into(), source_origin), ("target".into(), target_origin)].into(),
        source: from,
        target: to,
        pairs: [("test".to_owned(), resolved.counts)].into(),
        test: Some(scores),
        data_warnings: resolved.warnings,
        ..ResultsFile::default()
    };
    Ok(Scored { record, words, names: [&job.source, &job.target].map(|path| language_of(path)) })
}

fn read(path: &Path, options: &ReadOptions, progress: &dyn Progress) -> Result<(Raw, Origin)> {
    let embeddings = Embeddings::read(path, options, progress)?;
    refuse_alphabetical_cut(&embeddings, path)?;
    let origin = embeddings.origin.clone();
    let (vocabulary, vectors) = embeddings.without_zero_rows();
    if vocabulary.is_empty() {
        return Err(Error::in_file(path, "every vector is zero; check how the file was written"));
    }
    Ok(((vocabulary, vectors), origin))
}

/// Scales extreme values so that their squares neither vanish nor overflow. Spaces of a similar
/// scale take the same factor, which keeps the distances between them in proportion.
fn within_range(mut spaces: [Raw; 2], paths: [&Path; 2]) -> Result<[Mapped; 2]> {
    let factor = |spaces: &[Raw; 2], side: usize| {
        let factor = linalg::rescaling(spaces[side].1.view());
        factor.map_err(|error| Error::in_file(paths[side], error.to_string()))
    };
    let (own, common) = (factor(&spaces, 0)?, factor(&spaces, 1)?);
    let alike = (1e-6..1e6).contains(&(own.unwrap_or(1.0) / common.unwrap_or(1.0)));
    for (space, factor) in spaces.iter_mut().zip([if alike { common } else { own }, common]) {
        factor.into_iter().for_each(|factor| space.1 *= factor);
    }
    Ok(spaces.map(|(vocabulary, vectors)| Mapped { vocabulary, vectors: vectors.into() }))
}
