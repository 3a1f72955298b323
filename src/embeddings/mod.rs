//! Word vectors, and the files they come in.

mod binary;
mod checks;
mod describe;
mod fasttext;
mod fifu;
mod floret;
mod folding;
mod format;
mod list_columns;
mod npy;
mod options;
mod order;
mod read;
mod rows;
mod side_list;
mod sink;
mod spelling;
mod subwords;
mod suggestions;
mod table;
#[cfg(test)]
mod tests;
mod text;
mod vocabulary;
mod word2vec;
mod word_list;
mod write;

pub(crate) use folding::fold;
pub use format::Format;
pub use options::ReadOptions;
pub(crate) use order::{is_alphabetical, warn_if_alphabetical};
pub(crate) use side_list::files_read;
pub(crate) use subwords::Subwords;
pub use table::Embeddings;
pub(crate) use vocabulary::{Match, Vocabulary};
pub(crate) use write::WriteOptions;
