//! `Proxy`: each internal method asks the handler, and then checks the answer against what the target has promised.

use std::cell::Cell;
use std::fmt::Display;

use rustc_hash::FxHashSet;

use crate::heap::{Flags, Instance, Integrity, Object, ObjectData, PropertyKey, Value};
use crate::runtime::{
    Call, Completion, Descriptor, Exotic, Member, Native, NativeKind, Property, Refusal, Throw, Verdict, Vm, method,
};
use crate::trace_fields;

static CONSTRUCTOR: Native = Native::new("Proxy", 2, construct).with_kind(NativeKind::Constructor);
static STATICS: &[Member] = &[method("revocable", 2, revocable)];
static REVOKE: Native = Native::new("", 0, revoke);

/// `Proxy` has no `prototype`, so it is not a `Builtin`.
pub(super) fn make_constructor(vm: &mut Vm) -> Completion<Value> {
    let constructor = vm.shared_native(&CONSTRUCTOR);
    vm.install(constructor, STATICS);
    Ok(constructor.into())
}

pub struct Proxy {
    /// The target and the handler, until it is revoked.
    parts: Cell<Option<(Object, Object)>>,
}

trace_fields!(Proxy: parts);

impl ObjectData for Proxy {
    fn class_name(&self) -> &'static str {
        "Object"
    }

    fn exotic(&self) -> Option<&dyn Exotic> {
        Some(self)
    }
}

fn construct(vm: &mut Vm, call: Call) -> Completion<Value> {
    if call.new_target().is_none() {
        return Err(vm.type_error("Constructor Proxy requires 'new'"));
    }
    new_proxy(vm, call.arg(0), call.arg(1)).map(Value::from)
}

fn new_proxy(vm: &mut Vm, target: Value, handler: Value) -> Completion<Instance<Proxy>> {
    match target.as_object().zip(handler.as_object()) {
        None => Err(vm.type_error("Cannot create proxy with a non-object as target or handler")),
        parts => Ok(vm.new_instance_with_prototype(None, Proxy { parts: Cell::new(parts) })),
    }
}

fn revocable(vm: &mut Vm, call: Call) -> Completion<Value> {
    let proxy = new_proxy(vm, call.arg(0), call.arg(1))?.into();
    let revoke = vm.new_native(&REVOKE, &[proxy]);
    Ok(vm.new_record([("proxy", proxy), ("revoke", revoke.into())]).into())
}

fn revoke(_: &mut Vm, call: Call) -> Completion<Value> {
    call.captured(0).downcast::<Proxy>().inspect(|proxy| proxy.parts.set(None));
    Ok(Value::UNDEFINED)
}

/// A handler's method, ready to call.
struct Trap {
    name: &'static str,
    function: Object,
    handler: Object,
    target: Object,
}

impl Trap {
    /// Calls it with the target and then `rest`.
    fn call(&self, vm: &mut Vm, rest: &[Value]) -> Completion<Value> {
        let mut arguments = [self.target.into(); 4];
        arguments[1..=rest.len()].copy_from_slice(rest);
        vm.call(self.function, self.handler, &arguments[..=rest.len()])
    }

    fn call_with_key(&self, vm: &mut Vm, key: PropertyKey, rest: &[Value]) -> Completion<Value> {
        let mut arguments = [vm.key_to_value(key); 3];
        arguments[1..=rest.len()].copy_from_slice(rest);
        self.call(vm, &arguments[..=rest.len()])
    }

    fn refuse(&self) -> Completion<Verdict> {
        Ok(Err(Refusal::Trap(self.name)))
    }

    #[cold]
    fn violation(&self, vm: &mut Vm, message: impl Display) -> Throw {
        vm.type_error(format_args!("'{}' on proxy: {message}", self.name))
    }

    /// The target's property, if it can never be deleted.
    fn fixed_property(&self, vm: &mut Vm, key: PropertyKey) -> Completion<Option<Property>> {
        Ok(vm.own_property(self.target, key)?.filter(|own| !own.is_configurable()))
    }

    /// Checks an `answer` that says that the target has no such property, or no longer has it.
    fn check_absence(&self, vm: &mut Vm, key: PropertyKey, answer: &str) -> Completion<()> {
        const NON_CONFIGURABLE: &str = "which is non-configurable in the proxy target";
        let (fixed, inextensible) = match self.name {
            "has" => ("which exists in the proxy target as non-configurable", "but the proxy target is not extensible"),
            "deleteProperty" => (NON_CONFIGURABLE, "but the proxy target is non-extensible"),
            _ => (NON_CONFIGURABLE, "which exists in the non-extensible proxy target"),
        };
        let reason = match vm.own_property(self.target, key)? {
            Some(own) if !own.is_configurable() => fixed,
            Some(_) if !vm.is_extensible(self.target)? => inextensible,
            _ => return Ok(()),
        };
        Err(self.violation(vm, format_args!("trap returned {answer} for property '{key}' {reason}")))
    }

