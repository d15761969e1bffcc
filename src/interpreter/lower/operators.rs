//! Lowers operators and assignments, picking the node that fits their operands.

use loopscope_grammar::ast::{BinaryOperator as B, ExpressionKind as E, *};

use super::Lowering;
use super::functions::Naming;
use super::lowered::{Effects, Form, Lowered, fuse};
use super::patterns::{Binder, naming_of, origin_of};
use super::places::Usage;
use crate::heap::Value;
use crate::interpreter::nodes::*;

/// A longer chain of operators keeps its running result in a slot, so that the tree stays shallow.
const LONGEST_NESTED_CHAIN: usize = 32;

/// Picks one of the nine instances of an operator's node.
macro_rules! specialise {
    ($node:ident, $operator:ident, $left:ident, $right:ident, $position:ident) => {
        fuse!($left in [Local, Constant, Field] => fuse!($right in [Local, Constant, Field] => {
            Node::new($node(Operands::new(operator::$operator, $left, $right, $position)))
        }))
    };
}

impl<'a> Lowering<'a> {
    pub fn binary_chain(&mut self, first: &'a Expression, rest: &'a [(B, Expression)]) -> Lowered {
        let (mut value, rest) = if let [(operator, second), later @ ..] = rest
            && let Some(test) = self.type_test(*operator, first, second)
        {
            (test, later)
        } else {
            (self.expression(first), rest)
        };
        let mut steps = Vec::new();
        let slot = (rest.len() > LONGEST_NESTED_CHAIN).then(|| self.temporary());
        for (operator, operand) in rest {
            let right = self.expression(operand);
            value = self.binary(*operator, value, right, self.operator_position(operand));
            if let Some(slot) = slot {
                steps.push(self.write_local(slot, value));
                value = Lowered::local(slot);
            }
        }
        self.sequence(steps.into_iter().chain([value]))
    }

    /// The start of the operator before `operand`, as near as stepping back over spaces and brackets finds it.
    fn operator_position(&self, operand: &Expression) -> u32 {
        let before = self.script.source.text[..operand.span.start as usize].trim_end_matches([' ', '(']);
        let word = ["instanceof", "in"].into_iter().find_map(|word| before.strip_suffix(word));
        word.unwrap_or_else(|| before.trim_end_matches(|symbol| "+-*/%&|^<>=!".contains(symbol))).len() as u32
    }

    /// `typeof x === "string"`, with no string made or compared.
    fn type_test(&mut self, operator: B, left: &'a Expression, right: &'a Expression) -> Option<Lowered> {
        let expected = equality_sense(operator)?;
        let (operand, name) = match (&left.kind, &right.kind) {
            (E::Unary { operator: UnaryOperator::Typeof, operand }, E::String(name))
            | (E::String(name), E::Unary { operator: UnaryOperator::Typeof, operand }) => {
                (operand, String::from_utf16_lossy(name))
            }
            _ => return None,
        };
        let operand = self.typeof_operand(operand);
        Some(match name.as_str() {
            "undefined" => self.test(operand, expected, Value::is_undefined),
            "number" => self.test(operand, expected, Value::is_number),
            "string" => self.test(operand, expected, Value::is_string),
            "function" => self.test(operand, expected, Value::is_callable),
            "object" => {
                self.test(operand, expected, |value| value.is_null() || value.is_object() && !value.is_callable())
            }
            _ => self.test(operand, expected, move |value| value.type_name() == name),
        })
    }

