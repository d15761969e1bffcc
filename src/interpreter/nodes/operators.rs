//! Nodes for operators. Each handles plain numbers itself and leaves the rest to `Vm::operate`.

use std::marker::PhantomData;

use loopscope_grammar::ast::BinaryOperator;

use super::*;
use crate::heap::Unpacked;

/// An operator as a type, so that each node is compiled for just its own.
pub trait Operator: 'static {
    const OPERATOR: BinaryOperator;
}

macro_rules! operators {
    ($($name:ident)*) => {
        pub mod operator {$(
            pub struct $name;

            impl super::Operator for $name {
                const OPERATOR: super::BinaryOperator = super::BinaryOperator::$name;
            }
        )*}
    };
}

operators! {
    Add Subtract Multiply Divide Remainder Exponent BitAnd BitOr BitXor ShiftLeft ShiftRight ShiftRightUnsigned
    Less LessOrEqual Greater GreaterOrEqual Equal NotEqual StrictEqual StrictNotEqual
}

pub struct Operands<O, L, R> {
    left: L,
    right: R,
    position: u32,
    operator: PhantomData<O>,
}

impl<O, L, R> Operands<O, L, R> {
    pub fn new(_: O, left: L, right: R, position: u32) -> Self {
        Operands { left, right, position, operator: PhantomData }
    }
}

/// `+`, `*`, `&` and the like. It tries two integers, then two numbers, then everything else.
pub struct Arithmetic<O, L, R>(pub Operands<O, L, R>);

impl<O: Operator, L: Operand, R: Operand> Evaluate for Arithmetic<O, L, R> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let (left, right) = evaluate_both(&self.0.left, &self.0.right, vm, frame)?;
        if let Some(result) =
            left.both_ints(right).and_then(|(left, right)| Value::integer_arithmetic(O::OPERATOR, left, right))
        {
            return Ok(result);
        }
        let is_floating = matches!(
            O::OPERATOR,
            BinaryOperator::Add | BinaryOperator::Subtract | BinaryOperator::Multiply | BinaryOperator::Divide
        );
        match (left.as_number(), right.as_number()) {
            (Some(left), Some(right)) if is_floating => Ok(Value::number_arithmetic(O::OPERATOR, left, right)),
            _ => other_arithmetic::<O>(vm, left, right, self.0.position),
        }
    }
}

#[inline(never)]
fn other_arithmetic<O: Operator>(vm: &mut Vm, left: Value, right: Value, position: u32) -> Completion<Value> {
    if O::OPERATOR == BinaryOperator::Add {
        if let Some(joined) =
            left.as_string().zip(right.as_string()).and_then(|(left, right)| vm.heap.concat(left, right))
        {
            return Ok(joined.into());
        }
    } else if let (Some(left), Some(right)) = (left.as_number(), right.as_number()) {
        return Ok(Value::number_arithmetic(O::OPERATOR, left, right));
    }
    operate(vm, O::OPERATOR, left, right, position)
}

#[inline(never)]
fn operate(vm: &mut Vm, operator: BinaryOperator, left: Value, right: Value, position: u32) -> Completion<Value> {
    vm.stack.set_position(position);
    vm.scoped(|vm| vm.operate(operator, left, right))
}

pub struct Comparison<O, L, R>(pub Operands<O, L, R>);

condition!(impl[O: Operator, L: Operand, R: Operand] Comparison<O, L, R>, |self, vm, frame| {
    let (left, right) = evaluate_both(&self.0.left, &self.0.right, vm, frame)?;
    if let Some((left, right)) = left.both_ints(right) {
        return Ok(holds(O::OPERATOR, left, right));
    }
    match O::OPERATOR {
        BinaryOperator::StrictEqual => Ok(left.strictly_equals(right)),
        BinaryOperator::StrictNotEqual => Ok(!left.strictly_equals(right)),
        BinaryOperator::Equal | BinaryOperator::NotEqual if left.is_object() && right.is_object() => {
            Ok(holds(O::OPERATOR, left.bits(), right.bits()))
        }
        _ => other_comparison::<O>(vm, left, right, self.0.position),
    }
});

