//! The tables that Moses and eflomal write, as rows of a source word, a target word and a score.

use std::borrow::Cow;

use lexmap_core::error::Result;

use super::row::{CellKind, Row, Rows, Visit, is_number};

const MOSES: &str = "Moses phrase table";
const EFLOMAL: &str = "eflomal priors";
pub(crate) const NAMES: [&str; 2] = [MOSES, EFLOMAL];

/// What Moses' tokenizer writes for the characters that its formats reserve.
const ESCAPES: [(&str, &str); 8] = [
    ("&#124;", "|"),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&apos;", "'"),
    ("&quot;", "\""),
    ("&#91;", "["),
    ("&#93;", "]"),
    ("&amp;", "&"),
];

pub(crate) struct AlignerTable<'a> {
    text: &'a str,
    pub name: &'static str,
}

impl<'a> AlignerTable<'a> {
    pub fn open(text: &'a str) -> Option<Self> {
        let first = text.lines().find(|line| !line.trim().is_empty())?;
        let name = match first.split('\t').collect::<Vec<_>>()[..] {
            ["LEX" | "FERF" | "FERR", _, _, weight] | ["HMMF" | "HMMR", _, weight]
                if is_number(weight) =>
            {
                EFLOMAL
            }
            _ => phrase_pair(first).filter(|cells| is_number(&cells[2])).map(|_| MOSES)?,
        };
        Some(Self { text, name })
    }
}

/// Of Moses' four scores, the third is the probability of the target given the source.
fn phrase_pair(line: &str) -> Option<Vec<Cow<'_, str>>> {
    let mut fields = line.split(" ||| ");
    let [source, target] =
        [fields.next()?, fields.next()?].map(|phrase| match phrase.contains('&') {
            true => ESCAPES
                .iter()
                .fold(phrase.to_owned(), |text, (code, mark)| text.replace(code, mark))
                .into(),
            false => Cow::from(phrase),
        });
    let scores: Vec<&str> = fields.next()?.split(' ').filter(|score| is_number(score)).collect();
    let score = *scores.get(if scores.len() >= 4 { 2 } else { 0 })?;
    Some(vec![source, target, score.into()])
}

impl Rows for AlignerTable<'_> {
    fn scan(&mut self, visit: Visit) -> Result<()> {
        let names = ["source", "target", "score"].map(Cow::from).into();
        visit(Row { line: 0, cells: names, kind: CellKind::Data })?;
        for (text, line) in self.text.lines().zip(1..) {
            let cells = match (self.name, text.strip_prefix("LEX\t")) {
                (MOSES, _) => phrase_pair(text).unwrap_or_else(|| vec![text.into()]),
                (_, Some(rest)) => rest.split('\t').take(3).map(Cow::from).collect(),
                // The other lines are about jumps and fertility.
                (_, None) => continue,
            };
            if !(Row { line, cells, kind: CellKind::Data }).offer(visit)? {
                break;
            }
        }
        Ok(())
    }
}
