//! The language's library: a file or folder for each constructor, and the table of globals.

pub mod array;
pub mod array_buffer;
pub mod async_from_sync;
pub mod async_function;
pub mod async_generator;
pub mod bigint;
pub mod boolean;
pub mod collections;
pub mod data_view;
pub mod date;
pub mod error;
pub mod function;
pub mod generator;
pub mod intl;
pub mod iterator;
pub mod json;
pub mod math;
pub mod number;
pub mod object;
pub mod promise;
pub mod proxy;
pub mod reflect;
pub mod regexp;
pub mod string;
pub mod symbol;
pub mod typed_array;
pub mod uri;

use crate::heap::{Attributes, Value};
use crate::runtime::{Member, builtin, constant, lazy, method, shared};

pub(crate) static GLOBALS: &[Member] = &[
    builtin("Object", &object::OBJECT),
    builtin("Function", &function::FUNCTION),
    builtin("Array", &array::ARRAY),
    builtin("Number", &number::NUMBER),
    shared("parseFloat", &number::PARSE_FLOAT),
    shared("parseInt", &number::PARSE_INT),
    constant("Infinity", f64::INFINITY),
    constant("NaN", f64::NAN),
    lazy("undefined", |_| Ok(Value::UNDEFINED)).with_attributes(Attributes::empty()),
    builtin("Boolean", &boolean::BOOLEAN),
    builtin("String", &string::STRING),
    builtin("Symbol", &symbol::SYMBOL),
    builtin("Date", &date::DATE),
    builtin("Promise", &promise::PROMISE),
    builtin("RegExp", &regexp::REGEXP),
    builtin("Error", &error::ERROR),
    builtin("AggregateError", &error::AGGREGATE_ERROR),
    builtin("EvalError", &error::EVAL_ERROR),
    builtin("RangeError", &error::RANGE_ERROR),
    builtin("ReferenceError", &error::REFERENCE_ERROR),
    builtin("SyntaxError", &error::SYNTAX_ERROR),
    builtin("TypeError", &error::TYPE_ERROR),
    builtin("URIError", &error::URI_ERROR),
    lazy("globalThis", |vm| Ok(vm.global().into())),
    builtin("Math", &math::MATH),
    builtin("ArrayBuffer", &array_buffer::ARRAY_BUFFER),
    builtin("Uint8Array", &typed_array::UINT8_ARRAY),
    builtin("Int8Array", &typed_array::INT8_ARRAY),
    builtin("Uint16Array", &typed_array::UINT16_ARRAY),
    builtin("Int16Array", &typed_array::INT16_ARRAY),
    builtin("Uint32Array", &typed_array::UINT32_ARRAY),
    builtin("Int32Array", &typed_array::INT32_ARRAY),
    builtin("BigUint64Array", &typed_array::BIG_UINT64_ARRAY),
    builtin("BigInt64Array", &typed_array::BIG_INT64_ARRAY),
    builtin("Uint8ClampedArray", &typed_array::UINT8_CLAMPED_ARRAY),
    builtin("Float32Array", &typed_array::FLOAT32_ARRAY),
    builtin("Float64Array", &typed_array::FLOAT64_ARRAY),
    builtin("DataView", &data_view::DATA_VIEW),
    builtin("BigInt", &bigint::BIGINT),
    lazy("Proxy", proxy::make_constructor),
    builtin("Reflect", &reflect::REFLECT),
    builtin("JSON", &json::JSON),
    builtin("Map", &collections::MAP),
    builtin("Set", &collections::SET),
    builtin("WeakMap", &collections::WEAK_MAP),
    builtin("WeakSet", &collections::WEAK_SET),
    builtin("WeakRef", &collections::WEAK_REF),
    builtin("FinalizationRegistry", &collections::FINALIZATION_REGISTRY),
    builtin("Intl", &intl::INTL),
    method("decodeURI", 1, uri::decode_uri),
    method("decodeURIComponent", 1, uri::decode_uri_component),
    method("encodeURI", 1, uri::encode_uri),
    method("encodeURIComponent", 1, uri::encode_uri_component),
    method("escape", 1, uri::escape),
    method("unescape", 1, uri::unescape),
    shared("eval", &crate::interpreter::EVAL),
    method("isFinite", 1, number::is_finite),
    method("isNaN", 1, number::is_nan),
    builtin("Iterator", &iterator::ITERATOR),
];
