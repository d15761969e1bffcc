//! Runs the LR tables, either in earnest or to find out what they would accept.

use lalrpop_util::state_machine::{ParseResult, ParserAction, ParserDefinition, SimulatedReduce, SymbolTriple};

use crate::ast::Span;
use crate::builder::Builder;
use crate::error::Failure;
use crate::token::TokenKind;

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
                return Ok(());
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

    /// Whether `kind` could have stood in place of the last unreduced token that `is_it` picks.
    pub fn accepted_instead_of(&mut self, is_it: impl Fn(Span) -> bool, kind: TokenKind) -> bool {
        let found = self.symbols.iter().rposition(|&(start, _, end)| is_it(Span { start, end }));
        found.is_some_and(|index| self.try_from(index + 1, &[kind]).is_some())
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
