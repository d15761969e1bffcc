//! The `Function` constructor, its prototype, and the functions that `bind` makes.

use std::cell::Cell;

use loopscope_grammar::ast::FunctionKind;

use crate::heap::{Accessor, Attributes, Class, Flags, Instance, Integrity, Object, ObjectData, PropertyKey, Value};
use crate::runtime::{Builtin, Call, Completion, Exotic, Native, PlainArray, Vm, method, shared};
use crate::trace_fields;

/// An argument list up to this long is passed on without allocating.
const SHORT_LIST: usize = 8;

pub static FUNCTION: Builtin = Builtin::class("Function", 1, |vm, call| vm.create_dynamic_function(call, "function"))
    .prototype(&[
        shared("apply", &APPLY),
        method("bind", 1, bind),
        shared("call", &CALL),
        method("toString", 0, to_string),
        shared("@@hasInstance", &HAS_INSTANCE).with_attributes(Attributes::empty()),
    ])
    .finished_by(add_restricted_properties);

pub static CALL: Native = Native::new("call", 1, |vm, call| vm.call(call.this(), call.arg(0), call.rest(1)));
pub static APPLY: Native = Native::new("apply", 2, apply);
pub static HAS_INSTANCE: Native =
    Native::new("@@hasInstance", 1, |vm, call| Ok(vm.ordinary_has_instance(call.this(), call.arg(0))?.into()));
/// The getter and setter of a function's `caller` and `arguments`, and of `callee` on a strict `arguments` object.
pub static THROW_TYPE_ERROR: Native = Native::new("", 0, throw_type_error);

fn add_restricted_properties(vm: &mut Vm) {
    let (prototype, thrower) = (vm.prototype(&FUNCTION), vm.shared_native(&THROW_TYPE_ERROR));
    vm.restrict(thrower, Integrity::Frozen);
    let pair = vm.heap.alloc(Accessor { get: thrower.into(), set: thrower.into() });
    for name in ["arguments", "caller"] {
        vm.put_with(prototype, name, pair, Attributes::CONFIGURABLE | Attributes::ACCESSOR);
    }
}

fn throw_type_error(vm: &mut Vm, call: Call) -> Completion<Value> {
    // Old code probes these on plain sloppy functions, and takes `undefined` to mean that the engine does not tell.
    let code = call.this().as_object().and_then(Object::code);
    if code.is_some_and(|code| {
        matches!(code.kind(), FunctionKind::Normal) && !(code.is_strict() || code.is_async() || code.is_generator())
    }) {
        return Ok(Value::UNDEFINED);
    }
    Err(vm.type_error(
        "'caller', 'callee', and 'arguments' properties may not be accessed on strict mode functions or the arguments \
         objects for calls to them",
    ))
}

fn apply(vm: &mut Vm, call: Call) -> Completion<Value> {
    let function = require_applicable(vm, call.this())?;
    if call.arg(1).is_nullish() {
        return vm.call(function, call.arg(0), &[]);
    }
    with_argument_list(vm, call.arg(1), |vm, arguments| vm.call(function, call.arg(0), arguments))
}

pub(super) fn require_applicable(vm: &mut Vm, value: Value) -> Completion<Object> {
    value.as_callable().ok_or_else(|| {
        let kind = match value.type_name() {
            _ if value.is_null() => "null".to_owned(),
            "undefined" => "undefined".to_owned(),
            "object" => "an object".to_owned(),
            name => format!("a {name}"),
        };
        let value = vm.describe(value);
        vm.type_error(format_args!(
            "Function.prototype.apply was called on {value}, which is {kind} and not a function"
        ))
    })
}

/// Gives `call` the elements of an array-like, which it must hand to a function at once: they may not be pinned.
#[inline]
pub(super) fn with_argument_list<T>(
    vm: &mut Vm,
    list: Value,
    call: impl FnOnce(&mut Vm, &[Value]) -> Completion<T>,
) -> Completion<T> {
    if let Some(list) = list.as_object().filter(|list| matches!(list.class(), Class::Array | Class::Arguments)) {
        let (elements, mut copy) = (list.elements(), [Value::UNDEFINED; SHORT_LIST]);
        let is_short_and_dense = elements.len() <= SHORT_LIST
            && vm.peek(list, "length").is_some_and(|length| length.is(elements.len().into()))
            && elements.iter().all(|element| !element.get().is_hole());
        if is_short_and_dense {
            copy.iter_mut().zip(elements).for_each(|(to, from)| *to = from.get());
            return call(vm, &copy[..elements.len()]);
        }
    }
    let arguments = vm.list_from_array_like(list)?;
    call(vm, &arguments)
}

