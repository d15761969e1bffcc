//! Runs the LR tables, either in earnest or to find out what they would accept.

use lalrpop_util::state_machine::{ParseResult, ParserAction, ParserDefinition, SimulatedReduce, SymbolTriple};

use crate::ast::Span;
use crate::builder::Builder;
use crate::error::{Failure, too_deep};
use crate::token::TokenKind;

/// No level of a tree leaves more than ten states waiting, so a deeper stack can only end in too deep a tree.
const MAX_STATES: usize = 10 * crate::MAX_DEPTH;

/// What LALRPOP generates from the grammar.
pub trait Tables: ParserDefinition<Token = TokenKind, Location = u32, Error = Failure> {}
impl<D: ParserDefinition<Token = TokenKind, Location = u32, Error = Failure>> Tables for D {}

pub struct Automaton<D: Tables> {
    tables: D,
    states: Vec<D::StateIndex>,
    symbols: Vec<SymbolTriple<D>>,
    /// The states that a trial has pushed. They lie over `states`, which a trial neither changes nor copies.
    trial: Vec<D::StateIndex>,
}

pub enum Refusal {
    UnexpectedToken,
    Failed(Failure),
}

impl<D: Tables> Automaton<D> {
    pub fn new(tables: D) -> Self {
        let mut states = Vec::with_capacity(64);
        states.push(tables.start_state());
        Automaton { tables, states, symbols: Vec::with_capacity(32), trial: Vec::with_capacity(8) }
    }

    /// Reduces until the token can be shifted, then shifts it.
    pub fn feed(&mut self, kind: TokenKind, span: Span, builder: &Builder) -> Result<(), Refusal> {
        let column = self.tables.token_to_index(&kind).ok_or(Refusal::UnexpectedToken)?;
        loop {
            let action = self.tables.action(self.states[self.states.len() - 1], column);
            if let Some(state) = action.as_shift() {
                self.states.push(state);
                self.symbols.push((span.start, self.tables.token_to_symbol(column, kind), span.end));
                return if self.states.len() > MAX_STATES {
                    Err(Refusal::Failed(too_deep(span, crate::MAX_DEPTH)))
                } else {
                    Ok(())
                };
            }
            let rule = action.as_reduce().ok_or(Refusal::UnexpectedToken)?;
            // With no location for the lookahead, an empty rule lies at the end of the previous token.
            if let Some(Err(lalrpop_util::ParseError::User { error })) =
                self.tables.reduce(rule, None, &mut self.states, &mut self.symbols)
            {
                return Err(Refusal::Failed(error));
            }
            builder.check_depth().map_err(Refusal::Failed)?;
        }
    }

    /// Makes the last reductions, once the end token has been shifted.
    pub fn finish(mut self) -> ParseResult<D> {
        loop {
            let action = self.tables.eof_action(self.states[self.states.len() - 1]);
            let rule = action.as_reduce().expect("nothing follows the end token");
            if let Some(result) = self.tables.reduce(rule, None, &mut self.states, &mut self.symbols) {
                return result;
            }
        }
    }

    pub fn accepts(&mut self, kind: TokenKind) -> bool {
        self.accepts_in_turn(&[kind])
    }

    pub fn accepts_in_turn(&mut self, kinds: &[TokenKind]) -> bool {
        self.try_from(self.states.len(), kinds).is_some()
    }

    /// The tokens and finished rules that no rule has taken in yet, latest first, each with the depth it lies at.
    pub fn unreduced(&self) -> impl Iterator<Item = (usize, Span)> {
        self.symbols.iter().enumerate().rev().map(|(index, &(start, _, end))| (index + 1, Span { start, end }))
    }

    /// Whether `kind` could have stood in place of what lies at `depth`.
    pub fn accepted_at(&mut self, depth: usize, kind: TokenKind) -> bool {
        self.try_from(depth, &[kind]).is_some()
    }

    /// Follows the tables from the first `depth` states, without running any action.
    fn try_from(&mut self, mut depth: usize, kinds: &[TokenKind]) -> Option<()> {
        self.trial.clear();
        let mut top = self.states[depth - 1];
        for kind in kinds {
            let column = self.tables.token_to_index(kind)?;
            top = loop {
                let action = self.tables.action(top, column);
                if let Some(state) = action.as_shift() {
                    break state;
                }
                let SimulatedReduce::Reduce { states_to_pop, nonterminal_produced } =
                    self.tables.simulate_reduce(action.as_reduce()?)
                else {
                    return None;
                };
                depth -= states_to_pop.saturating_sub(self.trial.len());
                self.trial.truncate(self.trial.len().saturating_sub(states_to_pop));
                top = self.tables.goto(*self.trial.last().unwrap_or(&self.states[depth - 1]), nonterminal_produced);
                self.trial.push(top);
            };
            self.trial.push(top);
        }
        Some(())
    }
}
