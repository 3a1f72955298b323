//! `lexmap drift`

use lexmap_saved::drift;
use std::io::Write;

use lexmap_core::error::Result;
use lexmap_dictionary::tsv_field;
use lexmap_io::output::Output;

use super::{Context, RunArgs};

const EXAMPLES: &str = "\
Examples:
  lexmap drift runs/1900-2000
  lexmap drift runs/1900-2000 -n 100 --words 5000
  lexmap drift runs/1900-2000 broadcast mouse

Align the two spaces first, with `dictionary: { bootstrap: identical }` and `procrustes`.";

/// List the words that moved most between two spaces of one language
///
/// Prints TSV: the word, one less the cosine between its two vectors in the shared space, and its
/// neighbours in each space.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct DriftCommand {
    #[command(flatten)]
    run: RunArgs,
    /// Measure these words instead
    #[arg(value_name = "WORD")]
    chosen: Vec<String>,
    /// How many words to list
    #[arg(short = 'n', value_name = "N", default_value_t = 20, value_parser = super::count)]
    count: usize,
    /// Look among the first N words of both spaces, since rare words move by noise alone
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = super::count)]
    words: usize,
}

impl DriftCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let languages = &mut self.run.open(context)?.saved.languages;
        let drift = drift(languages, &self.chosen, self.count, self.words, context.progress())?;
        if context.json {
            return context.print_json(&drift);
        }
        let write = |out: &mut dyn Write| {
            writeln!(out, "word\tdistance\tsource_neighbors\ttarget_neighbors")?;
            for moved in &drift.words {
                let [before, after] = [&moved.source_neighbors, &moved.target_neighbors]
                    .map(|words| tsv_field(&words.join(", ")).into_owned());
                let (word, distance) = (tsv_field(&moved.word), moved.distance);
                writeln!(out, "{word}\t{distance:.4}\t{before}\t{after}")?;
            }
            Ok(())
        };
        let output = Output::standard();
        output.write(|out| write(out).map_err(output.failed()))?;
        let (compared, median) = (drift.compared, drift.median_distance);
        context.note(&format!("the median distance of {compared} shared words is {median:.4}"));
        Ok(())
    }
}
