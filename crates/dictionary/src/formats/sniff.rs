//! Telling a dictionary from a vector file by its beginning, which stays unread.

use lexmap_core::error::Result;
use lexmap_core::limits::MAX_TABLE_BYTES;
use lexmap_core::origin::Repairs;
use lexmap_io::input::{HEAD_BYTES, Input, decode};

use super::{toolbox, wiktionary};
use crate::table::aligners::AlignerTable;
use crate::table::anki::AnkiNotes;
use crate::table::header;
use crate::table::options::TableOptions;
use crate::table::row::Rows;
use crate::table::spreadsheet::Sheet;
use crate::xml;

/// Rows that vote, so that a few phrases among vectors or numbers among words decide nothing.
const VOTERS: usize = 200;
/// A pair may have a row number, a rank and some scores beside it, but no more numbers than this.
const MAX_FIGURES: usize = 8;

/// Whether the content is word pairs. Whatever is in doubt is left to the vector readers.
pub fn is_dictionary(input: &mut Input) -> Result<bool> {
    let path = input.path().to_owned();
    if input.is_spreadsheet() {
        let (bytes, mut lines) = (input.peek(MAX_TABLE_BYTES as usize)?, Vec::new());
        let sheet = Sheet::open(bytes, &TableOptions::default(), &path, &mut Vec::new());
        let scanned = sheet.and_then(|mut sheet| {
            sheet.scan(&mut |row| {
                lines.push(row.clipped(100).cells.join("\t"));
                Ok(lines.len() < VOTERS)
            })
        });
        // No vector reader takes a workbook, so the dictionary's reader should explain a fault.
        return Ok(scanned.is_err() || has_pairs(&lines.join("\n")));
    }
    // These binary files begin with text that could pass for words.
    if matches!(input.peek(9)?, [b'P', b'A', b'R', b'1', 0x15, ..] | [.., 0, 0, 0, 0, b'{']) {
        return Ok(false);
    }
    if wiktionary::recognizes(input)? {
        return Ok(true);
    }
    // The head may end within a character, and its layout shows in any encoding.
    let text =
        decode(input.peek(HEAD_BYTES)?, Some(encoding_rs::UTF_8), &path, &mut Repairs::default());
    Ok(text.is_ok_and(|(text, _)| {
        let is_marked =
            AlignerTable::open(&text).is_some() || AnkiNotes::open(&text, &path).is_some();
        is_marked || toolbox::recognizes(&text) || xml::recognizes(&text) || has_pairs(&text)
    }))
}

fn has_pairs(text: &str) -> bool {
    let lines = text.lines().filter(|line| !line.trim().is_empty() && !line.starts_with("# "));
    let lines: Vec<&str> = lines.take(VOTERS).collect();
    let Some(first) = lines.first() else { return false };
    // word2vec's header is two counts, but a dictionary may begin with a number that is its own
    // translation.
    let counts: Vec<_> = first.trim().split(' ').map(str::parse::<u64>).collect();
    if let [Ok(rows), Ok(dimension)] = &counts[..]
        && (rows != dimension || text.contains(|c: char| c.is_control() && !c.is_whitespace()))
    {
        return false;
    }
    header::source_and_target(&cells(first)).is_some()
        || 2 * lines.iter().filter(|line| is_pair(line)).count() > lines.len()
}

/// Whether a line has two words, and is neither a vector nor running text.
fn is_pair(line: &str) -> bool {
    match fields(line).filter(|field| is_figure(field)).count() {
        0 => {
            let plain = line.split(' ').take_while(|word| word.chars().all(char::is_alphanumeric));
            let words = line.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
            words.count() >= 2 && plain.count() < 6
        }
        1..=MAX_FIGURES => {
            cells(line).into_iter().filter(|cell| !fields(cell).all(is_figure)).count() >= 2
        }
        _ => false,
    }
}

/// Splits at the delimiter that a line shows. A comma between two digits may be a decimal one.
fn cells(line: &str) -> Vec<&str> {
    let parts_cells = |around: &[u8]| {
        around[1] == b',' && !(around[0].is_ascii_digit() && around[2].is_ascii_digit())
    };
    let comma = line.as_bytes().windows(3).any(parts_cells).then_some(',');
    let delimiter = ['\t', ';', '|'].into_iter().find(|&mark| line.contains(mark)).or(comma);
    line.split(delimiter.unwrap_or(' ')).collect()
}

/// The pieces of text between anything that may stand around a number.
fn fields(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|c: char| c.is_whitespace() || ",;|:[](){}\"'".contains(c));
    parts.filter(|part| !part.is_empty())
}

/// A broken vector may hold `nan` and `inf`.
fn is_figure(field: &str) -> bool {
    field.parse::<f64>().is_ok() && !field.eq_ignore_ascii_case("infinity")
}

#[cfg(test)]
mod tests {
    use super::has_pairs;

    #[test]
    fn pairs_are_told_from_vectors() {
        let dictionaries = [
            "house Haus\n",
            "2020 2020\nhouse Haus\ncat Katze\n",
            "house Haus 0.9\ncat Katze 0.8\n",
            "ice cream\tEis\t12\t0.5\n",
            "en0,de0,0.9\nen1,de1,0.8\n",
            "# a list of mine, with many words\nhouse=Haus\n",
            "source\trank\ttarget\n1\t1\t2\n",
            "{\"source\":\"a\",\"rank\":1,\"target\":\"b\",\"cosine\":0.5}\n",
        ];
        for text in dictionaries {
            assert!(has_pairs(text), "{text}");
        }
        let others = [
            "",
            "house\ncat\n",
            "2 3\nnew york 1 2 3\nice cream 4 5 6\n",
            "cat 0.5\nnew york 0.25\ndog 1\n",
            "new york\t0.1 0.2\n",
            "cat nan nan\ndog 0.1 oops\nbird 0.1\n",
            "word,x,y\ncat,0.1,0.2\n",
            "cat 0,1 0,2\n",
            "cat,\"[0.1, 0.2]\"\n",
            "/c/en/cat 0.1 0.2\n",
            "cat noun 1 2 3 4 5 6 7 8 9\n",
            "this is a line of running text, as in a corpus\n",
        ];
        for text in others {
            assert!(!has_pairs(text), "{text}");
        }
    }
}