    /// Checks that the target's property, which is `own`, could be as `claimed`.
    fn check_claim(
        &self,
        vm: &mut Vm,
        key: PropertyKey,
        claimed: &Descriptor,
        own: Option<Property>,
        is_extensible: bool,
    ) -> Completion<()> {
        let (adding, fixing) = match self.name {
            "defineProperty" => ("returned truish for adding", "returned truish for defining non-configurable"),
            _ => ("returned descriptor for", "reported non-configurability for"),
        };
        let (claim, reason) = match own {
            None if !is_extensible => (adding, "to the non-extensible proxy target"),
            Some(own) if !claimed.is_compatible_with(own) => {
                (adding, "that is incompatible with the existing property in the proxy target")
            }
            _ if claimed.configurable == Some(false) && own.is_none_or(Property::is_configurable) => {
                (fixing, "which is either non-existent or configurable in the proxy target")
            }
            Some(own) if !own.is_configurable() && own.is_writable() && claimed.writable == Some(false) => {
                (fixing, "as non-writable, which is writable in the proxy target")
            }
            _ => return Ok(()),
        };
        Err(self.violation(vm, format_args!("trap {claim} property '{key}' {reason}")))
    }

    /// What an `ownKeys` trap returned, in order and as a set.
    fn read_keys(&self, vm: &mut Vm, list: Value) -> Completion<(Vec<PropertyKey>, FxHashSet<PropertyKey>)> {
        let mut keys = Vec::new();
        for value in vm.list_from_array_like(list)? {
            if !value.is_string() && !value.is_symbol() {
                return Err(vm.complain(value, "is not a valid property name"));
            }
            keys.push(vm.to_property_key(value)?);
        }
        let mut set = FxHashSet::default();
        match keys.iter().find(|&&key| !set.insert(key)) {
            Some(key) => Err(self.violation(vm, format_args!("trap returned duplicate entries: '{key}'"))),
            None => Ok((keys, set)),
        }
    }
}

impl Proxy {
    /// `None` once it is revoked.
    pub fn target(&self) -> Option<Object> {
        self.parts.get().map(|(target, _)| target)
    }

    pub fn handler(&self) -> Option<Object> {
        self.parts.get().map(|(_, handler)| handler)
    }

    /// The target and the handler, pinned, since a trap may revoke its own proxy.
    fn live_parts(&self, vm: &mut Vm, operation: &str) -> Completion<(Object, Object)> {
        let parts = self.parts.get().map(|(target, handler)| (vm.pin(target), vm.pin(handler)));
        parts
            .ok_or_else(|| vm.type_error(format_args!("Cannot perform '{operation}' on a proxy that has been revoked")))
    }

    /// The target, and the trap if the handler has one.
    #[inline]
    fn trap(&self, vm: &mut Vm, name: &'static str) -> Completion<(Object, Option<Trap>)> {
        let (target, handler) = self.live_parts(vm, name)?;
        // Handlers that are proxies themselves make this exponential without any call.
        vm.charge(1)?;
        let function = vm.scoped(|vm| vm.get(handler, name))?;
        vm.pin(function);
        if !function.is_nullish() && !function.is_callable() {
            return Err(vm.property_is_not_callable(function, name, handler));
        }
        Ok((target, function.as_object().map(|function| Trap { name, function, handler, target })))
    }
}

impl Exotic for Proxy {
    fn flags(&self) -> Flags {
        let inherited = [Flags::CALLABLE, Flags::CONSTRUCTOR].into_iter();
        inherited.filter(|&flag| self.target().is_some_and(|target| target.has(flag))).fold(Flags::OPAQUE, Flags::union)
    }

    fn intercepts(&self, _: PropertyKey) -> bool {
        true
    }

    fn own_property(&self, vm: &mut Vm, _: Object, key: PropertyKey) -> Completion<Option<Property>> {
        vm.pin_key(key);
        let (target, trap) = self.trap(vm, "getOwnPropertyDescriptor")?;
        let Some(trap) = trap else { return vm.own_property(target, key) };
        let answer = trap.call_with_key(vm, key, &[])?;
        if answer.is_undefined() {
            return trap.check_absence(vm, key, "undefined").map(|()| None);
        } else if !answer.is_object() {
            return Err(
                trap.violation(vm, format_args!("trap returned neither object nor undefined for property '{key}'"))
            );
        }
        let (own, is_extensible) = (vm.own_property(target, key)?, vm.is_extensible(target)?);
        let descriptor = vm.to_property_descriptor(answer)?;
        let property = vm.complete_descriptor(&descriptor, None);
        trap.check_claim(vm, key, &property.into(), own, is_extensible).map(|()| Some(property))
    }

