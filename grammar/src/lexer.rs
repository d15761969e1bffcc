//! Cuts the source into tokens.
//!
//! logos matches what a pattern can describe. This file adds what depends on the next character or on the grammar:
//! Unicode identifiers, HTML comments, regular expressions and templates.

use icu_properties::CodePointSetData;
use icu_properties::props::{IdContinue, IdStart};
use logos::Logos;

use crate::ast::Span;
use crate::literal;
use crate::token::TokenKind as T;

#[derive(Clone, Copy, Debug)]
pub struct Token {
    pub kind: T,
    pub span: Span,
    pub after_line_break: bool,
}

/// A place in the source. To look ahead, copy it.
#[derive(Clone, Copy)]
pub struct Lexer<'s> {
    source: &'s str,
    position: usize,
    html_comments: bool,
}

impl<'s> Lexer<'s> {
    pub fn new(source: &'s str, html_comments: bool) -> Self {
        let mut lexer = Lexer { source, position: 0, html_comments };
        if source.starts_with("#!") {
            lexer.skip_line();
        }
        lexer
    }

    pub fn at(self, position: u32) -> Self {
        Lexer { position: position as usize, ..self }
    }

    pub fn peek(mut self) -> Token {
        self.next_token()
    }

    pub fn peek_second(mut self) -> Token {
        self.next_token();
        self.next_token()
    }

    /// Of a regular expression or a template this reads only the first character: the driver asks for the rest.
    pub fn next_token(&mut self) -> Token {
        let is_first = self.position == 0;
        let mut after_line_break = false;
        loop {
            let mut scanner = T::lexer(self.rest());
            let matched = scanner.next();
            let start = self.position + scanner.span().start;
            self.position += scanner.span().end;
            after_line_break |= scanner.extras;
            let next = self.source.as_bytes().get(self.position).copied().unwrap_or(b' ');
            let kind = match matched {
                None => T::End,
                Some(Ok(word)) if word.is_word() && (next == b'\\' || !next.is_ascii()) => self.unusual_word(start),
                Some(Ok(T::PrivateName)) if !self.skip_identifier_name() => T::Invalid,
                Some(Ok(T::Number | T::BigInt)) if next.is_ascii_digit() || self.skip_identifier_name() => T::Invalid,
                // `a?.5:b` is a conditional.
                Some(Ok(T::QuestionDot)) if next.is_ascii_digit() => {
                    self.position -= 1;
                    T::Question
                }
                Some(Ok(T::Less)) if self.html_comments && self.rest().starts_with("!--") => {
                    self.skip_line();
                    continue;
                }
                Some(Ok(T::Decrement)) if self.html_comments && next == b'>' && (after_line_break || is_first) => {
                    self.skip_line();
                    continue;
                }
                Some(Ok(kind)) => kind,
                Some(Err(())) if self.source[start..].starts_with("/*") => T::UnclosedComment,
                Some(Err(())) => self.unusual_word(start),
            };
            return Token { kind, span: Span { start: start as u32, end: self.position as u32 }, after_line_break };
        }
    }

    /// Reads on from the `/` or `/=` that opens a regular expression. `None` if the line ends first.
    pub fn finish_regexp(&mut self, token: Token) -> Option<Token> {
        let (mut in_class, mut escaped) = (false, false);
        let (slash, _) = self.rest().char_indices().take_while(|&(_, c)| !is_line_terminator(c)).find(|&(_, c)| {
            match c {
                _ if escaped => escaped = false,
                '\\' => escaped = true,
                '[' => in_class = true,
                ']' => in_class = false,
                _ => return c == '/' && !in_class,
            }
            false
        })?;
        self.position += slash + 1;
        self.position += self.rest().find(|c| !is_identifier_part(c)).unwrap_or(self.rest().len());
        Some(self.extended(token, T::RegExp))
    }

    /// Reads on from the `` ` `` or `}` that opens a template's text. `None` if the source ends first.
    pub fn finish_template(&mut self, token: Token) -> Option<Token> {
        let (closed, open) = if token.kind == T::Template {
            (T::Template, T::TemplateHead)
        } else {
            (T::TemplateTail, T::TemplateMiddle)
        };
        loop {
            let (length, kind) = match self.source.as_bytes().get(self.position..)? {
                [] => return None,
                [b'`', ..] => (1, Some(closed)),
                [b'$', b'{', ..] => (2, Some(open)),
                [b'\\', ..] => (2, None),
                _ => (1, None),
            };
            self.position += length;
            if let Some(kind) = kind {
                return Some(self.extended(token, kind));
            }
        }
    }

    fn extended(&self, token: Token, kind: T) -> Token {
        Token { kind, span: Span { start: token.span.start, end: self.position as u32 }, ..token }
    }

    fn rest(&self) -> &'s str {
        &self.source[self.position..]
    }

    fn skip_line(&mut self) {
        self.position += self.rest().find(is_line_terminator).unwrap_or(self.rest().len());
    }

    /// Reads a word that may have escapes or letters outside ASCII.
    #[cold]
    fn unusual_word(&mut self, start: usize) -> T {
        self.position = start;
        if !self.skip_identifier_name() || self.rest().starts_with('\\') {
            self.position += self.rest().chars().next().map_or(0, char::len_utf8);
            return T::Invalid;
        }
        let text = &self.source[start..self.position];
        match keyword(&literal::identifier(text)) {
            Some(keyword) if !text.contains('\\') => keyword,
            Some(keyword) if keyword.is_reserved_word() => T::EscapedKeyword,
            _ => T::Identifier,
        }
    }

    /// Whether there was a name to skip.
    fn skip_identifier_name(&mut self) -> bool {
        let start = self.position;
        while let Some((character, rest)) = literal::identifier_character(self.rest()) {
            let fits = if self.position == start { is_identifier_start } else { is_identifier_part };
            if !fits(character) {
                break;
            }
            self.position = self.source.len() - rest.len();
        }
        self.position > start
    }
}

/// The reserved word or contextual keyword that `name` spells.
pub fn keyword(name: &str) -> Option<T> {
    let mut scanner = T::lexer(name);
    scanner.next()?.ok().filter(|&kind| kind.is_word() && kind != T::Identifier && scanner.slice() == name)
}

pub fn is_line_terminator(character: char) -> bool {
    matches!(character, '\n' | '\r' | '\u{2028}' | '\u{2029}')
}

fn is_identifier_start(character: char) -> bool {
    matches!(character, '$' | '_') || CodePointSetData::new::<IdStart>().contains(character)
}

fn is_identifier_part(character: char) -> bool {
    matches!(character, '$' | '_' | '\u{200C}' | '\u{200D}')
        || CodePointSetData::new::<IdContinue>().contains(character)
}
