//! Which steps read and wrote which places. Whatever cannot be pinned down counts as touching everything.

use bitflags::bitflags;
use rustc_hash::{FxHashMap, FxHashSet};

use super::history::StepId;
use crate::builtins::array_buffer::View;
use crate::builtins::collections::{Map, Set};
use crate::builtins::promise::Promise;
use crate::builtins::regexp::RegExp;
use crate::event_loop::Task;
use crate::heap::{Attributes, Class, Flags, Object, PropertyKey, Value};
use crate::runtime::{Mode, Touch, Vm};
use crate::trace_fields;

/// Beyond these, recording costs more than it could save.
const MOST_PLACES: usize = 200_000;
const MOST_REACHED: usize = 10_000;

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Use: u8 {
        const READ = 1;
        const WRITE = 1 << 1;
        /// Noted on an object when one of its parts is used, so that a use of the whole object meets it.
        const READ_PART = 1 << 2;
        const WRITE_PART = 1 << 3;
        /// A new key. The order of these shows only if the whole is ever used.
        const INSERT = 1 << 4;
    }
}

impl Use {
    /// The uses that give another result if they change places with this one.
    pub fn rivals(self, is_order_seen: bool) -> Use {
        let table = [
            (Use::WRITE, Use::all()),
            (Use::READ, Use::WRITE | Use::WRITE_PART),
            (Use::WRITE_PART, Use::WRITE | Use::READ),
            (Use::READ_PART, Use::WRITE),
            (Use::INSERT, if is_order_seen { Use::INSERT } else { Use::empty() }),
        ];
        table.into_iter().filter(|(own, _)| self.contains(*own)).map(|(_, rivals)| rivals).collect()
    }
}

impl From<Mode> for Use {
    fn from(mode: Mode) -> Use {
        if mode == Mode::Read { Use::READ } else { Use::WRITE }
    }
}

/// Cells are named by their addresses. They are kept alive, so none is used twice.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Place {
    Whole(usize),
    Part(usize, u64),
    Output,
    Files,
    Random,
    Clock,
    /// A page numbers its timers.
    TimerNumbers,
    /// Which of its modules have been made.
    Library,
}

#[derive(Default)]
pub struct Footprints {
    pub uses: FxHashMap<Place, Vec<(StepId, Use)>>,
    pub touching_everything: FxHashSet<StepId>,
    pub reading_the_clock: FxHashSet<StepId>,
    /// Whether steps may affect each other in a way that no place accounts for.
    pub is_entangled: bool,
    pub uses_random: bool,
    step: Option<StepId>,
    /// Made in this step, which therefore has read what they walk.
    pub(super) fresh_iterators: FxHashSet<Object>,
    kept: Vec<Value>,
}

trace_fields!(Footprints: kept);

impl Footprints {
    pub fn begin(&mut self, step: Option<StepId>) {
        self.step = step;
        self.fresh_iterators.clear();
    }

    /// Firing changes Node's timer objects.
    pub fn start_task(&mut self, task: &Task) {
        if let Some(handle) = task.this.as_object().filter(|this| this.class() == Class::Data) {
            self.note_object(handle, Use::WRITE);
        }
    }

    pub fn touch_everything(&mut self) {
        self.touching_everything.extend(self.step.take());
    }

    pub(super) fn read_clock(&mut self) {
        self.reading_the_clock.extend(self.step);
        self.touch_everything();
    }

    pub(super) fn is_recording(&self) -> bool {
        self.step.is_some()
    }

    pub fn see(&mut self, vm: &Vm, touch: Touch) {
        match touch {
            Touch::Call(call) => self.see_call(vm, call),
            _ if !self.is_recording() => {}
            Touch::Return(call, result) => self.see_return(call, result),
            Touch::Variable(variable, mode) => {
                self.note_keeping(Place::Whole(variable.address()), mode.into(), variable.into());
            }
            Touch::Property(object, key, mode) => self.property(object, key, mode),
            Touch::Whole(object, mode) => self.whole(object, mode),
            Touch::Setup => self.note(Place::Library, Use::WRITE_PART),
            Touch::Anything | Touch::Countdown { .. } | Touch::Settled(_) | Touch::Reaction(_) => {
                self.touch_everything()
            }
        }
    }

    pub(super) fn note(&mut self, place: Place, usage: Use) {
        self.note_keeping(place, usage, Value::UNDEFINED);
    }

    pub(super) fn note_object(&mut self, object: Object, usage: Use) {
        self.note_keeping(Place::Whole(object.address()), usage, object.into());
    }

