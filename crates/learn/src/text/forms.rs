//! Which words are forms of which, learned from the text with no knowledge of its languages.
//!
//! Two words that translate one word, and differ only at one end, suggest a rule, such as `ies` for
//! `y`. A rule that many such pairs suggest is applied to every word.

use hashbrown::{HashMap, HashSet};
use lexmap_core::sorting::Arrange;
use lexmap_core::vocabulary::{Match, Vocabulary};

use crate::space::rarity;

/// In letters.
const LEAST_STEM: usize = 3;
const LONGEST_AFFIX: usize = 5;
const LEAST_PAIRS: usize = 4;
/// Even true forms of one word are seen to share a translation only about once in this many times.
const CHANCES: f32 = 3.0;
/// A base form may stand this many times as far down as the longer one.
const RARER: f32 = 5.0;
const MOST_RULES: usize = 300;

/// A word's row, that of a simpler form, and how far the two mean the same, from 0 to 1.
pub(super) type Derivation = (u32, u32, f32);

/// Whether it changes the beginning, the letters that it takes away, and those that it puts there.
type Rule<'a> = (bool, &'a str, &'a str);

/// The rule that leads from `a` to `b`, if they share a stem.
fn rule_between<'a>(a: &'a str, b: &'a str) -> Option<Rule<'a>> {
    let bytes = |(a, b): (char, char)| (a == b).then_some(a.len_utf8());
    let start: usize = a.chars().zip(b.chars()).map_while(bytes).sum();
    let end: usize = a.chars().rev().zip(b.chars().rev()).map_while(bytes).sum();
    let (stem, rule) = match start >= end {
        true => (&a[..start], (false, &a[start..], &b[start..])),
        false => (&a[a.len() - end..], (true, &a[..a.len() - end], &b[..b.len() - end])),
    };
    let is_affix =
        |affix: &str| affix.chars().count() <= LONGEST_AFFIX && !affix.contains([' ', '-']);
    let is_word = !a.contains(char::is_numeric);
    (stem.chars().count() >= LEAST_STEM && is_word && is_affix(rule.1) && is_affix(rule.2))
        .then_some(rule)
}

/// `counts` has each row's occurrences, and each of the `groups` has rows that translate one word.
pub(super) fn find(
    vocabulary: &Vocabulary,
    counts: &[u32],
    groups: &[Vec<u32>],
) -> Vec<Derivation> {
    let words: Vec<(u32, String)> = (0..)
        .zip(counts)
        .filter(|word| *word.1 > 0)
        .map(|(row, _)| (row, vocabulary.word(row).to_lowercase()))
        .collect();
    let spelled = |row: u32| &words[words.partition_point(|word| word.0 < row)].1;
    let mut pairs = HashSet::new();
    for group in groups {
        pairs.extend(
            group.iter().flat_map(|&a| group.iter().map(move |&b| (a, b))).filter(|(a, b)| a != b),
        );
    }
    // For each rule, the pairs that suggest it, and how many of those lead to the commoner word.
    let mut votes = HashMap::<Rule, [usize; 2]>::new();
    for &(a, b) in &pairs {
        if let Some(rule) = rule_between(spelled(a), spelled(b)) {
            let [all, commoner] = votes.entry(rule).or_default();
            *all += 1;
            *commoner += usize::from((counts[b as usize], a) > (counts[a as usize], b));
        }
    }
    let simplifies = |((_, from, to), [all, commoner]): &(Rule, [usize; 2])| {
        *all >= LEAST_PAIRS && (from.chars().count(), 2 * commoner) > (to.chars().count(), *all)
    };
    let mut rules: Vec<_> = votes.into_iter().filter(simplifies).collect();
    rules.arrange_by_key(|&(rule, [all, _])| (std::cmp::Reverse(all), rule));
    rules.truncate(MOST_RULES);

    let mut by_affix = HashMap::<(bool, &str), Vec<usize>>::new();
    for (number, ((at_start, from, _), _)) in rules.iter().enumerate() {
        by_affix.entry((*at_start, from)).or_default().push(number);
    }
    // A rule is as good as the share of the pairs that it joins which do translate one word.
    let (mut found, mut joined) = (Vec::new(), vec![0; rules.len()]);
    let linked: HashSet<u32> = groups.iter().flatten().copied().collect();
    for (row, word) in &words {
        let cuts: Vec<usize> = word.char_indices().map(|letter| letter.0).collect();
        for length in 1..=LONGEST_AFFIX.min(cuts.len().saturating_sub(LEAST_STEM)) {
            let (start, end) =
                (word.split_at(cuts[length]), word.split_at(cuts[cuts.len() - length]));
            for (at_start, affix, stem) in [(true, start.0, start.1), (false, end.1, end.0)] {
                for &number in by_affix.get(&(at_start, affix)).into_iter().flatten() {
                    let to = rules[number].0.2;
                    let base = if at_start { [to, stem] } else { [stem, to] }.concat();
                    let Some(base) =
                        vocabulary.find(&base, Match::Lenient).filter(|base| base != row)
                    else {
                        continue;
                    };
                    joined[number] += usize::from(linked.contains(row) && linked.contains(&base));
                    found.push((*row, base, number));
                }
            }
        }
    }
    let weight = |number: usize| {
        (CHANCES * rules[number].1[0] as f32 / (joined[number] + 2 * LEAST_PAIRS) as f32).min(1.0)
    };
    // Rows go by frequency, and a much rarer word, as `fir` is beside `first`, is no base form.
    let plausible =
        |row: u32, base: u32| (RARER * (rarity(row) - rarity(base)).exp()).min(1.0).powi(2);
    let mut forms: Vec<Derivation> = found
        .into_iter()
        .map(|(row, base, number)| (row, base, weight(number) * plausible(row, base)))
        .collect();
    forms.arrange_by(|a, b| (a.0, a.1).cmp(&(b.0, b.1)).then(b.2.total_cmp(&a.2)));
    forms.dedup_by_key(|form| (form.0, form.1));
    forms
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_that_shared_translations_suggest_reaches_words_that_share_none() {
        let words = "dog dogs cat cats hen hens cow cows pig pigs corn corner kitabu vitabu";
        let vocabulary = Vocabulary::from_words(words.split(' '));
        let groups = [[0, 1], [2, 3], [4, 5], [6, 7], [10, 11], [12, 13]].map(Vec::from);
        let forms = find(&vocabulary, &[2; 14], &groups);
        let pairs: Vec<_> = forms.iter().map(|form| (form.0, form.1)).collect();
        assert_eq!(pairs, [(1, 0), (3, 2), (5, 4), (7, 6), (9, 8)]);
        assert_eq!(rule_between("watoto", "mtoto"), Some((true, "wa", "m")));
        assert_eq!(rule_between("книги", "книга"), Some((false, "и", "а")));
    }
}
