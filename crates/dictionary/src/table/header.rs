//! Recognising the row that names a table's columns.

use crate::is_language;

/// Names that settle which column is which, wherever it stands.
const SOURCE: &[&str] = &["source", "src", "source word", "source term", "src word"];
const TARGET: &[&str] = &[
    "target",
    "tgt",
    "trg",
    "target word",
    "target term",
    "tgt word",
    "trg word",
    "targets",
    "tgts",
    "trgs",
];
/// Other names for the two, the likeliest first. The last of each are those of CLDF word lists.
const HEADWORD: &str = "word,term,headword,head word,lemma,lexeme,entry,vernacular,\
    wort,mot,palabra,palavra,parola,слово,form";
const TRANSLATION: &str = "translation,translations,gloss,glosses,meaning,meanings,equivalent,definition,\
    übersetzung,traduction,traducción,tradução,traduzione,перевод,parameter id";
/// Columns that hold neither.
const DETAILS: &str = "pos,part of speech,word class,gender,sense,note,notes,comment,comments,example,examples,\
    pronunciation,ipa,plural,tags,category,domain,id,date";

const GENERAL: &str = "source src target tgt trg word words term terms translation translations \
    original lemma headword token language lang text label labels class category score value \
    rating gold l1 l2 word1 word2 lang1 lang2 column col column1 column2 \
    lexeme gloss meaning definition vernacular";

/// Each language by its codes and its names in English, German and itself.
const LANGUAGES: &str = "en eng english englisch, de deu ger german deutsch, \
    fr fra french französisch français francais, es spa spanish spanisch español espanol, \
    it ita italian italienisch italiano, pt por portuguese português, nl nld dutch nederlands, \
    ru rus russian russisch русский, zh zho chinese 中文, ja jpn japanese 日本語, \
    ko kor korean 한국어, ar ara arabic العربية, tr tur turkish türkçe, pl pol polish polski, \
    cs ces czech čeština, sv swe swedish svenska, da danish dansk, no norwegian norsk, \
    fi finnish suomi, el greek, he heb hebrew, hi hindi, hu hungarian magyar, uk ukr ukrainian, \
    ro romanian, bg bulgarian, hr croatian, sr serbian, sk slovak, sl slovenian, et estonian, \
    lv latvian, lt lithuanian, ca catalan, eu basque, id indonesian, vi vietnamese, th thai, \
    fa persian, bn bengali, ta tamil, ur urdu, sw swahili, la latin, cy welsh, ga irish";

#[derive(PartialEq)]
enum Name {
    General,
    /// A language's place in the list, and whether it was given by a code.
    Language(usize, bool),
}

pub(crate) fn words(cell: &str) -> Vec<String> {
    let parts = cell.split(|character: char| !character.is_alphanumeric());
    parts.filter(|part| !part.is_empty()).map(str::to_lowercase).collect()
}

/// What a cell names, if it is made of column names only: `English`, `source_word`, `German (de)`.
fn name(cell: &str) -> Option<Name> {
    let mut found = None;
    for word in words(cell) {
        let lists = |list: &str| list.split_whitespace().any(|name| name == word);
        if let Some(language) = LANGUAGES.split(',').position(lists) {
            found = Some(Name::Language(language, word.len() <= 3));
        } else if lists(GENERAL) {
            found = found.or(Some(Name::General));
        } else {
            return None;
        }
    }
    found
}

pub(crate) fn names_language(cell: &str) -> bool {
    matches!(name(cell), Some(Name::Language(..)))
}

/// Whether a header's cell names the language that a side is called, in these or other words.
pub(crate) fn names_side(cell: &str, side: &str) -> bool {
    let language = |text: &str| match name(text) {
        Some(Name::Language(language, _)) => Some(language),
        _ => None,
    };
    let is_same = words(cell) == words(side) || is_language(side, cell);
    !side.is_empty() && (is_same || language(cell).is_some_and(|own| Some(own) == language(side)))
}

