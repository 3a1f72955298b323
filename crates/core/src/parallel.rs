//! Rayon behind function pointers, for work that comes in large pieces.
//!
//! Rayon's own `join` and `map` are compiled again for each closure, and these only once.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

/// Runs the two side by side.
pub fn join<A: Send, B: Send>(
    a: impl FnOnce() -> A + Send,
    b: impl FnOnce() -> B + Send,
) -> (A, B) {
    let (mut a, mut b, mut first, mut second) = (Some(a), Some(b), None, None);
    run_both(&mut || first = a.take().map(|a| a()), &mut || second = b.take().map(|b| b()));
    first.zip(second).expect("rayon runs both closures")
}

/// What `work` gives for each number below `count`, in order.
pub fn map<T: Send, All: FromIterator<T>>(count: usize, work: impl Fn(usize) -> T + Sync) -> All {
    let slots: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::new(None)).collect();
    run_each(count, &|number| {
        *slots[number].lock().unwrap_or_else(PoisonError::into_inner) = Some(work(number));
    });
    slots.into_iter().filter_map(|slot| slot.into_inner().ok()?).collect()
}

#[inline(never)]
fn run_both(a: &mut (dyn FnMut() + Send), b: &mut (dyn FnMut() + Send)) {
    rayon::join(a, b);
}

#[inline(never)]
fn run_each(count: usize, work: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().for_each(work);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_the_first_error_wins() {
        let (squares, failed): (Vec<usize>, Result<Vec<usize>, usize>) = join(
            || map(1000, |number| number * number),
            || map(1000, |number| if number % 300 == 299 { Err(number) } else { Ok(number) }),
        );
        assert!(squares.into_iter().eq((0..1000).map(|number| number * number)));
        assert_eq!(failed, Err(299));
    }
}
