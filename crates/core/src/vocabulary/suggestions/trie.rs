//! A trie that can be walked with a few slips.

use std::ops::Range;

/// A trie stops branching at this many words, which keeps their long tails out of it.
const LEAF_WORDS: usize = 4;

#[derive(Debug, Clone)]
pub(super) struct Trie {
    /// The root is the first. A node's children are adjacent, in the order of their letters.
    nodes: Vec<Node>,
    rows: Vec<u32>,
}

#[derive(Debug, Clone)]
struct Node {
    letter: char,
    children: Range<u32>,
    /// A part of [`Trie::rows`]: the words that end here or, in a leaf, all that come this way.
    words: Range<u32>,
}

impl Trie {
    /// `letter` gives a row's letter at a depth.
    pub fn new(words: usize, letter: impl Fn(u32, usize) -> Option<char>) -> Self {
        let mut rows: Vec<u32> = (0..words as u32).collect();
        let mut nodes = vec![Node { letter: '\0', children: 0..0, words: 0..words as u32 }];
        let (mut waiting, mut sorted) = (vec![(0, 0)], Vec::new());
        while let Some((node, depth)) = waiting.pop() {
            let Range { start, end } = nodes[node].words;
            let below = &mut rows[start as usize..end as usize];
            if below.len() <= LEAF_WORDS {
                continue;
            }
            sorted.clear();
            sorted.extend(below.iter().map(|&row| (letter(row, depth), row)));
            sorted.sort_unstable_by_key(|&(letter, _)| letter);
            below.iter_mut().zip(&sorted).for_each(|(place, &(_, row))| *place = row);

            let (first_child, mut at) = (nodes.len() as u32, start);
            nodes[node].words = start..start;
            for group in sorted.chunk_by(|one, other| one.0 == other.0) {
                let words = at..at + group.len() as u32;
                at = words.end;
                if let Some(letter) = group[0].0 {
                    waiting.push((nodes.len(), depth + 1));
                    nodes.push(Node { letter, children: 0..0, words });
                } else {
                    nodes[node].words = words;
                }
            }
            nodes[node].children = first_child..nodes.len() as u32;
        }
        Self { nodes, rows }
    }

    /// Adds the rows of all words within `slips` of the letters, if `kept` of the slips are left
    /// after the first `half` letters. It adds some others too, and some rows twice.
    pub fn gather(
        &self,
        letters: &[char],
        slips: usize,
        (half, kept): (usize, usize),
        rows: &mut Vec<u32>,
    ) {
        Walk { trie: self, letters, half, kept, rows }.follow(0, 0, slips, None);
    }

    fn child(&self, node: u32, letter: char) -> Option<u32> {
        let Range { start, end } = self.nodes[node as usize].children;
        let children = &self.nodes[start as usize..end as usize];
        let place = children.binary_search_by_key(&letter, |child| child.letter).ok()?;
        Some(start + place as u32)
    }
}

struct Walk<'a> {
    trie: &'a Trie,
    letters: &'a [char],
    /// Within this many letters, `kept` slips must stay unspent.
    half: usize,
    kept: usize,
    rows: &'a mut Vec<u32>,
}

impl Walk<'_> {
    /// Follows the letters from `at`, and spends a slip wherever a word differs from them.
    /// Words that go on with the `dropped` letter did not differ there, so they are passed over.
    fn follow(&mut self, mut node: u32, mut at: usize, slips: usize, mut dropped: Option<char>) {
        let (trie, letters) = (self.trie, self.letters);
        loop {
            let Node { children, words, .. } = &trie.nodes[node as usize];
            let letter = letters.get(at).copied();
            if children.is_empty() || letter.is_none() {
                self.rows.extend(&trie.rows[words.start as usize..words.end as usize]);
            }
            if children.is_empty() {
                return;
            }
            if slips > if at < self.half { self.kept } else { 0 } {
                self.slip(node, at, slips - 1);
            }
            let next = letter.filter(|_| letter != dropped.take());
            let Some(child) = next.and_then(|letter| trie.child(node, letter)) else { return };
            (node, at) = (child, at + 1);
        }
    }

    fn slip(&mut self, node: u32, at: usize, left: usize) {
        let (trie, letter) = (self.trie, self.letters.get(at).copied());
        if letter.is_some() {
            self.follow(node, at + 1, left, letter);
        }
        for child in trie.nodes[node as usize].children.clone() {
            let other = trie.nodes[child as usize].letter;
            if letter == Some(other) {
                continue;
            }
            self.follow(child, at, left, None);
            let Some(letter) = letter else { continue };
            self.follow(child, at + 1, left, None);
            if self.letters.get(at + 1) == Some(&other)
                && let Some(swapped) = trie.child(child, letter)
            {
                self.follow(swapped, at + 2, left, None);
            }
        }
    }
}
