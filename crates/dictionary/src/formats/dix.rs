//! Reading Apertium's bilingual dictionaries.

use std::path::Path;

use lexmap_core::error::{Error, Result};
use lexmap_core::origin::{Repairs, quoted};

use super::tabular::Distinct;
use crate::pairs::WordPair;
use crate::table::options::TableOptions;
use crate::xml::{self, Element, Node};

/// The left or the right side of an entry.
#[derive(Default)]
struct Lemma {
    text: String,
    /// It has a grammatical tag.
    tagged: bool,
    /// It is a pattern, or several words that are joined, and so has no one spelling.
    is_pattern: bool,
}

pub(crate) fn read(
    text: &str,
    options: &TableOptions,
    path: &Path,
    repairs: &mut Repairs,
) -> Result<Vec<WordPair>> {
    let Some(swapped) = options.swaps_sides() else {
        let message = "an Apertium dictionary does not name its languages; set \
                       `dictionary.columns` to [1, 2] for left to right, or [2, 1] for right to left";
        return Err(Error::in_file(path, message));
    };
    let other_way = if swapped { "LR" } else { "RL" };
    // A pair is often listed once for each gender or part of speech, so a repeat is no fault.
    let (mut pairs, mut repeats) = (Distinct::default(), Repairs::default());
    let (mut entries, mut monolingual) = (0_usize, 0_usize);
    // A paradigm is named here so that the entries inside it are passed over with it.
    xml::each(text, path, &["pardef", "e"], &mut |entry| {
        if entry.is(&["pardef"]) || entry.has("i", &["yes"]) {
            return Ok(());
        }
        let lemmas = lemmas(entry)?;
        if lemmas.iter().any(|lemma| lemma.is_pattern) {
            return Ok(());
        }
        entries += 1;
        monolingual += usize::from(is_monolingual(entry, &lemmas));
        let [left, right] = lemmas.each_ref().map(|lemma| lemma.text.trim_matches([' ', '\n']));
        let mut words = [entry.within_limit(left)?, entry.within_limit(right)?];
        if swapped {
            words.reverse();
        }
        match words {
            _ if entry.has("r", &[other_way]) => {}
            ["", ""] => {}
            ["", word] | [word, ""] => {
                repairs.note("entries without both words, skipped", || quoted(word));
            }
            _ => pairs.add(words, path, &mut repeats)?,
        }
        Ok(())
    })?;
    if 2 * monolingual > entries {
        let message = "this Apertium dictionary is monolingual: it lists the forms of words, not \
                       their translations; give the bilingual one, which is named after both \
                       languages, as apertium-eng-spa.eng-spa.dix is";
        return Err(Error::in_file(path, message));
    }
    Ok(pairs.pairs)
}

fn lemmas(entry: &Element) -> Result<[Lemma; 2]> {
    let (mut lemmas, mut after_paradigm) = (<[Lemma; 2]>::default(), false);
    for part in entry.children() {
        for (lemma, side) in lemmas.iter_mut().zip(["l", "r"]) {
            let length = lemma.text.len();
            if part.is(&["i", "ig"]) {
                spell(part, lemma)?;
            } else if let Some(side) = part.children().find(|child| child.is(&[side])) {
                spell(side, lemma)?;
            }
            // A paradigm at the end adds tags, but one before letters stands for letters too.
            lemma.is_pattern |= part.is(&["re"]) || (after_paradigm && lemma.text.len() > length);
        }
        after_paradigm |= part.is(&["par"]);
    }
    Ok(lemmas)
}

fn spell(element: &Element, lemma: &mut Lemma) -> Result<()> {
    for node in &element.nodes {
        match node {
            Node::Text(text) => lemma.text.push_str(text),
            Node::Entity(reference) => return Err(element.unknown_entity(reference)),
            Node::Element(mark) if mark.is(&["b"]) => lemma.text.push(' '),
            Node::Element(mark) if mark.is(&["s"]) => lemma.tagged = true,
            Node::Element(mark) if mark.is(&["j", "d", "t", "w"]) => lemma.is_pattern = true,
            Node::Element(group) => spell(group, lemma)?,
        }
    }
    Ok(())
}

/// A monolingual entry has a bare form or a stem on the left, and analyses it on the right or in
/// a paradigm. A bilingual one has tags on both sides, or on neither.
fn is_monolingual(entry: &Element, [left, right]: &[Lemma; 2]) -> bool {
    let has = |name| entry.children().any(|part| part.is(&[name]));
    let is_stem = has("par") && (!has("p") || entry.attribute("lm").is_some());
    !left.tagged && (right.tagged || is_stem)
}
