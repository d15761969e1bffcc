//! What each built-in may touch, judged by its name and its `this`.
//!
//! A name that is missing here counts as touching everything, which costs schedules but never an outcome. What a
//! built-in does by calling another function is seen there.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::footprints::{Footprints, Place, Use};
use crate::builtins::promise::Promise;
use crate::heap::{Class, Value};
use crate::runtime::{Call, Mode, Vm};

#[derive(Clone, Copy)]
enum Effect {
    /// Promises and the loop's queues are watched on their own.
    Nothing,
    /// Reads its `this` and its arguments.
    Reads,
    /// Reads all that its arguments reach.
    ReadsDeeply,
    ReadsThisDeeply,
    WritesThis,
    WritesFirstArgument,
    /// One entry, if its `this` is a Map or a Set.
    Entry(Mode),
    Uses(&'static [Place], Mode),
    ReadsClock,
    Unknown,
}

#[rustfmt::skip]
fn effect_of(name: &str) -> Effect {
    match name {
        "then" | "catch" | "finally" | "resolve" | "reject" | "withResolvers" | "try" | "Promise" | "@@species"
        | "call" | "isArray" | "isView" | "is" | "kindOf" | "setTimeout" | "setInterval" | "setImmediate"
        | "nextTick" | "queueMicrotask" | "queueMessage" | "queueLoadingStep" | "submit" | "start" | "baseURL"
        | "getContext" | "@@hasInstance" => Effect::Nothing,

        // Calling and constructing.
        "all" | "allSettled" | "any" | "race" | "apply" | "bind" | "construct" | "Object" | "Array" | "String"
        | "Number" | "Boolean" | "BigInt" | "Symbol" | "Set" | "WeakSet" | "RegExp" | "Error" | "TypeError"
        | "RangeError" | "SyntaxError" | "ReferenceError" | "AggregateError" | "ArrayBuffer" | "Uint8Array" | "DataView"
        // Iterating, reflecting and converting.
        | "keys" | "values" | "entries" | "@@iterator" | "next" | "return" | "throw" | "ownKeys" | "hasOwn"
        | "hasOwnProperty" | "getPrototypeOf" | "getOwnPropertyNames" | "getOwnPropertySymbols"
        | "getOwnPropertyDescriptor" | "getOwnPropertyDescriptors" | "isFrozen" | "isPrototypeOf" | "toString"
        | "valueOf" | "toJSON" | "@@toPrimitive" | "@@toStringTag"
        // Arrays and buffers.
        | "from" | "of" | "at" | "concat" | "every" | "some" | "filter" | "find" | "findIndex" | "findLast"
        | "findLastIndex" | "forEach" | "map" | "reduce" | "reduceRight" | "includes" | "indexOf" | "lastIndexOf"
        | "join" | "slice" | "subarray" | "toReversed" | "toSorted" | "toSpliced" | "with" | "size" | "length"
        | "buffer" | "byteLength" | "byteOffset"
        // Text and patterns.
        | "parse" | "charAt" | "charCodeAt" | "codePointAt" | "fromCharCode" | "fromCodePoint" | "startsWith"
        | "endsWith" | "padStart" | "padEnd" | "repeat" | "substring" | "substr" | "trim" | "trimStart" | "trimEnd"
        | "toLowerCase" | "toUpperCase" | "toWellFormed" | "normalize" | "localeCompare" | "split" | "match"
        | "matchAll" | "replace" | "replaceAll" | "search" | "test" | "exec" | "@@split" | "@@match" | "@@matchAll"
        | "@@replace" | "@@search" | "flags" | "source" | "global"
        // Numbers, dates and symbols.
        | "toFixed" | "toPrecision" | "parseInt" | "parseFloat" | "isNaN" | "isFinite" | "isInteger" | "isSafeInteger"
        | "abs" | "ceil" | "floor" | "round" | "trunc" | "sign" | "max" | "min" | "pow" | "sqrt" | "imul" | "getTime"
        | "toISOString" | "for" | "description"
        // URLs and encodings.
        | "encodeURI" | "decodeURI" | "encodeURIComponent" | "decodeURIComponent" | "parseURL" | "changeURL"
        | "parseQuery" | "encodeQueryPart" | "percentDecode" | "encodeText" | "decodeText" | "encode" | "decode"
        | "toBase64" | "fromBase64" | "toPath"
        // Those of `process`, which only call an emitter that is written in JavaScript.
        | "emit" | "on" | "once" | "off" => Effect::Reads,

        "stringify" | "fromEntries" | "Map" | "WeakMap" | "create" | "inspect" | "format" => Effect::ReadsDeeply,
        "flat" => Effect::ReadsThisDeeply,
        "push" | "pop" | "shift" | "unshift" | "splice" | "sort" | "reverse" | "fill" | "copyWithin" | "clear" => {
            Effect::WritesThis
        }
        "assign" | "defineProperty" | "freeze" | "seal" | "setPrototypeOf" | "captureStackTrace" | "clearTimeout"
        | "clearInterval" | "clearImmediate" => Effect::WritesFirstArgument,
        "get" | "has" => Effect::Entry(Mode::Read),
        "set" | "add" | "delete" => Effect::Entry(Mode::Write),

        "log" | "info" | "debug" | "warn" | "error" | "dir" | "table" => Effect::Uses(&[Place::Output], Mode::Write),
        "write" => Effect::Uses(&[Place::Output, Place::Files], Mode::Write),
        "append" | "removeFile" | "makeDirectory" | "removeDirectory" | "rename" | "copyFile" => {
            Effect::Uses(&[Place::Files], Mode::Write)
        }
        "read" | "describe" | "list" | "realPath" => Effect::Uses(&[Place::Files], Mode::Read),
        "isLoaded" => Effect::Uses(&[Place::Library], Mode::Read),
        "random" => Effect::Uses(&[Place::Random], Mode::Write),
        "now" | "Date" | "hrtime" | "hrtimeBigInt" | "uptime" | "time" | "timeLog" | "timeEnd" => Effect::ReadsClock,
        _ => Effect::Unknown,
    }
}

/// Equal keys of a Map get equal numbers.
fn number_of(key: Value) -> u64 {
    match (key.as_string(), key.as_number()) {
        (Some(text), _) => FxBuildHasher.hash_one(text.to_string()),
        (_, Some(number)) => number as i64 as u64,
        _ if key.as_bigint().is_some() => 0,
        _ => key.bits(),
    }
}

impl Footprints {
    pub(super) fn see_call(&mut self, vm: &Vm, call: Call) {
        let Some(native) = call.callee().native() else {
            // A bound function only calls another. A proxy is seen as what it is.
            return self.whole(call.callee(), Mode::Read);
        };
        self.uses_random |= native.name == "random";
        // Whether an unreferenced timer runs depends on how long all the rest takes. `fromAsync` goes on unseen.
        self.is_entangled |= matches!(native.name, "unref" | "setTimer" | "fromAsync");
        if !self.is_recording() {
            return;
        }
        let caller = vm.activations().iter().rev().nth(1).and_then(|activation| activation.callee().code());
        let is_internal = caller.is_some_and(|code| code.source().is_internal);
        let effect = match native.name {
            // A library module is made unwitnessed.
            "require" if is_internal && call.callee().captures().is_empty() => Effect::Nothing,
            // The functions that settle a promise, or carry its outcome past a `finally`.
            "" if call.callee().captures().first().is_some_and(|first| is_of_promises(first.get())) => Effect::Nothing,
            // It reads whatever the replacer returns.
            "stringify" if call.arg(1).is_callable() => Effect::Unknown,
            "Date" if !call.args().is_empty() && call.new_target().is_some() => Effect::Reads,
            // For an event's time stamp, which hardly any program looks at.
            "now" if is_internal && !is_called_by_program(vm) => Effect::Uses(&[Place::Clock], Mode::Write),
            name => effect_of(name),
        };
        self.apply(effect, call);
    }

