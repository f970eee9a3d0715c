//! The bookings, in a file of the current folder.

use serde::{Deserialize, Serialize};

use crate::Result;

const FILE: &str = "bookings.json";
const NIGHTLY_RATE: u32 = 80;
const LONGEST_STAY: u32 = 28;

#[derive(Clone, Serialize, Deserialize)]
pub struct Booking {
    pub id: String,
    pub guest: String,
    pub nights: u32,
    pub price: u32,
    pub confirmed: bool,
}

pub fn all() -> Result<Vec<Booking>> {
    if !std::fs::exists(FILE)? {
        return Ok(Vec::new());
    }
    Ok(serde_json::from_slice(&std::fs::read(FILE)?)?)
}

pub fn save(bookings: &[Booking]) -> Result {
    Ok(std::fs::write(FILE, serde_json::to_string_pretty(bookings)?)?)
}

pub fn add(guest: &str, nights: u32) -> Result<Booking> {
    if !(1..=LONGEST_STAY).contains(&nights) {
        return Err(format!("a stay has 1 to {LONGEST_STAY} nights").into());
    }
    let id = uuid::Uuid::new_v4().to_string();
    let booking = Booking { id, guest: guest.to_owned(), nights, price: nights * NIGHTLY_RATE, confirmed: false };
    save(&[all()?, vec![booking.clone()]].concat())?;
    Ok(booking)
}
