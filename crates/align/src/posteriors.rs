//! For one pair of segments and one direction, the chance that each word comes from each other word.
//!
//! The first passes only favour the diagonal (Dyer, Chahuneau and Smith, NAACL 2013). The later ones
//! use the hidden Markov model of Vogel, Ney and Tillmann (COLING 1996), with the empty word of Och and
//! Ney (2003). All long jumps share one weight, so a word costs time in proportion to the other side.

/// Jumps of up to this many places have weights of their own.
const REACH: usize = 6;
const JUMPS: usize = 2 * REACH + 1;
/// The chance that a word comes from no other.
const EMPTY: f32 = 0.08;
/// How strongly the diagonal is favoured.
const TENSION: f32 = 4.0;

/// The weight of each short jump, and then that of any one long jump.
#[derive(Clone, Copy)]
pub(crate) struct Jumps([f32; JUMPS + 1]);

/// The expected number of each short jump, of long ones, and of the places that those could reach.
pub(crate) type JumpCounts = [f32; JUMPS + 2];

impl Jumps {
    pub fn initial() -> Self {
        Self(std::array::from_fn(|jump| {
            if jump < JUMPS { 0.6_f32.powi(jump.abs_diff(REACH + 1) as i32) } else { 0.02 }
        }))
    }

    pub fn of(counts: [f64; JUMPS + 2]) -> Self {
        let all: f64 = counts[..=JUMPS].iter().sum::<f64>() + 1.0;
        let long = (counts[JUMPS] + 1.0) / (counts[JUMPS + 1] + all) + 1e-3;
        Self(std::array::from_fn(
            |jump| if jump < JUMPS { (counts[jump] / all).max(long) } else { long } as f32,
        ))
    }
}

/// Memory that serves one pair after another.
#[derive(Default)]
pub(crate) struct Lattice {
    /// A row for each word, with a column for each word that it may come from. It goes in as
    /// likelihoods, and comes out as posteriors.
    pub cells: Vec<f32>,
    /// Each word's likelihood if it comes from no other.
    pub unlinked: Vec<f32>,
    forward: Vec<f32>,
    linked: Vec<f32>,
    scales: Vec<f32>,
    rows: [Vec<f32>; 4],
}

impl Lattice {
    pub fn along_diagonal(&mut self, width: usize) {
        let (height, [rising, ..]) = (self.unlinked.len(), &mut self.rows);
        let exponent =
            |place: usize, count: usize| (TENSION * (place as f32 + 0.5) / count as f32).exp();
        rising.clear();
        rising.extend((0..width).map(|column| exponent(column, width)));
        for (number, row) in self.cells.chunks_mut(width).enumerate() {
            let (own, mut weights, mut total) = (exponent(number, height), 0.0, 0.0);
            for (cell, &other) in row.iter_mut().zip(&*rising) {
                let weight = own.min(other) / own.max(other);
                *cell *= weight;
                (weights, total) = (weights + weight, total + *cell);
            }
            let scale = (total + weights * self.unlinked[number] * EMPTY / (1.0 - EMPTY)).recip();
            row.iter_mut().for_each(|cell| *cell *= scale);
        }
    }

    /// The forward-backward algorithm. A word that comes from no other leaves the place where it was.
    pub fn by_jumps(&mut self, width: usize, Jumps(weights): &Jumps, counts: &mut JumpCounts) {
        let Self {
            cells,
            unlinked,
            forward,
            linked,
            scales,
            rows: [leaving, padded, backward, from],
        } = self;
        let (height, long, empty) = (unlinked.len(), weights[JUMPS], EMPTY);
        let short: [f32; JUMPS] = std::array::from_fn(|jump| weights[jump] - long);
        // For each place, what makes the chances of all jumps from it add up.
        leaving.clear();
        leaving.extend((0..width).map(|place| {
            let within = &short[REACH.saturating_sub(place)..JUMPS.min(REACH + width - place)];
            (1.0 - empty) / (within.iter().sum::<f32>() + long * width as f32)
        }));
        for (buffer, length) in [
            (&mut *forward, (height + 1) * width),
            (linked, height * width),
            (scales, height),
            (padded, width + 2 * REACH),
            (from, width),
        ] {
            buffer.clear();
            buffer.resize(length, 0.0);
        }
        forward[0] = 1.0;
        for word in 0..height {
            let (before, now) = forward[word * width..].split_at_mut(width);
            let (likelihoods, linked) =
                (&cells[word * width..][..width], &mut linked[word * width..][..width]);
            multiply(&mut padded[REACH..], before, leaving);
            linked.fill(long * sum(padded));
            for (jump, &weight) in short.iter().enumerate() {
                add_scaled(linked, weight, &padded[2 * REACH - jump..]);
            }
            linked.iter_mut().zip(likelihoods).for_each(|(cell, likelihood)| *cell *= likelihood);
            let stay = empty * unlinked[word];
            let scale = (sum(linked) + stay).recip();
            for ((now, linked), before) in now.iter_mut().zip(linked).zip(&*before) {
                *linked *= scale;
                *now = *linked + stay * scale * before;
            }
            scales[word] = scale;
        }
        backward.clear();
        backward.resize(width, 1.0);
        for word in (0..height).rev() {
            let row = &mut cells[word * width..][..width];
            multiply(&mut padded[REACH..], row, backward);
            padded.iter_mut().for_each(|cell| *cell *= scales[word]);
            multiply(row, &linked[word * width..][..width], backward);
            multiply(from, &forward[word * width..][..width], leaving);
            let all = sum(row);
            let mut long_jumps = all;
            let sums = &mut linked[word * width..][..width];
            sums.fill(long * sum(padded));
            for (jump, &weight) in short.iter().enumerate() {
                add_scaled(sums, weight, &padded[jump..]);
                let expected = weights[jump] * dot(from, &padded[jump..]);
                counts[jump] += expected;
                long_jumps -= expected;
            }
            counts[JUMPS] += long_jumps.max(0.0);
            counts[JUMPS + 1] += all * width.saturating_sub(JUMPS - REACH / 2) as f32;
            let stay = empty * unlinked[word] * scales[word];
            for ((backward, sum), leaving) in backward.iter_mut().zip(&*sums).zip(&*leaving) {
                *backward = sum * leaving + stay * *backward;
            }
        }
    }
}

