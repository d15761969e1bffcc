//! Lowering: turns one function's syntax tree into nodes.
//!
//! Anything complicated (patterns, classes, optional chains, `for...of`) becomes a few simple nodes that pass values
//! through temporary slots. So no node has effects between evaluating its operands, which is what lets a coroutine walk
//! back down to where it stopped.
//!
//! Slots are handed out like a stack, and a call's window starts at the first free one. So a temporary must be taken
//! *before* lowering whatever runs while it is in use.
//!
//! Start with `statements` and `expressions`, which dispatch on the syntax. They give a `Lowered` (see `lowered`), and
//! put the larger ones together with the `builders`. `functions` lays out the frame around them.

mod bindings;
mod builders;
mod calls;
mod classes;
mod expressions;
mod functions;
mod literals;
mod loops;
mod lowered;
mod operators;
mod patterns;
mod places;
mod probes;
mod statements;
mod suspensions;
mod witnessed;

use loopscope_grammar::ast::Name;
use rustc_hash::FxHashMap;

use self::lowered::Lowered;
use super::code::Executable;
use super::nodes::LoopSignals;
use super::scopes::{BindingId, FunctionScope, ScopeId, Scopes};
use super::{Code, Script, Unit};
use crate::heap::{Gc, JsString, PropertyKey, Units, Value};
use crate::runtime::Vm;
use crate::stack::Frame;

/// No JavaScript runs while lowering, so nothing is collected and nothing can fail.
pub(super) fn function(vm: &mut Vm, code: &Code) -> Executable {
    let scopes = &code.unit.script.scopes;
    let function = &scopes[code.function];
    let lowering = Lowering {
        vm,
        unit: code.unit,
        script: &code.unit.script,
        scopes,
        function,
        scope: function.scope,
        is_strict: function.is_strict,
        slots: FxHashMap::default(),
        next_slot: Frame::FIRST_ARGUMENT,
        frame_size: Frame::FIRST_ARGUMENT,
        cleared_end: 0,
        jump_targets: Vec::new(),
        chain_guards: Vec::new(),
        completion_slot: None,
        coroutine_slot: 0,
        discard_slot: 0,
        next_point: 1,
        constants: Vec::new(),
        inner_functions: Vec::new(),
    };
    lowering.executable()
}

struct Lowering<'a> {
    vm: &'a mut Vm,
    unit: Gc<Unit>,
    script: &'a Script,
    scopes: &'a Scopes,
    function: &'a FunctionScope,
    /// The innermost scope at the place being lowered.
    scope: ScopeId,
    is_strict: bool,
    /// Where each variable that the frame holds, or holds the cell of, has been put.
    slots: FxHashMap<BindingId, u32>,
    /// The first free slot. `frame_size` is the highest that it has been.
    next_slot: u32,
    frame_size: u32,
    /// The slots below this start as `undefined`.
    cleared_end: u32,
    jump_targets: Vec<Target<'a>>,
    /// The tests that cut the enclosing optional chains short.
    chain_guards: Vec<Lowered>,
    /// Where a script or `eval` keeps the value of its last statement.
    completion_slot: Option<u32>,
    /// Zero in a function that cannot suspend.
    coroutine_slot: u32,
    /// Takes the results of statements, which nothing reads.
    discard_slot: u32,
    /// The number for the next `yield` or `await`.
    next_point: u32,
    constants: Vec<Value>,
    inner_functions: Vec<Gc<Code>>,
}

/// A statement that `break` or `continue` can name.
struct Target<'a> {
    labels: Vec<&'a Name>,
    kind: TargetKind,
    signals: LoopSignals,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TargetKind {
    Loop,
    Switch,
    Labelled,
}

impl Lowering<'_> {
    /// The first of `count` new slots.
    fn temporaries(&mut self, count: u32) -> u32 {
        self.next_slot += count;
        self.frame_size = self.frame_size.max(self.next_slot);
        self.next_slot - count
    }

    fn temporary(&mut self) -> u32 {
        self.temporaries(1)
    }

    /// Frees the slots that `body` takes.
    fn releasing<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.next_slot;
        let result = body(self);
        self.next_slot = mark;
        result
    }

    /// Keeps something alive for as long as the nodes that point to it.
    fn keep<T: Into<Value> + Copy>(&mut self, item: T) -> T {
        if item.into().is_cell() {
            self.constants.push(item.into());
        }
        item
    }

    fn key(&mut self, name: &str) -> PropertyKey {
        self.keep_key(self.vm.heap.intern_str(name))
    }

    fn key_from_units(&mut self, units: &[u16]) -> PropertyKey {
        self.keep_key(self.vm.heap.intern_units(Units::Utf16(units)))
    }

    fn keep_key(&mut self, key: PropertyKey) -> PropertyKey {
        self.keep(key.to_compact_value());
        key
    }

    /// Literals are interned, so that comparing two of them, or using one as a key, is quick.
    fn string(&mut self, units: &[u16]) -> JsString {
        let interned = self.key_from_units(units).as_name();
        interned.unwrap_or_else(|| self.keep(self.vm.heap.new_string(Units::Utf16(units))))
    }
}
