//! Dates as CI servers read them.

use std::time::Duration;

/// A time since the Unix epoch as `2024-02-29T13:05:09.042Z`.
pub fn iso_8601(time: Duration) -> String {
    const DAYS_IN_400_YEARS: u64 = 146_097;
    let days = time.as_secs() / 86_400;
    let second = time.as_secs() % 86_400;
    let mut year = 1970 + days / DAYS_IN_400_YEARS * 400;
    let mut day = days % DAYS_IN_400_YEARS;
    let leap_day = |year: u64| u64::from(year.is_multiple_of(if year.is_multiple_of(100) { 400 } else { 4 }));
    while day >= 365 + leap_day(year) {
        day -= 365 + leap_day(year);
        year += 1;
    }
    let lengths = [31, 28 + leap_day(year), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    let mut month = 0;
    while day >= lengths[month] {
        day -= lengths[month];
        month += 1;
    }
    let hour = second / 3600;
    let minute = second / 60 % 60;
    let second = second % 60;
    let millis = time.subsec_millis();
    format!("{year}-{:02}-{:02}T{hour:02}:{minute:02}:{second:02}.{millis:03}Z", month + 1, day + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn leap_days_and_the_ends_of_years_are_right() {
        for (millis, expected) in [
            (0, "1970-01-01T00:00:00.000Z"),
            (951_782_400_000, "2000-02-29T00:00:00.000Z"),
            (1_709_211_909_042, "2024-02-29T13:05:09.042Z"),
            (1_735_689_599_999, "2024-12-31T23:59:59.999Z"),
            (4_107_542_400_000, "2100-03-01T00:00:00.000Z"),
        ] {
            assert_eq!(iso_8601(Duration::from_millis(millis)), expected);
        }
    }
}
