//! Splits a bill to the cent. The first people pay the cents that are left over.

/// Each person's share, or `None` if there is nobody to pay.
pub fn by_dividing(cents: u32, people: usize) -> Option<Vec<u32>> {
    let people = u32::try_from(people).ok()?;
    let each = cents.checked_div(people)?;
    let left_over = cents % people;
    Some((0..people).map(|person| each + u32::from(person < left_over)).collect())
}

/// The same, one cent at a time. It is slow, and plainly right.
pub fn by_dealing(cents: u32, people: usize) -> Option<Vec<u32>> {
    if people == 0 {
        return None;
    }
    let mut shares = vec![0; people];
    (0..people).cycle().take(cents as usize).for_each(|person| shares[person] += 1);
    Some(shares)
}
