//! One stable sort for all the code that sorts seldom.
//!
//! The standard sorts are compiled again for each comparison, at about a fifth of a second each.
//! This one is compiled once, and is a few times slower, so hot loops keep the standard ones.

use std::cmp::Ordering;

pub trait Arrange<T> {
    fn arrange_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);

    /// Each key is computed once.
    fn arrange_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);

    fn arrange(&mut self)
    where
        T: Ord,
    {
        self.arrange_by(T::cmp);
    }
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, mut compare: impl FnMut(&T, &T) -> Ordering) {
        let order = order(self.len(), &mut |a, b| compare(&self[a], &self[b]));
        permute(order, &mut |a, b| self.swap(a, b));
    }

    fn arrange_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K) {
        let keys: Vec<K> = self.iter().map(key).collect();
        let order = order(self.len(), &mut |a, b| keys[a].cmp(&keys[b]));
        permute(order, &mut |a, b| self.swap(a, b));
    }
}

/// For each place, the one that its item comes from.
#[inline(never)]
fn order(length: usize, compare: &mut dyn FnMut(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..length).collect();
    order.sort_by(|&a, &b| compare(a, b));
    order
}

/// Follows each cycle of the `order`, and marks a place as done by pointing it at itself.
#[inline(never)]
fn permute(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let from = std::mem::replace(&mut order[place], place);
            if from == start {
                break;
            }
            swap(place, from);
            place = from;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;
    use crate::random::{Purpose, generator};

    #[test]
    fn it_gives_the_order_of_the_standard_stable_sort() {
        let mut rng = generator(0, Purpose::Start);
        for length in 0..200 {
            let items: Vec<(u8, usize)> =
                (0..length).map(|place| (rng.random_range(0..9), place)).collect();
            let [mut expected, mut by_key, mut by_order] = [(); 3].map(|()| items.clone());
            expected.sort_by_key(|item| item.0);
            by_key.arrange_by_key(|item| item.0);
            by_order.arrange_by(|a, b| a.0.cmp(&b.0));
            assert!(by_key == expected && by_order == expected, "{items:?}");
        }
    }
}
