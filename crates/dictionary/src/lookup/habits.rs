//! How one side of a dictionary writes its words, as only the whole column shows.

use hashbrown::HashMap;
use lexmap_core::vocabulary::{Match, Vocabulary};

/// A short word is an article or a sign of the infinitive if it opens so many entries of two words,
/// and such a share of all. The first word of an idiom opens fewer.
const LONGEST_MARKER: usize = 3;
const LEAST_OPENED: usize = 4;
const LEAST_SHARE: f64 = 0.04;
/// A list that only happens to have no names means `turkey` and not `Turkey`. So where few of its
/// words have a commoner case, only one that stands this many times as early is taken.
const FAR_EARLIER: u32 = 20;

pub(super) struct Habits<'a> {
    vocabulary: &'a Vocabulary,
    matching: Match,
    markers: Vec<String>,
    /// If it never uses capitals, how many times as early another case must stand to be taken.
    lead: Option<u32>,
}

impl<'a> Habits<'a> {
    pub fn of<'w>(
        words: impl Iterator<Item = &'w str> + Clone,
        vocabulary: &'a Vocabulary,
        matching: Match,
    ) -> Self {
        let (mut count, mut capitalized, mut openings) = (0, 0, HashMap::<String, usize>::new());
        for word in words.clone() {
            count += 1;
            capitalized += usize::from(word.contains(char::is_uppercase));
            let short = |(first, rest): &(&str, &str)| {
                first.chars().count() <= LONGEST_MARKER && !rest.contains(' ')
            };
            if let Some((first, _)) = word.split_once(' ').filter(short) {
                *openings.entry(first.to_lowercase()).or_default() += 1;
            }
        }
        openings.retain(|_, opened| {
            *opened >= LEAST_OPENED && *opened as f64 >= LEAST_SHARE * count as f64
        });
        let is_caseless = matching == Match::Lenient && 50 * capitalized <= count;
        let lead = is_caseless.then(|| {
            let rows = words.filter_map(|word| vocabulary.row(word));
            let shadowed = rows.filter(|&row| vocabulary.commonest_case(row) < row).count();
            if 10 * shadowed >= count { 1 } else { FAR_EARLIER }
        });
        Self { vocabulary, matching, markers: openings.into_keys().collect(), lead }
    }

    /// The row of a cell as a whole.
    pub fn whole(&self, cell: &str) -> Option<u32> {
        self.vocabulary.find(cell, self.matching).map(|row| self.usual(cell, row))
    }

    /// The row of a word that may have an article or a note.
    pub fn headword(&self, typed: &str) -> Option<u32> {
        let row = self.vocabulary.find_headword(typed, self.matching, &self.markers)?;
        Some(self.usual(typed, row))
    }

    /// In vectors with capitals, `haus` is a rare slip for `Haus`, and its vector is poor.
    fn usual(&self, typed: &str, row: u32) -> u32 {
        let Some(lead) = self.lead.filter(|_| !typed.contains(char::is_uppercase)) else {
            return row;
        };
        Some(self.vocabulary.commonest_case(row))
            .filter(|first| first.saturating_mul(lead) < row)
            .unwrap_or(row)
    }
}
