//! Lowers `await`, `yield`, `yield*` and the steps of `for await`.

use loopscope_grammar::ast::{Expression, Span};

use super::loops::LoopParts;
use super::lowered::{Effects, Lowered};
use super::{Lowering, TargetKind};
use crate::builtins::async_from_sync;
use crate::heap::Value;
use crate::interpreter::coroutine::{ResumptionKind, SuspensionKind};
use crate::interpreter::nodes::*;
use crate::runtime::{Completion, Unwinding, Vm};
use crate::stack::Frame;

impl<'a> Lowering<'a> {
    fn suspend(&mut self, kind: SuspensionKind, operand: Lowered, kind_slot: Option<u32>, position: u32) -> Lowered {
        let (point, coroutine_slot, live_slots) = (self.next_point, self.coroutine_slot, self.next_slot);
        self.next_point += 1;
        let mut own = kind_slot.into_iter().fold(Effects::default(), Effects::writing);
        own.points = point..point + 1;
        let effects = own.and(&operand.effects);
        let node =
            Suspend { operand: operand.into_input(), kind, point, coroutine_slot, live_slots, kind_slot, position };
        Lowered::new(Node::new(node), effects)
    }

    pub fn await_value(&mut self, value: Lowered, position: u32) -> Lowered {
        self.suspend(SuspensionKind::Await, value, None, position)
    }

    fn await_in_place(&mut self, slot: u32, position: u32) -> Lowered {
        let awaited = self.await_value(Lowered::local(slot), position);
        self.write_local(slot, awaited)
    }

    pub fn yield_value(&mut self, argument: Option<&'a Expression>, position: u32) -> Lowered {
        let value = argument.map_or_else(Lowered::undefined, |argument| self.expression(argument));
        if !self.function.is_async {
            return self.suspend(SuspensionKind::Yield, value, None, position);
        }
        let value = self.await_value(value, position);
        let (received, kind_slot) = (self.temporary(), self.temporary());
        let yielded = self.yield_asynchronously(value, received, kind_slot, ResumptionKind::Throw, position);
        let operands = [Lowered::local(kind_slot), Lowered::local(received)];
        let act = self.apply(position, operands, |vm, _, [kind, received]| {
            vm.in_flight = received;
            vm.take_resumption(ResumptionKind::from_value(kind))
        });
        self.sequence([yielded, act])
    }

    /// Leaves the resumption in two slots. It awaits the value of a `return()`, whose failure becomes `on_failure`.
    fn yield_asynchronously(
        &mut self,
        value: Lowered,
        received: u32,
        kind_slot: u32,
        on_failure: ResumptionKind,
        position: u32,
    ) -> Lowered {
        let yielded = self.suspend(SuspensionKind::Yield, value, Some(kind_slot), position);
        let yielded = self.write_local(received, yielded);
        let awaited = self.await_in_place(received, position);
        let failed = self.write_local(kind_slot, Lowered::constant(on_failure.to_value()));
        let is_return = self.slot_is(kind_slot, ResumptionKind::Return.to_value());
        let awaited = self.try_catch(awaited, received, failed);
        let settled = self.when(is_return, awaited);
        self.sequence([yielded, settled])
    }

