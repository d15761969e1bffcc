//! Settles what each token means where it stands.
//!
//! Is this `/` a division or a regular expression? Does this `{` open a block? Is `async` a keyword here? Is a
//! semicolon missing? Each comes down to asking the parse tables whether they would accept a token now.

mod automaton;
mod hints;
mod unexpected;

use automaton::{Automaton, Refusal, Tables};
use lalrpop_util::state_machine::ParseResult;

use crate::ast::Span;
use crate::builder::Builder;
use crate::error::{Fallible, failure, invalid, unexpected_identifier, unexpected_token};
use crate::lexer::{Lexer, Token};
use crate::token::TokenKind as T;
use crate::{Goal, SyntaxErrorKind};

/// The generated parser calls this in place of LALRPOP's own loop: see `build.rs`.
pub fn drive<D: Tables>(builder: &Builder, tables: D, _no_tokens: impl Sized) -> ParseResult<D> {
    let nothing = Token { kind: T::InsertedSemicolon, span: Span::default(), after_line_break: false };
    let mut driver = Driver {
        builder,
        lexer: builder.lexer,
        automaton: Automaton::new(tables),
        previous: nothing,
        before_previous: nothing.kind,
    };
    while driver.previous.kind != T::End {
        let token = driver.lexer.next_token();
        driver.take(token).map_err(|error| driver.with_hint(error, token))?;
    }
    driver.automaton.finish()
}

struct Driver<'s, D: Tables> {
    builder: &'s Builder<'s>,
    lexer: Lexer<'s>,
    automaton: Automaton<D>,
    previous: Token,
    before_previous: T,
}

