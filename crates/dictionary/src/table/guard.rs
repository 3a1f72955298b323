//! The apostrophe that keeps a spreadsheet from running or rewriting a word in a CSV file.

use std::borrow::Cow;

use lexmap_core::error::Result;

use super::row::Rows;

/// True and false, as spreadsheets spell them in their languages.
const BOOLEANS: &str = "true false wahr falsch vrai faux verdadero falso verdadeiro vero waar \
    onwaar sant falskt sand falsk sann usann tosi epätosi prawda fałsz pravda nepravda igaz hamis \
    doğru yanlış yanliş истина ложь істина хибність cert fals tõene väär";
/// How the names of months begin, for words like `sept2` that become dates with no separator.
const MONTHS: &str = "jan feb mar apr may jun jul aug sep oct nov dec mär mrz mai okt dez ene abr \
    ago dic gen mag giu lug set ott fév fev avr aoû déc jui out maj mei mrt tam hel maa huh tou kes \
    hei elo syy lok jou янв фев мар апр май мая июн июл авг сен окт ноя дек";
/// The error values that have no punctuation to tell them by.
const ERRORS: [&str; 5] = ["#nv", "#nb", "#yok", "#hiányzik", "#getting_data"];

/// A word as a cell of a CSV file that a spreadsheet shows and saves unchanged.
pub fn csv_field(word: &str) -> Cow<'_, str> {
    field(word, Guards::All)
}

/// A word as a TSV field, for a file that is meant to be opened in a spreadsheet.
pub fn guarded_tsv_field(word: &str) -> Cow<'_, str> {
    let field = tsv_field(word);
    // A spreadsheet takes a first quote for the start of a quoted cell.
    match (Guards::All.cover(&field), field.starts_with('"')) {
        (true, _) => format!("'{field}").into(),
        (_, true) => format!("\"{}\"", field.replace('"', "\"\"")).into(),
        _ => field,
    }
}

/// A cell of a CSV file that programs read too, so that a name like `seeds-500.tsv` must stay as it is.
pub fn csv_setting(text: &str) -> Cow<'_, str> {
    field(text, Guards::Numbers)
}

fn field(word: &str, guards: Guards) -> Cow<'_, str> {
    let field = tsv_field(word);
    if guards.cover(&field) { format!("'{field}").into() } else { field }
}

/// Which words of a file have a guard.
#[derive(Clone, Copy)]
pub(crate) enum Guards {
    None,
    /// Formulas and numbers, as in the exports of version 0.1.0.
    Numbers,
    /// Dates, times, booleans and error values too.
    All,
}

impl Guards {
    /// Tells the two kinds of export apart by the words that only one of them guards. Without this,
    /// a word like `'til2` in the older kind would lose an apostrophe of its own.
    pub fn of(rows: &mut dyn Rows, columns: [usize; 2]) -> Result<Self> {
        let (mut bare, mut guarded) = (0_usize, 0_usize);
        rows.scan(&mut |row| {
            for word in columns.map(|column| row.cell(column)) {
                if Self::All.cover(word) && !Self::Numbers.cover(word) {
                    *if word.starts_with('\'') { &mut guarded } else { &mut bare } += 1;
                }
            }
            Ok(true)
        })?;
        Ok(if guarded > bare { Self::All } else { Self::Numbers })
    }

    pub fn remove(self, cell: &str) -> &str {
        cell.strip_prefix('\'').filter(|word| self.cover(word)).unwrap_or(cell)
    }

    /// Apostrophes before such a word count too, so that reading can always take off just one.
    fn cover(self, word: &str) -> bool {
        let word = word.trim_start_matches(['\'', ' ']);
        let plain_number = word.parse::<u32>().is_ok_and(|number| number.to_string() == word);
        match self {
            Self::None => false,
            _ if plain_number => false,
            _ if word.starts_with(['=', '+', '-', '@']) => true,
            Self::Numbers => {
                word.contains(|c: char| c.is_ascii_digit())
                    && word.chars().all(|c| c.is_ascii_digit() || ".,/:-%$eE".contains(c))
            }
            // Every date, time and amount has a digit, whatever the language calls its months.
            Self::All if word.contains(char::is_numeric) => !is_decade(word) && !is_name(word),
            Self::All => is_constant(word),
        }
    }
}

/// No spreadsheet rewrites `90s`, and `'90s` is a word too, so a guard would only confuse them.
fn is_decade(word: &str) -> bool {
    let ending = word.strip_prefix(|c: char| c.is_ascii_digit()).and_then(|w| w.strip_prefix('0'));
    matches!(ending, Some("s" | "'s" | "er" | "ern"))
}

/// A word like `mp3` or `co2`, which begins with a letter and has no separator.
fn is_name(word: &str) -> bool {
    let lower = word.to_lowercase();
    word.starts_with(char::is_alphabetic)
        && word.chars().all(|c| c.is_alphanumeric() || c == '_')
        && !MONTHS.split_whitespace().any(|month| lower.starts_with(month))
}

/// A boolean, or an error value such as `#N/A` or `#WERT!`.
fn is_constant(word: &str) -> bool {
    let lower = word.trim_end().to_lowercase();
    match lower.strip_prefix('#') {
        Some(name) => name.contains(['!', '?', '/', '.']) || ERRORS.contains(&lower.as_str()),
        None => BOOLEANS.split(' ').any(|name| name == lower),
    }
}

/// The word, with a space for any tab or line end in it.
pub fn tsv_field(word: &str) -> Cow<'_, str> {
    let breaks = ['\t', '\n', '\r'];
    if word.contains(breaks) { word.replace(breaks, " ").into() } else { word.into() }
}
