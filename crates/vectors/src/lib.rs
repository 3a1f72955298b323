//! Word vectors, and the files they come in.

mod batch;
mod checks;
mod describe;
mod embeddings;
mod format;
mod formats;
mod id_names;
mod list_output;
mod npy_header;
mod options;
mod read;
mod row_writer;
mod rows;
mod sink;
mod spelling;
mod stream;
mod subwords;
#[cfg(test)]
mod tests;
mod tokens;
mod word_list;
mod write;

pub use batch::Batch;
pub use embeddings::Embeddings;
pub use format::Format;
pub use id_names::UNNAMED_INDEX;
pub use options::{Naming, ReadOptions};
pub use stream::Stream;
pub use subwords::Subwords;
pub use word_list::{files_read, word_list_of};
pub use write::{WriteOptions, vector_output};
