//! Throwing and catching, with V8's wording for the refusals that objects make.

use std::cell::Cell;
use std::fmt::Display;

use super::{Builtin, Halt, Vm};
use crate::builtins::error;
use crate::heap::{Object, PropertyKey, Value};
use crate::stack::CallSite;
use crate::trace_fields;

/// The stack is unwinding. What for, and with what value, waits in the VM, so that a `Completion` fits a register.
#[derive(Debug)]
pub struct Throw(());

pub type Completion<T> = Result<T, Throw>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unwinding {
    Exception,
    /// A generator's `return()`. It runs `finally` blocks but no `catch`.
    Return,
    /// A `yield` or `await`. It runs neither.
    Suspend,
    Halt(Halt),
}

/// Where the standard's internal methods return `false`, ours say why.
pub type Verdict = Result<(), Refusal>;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Refusal {
    ReadOnly,
    NoSetter,
    OnPrimitive,
    CannotAdd,
    CannotDefine,
    CannotRedefine,
    CannotDelete,
    /// An array's `length` could not shrink past this index.
    CannotDeleteElement(u32),
    NotExtensible,
    CyclicPrototype,
    ImmutablePrototype,
    /// A proxy's trap of this name returned something false.
    Trap(&'static str),
    /// A whole message.
    Other(&'static str),
}

#[derive(Default)]
struct LastThrow(Cell<Option<(Value, CallSite)>>);

trace_fields!(LastThrow: 0);

impl Vm {
    pub fn throw(&mut self, exception: impl Into<Value>) -> Throw {
        self.unwind(Unwinding::Exception, exception.into())
    }

    /// The `throw` statement. An error knows where it came from, but for any other value that must be noted.
    pub(crate) fn throw_from_here(&mut self, exception: Value) -> Throw {
        if !error::is_error(exception) {
            let site = self.activations().last().map(|&activation| (exception, CallSite::from(activation)));
            self.state::<LastThrow>().0.set(site);
        }
        self.throw(exception)
    }

    /// The `throw` statement that a value came from, if it is not an error and was the last such to be thrown.
    pub fn thrower_of(&self, exception: Value) -> Option<CallSite> {
        let (thrown, site) = self.existing_state::<LastThrow>()?.0.get()?;
        thrown.is(exception).then_some(site)
    }

    /// Stops the program. The stack is still whole, so this is the moment to note where it was.
    #[cold]
    pub fn halt(&mut self, reason: Halt) -> Throw {
        let place = error::capture_call_sites(self);
        self.install_state(place);
        self.unwind(Unwinding::Halt(reason), Value::UNDEFINED)
    }

    #[inline]
    pub(crate) fn unwind(&mut self, reason: Unwinding, value: Value) -> Throw {
        (self.unwinding, self.in_flight) = (reason, value);
        Throw(())
    }

    /// The exception, unless the stack is unwinding for something that cannot be caught.
    pub fn catch(&mut self, throw: Throw) -> Completion<Value> {
        if self.unwinding != Unwinding::Exception {
            return Err(throw);
        }
        let exception = std::mem::take(&mut self.in_flight);
        Ok(self.pin(exception))
    }

    /// Runs `body`, and gives its exception as the inner `Err`.
    #[inline]
    pub fn attempt<T>(&mut self, body: impl FnOnce(&mut Vm) -> Completion<T>) -> Completion<Result<T, Value>> {
        match body(self) {
            Ok(result) => Ok(Ok(result)),
            Err(throw) => self.catch(throw).map(Err),
        }
    }

    /// Why the `Throw` in hand could not be caught.
    pub fn halt_reason(&self) -> Option<Halt> {
        if let Unwinding::Halt(reason) = self.unwinding { Some(reason) } else { None }
    }

    #[cold]
    #[inline(never)]
    pub fn throw_error(&mut self, kind: &'static Builtin, message: &dyn Display) -> Throw {
        let error = error::new_error(self, kind, &message.to_string());
        self.throw(error)
    }

    #[cold]
    pub fn type_error(&mut self, message: impl Display) -> Throw {
        self.throw_error(&error::TYPE_ERROR, &message)
    }

    #[cold]
    pub fn range_error(&mut self, message: impl Display) -> Throw {
        self.throw_error(&error::RANGE_ERROR, &message)
    }

    #[cold]
    pub fn reference_error(&mut self, message: impl Display) -> Throw {
        self.throw_error(&error::REFERENCE_ERROR, &message)
    }

    #[cold]
    pub fn syntax_error(&mut self, message: impl Display) -> Throw {
        self.throw_error(&error::SYNTAX_ERROR, &message)
    }

    #[cold]
    pub fn stack_overflow(&mut self) -> Throw {
        // The error copies the whole stack, and a program can catch it and overflow again at once.
        if let Err(halt) = self.charge(self.activations().len()) {
            return halt;
        }
        let error = error::new_overflow_error(self);
        self.throw(error)
    }

    /// A `TypeError` that starts with a value: `vm.complain(x, "is not a constructor")`.
    #[cold]
    pub fn complain(&mut self, value: impl Into<Value>, complaint: &str) -> Throw {
        let subject = self.describe(value.into());
        self.type_error(format_args!("{subject} {complaint}"))
    }

    #[cold]
    pub(super) fn not_a_function(&mut self, value: Value) -> Throw {
        let subject = self.describe_with_type(value);
        self.type_error(format_args!("{subject} is not a function"))
    }

    /// For a method that was looked up on `holder`, and turned out to be `found`.
    #[cold]
    pub fn property_is_not_callable(&mut self, found: Value, name: &str, holder: Object) -> Throw {
        let (found, holder) = (self.describe(found), self.describe(holder.into()));
        self.type_error(format_args!("'{found}' returned for property '{name}' of object '{holder}' is not a function"))
    }

    /// Throws if an object refused something, on the property `key` if there was one.
    #[inline]
    pub fn insist(&mut self, verdict: Verdict, target: impl Into<Value>, key: Option<PropertyKey>) -> Completion<()> {
        verdict.map_err(|refusal| self.throw_refusal(refusal, target.into(), key))
    }

    #[cold]
    fn throw_refusal(&mut self, refusal: Refusal, target: Value, key: Option<PropertyKey>) -> Throw {
        let (subject, kind) = (self.describe(target), target.type_name());
        let name = key.map(|key| key.to_string()).unwrap_or_default();
        self.type_error(match refusal {
            Refusal::ReadOnly => format!("Cannot assign to read only property '{name}' of {kind} '{subject}'"),
            Refusal::NoSetter => format!("Cannot set property {name} of {subject} which has only a getter"),
            Refusal::OnPrimitive => format!("Cannot create property '{name}' on {kind} '{subject}'"),
            Refusal::CannotAdd => format!("Cannot add property {name}, object is not extensible"),
            Refusal::CannotDefine => format!("Cannot define property {name}, object is not extensible"),
            Refusal::CannotRedefine => format!("Cannot redefine property: {name}"),
            Refusal::CannotDelete => format!("Cannot delete property '{name}' of {subject}"),
            Refusal::CannotDeleteElement(index) => format!("Cannot delete property '{index}' of {subject}"),
            Refusal::NotExtensible => format!("{subject} is not extensible"),
            Refusal::CyclicPrototype => "Cyclic __proto__ value".to_owned(),
            Refusal::ImmutablePrototype => {
                "Immutable prototype object 'Object.prototype' cannot have their prototype set".to_owned()
            }
            Refusal::Trap(trap) if key.is_some() => {
                format!("'{trap}' on proxy: trap returned falsish for property '{name}'")
            }
            Refusal::Trap(trap) => format!("'{trap}' on proxy: trap returned falsish"),
            Refusal::Other(message) => message.to_owned(),
        })
    }
}