    pub fn binary(&mut self, operator: B, mut left: Lowered, mut right: Lowered, position: u32) -> Lowered {
        // `x == null`, `x === "text"` and `x === undefined` need no general comparison.
        if let Some(expected) = equality_sense(operator) {
            if left.as_constant().is_some() {
                std::mem::swap(&mut left, &mut right);
            }
            match (right.as_constant(), matches!(operator, B::StrictEqual | B::StrictNotEqual)) {
                (Some(constant), false) if constant.is_nullish() => {
                    return self.test(left, expected, Value::is_nullish);
                }
                (Some(constant), true) if let Some(text) = constant.as_string() => {
                    return self.test(left, expected, move |value| value.as_string().is_some_and(|own| own == text));
                }
                (Some(constant), true) if !constant.is_number() && !constant.is_bigint() => {
                    return self.test(left, expected, move |value| value.is(constant));
                }
                _ => {}
            }
        }
        if operator == B::In {
            return self.apply(position, [left, right], move |vm, _, [left, right]| vm.operate(operator, left, right));
        }
        let effects = self.siblings([&mut left, &mut right]);
        let node = match operator {
            B::Add => specialise!(Arithmetic, Add, left, right, position),
            B::Subtract => specialise!(Arithmetic, Subtract, left, right, position),
            B::Multiply => specialise!(Arithmetic, Multiply, left, right, position),
            B::Divide => specialise!(Arithmetic, Divide, left, right, position),
            B::Remainder => specialise!(Arithmetic, Remainder, left, right, position),
            B::BitAnd => specialise!(Arithmetic, BitAnd, left, right, position),
            B::BitOr => specialise!(Arithmetic, BitOr, left, right, position),
            B::BitXor => specialise!(Arithmetic, BitXor, left, right, position),
            B::ShiftLeft => specialise!(Arithmetic, ShiftLeft, left, right, position),
            B::ShiftRight => specialise!(Arithmetic, ShiftRight, left, right, position),
            B::ShiftRightUnsigned => specialise!(Arithmetic, ShiftRightUnsigned, left, right, position),
            B::Less => specialise!(Comparison, Less, left, right, position),
            B::LessOrEqual => specialise!(Comparison, LessOrEqual, left, right, position),
            B::Greater => specialise!(Comparison, Greater, left, right, position),
            B::GreaterOrEqual => specialise!(Comparison, GreaterOrEqual, left, right, position),
            B::Equal => specialise!(Comparison, Equal, left, right, position),
            B::NotEqual => specialise!(Comparison, NotEqual, left, right, position),
            B::StrictEqual => specialise!(Comparison, StrictEqual, left, right, position),
            B::StrictNotEqual => specialise!(Comparison, StrictNotEqual, left, right, position),
            B::Exponent => {
                Node::new(Arithmetic(Operands::new(operator::Exponent, left.into_node(), right.into_node(), position)))
            }
            B::Instanceof | B::In => self.instance_of(left, right, position),
        };
        Lowered::new(node, effects)
    }

    fn instance_of(&mut self, value: Lowered, constructor: Lowered, position: u32) -> Node {
        let (value, constructor) = (self.touching_whole(value), self.touching_whole(constructor));
        let (test, prototype) =
            (MethodCache::new(self.vm.key("@@hasInstance")), ReadCache::new(self.vm.key("prototype"), position));
        fuse!(value in [Local] => fuse!(constructor in [Constant] => {
            Node::new(InstanceOf { value, constructor, test, prototype })
        }))
    }

    /// These operators are associative, so a long chain becomes a balanced tree.
    pub fn logical_chain(&mut self, operator: LogicalOperator, operands: &'a [Expression]) -> Lowered {
        if let [operand] = operands {
            return self.expression(operand);
        }
        let (left, right) =
            operands.split_at(if operands.len() > LONGEST_NESTED_CHAIN { operands.len() / 2 } else { 1 });
        let (left, right) = (self.logical_chain(operator, left), self.logical_chain(operator, right));
        self.logical(operator, left, right)
    }

    fn logical(&mut self, operator: LogicalOperator, mut left: Lowered, mut right: Lowered) -> Lowered {
        let effects = self.siblings([&mut left, &mut right]);
        let right = right.into_node();
        let node = fuse!(left in [Local, Field] => match operator {
            LogicalOperator::And => Node::new(Logical::<_, true>(left, right)),
            LogicalOperator::Or => Node::new(Logical::<_, false>(left, right)),
            LogicalOperator::Coalesce => Node::new(Fallback::<_, true>(left, right)),
        });
        Lowered::new(node, effects)
    }

