//! `DataView`: numbers of any kind, in either byte order, at any offset of a buffer.

use super::array_buffer::{ArrayBuffer, View, bad_start_offset, to_size};
use super::typed_array::{Encoded, Kind};
use crate::heap::{ObjectData, Value};
use crate::runtime::{Builtin, Call, Completion, Vm, getter, method, tag};
use crate::trace_fields;

const OUT_OF_BOUNDS: &str = "Offset is outside the bounds of the DataView";

pub static DATA_VIEW: Builtin = Builtin::class("DataView", 1, construct).prototype(&[
    getter("buffer", |vm, call| Ok(this(vm, call)?.buffer.into())),
    getter("byteLength", |vm, call| Ok(attached_this(vm, call)?.byte_length().into())),
    getter("byteOffset", |vm, call| Ok(attached_this(vm, call)?.byte_offset().into())),
    method("getInt8", 1, |vm, call| get(vm, call, Kind::Int8)),
    method("setInt8", 2, |vm, call| set(vm, call, Kind::Int8)),
    method("getUint8", 1, |vm, call| get(vm, call, Kind::Uint8)),
    method("setUint8", 2, |vm, call| set(vm, call, Kind::Uint8)),
    method("getInt16", 1, |vm, call| get(vm, call, Kind::Int16)),
    method("setInt16", 2, |vm, call| set(vm, call, Kind::Int16)),
    method("getUint16", 1, |vm, call| get(vm, call, Kind::Uint16)),
    method("setUint16", 2, |vm, call| set(vm, call, Kind::Uint16)),
    method("getInt32", 1, |vm, call| get(vm, call, Kind::Int32)),
    method("setInt32", 2, |vm, call| set(vm, call, Kind::Int32)),
    method("getUint32", 1, |vm, call| get(vm, call, Kind::Uint32)),
    method("setUint32", 2, |vm, call| set(vm, call, Kind::Uint32)),
    method("getFloat32", 1, |vm, call| get(vm, call, Kind::Float32)),
    method("setFloat32", 2, |vm, call| set(vm, call, Kind::Float32)),
    method("getFloat64", 1, |vm, call| get(vm, call, Kind::Float64)),
    method("setFloat64", 2, |vm, call| set(vm, call, Kind::Float64)),
    method("getBigInt64", 1, |vm, call| get(vm, call, Kind::BigInt64)),
    method("setBigInt64", 2, |vm, call| set(vm, call, Kind::BigInt64)),
    method("getBigUint64", 1, |vm, call| get(vm, call, Kind::BigUint64)),
    method("setBigUint64", 2, |vm, call| set(vm, call, Kind::BigUint64)),
    tag("DataView"),
]);

pub struct DataView {
    pub view: View,
}

trace_fields!(DataView: view);

impl ObjectData for DataView {
    fn class_name(&self) -> &'static str {
        "DataView"
    }
}

fn construct(vm: &mut Vm, call: Call) -> Completion<Value> {
    vm.require_new(call, &DATA_VIEW)?;
    let Some(buffer) = call.arg(0).downcast::<ArrayBuffer>() else {
        return Err(vm.type_error("First argument to DataView constructor must be an ArrayBuffer"));
    };
    let start = to_size(vm, call.arg(1), |given| bad_start_offset(given))?;
    buffer.require_attached(vm, "DataView constructor")?;
    let available = buffer.byte_length() as u64;
    if start > available {
        return Err(vm.range_error(bad_start_offset(start)));
    }
    let bad_length = |length: &str| format!("Invalid DataView length {length}");
    let length = if call.arg(2).is_undefined() { available - start } else { to_size(vm, call.arg(2), bad_length)? };
    if start + length > available {
        return Err(vm.range_error(bad_length(&length.to_string())));
    }
    let prototype = vm.prototype_from_constructor(call, &DATA_VIEW)?;
    buffer.require_attached(vm, "DataView constructor")?;
    let view = View::new(buffer, start..start + length).expect("a buffer keeps its length until it is detached");
    Ok(vm.new_instance_with_prototype(Some(prototype), DataView { view }).into())
}

#[inline]
fn this(vm: &mut Vm, call: Call) -> Completion<View> {
    Ok(vm.this_instance::<DataView>(call, &DATA_VIEW)?.view)
}

fn attached_this(vm: &mut Vm, call: Call) -> Completion<View> {
    let view = this(vm, call)?;
    view.buffer.require_attached_for(vm, call, "get DataView").map(|()| view)
}

#[inline(always)]
fn get(vm: &mut Vm, call: Call, kind: Kind) -> Completion<Value> {
    let (view, offset) = (this(vm, call)?, to_offset(vm, call)?);
    let mut encoded = Encoded::default();
    let element = &mut encoded[..kind.size()];
    access(vm, call, view, offset, kind, |bytes| element.copy_from_slice(bytes))?;
    apply_byte_order(element, call.arg(1));
    kind.load(vm, &encoded, 0).map(Option::unwrap_or_default)
}

#[inline(always)]
fn set(vm: &mut Vm, call: Call, kind: Kind) -> Completion<Value> {
    let (view, offset) = (this(vm, call)?, to_offset(vm, call)?);
    let mut encoded = kind.encode(vm, call.arg(1))?;
    let element = &mut encoded[..kind.size()];
    apply_byte_order(element, call.arg(2));
    access(vm, call, view, offset, kind, |bytes| bytes.copy_from_slice(element))?;
    Ok(Value::UNDEFINED)
}

#[inline]
fn to_offset(vm: &mut Vm, call: Call) -> Completion<u64> {
    to_size(vm, call.arg(0), |_| OUT_OF_BOUNDS.to_owned())
}

#[inline(always)]
fn apply_byte_order(element: &mut [u8], little_endian: Value) {
    if !little_endian.is_truthy() {
        element.reverse();
    }
}

/// Lends `use_bytes` the bytes of one element.
#[inline(always)]
fn access(
    vm: &mut Vm,
    call: Call,
    view: View,
    offset: u64,
    kind: Kind,
    use_bytes: impl FnOnce(&mut [u8]),
) -> Completion<()> {
    view.buffer.require_attached_for(vm, call, "DataView")?;
    if offset + kind.size() as u64 > view.byte_length() as u64 {
        return Err(vm.range_error(OUT_OF_BOUNDS));
    }
    use_bytes(&mut view.bytes_mut()[offset as usize..][..kind.size()]);
    Ok(())
}
