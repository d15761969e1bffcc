//! Iterating over a string's code points.

use std::cell::Cell;

use super::{search, this_string};
use crate::builtins::iterator::{ITERATOR, stepped};
use crate::heap::{JsString, ObjectData, Value};
use crate::runtime::{Builtin, Call, Completion, Native, Vm, shared, tag};
use crate::trace_fields;

pub static STRING_ITERATOR: Builtin =
    Builtin::object("String Iterator", &[shared("next", &NEXT), tag("String Iterator")]).extends(&ITERATOR);

static NEXT: Native = Native::next(step);

pub struct StringIterator {
    string: JsString,
    position: Cell<usize>,
}

trace_fields!(StringIterator: string);

impl ObjectData for StringIterator {
    fn class_name(&self) -> &'static str {
        "String Iterator"
    }
}

pub(super) fn iterate(vm: &mut Vm, call: Call) -> Completion<Value> {
    let string = this_string(vm, call)?;
    Ok(vm.new_instance(&STRING_ITERATOR, StringIterator { string, position: Cell::new(0) }).into())
}

fn step(vm: &mut Vm, this: Value) -> Completion<Option<Value>> {
    let iterator = stepped::<StringIterator>(vm, this, &STRING_ITERATOR)?;
    let (string, start) = (iterator.string, iterator.position.get());
    let Some(unit) = string.units().get(start) else { return Ok(None) };
    let end = if unit < 0xD800 { start + 1 } else { search::after_code_point(string.units(), start) };
    iterator.position.set(end);
    Ok(Some(if end == start + 1 { vm.heap.character(unit) } else { vm.heap.substring(string, start..end) }.into()))
}