    /// `yield*`: passes each resumption on to another iterator, until that is done.
    ///
    /// ```js
    /// while ((result = iterator[kind]?.(received)) && !result.done) [kind, received] = yield result;
    /// ```
    pub fn delegate(&mut self, argument: &'a Expression, position: u32) -> Lowered {
        let is_async = self.function.is_async;
        let iterable = self.expression(argument);
        let slots = IteratorSlots(self.temporaries(2));
        let (received, kind_slot, result) = (self.temporary(), self.temporary(), self.temporary());
        let open = if is_async {
            self.open_async_iterator(iterable, slots, argument.span, position)
        } else {
            self.apply(position, [iterable], move |vm, frame, [iterable]| {
                vm.get_iterator(iterable).map(|record| slots.fill(frame, record)).map(|()| Value::UNDEFINED)
            })
        };
        let start = [
            self.write_local(received, Lowered::undefined()),
            self.write_local(kind_slot, Lowered::constant(ResumptionKind::Next.to_value())),
        ];
        let (goes_on, pass_on) = if is_async {
            let forward = self
                .apply(position, [], move |vm, frame, []| forward_resumption(vm, frame, slots, kind_slot, received));
            let forward = self.write_local(result, forward);
            let lacks_method = self.slot_is(result, Value::HOLE);
            let awaited = [self.await_in_place(result, position), self.result_field(result, "done", position)];
            let is_done = self.sequence(awaited);
            let has_ended = self.conditional(lacks_method, Lowered::constant(true), is_done);
            let goes_on = self.test(has_ended, false, Value::is_truthy);
            let value = self.result_field(result, "value", position);
            // The standard says `Throw` here too, but V8 goes on as if by `next(reason)`.
            let pass_on = self.yield_asynchronously(value, received, kind_slot, ResumptionKind::Next, position);
            (self.sequence([forward, goes_on]), pass_on)
        } else {
            // One node, because a value that is yielded through n levels of recursion comes here n times.
            let goes_on = self.apply(position, [], move |vm, frame, []| {
                let answer = forward_resumption(vm, frame, slots, kind_slot, received)?;
                frame.set(result, answer);
                Ok((!answer.is_hole() && !read_result(vm, answer, "done")?.is_truthy()).into())
            });
            let yielded = self.suspend(SuspensionKind::YieldResult, Lowered::local(result), Some(kind_slot), position);
            (goes_on, self.write_local(received, yielded))
        };
        let rounds = self.with_target(TargetKind::Loop, Vec::new(), |this, signals| {
            this.repeat(LoopParts::new(goes_on, vec![pass_on]), signals, position)
        });
        let lacks_method = self.slot_is(result, Value::HOLE);
        let give_up = self.give_up_delegating(slots, received, kind_slot, position);
        let give_up = self.when(lacks_method, give_up);
        let value = self.result_field(result, "value", position);
        let finish = self.apply(position, [value, Lowered::local(kind_slot)], |vm, _, [value, kind]| {
            // An iterator that has dealt with a `throw()` ends the `yield*` normally.
            if kind.is(ResumptionKind::Return.to_value()) {
                Err(vm.unwind(Unwinding::Return, value))
            } else {
                Ok(value)
            }
        });
        self.sequence([open].into_iter().chain(start).chain([rounds, give_up, finish]))
    }

    /// What `yield*` does when the iterator has no `return` or no `throw` to pass a resumption to.
    fn give_up_delegating(&mut self, slots: IteratorSlots, received: u32, kind_slot: u32, position: u32) -> Lowered {
        let is_async = self.function.is_async;
        let value =
            if is_async { self.await_value(Lowered::local(received), position) } else { Lowered::local(received) };
        let leave = self.apply(position, [value], |vm, _, [value]| Err(vm.unwind(Unwinding::Return, value)));
        let close = self.close_iterator(slots, is_async, position);
        let fail = self.fail(position, |vm| vm.type_error("The iterator does not provide a 'throw' method"));
        let is_return = self.slot_is(kind_slot, ResumptionKind::Return.to_value());
        let refuse = self.sequence([close, fail]);
        self.conditional(is_return, leave, refuse)
    }

    fn result_field(&mut self, result: u32, name: &'static str, position: u32) -> Lowered {
        self.apply(position, [Lowered::local(result)], move |vm, _, [result]| read_result(vm, result, name))
    }

    fn close_iterator(&mut self, slots: IteratorSlots, is_async: bool, position: u32) -> Lowered {
        let result = self.temporary();
        let call = self.apply(position, [], move |vm, frame, []| call_iterator_method(vm, frame, slots, "return", &[]));
        let call = self.write_local(result, call);
        let mut settle: Vec<_> = is_async.then(|| self.await_in_place(result, position)).into_iter().collect();
        settle.push(self.apply(position, [Lowered::local(result)], |vm, _, [result]| {
            vm.require_iterator_result(result).map(Value::from)
        }));
        let lacks_method = self.slot_is(result, Value::HOLE);
        let settle = self.sequence(settle);
        let settle = self.conditional(lacks_method, Lowered::undefined(), settle);
        self.sequence([call, settle])
    }

