//! Word vectors, and the files they come in.

mod batch;
mod binary;
mod checks;
mod describe;
mod fasttext;
mod fifu;
mod floret;
mod folding;
mod format;
mod list_columns;
mod long_list;
mod matrix;
mod npy;
mod options;
mod order;
mod parquet;
mod read;
mod row_writer;
mod rows;
mod side_list;
mod sink;
mod spelling;
mod stream;
mod subwords;
mod suggestions;
mod table;
mod tensors;
#[cfg(test)]
mod tests;
mod text;
mod vocabulary;
mod word2vec;
mod word_list;
mod write;

pub(crate) use batch::Batch;
pub(crate) use folding::fold;
pub use format::Format;
pub(crate) use options::Naming;
pub use options::ReadOptions;
pub(crate) use order::{is_alphabetical, warn_if_alphabetical};
pub(crate) use side_list::{files_read, word_list_of};
pub(crate) use stream::Stream;
pub(crate) use subwords::Subwords;
pub use table::Embeddings;
pub(crate) use vocabulary::{Match, Vocabulary};
pub(crate) use write::WriteOptions;
