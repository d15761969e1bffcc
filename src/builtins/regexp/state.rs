//! What all the regular expressions of one VM share: the latest match, and what it takes to spot a pristine object.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use super::pattern::{Pattern, PatternCache};
use super::{REGEXP, RegExp};
use crate::builtins::string::replacement::Capture;
use crate::heap::{Attributes, Gc, Instance, JsString, Object, PropertyKey, Shape, ShapeId, Units, Value};
use crate::regexp::{Matcher, Regex, Stop};
use crate::runtime::{Completion, Vm};
use crate::trace_fields;

/// The first properties of `RegExp.prototype`: `constructor`, `exec` and the getters.
const WATCHED_PROPERTIES: usize = 12;
/// A search that does this much work for each unit of its subject is spending its time on backtracking.
const RUNAWAY_WORK_PER_UNIT: u64 = 1000;

pub(super) struct State {
    pub patterns: PatternCache,
    /// Of an object with the usual prototype and no property but a writable `lastIndex`.
    pub shape: Shape,
    /// Of an array with `index`, `input` and `groups`.
    pub match_shape: Shape,
    prototype: Object,
    original_properties: Vec<(PropertyKey, Value)>,
    /// The prototype's layout when the watched keys were last seen in their slots.
    checked_layout: Cell<ShapeId>,
    original_species: Value,
    /// One holds the groups of the latest match, and searches use the other, so that a failure erases nothing.
    matchers: [RefCell<Matcher>; 2],
    latest: Cell<bool>,
    pub latest_subject: Cell<Option<JsString>>,
    /// `RegExp.input`
    pub input: Cell<Option<JsString>>,
    has_runaway: Cell<bool>,
}

trace_fields!(State: patterns, shape, match_shape, original_properties, original_species, latest_subject, input);

impl State {
    pub fn install(vm: &mut Vm) {
        let prototype = vm.prototype(&REGEXP);
        let watched = prototype.shape().properties().take(WATCHED_PROPERTIES);
        let state = State {
            patterns: PatternCache::default(),
            shape: vm.empty_shape(Some(prototype)).with(vm.key("lastIndex"), Attributes::WRITABLE),
            match_shape: ["index", "input", "groups"]
                .into_iter()
                .fold(vm.realm.array_shape, |shape, name| shape.with(vm.key(name), Attributes::DEFAULT)),
            prototype,
            original_properties: watched.map(|(slot, key, _)| (key, prototype.slot(slot).get())).collect(),
            checked_layout: Cell::new(ShapeId::NONE),
            original_species: stored_species(vm),
            matchers: Default::default(),
            latest: Cell::new(false),
            latest_subject: Cell::new(None),
            input: Cell::new(None),
            has_runaway: Cell::new(false),
        };
        vm.install_state(state);
    }

    #[inline]
    pub fn of(vm: &mut Vm) -> Rc<State> {
        vm.existing_state().unwrap_or_else(|| {
            vm.intrinsic(&REGEXP);
            vm.existing_state().expect("making `RegExp` installs its state")
        })
    }

    #[inline]
    pub fn new_regexp(&self, vm: &mut Vm, pattern: Gc<Pattern>) -> Instance<RegExp> {
        vm.pin(vm.heap.new_instance(self.shape, &[Value::int(0)], RegExp { pattern: Cell::new(pattern) }))
    }

    /// A regular expression is *pristine* if reading its flags, its `exec` and its `lastIndex` runs no JavaScript and
    /// gives the usual answers. Nobody can then tell whether those reads took place, or whether `exec` made an array.
    #[inline]
    pub fn as_pristine(&self, object: Object) -> Option<Instance<RegExp>> {
        let is_pristine = object.shape_id() == self.shape.id()
            && object.shape_id() != ShapeId::UNCACHEABLE
            && object.slot(0).get().as_int().is_some()
            && (self.prototype.shape_id() == self.checked_layout.get() || self.check_layout())
            && (self.original_properties.iter().enumerate())
                .all(|(slot, own)| self.prototype.slot(slot).get().is(own.1));
        object.downcast().filter(|_| is_pristine)
    }

    #[cold]
    fn check_layout(&self) -> bool {
        let keys = self.prototype.shape().properties().map(|(slot, key, _)| (slot, key)).take(WATCHED_PROPERTIES);
        let is_intact = keys.eq(self.original_properties.iter().map(|&(key, _)| key).enumerate());
        if is_intact {
            self.checked_layout.set(self.prototype.shape_id());
        }
        is_intact
    }

    /// A pristine regular expression that `new object.constructor[Symbol.species](object)` would merely copy.
    pub fn as_plainly_copied(&self, vm: &mut Vm, object: Object) -> Option<Instance<RegExp>> {
        self.as_pristine(object).filter(|_| {
            stored_species(vm).is(self.original_species)
                && vm.peek(object, "@@match").is_some_and(|method| method.is_native(&super::symbols::MATCH.native))
        })
    }

    /// Runs the engine. A match becomes the latest one.
    #[inline]
    pub fn search(
        &self,
        vm: &mut Vm,
        regex: &Regex,
        subject: JsString,
        start: usize,
        sticky: bool,
    ) -> Completion<bool> {
        vm.charge(1)?;
        let spare = !self.latest.get();
        let matcher = &mut *self.matchers[usize::from(spare)].borrow_mut();
        let (mut total_work, mut interruption) = (0, None);
        let charge = &mut |work: u32| {
            total_work += u64::from(work);
            vm.charge(work as usize / 4).map_err(|throw| interruption = Some(throw)).is_ok()
        };
        let outcome = match subject.units() {
            Units::Latin1(units) => regex.search(units, start, sticky, matcher, charge),
            Units::Utf16(units) => regex.search(units, start, sticky, matcher, charge),
        };
        match outcome {
            Ok(false) => Ok(false),
            Ok(true) => {
                self.latest.set(spare);
                self.latest_subject.set(Some(subject));
                self.input.set(Some(subject));
                Ok(true)
            }
            Err(Stop::TooComplex) => Err(vm.stack_overflow()),
            Err(Stop::Interrupted) => {
                self.has_runaway.set(total_work > RUNAWAY_WORK_PER_UNIT * subject.len() as u64);
                Err(interruption.expect("only a failed charge interrupts"))
            }
        }
    }

    /// The groups of the latest match. Let go of them before any JavaScript runs.
    #[inline]
    pub fn latest(&self) -> Ref<'_, Matcher> {
        self.matchers[usize::from(self.latest.get())].borrow()
    }

    #[inline]
    pub fn latest_capture(&self, group: usize) -> Option<Capture> {
        Some(Capture::new(self.latest_subject.get()?, self.latest().group(group)?))
    }
}

/// Whether a limit has stopped a search that was backtracking out of all proportion, since this was last asked.
pub fn take_runaway(vm: &Vm) -> bool {
    vm.existing_state::<State>().is_some_and(|state| state.has_runaway.take())
}

/// What the slot of `RegExp[Symbol.species]` holds.
fn stored_species(vm: &mut Vm) -> Value {
    let (constructor, key) = (vm.intrinsic(&REGEXP), vm.key("@@species"));
    vm.locate(constructor, key).map_or(Value::HOLE, |location| location.contents(constructor))
}
