//! From segments as they were written to numbered words, in any script that has spaces.

use hashbrown::HashMap;
use lexmap_core::vocabulary::fold;

use crate::letters::{APOSTROPHES, apostrophes_are_letters, is_letter};
use crate::text::Segments;

/// These join the letters on both sides of them into one word.
const JOINERS: &str = "'’‘ʼ-‐·״׳\u{200C}\u{200D}\u{AD}";
/// After these, a capital says nothing about a word.
const STOPS: &str = ".!?:\"“”„«»‘'¿¡(—–-…";
/// A short piece beside an apostrophe is a word of its own, as `l'` and `'s` are, if it goes with
/// this many words that also stand alone.
const LEAST_HOSTS: usize = 12;
/// Longer runs of letters are addresses or noise.
const LONGEST_WORD_BYTES: usize = 120;

/// A word or a mark, in all its capitalisations.
#[derive(Clone, Default)]
pub(crate) struct Term {
    /// As it is usually written within a sentence.
    pub spelling: String,
    pub count: u32,
    pub is_word: bool,
}

/// One side of a text.
pub(crate) struct Tokens {
    pub terms: Vec<Term>,
    pub ids: Vec<u32>,
    /// Where each segment begins, and then where the last ends.
    pub starts: Vec<usize>,
}

/// The words and the marks. `edges` says whether an apostrophe may begin a word, and end one.
fn split(mut text: &str, edges: [bool; 2]) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        text = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{200B}');
        let mut characters = text.char_indices().peekable();
        let (_, first) = characters.next()?;
        let mut end = first.len_utf8();
        let opens = edges[0] && APOSTROPHES.contains(&first) && text[end..].starts_with(is_letter);
        while let Some((at, character)) = characters.next().filter(|_| is_letter(first) || opens) {
            let joins = |next: &(usize, char)| JOINERS.contains(character) && is_letter(next.1);
            let closes =
                edges[1] && APOSTROPHES.contains(&character) && text[..at].ends_with(is_letter);
            if !is_letter(character) && !closes && !characters.peek().is_some_and(joins) {
                break;
            }
            end = at + character.len_utf8();
        }
        let token;
        (token, text) = text.split_at(end);
        Some(token)
    })
}

pub(crate) fn key(word: &str) -> String {
    fold(&word.replace(APOSTROPHES, "'").replace('\u{AD}', ""))
}

