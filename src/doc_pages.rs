//! Compiles the examples in docs/.
