//! Lowers calls, `new`, `super(...)`, tagged templates and direct `eval`.

use loopscope_grammar::ast::{Argument, Call, Expression, ExpressionKind as E, Member, MemberProperty, Span, Template};

use super::Lowering;
use super::functions::Naming;
use super::lowered::{Lowered, fuse, unroll};
use super::places::{PlaceKind, Usage};
use crate::heap::{PropertyKey, Value};
use crate::interpreter::EVAL;
use crate::interpreter::nodes::*;
use crate::interpreter::scopes::{CONSTRUCTOR, NEW_TARGET, THIS, is_direct_eval};
use crate::interpreter::subject::Origin;
use crate::stack::Frame;

enum Callee {
    /// A function and its `this`.
    Function(Lowered, Lowered),
    /// An object and the name of its method.
    Method(Lowered, PropertyKey),
}

impl<'a> Lowering<'a> {
    pub fn call(&mut self, call: &'a Call) -> Lowered {
        if let E::Super = call.callee.kind {
            return self.super_call(call.callee.span, |this, parent, new_target| {
                this.construct_with(parent, Some(new_target), call, call.callee.span.start)
            });
        }
        if has_spread(call) || is_direct_eval(call) {
            return self.call_with_array(call);
        }
        let callee = if call.optional {
            let (function, this) = self.guarded_function_and_this(call);
            Callee::Function(function, this)
        } else {
            self.callee(&call.callee)
        };
        let lower = |this: &mut Self, argument: &'a Argument| this.expression(&argument.value);
        self.call_with(callee, &call.arguments, lower, call_position(call), call.callee.span)
    }

    /// A call whose arguments cannot go straight into a window: it has a spread, or may be a direct `eval`.
    fn call_with_array(&mut self, call: &'a Call) -> Lowered {
        let (function, this) = self.guarded_function_and_this(call);
        let operands = [function, this, self.argument_array(&call.arguments)];
        let (unit, scope, is_strict, span) = (self.unit, self.scope, self.is_strict, call.callee.span);
        let visible_to_eval: Option<Vec<_>> = is_direct_eval(call)
            .then(|| self.scopes.visible_bindings(scope).into_iter().map(|id| self.home(id)).collect());
        self.apply(call_position(call), operands, move |vm, frame, [function, this, arguments]| {
            let list = arguments.known_object();
            let arguments = list.element_values();
            if let Some(homes) = &visible_to_eval
                && function.is_native(&EVAL)
            {
                let first = arguments.first().copied().unwrap_or_default();
                let Some(text) = first.as_string() else { return Ok(first) };
                vm.evaluate_directly(text, &unit, scope, is_strict, homes.iter().map(|home| home.variable(frame)))
            } else if function.is_callable() {
                vm.call(function, this, arguments)
            } else {
                Err(vm.complain_about(frame, span, "is not a function"))
            }
        })
    }

    fn argument_array(&mut self, arguments: &'a [Argument]) -> Lowered {
        let spreads_last = arguments.iter().position(|argument| argument.spread) == arguments.len().checked_sub(1);
        let origin = if spreads_last { Origin::LastArgument } else { |_| Origin::Unnamed };
        self.releasing(|this| this.array(&arguments.iter().map(Some).collect::<Vec<_>>(), origin))
    }

    fn callee(&mut self, callee: &'a Expression) -> Callee {
        let is_named = |member: &Member| {
            !matches!(member.object.kind, E::Super) && matches!(member.property, MemberProperty::Named(_))
        };
        if matches!(&callee.kind, E::Member(member) if is_named(member)) {
            let mut place = self.place(callee, Usage::Once);
            if let (PlaceKind::Property(key), Some(object)) = (place.kind, place.take_operands().pop()) {
                return Callee::Method(object, key);
            }
        }
        let (function, this) = self.function_and_this(callee);
        Callee::Function(function, this)
    }

