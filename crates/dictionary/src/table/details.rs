//! Finding the columns that say more about a pair than its two words.

use lexmap_core::details::Details;
use lexmap_core::grammar::PartOfSpeech;

use super::header::{names_language, words};
use super::row::is_number;

/// What headers call each of the [`Details::COLUMNS`].
const NAMES: [&str; 7] = [
    "pos,part of speech,word class,category",
    "gender,source gender",
    "sense,meaning,definition,context",
    "target gender",
    "comment,comments,note,notes,remark,remarks",
    "example,examples",
    "example translation",
];
/// These hold what programs wrote, or what is read by itself.
const OTHERS: &str = "id,guid,rank,cosine,score,confidence,origin,verdict,correction,corrections,aim,status,\
    suggestions,other candidates,similar words,lexmap memory";
/// A wider table is a database, whose fields would drown the comments.
const MOST_COLUMNS: usize = 24;
/// In bytes. A longer cell in a column of no known kind is a document, and no remark.
const LONGEST_REMARK: usize = 2000;

#[derive(Default)]
pub(crate) struct DetailColumns {
    pub named: [Option<usize>; 7],
    /// The further columns, which go into the comment under their names.
    rest: Vec<(usize, String)>,
}

impl DetailColumns {
    /// Without a header, the `names` are empty. `taken` are the columns of the two words.
    pub fn new(names: &[&str], taken: [usize; 2]) -> Self {
        let mut columns = Self::default();
        for (column, &name) in
            names.iter().enumerate().filter(|(column, _)| !taken.contains(column))
        {
            let plain = words(name).join(" ");
            let is_in = |list: &str| list.split(',').any(|listed| listed == plain);
            match NAMES
                .into_iter()
                .position(is_in)
                .filter(|&detail| columns.named[detail].is_none())
            {
                Some(detail) => columns.named[detail] = Some(column),
                None if is_in(OTHERS)
                    || plain.ends_with(" id")
                    || names_language(name)
                    || names.len() > MOST_COLUMNS => {}
                None => columns.rest.push((column, name.to_owned())),
            }
        }
        columns
    }

    pub fn is_of_no_known_kind(&self) -> bool {
        !self.rest.is_empty()
    }

    pub fn read<'a>(&self, cell: impl Fn(usize) -> &'a str) -> Details {
        let mut details =
            Details::of_cells(self.named.map(|column| column.map_or("", &cell).to_owned()));
        for (name, text) in self.rest.iter().map(|(column, name)| (name, cell(*column))) {
            match name.as_str() {
                _ if text.len() > LONGEST_REMARK => {}
                _ if !text.contains(char::is_alphabetic) || is_number(text) => {}
                "" if details.pos.is_empty() && PartOfSpeech::of(text).is_some() => {
                    details.pos = text.to_owned()
                }
                "" => details.remark(text),
                _ => details.remark(&format!("{name}: {text}")),
            }
        }
        details
    }
}
