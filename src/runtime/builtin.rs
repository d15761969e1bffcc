//! Built-ins as static tables, from which the realm makes the objects on first use.
//!
//! ```text
//! pub static MAP: Builtin = Builtin::class("Map", 0, construct)
//!     .statics(&[method("groupBy", 2, group_by)])
//!     .prototype(&[method("get", 1, get), getter("size", size), tag("Map")]);
//! ```
//!
//! A name such as `"@@iterator"` stands for that well-known symbol.

use super::{Call, Completion, Vm};
use crate::heap::{Attributes, Object, Value};

pub type NativeFunction = fn(&mut Vm, Call) -> Completion<Value>;

/// Advances an iterator, given as `this`, without making a result object. `None` means done.
pub type Step = fn(&mut Vm, Value) -> Completion<Option<Value>>;

pub(super) type Maker = fn(&mut Vm) -> Completion<Value>;

/// A function written in Rust.
pub struct Native {
    pub name: &'static str,
    pub length: u8,
    pub kind: NativeKind,
    pub function: NativeFunction,
    /// On an iterator's `next`: the shortcut that `for...of` and the built-ins take.
    pub step: Option<Step>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NativeKind {
    Plain,
    Getter,
    Setter,
    Constructor,
}

impl Native {
    pub const fn new(name: &'static str, length: u8, function: NativeFunction) -> Native {
        Native { name, length, kind: NativeKind::Plain, function, step: None }
    }

    /// The `next` method of an iterator that `step` advances.
    pub const fn next(step: Step) -> Native {
        Native::new("next", 0, super::iteration::next_by_step).with_step(step)
    }

    pub const fn with_step(self, step: Step) -> Native {
        Native { step: Some(step), ..self }
    }

    pub const fn with_kind(self, kind: NativeKind) -> Native {
        Native { kind, ..self }
    }
}

/// One property of a built-in object.
pub struct Member {
    pub name: &'static str,
    pub(super) attributes: Attributes,
    pub(super) contents: Contents,
}

pub(super) enum Contents {
    Method(Native),
    Shared(&'static Native),
    Accessor(Native, Option<Native>),
    Number(f64),
    Text(&'static str),
    Builtin(&'static Builtin),
    Lazy(Maker),
}

impl Member {
    pub const fn with_attributes(self, attributes: Attributes) -> Member {
        Member { attributes, ..self }
    }

    /// As the members of web interfaces and of Node's modules are.
    pub const fn enumerable(self) -> Member {
        Member { attributes: self.attributes.union(Attributes::ENUMERABLE), ..self }
    }

    pub const fn text(name: &'static str, text: &'static str) -> Member {
        Member { name, attributes: Attributes::HIDDEN, contents: Contents::Text(text) }
    }
}

pub const fn method(name: &'static str, length: u8, function: NativeFunction) -> Member {
    Member { name, attributes: Attributes::HIDDEN, contents: Contents::Method(Native::new(name, length, function)) }
}

/// A method whose identity matters: it goes by two names, or a fast path checks for it with [`Value::is_native`].
pub const fn shared(name: &'static str, native: &'static Native) -> Member {
    Member { name, attributes: Attributes::HIDDEN, contents: Contents::Shared(native) }
}

pub const fn getter(name: &'static str, get: NativeFunction) -> Member {
    let get = Native::new(name, 0, get).with_kind(NativeKind::Getter);
    Member { name, attributes: Attributes::CONFIGURABLE, contents: Contents::Accessor(get, None) }
}

pub const fn accessor(name: &'static str, get: NativeFunction, set: NativeFunction) -> Member {
    let get = Native::new(name, 0, get).with_kind(NativeKind::Getter);
    let set = Native::new(name, 1, set).with_kind(NativeKind::Setter);
    Member { name, attributes: Attributes::CONFIGURABLE, contents: Contents::Accessor(get, Some(set)) }
}

pub const fn constant(name: &'static str, number: f64) -> Member {
    Member { name, attributes: Attributes::empty(), contents: Contents::Number(number) }
}

/// `Symbol.toStringTag`
pub const fn tag(text: &'static str) -> Member {
    Member::text("@@toStringTag", text).with_attributes(Attributes::CONFIGURABLE)
}

/// A constructor or namespace, as on the global object. It is made when it is first read.
pub const fn builtin(name: &'static str, builtin: &'static Builtin) -> Member {
    Member { name, attributes: Attributes::HIDDEN, contents: Contents::Builtin(builtin) }
}

/// A data property whose value is made when it is first read.
pub const fn lazy(name: &'static str, make: Maker) -> Member {
    Member { name, attributes: Attributes::HIDDEN, contents: Contents::Lazy(make) }
}

/// A constructor with its prototype, or a lone object such as `Math`. It must be a `static`: its address is its identity.
pub struct Builtin {
    pub name: &'static str,
    pub(super) constructor: Option<Native>,
    pub(super) parent: Option<&'static Builtin>,
    pub(super) statics: &'static [Member],
    pub(super) prototype: &'static [Member],
    pub(super) make_prototype: Option<fn(&mut Vm, Object) -> Object>,
    pub(super) finish: Option<fn(&mut Vm)>,
}

impl Builtin {
    pub const fn class(name: &'static str, length: u8, construct: NativeFunction) -> Builtin {
        let constructor = Some(Native::new(name, length, construct).with_kind(NativeKind::Constructor));
        Builtin { constructor, ..Builtin::object(name, &[]) }
    }

    /// A namespace, or a prototype that has no constructor.
    pub const fn object(name: &'static str, members: &'static [Member]) -> Builtin {
        Builtin {
            name,
            constructor: None,
            parent: None,
            statics: &[],
            prototype: members,
            make_prototype: None,
            finish: None,
        }
    }

    /// As `class extends` does: both the prototype and the constructor inherit.
    pub const fn extends(self, parent: &'static Builtin) -> Builtin {
        Builtin { parent: Some(parent), ..self }
    }

    pub const fn statics(self, statics: &'static [Member]) -> Builtin {
        Builtin { statics, ..self }
    }

    pub const fn prototype(self, prototype: &'static [Member]) -> Builtin {
        Builtin { prototype, ..self }
    }

    /// For a prototype that is not an ordinary object. `make` gets the object that it should inherit from.
    pub const fn prototype_made_by(self, make: fn(&mut Vm, Object) -> Object) -> Builtin {
        Builtin { make_prototype: Some(make), ..self }
    }

    /// Runs once the objects exist, for what a table cannot say.
    pub const fn finished_by(self, finish: fn(&mut Vm)) -> Builtin {
        Builtin { finish: Some(finish), ..self }
    }
}