fn to_string(vm: &mut Vm, call: Call) -> Completion<Value> {
    let Some(function) = call.this().as_callable() else {
        return Err(vm.type_error("Function.prototype.toString requires that 'this' be a Function"));
    };
    Ok(match function.code() {
        Some(code) => vm.new_string(code.source_text()),
        None => {
            // The text has to read as a function, which it would not with a name such as `$&`.
            let is_word = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_$@".contains(&byte));
            let name =
                function.native().filter(|native| is_word(native.name)).map(Native::full_name).unwrap_or_default();
            vm.new_string(&format!("function {name}() {{ [native code] }}"))
        }
    }
    .into())
}

struct BoundFunction {
    target: Object,
    this: Value,
    /// An array that no program sees.
    arguments: Option<Object>,
}

trace_fields!(BoundFunction: target, this, arguments);

impl ObjectData for BoundFunction {
    fn class_name(&self) -> &'static str {
        "Function"
    }

    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

impl BoundFunction {
    fn arguments(&self) -> impl Iterator<Item = Value> {
        self.arguments.iter().flat_map(|array| array.elements()).map(Cell::get)
    }

    /// `new_target` is what the target should see as `new.target`, if this is a construction.
    #[inline]
    fn forward(&self, vm: &mut Vm, arguments: &[Value], new_target: Option<Object>) -> Completion<Value> {
        match new_target {
            Some(new_target) => vm.construct_as(self.target, arguments, new_target).map(Value::from),
            None => vm.call(self.target, self.this, arguments),
        }
    }
}

/// Goes straight to the innermost of the bound functions that wrap each other, since there may be any number.
fn call_through_chain(vm: &mut Vm, call: Call) -> Completion<Value> {
    let chain: Vec<Instance<BoundFunction>> =
        std::iter::successors(call.callee().downcast::<BoundFunction>(), |bound| bound.target.downcast()).collect();
    let mut arguments: Vec<_> = chain.iter().rev().flat_map(|bound| bound.arguments()).collect();
    arguments.extend(call.args());
    vm.charge(chain.len() + arguments.len() / 4)?;
    let innermost = chain[chain.len() - 1];
    let is_in_chain = |function| chain.iter().any(|bound| bound.object() == function);
    let new_target = call.new_target().map(|given| if is_in_chain(given) { innermost.target } else { given });
    innermost.forward(vm, &arguments, new_target)
}

impl Exotic for BoundFunction {
    fn flags(&self) -> Flags {
        if self.target.has(Flags::CONSTRUCTOR) { Flags::CALLABLE | Flags::CONSTRUCTOR } else { Flags::CALLABLE }
    }

    fn intercepts(&self, _: PropertyKey) -> bool {
        false
    }

    fn call(&self, vm: &mut Vm, call: Call) -> Completion<Value> {
        let count = self.arguments.map_or(0, |bound| bound.elements().len()) + call.args().len();
        if self.arguments.is_some() && count > SHORT_LIST || self.target.downcast::<BoundFunction>().is_some() {
            return call_through_chain(vm, call);
        }
        let new_target = call.new_target().map(|given| if given == call.callee() { self.target } else { given });
        if self.arguments.is_none() {
            return self.forward(vm, call.args(), new_target);
        }
        let mut copy = [Value::UNDEFINED; SHORT_LIST];
        copy.iter_mut().zip(self.arguments().chain(call.args().iter().copied())).for_each(|(to, from)| *to = from);
        self.forward(vm, &copy[..count], new_target)
    }

    fn bound_target(&self) -> Option<Object> {
        Some(self.target)
    }
}

fn bind(vm: &mut Vm, call: Call) -> Completion<Value> {
    let target = call.this().as_callable().ok_or_else(|| vm.type_error("Bind must be called on a function"))?;
    let prototype = vm.get_prototype_of(target)?;
    let own_length = if vm.has_own_property(target, "length")? { vm.get(target, "length")?.as_number() } else { None };
    let length = (vm.to_integer_or_infinity(own_length.unwrap_or(0.0).into())? - call.rest(1).len() as f64).max(0.0);
    let mut name = vm.static_value("bound ");
    if let Some((prefix, own_name)) = name.as_string().zip(vm.get(target, "name")?.as_string()) {
        name = vm.concat(prefix, own_name)?.into();
    }
    let arguments = (!call.rest(1).is_empty()).then(|| vm.new_array(call.rest(1))).map(PlainArray::object);
    let shape = vm.empty_shape(prototype).with(vm.key("length"), Attributes::CONFIGURABLE);
    let shape = shape.with(vm.key("name"), Attributes::CONFIGURABLE);
    Ok(vm
        .heap
        .new_instance(shape, &[length.into(), name], BoundFunction { target, this: call.arg(0), arguments })
        .into())
}
