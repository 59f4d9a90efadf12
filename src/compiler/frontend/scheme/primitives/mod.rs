//! The table of primitives: the procedures that are compiled inline. Those whose names start with `%` are
//! unchecked, and only the library can use them.

mod data;
pub(super) mod literal_pool;
mod numbers;
pub(super) mod primitive;
mod system;
pub(super) mod tagged_builder;

pub use primitive::Primitive;

use rustc_hash::FxHashMap;
use std::sync::LazyLock;

fn iter_primitives() -> impl Iterator<Item = &'static Primitive> {
    [data::TABLE, numbers::TABLE, system::TABLE].into_iter().flatten()
}

pub(super) fn find_primitive(name: &str) -> Option<&'static Primitive> {
    static BY_NAME: LazyLock<FxHashMap<&str, &Primitive>> =
        LazyLock::new(|| iter_primitives().map(|primitive| (primitive.name, primitive)).collect());
    BY_NAME.get(name).copied()
}

pub(super) fn find_primitive_for_call(name: &str, count: usize) -> Option<&'static Primitive> {
    find_primitive(name).filter(|primitive| primitive.arity.contains(&count))
}

/// Returns the primitives that can have a wrapper procedure: those of fixed arity that need no constant
/// operand.
pub(super) fn iter_wrappable_primitives() -> impl Iterator<Item = &'static Primitive> {
    iter_primitives().filter(|primitive| {
        primitive.arity.start() == primitive.arity.end() && !["%fx<<", "%fx>>"].contains(&primitive.name)
    })
}

pub fn is_primitive(name: &str) -> bool {
    !name.starts_with('%') && find_primitive(name).is_some()
}

pub fn iter_primitive_names() -> impl Iterator<Item = &'static str> {
    iter_primitives().map(|primitive| primitive.name).filter(|name| !name.starts_with('%'))
}