    fn define(&self, vm: &mut Vm, _: Object, key: PropertyKey, descriptor: &Descriptor) -> Completion<Verdict> {
        vm.pin_key(key);
        for &value in [descriptor.value, descriptor.get, descriptor.set].iter().flatten() {
            vm.pin(value);
        }
        let (target, trap) = self.trap(vm, "defineProperty")?;
        let Some(trap) = trap else { return vm.try_define(target, key, descriptor) };
        let described = vm.descriptor_to_object(descriptor);
        if !trap.call_with_key(vm, key, &[described.into()])?.is_truthy() {
            return trap.refuse();
        }
        let (own, is_extensible) = (vm.own_property(target, key)?, vm.is_extensible(target)?);
        trap.check_claim(vm, key, descriptor, own, is_extensible).map(Ok)
    }

    fn has(&self, vm: &mut Vm, _: Object, key: PropertyKey) -> Completion<bool> {
        vm.pin_key(key);
        let (target, trap) = self.trap(vm, "has")?;
        let Some(trap) = trap else { return vm.has_property(target, key) };
        if trap.call_with_key(vm, key, &[])?.is_truthy() {
            return Ok(true);
        }
        trap.check_absence(vm, key, "falsish").map(|()| false)
    }

    fn get(&self, vm: &mut Vm, _: Object, key: PropertyKey, receiver: Value) -> Completion<Value> {
        let (key, receiver) = (vm.pin_key(key), vm.pin(receiver));
        let (target, trap) = self.trap(vm, "get")?;
        let Some(trap) = trap else { return vm.get_with_receiver(target, key, receiver) };
        let answer = trap.call_with_key(vm, key, &[receiver])?;
        let Some(fixed) = trap.fixed_property(vm, key)? else { return Ok(answer) };
        let problem = match fixed.accessor() {
            None if !fixed.is_writable() && !answer.same_value(fixed.contents) => format!(
                "read-only and non-configurable data property on the proxy target but the proxy did not return its \
                 actual value (expected '{}' but got '{}')",
                vm.describe(fixed.contents),
                vm.describe(answer)
            ),
            Some(accessor) if accessor.get.is_undefined() && !answer.is_undefined() => format!(
                "non-configurable accessor property on the proxy target and does not have a getter function, but the \
                 trap did not return 'undefined' (got '{}')",
                vm.describe(answer)
            ),
            _ => return Ok(answer),
        };
        Err(trap.violation(vm, format_args!("property '{key}' is a {problem}")))
    }

    fn set(&self, vm: &mut Vm, _: Object, key: PropertyKey, value: Value, receiver: Value) -> Completion<Verdict> {
        let (key, value, receiver) = (vm.pin_key(key), vm.pin(value), vm.pin(receiver));
        let (target, trap) = self.trap(vm, "set")?;
        let Some(trap) = trap else { return vm.try_set(target, key, value, receiver) };
        if !trap.call_with_key(vm, key, &[value, receiver])?.is_truthy() {
            return trap.refuse();
        }
        let Some(fixed) = trap.fixed_property(vm, key)? else { return Ok(Ok(())) };
        let problem = match fixed.accessor() {
            None if !fixed.is_writable() && !value.same_value(fixed.contents) => "data property with a different value",
            Some(accessor) if accessor.set.is_undefined() => "accessor property without a setter",
            _ => return Ok(Ok(())),
        };
        let place = "which exists in the proxy target as a non-configurable and non-writable";
        Err(trap.violation(vm, format_args!("trap returned truish for property '{key}' {place} {problem}")))
    }

    fn delete(&self, vm: &mut Vm, _: Object, key: PropertyKey) -> Completion<Verdict> {
        vm.pin_key(key);
        let (target, trap) = self.trap(vm, "deleteProperty")?;
        let Some(trap) = trap else { return vm.try_delete(target, key) };
        if !trap.call_with_key(vm, key, &[])?.is_truthy() {
            return trap.refuse();
        }
        trap.check_absence(vm, key, "truish").map(Ok)
    }

