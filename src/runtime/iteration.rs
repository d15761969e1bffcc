//! The iteration protocol, with shortcuts for arrays and for the built-in iterators.

use std::ops::ControlFlow;

use super::{Call, Completion, Throw, Vm};
use crate::builtins::array::{ARRAY_ITERATOR, ARRAY_ITERATOR_NEXT, ARRAY_VALUES};
use crate::heap::{Class, Object, Value};
use crate::trace_fields;

/// An iterator with its `next` method, which is read only once.
#[derive(Clone, Copy)]
pub struct IteratorRecord {
    pub iterator: Object,
    pub next: Value,
}

trace_fields!(IteratorRecord: iterator, next);

pub(super) fn next_by_step(vm: &mut Vm, call: Call) -> Completion<Value> {
    let step = call.callee().native().and_then(|native| native.step).expect("`Native::next` sets a step");
    let value = step(vm, call.this())?;
    Ok(vm.new_iterator_result(value.unwrap_or_default(), value.is_none()).into())
}

impl Vm {
    /// `{ value, done }`
    #[inline]
    pub fn new_iterator_result(&mut self, value: Value, done: bool) -> Object {
        self.pin(self.heap.new_object(Class::Ordinary, self.realm.iterator_result_shape, &[value, done.into()], 0))
    }

    /// Calls `visit` with each value, and closes the iterator if that fails. Pins made in a round end with it.
    pub fn iterate(
        &mut self,
        iterable: Value,
        mut visit: impl FnMut(&mut Vm, Value) -> Completion<()>,
    ) -> Completion<()> {
        if let Some(array) = self.as_plainly_iterable(iterable) {
            self.pin(array);
            let mut index = 0;
            while index < array.array_length() as usize {
                self.charge(1)?;
                self.scoped(|vm| vm.get(array, index).and_then(|value| visit(vm, value)))?;
                index += 1;
            }
            return Ok(());
        }
        let record = self.get_iterator(iterable)?;
        self.drain_iterator(record, |vm, value| visit(vm, value).map(ControlFlow::<()>::Continue)).map(drop)
    }

    /// Like `iterate`, for an open iterator. `visit` may also break, which closes it. Pin what it breaks with.
    pub fn drain_iterator<T>(
        &mut self,
        record: IteratorRecord,
        mut visit: impl FnMut(&mut Vm, Value) -> Completion<ControlFlow<T>>,
    ) -> Completion<Option<T>> {
        loop {
            let outcome = self.scoped(|vm| {
                let Some(value) = vm.step_iterator(record)? else { return Ok(ControlFlow::Break(None)) };
                match visit(vm, value).map_err(|throw| vm.close_iterator_and_rethrow(record.iterator, throw))? {
                    ControlFlow::Continue(()) => Ok(ControlFlow::Continue(())),
                    ControlFlow::Break(result) => {
                        vm.close_iterator(record.iterator).map(|()| ControlFlow::Break(Some(result)))
                    }
                }
            })?;
            if let ControlFlow::Break(result) = outcome {
                return Ok(result);
            }
        }
    }

    /// `[...iterable]`
    pub fn iterable_to_array(&mut self, iterable: Value) -> Completion<super::PlainArray> {
        let array = self.new_array(&[]);
        self.append_iterable_or(array, iterable, |vm| vm.not_iterable(iterable)).map(|()| array)
    }

    /// Appends to an array that no program has seen yet.
    pub(crate) fn append_iterable_or(
        &mut self,
        array: super::PlainArray,
        iterable: Value,
        refuse: impl FnOnce(&mut Vm) -> Throw,
    ) -> Completion<()> {
        if let Some(source) = self.as_plainly_iterable(iterable).and_then(|source| self.as_plain_array(source)) {
            let start = array.cells().len();
            let length = start + source.cells().len();
            self.charge(source.cells().len() / 4)?;
            if length > array.object().element_capacity() {
                // A little to spare, for the `[...list, item]` that usually follows. Doubling keeps many spreads linear.
                let capacity = (length + 1).max(2 * start);
                self.reserve(capacity * size_of::<Value>())?;
                array.object().reserve_elements(capacity);
            }
            array.object().replace_elements_from(start, source.object().element_values());
            array.cells()[start..]
                .iter()
                .filter(|cell| cell.get().is_hole())
                .for_each(|cell| cell.set(Value::UNDEFINED));
            array.resize(array.cells().len());
            return Ok(());
        }
        self.pin(array);
        let record = self.try_get_iterator(iterable)?.ok_or_else(|| refuse(self))?;
        while let Some(value) = self.scoped(|vm| vm.step_iterator(record))? {
            array.push(value);
        }
        Ok(())
    }