fn multiply(out: &mut [f32], a: &[f32], b: &[f32]) {
    out.iter_mut().zip(a).zip(b).for_each(|((out, a), b)| *out = a * b);
}

fn add_scaled(out: &mut [f32], weight: f32, values: &[f32]) {
    out.iter_mut().zip(values).for_each(|(out, value)| *out += weight * value);
}

/// In four lanes, which the compiler may not choose by itself.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((fours, rest), others) = (a.as_chunks::<4>(), b[..a.len()].as_chunks::<4>());
    let lanes = fours
        .iter()
        .zip(others.0)
        .fold([0.0; 4], |sums, (a, b)| std::array::from_fn(|n| sums[n] + a[n] * b[n]));
    lanes.iter().sum::<f32>() + rest.iter().zip(others.1).map(|(a, b)| a * b).sum::<f32>()
}

fn sum(values: &[f32]) -> f32 {
    let (fours, rest) = values.as_chunks::<4>();
    let lanes =
        fours.iter().fold([0.0; 4], |sums, four| std::array::from_fn(|n| sums[n] + four[n]));
    lanes.iter().sum::<f32>() + rest.iter().sum::<f32>()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The reference sums over every way of linking three words to nine, or to none.
    #[test]
    fn forward_and_backward_agree_with_enumeration() {
        const WIDTH: usize = 9;
        let likelihoods: Vec<f32> =
            (0..3 * WIDTH).map(|cell| (cell as f32).sin().abs() + 0.01).collect();
        let (unlinked, jumps) = ([0.3, 0.05, 0.9], Jumps::initial());
        let weight = |from: usize, to: usize| {
            jumps.0[if from.abs_diff(to) > REACH { JUMPS } else { REACH + to - from }]
        };
        let (mut expected, mut total) = (vec![0.0; 3 * WIDTH], 0.0);
        for code in 0..(WIDTH + 1).pow(3) {
            let links = [0, 1, 2].map(|word| code / (WIDTH + 1).pow(word) % (WIDTH + 1));
            let (mut chance, mut place) = (1.0, 0);
            for (word, link) in links.into_iter().enumerate() {
                if link == WIDTH {
                    chance *= EMPTY * unlinked[word];
                } else {
                    let all: f32 = (0..WIDTH).map(|to| weight(place, to)).sum();
                    chance *= (1.0 - EMPTY) * weight(place, link) / all
                        * likelihoods[word * WIDTH + link];
                    place = link;
                }
            }
            total += chance;
            (0..3)
                .filter(|&word| links[word] < WIDTH)
                .for_each(|word| expected[word * WIDTH + links[word]] += chance);
        }
        let mut lattice =
            Lattice { cells: likelihoods, unlinked: unlinked.into(), ..Lattice::default() };
        let mut counts = [0.0; JUMPS + 2];
        lattice.by_jumps(WIDTH, &jumps, &mut counts);
        assert!(
            lattice
                .cells
                .iter()
                .zip(&expected)
                .all(|(found, sum)| (found - sum / total).abs() < 1e-4)
        );
        assert!((sum(&counts[..=JUMPS]) - sum(&lattice.cells)).abs() < 1e-4);
    }
}
