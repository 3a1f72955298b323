//! Choosing the pairs of segments that can teach something.

use hashbrown::{HashMap, HashSet};
use lexmap_core::error::Result;
use lexmap_core::limits::MAX_SEGMENT_TOKENS;
use lexmap_core::progress::Progress;

use crate::slips;
use crate::text::ParallelText;
use crate::tokens::Tokens;

/// Even in a short text, a segment may have this many translations.
const MOST_PARTNERS: usize = 20;

/// The numbers of those that are in step, translated and not too long. A repeated pair is no new
/// evidence, so it comes once.
pub(crate) fn segments(
    text: &ParallelText,
    tokens: [&Tokens; 2],
    progress: &dyn Progress,
) -> Result<Vec<u32>> {
    let pair = |number: usize| text.sides.each_ref().map(|side| side.get(number));
    let lengths = |number: usize| tokens.map(|side| side.segment(number).len());
    let is_long = |&number: &usize| lengths(number).iter().any(|&own| own > MAX_SEGMENT_TOKENS);
    let is_copied = |&number: &usize| pair(number)[0] == pair(number)[1];
    let (all, is_in_step) = (|| 0..text.len(), slips::in_step(text, progress)?);

    if let Some(first) = all().find(is_long) {
        let long = all().filter(is_long).count();
        let message =
            format!("segments of over {MAX_SEGMENT_TOKENS} words cannot be aligned: {long}");
        if 10 * long > text.len() {
            return Err(text.error_at(first, format!("{message}; split the text into sentences")));
        }
        progress.warn(&format!("`corpus`: {message}, skipped (such as line {})", text.line(first)));
    }
    if let Some(first) = all().find(is_copied) {
        let copied = all().filter(is_copied).count();
        if 100 * copied >= 99 * text.len() {
            let message = "both sides have the same text; give its translation as the other side";
            return Err(text.error_at(first, message.into()));
        }
        // Any text has a few lines that are only a name or a number.
        if 20 * copied > text.len() {
            progress.warn(&format!(
                "`corpus`: segments that have not been translated, skipped: {copied} (such as line {})",
                text.line(first)
            ));
        }
    }
    let mut seen = HashSet::new();
    let usable = all().filter(|number| {
        is_in_step[*number]
            && !(is_long(number) || is_copied(number) || lengths(*number).contains(&0))
            && seen.insert(pair(*number))
    });
    let mut usable: Vec<u32> = usable.map(|number| number as u32).collect();
    // What stands beside very many different segments is a note such as "not translated".
    let most = MOST_PARTNERS.max(usable.len() / 100);
    for side in &text.sides {
        let mut partners = HashMap::<&str, usize>::new();
        usable
            .iter()
            .for_each(|&number| *partners.entry(side.get(number as usize)).or_default() += 1);
        usable.retain(|&number| partners[side.get(number as usize)] <= most);
    }
    Ok(usable)
}