impl Tokens {
    pub fn of(segments: &Segments) -> Self {
        // Each spelling has its number, and its counts within a sentence and in all.
        let (mut numbers, mut spellings) =
            (HashMap::<&str, u32>::new(), Vec::<(&str, [u32; 2])>::new());
        let (mut ids, mut starts) = (Vec::new(), vec![0]);
        let (edges, is_numbered) = (apostrophes_are_letters(segments), has_verse_numbers(segments));
        for segment in segments.iter() {
            let mut is_within = false;
            let rest = segment.trim_start_matches(|c: char| is_numbered && c.is_numeric());
            for token in split(if rest.is_empty() { segment } else { rest }, edges) {
                let number = *numbers.entry(token).or_insert_with(|| {
                    spellings.push((token, [0; 2]));
                    spellings.len() as u32 - 1
                });
                let counts = &mut spellings[number as usize].1;
                *counts = [counts[0] + u32::from(is_within), counts[1] + 1];
                is_within = token.starts_with(is_letter) || !STOPS.contains(token);
                ids.push(number);
            }
            starts.push(ids.len());
        }
        let (terms, pieces) = terms_of(&spellings, edges.contains(&true));
        let mut tokens = Self { terms, ids, starts };
        tokens.rewrite(|rest, out| {
            out.extend(pieces[rest[0] as usize].iter().flatten());
            1
        });
        tokens
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn segment(&self, number: usize) -> &[u32] {
        &self.ids[self.starts[number]..self.starts[number + 1]]
    }

    /// Empties the other segments, so that their words do not count.
    pub fn keep_only(&mut self, segments: &[u32]) {
        let (mut ids, mut starts) = (Vec::with_capacity(self.ids.len()), vec![0]);
        let mut kept = segments.iter().peekable();
        for number in 0..self.len() {
            if kept.next_if(|&&own| own as usize == number).is_some() {
                ids.extend_from_slice(self.segment(number));
            }
            starts.push(ids.len());
        }
        self.replace(ids, starts);
    }

    /// Replaces the tokens, and counts them again. `step` sees the rest of a segment, adds what
    /// stands for the start of it, and says how many tokens that was.
    pub fn rewrite(&mut self, mut step: impl FnMut(&[u32], &mut Vec<u32>) -> usize) {
        let (mut ids, mut starts) = (Vec::with_capacity(self.ids.len()), vec![0]);
        for number in 0..self.len() {
            let mut rest = self.segment(number);
            while !rest.is_empty() {
                rest = &rest[step(rest, &mut ids)..];
            }
            starts.push(ids.len());
        }
        self.replace(ids, starts);
    }

    fn replace(&mut self, ids: Vec<u32>, starts: Vec<usize>) {
        self.terms.iter_mut().for_each(|term| term.count = 0);
        ids.iter().for_each(|&id| self.terms[id as usize].count += 1);
        (self.ids, self.starts) = (ids, starts);
    }

    /// The segments that each term occurs in.
    pub fn occurrences(&self, segments: &[u32]) -> Vec<Vec<u32>> {
        let mut found = vec![Vec::new(); self.terms.len()];
        for &number in segments {
            for &id in self.segment(number as usize) {
                let own: &mut Vec<u32> = &mut found[id as usize];
                own.extend((own.last() != Some(&number)).then_some(number));
            }
        }
        found
    }
}

/// Whether many segments begin with a number that is joined to their first word.
fn has_verse_numbers(segments: &Segments) -> bool {
    let is_joined = |segment: &&str| {
        segment.starts_with(char::is_numeric)
            && segment.trim_start_matches(char::is_numeric).starts_with(is_letter)
    };
    3 * segments.iter().filter(is_joined).count() > segments.len()
}

/// The terms, and the one or two of them that each spelling consists of.
fn terms_of(
    spellings: &[(&str, [u32; 2])],
    has_letter_apostrophes: bool,
) -> (Vec<Term>, Vec<[Option<u32>; 2]>) {
    let clitics = Clitics::of(spellings, has_letter_apostrophes);
    let (mut terms, mut numbers) = (Vec::<(&str, (u32, bool, u32))>::new(), HashMap::new());
    let mut pieces = Vec::new();
    for &(spelling, [within, all]) in spellings {
        let mut term = |piece| {
            let number = *numbers.entry(key(piece)).or_insert(terms.len());
            // Where the text does not show a word's capitals, it has none.
            let claim = (within, !str::contains(piece, char::is_uppercase), all);
            match terms.get_mut(number) {
                Some(usual) if usual.1 < claim => *usual = (piece, claim),
                Some(_) => {}
                None => terms.push((piece, claim)),
            }
            Some(number as u32)
        };
        pieces.push(
            clitics
                .split(spelling)
                .map_or_else(|| [Some(spelling), None], |two| two.map(Some))
                .map(|piece| piece.and_then(&mut term)),
        );
    }
    let term = |(spelling, (within, ..)): (&str, (u32, bool, u32))| {
        let letters = spelling.trim_matches(|c| has_letter_apostrophes && APOSTROPHES.contains(&c));
        let is_word = letters.starts_with(is_letter)
            && letters.ends_with(is_letter)
            && spelling.contains(char::is_alphabetic)
            && spelling.len() <= LONGEST_WORD_BYTES;
        let is_only_first = within == 0 && !letters.chars().skip(1).any(char::is_uppercase);
        let spelling = if is_only_first { spelling.to_lowercase() } else { spelling.to_owned() };
        Term { spelling: spelling.replace('\u{AD}', ""), count: 0, is_word }
    };
    (terms.into_iter().map(term).collect(), pieces)
}

/// The pieces that a language writes against other words, each with its apostrophe.
struct Clitics(HashMap<String, [usize; 2]>);

impl Clitics {
    fn of(spellings: &[(&str, [u32; 2])], has_letter_apostrophes: bool) -> Self {
        let keys: hashbrown::HashSet<String> =
            spellings.iter().map(|spelling| key(spelling.0)).collect();
        let mut hosts = HashMap::<String, [usize; 2]>::new();
        for [clitic, host] in
            keys.iter().flat_map(|word| Self::readings(word)).map(|(_, parts)| parts)
        {
            hosts.entry(clitic.to_owned()).or_default()[usize::from(keys.contains(host))] += 1;
        }
        // Where apostrophes are letters, some of what follows them is a word by chance.
        hosts.retain(|_, &mut [bound, free]| {
            free >= LEAST_HOSTS && (!has_letter_apostrophes || free > 2 * bound)
        });
        Self(hosts)
    }

    /// Where the word could be parted, with the clitic and its host.
    fn readings(word: &str) -> impl Iterator<Item = (usize, [&str; 2])> {
        let before = word.match_indices(APOSTROPHES).next().map(|(at, mark)| at + mark.len());
        let before = before.map(|end| (end, [&word[..end], &word[end..]]));
        let after = word.rfind(APOSTROPHES).map(|start| (start, [&word[start..], &word[..start]]));
        before
            .into_iter()
            .chain(after)
            .filter(|(_, [clitic, host])| clitic.chars().count() <= 3 && host.len() > 2)
    }

    fn split<'a>(&self, word: &'a str) -> Option<[&'a str; 2]> {
        let (at, _) =
            Self::readings(word).find(|(_, [clitic, _])| self.0.contains_key(&key(clitic)))?;
        Some(word.split_at(at).into())
    }
}

/// Whether the side is mostly in a script that puts no spaces between words, and has not been given any.
pub(crate) fn lacks_spaces(tokens: &Tokens) -> bool {
    // The longest that words are on average: in Chinese, Japanese and Yi, and in the scripts of
    // mainland South-East Asia.
    let usual_length = |letter: char| match letter as u32 {
        0x3040..=0x30FF | 0x3400..=0xA48C | 0x20000..=0x2FFFF => Some(3.5),
        0xE00..=0xEFF | 0x1000..=0x109F | 0x1780..=0x17FF | 0x1950..=0x1AAF => Some(9.0),
        _ => None,
    };
    let (mut letters, mut unspaced, mut allowed) = (0.0, 0.0, 0.0);
    for Term { spelling, count, .. } in
        tokens.terms.iter().filter(|term| term.spelling.starts_with(is_letter))
    {
        let length = spelling.chars().count() as f64 * f64::from(*count);
        letters += length;
        if let Some(usual) = spelling.chars().find_map(usual_length) {
            unspaced += length;
            allowed += usual * f64::from(*count);
        }
    }
    2.0 * unspaced > letters && unspaced > allowed
}
