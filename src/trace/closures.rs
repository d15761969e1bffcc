//! Gives closures, and the variables that they share, numbers that last as long as they do.
//!
//! A shared variable is a *cell* in a trace, whether or not the VM has one for it. A closure takes its own copy of a
//! variable that can no longer change, so for those the frames and closures here carry the identity along.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::event::{Event, SharedVariable, Span};
use super::frames::{Frame, Memory};
use super::labels;
use super::recorder::Recorder;
use crate::heap::{self, Object, Value, Variable};
use crate::interpreter::Visible;
use crate::interpreter::scopes::{BindingId, FunctionId};
use crate::runtime::Vm;

/// The tables hold their keys weakly.
#[derive(Default)]
pub struct Closures {
    last_id: u64,
    closures: FxHashMap<Object, (u64, Copies)>,
    by_home: FxHashMap<Variable, Rc<Shared>>,
    cells: Vec<Rc<Shared>>,
    /// By coroutine.
    pub suspended: FxHashMap<Object, SuspendedCall>,
}

/// The cell of each variable that a frame or a closure shares.
pub type Copies = Vec<(BindingId, Rc<Shared>)>;

pub struct Shared {
    id: u64,
    name: String,
    owner: String,
    is_top: bool,
    /// The VM's cell, or else the value that closures copy. Whoever shares it keeps that alive.
    contents: Cell<Value>,
    /// The preview and the closure that were last written.
    shown: RefCell<(String, Option<u64>)>,
}

pub struct SuspendedCall {
    pub id: u64,
    pub at: Span,
    pub memory: Memory,
}

impl Closures {
    pub fn next_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    pub fn of(&self, function: Object) -> Option<(u64, Copies)> {
        self.closures.get(&function).cloned()
    }

    pub fn id_of(&self, value: Value) -> Option<u64> {
        self.closures.get(&value.as_callable()?).map(|&(id, _)| id)
    }
}

impl Recorder {
    pub(super) fn make_closure(&mut self, vm: &Vm, closure: Object, variables: &[Visible]) {
        let Some(code) = closure.code().filter(|_| self.fold.is_none()) else { return };
        let copies: Copies = variables.iter().filter_map(|variable| self.share(vm, variable)).collect();
        let (id, cells) = (self.closures.next_id(), copies.iter().map(|(_, shared)| shared.id).collect::<Vec<_>>());
        self.closures.closures.insert(closure, (id, copies));
        let span = self.span(code.source(), code.span());
        self.emit(Event::Closure { id, name: &labels::function_name(&code), code: span, cells: &cells });
    }

    fn share(&mut self, vm: &Vm, variable: &Visible) -> Option<(BindingId, Rc<Shared>)> {
        let (binding, (value, home)) = (variable.binding?, variable.read(vm));
        let shared = self.known_cell(variable, value, home).or_else(|| self.new_cell(variable, value, home))?;
        self.show_cell(&shared, &self.preview(vm, value), self.closures.id_of(value));
        let copies = &mut self.frames.last_mut()?.memory.copies;
        copies.retain(|(own, _)| *own != binding);
        copies.push((binding, shared.clone()));
        Some((binding, shared))
    }

    fn new_cell(&mut self, variable: &Visible, value: Value, home: Option<Variable>) -> Option<Rc<Shared>> {
        let frame = self.frames.last()?;
        let script = &frame.code.as_ref()?.unit.script;
        let function = script.scopes[script.scopes[variable.binding?].scope].function;
        let is_top = function == Some(FunctionId::TOP);
        let owner = match function {
            _ if variable.is_own => frame.name.to_string(),
            Some(function) if !is_top => labels::declared_name(&script.scopes[function]),
            _ => self.sources.relative_name(&script.source.name),
        };
        let (name, contents) = (variable.name.to_string(), Cell::new(home.map_or(value, Value::from)));
        let shared =
            Rc::new(Shared { id: self.closures.next_id(), name, owner, is_top, contents, shown: RefCell::default() });
        self.closures.by_home.extend(home.map(|home| (home, shared.clone())));
        self.closures.cells.push(shared.clone());
        Some(shared)
    }

    /// A copied variable that has another value by now is the one of a later round of a loop.
    pub(super) fn known_cell(&self, variable: &Visible, value: Value, home: Option<Variable>) -> Option<Rc<Shared>> {
        if let Some(home) = home {
            return self.closures.by_home.get(&home).cloned();
        }
        let (_, shared) = self.frames.last()?.memory.copies.iter().find(|(own, _)| Some(*own) == variable.binding)?;
        shared.contents.get().is(value).then(|| shared.clone())
    }

    /// Writes the cell if it has changed, and gives its id.
    pub(super) fn show_cell(&mut self, shared: &Shared, value: &str, closure: Option<u64>) -> u64 {
        let Shared { id, ref name, ref owner, is_top: top, .. } = *shared;
        let mut shown = shared.shown.borrow_mut();
        if (shown.0.as_str(), shown.1) != (value, closure) {
            *shown = (value.to_owned(), closure);
            self.emit(Event::Cell(SharedVariable { id, name, value, owner, top, closure }));
        }
        id
    }

    /// No step follows a frame's last statement, so what that did to shared variables is shown as the frame ends.
    pub(super) fn refresh_touched_cells(&mut self, vm: &Vm, frame: &Frame) {
        for (_, shared) in &frame.memory.copies {
            let contents = shared.contents.get();
            let value = contents.as_variable().map_or(contents, |home| home.get());
            if !value.is_hole() {
                self.show_cell(shared, &self.preview(vm, value), self.closures.id_of(value));
            }
        }
    }

    /// The collector has marked all that is alive, and is about to free the rest.
    pub fn forget_dead(&mut self, marks: &heap::Tracer) {
        let Closures { closures, by_home, cells, suspended, .. } = &mut self.closures;
        let is_dead = |value: Value| !marks.is_alive(value);
        let mut closures: Vec<_> = closures.extract_if(|&key, _| is_dead(key.into())).map(|(_, (id, _))| id).collect();
        let mut calls: Vec<_> = suspended.extract_if(|&key, _| is_dead(key.into())).map(|(_, call)| call.id).collect();
        by_home.retain(|&home, _| !is_dead(home.into()));
        // A frame may outlive a block's variable.
        cells
            .iter()
            .filter(|shared| is_dead(shared.contents.get()))
            .for_each(|shared| shared.contents.set(Value::HOLE));
        let cells: Vec<_> =
            cells.extract_if(.., |shared| Rc::strong_count(shared) == 1).map(|shared| shared.id).collect();
        self.items.listeners.retain(|&key, _| !is_dead(key.into()));
        closures.sort_unstable();
        calls.sort_unstable();
        if closures.len() + cells.len() + calls.len() > 0 && !self.is_cut() {
            self.emit(Event::Free { closures: &closures, cells: &cells, calls: &calls });
        }
    }
}
