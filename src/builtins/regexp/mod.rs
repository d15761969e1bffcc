//! The `RegExp` constructor and its prototype, over the engine in [`crate::regexp`].

mod escape;
mod exec;
mod legacy;
mod pattern;
mod state;
pub(crate) mod symbols;

use std::cell::Cell;

pub use pattern::{LiteralCache, check_literal, evaluate_literal};
pub use state::take_runaway;

use self::pattern::Pattern;
use self::state::State;
use crate::heap::{Attributes, Gc, Instance, JsString, Object, ObjectData, StringBuilder, Value};
use crate::regexp::Flags;
use crate::runtime::{Builtin, Call, Completion, Native, Throw, Vm, accessor, getter, method, shared};
use crate::trace_fields;

pub static REGEXP: Builtin = Builtin::class("RegExp", 2, construct)
    .statics(&[
        accessor("input", legacy::input, legacy::set_input),
        accessor("$_", legacy::input, legacy::set_input),
        accessor("lastMatch", legacy::group::<0>, legacy::ignore),
        accessor("$&", legacy::group::<0>, legacy::ignore),
        accessor("lastParen", legacy::last_paren, legacy::ignore),
        accessor("$+", legacy::last_paren, legacy::ignore),
        accessor("leftContext", legacy::left_context, legacy::ignore),
        accessor("$`", legacy::left_context, legacy::ignore),
        accessor("rightContext", legacy::right_context, legacy::ignore),
        accessor("$'", legacy::right_context, legacy::ignore),
        accessor("$1", legacy::group::<1>, legacy::ignore),
        accessor("$2", legacy::group::<2>, legacy::ignore),
        accessor("$3", legacy::group::<3>, legacy::ignore),
        accessor("$4", legacy::group::<4>, legacy::ignore),
        accessor("$5", legacy::group::<5>, legacy::ignore),
        accessor("$6", legacy::group::<6>, legacy::ignore),
        accessor("$7", legacy::group::<7>, legacy::ignore),
        accessor("$8", legacy::group::<8>, legacy::ignore),
        accessor("$9", legacy::group::<9>, legacy::ignore),
        method("escape", 1, escape::escape),
        getter("@@species", |_, call| Ok(call.this())),
    ])
    .prototype(&[
        shared("exec", &EXEC),
        getter("dotAll", |vm, call| flag(vm, call, |flags| flags.dot_all)),
        getter("flags", flags),
        getter("global", |vm, call| flag(vm, call, |flags| flags.global)),
        getter("hasIndices", |vm, call| flag(vm, call, |flags| flags.has_indices)),
        getter("ignoreCase", |vm, call| flag(vm, call, |flags| flags.ignore_case)),
        getter("multiline", |vm, call| flag(vm, call, |flags| flags.multiline)),
        getter("source", source),
        getter("sticky", |vm, call| flag(vm, call, |flags| flags.sticky)),
        getter("unicode", |vm, call| flag(vm, call, |flags| flags.unicode)),
        getter("unicodeSets", |vm, call| flag(vm, call, |flags| flags.unicode_sets)),
        method("compile", 2, compile),
        method("toString", 0, to_string),
        method("test", 1, exec::test),
        shared("@@match", &symbols::MATCH.native),
        shared("@@matchAll", &symbols::MATCH_ALL.native),
        shared("@@replace", &symbols::REPLACE.native),
        shared("@@search", &symbols::SEARCH.native),
        shared("@@split", &symbols::SPLIT.native),
    ])
    .finished_by(State::install);

static EXEC: Native = Native::new("exec", 1, exec::exec);

const FLAG_PROPERTIES: [(&str, char); 8] = [
    ("hasIndices", 'd'),
    ("global", 'g'),
    ("ignoreCase", 'i'),
    ("multiline", 'm'),
    ("dotAll", 's'),
    ("unicode", 'u'),
    ("unicodeSets", 'v'),
    ("sticky", 'y'),
];

/// A regular expression object. Its first slot is always `lastIndex`, which cannot be deleted.
pub struct RegExp {
    pattern: Cell<Gc<Pattern>>,
}

trace_fields!(RegExp: pattern);

impl ObjectData for RegExp {
    fn class_name(&self) -> &'static str {
        "RegExp"
    }
}

impl RegExp {
    /// The pattern as it was given, without the escapes that the `source` property adds.
    pub fn source(&self) -> JsString {
        self.pattern.get().source
    }

    pub fn flags(&self) -> Flags {
        self.pattern.get().flags
    }

    pub fn moves_last_index(&self) -> bool {
        self.flags().global || self.flags().sticky
    }

    /// `/source/flags`
    pub fn to_literal(&self) -> String {
        format!("/{}/{}", escape::for_literal(self.source().units()).units(), self.flags())
    }
}