impl<D: Tables> Driver<'_, D> {
    fn take(&mut self, token: Token) -> Fallible<()> {
        if token.after_line_break && self.previous.kind == T::Throw {
            return Err(invalid(self.previous.span, "Illegal newline after throw"));
        }
        let mut settled = Token { kind: self.settle(token), ..token };
        if let Some(kind) = self.semicolon_before(settled) {
            let end = self.previous.span.end;
            self.feed(Token { kind, span: Span { start: end, end }, after_line_break: false })?;
            // The token now starts a statement, which can change its meaning.
            settled.kind = self.settle(token);
        }
        let whole = self.complete(settled)?;
        self.feed(whole)
    }

    fn feed(&mut self, token: Token) -> Fallible<()> {
        self.automaton.feed(token.kind, token.span, self.builder).map_err(|refusal| match refusal {
            Refusal::UnexpectedToken => self.unexpected(token),
            Refusal::Failed(error) => error,
        })?;
        if let Some(log) = self.builder.token_log.as_ref().filter(|_| token.kind != T::End) {
            log.borrow_mut().push((token.kind, token.span));
        }
        self.before_previous = self.previous.kind;
        self.previous = token;
        Ok(())
    }

    /// Automatic semicolon insertion.
    fn semicolon_before(&mut self, token: Token) -> Option<T> {
        if token.kind == T::Semicolon {
            return None;
        }
        let previous = self.previous.kind;
        let insert = match previous {
            T::RightParenthesis if self.accepts(T::InsertedDoSemicolon) => return Some(T::InsertedDoSemicolon),
            T::Semicolon | T::Comma | T::BlockBrace => false,
            T::Return | T::Break | T::Continue if token.after_line_break => true,
            _ => {
                (token.after_line_break || matches!(token.kind, T::RightBrace | T::End))
                    && !self.accepts(token.kind)
                    && self.accepts(T::InsertedSemicolon)
            }
        };
        insert.then_some(T::InsertedSemicolon)
    }

    fn settle(&mut self, token: Token) -> T {
        match token.kind {
            T::LeftBrace => self.prefer(T::BlockBrace, T::LeftBrace),
            T::RightBrace => self.prefer(T::TemplateTail, T::RightBrace),
            T::Slash | T::DivideAssign => self.prefer(T::RegExp, token.kind),
            T::Increment if token.after_line_break => T::LeadingIncrement,
            T::Decrement if token.after_line_break => T::LeadingDecrement,
            T::EscapedKeyword => self.prefer(T::ReservedName, token.kind),
            T::Identifier => T::Identifier,
            word if word.is_reserved_word() => self.settle_reserved_word(word),
            word if word.can_be_identifier() => self.settle_contextual_keyword(word),
            other => other,
        }
    }

    fn settle_reserved_word(&mut self, word: T) -> T {
        match word {
            _ if self.accepts(T::ReservedName) => T::ReservedName,
            T::Function => self.prefer(T::DeclarationFunction, word),
            // No expression statement starts with `class`, even where a declaration is not allowed.
            T::Class if self.accepts(T::DeclarationClass) || self.at_statement() => T::DeclarationClass,
            T::If if self.previous.kind == T::Else => T::ChainedIf,
            T::In => self.prefer(T::LoopIn, word),
            _ => word,
        }
    }

    /// A `yield` or `await` that becomes an identifier where it is reserved is left to the early errors.
    fn settle_contextual_keyword(&mut self, word: T) -> T {
        if word == T::Let {
            return self.settle_let();
        }
        if !self.accepts(word) {
            return T::Identifier;
        }
        let next = self.lexer.peek();
        let is_keyword = match word {
            T::Get | T::Set => next.kind.can_start_property_name(),
            T::Static => next.kind.can_start_property_name() || matches!(next.kind, T::Star | T::LeftBrace),
            T::Async if next.after_line_break => false,
            T::Async if self.accepts(T::Get) => next.kind.can_start_property_name() || next.kind == T::Star,
            T::Async if next.kind.can_be_identifier() => self.lexer.peek_second().kind == T::Arrow,
            T::Async => next.kind == T::Function,
            T::Await => self.builder.surroundings().is_async || self.previous.kind == T::For,
            T::Yield if !self.builder.surroundings().is_generator => false,
            T::Yield if next.after_line_break => return T::BareYield,
            _ => true,
        };
        if is_keyword { word } else { T::Identifier }
    }

    fn settle_let(&mut self) -> T {
        let next = self.lexer.peek();
        let starts_binding = next.kind.can_be_identifier() || matches!(next.kind, T::LeftBracket | T::LeftBrace);
        // Where only a statement may stand, `let` stays a keyword to be refused, unless a semicolon could follow it.
        let cannot_end_statement = next.kind == T::LeftBracket || !next.after_line_break;
        let is_keyword = starts_binding && (self.accepts(T::Let) || (cannot_end_statement && self.at_statement()));
        if is_keyword { T::Let } else { T::Identifier }
    }

    /// In `for (#x in o;;)` the `in` belongs to the loop, as it would after any other operand.
    fn starts_private_in_within_loop_head(&mut self) -> bool {
        !matches!(self.previous.kind, T::Dot | T::QuestionDot)
            && self.automaton.accepts_in_turn(&[T::Identifier, T::LoopIn])
    }

    /// Reads the rest of a token whose meaning is settled, and refuses those that the tables alone would let in.
    fn complete(&mut self, token: Token) -> Fallible<Token> {
        let span = token.span;
        let in_module = self.builder.options.goal == Goal::Module;
        match token.kind {
            T::RegExp => {
                self.lexer.finish_regexp(token).ok_or_else(|| invalid(span, "Invalid regular expression: missing /"))
            }
            T::Template | T::TemplateTail => (self.lexer.finish_template(token))
                .ok_or_else(|| failure(SyntaxErrorKind::UnexpectedEnd, span, "Unexpected end of input")),
            T::PrivateName if self.starts_private_in_within_loop_head() => {
                Err(unexpected_identifier(span, self.builder.text(span)))
            }
            T::Arrow if token.after_line_break => Err(unexpected_token(span, "=>")),
            T::Export if !in_module => Err(failure(SyntaxErrorKind::ModuleSyntax, span, "Unexpected token 'export'")),
            T::Import if !in_module && !matches!(self.lexer.peek().kind, T::LeftParenthesis | T::Dot) => {
                Err(failure(SyntaxErrorKind::ModuleSyntax, span, "Cannot use import statement outside a module"))
            }
            _ => Ok(token),
        }
    }

    fn accepts(&mut self, kind: T) -> bool {
        self.automaton.accepts(kind)
    }

    fn prefer(&mut self, kind: T, fallback: T) -> T {
        if self.accepts(kind) { kind } else { fallback }
    }

    fn at_statement(&mut self) -> bool {
        self.accepts(T::Debugger)
    }
}
