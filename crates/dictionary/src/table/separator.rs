//! Lists as people type them, with punctuation between the words: `ice cream - Eis`, `one: eins`.

use std::ops::Range;

use lexmap_core::limits::MAX_COLUMNS;
use lexmap_core::sorting::Arrange;

/// What colons, dashes and arrows are made of. These part words even where they touch them.
const JOINERS: &str = "-:=<>–—―−→⇒↔：＝";

pub(crate) fn is_punctuation(text: &str) -> bool {
    let is_mark = |c: char| !c.is_alphanumeric() && !c.is_whitespace() && c != '"';
    !text.is_empty() && text.chars().all(is_mark)
}

/// Whether this is a colon, a dash or an arrow.
pub(crate) fn joins(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|character| JOINERS.contains(character))
}

/// Punctuation with text on both sides of it.
struct Gap<'a> {
    mark: &'a str,
    place: Range<usize>,
    /// On how many of its sides there is a space.
    spaces: usize,
}

/// `line` is trimmed.
fn gaps(line: &str) -> Vec<Gap<'_>> {
    let gap = |mark| {
        let start = str::as_ptr(mark).addr() - line.as_ptr().addr();
        let place = start..start + mark.len();
        let (before, after) = (&line[..place.start], &line[place.end..]);
        let spaces = usize::from(before.ends_with(char::is_whitespace))
            + usize::from(after.starts_with(char::is_whitespace));
        // A bare hyphen belongs to its word.
        let parts = !before.is_empty() && !after.is_empty() && (spaces > 0 || mark != "-");
        parts.then_some(Gap { mark, place, spaces })
    };
    let marks = line.split_whitespace().flat_map(|token| {
        let alone = is_punctuation(token);
        token.split(move |c| !alone && !JOINERS.contains(c)).filter(|mark| !mark.is_empty())
    });
    marks.filter_map(gap).take(MAX_COLUMNS).collect()
}

/// The mark that seems to part this line. If a `rival` delimiter comes first, the line is its.
pub(crate) fn mark_in(line: &str, rival: Option<char>) -> Option<&str> {
    let line = line.trim();
    let gaps = gaps(line);
    let gap = gaps.iter().rev().max_by_key(|gap| (gap.spaces, joins(gap.mark)))?;
    let (before, after) = (&line[..gap.place.start], &line[gap.place.end..]);
    let clear = match gap.spaces {
        // Not `en:house de:Haus`, nor `good -1`, nor `pre- vor-`.
        0 => gaps.len() == 1 && rival.is_none() && !line.contains(' '),
        1 => !["-", "−", "–", "<", ">"].contains(&gap.mark) && !after.contains(gap.mark),
        _ => !gap.mark.contains([',', ';', '|']),
    };
    let taken = line.contains('\t') || rival.is_some_and(|rival| before.contains(rival));
    (clear && !taken).then_some(gap.mark)
}

/// The commonest of the lines' marks, if most lines have one.
pub(crate) fn commonest<'a>(marks: &[Option<&'a str>]) -> Option<&'a str> {
    let mut found: Vec<&str> = marks.iter().flatten().copied().collect();
    found.arrange();
    let longest = found.chunk_by(|one, other| one == other).max_by_key(|run| run.len())?;
    (2 * found.len() > marks.len()).then_some(longest[0])
}

/// The parts between the file's marks. A line that lacks them may use another dash or arrow,
/// since word processors change some hyphens and leave others.
pub(crate) fn split<'a>(line: &'a str, mark: &str) -> Vec<&'a str> {
    let line = line.trim();
    let mut gaps = gaps(line);
    gaps.retain(|gap| gap.mark == mark || (gap.spaces == 2 && joins(gap.mark)));
    let rank = |gap: &Gap| (gap.mark == mark && gap.spaces > 0, gap.spaces);
    let best = gaps.iter().map(rank).max();
    let (mut parts, mut start) = (Vec::new(), 0);
    for gap in gaps.iter().filter(|gap| Some(rank(gap)) == best) {
        parts.push(line[start..gap.place.start].trim());
        start = gap.place.end;
    }
    parts.push(line[start..].trim());
    parts
}
