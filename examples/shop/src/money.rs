//! How the shop writes money.

/// An amount as customers see it, such as `$2.50`.
#[must_use]
pub fn format_money(cents: u32) -> String {
    format!("${}.{:02}", cents / 100, cents % 100)
}
