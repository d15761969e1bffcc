//! The iterators of Maps and Sets, which see the changes that are made while they run.

use std::cell::Cell;

use super::{Collection, Cursor, Map, Set, this};
use crate::builtins::iterator::{ITERATOR, Yields, stepped};
use crate::heap::{Instance, ObjectData, Trace, Tracer, Value};
use crate::runtime::{Builtin, Call, Completion, Native, Vm, shared, tag};

pub static MAP_ITERATOR: Builtin =
    Builtin::object("Map Iterator", &[shared("next", &MAP_NEXT), tag("Map Iterator")]).extends(&ITERATOR);
pub static SET_ITERATOR: Builtin =
    Builtin::object("Set Iterator", &[shared("next", &SET_NEXT), tag("Set Iterator")]).extends(&ITERATOR);

static MAP_NEXT: Native = Native::next(step::<Map>);
static SET_NEXT: Native = Native::next(step::<Set>);

pub struct CollectionIterator<C> {
    pub yields: Yields,
    /// `None` once it is done, so that later additions do not revive it.
    collection: Cell<Option<Instance<C>>>,
    cursor: Cell<Cursor>,
}

impl<C> Trace for CollectionIterator<C> {
    fn trace(&self, tracer: &mut Tracer) {
        self.collection.trace(tracer);
    }
}

impl<C: Collection> ObjectData for CollectionIterator<C> {
    fn class_name(&self) -> &'static str {
        C::iterator_builtin().name
    }
}

impl<C: Collection> CollectionIterator<C> {
    /// The keys and values that it has yet to visit. They are not pinned.
    pub fn remaining(&self) -> Vec<(Value, Value)> {
        self.collection
            .get()
            .map(|collection| collection.entries_after(self.cursor.get()).collect())
            .unwrap_or_default()
    }
}

pub(super) fn start<C: Collection>(vm: &mut Vm, call: Call, yields: Yields) -> Completion<Value> {
    let collection = Cell::new(Some(this::<C>(vm, call)?));
    Ok(vm
        .new_instance(C::iterator_builtin(), CollectionIterator { yields, collection, cursor: Cell::default() })
        .into())
}

fn step<C: Collection>(vm: &mut Vm, this: Value) -> Completion<Option<Value>> {
    let iterator = stepped::<CollectionIterator<C>>(vm, this, C::iterator_builtin())?;
    let mut cursor = iterator.cursor.get();
    let Some((key, value)) = iterator.collection.get().and_then(|collection| collection.next(&mut cursor)) else {
        iterator.collection.set(None);
        return Ok(None);
    };
    iterator.cursor.set(cursor);
    Ok(Some(match iterator.yields {
        Yields::Keys => key,
        Yields::Values => value,
        Yields::Entries => vm.unpinned_array(&[key, value]).into(),
    }))
}