#[inline(never)]
fn other_comparison<O: Operator>(vm: &mut Vm, left: Value, right: Value, position: u32) -> Completion<bool> {
    if let (Some(left), Some(right)) = (left.as_number(), right.as_number()) {
        return Ok(holds(O::OPERATOR, left, right));
    }
    match (left.as_string(), right.as_string()) {
        (Some(left), Some(right)) if matches!(O::OPERATOR, BinaryOperator::Equal | BinaryOperator::NotEqual) => {
            Ok(holds(O::OPERATOR, left == right, true))
        }
        (Some(left), Some(right)) => Ok(holds(O::OPERATOR, left, right)),
        _ => Ok(operate(vm, O::OPERATOR, left, right, position)?.is(Value::TRUE)),
    }
}

#[inline(always)]
fn holds<T: PartialOrd>(operator: BinaryOperator, left: T, right: T) -> bool {
    match operator {
        BinaryOperator::Less => left < right,
        BinaryOperator::LessOrEqual => left <= right,
        BinaryOperator::Greater => left > right,
        BinaryOperator::GreaterOrEqual => left >= right,
        BinaryOperator::Equal | BinaryOperator::StrictEqual => left == right,
        _ => left != right,
    }
}

/// `value instanceof constructor`
pub struct InstanceOf<L, R> {
    pub value: L,
    pub constructor: R,
    pub test: MethodCache,
    pub prototype: ReadCache,
}

condition!(impl[L: Operand, R: Operand] InstanceOf<L, R>, |self, vm, frame| {
    let (value, constructor) = evaluate_both(&self.value, &self.constructor, vm, frame)?;
    if self.test.cached(vm, constructor).is_some_and(|test| test.is_native(&crate::builtins::function::HAS_INSTANCE))
        && let Some(prototype) = self.prototype.cached(constructor).and_then(Value::as_object)
        && constructor.known_object().class() != crate::heap::Class::Data
    {
        let Some(mut object) = value.as_object() else { return Ok(false) };
        // A longer chain takes the slow way, where its length counts towards the timeout.
        for _ in 0..32 {
            match object.shape().prototype() {
                _ if object.has(crate::heap::Flags::OPAQUE) => break,
                Some(next) if next != prototype => object = next,
                next => return Ok(next.is_some()),
            }
        }
    }
    self.test.fill(vm, constructor);
    self.prototype.fill(vm, constructor);
    Ok(operate(vm, BinaryOperator::Instanceof, value, constructor, self.prototype.position)?.is(Value::TRUE))
});

/// A question about one value that runs no JavaScript: `!x`, `x == null`, `x === undefined`, `typeof x === "string"`.
pub struct Test<X, F> {
    pub operand: X,
    pub predicate: F,
    pub expected: bool,
}

condition!(impl[X: Evaluate, F: Fn(Value) -> bool + 'static] Test<X, F>, |self, vm, frame| {
    Ok((self.predicate)(self.operand.evaluate(vm, frame)?) == self.expected)
});

pub struct Not<X>(pub X);

condition!(impl[X: Evaluate] Not<X>, |self, vm, frame| { Ok(!self.0.is_truthy(vm, frame)?) });

/// `&&` goes on if its left side is truthy, and `||` if it is not.
pub struct Logical<L, const GOES_ON_IF: bool>(pub L, pub Node);

impl<L: Evaluate, const GOES_ON_IF: bool> Evaluate for Logical<L, GOES_ON_IF> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let left = self.0.evaluate(vm, frame)?;
        if left.is_truthy() == GOES_ON_IF { self.1.evaluate(vm, frame) } else { Ok(left) }
    }

    fn is_truthy(&self, vm: &mut Vm, frame: Frame) -> Completion<bool> {
        if self.0.is_truthy(vm, frame)? == GOES_ON_IF { self.1.is_truthy(vm, frame) } else { Ok(!GOES_ON_IF) }
    }
}