    pub fn unary(&mut self, operator: UnaryOperator, operand: &'a Expression, position: u32) -> Lowered {
        match operator {
            UnaryOperator::Delete => self.delete(operand),
            UnaryOperator::Typeof => {
                self.typeof_operand(operand).unary(position, |vm, value| Ok(vm.static_value(value.type_name())))
            }
            UnaryOperator::Minus => {
                let value = self.expression(operand);
                match value.as_constant().and_then(Value::as_number) {
                    Some(number) => Lowered::constant(-number),
                    None => value.unary(position, negate),
                }
            }
            UnaryOperator::Plus => self.expression(operand).unary(position, |vm, value| {
                if value.is_number() { Ok(value) } else { vm.to_number(value).map(Value::from) }
            }),
            UnaryOperator::BitNot => self.expression(operand).unary(position, invert),
            UnaryOperator::Not => {
                let value = self.expression(operand);
                Lowered::new(fuse!(value in [Local, Field] => Node::new(Not(value))), value.effects)
            }
            UnaryOperator::Void => {
                let value = self.expression(operand);
                self.sequence([value, Lowered::undefined()])
            }
        }
    }

    fn typeof_operand(&mut self, operand: &'a Expression) -> Lowered {
        let E::Identifier(name) = &operand.kind else { return self.expression(operand) };
        let mut place = self.name_place(name, operand.span.start, Usage::Typeof);
        self.load(&mut place)
    }

    pub fn update(&mut self, operator: UpdateOperator, is_prefix: bool, target: &'a Expression) -> Lowered {
        let step = if operator == UpdateOperator::Increment { 1 } else { -1 };
        let position = target.span.start;
        let old_slot = self.temporary();
        let mut place = self.place(target, Usage::Twice);
        if let Some(slot) = self.assignable_slot(&place) {
            return Lowered {
                form: Form::Update(UpdateLocal { slot, step, is_prefix, position }),
                effects: Effects::default().writing(slot),
            };
        }
        let stored = self.store(&mut place, |this, place| {
            let operand = this.load(place);
            let node = fuse!(operand in [Fixed, Field] => Node::new(Stepped { operand, step, old_slot, position }));
            Lowered::new(node, operand.effects)
        });
        if is_prefix { stored } else { self.sequence([stored, Lowered::local(old_slot)]) }
    }

    pub fn assignment(&mut self, assignment: &'a Assignment, span: Span) -> Lowered {
        let (naming, position) = (naming_of(&assignment.target, span), assignment.operator_offset);
        let value = |this: &mut Self, naming| this.named_expression(&assignment.value, naming);
        let usage = if assignment.operator == AssignmentOperator::Plain { Usage::Once } else { Usage::Twice };
        let Some(mut place) = self.pattern_place(&assignment.target, usage) else {
            let slot = self.temporary();
            let evaluated = value(self, Naming::Anonymous);
            let evaluated = self.write_local(slot, evaluated);
            let origin = origin_of(&assignment.target, &assignment.value, false);
            let bound = self.bind(&assignment.target, Binder::Assign, origin, &mut |_| Lowered::local(slot));
            return self.sequence([evaluated, bound, Lowered::local(slot)]);
        };
        place.store_position = position;
        match assignment.operator {
            AssignmentOperator::Plain => self.store(&mut place, |this, _| value(this, naming)),
            AssignmentOperator::Binary(operator) => self.store(&mut place, |this, place| {
                let (old, operand) = (this.load(place), value(this, Naming::Anonymous));
                this.binary(operator, old, operand, position)
            }),
            AssignmentOperator::Logical(operator) => {
                let old = self.load(&mut place);
                let stored = self.store(&mut place, |this, _| value(this, naming));
                self.logical(operator, old, stored)
            }
        }
    }

    pub fn private_in(&mut self, name: &Identifier, object: &'a Expression) -> Lowered {
        let operands = [self.hidden(self.scope, &name.name), self.expression(object)];
        self.apply(name.span.start, operands, |vm, _, [name, object]| vm.operate(B::In, name, object))
    }
}

/// Whether an equality operator holds for equal operands.
fn equality_sense(operator: B) -> Option<bool> {
    match operator {
        B::Equal | B::StrictEqual => Some(true),
        B::NotEqual | B::StrictNotEqual => Some(false),
        _ => None,
    }
}
