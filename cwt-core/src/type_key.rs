//! A type's identity in a constant.

use std::any::TypeId;
use std::fmt;
use std::hash::{Hash, Hasher};

/// A [`TypeId`] that is looked up when it is used, since a constant cannot call `TypeId::of` before Rust 1.91.
#[derive(Clone, Copy)]
pub struct TypeKey(fn() -> TypeId);

impl TypeKey {
    /// The key of `T`.
    pub const fn of<T: 'static>() -> Self {
        Self(TypeId::of::<T>)
    }

    /// The identity that this key stands for.
    pub fn id(self) -> TypeId {
        (self.0)()
    }
}

impl PartialEq for TypeKey {
    fn eq(&self, other: &Self) -> bool {
        self.id() == other.id()
    }
}

impl Eq for TypeKey {}

impl Hash for TypeKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.id().hash(state);
    }
}

impl fmt::Debug for TypeKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.id().fmt(f)
    }
}
