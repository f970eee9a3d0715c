//! Stands for the product under test, whose panics on its own threads fail no run.

/// Panics.
pub fn crash() {
    panic!("the product has crashed");
}
