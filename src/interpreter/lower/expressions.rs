//! The one dispatch over kinds of expression.

use loopscope_grammar::ast::{Expression, ExpressionKind as E};

use super::Lowering;
use super::functions::Naming;
use super::lowered::Lowered;
use super::places::Usage;
use crate::heap::Value;
use crate::interpreter::scopes::{NEW_TARGET, THIS};
use crate::interpreter::subject::Origin;

impl<'a> Lowering<'a> {
    pub fn expression(&mut self, expression: &'a Expression) -> Lowered {
        self.named_expression(expression, Naming::Anonymous)
    }

    /// An expression that gives a name to the function or class that it may be.
    pub fn named_expression(&mut self, expression: &'a Expression, naming: Naming) -> Lowered {
        self.releasing(|this| this.link(expression, naming))
    }

    /// An expression whose value nobody needs.
    pub fn append_effects(&mut self, expression: &'a Expression, steps: &mut Vec<Lowered>) {
        match &expression.kind {
            E::Sequence(operands) => operands.iter().for_each(|operand| self.append_effects(operand, steps)),
            E::Update { operator, target, .. } => {
                steps.push(self.releasing(|this| this.update(*operator, true, target)))
            }
            _ => steps.push(self.expression(expression)),
        }
    }

    /// Like `named_expression`, but its temporaries stay taken, as the later links of an optional chain need.
    pub fn link(&mut self, expression: &'a Expression, naming: Naming) -> Lowered {
        let start = expression.span.start;
        let lowered = match &expression.kind {
            E::Null => Lowered::constant(Value::NULL),
            E::Boolean(boolean) => Lowered::constant(*boolean),
            E::Number(number) => Lowered::constant(*number),
            E::String(units) => Lowered::constant(self.string(units)),
            E::BigInt { digits, radix } => {
                let number = num_bigint::BigInt::parse_bytes(digits.as_bytes(), *radix).unwrap_or_default();
                Lowered::constant(self.keep(self.vm.heap.alloc(number)))
            }
            E::RegExp(literal) => self.regexp(literal, start),
            E::Template(template) => self.template(template),
            E::TaggedTemplate { tag, template } => self.tagged_template(tag, template),
            E::Array(elements) => {
                self.array(&elements.iter().map(Option::as_ref).collect::<Vec<_>>(), Origin::Expression)
            }
            E::Object(properties) => self.object(properties, start),
            E::Function(function) => self.function_literal(function, naming),
            E::Class(class) => self.class(class, naming),
            E::Identifier(_) | E::Member(_) => {
                let mut place = self.place(expression, Usage::Once);
                self.load(&mut place)
            }
            E::This | E::Super => self.this(start),
            E::NewTarget => self.hidden(self.scope, NEW_TARGET),
            E::ImportMeta => {
                let unit = self.unit;
                self.apply(start, [], move |vm, _, []| crate::modules::import_meta(vm, unit))
            }
            E::ImportCall { specifier, options } => {
                let (unit, specifier) = (self.unit, self.expression(specifier));
                let options = options.as_ref().map_or_else(Lowered::undefined, |options| self.expression(options));
                self.apply(start, [specifier, options], move |vm, _, [specifier, options]| {
                    crate::modules::import_dynamically(vm, unit, specifier, options)
                })
            }
            E::Call(call) => self.call(call),
            E::New(call) => self.construct(call, start),
            E::OptionalChain(chain) => {
                self.optional_chain(Value::UNDEFINED, |this| this.link(chain, Naming::Anonymous))
            }
            E::Unary { operator, operand } => self.unary(*operator, operand, start),
            E::Update { operator, prefix, target } => self.update(*operator, *prefix, target),
            E::Binary { first, rest } => self.binary_chain(first, rest),
            E::Logical { operator, operands } => self.logical_chain(*operator, operands),
            E::PrivateIn { name, object } => self.private_in(name, object),
            E::Conditional(conditional) => {
                let [test, consequent, alternate] =
                    [&conditional.test, &conditional.consequent, &conditional.alternate]
                        .map(|part| self.expression(part));
                self.conditional(test, consequent, alternate)
            }
            E::Assignment(assignment) => self.assignment(assignment, expression.span),
            E::Sequence(operands) => {
                let steps: Vec<_> = operands.iter().map(|operand| self.expression(operand)).collect();
                self.sequence(steps)
            }
            E::Yield { argument: Some(argument), delegate: true } => self.delegate(argument, start),
            E::Yield { argument, .. } => self.yield_value(argument.as_deref(), start),
            E::Await(argument) => {
                let value = self.expression(argument);
                self.await_value(value, start)
            }
        };
        self.probe_expression(expression, lowered)
    }

    pub fn this(&mut self, position: u32) -> Lowered {
        match self.scopes.lookup(self.scope, THIS).binding {
            Some(binding) => self.read_binding(binding, position),
            None if self.scopes.lacks_global_this => Lowered::undefined(),
            None => Lowered::constant(self.vm.global()),
        }
    }

    /// Lowers a chain, which yields `skipped` if any `?.` in it finds nothing.
    ///
    /// `a?.b.c?.d` becomes `(t = a) == null ? skipped : (u = t.b.c) == null ? skipped : u.d`.
    pub fn optional_chain(&mut self, skipped: Value, chain: impl FnOnce(&mut Self) -> Lowered) -> Lowered {
        let first_guard = self.chain_guards.len();
        let rest = chain(self);
        let arms = self.chain_guards.drain(first_guard..).map(|guard| (guard, Lowered::constant(skipped))).collect();
        self.choice(arms, rest)
    }

    /// What follows a `?.` starts from the value that its guard has tested.
    pub fn guard(&mut self, value: Lowered) -> Lowered {
        let slot = self.temporary();
        let stored = self.write_local(slot, value);
        let guard = self.test(stored, true, Value::is_nullish);
        self.chain_guards.push(guard);
        Lowered::local(slot)
    }
}