    fn guarded_function_and_this(&mut self, call: &'a Call) -> (Lowered, Lowered) {
        let (function, this) = self.function_and_this(&call.callee);
        (if call.optional { self.guard(function) } else { function }, this)
    }

    fn function_and_this(&mut self, callee: &'a Expression) -> (Lowered, Lowered) {
        match &callee.kind {
            E::Identifier(_) | E::Member(_) => {
                let mut place = self.place(callee, Usage::Twice);
                (self.load(&mut place), place.receiver().unwrap_or_else(Lowered::undefined))
            }
            E::OptionalChain(chain) => {
                let mut receiver = Lowered::undefined();
                let function = self.optional_chain(Value::UNDEFINED, |this| {
                    let function;
                    (function, receiver) = this.function_and_this(chain);
                    function
                });
                (function, receiver)
            }
            _ => (self.link(callee, Naming::Anonymous), Lowered::undefined()),
        }
    }

    /// Lowers the arguments so that each lands in its slot of a new window.
    fn window<T>(
        &mut self,
        arguments: impl IntoIterator<Item = T>,
        lower: impl FnMut(&mut Self, T) -> Lowered,
    ) -> (u32, Vec<Lowered>) {
        self.releasing(|this| (this.temporaries(Frame::FIRST_ARGUMENT), this.consecutive(arguments, lower).1))
    }

    fn call_with<T>(
        &mut self,
        callee: Callee,
        arguments: impl IntoIterator<Item = T>,
        lower: impl FnMut(&mut Self, T) -> Lowered,
        position: u32,
        span: Span,
    ) -> Lowered {
        // A method that is fetched before a suspension must be saved, and so needs a slot for its object.
        let object_slot = self.temporaries(u32::from(self.coroutine_slot != 0));
        let (window, arguments) = self.window(arguments, lower);
        let callee = match callee {
            Callee::Method(object, key) if arguments.iter().any(|argument| argument.effects.suspends()) => {
                let object = self.write_local(object_slot, object);
                Callee::Function(self.get_property(object, key, position), Lowered::local(object_slot))
            }
            callee => callee,
        };
        self.call_node(callee, arguments, CallPlace { window, position, callee: span })
    }

    fn call_node(&mut self, callee: Callee, mut arguments: Vec<Lowered>, place: CallPlace) -> Lowered {
        match callee {
            Callee::Method(object, key) => {
                let mut object = self.touching_property(object, key);
                let effects = self.siblings([&mut object].into_iter().chain(&mut arguments));
                let (arguments, cache) = (into_inputs(arguments), MethodCache::new(key));
                let node = fuse!(object in [Local, Field, Constant] => unroll!(arguments in [0, 1, 2] => {
                    Node::new(CallMethod { object, cache, site: Site { arguments, place } })
                }));
                Lowered::new(node, effects)
            }
            Callee::Function(mut callee, mut this) => {
                let effects = self.siblings([&mut callee, &mut this].into_iter().chain(&mut arguments));
                let arguments = into_inputs(arguments);
                let node = match this.as_constant() {
                    Some(this) => fuse!(callee in [Local, Constant, Captured, Fixed, Shared] => {
                        unroll!(arguments in [0, 1, 2, 3] => {
                            Node::new(CallFunction { callee, this: Constant(this), site: Site { arguments, place } })
                        })
                    }),
                    None => fuse!(this in [Local] => {
                        Node::new(CallFunction { callee: callee.into_node(), this, site: Site { arguments, place } })
                    }),
                };
                Lowered::new(node, effects)
            }
        }
    }

    /// Calls a function of our own making.
    pub fn call_hidden(&mut self, function: Lowered, this: Lowered, position: u32) -> Lowered {
        self.call_with(Callee::Function(function, this), [], |_, none: Lowered| none, position, Span::default())
    }

