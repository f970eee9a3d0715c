//! Stands for the product under test, whose panics on its own threads are its own business.

/// Panics.
pub fn crash() {
    panic!("the product has crashed");
}
