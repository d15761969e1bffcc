//! Tells objects apart by what they hold inside, which their prototypes cannot fake.

use crate::builtins::array_buffer::ArrayBuffer;
use crate::builtins::collections::{CollectionIterator, Map, Set, WeakMap, WeakSet};
use crate::builtins::data_view::DataView;
use crate::builtins::date::Date;
use crate::builtins::error::ErrorData;
use crate::builtins::iterator::Yields;
use crate::builtins::promise::Promise;
use crate::builtins::proxy::Proxy;
use crate::builtins::regexp::RegExp;
use crate::builtins::typed_array::TypedArray;
use crate::heap::{Class, Instance, Object, Value};
use crate::modules::Namespace;
use crate::runtime::{Vm, Wrapper};

#[derive(Clone, Copy)]
pub enum Kind {
    Array,
    Arguments,
    TypedArray {
        name: &'static str,
        length: usize,
    },
    ArrayBuffer(Instance<ArrayBuffer>),
    DataView,
    /// With its size.
    Map(usize),
    Set(usize),
    WeakMap,
    WeakSet,
    CollectionIterator {
        collection: &'static str,
        yields_pairs: bool,
    },
    Promise(Instance<Promise>),
    /// Its target and handler, unless it is revoked.
    Proxy(Option<(Object, Object)>),
    Namespace,
    Function,
    Error,
    Date(f64),
    RegExp(Instance<RegExp>),
    Boxed(Value),
    Other,
}

impl Kind {
    pub fn of(object: Object) -> Kind {
        match object.class() {
            Class::Ordinary => Kind::Other,
            Class::Array => Kind::Array,
            Class::Arguments => Kind::Arguments,
            Class::Closure | Class::ClassConstructor | Class::Native => Kind::Function,
            Class::Data => Kind::of_data(object).unwrap_or(Kind::Other),
        }
    }

    fn of_data(object: Object) -> Option<Kind> {
        let iterator =
            |collection, yields| Kind::CollectionIterator { collection, yields_pairs: yields == Yields::Entries };
        (object.downcast::<Proxy>().map(|proxy| Kind::Proxy(proxy.target().zip(proxy.handler()))))
            .or_else(|| Value::from(object).is_callable().then_some(Kind::Function))
            .or_else(|| object.downcast::<ErrorData>().map(|_| Kind::Error))
            .or_else(|| object.downcast::<Map>().map(|map| Kind::Map(map.len())))
            .or_else(|| object.downcast::<Set>().map(|set| Kind::Set(set.len())))
            .or_else(|| object.downcast::<WeakMap>().map(|_| Kind::WeakMap))
            .or_else(|| object.downcast::<WeakSet>().map(|_| Kind::WeakSet))
            .or_else(|| object.downcast::<CollectionIterator<Map>>().map(|data| iterator("Map", data.yields)))
            .or_else(|| object.downcast::<CollectionIterator<Set>>().map(|data| iterator("Set", data.yields)))
            .or_else(|| object.downcast().map(Kind::Promise))
            .or_else(|| object.downcast().map(Kind::RegExp))
            .or_else(|| object.downcast().map(Kind::ArrayBuffer))
            .or_else(|| object.downcast::<DataView>().map(|_| Kind::DataView))
            .or_else(|| object.downcast::<Date>().map(|date| Kind::Date(date.time())))
            .or_else(|| object.downcast::<Wrapper>().map(|wrapper| Kind::Boxed(wrapper.0)))
            .or_else(|| object.downcast::<Namespace>().map(|_| Kind::Namespace))
            .or_else(|| (object.erased_data()?.class_name() == "Arguments").then_some(Kind::Arguments))
            .or_else(|| {
                let array = object.downcast::<TypedArray>()?;
                Some(Kind::TypedArray { name: array.kind.name(), length: array.element_count() })
            })
    }
}

/// What an object is, whatever it inherits from: `"Map"`, `"Uint8Array"`, `"AsyncFunction"`.
pub fn class_name(object: Object) -> &'static str {
    match (object.code().map(|code| (code.is_async(), code.is_generator())), object.erased_data()) {
        (Some((true, true)), _) => "AsyncGeneratorFunction",
        (Some((true, false)), _) => "AsyncFunction",
        (Some((false, true)), _) => "GeneratorFunction",
        _ if Value::from(object).is_callable() => "Function",
        (_, Some(data)) => data.class_name(),
        _ if object.class() == Class::Array => "Array",
        _ => "Object",
    }
}

/// The object behind any number of proxies. `None` if one of them is revoked.
pub fn unwrap_proxies(mut object: Object) -> Option<Object> {
    while let Some(proxy) = object.downcast::<Proxy>() {
        object = proxy.target()?;
    }
    Some(object)
}

/// The first entries of a collection, or of what its iterator has left, and how many there are in all. Where only one
/// half of each matters, it is the first.
pub fn items(vm: &mut Vm, object: Object, limit: usize) -> (Vec<(Value, Value)>, usize) {
    let first = |mut all: Vec<(Value, Value)>| (all.len(), all.drain(..limit.min(all.len())).collect());
    let (size, mut items): (usize, Vec<_>) = if let Some(map) = object.downcast::<Map>() {
        (map.len(), map.entries().take(limit).collect())
    } else if let Some(set) = object.downcast::<Set>() {
        (set.len(), set.entries().take(limit).collect())
    } else {
        let all = (object.downcast::<CollectionIterator<Map>>().map(|iterator| iterator.remaining()))
            .or_else(|| object.downcast::<CollectionIterator<Set>>().map(|iterator| iterator.remaining()))
            .or_else(|| object.downcast::<WeakMap>().map(|map| map.0.entries().collect()))
            .or_else(|| object.downcast::<WeakSet>().map(|set| set.0.entries().collect()));
        first(all.unwrap_or_default())
    };
    let shows_values =
        object.downcast::<CollectionIterator<Map>>().is_some_and(|iterator| iterator.yields == Yields::Values);
    for (key, value) in &mut items {
        *key = vm.pin(if shows_values { *value } else { *key });
        vm.pin(*value);
    }
    (items, size)
}
