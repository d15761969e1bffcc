//! Words the subject of an error as V8 does: the `api.list.map(...).last` in "... is not a function".
//!
//! Nodes keep only a span. The expression is found again in the syntax tree when something has gone wrong.

use loopscope_grammar::ast::{Expression, ExpressionKind as E, MemberProperty, Span, Statement};
use loopscope_grammar::visit::{self, Visit};

use crate::heap::Value;
use crate::runtime::{Throw, Vm};
use crate::stack::Frame;

impl Vm {
    /// A `TypeError` about the expression at `span` in the running function.
    #[cold]
    pub(super) fn complain_about(&mut self, frame: Frame, span: Span, complaint: &str) -> Throw {
        self.type_error(format_args!("{} {complaint}", subject(frame, span)))
    }
}

/// Where a value that is iterated or destructured came from, which decides how a failure is worded.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    Expression(Span),
    /// The only spread of a call, when it is the last argument.
    LastArgument(Span),
    /// One round of a `for...of` that declares its variables.
    Round,
    /// An element or property of an outer pattern.
    Part,
    Unnamed,
}

impl Origin {
    #[cold]
    pub fn not_iterable(self, vm: &mut Vm, frame: Frame, value: Value) -> Throw {
        let message = match self {
            Origin::Expression(span) => {
                let subject = subject(frame, span);
                match subject.strip_suffix("(...)") {
                    Some(callee) => format!("{callee} is not a function or its return value is not iterable"),
                    None => format!("{subject} is not iterable"),
                }
            }
            Origin::LastArgument(span) if value.is_nullish() => {
                format!("{} is not iterable (cannot read property {})", subject(frame, span), vm.describe(value))
            }
            Origin::LastArgument(_) => {
                "Spread syntax requires ...iterable[Symbol.iterator] to be a function".to_owned()
            }
            Origin::Round => ".for is not iterable".to_owned(),
            Origin::Part | Origin::Unnamed => return vm.not_iterable(value),
        };
        vm.type_error(message)
    }

    /// For an object pattern that was given `null` or `undefined`. `key` is its first, unless that is computed.
    #[cold]
    pub fn not_destructurable(self, vm: &mut Vm, frame: Frame, value: Value, key: Option<&str>) -> Throw {
        let shown = vm.describe(value);
        let source = match self {
            Origin::Expression(span) | Origin::LastArgument(span) => subject(frame, span),
            Origin::Round => ".for".to_owned(),
            Origin::Unnamed => vm.describe_with_type(value),
            Origin::Part => {
                let reading = key.map(|key| format!(" (reading '{key}')")).unwrap_or_default();
                return vm.type_error(format_args!("Cannot read properties of {shown}{reading}"));
            }
        };
        let property = key.map(|key| format!("property '{key}' of ")).unwrap_or_default();
        vm.type_error(format_args!("Cannot destructure {property}'{source}' as it is {shown}."))
    }
}

#[cold]
fn subject(frame: Frame, span: Span) -> String {
    let code = frame.callee().code();
    let Some(script) = code.as_ref().map(|code| &code.unit.script) else { return String::new() };
    let mut finder = Finder { span, found: None };
    visit::walk_statements(&mut finder, &script.program.body);
    finder.found.map_or_else(|| "undefined".to_owned(), |expression| render(expression, &script.source.text))
}

struct Finder<'a> {
    span: Span,
    found: Option<&'a Expression>,
}

impl Finder<'_> {
    fn is_within(&self, outer: Span) -> bool {
        outer.start <= self.span.start && self.span.end <= outer.end
    }
}

impl<'a> Visit<'a> for Finder<'a> {
    fn visit_statement(&mut self, statement: &'a Statement) {
        if self.is_within(statement.span) {
            visit::walk_statement(self, statement);
        }
    }

    fn visit_expression(&mut self, expression: &'a Expression) {
        if expression.span == self.span {
            self.found = Some(expression);
        } else if self.is_within(expression.span) {
            visit::walk_expression(self, expression);
        }
    }
}

fn render(expression: &Expression, text: &str) -> String {
    let list = |items: &mut dyn Iterator<Item = &Expression>, separator| {
        items.map(|item| render(item, text)).collect::<Vec<_>>().join(separator)
    };
    let written = &text[expression.span.start as usize..expression.span.end as usize];
    match &expression.kind {
        E::Identifier(name) => name.to_string(),
        E::Null | E::Boolean(_) | E::This | E::RegExp(_) | E::BigInt { .. } => written.to_owned(),
        E::Number(number) => crate::runtime::number_to_string(*number),
        E::String(units) => format!("\"{}\"", String::from_utf16_lossy(units)),
        E::Template(template) if template.expressions.is_empty() => {
            format!("\"{}\"", String::from_utf16_lossy(template.strings[0].cooked.as_deref().unwrap_or_default()))
        }
        E::Member(member) => {
            let (object, dot) = (render(&member.object, text), if member.optional { "?." } else { "." });
            match &member.property {
                MemberProperty::Named(name) | MemberProperty::Private(name) => format!("{object}{dot}{}", name.name),
                MemberProperty::Computed { key: Expression { kind: E::String(name), .. }, .. } => {
                    format!("{object}{dot}{}", String::from_utf16_lossy(name))
                }
                MemberProperty::Computed { key, .. } => {
                    format!("{object}{}[{}]", if member.optional { dot } else { "" }, render(key, text))
                }
            }
        }
        E::Call(call) => format!("{}(...)", render(&call.callee, text)),
        E::TaggedTemplate { tag, .. } => format!("{}(...)", render(tag, text)),
        E::OptionalChain(chain) => render(chain, text),
        E::Array(elements) => format!("[{}]", list(&mut elements.iter().flatten().map(|element| &element.value), ",")),
        E::Object(properties) => format!("{{{}}}", "(intermediate value)".repeat(properties.len())),
        E::Sequence(operands) => format!("({})", list(&mut operands.iter(), " , ")),
        E::Binary { .. } | E::Logical { .. } | E::Unary { .. } => format!("({written})"),
        _ => "(intermediate value)".to_owned(),
    }
}
