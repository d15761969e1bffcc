//! Builds numbers, strings, regular expressions and templates.

use std::ops::Range;

use super::Builder;
use crate::ast::{ExpressionKind as E, *};
use crate::error::{Failure, Fallible, invalid};
use crate::literal::{self, LegacyEscape, Text};

/// A number or an escape that strict code refuses.
pub struct SloppyLiteral {
    pub span: Span,
    pub complaint: &'static str,
}

/// A template, read before it is known whether it has a tag.
pub struct TemplateParts {
    pub(super) template: Box<Template>,
    first_bad_escape: Option<Failure>,
}

impl Default for TemplateParts {
    fn default() -> Self {
        let template = Box::new(Template { strings: Vec::new(), expressions: Vec::new() });
        TemplateParts { template, first_bad_escape: None }
    }
}

impl TemplateParts {
    pub fn with(mut self, substitution: Expression) -> Self {
        self.template.expressions.push(substitution);
        self
    }

    pub fn untagged(self) -> Fallible<Box<Template>> {
        self.first_bad_escape.map_or(Ok(self.template), Err)
    }
}

impl<'s> Builder<'s> {
    pub fn number(&self, span: Span) -> E {
        let text = self.text(span);
        if let [b'0', b'0'..=b'9', ..] = text.as_bytes() {
            let complaint = match literal::radix_and_digits(text) {
                (8, _) => "Octal literals are not allowed in strict mode.",
                _ => "Decimals with leading zeros are not allowed in strict mode.",
            };
            self.sloppy_literals.borrow_mut().push(SloppyLiteral { span, complaint });
        }
        E::Number(literal::number(text))
    }

    pub fn bigint(&self, span: Span) -> E {
        let (radix, digits) = literal::radix_and_digits(self.text(span).trim_end_matches('n'));
        E::BigInt { digits: digits.replace('_', "").into(), radix }
    }

    pub fn string(&self, span: Span) -> Fallible<Utf16> {
        let cooked = self.inside(span, 1).cooked().map_err(|bad| invalid(escape_span(span, bad.range), bad.reason))?;
        if let Some(escape) = cooked.first_legacy_escape {
            let complaint = match escape.reason {
                LegacyEscape::Octal => "Octal escape sequences are not allowed in strict mode.",
                LegacyEscape::EightOrNine => "\\8 and \\9 are not allowed in strict mode.",
            };
            self.sloppy_literals.borrow_mut().push(SloppyLiteral { span: escape_span(span, escape.range), complaint });
        }
        Ok(cooked.value)
    }

    pub fn regexp(&self, span: Span) -> E {
        let flags = self.text(span).rsplit('/').next().unwrap_or_default();
        let pattern = self.inside(span, 1 + flags.len() as u32).raw();
        E::RegExp(Box::new(RegExpLiteral { pattern, flags: flags.into() }))
    }

    pub fn template_text(&self, mut parts: TemplateParts, span: Span) -> TemplateParts {
        let text = self.inside(span, if self.text(span).ends_with('`') { 1 } else { 2 });
        let cooked = text.cooked().map_err(|bad| (bad.range, bad.reason)).and_then(|cooked| {
            let Some(escape) = cooked.first_legacy_escape else { return Ok(cooked.value) };
            let complaint = match escape.reason {
                LegacyEscape::Octal => "Octal escape sequences are not allowed in template strings.",
                LegacyEscape::EightOrNine => "\\8 and \\9 are not allowed in template strings.",
            };
            Err((escape.range, complaint))
        });
        if let Err((range, complaint)) = &cooked {
            parts.first_bad_escape.get_or_insert_with(|| invalid(escape_span(span, range.clone()), *complaint));
        }
        parts.template.strings.push(TemplateString { cooked: cooked.ok(), raw: text.raw() });
        parts
    }

    /// A literal's text without its delimiters. The opening one is always one byte.
    fn inside(&self, span: Span, closing_length: u32) -> Text<'s> {
        let text = self.text(Span { start: span.start + 1, end: span.end - closing_length });
        Text { text, encoded_surrogates: self.options.encoded_surrogates }
    }
}

fn escape_span(literal: Span, inside: Range<usize>) -> Span {
    Span { start: literal.start + 1 + inside.start as u32, end: literal.start + 1 + inside.end as u32 }
}