    fn apply(&mut self, effect: Effect, call: Call) {
        let this = call.this().as_object();
        match effect {
            Effect::Nothing => {}
            Effect::Reads => {
                let objects = this.into_iter().chain(call.args().iter().filter_map(|argument| argument.as_object()));
                objects.for_each(|object| self.whole(object, Mode::Read));
            }
            Effect::ReadsDeeply => self.reach(call.args()),
            Effect::ReadsThisDeeply => self.reach(&[call.this()]),
            Effect::WritesThis => match this.filter(|this| this.class() != Class::Ordinary) {
                Some(this) => self.whole(this, Mode::Write),
                None => self.touch_everything(),
            },
            Effect::WritesFirstArgument => match call.arg(0).as_object() {
                Some(target) => {
                    self.apply(Effect::Reads, call);
                    self.whole(target, Mode::Write);
                }
                None if call.arg(0).is_nullish() => {}
                None => self.touch_everything(),
            },
            Effect::Entry(mode) => match this.map(|this| (this, this.erased_data().map(|data| data.class_name()))) {
                Some((this, Some("Map" | "Set" | "WeakMap" | "WeakSet"))) => {
                    self.part(this, (number_of(call.arg(0)), call.arg(0)), mode, mode == Mode::Write);
                }
                _ => {
                    self.apply(Effect::Reads, call);
                    self.apply(Effect::WritesThis, call);
                }
            },
            Effect::Uses(places, mode) => {
                self.reach(call.args());
                places.iter().for_each(|&place| self.note(place, mode.into()));
            }
            Effect::ReadsClock => self.read_clock(),
            Effect::Unknown => self.touch_everything(),
        }
    }

    pub(super) fn see_return(&mut self, call: Call, result: Value) {
        match call.callee().native().map(|native| native.name) {
            Some("keys" | "values" | "entries" | "matchAll" | "@@matchAll") => {
                self.fresh_iterators.extend(result.as_object());
            }
            Some("setTimeout" | "setInterval") if result.is_number() => self.note(Place::TimerNumbers, Use::WRITE),
            _ => {}
        }
    }
}

fn is_of_promises(capture: Value) -> bool {
    capture.downcast::<Promise>().is_some() || capture.as_object().is_none_or(|object| object.class() != Class::Data)
}

/// Whether the program called the library function that is calling this built-in, as with `performance.now()`.
fn is_called_by_program(vm: &Vm) -> bool {
    vm.activations().iter().rev().nth(2).is_some_and(|activation| activation.callee().user_code().is_some())
}