/// Whether two cells name columns. `german deutsch` and `it es` are translations instead.
pub(crate) fn names_columns(first: &str, second: &str) -> bool {
    match (name(first), name(second)) {
        (Some(Name::Language(one, one_code)), Some(Name::Language(other, other_code))) => {
            let in_capitals = first == first.to_uppercase();
            let clear = !one_code && !other_code || one == 0 || other == 0 || in_capitals;
            one != other && clear
        }
        (Some(Name::General), Some(Name::General)) => words(first) != words(second),
        (Some(Name::General), Some(Name::Language(_, code)))
        | (Some(Name::Language(_, code)), Some(Name::General)) => !code,
        _ => false,
    }
}

/// Whether a header could as well be two words, as `no en` and `term word` could.
pub(crate) fn may_be_pair(cells: [&str; 2]) -> bool {
    let is_word =
        |cell: &&str| cell.chars().all(char::is_alphabetic) && *cell != cell.to_uppercase();
    cells.iter().all(is_word) && word_columns(&cells).is_none()
}

/// The stem and the number of a name that a program made up, such as `0`, `V1` or `column_1`.
fn numbered(cell: &str) -> Option<(&str, usize)> {
    let stem = cell.trim_end_matches(|character: char| character.is_ascii_digit());
    let stems =
        ["", "V", "X", "Var", "...", "_c", "col", "column", "column_", "Column", "Unnamed: "];
    Some((stem, cell[stem.len()..].parse().ok()?)).filter(|_| stems.contains(&stem))
}

pub(crate) fn is_default(cell: &str) -> bool {
    numbered(cell).is_some()
}

/// Whether these are the names that pandas, R and their like give to columns that have none.
pub(crate) fn are_defaults(cells: &[impl AsRef<str>]) -> bool {
    let names = cells.iter().map(AsRef::as_ref).skip_while(|cell| names_row_numbers(cell));
    let Some(names) = names.map(numbered).collect::<Option<Vec<_>>>() else { return false };
    let Some(&(stem, first)) = names.first() else { return false };
    let counts_up = names.iter().zip(first.min(1)..).all(|(name, number)| *name == (stem, number));
    cells.len() >= 2 && counts_up && (first == 0 || !stem.is_empty())
}

pub(crate) fn names_row_numbers(cell: &str) -> bool {
    let name = words(cell).join(" ");
    let names = ["id", "index", "nr", "row", "unnamed 0", "unnamed 0 1"];
    cell.is_empty() || names.contains(&name.as_str())
}

fn column_called(cells: &[impl AsRef<str>], names: &[&str]) -> Option<usize> {
    cells.iter().position(|cell| names.contains(&words(cell.as_ref()).join(" ").as_str()))
}

/// The columns that are called source and target.
pub(crate) fn source_and_target(cells: &[impl AsRef<str>]) -> Option<[usize; 2]> {
    Some([column_called(cells, SOURCE)?, column_called(cells, TARGET)?])
}

/// The columns of source and target, or the first two that are named after languages, or those of
/// a word and its translation.
pub(crate) fn word_columns(cells: &[impl AsRef<str>]) -> Option<[usize; 2]> {
    let languages = || {
        let cell = |column: usize| cells[column].as_ref();
        // Codes are left out: `id` is more often a row's number than Indonesian.
        let is_named =
            |&column: &usize| matches!(name(cell(column)), Some(Name::Language(_, false)));
        let mut languages = (0..cells.len()).filter(is_named);
        let [first, second] = [languages.next()?, languages.next()?];
        names_columns(cell(first), cell(second)).then_some([first, second])
    };
    let translation = || {
        let first_of =
            |names: &str| names.split(',').find_map(|name| column_called(cells, &[name]));
        Some([first_of(HEADWORD)?, first_of(TRANSLATION)?])
    };
    source_and_target(cells).or_else(languages).or_else(translation)
}

/// Whether this names a column of notes, grammar or the like.
pub(crate) fn names_detail(cell: &str) -> bool {
    let name = words(cell).join(" ");
    DETAILS.split(',').any(|detail| detail == name) || name.ends_with(" id")
}

/// The `rank` column, if these are the names of lexmap's own export.
pub(crate) fn export_rank(cells: &[impl AsRef<str>]) -> Option<usize> {
    source_and_target(cells)?;
    cells.iter().position(|cell| cell.as_ref() == "rank")
}
