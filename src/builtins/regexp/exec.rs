//! Running a regular expression once: `exec`, `test`, and the step that the other methods repeat.

use std::ops::Range;
use std::rc::Rc;

use super::pattern::Pattern;
use super::{EXEC, REGEXP, RegExp, State, this_object};
use crate::builtins::string::replacement::Capture;
use crate::builtins::string::search::after_code_point;
use crate::heap::{Class, Instance, JsString, Object, Value};
use crate::regexp::Flags;
use crate::runtime::{Call, Completion, Vm};

pub(super) fn exec(vm: &mut Vm, call: Call) -> Completion<Value> {
    let regexp = vm.this_instance::<RegExp>(call, &REGEXP)?;
    let subject = vm.to_string(call.arg(0))?;
    let search = Search { object: regexp.object(), subject, pristine: None, state: State::of(vm) };
    let found = search.builtin_exec(vm, regexp)?;
    search.to_result(vm, found)
}

pub(super) fn test(vm: &mut Vm, call: Call) -> Completion<Value> {
    let (object, subject) = (this_object(vm, call)?, vm.to_string(call.arg(0))?);
    Ok(Search::new(vm, object, subject).exec(vm)?.is_some().into())
}

/// One match.
#[derive(Clone, Copy)]
pub(super) enum Found {
    /// The VM's latest match, for which no array has been made. It is only good until JavaScript runs.
    Latest(Instance<RegExp>),
    /// What an `exec` method returned.
    Object(Object),
}

/// An object that acts as a regular expression, at work on one string.
pub(super) struct Search {
    pub object: Object,
    pub subject: JsString,
    /// The same object, if it is pristine. It stays so for as long as only these methods run.
    pub pristine: Option<Instance<RegExp>>,
    pub state: Rc<State>,
}

impl Search {
    #[inline]
    pub fn new(vm: &mut Vm, object: Object, subject: JsString) -> Search {
        let state = State::of(vm);
        Search { object, subject, pristine: state.as_pristine(object), state }
    }

    /// The flags that decide how to repeat a search, as the `flags` property has them.
    #[inline]
    pub fn flags(&self, vm: &mut Vm) -> Completion<Flags> {
        self.pristine.map_or_else(|| read_flags(vm, self.object).map(loop_flags), |regexp| Ok(regexp.flags()))
    }

    /// Whether `lastIndex` is a writable property in the first slot.
    #[inline]
    fn has_plain_last_index(&self) -> bool {
        self.object.shape().address() == self.state.shape.address()
    }

    #[inline]
    pub fn last_index(&self, vm: &mut Vm) -> Completion<Value> {
        if self.has_plain_last_index() {
            Ok(vm.pin(self.object.slot(0).get()))
        } else {
            vm.get(self.object, "lastIndex")
        }
    }

    #[inline]
    pub fn last_position(&self, vm: &mut Vm) -> Completion<u64> {
        let index = self.last_index(vm)?;
        index.as_int().map_or_else(|| vm.to_length(index), |index| Ok(index.max(0) as u64))
    }

    #[inline]
    pub fn set_last_index(&self, vm: &mut Vm, index: impl Into<Value>) -> Completion<()> {
        if !self.has_plain_last_index() {
            return vm.set(self.object, "lastIndex", index);
        }
        self.object.slot(0).set(index.into());
        Ok(())
    }

    /// The standard's `RegExpExec`. Only a pristine object gives `Found::Latest`.
    #[inline]
    pub fn exec(&self, vm: &mut Vm) -> Completion<Option<Found>> {
        match self.pristine {
            Some(regexp) => self.builtin_exec(vm, regexp),
            None => Ok(self.call_exec(vm)?.map(Found::Object)),
        }
    }

    #[inline(never)]
    fn call_exec(&self, vm: &mut Vm) -> Completion<Option<Object>> {
        let method = vm.get(self.object, "exec")?;
        let method = method.as_callable().unwrap_or_else(|| vm.shared_native(&EXEC));
        let result = vm.call(method, self.object, &[self.subject.into()])?;
        if !result.is_object() && !result.is_null() {
            return Err(vm.type_error("RegExp exec method returned something other than an Object or null"));
        }
        Ok(result.as_object())
    }

    fn builtin_exec(&self, vm: &mut Vm, regexp: Instance<RegExp>) -> Completion<Option<Found>> {
        // Before the pattern, since converting `lastIndex` may call `compile`.
        let last_position = self.last_position(vm)?;
        let pattern = regexp.pattern.get();
        let is_stateful = regexp.moves_last_index();
        let start = if is_stateful { last_position } else { 0 };
        let regex = pattern.regex(vm)?;
        let is_match = start <= self.subject.len() as u64
            && self.state.search(vm, regex, self.subject, start as usize, pattern.flags.sticky)?;
        if is_stateful {
            self.set_last_index(vm, if is_match { self.latest_range().end } else { 0 })?;
        }
        Ok(is_match.then_some(Found::Latest(regexp)))
    }

