//! A scenario's values, one of each type.

use std::any::{Any, TypeId};
use std::cell::{Ref, RefCell, RefMut};
use std::sync::Arc;

/// The values that a scenario has built, oldest first.
#[derive(Default)]
pub struct State {
    slots: Vec<Slot>,
}

pub(super) struct Slot {
    id: TypeId,
    /// The type's name, for a message if its drop panics.
    pub name: &'static str,
    value: RefCell<Value>,
}

pub(super) enum Value {
    Own(Box<dyn Any>),
    /// A run fixture.
    Shared(Arc<dyn Any + Send + Sync>),
}

impl State {
    fn find(&self, id: TypeId) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.id == id)
    }

    pub(super) fn has(&self, id: TypeId) -> bool {
        self.find(id).is_some()
    }

    pub(super) fn insert(&mut self, id: TypeId, name: &'static str, value: Value) {
        self.slots.push(Slot { id, name, value: RefCell::new(value) });
    }

    pub(super) fn remove_newest(&mut self) -> Option<Slot> {
        self.slots.pop()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    /// The value of this type, if it has been built.
    pub fn get<T: 'static>(&self) -> Option<Ref<'_, T>> {
        let value = self.find(TypeId::of::<T>())?.value.borrow();
        Ref::filter_map(value, |value| match value {
            Value::Own(own) => own.downcast_ref(),
            Value::Shared(shared) => shared.downcast_ref(),
        })
        .ok()
    }

    /// The value of this type, which is added if it is not there. The teardown drops it like any other.
    pub fn get_or_default<T: Default + 'static>(&mut self) -> Ref<'_, T> {
        if !self.has(TypeId::of::<T>()) {
            self.insert(TypeId::of::<T>(), std::any::type_name::<T>(), Value::Own(Box::<T>::default()));
        }
        self.get().expect("the slot holds a value of its type")
    }

    pub(super) fn get_mut<T: 'static>(&self) -> Option<RefMut<'_, T>> {
        let value = self.find(TypeId::of::<T>())?.value.borrow_mut();
        RefMut::filter_map(value, |value| match value {
            Value::Own(own) => own.downcast_mut(),
            Value::Shared(_) => None,
        })
        .ok()
    }
}
