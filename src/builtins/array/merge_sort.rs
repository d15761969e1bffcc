//! Stable sorts whose comparison may fail or contradict itself, neither of which the standard library's allow.
//!
//! People print from their comparators, so these ask the questions that V8 asks, in its order. Only on arrays of
//! [`SHORTEST_MERGED`] elements or more do they part ways, where V8 merges its runs in another order.

const SHORTEST_MERGED: usize = 64;

/// The front half of TimSort: finds the runs that are in order already, extends short ones by binary insertion, and
/// then merges neighbours. `precedes` gets a later item and an earlier one, and says whether they must swap.
pub fn sort_by_runs<T: Copy, E>(items: &mut [T], precedes: &mut impl FnMut(T, T) -> Result<bool, E>) -> Result<(), E> {
    let shortest = shortest_run(items.len());
    let mut ends = Vec::new();
    let mut start = 0;
    while start < items.len() {
        let rest = &mut items[start..];
        let sorted = take_run(rest, precedes)?;
        let length = sorted.max(shortest).min(rest.len());
        (sorted..length).try_for_each(|next| insert_last(&mut rest[..=next], precedes))?;
        start += length;
        if start < items.len() {
            ends.push(start);
        }
    }
    merge_runs(items, 0, &ends, &mut Vec::new(), precedes)
}

/// The textbook merge sort, which V8 uses for typed arrays.
pub fn sort_by_halves<T: Copy, E>(
    items: &mut [T],
    scratch: &mut Vec<T>,
    precedes: &mut impl FnMut(T, T) -> Result<bool, E>,
) -> Result<(), E> {
    let middle = items.len() / 2;
    if middle == 0 {
        return Ok(());
    }
    sort_by_halves(&mut items[..middle], scratch, precedes)?;
    sort_by_halves(&mut items[middle..], scratch, precedes)?;
    merge(items, middle, scratch, precedes)
}

/// A length that divides the items into about a power of two of runs, so that merges are balanced.
fn shortest_run(mut length: usize) -> usize {
    let mut remainder = 0;
    while length >= SHORTEST_MERGED {
        remainder |= length % 2;
        length /= 2;
    }
    length + remainder
}

/// The length of the run at the front. One that strictly descends is turned round.
fn take_run<T: Copy, E>(items: &mut [T], precedes: &mut impl FnMut(T, T) -> Result<bool, E>) -> Result<usize, E> {
    let [first, second, ..] = *items else { return Ok(items.len()) };
    let descends = precedes(second, first)?;
    let mut length = 2;
    while length < items.len() && precedes(items[length], items[length - 1])? == descends {
        length += 1;
    }
    if descends {
        items[..length].reverse();
    }
    Ok(length)
}

/// Moves the last item to its place among the others, which are sorted.
fn insert_last<T: Copy, E>(items: &mut [T], precedes: &mut impl FnMut(T, T) -> Result<bool, E>) -> Result<(), E> {
    let last = items.len() - 1;
    let (item, mut low, mut high) = (items[last], 0, last);
    while low < high {
        let middle = low.midpoint(high);
        (low, high) =
            std::hint::select_unpredictable(precedes(item, items[middle])?, (low, middle), (middle + 1, high));
    }
    items.copy_within(low..last, low + 1);
    items[low] = item;
    Ok(())
}

/// Merges sorted runs into one. `boundaries` lie between them, and count from `offset` before the first item.
fn merge_runs<T: Copy, E>(
    items: &mut [T],
    offset: usize,
    boundaries: &[usize],
    scratch: &mut Vec<T>,
    precedes: &mut impl FnMut(T, T) -> Result<bool, E>,
) -> Result<(), E> {
    let (before, [boundary, after @ ..]) = boundaries.split_at(boundaries.len() / 2) else { return Ok(()) };
    let middle = boundary - offset;
    merge_runs(&mut items[..middle], offset, before, scratch, precedes)?;
    merge_runs(&mut items[middle..], *boundary, after, scratch, precedes)?;
    merge(items, middle, scratch, precedes)
}

fn merge<T: Copy, E>(
    items: &mut [T],
    middle: usize,
    scratch: &mut Vec<T>,
    precedes: &mut impl FnMut(T, T) -> Result<bool, E>,
) -> Result<(), E> {
    scratch.clear();
    scratch.extend_from_slice(&items[..middle]);
    let (mut left, mut right) = (0, middle);
    while left < middle && right < items.len() {
        let takes_right = precedes(items[right], scratch[left])?;
        items[left + right - middle] = std::hint::select_unpredictable(takes_right, items[right], scratch[left]);
        right += usize::from(takes_right);
        left += usize::from(!takes_right);
    }
    items[left + right - middle..right].copy_from_slice(&scratch[left..]);
    Ok(())
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn asks_what_v8_asks() {
        let mut questions = Vec::new();
        let mut ask = |later: u8, earlier: u8| {
            questions.push((later, earlier));
            Ok::<_, ()>(later < earlier)
        };
        sort_by_runs(&mut [3, 1, 2, 5, 4], &mut ask).unwrap();
        assert_eq!(questions, [(1, 3), (2, 1), (2, 3), (2, 1), (5, 2), (5, 3), (4, 3), (4, 5)]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::with_cases(64) })]

        #[test]
        fn both_sorts_are_stable(keys in vec(0..20u8, 0..400)) {
            let mut expected: Vec<_> = keys.into_iter().zip(0..400).collect();
            let (mut by_runs, mut by_halves) = (expected.clone(), expected.clone());
            let mut precedes = |later: (u8, u16), earlier: (u8, u16)| Ok::<_, ()>(later.0 < earlier.0);
            sort_by_runs(&mut by_runs, &mut precedes).unwrap();
            sort_by_halves(&mut by_halves, &mut Vec::new(), &mut precedes).unwrap();
            expected.sort_unstable();
            prop_assert_eq!(&by_runs, &expected);
            prop_assert_eq!(&by_halves, &expected);
        }

        #[test]
        fn contradictory_answers_lose_nothing(length in 0..400u16, answers in vec(any::<bool>(), 1..50)) {
            let mut items: Vec<_> = (0..length).collect();
            let mut answers = answers.into_iter().cycle();
            sort_by_runs(&mut items, &mut |_, _| answers.next().ok_or(())).unwrap();
            items.sort_unstable();
            prop_assert!(items.into_iter().eq(0..length));
        }
    }
}
