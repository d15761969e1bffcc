//! The tables of `Array` and its prototype. Methods that are generic over a [`Sequence`] also serve the typed arrays.

pub(super) mod callbacks;
mod construct;
mod copying;
mod editing;
mod from_async;
pub(super) mod iterator;
pub(super) mod join;
pub(super) mod merge_sort;
pub(super) mod search;
pub(super) mod sequence;
pub(super) mod sort;

pub use iterator::{ARRAY_ITERATOR, ARRAY_ITERATOR_NEXT};
use sequence::ArrayLike;
pub use sequence::Sequence;

use crate::heap::{Attributes, Value};
use crate::runtime::{Builtin, Completion, Native, Vm, getter, lazy, method, shared};

pub static ARRAY_VALUES: Native = Native::new("values", 0, iterator::values::<ArrayLike>);
pub(super) static ARRAY_TO_STRING: Native = Native::new("toString", 0, join::to_string);

pub static ARRAY: Builtin = Builtin::class("Array", 1, construct::construct)
    .statics(&[
        method("isArray", 1, |vm, call| vm.is_array(call.arg(0)).map(Value::from)),
        method("from", 1, construct::from),
        method("fromAsync", 1, from_async::from_async),
        method("of", 0, construct::of),
        getter("@@species", |_, call| Ok(call.this())),
    ])
    .prototype(&[
        method("at", 1, search::at::<ArrayLike>),
        method("concat", 1, copying::concat),
        method("copyWithin", 2, editing::copy_within),
        method("fill", 1, editing::fill),
        method("find", 1, search::find::<ArrayLike>),
        method("findIndex", 1, search::find_index::<ArrayLike>),
        method("findLast", 1, search::find_last::<ArrayLike>),
        method("findLastIndex", 1, search::find_last_index::<ArrayLike>),
        method("lastIndexOf", 1, search::last_index_of::<ArrayLike>),
        method("pop", 0, editing::pop),
        method("push", 1, editing::push),
        method("reverse", 0, editing::reverse),
        method("shift", 0, editing::shift),
        method("unshift", 1, editing::unshift),
        method("slice", 2, copying::slice),
        method("sort", 1, sort::sort),
        method("splice", 2, editing::splice),
        method("includes", 1, search::includes::<ArrayLike>),
        method("indexOf", 1, search::index_of::<ArrayLike>),
        method("join", 1, join::join::<ArrayLike>),
        method("keys", 0, iterator::keys::<ArrayLike>),
        method("entries", 0, iterator::entries::<ArrayLike>),
        shared("values", &ARRAY_VALUES),
        method("forEach", 1, callbacks::for_each::<ArrayLike>),
        method("filter", 1, callbacks::filter),
        method("flat", 0, copying::flat),
        method("flatMap", 1, copying::flat_map),
        method("map", 1, callbacks::map::<ArrayLike>),
        method("every", 1, callbacks::every::<ArrayLike>),
        method("some", 1, callbacks::some::<ArrayLike>),
        method("reduce", 1, callbacks::reduce::<ArrayLike>),
        method("reduceRight", 1, callbacks::reduce_right::<ArrayLike>),
        method("toReversed", 0, copying::to_reversed),
        method("toSorted", 1, sort::to_sorted),
        method("toSpliced", 2, copying::to_spliced),
        method("with", 2, copying::with),
        method("toLocaleString", 0, join::to_locale_string::<ArrayLike>),
        shared("toString", &ARRAY_TO_STRING),
        shared("@@iterator", &ARRAY_VALUES),
        lazy("@@unscopables", unscopables).with_attributes(Attributes::CONFIGURABLE),
    ]);

/// The methods that are newer than the code which says `with (array)`, and must not hide its variables.
fn unscopables(vm: &mut Vm) -> Completion<Value> {
    const NAMES: &str = "at copyWithin entries fill find findIndex findLast findLastIndex flat flatMap includes keys \
                         toReversed toSorted toSpliced values";
    let list = vm.new_object_with_prototype(None);
    NAMES.split(' ').for_each(|name| vm.put(list, name, true));
    Ok(list.into())
}
