//! Turns a row of operands and infix operators into a tree, by precedence.
//!
//! An operand waits on a stack with the operator to its right, until an operator arrives that binds less tightly.

use super::Builder;
use crate::ast::{BinaryOperator as Op, ExpressionKind as E, *};
use crate::error::{Fallible, invalid, unexpected_identifier, unexpected_token};

#[derive(Clone, Copy, PartialEq)]
pub enum Infix {
    Binary(BinaryOperator),
    Logical(LogicalOperator),
    /// The `in` of `#name in object`. Its left operand is the name, dressed as an identifier.
    PrivateIn,
}

impl From<BinaryOperator> for Infix {
    fn from(operator: BinaryOperator) -> Self {
        Infix::Binary(operator)
    }
}

impl Infix {
    fn precedence(self) -> u8 {
        match self {
            Infix::Logical(LogicalOperator::Coalesce) => 1,
            Infix::Logical(LogicalOperator::Or) => 2,
            Infix::Logical(LogicalOperator::And) => 3,
            Infix::PrivateIn => Infix::Binary(Op::In).precedence(),
            Infix::Binary(operator) => match operator {
                Op::BitOr => 4,
                Op::BitXor => 5,
                Op::BitAnd => 6,
                Op::Equal | Op::NotEqual | Op::StrictEqual | Op::StrictNotEqual => 7,
                Op::Less | Op::LessOrEqual | Op::Greater | Op::GreaterOrEqual | Op::In | Op::Instanceof => 8,
                Op::ShiftLeft | Op::ShiftRight | Op::ShiftRightUnsigned => 9,
                Op::Add | Op::Subtract => 10,
                Op::Multiply | Op::Divide | Op::Remainder => 11,
                Op::Exponent => 12,
            },
        }
    }

    /// Whether this operator takes the operand between itself and `next`. Only `**` groups from the right.
    fn binds_before(self, next: Infix) -> bool {
        next != Infix::Binary(Op::Exponent) && self.precedence() >= next.precedence()
    }
}

/// A row that ends in an operator.
#[derive(Default)]
pub struct Row {
    waiting: Vec<(Operand, Infix)>,
    /// The latest `&&`, `||` or `??`. Without parentheses, `??` cannot share a row with the other two.
    logical: Option<LogicalOperator>,
}

struct Operand {
    expression: Expression,
    /// Includes any parentheses.
    outer: Span,
}

impl Operand {
    fn is_bare(&self) -> bool {
        self.outer == self.expression.span
    }
}

impl Builder<'_> {
    pub fn extend_row(&self, mut row: Row, expression: Expression, outer: Span, next: Infix, at: u32) -> Fallible<Row> {
        let mut operand = Operand { expression, outer };
        let is_unary = matches!(operand.expression.kind, E::Unary { .. } | E::Await(_)) && operand.is_bare();
        if is_unary && next == Infix::Binary(Op::Exponent) {
            let message = "Unary operator used immediately before exponentiation expression. \
                           Parenthesis must be used to disambiguate operator precedence";
            return Err(invalid(Span { start: outer.start, end: at + 2 }, message));
        }
        if let Infix::Logical(operator) = next
            && let Some(earlier) = row.logical.replace(operator)
            && (earlier == LogicalOperator::Coalesce) != (operator == LogicalOperator::Coalesce)
        {
            let span = self.token_span_at(at);
            return Err(unexpected_token(span, self.text(span)));
        }
        while let Some((left, operator)) = row.waiting.pop_if(|(_, operator)| operator.binds_before(next)) {
            operand = self.combine(left, operator, operand);
            self.check_depth()?;
        }
        row.waiting.push((operand, next));
        Ok(row)
    }

    pub fn extend_row_with_private_in(&self, mut row: Row, name: Identifier) -> Fallible<Row> {
        if row.waiting.last().is_some_and(|(_, operator)| operator.binds_before(Infix::PrivateIn)) {
            return Err(unexpected_identifier(name.span, &name.name));
        }
        row.waiting.push((Operand { outer: name.span, expression: super::reference(name) }, Infix::PrivateIn));
        Ok(row)
    }

    pub fn close_row(&self, row: Row, expression: Expression, outer: Span) -> Fallible<Expression> {
        let mut operand = Operand { expression, outer };
        for (left, operator) in row.waiting.into_iter().rev() {
            operand = self.combine(left, operator, operand);
            self.check_depth()?;
        }
        Ok(operand.expression)
    }

    fn combine(&self, mut left: Operand, infix: Infix, right: Operand) -> Operand {
        let span = Span { start: left.outer.start, end: right.outer.end };
        let is_bare = left.is_bare();
        // A chain on the left grows by one link, so only the new operand goes down a level.
        let (kind, lowered_from) = match (infix, left.expression.kind) {
            (Infix::Binary(operator), E::Binary { first, mut rest }) if is_bare => {
                rest.push((operator, right.expression));
                (E::Binary { first, rest }, right.outer.start)
            }
            (Infix::Logical(next), E::Logical { operator, mut operands }) if is_bare && next == operator => {
                operands.push(right.expression);
                (E::Logical { operator, operands }, right.outer.start)
            }
            (Infix::PrivateIn, E::Identifier(name)) => {
                let name = Box::new(Identifier { span: left.outer, name });
                (E::PrivateIn { name, object: Box::new(right.expression) }, span.start)
            }
            (Infix::PrivateIn, _) => unreachable!("a private name is held as an identifier"),
            (Infix::Binary(operator), kind) => {
                left.expression.kind = kind;
                (E::Binary { first: Box::new(left.expression), rest: vec![(operator, right.expression)] }, span.start)
            }
            (Infix::Logical(operator), kind) => {
                left.expression.kind = kind;
                (E::Logical { operator, operands: vec![left.expression, right.expression] }, span.start)
            }
        };
        self.add_level(lowered_from);
        Operand { expression: Expression { span, kind }, outer: span }
    }
}