    fn own_keys(&self, vm: &mut Vm, _: Object) -> Completion<Vec<PropertyKey>> {
        let (target, trap) = self.trap(vm, "ownKeys")?;
        let Some(trap) = trap else { return vm.own_keys(target) };
        let answer = trap.call(vm, &[])?;
        let (keys, listed) = trap.read_keys(vm, answer)?;
        let (is_extensible, mut required) = (vm.is_extensible(target)?, Vec::new());
        for key in vm.own_keys(target)? {
            if trap.fixed_property(vm, key)?.is_some() || !is_extensible {
                required.push(key);
            }
        }
        if let Some(missing) = required.iter().find(|key| !listed.contains(key)) {
            Err(trap.violation(vm, format_args!("trap result did not include '{missing}'")))
        } else if !is_extensible && keys.len() > required.len() {
            Err(trap.violation(vm, "trap returned extra keys but proxy target is non-extensible"))
        } else {
            Ok(keys)
        }
    }

    fn get_prototype_of(&self, vm: &mut Vm, _: Object) -> Completion<Option<Object>> {
        let (target, trap) = self.trap(vm, "getPrototypeOf")?;
        let Some(trap) = trap else { return vm.get_prototype_of(target) };
        let answer = trap.call(vm, &[])?;
        if !answer.is_object() && !answer.is_null() {
            Err(trap.violation(vm, "trap returned neither object nor null"))
        } else if !vm.is_extensible(target)? && vm.get_prototype_of(target)? != answer.as_object() {
            Err(trap.violation(vm, "proxy target is non-extensible but the trap did not return its actual prototype"))
        } else {
            Ok(answer.as_object())
        }
    }

    fn set_prototype_of(&self, vm: &mut Vm, _: Object, prototype: Option<Object>) -> Completion<Verdict> {
        let (target, trap) = self.trap(vm, "setPrototypeOf")?;
        let Some(trap) = trap else { return vm.set_prototype_of(target, prototype) };
        if !trap.call(vm, &[prototype.map_or(Value::NULL, Value::from)])?.is_truthy() {
            trap.refuse()
        } else if !vm.is_extensible(target)? && vm.get_prototype_of(target)? != prototype {
            Err(trap
                .violation(vm, "trap returned truish for setting a new prototype on the non-extensible proxy target"))
        } else {
            Ok(Ok(()))
        }
    }

    fn is_extensible(&self, vm: &mut Vm, _: Object) -> Completion<bool> {
        let (target, trap) = self.trap(vm, "isExtensible")?;
        let Some(trap) = trap else { return vm.is_extensible(target) };
        let (answer, truth) = (trap.call(vm, &[])?.is_truthy(), vm.is_extensible(target)?);
        if answer == truth {
            return Ok(truth);
        }
        Err(trap.violation(
            vm,
            format_args!("trap result does not reflect extensibility of proxy target (which is '{truth}')"),
        ))
    }

    fn prevent_extensions(&self, vm: &mut Vm, _: Object) -> Completion<Verdict> {
        let (target, trap) = self.trap(vm, "preventExtensions")?;
        let Some(trap) = trap else { return vm.set_integrity(target, Integrity::NotExtensible) };
        if !trap.call(vm, &[])?.is_truthy() {
            trap.refuse()
        } else if vm.is_extensible(target)? {
            Err(trap.violation(vm, "trap returned truish but the proxy target is extensible"))
        } else {
            Ok(Ok(()))
        }
    }

    fn call(&self, vm: &mut Vm, call: Call) -> Completion<Value> {
        let (target, trap) = self.trap(vm, if call.new_target().is_some() { "construct" } else { "apply" })?;
        match (trap, call.new_target()) {
            (None, None) => vm.call(target, call.this(), call.args()),
            (None, Some(new_target)) => vm.construct_as(target, call.args(), new_target).map(Value::from),
            (Some(trap), None) => {
                let arguments = vm.new_array(call.args());
                trap.call(vm, &[call.this(), arguments.into()])
            }
            (Some(trap), Some(new_target)) => {
                let arguments = vm.new_array(call.args());
                let made = trap.call(vm, &[arguments.into(), new_target.into()])?;
                if !made.is_object() {
                    let made = vm.describe(made);
                    return Err(trap.violation(vm, format_args!("trap returned non-object ('{made}')")));
                }
                Ok(made)
            }
        }
    }

    fn is_array(&self, vm: &mut Vm) -> Completion<bool> {
        let (target, _) = self.live_parts(vm, "IsArray")?;
        vm.is_array(target.into())
    }
}

impl Vm {
    /// What to use when a constructor's `prototype` is no object. It comes from the constructor's realm, and a revoked
    /// proxy has none.
    #[cold]
    pub(crate) fn fallback_prototype(&mut self, mut constructor: Object, default: Object) -> Completion<Object> {
        loop {
            let bound_target = constructor.exotic().and_then(|exotic| exotic.bound_target());
            constructor = match (constructor.downcast::<Proxy>(), bound_target) {
                (Some(proxy), _) => proxy.live_parts(self, "construct")?.0,
                (None, Some(target)) => target,
                (None, None) => return Ok(default),
            };
        }
    }
}
