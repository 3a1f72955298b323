//! The vector formats, and telling them apart.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use lexmap_core::error::{Error, Result};
use lexmap_io::input::Compression;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The format of a vector file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Format {
    /// A word and its numbers on each line, as word2vec and fastText's `.vec` have it. The header
    /// line is optional. Also a table from pandas, R or a spreadsheet, and a matrix with a word list.
    #[default]
    Text,
    /// Text with no header line, so that a first line of two whole numbers is a word's row.
    Glove,
    /// word2vec's binary format.
    Word2vecBinary,
    /// A fastText `.bin` model. Read only.
    Fasttext,
    /// A floret table of n-gram vectors. Read only.
    Floret,
    /// finalfusion's `.fifu`.
    Finalfusion,
    /// A NumPy matrix, with its words in a second file.
    Npy,
    /// A matrix in a safetensors file, with its words in a second file. Read only.
    Safetensors,
    /// A Parquet table with a column of lists, or a folder of such shards.
    Parquet,
}

impl Format {
    const ALL: [Self; 9] = [
        Self::Text,
        Self::Glove,
        Self::Word2vecBinary,
        Self::Fasttext,
        Self::Floret,
        Self::Finalfusion,
        Self::Npy,
        Self::Safetensors,
        Self::Parquet,
    ];

    fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Glove => "glove",
            Self::Word2vecBinary => "word2vec_binary",
            Self::Fasttext => "fasttext",
            Self::Floret => "floret",
            Self::Finalfusion => "finalfusion",
            Self::Npy => "npy",
            Self::Safetensors => "safetensors",
            Self::Parquet => "parquet",
        }
    }

    /// The format that an output's name asks for, looking past a compression's extension.
    pub fn for_output(path: &Path) -> Result<Self> {
        let plain = match Compression::from_path(path) {
            Some(_) => path.with_extension(""),
            None => path.to_owned(),
        };
        let extension = plain.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        match extension.as_str() {
            "" | "vec" | "txt" | "emb" => Ok(Self::Text),
            "bin" => Ok(Self::Word2vecBinary),
            "fifu" => Ok(Self::Finalfusion),
            "npy" => Ok(Self::Npy),
            "parquet" => Ok(Self::Parquet),
            _ => Err(Error::in_file(
                path,
                "cannot tell a vector format from this name; end it in .vec, .txt, .bin, .fifu, \
                 .npy or .parquet, and then .gz, .bz2, .xz or .zst to compress it",
            )),
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let plain = name.trim().to_lowercase().replace('-', "_");
        serde_json::from_value(plain.into()).map_err(|_| {
            let names = Self::ALL.map(Self::name).join(", ");
            Error::invalid(format!("unknown vector format `{name}`; use one of {names}"))
        })
    }
}
