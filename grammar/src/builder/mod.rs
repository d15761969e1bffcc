//! Builds the tree's nodes for the grammar's actions, and remembers what the tree itself does not show.

mod classes;
mod expressions;
mod functions;
mod literals;
mod modules;
mod operators;
mod patterns;
mod statements;

use std::cell::{Cell, RefCell};

pub use {classes::*, expressions::*, functions::*, literals::*, modules::*, operators::*, patterns::*};

use crate::ast::*;
use crate::error::{Fallible, too_deep};
use crate::lexer::Lexer;
use crate::{Goal, MAX_DEPTH, Options, TokenKind, literal};

/// The actions and the driver share one builder, hence the cells.
pub struct Builder<'s> {
    pub source: &'s str,
    pub options: &'s Options,
    pub lexer: Lexer<'s>,
    pub token_log: Option<RefCell<Vec<(TokenKind, Span)>>>,
    /// In source order. Whether their code is strict may not be known until later.
    pub sloppy_literals: RefCell<Vec<SloppyLiteral>>,
    /// The functions that have begun and not ended, outermost first.
    open_functions: RefCell<Vec<Surroundings>>,
    covers: RefCell<Covers>,
    /// The subtrees that have no parent yet, in source order.
    subtrees: RefCell<Vec<Subtree>>,
    too_deep_at: Cell<Option<u32>>,
}

struct Subtree {
    start: u32,
    height: u32,
}

impl<'s> Builder<'s> {
    pub fn new(source: &'s str, options: &'s Options) -> Self {
        Builder {
            source,
            options,
            lexer: Lexer::new(source, options.goal != Goal::Module),
            token_log: None,
            sloppy_literals: RefCell::default(),
            open_functions: RefCell::default(),
            covers: RefCell::default(),
            subtrees: RefCell::new(Vec::with_capacity(32)),
            too_deep_at: Cell::new(None),
        }
    }

    pub fn program(&self, span: Span, body: Vec<Statement>) -> Fallible<Program> {
        self.covers.borrow().check_all_became_patterns()?;
        let strict = self.options.strict || self.options.goal == Goal::Module || self.has_use_strict(&body);
        Ok(Program { span, body, strict })
    }

    pub fn text(&self, span: Span) -> &'s str {
        &self.source[span.start as usize..span.end as usize]
    }

    pub fn identifier(&self, span: Span) -> Identifier {
        Identifier { span, name: literal::identifier(self.text(span)) }
    }

    pub fn expression(&self, start: u32, kind: ExpressionKind, end: u32) -> Expression {
        self.add_level(start);
        Expression { span: Span { start, end }, kind }
    }

    pub fn statement(&self, start: u32, kind: StatementKind, end: u32) -> Statement {
        self.add_level(start);
        Statement { span: Span { start, end }, kind }
    }

    pub fn pattern(&self, start: u32, kind: PatternKind, end: u32) -> Pattern {
        self.add_level(start);
        Pattern { span: Span { start, end }, kind }
    }

    /// Notes a new parent over everything built from `start` on.
    ///
    /// The parser does not recurse, but dropping a tree does, so even an unfinished one must never grow too deep.
    fn add_level(&self, start: u32) {
        let mut subtrees = self.subtrees.borrow_mut();
        // Leaves are not listed.
        let mut tallest = 1;
        while let Some(child) = subtrees.pop_if(|subtree| subtree.start >= start) {
            tallest = tallest.max(child.height);
        }
        subtrees.push(Subtree { start, height: tallest + 1 });
        if tallest as usize >= self.max_depth() {
            self.too_deep_at.set(Some(start));
        }
    }

    fn max_depth(&self) -> usize {
        self.options.max_depth.map_or(MAX_DEPTH, |depth| depth.min(MAX_DEPTH))
    }

    pub fn check_depth(&self) -> Fallible<()> {
        self.too_deep_at.get().map_or(Ok(()), |start| Err(too_deep(self.token_span_at(start), self.max_depth())))
    }

    fn token_span_at(&self, position: u32) -> Span {
        self.lexer.at(position).peek().span
    }
}

pub fn append<T>(mut list: Vec<T>, item: T) -> Vec<T> {
    list.push(item);
    list
}

pub fn extend<T>(mut list: Vec<T>, items: impl IntoIterator<Item = T>) -> Vec<T> {
    list.extend(items);
    list
}

fn spells(units: &[u16], word: &str) -> bool {
    units.iter().copied().eq(word.bytes().map(u16::from))
}
