//! Takes the rows of one vector file to another, a few megabytes at a time.

use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::{iter, panic, thread};

use lexmap_core::error::{Error, Result, ensure};
use lexmap_core::progress::Progress;
use lexmap_io::input::{Input, refuse_versioned, shards};
use lexmap_io::output::Output;
use rayon::ThreadPoolBuilder;

use crate::batch::{Batch, Outlet};
use crate::formats::parquet;
use crate::write::write_batches;
use crate::{Embeddings, Format, ReadOptions, WriteOptions};

pub struct Stream<'a> {
    pub input: &'a Path,
    pub read: &'a ReadOptions,
    pub output: &'a Output,
    pub write: &'a WriteOptions,
    /// The dimension that the vectors get, if they are mapped. A table without rows cannot show it.
    pub dimension: Option<usize>,
}

impl Stream<'_> {
    /// Writes what `map` makes of each batch. The next batch is read meanwhile. Gives the number of
    /// rows that were written, and their dimension.
    pub fn run(
        &self,
        map: &mut dyn FnMut(Batch) -> Result<Batch>,
        progress: &dyn Progress,
    ) -> Result<(usize, usize)> {
        let format = self.write.format_for(self.output.path())?;
        if self.read.every_row
            && format == Format::Parquet
            && let Some(paths) = self.tables()?
        {
            ensure!(
                self.read.max_words.is_none(),
                "a table's other columns are copied whole, so --max-words cannot cut it; leave \
                 that out, or write another format"
            );
            return parquet::rewrite(
                &paths,
                (self.input, self.read),
                (self.output, self.dimension),
                map,
                progress,
            );
        }

        let (sender, receiver) = mpsc::sync_channel(1);
        let options = ReadOptions {
            // A finalfusion file cannot have a word twice.
            every_row: self.read.every_row && format != Format::Finalfusion,
            outlet: Some(Outlet(Arc::new(sender))),
            ..self.read.clone()
        };
        // The reader's threads wait for the writer, so they must not be those that it works on.
        let pool = ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
        let pool =
            pool.map_err(|error| Error::invalid(format!("cannot start threads: {error}")))?;
        let input = self.input;
        thread::scope(|scope| {
            let read = move || pool.install(move || Embeddings::read(input, &options, progress));
            let mut reader = Some(scope.spawn(read));
            // The reader's verdict comes last, so that a fault anywhere leaves no output.
            let verdict = iter::from_fn(|| {
                let read =
                    reader.take()?.join().unwrap_or_else(|cause| panic::resume_unwind(cause));
                read.err().map(Err)
            });
            let mut batches = receiver.into_iter().map(map).chain(verdict);
            write_batches(&mut batches, self.output, self.write, progress)
        })
    }

    /// The input's files, if they are Parquet tables that can be read where they are.
    fn tables(&self) -> Result<Option<Vec<PathBuf>>> {
        if self.input.is_file() {
            let mut input = Input::open(self.input)?;
            let is_table = input.size().is_some() && Format::detect(&mut input)? == Format::Parquet;
            return Ok(is_table.then(|| vec![self.input.to_owned()]));
        }
        refuse_versioned(self.input)?;
        Ok(Some(shards(self.input)).filter(|shards| !shards.is_empty()))
    }
}
