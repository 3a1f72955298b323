//! `lexmap transfer`

use std::io::{self, Write};
use std::path::PathBuf;

use lexmap_core::error::Result;
use lexmap_dictionary::{
    Column, ExportFormat, TableOptions, csv_field, spreadsheet_csv, tsv_field,
};
use lexmap_learn::space::Side;
use lexmap_saved::{Agreement, Transfer, TransferOptions, Value, ValueKind, transfer};

use super::{Context, RunArgs, decimals, output_file, read_words, write_columns};
use crate::cli::inspect::columns;

const EXAMPLES: &str = "\
Examples:
  lexmap transfer runs/demo sentiment.en.tsv --words 1000 > sentiment.de.tsv
  lexmap transfer runs/demo sentiment.en.tsv --gold sentiment.de.tsv
  lexmap transfer runs/demo norms.xlsx --columns Word,Valence --list words.txt";

/// Carry a word list's labels or scores to the other language
///
/// Each word gets the majority label, or the mean score, of the nearest labelled words in the
/// shared space. Prints TSV: word, value, votes, nearest, cosine, gold. With --gold it prints
/// accuracy, precision and recall, or r², instead.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct TransferCommand {
    #[command(flatten)]
    run: RunArgs,
    /// Source words, each with a label or a score, in any format that a dictionary may have
    labels: PathBuf,
    /// Label this file's target words, and compare with the values beside them
    #[arg(long, value_name = "FILE", conflicts_with = "list")]
    gold: Option<PathBuf>,
    /// Label this file's target words, one a line [default: every target word]
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// Only the first N words
    #[arg(long, value_name = "N", value_parser = super::count)]
    words: Option<usize>,
    /// How many labelled words decide
    #[arg(short, value_name = "N", default_value_t = 5, value_parser = super::count)]
    k: usize,
    /// What the values are [default: scores if they are numbers and more than two differ]
    #[arg(long = "as", value_enum)]
    kind: Option<KindName>,
    /// The columns of the words and the values, by name or by number from 1
    #[arg(long, value_name = "WORD,VALUE", value_parser = columns)]
    columns: Option<[Column; 2]>,
    /// The labelled words are of the target language
    #[arg(long)]
    reverse: bool,
    /// Write the rows to this file: CSV for spreadsheets if it ends in .csv, or else TSV
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum KindName {
    Labels,
    Scores,
}

impl TransferCommand {
    pub fn run(self, context: &Context) -> Result<()> {
        let file = output_file(&self.output);
        let mut run = self.run.open(context)?;
        let inputs = [Some(&*self.labels), self.gold.as_deref(), self.list.as_deref()];
        let output = run.output(file, inputs.into_iter().flatten().map(PathBuf::from))?;
        let for_spreadsheets = file.and_then(ExportFormat::from_path) == Some(ExportFormat::Csv);
        let kind =
            |name| if name == KindName::Labels { ValueKind::Labels } else { ValueKind::Scores };
        let options = TransferOptions {
            from: Side::translating(self.reverse),
            k: self.k,
            kind: self.kind.map(kind),
            table: TableOptions { columns: self.columns, ..TableOptions::default() },
            gold: self.gold,
            list: self.list.as_deref().map(read_words).transpose()?,
            words: self.words,
        };
        let transfer =
            transfer(&mut run.saved.languages, &self.labels, &options, context.progress())?;
        let rows_only = transfer.agreement.is_none() || self.output.is_some();
        if file.is_some() || (rows_only && !context.json) {
            output.write(|out| {
                write_rows(out, &transfer, for_spreadsheets).map_err(output.failed())
            })?;
        }
        if context.json {
            return context.print_json(&transfer);
        }
        if let Some(agreement) =
            transfer.agreement.as_ref().filter(|_| file.is_some() || !rows_only)
        {
            context.print(|out| write_agreement(out, agreement))?;
        }
        context.note(&format!(
            "words labelled: {}; examples used: {}; words to label that had no vector: {}",
            transfer.words.len(),
            transfer.examples,
            transfer.unknown.len()
        ));
        Ok(())
    }
}

fn write_rows(out: &mut dyn Write, transfer: &Transfer, for_spreadsheets: bool) -> io::Result<()> {
    let text =
        |word: &str| if for_spreadsheets { csv_field(word) } else { tsv_field(word) }.into_owned();
    let value = |value: &Value| match value {
        Value::Label(label) => text(label),
        Value::Score(_) => value.to_string(),
    };
    let header = ["word", "value", "votes", "nearest", "cosine", "gold"].map(str::to_owned);
    let known = transfer.words.iter().map(|row| {
        let gold = row.gold.as_ref().map(value).unwrap_or_default();
        let (votes, cosine) = (decimals(row.votes), decimals(Some(row.cosine)));
        [text(&row.word), value(&row.value), votes, text(&row.nearest), cosine, gold]
    });
    let unknown = transfer.unknown.iter().map(|word| [word, "", "", "", "", ""].map(text));
    let mut rows = [header].into_iter().chain(known).chain(unknown);
    if !for_spreadsheets {
        return rows.try_for_each(|row| writeln!(out, "{}", row.join("\t")));
    }
    let mut writer = spreadsheet_csv(out)?;
    rows.try_for_each(|row| writer.write_record(row))?;
    writer.flush()
}

fn write_agreement(out: &mut dyn Write, agreement: &Agreement) -> io::Result<()> {
    let shown = |value: Option<f64>| value.map_or("-".to_owned(), |value| format!("{value:.4}"));
    match agreement {
        Agreement::Scores(fit) => writeln!(out, "r² {}, RMSE {}", shown(fit.r2), shown(fit.rmse)),
        Agreement::Labels { accuracy, majority_baseline, labels } => {
            let mut rows =
                vec![["label", "words", "precision", "recall"].map(String::from).to_vec()];
            for score in labels {
                let (label, words) = (score.label.clone(), score.words.to_string());
                rows.push(vec![label, words, shown(score.precision), shown(score.recall)]);
            }
            write_columns(out, &rows)?;
            writeln!(
                out,
                "\naccuracy {accuracy:.4}; the commonest label alone gets {majority_baseline:.4}"
            )
        }
    }
}
