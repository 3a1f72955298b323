//! The sentences that a run keeps, and finding those that show a translation in use.

use std::sync::OnceLock;

use hashbrown::HashMap;
use lexmap_core::details::SentencePair;
use lexmap_core::sorting::Arrange;
use serde::{Deserialize, Serialize};

use crate::aligner::AlignedText;
use crate::letters::is_letter;
use crate::text::ParallelText;
use crate::tokens::key;

/// Of a longer text, a sentence is kept only for a word that has fewer than [`ENOUGH`] yet.
const ALL_KEPT: usize = 40_000;
const MOST_KEPT: usize = 150_000;
const ENOUGH: usize = 8;
/// In characters. A shorter sentence shows no context, and a longer one is not read.
const IDEAL_LENGTH: usize = 40;
const LONGEST: usize = 400;

/// Pairs of sentences, the best examples first.
#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Sentences {
    pairs: Vec<[String; 2]>,
    /// For each side, the pairs in which each run of letters occurs.
    #[serde(skip)]
    index: OnceLock<[HashMap<String, Vec<u32>>; 2]>,
}

/// Each run of letters, folded, with where it begins and ends in characters.
fn runs(text: &str) -> Vec<(String, [usize; 2])> {
    let mut start = 0;
    let run = |run: &str| {
        let end = start + run.chars().count();
        let place = [std::mem::replace(&mut start, end + 1), end];
        (!run.is_empty()).then(|| (key(run), place))
    };
    text.split(|character| !is_letter(character)).filter_map(run).collect()
}

impl Sentences {
    /// Prefers short sentences whose words the aligner has accounted for.
    pub fn of(text: &ParallelText, aligned: &AlignedText) -> Self {
        let pair = |number: usize| text.sides.each_ref().map(|side| side.get(number));
        let cost = |number: usize| {
            let length =
                pair(number).map(|side| side.chars().count()).into_iter().max().unwrap_or(0);
            let awkwardness =
                (length as f32 / IDEAL_LENGTH as f32).ln().abs() - 2.0 * aligned.fits[number];
            (length <= LONGEST && aligned.fits[number] > 0.0).then_some((awkwardness, number))
        };
        let mut order: Vec<(f32, usize)> = (0..text.len()).filter_map(cost).collect();
        order.arrange_by(|a, b| a.0.total_cmp(&b.0));
        let (mut pairs, mut seen, mut shown) =
            (Vec::new(), hashbrown::HashSet::new(), HashMap::<&str, usize>::new());
        for own in order.iter().map(|&(_, number)| pair(number)).filter(|own| own[0] != own[1]) {
            let words = || own[0].split(|character| !is_letter(character));
            let is_needed = order.len() <= ALL_KEPT
                || words().any(|word| shown.get(word).is_none_or(|&count| count < ENOUGH));
            if is_needed && pairs.len() < MOST_KEPT && seen.insert(own[0]) {
                words().for_each(|word| *shown.entry(word).or_default() += 1);
                pairs.push(own.map(|side| side.split_whitespace().collect::<Vec<_>>().join(" ")));
            }
        }
        Self { pairs, index: OnceLock::new() }
    }

    /// Up to `count` pairs that have one of the first `forms` in the source sentence, and one of the
    /// second in its translation. With `reverse`, the text's translation is the source.
    pub fn find(&self, mut forms: [&[&str]; 2], count: usize, reverse: bool) -> Vec<SentencePair> {
        forms.rotate_left(usize::from(reverse));
        let wanted = forms.map(|forms| {
            Vec::from_iter(forms.iter().map(|form| runs(form)).filter(|runs| !runs.is_empty()))
        });
        let index = self.index.get_or_init(|| [0, 1].map(|side| self.indexed(side)));
        let places = |side: usize, form: &Vec<(String, _)>| {
            let each =
                form.iter().map(|run| index[side].get(&run.0).map_or(&[][..], Vec::as_slice));
            each.min_by_key(|places| places.len()).unwrap_or_default()
        };
        let [sources, targets] =
            [0, 1].map(|side| Vec::from_iter(wanted[side].iter().map(|form| places(side, form))));
        let size = |lists: &[&[u32]]| lists.iter().map(|list| list.len()).sum::<usize>();
        let [few, many] =
            if size(&sources) <= size(&targets) { [sources, targets] } else { [targets, sources] };
        let mut numbers = few.concat();
        numbers.arrange();
        numbers.dedup();
        numbers.retain(|number| many.iter().any(|list| list.binary_search(number).is_ok()));

        let example = |number: u32| {
            let mut sentences = self.pairs[number as usize].clone();
            let locate = |side: usize| {
                let all = runs(&sentences[side]);
                wanted[side].iter().find_map(|form| {
                    let is_form = |own: &&[(String, _)]| {
                        own.iter().map(|run| &run.0).eq(form.iter().map(|run| &run.0))
                    };
                    all.windows(form.len())
                        .find(is_form)
                        .map(|own| [own[0].1[0], own[own.len() - 1].1[1]])
                })
            };
            let mut marks = [locate(0)?, locate(1)?];
            marks.rotate_left(usize::from(reverse));
            sentences.rotate_left(usize::from(reverse));
            let [source, target] = sentences;
            Some(SentencePair { source, target, marks })
        };
        numbers.into_iter().filter_map(example).take(count).collect()
    }

    fn indexed(&self, side: usize) -> HashMap<String, Vec<u32>> {
        let mut index = HashMap::<String, Vec<u32>>::new();
        for (number, pair) in (0..).zip(&self.pairs) {
            for (run, _) in runs(&pair[side]) {
                let places = index.entry(run).or_default();
                places.extend((places.last() != Some(&number)).then_some(number));
            }
        }
        index
    }
}
