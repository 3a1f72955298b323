//! `lexmap download`

use std::path::PathBuf;

use clap::Args;
use lexmap_core::error::Result;
use lexmap_download as download;
use lexmap_download::{Client, Corpus, LICENCES, USUAL_WORDS, is_web_url};
use serde_json::json;

use super::terminal::Context;

const EXAMPLES: &str = "\
Examples:
  lexmap download en de
  lexmap download en sw --corpus crawl --max-words 50000

Run it again to resume. It prints the command that runs the config.";

/// Fetch public vectors and dictionaries for two languages, and write a config
///
/// The vectors are fastText's (CC BY-SA 3.0), and the dictionaries are MUSE's (CC BY-NC 4.0, for
/// non-commercial use only). This is the only command that uses the network.
#[derive(Args)]
#[command(after_help = EXAMPLES, args_override_self = true)]
pub(super) struct DownloadCommand {
    /// The code of the language to translate from, such as en
    #[arg(value_parser = language)]
    source: String,
    /// The code of the language to translate into, such as de
    #[arg(value_parser = language)]
    target: String,
    /// Which vectors to fetch
    #[arg(long, value_enum, default_value = "wiki")]
    corpus: CorpusName,
    /// Keep this many of the most frequent words, or `all`, which takes several GB
    #[arg(long, value_name = "N", default_value_t = USUAL_WORDS, value_parser = words)]
    max_words: usize,
    /// Save here; pairs in one folder share their vectors
    #[arg(long, value_name = "DIR", default_value = "downloads")]
    out: PathBuf,
    /// A mirror that holds vectors-CORPUS/
    #[arg(long, value_name = "URL", env = "LEXMAP_VECTORS_URL", hide_env_values = true)]
    #[arg(default_value = download::VECTORS_URL, value_parser = base_url)]
    vectors_url: String,
    /// A mirror that holds SOURCE-TARGET.0-5000.txt and SOURCE-TARGET.5000-6500.txt
    #[arg(long, value_name = "URL", env = "LEXMAP_DICTIONARIES_URL", hide_env_values = true)]
    #[arg(default_value = download::DICTIONARIES_URL, value_parser = base_url)]
    dictionaries_url: String,
    /// Give up after this many retries in a row that gain nothing
    #[arg(long, value_name = "N", default_value_t = 5)]
    retries: u32,
    /// Wait this long before a retry, and twice as long before the next
    #[arg(long, value_name = "SECONDS", default_value_t = 2.0, value_parser = seconds)]
    retry_wait: f64,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CorpusName {
    /// Trained on Wikipedia; most papers use these
    Wiki,
    /// Trained on Common Crawl and Wikipedia
    Crawl,
    /// The Wikipedia vectors as Joulin et al. (2018) aligned them
    Aligned,
}

fn language(text: &str) -> Result<String, &'static str> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'_');
    let code = (is_plain && (2..=12).contains(&text.len())).then(|| text.to_owned());
    code.ok_or("write a language code in lower case, such as en")
}

fn words(text: &str) -> Result<usize, &'static str> {
    let count = if text == "all" { Some(usize::MAX) } else { text.parse().ok() };
    count.filter(|&count| count > 0).ok_or("write a number of words, or `all`")
}

fn base_url(text: &str) -> Result<String, &'static str> {
    is_web_url(text)
        .then(|| text.trim_end_matches('/').to_owned())
        .ok_or("write an http or https URL")
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..f64::INFINITY).contains(seconds));
    seconds.ok_or("write a number of seconds, 0 or more")
}

impl DownloadCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let job = download::Download {
            languages: [self.source, self.target],
            corpus: match self.corpus {
                CorpusName::Wiki => Corpus::Wiki,
                CorpusName::Crawl => Corpus::Crawl,
                CorpusName::Aligned => Corpus::Aligned,
            },
            folder: self.out,
            vectors_url: self.vectors_url,
            dictionaries_url: self.dictionaries_url,
            max_words: Some(self.max_words).filter(|&words| words < usize::MAX),
        };
        let announce = |message: &str| context.note(message);
        announce(LICENCES);
        let client = Client::new(self.retries, self.retry_wait, &announce, context.progress());
        let config = job.run(&client)?.display().to_string();
        match context.json {
            true => context.print_json(&json!({ "config": config, "licences": LICENCES })),
            false => context.print(|out| writeln!(out, "lexmap run {config}")),
        }
    }
}
