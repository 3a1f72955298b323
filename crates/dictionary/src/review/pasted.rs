//! A sheet that was pasted into a message, which turned its tabs into spaces and so lost its empty cells.

use std::path::Path;

use lexmap_core::error::{Error, Result};

use super::answer::Answer;
use super::row::SHEET_COLUMNS;
use crate::table::guard::Guards;

const AIMS: [&str; 5] = ["measure", "gaps", "proof", "further", "learn"];

fn is_header(line: &str) -> bool {
    !line.contains('\t') && line.split_whitespace().take(3).eq(SHEET_COLUMNS[..3].iter().copied())
}

pub(super) fn recognizes(text: &str) -> bool {
    text.lines().any(is_header)
}

/// Visits the first five [`SHEET_COLUMNS`] of each row. The verdict and the aim show where its cells end.
pub(super) fn each_row(
    text: &str,
    path: &Path,
    visit: &mut dyn FnMut(u64, [&str; 5]) -> Result<()>,
) -> Result<()> {
    let (mut has_aim, mut has_hints) = (false, false);
    for (line, text) in (1..).zip(text.lines()).skip_while(|(_, line)| !is_header(line)) {
        let mut words: Vec<&str> =
            text.split_whitespace().map(|word| Guards::All.remove(word)).collect();
        if is_header(text) {
            has_aim = words.contains(&"aim");
            has_hints = has_aim && words.last() != Some(&"aim");
            continue;
        }
        let mut aims = (2..words.len()).filter(|&place| has_aim && AIMS.contains(&words[place]));
        let end = if has_hints { aims.next() } else { aims.next_back() };
        let aim = end.map_or("", |place| words[place]);
        words.truncate(end.unwrap_or(words.len()));
        let is_verdict = |word: &str| Answer::of(word).is_some();
        match words[..] {
            // A line without the aim that every row has is a greeting or a signature.
            _ if has_aim
                && end.is_none()
                && !words.iter().any(|word| ["yes", "no"].contains(word)) => {}
            [] | [_] | [_, _] => {}
            [source, target, verdict, ref rest @ ..]
                if is_verdict(verdict) && has_aim == end.is_some() =>
            {
                visit(line, [source, target, verdict, &rest.join(" "), aim])?;
            }
            _ if !words.iter().any(|word| is_verdict(word)) && has_aim => {}
            _ => {
                let message = "spaces have replaced this sheet's tabs, and nothing shows where the cells \
                               of this row end; ask for the downloaded file, or put tabs back";
                return Err(Error::at_line(path, line, message));
            }
        }
    }
    Ok(())
}
