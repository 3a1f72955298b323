//! Taking any vectors into the shared space. Only the model is needed.

use std::path::Path;

use ndarray::{Array2, ArrayView2};

use super::{Run, Side};
use crate::embeddings::{Embeddings, ReadOptions, WriteOptions};
use crate::error::{Error, Result, ensure};
use crate::progress::Progress;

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
        let finite = vectors.iter().all(|value| value.is_finite());
        ensure!(finite, "the vectors hold a NaN or an infinity; remove those rows");
        self.map(vectors.as_standard_layout().into_owned(), side, false)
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
        ensure!(
            !keep_target || self.language(Side::Target).saved.projection.is_identity(),
            "this run's map moves the target space too, so --keep-target cannot leave it as it \
             is; set `keep_target: true` in the config and run it again"
        );

        self.check_output(output, [input])?;

        let mut space = Embeddings::read(input, &options.read, progress)?;
        let fits = self.check_dimension(space.vectors.ncols(), side);
        fits.map_err(|message| Error::in_file(input, message))?;
        let is_file_of = |side| self.language(side).saved.hash == space.origin.hash;
        if is_file_of(side.other()) && !is_file_of(side) {
            let other = side.other().name();
            progress.warn(&format!(
                "{} holds the run's {other} vectors, but is mapped as the {}; add --side {other}",
                input.display(),
                side.name()
            ));
        }
        if !(keep_target && side == Side::Target) {
            let raw = std::mem::take(&mut space.vectors).into_owned();
            space.vectors = self.map(raw, side, keep_target)?.into();
        }
        space.write_with(output, &options.write, progress)?;
        Ok(space.vectors.dim())
    }

    fn map(&self, raw: Array2<f32>, side: Side, keep_target: bool) -> Result<Array2<f32>> {
        let zeros: Vec<bool> = raw.outer_iter().map(|row| row.iter().all(|&x| x == 0.0)).collect();
        let mut mapped = self.language(side).saved.to_shared(raw)?;
        if keep_target {
            self.language(Side::Target).saved.normalizer.undo(&mut mapped);
        }
        for (mut row, _) in mapped.outer_iter_mut().zip(zeros).filter(|&(_, zero)| zero) {
            row.fill(0.0);
        }
        if mapped.iter().all(|value| value.is_finite()) {
            return Ok(mapped);
        }
        let message = "mapping these vectors overflows; scale them as the run's own were scaled";
        Err(Error::Numerical(message.into()))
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
