//! What each generated scenario asserts on.
//!
//! This file is also copied into each test crate, so a scenario passes only if the definitions
//! that ran, and every argument they got, are the ones the generator meant.

#[derive(Debug, Default)]
pub struct Checksum(u32);

impl Checksum {
    pub fn add_int(&mut self, value: i64) {
        let mixed = (i64::from(self.0) ^ value).wrapping_mul(0x5851_f42d_4c95_7f2d);
        self.0 = (mixed >> 32) as u32;
    }

    pub fn add_float(&mut self, value: f64) {
        self.add_int(value.to_bits().cast_signed());
    }

    pub fn add_text(&mut self, text: &str) {
        for byte in text.bytes() {
            self.add_int(byte.into());
        }
    }

    /// The work of a CPU-bound step.
    pub fn add_range(&mut self, first: i64, last: i64) {
        for value in first..=last {
            self.add_int(value);
        }
    }

    pub fn value(&self) -> u32 {
        self.0
    }
}
