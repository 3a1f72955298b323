//! A reader for each format.

pub(crate) mod binary;
pub(crate) mod fasttext;
pub(crate) mod fifu;
pub(crate) mod floret;
pub(crate) mod lists;
pub(crate) mod matrix;
pub(crate) mod npy;
pub(crate) mod parquet;
pub(crate) mod tensors;
pub(crate) mod text;
pub(crate) mod word2vec;