    fn note_keeping(&mut self, place: Place, usage: Use, cell: Value) {
        let Some(step) = self.step else { return };
        if self.uses.len() >= MOST_PLACES {
            return self.touch_everything();
        }
        let uses = self.uses.entry(place).or_insert_with(|| {
            self.kept.push(cell);
            Vec::new()
        });
        match uses.last_mut() {
            Some((last, earlier)) if *last == step => *earlier |= usage,
            _ => uses.push((step, usage)),
        }
    }

    /// One property of an object, or one entry of a collection. `key` is kept alive with it.
    pub(super) fn part(&mut self, object: Object, (name, key): (u64, Value), mode: Mode, is_new: bool) {
        self.note_keeping(Place::Part(object.address(), name), mode.into(), key);
        let usage = if mode == Mode::Read { Use::READ_PART } else { Use::WRITE_PART };
        self.note_object(object, if is_new { usage | Use::INSERT } else { usage });
    }

    fn property(&mut self, object: Object, key: PropertyKey, mut mode: Mode) {
        for holder in [object].into_iter().chain(object.prototypes()) {
            let is_length = holder.class() == Class::Array && key.is("length");
            if is_length || holder.exotic_for(key).is_some() {
                return self.whole(holder, mode);
            }
            let element = key.as_index().and_then(|index| holder.element(index as usize));
            let is_own = element.is_some() || holder.shape().find(key).is_some();
            let is_new = mode == Mode::Write && !is_own && key.as_index().is_none();
            self.part(holder, (key.bits(), key.to_compact_value()), mode, is_new);
            if is_own {
                return;
            }
            mode = Mode::Read;
        }
    }

    pub(super) fn whole(&mut self, object: Object, mut mode: Mode) {
        if let Some(view) = View::of_view(object.into()) {
            self.note_object(view.buffer.object(), mode.into());
        } else if object.has(Flags::EXOTIC) && !object.has(Flags::CALLABLE) || object.has(Flags::OPAQUE) {
            return self.touch_everything();
        } else if let Some(data) = object.erased_data() {
            match data.class_name() {
                "Map" | "Set" | "WeakMap" | "WeakSet" | "Promise" | "Error" | "CallSites" | "Date" | "ArrayBuffer"
                | "Function" | "Coroutine" | "Timeout" | "Immediate" | "WriteStream" => {}
                "RegExp" if object.downcast::<RegExp>().is_some_and(|regexp| !regexp.moves_last_index()) => {}
                // Using one of these changes it.
                "RegExp" | "Generator" | "Decoder" | "String Iterator" => mode = Mode::Write,
                _ if self.fresh_iterators.contains(&object) => mode = Mode::Write,
                _ => return self.touch_everything(),
            }
        }
        self.note_object(object, mode.into());
        object.prototypes().for_each(|prototype| self.note_object(prototype, Use::READ));
    }

    /// Reads all that can be reached from `roots`.
    pub(super) fn reach(&mut self, roots: &[Value]) {
        let mut found: Vec<Value> = roots.to_vec();
        let mut seen = FxHashSet::default();
        while let Some(value) = found.pop().filter(|_| self.is_recording()) {
            let Some(object) = value.as_object().filter(|&object| seen.insert(object)) else { continue };
            if seen.len() > MOST_REACHED || self.hides_values(object) {
                return self.touch_everything();
            }
            self.whole(object, Mode::Read);
            found.extend(object.elements().iter().map(|element| element.get()));
            found.extend(object.shape().properties().map(|(slot, ..)| object.slot(slot).get()));
            found.extend(object.downcast::<Promise>().map(|promise| promise.result()));
            if let Some(map) = object.downcast::<Map>() {
                found.extend(map.entries().flat_map(|(key, value)| [key, value]));
            } else if let Some(set) = object.downcast::<Set>() {
                found.extend(set.entries().map(|(key, _)| key));
            }
        }
    }

    /// Whether it can hand a reader values that it does not hold: as an iterator, by a getter, or by a method of the
    /// program's that built-ins call unasked, such as `toJSON`, `Symbol.iterator` or `inspect.custom`.
    fn hides_values(&self, object: Object) -> bool {
        let is_iterator = self.fresh_iterators.contains(&object)
            || object.erased_data().is_some_and(|data| data.class_name() == "Generator");
        let has_getter =
            object.shape().properties().any(|(.., own)| own.contains(Attributes::ACCESSOR | Attributes::ENUMERABLE));
        let has_method = |holder: Object| {
            holder.shape().properties().any(|(slot, key, _)| {
                let code = holder.slot(slot).get().as_object().and_then(Object::user_code);
                code.is_some() && (key.as_symbol().is_some() || key.is("toJSON"))
            })
        };
        is_iterator || has_getter || has_method(object) || object.prototypes().any(has_method)
    }
}
