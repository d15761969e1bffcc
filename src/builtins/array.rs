//! The `Array` constructor and its prototype.

use crate::runtime::Builtin;

pub static ARRAY: Builtin = Builtin::object("Array", &[]);
pub static ARRAY_ITERATOR: Builtin = Builtin::object("Array Iterator", &[]);
pub static ARRAY_VALUES: crate::runtime::Native =
    crate::runtime::Native::new("values", 0, |vm, _| Err(vm.type_error("not written yet")));
pub static ARRAY_ITERATOR_NEXT: crate::runtime::Native =
    crate::runtime::Native::next(|vm, _| Err(vm.type_error("not written yet")));