/// `value ?? fallback`, and a default in a pattern, which `null` does not trigger.
pub struct Fallback<L, const ON_NULL: bool>(pub L, pub Node);

impl<L: Evaluate, const ON_NULL: bool> Evaluate for Fallback<L, ON_NULL> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let value = self.0.evaluate(vm, frame)?;
        if value.is_undefined() || ON_NULL && value.is_null() { self.1.evaluate(vm, frame) } else { Ok(value) }
    }
}

/// `++i`, `i++`, `--i` or `i--` on a local variable.
pub struct UpdateLocal {
    pub slot: u32,
    pub step: i32,
    pub is_prefix: bool,
    pub position: u32,
}

impl Evaluate for UpdateLocal {
    #[inline(always)]
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let old = frame.get(self.slot);
        let Some(new) = old.as_int().and_then(|old| old.checked_add(self.step)) else {
            return self.update_other(vm, frame);
        };
        frame.set(self.slot, Value::int(new));
        Ok(if self.is_prefix { Value::int(new) } else { old })
    }
}

impl UpdateLocal {
    #[inline(never)]
    fn update_other(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        vm.stack.set_position(self.position);
        let old = vm.to_numeric(frame.get(self.slot))?;
        let new = step_numeric(vm, old, self.step, self.position)?;
        frame.set(self.slot, new);
        Ok(if self.is_prefix { new } else { old })
    }
}

impl Operand for UpdateLocal {}

/// The new value in an update of anything else. For `x++` it leaves the old one in a slot.
pub struct Stepped<X> {
    pub operand: X,
    pub step: i32,
    pub old_slot: u32,
    pub position: u32,
}

impl<X: Evaluate> Evaluate for Stepped<X> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let mut old = self.operand.evaluate(vm, frame)?;
        if !old.is_number() {
            vm.stack.set_position(self.position);
            old = vm.to_numeric(old)?;
        }
        frame.set(self.old_slot, old);
        match old.as_int().and_then(|old| old.checked_add(self.step)) {
            Some(new) => Ok(Value::int(new)),
            None => step_numeric(vm, old, self.step, self.position),
        }
    }
}

#[inline(never)]
fn step_numeric(vm: &mut Vm, numeric: Value, step: i32, position: u32) -> Completion<Value> {
    match numeric.unpack() {
        Unpacked::Number(number) => Ok((number + f64::from(step)).into()),
        _ => vm.new_bigint(step).and_then(|step| operate(vm, BinaryOperator::Add, numeric, step.into(), position)),
    }
}

/// An operation on one value that is too common for a `Primitive`: `-x`, or a template's `${x}`.
pub struct Unary<X, F> {
    pub operand: X,
    pub position: u32,
    pub operation: F,
}

impl<X: Evaluate, F: Fn(&mut Vm, Value) -> Completion<Value> + 'static> Evaluate for Unary<X, F> {
    fn evaluate(&self, vm: &mut Vm, frame: Frame) -> Completion<Value> {
        let value = self.operand.evaluate(vm, frame)?;
        vm.stack.set_position(self.position);
        (self.operation)(vm, value)
    }
}

/// `-value`
#[inline(always)]
pub fn negate(vm: &mut Vm, value: Value) -> Completion<Value> {
    let numeric = if value.is_number() { value } else { vm.to_numeric(value)? };
    match numeric.as_bigint() {
        Some(bigint) => Ok(vm.new_bigint(-&*bigint)?.into()),
        None => Ok((-vm.to_number(numeric)?).into()),
    }
}

/// `~value`
#[inline(always)]
pub fn invert(vm: &mut Vm, value: Value) -> Completion<Value> {
    let numeric = if value.is_number() { value } else { vm.to_numeric(value)? };
    match numeric.as_bigint() {
        Some(bigint) => Ok(vm.new_bigint(!&*bigint)?.into()),
        None => Ok(Value::int(!vm.to_int32(numeric)?)),
    }
}
