//! The iterator that `keys`, `values` and `entries` return, for arrays and typed arrays alike.

use std::cell::Cell;

use super::sequence::{ArrayLike, Sequence};
use crate::builtins::iterator::{ITERATOR, Yields, stepped};
use crate::builtins::typed_array::{Typed, TypedArray};
use crate::heap::{Class, Object, ObjectData, Value};
use crate::runtime::{Builtin, Call, Completion, Native, Vm, shared, tag};
use crate::trace_fields;

pub static ARRAY_ITERATOR_NEXT: Native = Native::next(step);

pub static ARRAY_ITERATOR: Builtin =
    Builtin::object("Array Iterator", &[shared("next", &ARRAY_ITERATOR_NEXT), tag("Array Iterator")])
        .extends(&ITERATOR);

struct ArrayIterator {
    /// `None` once it is done, which it stays even if the array grows.
    source: Cell<Option<Object>>,
    index: Cell<u64>,
    yields: Yields,
}

trace_fields!(ArrayIterator: source);

impl ObjectData for ArrayIterator {
    fn class_name(&self) -> &'static str {
        "Array Iterator"
    }
}

pub fn keys<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    new_iterator::<S>(vm, call, Yields::Keys)
}

pub fn values<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    new_iterator::<S>(vm, call, Yields::Values)
}

pub fn entries<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    new_iterator::<S>(vm, call, Yields::Entries)
}

fn new_iterator<S: Sequence>(vm: &mut Vm, call: Call, yields: Yields) -> Completion<Value> {
    let source = Cell::new(Some(S::receiver(vm, call)?));
    Ok(vm.new_instance(&ARRAY_ITERATOR, ArrayIterator { source, index: Cell::new(0), yields }).into())
}

fn step(vm: &mut Vm, this: Value) -> Completion<Option<Value>> {
    let iterator = stepped::<ArrayIterator>(vm, this, &ARRAY_ITERATOR)?;
    let Some(source) = iterator.source.get() else { return Ok(None) };
    if source.class() != Class::Array {
        // A getter may finish this same iterator, which then lets go of the source.
        vm.pin(source);
        if let Some(typed) = source.downcast::<TypedArray>() {
            typed.buffer.require_attached(vm, "Array Iterator.prototype.next")?;
            return iterator.advance(vm, Typed::of(typed));
        }
    }
    let array = ArrayLike::of(vm, source)?;
    iterator.advance(vm, array)
}

impl ArrayIterator {
    #[inline(always)]
    fn advance(&self, vm: &mut Vm, source: impl Sequence) -> Completion<Option<Value>> {
        let index = self.index.get();
        if index >= source.length() {
            self.source.set(None);
            return Ok(None);
        }
        self.index.set(index + 1);
        if self.yields == Yields::Keys {
            return Ok(Some(index.into()));
        }
        let element = source.get(vm, index)?;
        Ok(Some(if self.yields == Yields::Values { element } else { vm.new_array(&[index.into(), element]).into() }))
    }
}