    /// An array that nobody could tell from its iterator being used, so that a loop may count through it.
    #[inline]
    pub fn as_plainly_iterable(&mut self, value: Value) -> Option<Object> {
        let array = value.as_object().filter(|&array| self.has_array_shape(array))?;
        (self.caches.array_iteration_epoch == self.caches.epoch || self.is_array_iteration_intact(array))
            .then_some(array)
    }

    #[inline(never)]
    fn is_array_iteration_intact(&mut self, array: Object) -> bool {
        // Asking through an heir makes the caches watch the iterator's prototype itself.
        let prototype = self.prototype(&ARRAY_ITERATOR);
        let (iterator, closing) = (self.new_object_with_prototype(Some(prototype)), self.key("return"));
        let is_intact = self.holds_protected(array, "@@iterator", &ARRAY_VALUES)
            && self.holds_protected(iterator, "next", &ARRAY_ITERATOR_NEXT)
            && self.locate(iterator, closing).is_some_and(|location| location.contents(iterator).is_hole());
        if is_intact {
            self.caches.array_iteration_epoch = self.caches.epoch;
        }
        is_intact
    }

    /// Whether the object's prototype has the original method, and would end the epoch if that were overwritten.
    fn holds_protected(&mut self, object: Object, name: &'static str, native: &'static super::Native) -> bool {
        let key = self.key(name);
        let stored = object.shape().prototype().and_then(|prototype| prototype.shape().find(key));
        stored.is_some_and(|(_, attributes)| attributes.contains(crate::heap::Attributes::PROTECTED))
            && self.peek(object, key).is_some_and(|method| method.is_native(native))
    }

    pub fn get_iterator(&mut self, iterable: Value) -> Completion<IteratorRecord> {
        self.try_get_iterator(iterable)?.ok_or_else(|| self.not_iterable(iterable))
    }

    #[cold]
    pub fn not_iterable(&mut self, value: Value) -> Throw {
        let subject = self.describe_with_type(value);
        self.type_error(format_args!("{subject} is not iterable (cannot read property Symbol(Symbol.iterator))"))
    }

    /// `None` if the value is not iterable, for a caller that can word that better.
    pub fn try_get_iterator(&mut self, iterable: Value) -> Completion<Option<IteratorRecord>> {
        self.pin(iterable);
        let method = if iterable.is_nullish() { None } else { self.get_value(iterable, "@@iterator")?.as_callable() };
        method.map(|method| self.get_iterator_from_method(iterable, method)).transpose()
    }

    pub fn get_iterator_from_method(&mut self, iterable: Value, method: Object) -> Completion<IteratorRecord> {
        match self.call(method, iterable, &[])?.as_object() {
            Some(iterator) => self.get_iterator_direct(iterator),
            None => Err(self.type_error("Result of the Symbol.iterator method is not an object")),
        }
    }

    pub fn get_iterator_direct(&mut self, iterator: Object) -> Completion<IteratorRecord> {
        Ok(IteratorRecord { iterator, next: self.get(iterator, "next")? })
    }

    /// The next value, or `None` when the iterator is done.
    #[inline]
    pub fn step_iterator(&mut self, record: IteratorRecord) -> Completion<Option<Value>> {
        if let Some(step) = record.next.as_object().and_then(Object::native).and_then(|native| native.step) {
            self.charge(1)?;
            self.check_recursion()?;
            return Ok(step(self, record.iterator.into())?.map(|value| self.pin(value)));
        }
        let result = self.call(record.next, record.iterator, &[])?;
        self.read_iterator_result(result)
    }

    pub fn read_iterator_result(&mut self, result: Value) -> Completion<Option<Value>> {
        let result = self.require_iterator_result(result)?;
        if self.get(result, "done")?.is_truthy() { Ok(None) } else { self.get(result, "value").map(Some) }
    }

    pub fn require_iterator_result(&mut self, result: Value) -> Completion<Object> {
        self.pin(result).as_object().ok_or_else(|| {
            let result = self.describe(result);
            self.type_error(format_args!("Iterator result {result} is not an object"))
        })
    }

    pub fn close_iterator(&mut self, iterator: Object) -> Completion<()> {
        let Some(method) = self.get_method(iterator.into(), "return")? else { return Ok(()) };
        let result = self.call(method, iterator, &[])?;
        self.require_iterator_result(result).map(drop)
    }

    /// Closes an iterator because of an exception, which wins over any from closing.
    pub fn close_iterator_and_rethrow(&mut self, iterator: Object, throw: Throw) -> Throw {
        let closed =
            self.catch(throw).and_then(|exception| self.attempt(|vm| vm.close_iterator(iterator)).map(|_| exception));
        closed.map_or_else(|halt| halt, |exception| self.throw(exception))
    }
}
