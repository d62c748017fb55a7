//! The variables in scope. Each branch has its own, which it shares with the others until it changes one.

use std::ops::Deref;
use std::rc::Rc;

use crate::source::Name;
use crate::value::Value;

pub(super) type Bindings = Vec<(Name, Value)>;

#[derive(Clone, Default)]
pub(super) struct Locals(Rc<Bindings>);

impl Locals {
    pub fn set(&mut self, slot: usize, value: Value) {
        if !self[slot].1.is_same(&value) {
            Rc::make_mut(&mut self.0)[slot].1 = value;
        }
    }

    pub fn extend(&mut self, bindings: impl IntoIterator<Item = (Name, Value)>) {
        bindings.into_iter().for_each(|binding| Rc::make_mut(&mut self.0).push(binding));
    }

    pub fn truncate(&mut self, count: usize) {
        if count < self.len() {
            Rc::make_mut(&mut self.0).truncate(count);
        }
    }

    /// Lets each variable that both have be what it is in either.
    pub fn merge(&mut self, other: &Locals) {
        if Rc::ptr_eq(&self.0, &other.0) {
            return;
        }
        self.truncate(other.len());
        for slot in 0..self.len() {
            if !self[slot].1.is_same(&other[slot].1) {
                self.set(slot, self[slot].1.clone().or(other[slot].1.clone()));
            }
        }
    }
}

impl From<Bindings> for Locals {
    fn from(bindings: Bindings) -> Self {
        Locals(Rc::new(bindings))
    }
}

impl Deref for Locals {
    type Target = [(Name, Value)];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}
