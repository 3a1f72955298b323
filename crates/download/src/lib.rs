//! Public vectors and dictionaries for two languages. No other module uses the network.

mod connection;
mod content;
mod first_words;
mod partial;
mod proxy;
mod transfer;

use std::fs;
use std::path::{Path, PathBuf};

pub use transfer::Client;

use lexmap_core::error::{Error, Result};
use lexmap_io::output::Output;

use content::Expected;

pub const VECTORS_URL: &str = "https://dl.fbaipublicfiles.com/fasttext";
pub const DICTIONARIES_URL: &str = "https://dl.fbaipublicfiles.com/arrival/dictionaries";
pub const LICENCES: &str = "\
The MUSE dictionaries are licensed CC BY-NC 4.0: non-commercial use only.
The fastText vectors are licensed CC BY-SA 3.0.";
/// The size of vocabulary that the field's benchmarks search.
pub const USUAL_WORDS: usize = 200_000;

/// One of fastText's collections of vectors.
#[derive(Clone, Copy, PartialEq)]
pub enum Corpus {
    Wiki,
    Crawl,
    Aligned,
}

impl Corpus {
    fn name(self) -> &'static str {
        match self {
            Self::Wiki => "wiki",
            Self::Crawl => "crawl",
            Self::Aligned => "aligned",
        }
    }

    fn file(self, language: &str) -> String {
        match self {
            Self::Wiki => format!("wiki.{language}.vec"),
            Self::Crawl => format!("cc.{language}.300.vec.gz"),
            Self::Aligned => format!("wiki.{language}.align.vec"),
        }
    }
}

pub struct Download {
    pub languages: [String; 2],
    pub corpus: Corpus,
    pub folder: PathBuf,
    pub vectors_url: String,
    pub dictionaries_url: String,
    /// `None` keeps whole files.
    pub max_words: Option<usize>,
}

impl Download {
    /// Fetches whatever is missing, and gives the path of the config.
    pub fn run(&self, client: &Client) -> Result<PathBuf> {
        fs::create_dir_all(&self.folder).map_err(Error::writing(&self.folder))?;
        let pair = self.languages.join("-");
        let mut dictionaries = Vec::new();
        for (part, span) in [("train", "0-5000"), ("test", "5000-6500")] {
            let file = format!("{pair}.{span}.txt");
            let url = format!("{}/{file}", self.dictionaries_url);
            if client.fetch(&url, &self.folder.join(&file), Expected::Pairs)? {
                dictionaries.push((part, file));
            }
        }

        let files = self.languages.each_ref().map(|language| self.corpus.file(language));
        let url = |file| format!("{}/vectors-{}/{file}", self.vectors_url, self.corpus.name());
        // A dictionary vouches for both codes. Without one, a slip in the second should not show
        // only after the first language has been fetched.
        let is_doubtful = dictionaries.is_empty() && !self.folder.join(&files[1]).exists();
        if is_doubtful && client.is_missing(&url(&files[1]))? {
            return Err(no_vectors(&url(&files[1])));
        }
        for file in &files {
            if !client.fetch(
                &url(file),
                &self.folder.join(file),
                Expected::Vectors(self.max_words),
            )? {
                return Err(no_vectors(&url(file)));
            }
        }

        let name = format!("{pair}.{}", self.corpus.name());
        let path = self.folder.join(format!("{name}.yaml"));
        let config = self.config(&name, &files, &dictionaries, client);
        write_config(&path, &config, client).map(|()| path)
    }

    fn config(
        &self,
        name: &str,
        [source, target]: &[String; 2],
        dictionaries: &[(&str, String)],
        client: &Client,
    ) -> String {
        let is_aligned = self.corpus == Corpus::Aligned;
        let mut lines: Vec<String> =
            dictionaries.iter().map(|(part, file)| format!("  {part}: {file}")).collect();
        let has_seeds = dictionaries.iter().any(|(part, _)| *part == "train");
        if !has_seeds && !is_aligned {
            client.progress.warn(&format!(
                "MUSE has no dictionary for {}, so the config starts from none, with `bootstrap: \
                 auto`; add pairs of your own as `dictionary.train` or `dictionary.test`",
                self.languages.join("-")
            ));
            lines.push("  bootstrap: auto".to_owned());
        }
        let pairs = if lines.is_empty() { " {}".into() } else { format!("\n{}", lines.join("\n")) };
        let method = if is_aligned { "identity" } else { "auto" };
        let words = self.max_words.unwrap_or(USUAL_WORDS);
        format!(
            "# fastText vectors (CC BY-SA 3.0) and MUSE dictionaries (CC BY-NC 4.0, non-commercial \
             use only).\n\
             # The dictionaries are in lower case, and the crawl vectors are not.\n\
             source: {{ path: {source}, max_words: {words}, lowercase: true }}\n\
             target: {{ path: {target}, max_words: {words}, lowercase: true }}\n\
             dictionary:{pairs}\n\
             mapping: {{ method: {method} }}\n\
             output: runs/{name}\n"
        )
    }
}

/// A config that is there already stays, since the user may have edited it.
fn write_config(path: &Path, config: &str, client: &Client) -> Result<()> {
    if path.symlink_metadata().is_err() {
        return Output::new(path, Vec::new())?.write_bytes(config.as_bytes());
    }
    if fs::read(path).is_ok_and(|old| old != config.as_bytes()) {
        let path = path.display();
        (client.announce)(&format!("{path}: kept as it is; delete it to have a new one written"));
    }
    Ok(())
}

fn no_vectors(url: &str) -> Error {
    Error::invalid(format!(
        "{url}: the server has no such file (HTTP 404 or 403); check the language code, which is \
         Wikipedia's, such as en, de or als, or try another `--corpus`"
    ))
}

/// Whether this is a URL that can be downloaded from.
pub fn is_web_url(text: &str) -> bool {
    let url = text.parse::<ureq::http::Uri>();
    url.is_ok_and(|url| matches!(url.scheme_str(), Some("http" | "https")))
}