    pub fn tagged_template(&mut self, tag: &'a Expression, template: &'a Template) -> Lowered {
        let (callee, strings) = (self.callee(tag), self.template_object(template));
        let arguments = [None].into_iter().chain(template.expressions.iter().map(Some));
        let lower = |this: &mut Self, argument: Option<_>| {
            argument.map_or(Lowered::constant(strings), |argument| this.expression(argument))
        };
        self.call_with(callee, arguments, lower, tag.span.end, tag.span)
    }

    pub fn construct(&mut self, call: &'a Call, position: u32) -> Lowered {
        let constructor = self.expression(&call.callee);
        self.construct_with(constructor, None, call, position)
    }

    fn construct_with(
        &mut self,
        mut callee: Lowered,
        new_target: Option<Lowered>,
        call: &'a Call,
        position: u32,
    ) -> Lowered {
        let span = call.callee.span;
        if has_spread(call) {
            let operands =
                [callee, new_target.unwrap_or_else(Lowered::undefined), self.argument_array(&call.arguments)];
            return self.apply(position, operands, move |vm, frame, [callee, new_target, arguments]| {
                let constructor =
                    callee.as_constructor().ok_or_else(|| vm.complain_about(frame, span, "is not a constructor"))?;
                let new_target = new_target.as_object().unwrap_or(constructor);
                vm.construct_as(constructor, arguments.known_object().element_values(), new_target).map(Value::from)
            });
        }
        let (window, mut arguments) = self.releasing(|this| {
            // For `new.target`.
            this.temporary();
            this.window(&call.arguments, |this, argument| this.expression(&argument.value))
        });
        let effects = self.siblings([&mut callee].into_iter().chain(&mut arguments));
        let (new_target, arguments) = (new_target.map(Lowered::into_input), into_inputs(arguments));
        let place = CallPlace { window, position, callee: span };
        let node = fuse!(callee in [Constant] => unroll!(arguments in [1, 2] => {
            Node::new(Construct { callee, new_target, site: Site { arguments, place } })
        }));
        Lowered::new(node, effects)
    }

    /// `construct` gets the parent class and `new.target`. What it makes becomes `this`, and gets the class's fields.
    pub fn super_call(
        &mut self,
        span: Span,
        construct: impl FnOnce(&mut Self, Lowered, Lowered) -> Lowered,
    ) -> Lowered {
        let method_scope = self.scopes.receiver(self.scope).map_or(self.scope, |(scope, _)| scope);
        let class = self.hidden(method_scope, CONSTRUCTOR);
        let new_target = self.hidden(self.scope, NEW_TARGET);
        let slot = self.temporary();
        let parent = self.prototype_of(class);
        let instance = construct(self, parent, new_target);
        let mut steps = vec![self.write_local(slot, instance)];
        if let Some(this) = self.scopes.lookup(self.scope, THIS).binding {
            let earlier = self.peek_binding(this);
            let is_repeated = self.test(earlier, false, Value::is_hole);
            let fail = self.fail(span.start, |vm| vm.reference_error("Super constructor may only be called once"));
            steps.extend([self.when(is_repeated, fail), self.initialize_binding(this, Lowered::local(slot))]);
        }
        steps.extend([self.initialize_fields(Lowered::local(slot)), Lowered::local(slot)]);
        self.sequence(steps)
    }
}

fn into_inputs(arguments: Vec<Lowered>) -> Vec<Input> {
    arguments.into_iter().map(Lowered::into_input).collect()
}

fn has_spread(call: &Call) -> bool {
    call.arguments.iter().any(|argument| argument.spread)
}

/// Where V8's stack traces point: at the name that is called, or else at the bracket.
fn call_position(call: &Call) -> u32 {
    match &call.callee.kind {
        E::Identifier(_) => call.callee.span.start,
        E::Member(member) => match &member.property {
            MemberProperty::Named(name) => name.span.start,
            MemberProperty::Private(_) | MemberProperty::Computed { .. } => call.parenthesis,
        },
        _ => call.parenthesis,
    }
}