    #[inline]
    pub fn latest_range(&self) -> Range<usize> {
        self.state.latest().group(0).unwrap_or_default()
    }

    /// The text of the whole match. It may be read only once, since that can run a getter.
    #[inline]
    pub fn matched_text(&self, vm: &mut Vm, found: Found) -> Completion<Capture> {
        match found {
            Found::Latest(_) => Ok(Capture::new(self.subject, self.latest_range())),
            Found::Object(result) => vm.get(result, 0usize).and_then(|text| vm.to_string(text)).map(Capture::whole),
        }
    }

    /// Moves `lastIndex` on after an empty match, which would otherwise be found again.
    #[inline]
    pub fn step_over_if_empty(&self, vm: &mut Vm, matched: Capture, flags: Flags) -> Completion<()> {
        if !matched.range().is_empty() {
            return Ok(());
        }
        let position = self.last_position(vm)?;
        self.set_last_index(vm, self.advance(position, flags))
    }

    /// The standard's `AdvanceStringIndex`.
    pub fn advance(&self, position: u64, flags: Flags) -> u64 {
        if flags.either_unicode() && position < self.subject.len() as u64 {
            after_code_point(self.subject.units(), position as usize) as u64
        } else {
            position + 1
        }
    }

    /// What `exec` returns: an array, or `null`.
    pub fn to_result(&self, vm: &mut Vm, found: Option<Found>) -> Completion<Value> {
        match found {
            None => Ok(Value::NULL),
            Some(Found::Object(result)) => Ok(result.into()),
            Some(Found::Latest(regexp)) => self.new_match_array(vm, &regexp.pattern.get()).map(Value::from),
        }
    }

    fn new_match_array(&self, vm: &mut Vm, pattern: &Pattern) -> Completion<Object> {
        let text = |vm: &Vm, group| Capture::to_value(self.state.latest_capture(group), vm);
        let (count, named) = (pattern.regex(vm)?.group_count(), named_groups(vm, pattern, text)?);
        let slots = [count.into(), self.latest_range().start.into(), self.subject.into(), named];
        let array = vm.pin(vm.heap.new_object(Class::Array, self.state.match_shape, &slots, 0));
        array.reserve_elements(count);
        (0..count).for_each(|group| array.push_element(text(vm, group)));
        if pattern.flags.has_indices {
            let to_pair = |range: Range<usize>| vm.unpinned_array(&[range.start.into(), range.end.into()]).into();
            let pairs: Vec<Value> =
                self.state.latest().groups().map(|group| group.map_or(Value::UNDEFINED, to_pair)).collect();
            let (indices, named) = (vm.new_array(&pairs), named_groups(vm, pattern, |_, group| pairs[group])?);
            vm.put(indices.object(), "groups", named);
            vm.put(array, "indices", indices);
        }
        Ok(array)
    }
}

/// A `groups` object, or `undefined` if the pattern names no group.
#[inline]
pub(super) fn named_groups(
    vm: &mut Vm,
    pattern: &Pattern,
    value_of: impl Fn(&Vm, usize) -> Value,
) -> Completion<Value> {
    let regex = pattern.regex(vm)?;
    if regex.group_names().len() == 0 {
        return Ok(Value::UNDEFINED);
    }
    let shape = pattern.groups_shape(vm, regex);
    let first_set = |groups: &[usize]| groups.iter().map(|&group| value_of(vm, group)).find(|own| !own.is_undefined());
    let values: Vec<Value> = regex.group_names().map(|(_, groups)| first_set(groups).unwrap_or_default()).collect();
    Ok(vm.pin(vm.heap.new_object(Class::Ordinary, shape, &values, 0)).into())
}

pub(super) fn read_flags(vm: &mut Vm, object: Object) -> Completion<JsString> {
    vm.get(object, "flags").and_then(|letters| vm.to_string(letters))
}

/// The flags that matter between one match and the next, from letters that need not be valid.
pub(super) fn loop_flags(letters: JsString) -> Flags {
    let has = |letter: u8| letters.units().iter().any(|unit| unit == u16::from(letter));
    Flags { global: has(b'g'), unicode: has(b'u'), unicode_sets: has(b'v'), sticky: has(b'y'), ..Flags::default() }
}