/// The standard's `RegExpCreate`. Either argument may be `undefined`.
pub fn create(vm: &mut Vm, source: Value, flags: Value) -> Completion<Object> {
    let pattern = Pattern::from_values(vm, source, flags)?;
    Ok(State::of(vm).new_regexp(vm, pattern).object())
}

#[inline]
pub fn is_regexp(vm: &mut Vm, value: Value) -> Completion<bool> {
    let Some(object) = value.as_object() else { return Ok(false) };
    let matcher = vm.get(object, "@@match")?;
    Ok(if matcher.is_undefined() { object.downcast::<RegExp>().is_some() } else { matcher.is_truthy() })
}

fn construct(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (given, mut flags) = (call.arg(0), call.arg(1));
    let acts_as_regexp = is_regexp(vm, given)?;
    if call.new_target().is_none()
        && acts_as_regexp
        && flags.is_undefined()
        && vm.get_value(given, "constructor")?.is(call.callee().into())
    {
        return Ok(given);
    }
    let mut source = given;
    if let Some(regexp) = given.downcast::<RegExp>() {
        source = vm.pin(regexp.source()).into();
        flags = if flags.is_undefined() { vm.new_string(&regexp.flags().to_string()).into() } else { flags };
    } else if acts_as_regexp {
        source = vm.get_value(given, "source")?;
        flags = if flags.is_undefined() { vm.get_value(given, "flags")? } else { flags };
    }
    let prototype = vm.prototype_from_constructor(call, &REGEXP)?;
    let pattern = Cell::new(Pattern::from_values(vm, source, flags)?);
    let shape = vm.empty_shape(Some(prototype)).with(vm.key("lastIndex"), Attributes::WRITABLE);
    Ok(vm.heap.new_instance(shape, &[Value::int(0)], RegExp { pattern }).into())
}

fn compile(vm: &mut Vm, call: Call) -> Completion<Value> {
    let regexp = vm.this_instance::<RegExp>(call, &REGEXP)?;
    regexp.pattern.set(match call.arg(0).downcast::<RegExp>() {
        Some(other) if call.arg(1).is_undefined() => other.pattern.get(),
        Some(_) => return Err(vm.type_error("Cannot supply flags when constructing one RegExp from another")),
        None => Pattern::from_values(vm, call.arg(0), call.arg(1))?,
    });
    vm.set(regexp.object(), "lastIndex", 0)?;
    Ok(regexp.into())
}

/// Most methods work on any object, through its properties.
#[inline]
fn this_object(vm: &mut Vm, call: Call) -> Completion<Object> {
    call.this().as_object().ok_or_else(|| vm.incompatible_receiver(call, &REGEXP))
}

/// A getter's receiver. It is `None` for `RegExp.prototype`, which is no regular expression but may be asked.
fn getter_receiver(vm: &mut Vm, call: Call) -> Completion<Option<Instance<RegExp>>> {
    match call.this().downcast() {
        None if !call.this().is(vm.prototype(&REGEXP).into()) => Err(wrong_getter_receiver(vm, call)),
        regexp => Ok(regexp),
    }
}

#[cold]
fn wrong_getter_receiver(vm: &mut Vm, call: Call) -> Throw {
    let this = call.this();
    let receiver = if this.is_object() { "RegExp object".to_owned() } else { format!("object {}", vm.describe(this)) };
    vm.type_error(format_args!("RegExp.prototype.{} getter called on non-{receiver}", call.name()))
}

fn flag(vm: &mut Vm, call: Call, is_set: fn(Flags) -> bool) -> Completion<Value> {
    Ok(getter_receiver(vm, call)?.map_or(Value::UNDEFINED, |regexp| is_set(regexp.flags()).into()))
}

fn flags(vm: &mut Vm, call: Call) -> Completion<Value> {
    let object = call.this().as_object().ok_or_else(|| wrong_getter_receiver(vm, call))?;
    if let Some(regexp) = State::of(vm).as_pristine(object) {
        return Ok(vm.new_string(&regexp.flags().to_string()).into());
    }
    let mut letters = String::new();
    for (name, letter) in FLAG_PROPERTIES {
        letters.extend(vm.get(object, name)?.is_truthy().then_some(letter));
    }
    Ok(vm.new_string(&letters).into())
}

fn source(vm: &mut Vm, call: Call) -> Completion<Value> {
    let Some(regexp) = getter_receiver(vm, call)? else { return Ok(vm.static_value("(?:)")) };
    vm.finish_string(&escape::for_literal(regexp.source().units())).map(Value::from)
}

fn to_string(vm: &mut Vm, call: Call) -> Completion<Value> {
    let object = this_object(vm, call)?;
    let mut literal = StringBuilder::default();
    for name in ["source", "flags"] {
        literal.push_str("/");
        literal.push_string(vm.get(object, name).and_then(|part| vm.to_string(part))?);
    }
    vm.finish_string(&literal).map(Value::from)
}