    pub fn open_async_iterator(
        &mut self,
        iterable: Lowered,
        slots: IteratorSlots,
        subject: Span,
        position: u32,
    ) -> Lowered {
        self.apply(position, [iterable], move |vm, frame, [iterable]| {
            let record = match vm.get_method(iterable, "@@asyncIterator")? {
                Some(method) => match vm.call(method, iterable, &[])?.as_object() {
                    Some(iterator) => vm.get_iterator_direct(iterator)?,
                    None => return Err(vm.type_error("Result of the Symbol.asyncIterator method is not an object")),
                },
                None => match vm.try_get_iterator(iterable)? {
                    Some(record) => async_from_sync::wrap(vm, record)?,
                    None => return Err(vm.complain_about(frame, subject, "is not async iterable")),
                },
            };
            slots.fill(frame, record);
            Ok(Value::UNDEFINED)
        })
    }

    /// The test of a `for await`.
    pub fn step_async_iterator(&mut self, slots: IteratorSlots, value_slot: u32, position: u32) -> Lowered {
        let pending = self.apply(position, [], move |vm, frame, []| {
            frame.set(in_body_slot(slots), Value::FALSE);
            slots.call_next(vm, frame, &[])
        });
        let result = self.await_value(pending, position);
        self.apply(position, [result], move |vm, frame, [result]| {
            let value = vm.read_iterator_result(result)?;
            frame.set(value_slot, value.unwrap_or_default());
            frame.set(in_body_slot(slots), value.is_some().into());
            Ok(value.is_some().into())
        })
    }

    pub fn closing_async_iterator(&mut self, body: Lowered, slots: IteratorSlots, position: u32) -> Lowered {
        let (pending_slot, failure) = (self.temporaries(2), self.temporary());
        let close = self.close_iterator(slots, true, position);
        // An exception from the loop wins over one from closing.
        let was_throwing = self.slot_is(pending_slot, Value::int(PENDING_EXCEPTION));
        let rethrow = self.throw(position, Lowered::local(failure));
        let handler = self.conditional(was_throwing, Lowered::undefined(), rethrow);
        let close = self.try_catch(close, failure, handler);
        let finalizer = self.when(Lowered::local(in_body_slot(slots)), close);
        self.try_finally(body, pending_slot, finalizer)
    }
}

/// Says whether the body of a `for await` is running, which is when leaving the loop must close the iterator.
fn in_body_slot(slots: IteratorSlots) -> u32 {
    slots.0 + 2
}

/// Calls the iterator's `next`, `throw` or `return`. Gives the hole if it lacks one of the last two.
fn forward_resumption(
    vm: &mut Vm,
    frame: Frame,
    slots: IteratorSlots,
    kind_slot: u32,
    received_slot: u32,
) -> Completion<Value> {
    let received = &[frame.get(received_slot)];
    match ResumptionKind::from_value(frame.get(kind_slot)) {
        ResumptionKind::Next => slots.call_next(vm, frame, received),
        ResumptionKind::Throw => call_iterator_method(vm, frame, slots, "throw", received),
        ResumptionKind::Return => call_iterator_method(vm, frame, slots, "return", received),
    }
}

/// The hole if the iterator lacks the method.
fn call_iterator_method(
    vm: &mut Vm,
    frame: Frame,
    slots: IteratorSlots,
    name: &'static str,
    arguments: &[Value],
) -> Completion<Value> {
    let iterator = frame.get(slots.0);
    vm.get_method(iterator, name)?.map_or(Ok(Value::HOLE), |method| vm.call(method, iterator, arguments))
}

#[inline(always)]
fn read_result(vm: &mut Vm, result: Value, name: &'static str) -> Completion<Value> {
    vm.require_iterator_result(result).and_then(|result| vm.get(result, name))
}
