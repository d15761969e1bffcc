//! Builds the statements that take more than filling in a node.

use super::Builder;
use crate::TokenKind;
use crate::ast::{StatementKind as S, *};
use crate::error::{BAD_LOOP_TARGET, Fallible, invalid};

impl Builder<'_> {
    pub fn if_arm(&self, test: Expression, body: Statement) -> IfArm {
        IfArm { test, body: self.if_body(body) }
    }

    /// A function that is the whole body of an `if` behaves as if it stood in braces.
    pub fn if_body(&self, body: Statement) -> Statement {
        let span = body.span;
        match body.kind {
            S::Function(_) => self.statement(span.start, S::Block(Block { span, body: vec![body] }), span.end),
            _ => body,
        }
    }

    /// `head` was read as the initializer of a plain `for`, since only the `in` or `of` after it tells them apart.
    pub fn for_each(&self, kind: ForEachKind, head: Statement, subject: Expression, body: Statement) -> Fallible<S> {
        let (declaration, target) = match head.kind {
            S::Variables(Variables { kind: declared, declarators }) => {
                let Ok([target]) = <[PatternElement; 1]>::try_from(declarators) else {
                    let message =
                        format!("Invalid left-hand side in {} loop: Must have a single binding.", kind.name());
                    return Err(invalid(head.span, message));
                };
                (Some(declared), target)
            }
            S::Expression(left) => {
                self.check_loop_target_start(kind, head.span)?;
                let target = self.assignment_target(left, BAD_LOOP_TARGET)?;
                (None, PatternElement { span: head.span, target, initializer: None })
            }
            _ => unreachable!("the grammar has no other initializer"),
        };
        Ok(S::ForEach(Box::new(ForEach { kind, declaration, target, subject, body })))
    }

    /// `for (let of` and `for (async of` could begin other things, so neither may begin a target.
    fn check_loop_target_start(&self, kind: ForEachKind, target: Span) -> Fallible<()> {
        let first = self.lexer.at(target.start).peek();
        let complaint = match (first.kind, kind) {
            (TokenKind::Let, ForEachKind::Of | ForEachKind::AwaitOf) => "may not start with 'let'.",
            (TokenKind::Async, ForEachKind::Of) if first.span == target => "may not be 'async'.",
            _ => return Ok(()),
        };
        Err(invalid(target, format!("The left-hand side of a for-of loop {complaint}")))
    }
}

impl ForEachKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            ForEachKind::In => "for-in",
            ForEachKind::Of => "for-of",
            ForEachKind::AwaitOf => "for-await-of",
        }
    }
}
