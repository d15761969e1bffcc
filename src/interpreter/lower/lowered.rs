//! A lowered expression or statement, in a form that its parent can still inline.

use std::ops::Range;

use super::Lowering;
use crate::heap::{Value, Variable};
use crate::interpreter::nodes::*;
use crate::runtime::{Completion, Vm};

pub struct Lowered {
    pub form: Form,
    pub effects: Effects,
}

/// The kinds of node that some parent inlines, and then all the rest.
pub enum Form {
    Local(Local),
    Constant(Constant),
    Captured(Captured),
    /// A variable whose cell is known now.
    Fixed(ReadCell<Variable>),
    /// A variable whose cell the closure has captured.
    Shared(ReadCell<Captured>),
    /// `local.name`
    Field(GetProperty<Local>),
    /// `local++` and its kin.
    Update(UpdateLocal),
    /// `local = value`
    Assignment(WriteLocal<Node>),
    Node(Node),
}

/// What a parent must know about a child.
#[derive(Clone, Default)]
pub struct Effects {
    /// The slots that it may write, modulo 64.
    written: u64,
    /// The suspension points inside it.
    pub points: Range<u32>,
    /// How many operands may be saved inside it at once.
    pub saved_count: u32,
}

impl Effects {
    pub fn sum<'l>(parts: impl IntoIterator<Item = &'l Lowered>) -> Effects {
        parts.into_iter().fold(Effects::default(), |sum, part| sum.and(&part.effects))
    }

    pub fn writing(self, slot: u32) -> Effects {
        Effects { written: self.written | 1 << (slot % 64), ..self }
    }

    pub fn may_write(&self, slot: u32) -> bool {
        self.written & 1 << (slot % 64) != 0
    }

    pub fn suspends(&self) -> bool {
        !self.points.is_empty()
    }

    pub fn and(self, other: &Effects) -> Effects {
        let points = match (self.suspends(), other.suspends()) {
            (true, true) => self.points.start.min(other.points.start)..self.points.end.max(other.points.end),
            (true, false) => self.points,
            (false, _) => other.points.clone(),
        };
        Effects { written: self.written | other.written, points, saved_count: self.saved_count.max(other.saved_count) }
    }
}

/// Binds `$name` to the node inside a `Lowered`: as its own type if its form is listed, and as a `Node` otherwise.
/// The body is compiled once for each. So `fuse!(value in [Local] => Node::new(Not(value)))` makes a `Not<Local>` or a
/// `Not<Node>`.
macro_rules! fuse {
    ($name:ident in [$($form:ident),*] => $body:expr) => {
        match $name.form {
            $($crate::interpreter::lower::lowered::Form::$form($name) => $body,)*
            form => {
                let $name = form.into_node();
                $body
            }
        }
    };
}

pub(super) use fuse;

/// The same for a `Vec`, which becomes an array if it has one of the listed lengths.
macro_rules! unroll {
    ($name:ident in [] => $body:expr) => {{
        let $name = $name.into_boxed_slice();
        $body
    }};
    ($name:ident in [$length:literal $(, $rest:literal)*] => $body:expr) => {
        match <[_; $length]>::try_from($name) {
            Ok($name) => $body,
            Err($name) => unroll!($name in [$($rest),*] => $body),
        }
    };
}

pub(super) use unroll;

impl Form {
    pub fn into_node(self) -> Node {
        match self {
            Form::Local(node) => Node::new(node),
            Form::Constant(node) => Node::new(node),
            Form::Captured(node) => Node::new(node),
            Form::Fixed(node) => Node::new(node),
            Form::Field(node) => Node::new(node),
            Form::Update(node) => Node::new(node),
            Form::Shared(node) => Node::new(node),
            Form::Assignment(node) => Node::new(node),
            Form::Node(node) => node,
        }
    }
}

impl From<Form> for Lowered {
    fn from(form: Form) -> Lowered {
        Lowered { form, effects: Effects::default() }
    }
}

impl Lowered {
    pub fn new(node: Node, effects: Effects) -> Lowered {
        Lowered { form: Form::Node(node), effects }
    }

    /// A node with no children.
    pub fn leaf(node: impl Evaluate) -> Lowered {
        Form::Node(Node::new(node)).into()
    }

    pub fn local(slot: u32) -> Lowered {
        Form::Local(Local(slot)).into()
    }

    /// A cell must have gone through `Lowering::keep`.
    pub fn constant(value: impl Into<Value>) -> Lowered {
        Form::Constant(Constant(value.into())).into()
    }

    pub fn undefined() -> Lowered {
        Lowered::constant(Value::UNDEFINED)
    }

    pub fn as_constant(&self) -> Option<Value> {
        if let Form::Constant(constant) = self.form { Some(constant.0) } else { None }
    }

    /// Another of the same, if evaluating it is free of effects.
    pub fn copy(&self) -> Option<Lowered> {
        match self.form {
            Form::Local(local) => Some(Form::Local(local).into()),
            Form::Constant(constant) => Some(Form::Constant(constant).into()),
            Form::Captured(captured) => Some(Form::Captured(captured).into()),
            _ => None,
        }
    }

    /// Puts it under a parent that has no other child and no effects of its own.
    pub fn wrap<P: Evaluate>(self, parent: impl FnOnce(Node) -> P) -> Lowered {
        Lowered::new(Node::new(parent(self.form.into_node())), self.effects)
    }

    /// Gives its value to `operation`.
    pub fn unary(self, position: u32, operation: impl Fn(&mut Vm, Value) -> Completion<Value> + 'static) -> Lowered {
        let operand = self;
        Lowered::new(fuse!(operand in [Local] => Node::new(Unary { operand, position, operation })), operand.effects)
    }

    pub fn into_node(self) -> Node {
        self.form.into_node()
    }

    pub fn into_input(self) -> Input {
        match self.form {
            Form::Local(local) => Input::Local(local),
            Form::Constant(constant) => Input::Constant(constant),
            form => Input::Node(form.into_node()),
        }
    }
}

impl Lowering<'_> {
    /// Readies the children of one node, given in the order of evaluation, and sums up their effects.
    ///
    /// A child that comes before a suspension is made to save its result. A local variable that a later child may
    /// assign stops being a `Local`, since its slot would no longer keep its old value alive.
    pub fn siblings<'l>(
        &mut self,
        children: impl IntoIterator<Item = &'l mut Lowered, IntoIter: DoubleEndedIterator>,
    ) -> Effects {
        let (mut later, mut to_save) = (Effects::default(), Vec::new());
        for child in children.into_iter().rev() {
            // Evaluating a steady child again, at any later moment, gives the same value and does nothing else.
            let is_steady = match child.form {
                Form::Local(local) => !later.may_write(local.0),
                _ => child.copy().is_some(),
            };
            if !is_steady && matches!(child.form, Form::Local(_)) {
                child.form = Form::Node(take(child).into_node());
            }
            let must_save = !is_steady && later.suspends();
            later = later.and(&child.effects);
            to_save.extend(must_save.then_some(child));
        }
        for child in to_save {
            let (points, index) = (child.effects.points.clone(), later.saved_count);
            *child = Lowered::leaf(Saved {
                operand: take(child).into_node(),
                points,
                coroutine_slot: self.coroutine_slot,
                index,
            });
            later.saved_count += 1;
        }
        later
    }
}

fn take(child: &mut Lowered) -> Lowered {
    std::mem::replace(child, Lowered::undefined())
}
