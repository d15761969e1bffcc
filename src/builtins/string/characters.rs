//! Between strings and their code units or code points.

use super::this_string;
use crate::heap::{JsString, StringBuilder, Value};
use crate::runtime::{Call, Completion, Vm};

pub(super) fn from_char_code(vm: &mut Vm, call: Call) -> Completion<Value> {
    if let [code] = *call.args() {
        let unit = vm.to_int32(code)? as u16;
        return Ok(vm.heap.character(unit).into());
    }
    let mut text = StringBuilder::with_capacity(call.args().len());
    for index in 0..call.args().len() {
        text.push_unit(vm.to_int32(call.arg(index))? as u16);
    }
    vm.finish_string(&text).map(Value::from)
}

pub(super) fn from_code_point(vm: &mut Vm, call: Call) -> Completion<Value> {
    let mut text = StringBuilder::with_capacity(call.args().len());
    for index in 0..call.args().len() {
        let number = vm.to_number(call.arg(index))?;
        if f64::from(number as u32) != number || number as u32 > char::MAX.into() {
            let code = vm.describe(call.arg(index));
            return Err(vm.range_error(format_args!("Invalid code point {code}")));
        }
        text.push_code_point(number as u32);
    }
    vm.finish_string(&text).map(Value::from)
}

/// The receiver and the index asked for. A negative index becomes one beyond the end of any string.
#[inline(always)]
fn string_and_index(vm: &mut Vm, call: Call) -> Completion<(JsString, usize)> {
    let string = this_string(vm, call)?;
    let index = match call.arg(0).as_int() {
        Some(index) => index,
        None => vm.to_number(call.arg(0))? as i32,
    };
    Ok((string, index as u32 as usize))
}

pub(super) fn char_at(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (string, index) = string_and_index(vm, call)?;
    Ok(match string.units().get(index) {
        Some(unit) => vm.heap.character(unit).into(),
        None => vm.static_value(""),
    })
}

pub(super) fn char_code_at(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (string, index) = string_and_index(vm, call)?;
    Ok(string.units().get(index).map_or(Value::NAN, Value::from))
}

pub(super) fn code_point_at(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (string, index) = string_and_index(vm, call)?;
    Ok(string.units().code_point_at(index).map_or(Value::UNDEFINED, Value::from))
}

pub(super) fn at(vm: &mut Vm, call: Call) -> Completion<Value> {
    let string = this_string(vm, call)?;
    let offset = vm.to_integer_or_infinity(call.arg(0))? as isize;
    let index = if offset < 0 { string.len().checked_add_signed(offset) } else { Some(offset as usize) };
    let unit = index.and_then(|index| string.units().get(index));
    Ok(unit.map_or(Value::UNDEFINED, |unit| vm.heap.character(unit).into()))
}
