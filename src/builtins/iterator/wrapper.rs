//! `Iterator.from`, which lends the helpers to an iterator that does not inherit them.

use super::ITERATOR;
use crate::heap::{ObjectData, Value};
use crate::runtime::{Builtin, Call, Completion, IteratorRecord, Vm, method};
use crate::trace_fields;

static WRAPPER: Builtin =
    Builtin::object("%WrapForValidIterator%", &[method("next", 0, next), method("return", 0, close)])
        .extends(&ITERATOR);

struct Wrapper {
    source: IteratorRecord,
}

trace_fields!(Wrapper: source);

impl ObjectData for Wrapper {
    fn class_name(&self) -> &'static str {
        "Object"
    }
}

pub fn from(vm: &mut Vm, call: Call) -> Completion<Value> {
    let source = call.arg(0);
    let source =
        if source.is_string() { vm.get_iterator(source)? } else { open_flattenable(vm, source, "Iterator.from")? };
    let prototype = vm.prototype(&ITERATOR);
    if vm.inherits_from(source.iterator, prototype)? {
        return Ok(source.iterator.into());
    }
    Ok(vm.new_instance(&WRAPPER, Wrapper { source }).into())
}

/// Opens an object that is either iterable or an iterator itself.
pub fn open_flattenable(vm: &mut Vm, source: Value, caller: &str) -> Completion<IteratorRecord> {
    let object = source.as_object().ok_or_else(|| vm.type_error(format_args!("{caller} called on non-object")))?;
    match vm.get_method(source, "@@iterator")? {
        Some(method) => vm.get_iterator_from_method(source, method),
        None => vm.get_iterator_direct(object),
    }
}

fn next(vm: &mut Vm, call: Call) -> Completion<Value> {
    let source = vm.this_instance::<Wrapper>(call, &WRAPPER)?.source;
    vm.call(source.next, source.iterator, &[])
}

fn close(vm: &mut Vm, call: Call) -> Completion<Value> {
    let source = vm.this_instance::<Wrapper>(call, &WRAPPER)?.source;
    match vm.get_method(source.iterator.into(), "return")? {
        Some(method) => vm.call(method, source.iterator, &[]),
        None => Ok(vm.new_iterator_result(Value::UNDEFINED, true).into()),
    }
}
