//! Arrays as text: `join`, `toString` and `toLocaleString`.

use std::cell::RefCell;

use super::sequence::Sequence;
use crate::builtins::object::object_to_string;
use crate::heap::{JsString, MAX_STRING_LENGTH, Object, StringBuilder, Units, Value};
use crate::runtime::{Call, Completion, Vm};
use crate::trace_fields;

/// The arrays that are being joined. The standard would recurse for ever on one that contains itself, but every engine
/// gives the empty string for the inner visit.
#[derive(Default)]
struct Joining(RefCell<Vec<Object>>);

trace_fields!(Joining: 0);

pub fn join<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    let sequence = S::open(vm, call)?;
    let separator = if call.arg(0).is_undefined() { comma(vm) } else { vm.to_string(call.arg(0))? };
    join_once(vm, sequence, separator, |_, element| Ok(element))
}

pub fn to_locale_string<S: Sequence>(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (sequence, separator) = (S::open(vm, call)?, comma(vm));
    join_once(vm, sequence, separator, |vm, element| vm.invoke(element, "toLocaleString", &[call.arg(0), call.arg(1)]))
}

pub fn to_string(vm: &mut Vm, call: Call) -> Completion<Value> {
    let array = vm.to_object(call.this())?;
    match vm.get(array, "join")?.as_callable() {
        Some(join) => vm.call(join, array, &[]),
        None => object_to_string(vm, array.into()),
    }
}

fn comma(vm: &mut Vm) -> JsString {
    vm.new_string(",")
}

fn join_once(
    vm: &mut Vm,
    sequence: impl Sequence,
    separator: JsString,
    present: impl Fn(&mut Vm, Value) -> Completion<Value>,
) -> Completion<Value> {
    if sequence.length().saturating_sub(1).saturating_mul(separator.len() as u64) > MAX_STRING_LENGTH as u64 {
        return Err(vm.invalid_string_length());
    }
    let joining = vm.state::<Joining>();
    if joining.0.borrow().contains(&sequence.object()) {
        return Ok(vm.new_string("").into());
    }
    joining.0.borrow_mut().push(sequence.object());
    let mut text = StringBuilder::with_capacity(sequence.length().min(1 << 12) as usize * 8);
    let outcome = (0..sequence.length()).try_for_each(|index| {
        if index > 0 {
            push_string(vm, &mut text, separator)?;
        }
        vm.scoped(|vm| match sequence.get(vm, index)? {
            element if element.is_nullish() => Ok(()),
            element => present(vm, element).and_then(|value| push_value(vm, &mut text, value)),
        })
    });
    joining.0.borrow_mut().pop();
    outcome?;
    vm.finish_string(&text).map(Value::from)
}

/// Numbers are written straight into the text, which spares a string for each.
#[inline]
fn push_value(vm: &mut Vm, text: &mut StringBuilder, value: Value) -> Completion<()> {
    if let Some(integer) = value.as_int() {
        text.push_units(Units::Latin1(itoa::Buffer::new().format(integer).as_bytes()));
    } else if let Some(number) = value.as_number() {
        text.push_units(Units::Latin1(ryu_js::Buffer::new().format(number).as_bytes()));
    } else {
        let string = vm.to_string(value)?;
        push_string(vm, text, string)?;
    }
    Ok(())
}

#[inline(always)]
fn push_string(vm: &mut Vm, text: &mut StringBuilder, string: JsString) -> Completion<()> {
    match string.units() {
        Units::Latin1([]) => {}
        Units::Latin1(&[unit]) => text.push_unit(unit.into()),
        units => text.push_units(units),
    }
    vm.check_growth(text)?;
    vm.charge(1)
}
