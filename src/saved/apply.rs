//! Taking any vectors into the shared space. Only the model is needed.

use std::path::Path;

use ndarray::{Array2, ArrayView2};

use super::Run;
use crate::embeddings::{Embeddings, ReadOptions, WriteOptions, files_read};
use crate::error::{Error, Result, ensure};
use crate::progress::Progress;
use crate::space::{Side, Transform};

pub(crate) struct ApplyOptions {
    pub side: Side,
    /// Write in the coordinates of the target's own file.
    pub keep_target: bool,
    pub read: ReadOptions,
    pub write: WriteOptions,
}

impl Run {
    /// Normalises and maps raw vectors of one side, a row each, into the shared space. A row of
    /// zeros stays zero. No vector file is read.
    ///
    /// Fails if the dimension is not that side's, or a number is not finite.
    pub fn transform(&self, vectors: ArrayView2<f32>, side: Side) -> Result<Array2<f32>> {
        self.check_dimension(vectors.ncols(), side).map_err(Error::invalid)?;
        self.language(side).saved.transform.apply(Transform::checked_copy(vectors)?)
    }

    /// Maps a file's vectors and writes them. Gives the number of rows and columns written.
    pub(crate) fn apply(
        &self,
        input: &Path,
        output: &Path,
        options: &ApplyOptions,
        progress: &dyn Progress,
    ) -> Result<(usize, usize)> {
        let ApplyOptions { side, keep_target, .. } = *options;
        let target = &self.language(Side::Target).saved.transform;
        ensure!(
            !keep_target || target.projection.is_identity(),
            "this run's map moves the target space too, so --keep-target cannot leave it as it \
             is; set `keep_target: true` in the config and run it again"
        );
        let output = self.output(Some(output), files_read(input, options.read.words.as_deref()))?;

        let mut space = Embeddings::read(input, &options.read, progress)?;
        let fits = self.check_dimension(space.vectors.ncols(), side);
        fits.map_err(|message| Error::in_file(input, message))?;
        if let Some(doubt) = self.doubt_about(&space, side) {
            progress.warn(&format!("{} {doubt}", input.display()));
        }
        if !(keep_target && side == Side::Target) {
            let raw = std::mem::take(&mut space.vectors).into_owned();
            let transform = &self.language(side).saved.transform;
            let mapped = match keep_target {
                true => transform.apply_into(raw, &target.normalizer)?,
                false => transform.apply(raw)?,
            };
            space.vectors = mapped.into();
        }
        space.write_with(&output, &options.write, progress)?;
        Ok(space.vectors.dim())
    }

    /// Why these vectors may not belong to the space that this side's map was trained on.
    fn doubt_about(&self, space: &Embeddings, side: Side) -> Option<String> {
        let (own, name) = (&self.language(side).saved, side.name());
        if own.hash == space.origin.hash {
            return None;
        }
        if self.language(side.other()).saved.hash == space.origin.hash {
            let other = side.other().name();
            return Some(format!(
                "holds the run's {other} vectors, but is mapped as the {name}; add --side {other}"
            ));
        }
        let fault = match &own.probes {
            Some(probes) if probes.contradict(space, &own.transform.normalizer) => "other vectors",
            None if own.words_hash == space.vocabulary.hash() => "other bytes",
            _ => return None,
        };
        Some(format!(
            "has the run's {name} words, but {fault}; the map is right only for the vectors that \
             it was trained on, so train a run on these unless they are a copy"
        ))
    }

    fn check_dimension(&self, found: usize, side: Side) -> Result<(), String> {
        let [wanted, other] = [side, side.other()].map(|side| self.language(side).saved.dimension);
        if found == wanted {
            return Ok(());
        }
        let remedy = match found == other {
            true => format!("choose the {} side", side.other().name()),
            false => "give vectors of the space that the run was trained on".to_owned(),
        };
        let side = side.name();
        Err(format!("the vectors have {found} dimensions, and the run's {side} {wanted}; {remedy}"))
    }
}
