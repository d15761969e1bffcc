//! The nodes of a document. Each is a JavaScript object, so the collector frees what the page has let go of.
//!
//! Nothing here checks that a change makes sense or tells anyone of it: `library/mutation.js` does both.

use std::cell::{Cell, RefCell};
use std::iter::successors;

use html5ever::{QualName, ns};

use crate::heap::{Instance, JsString, ObjectData, Trace, Tracer, Value};
use crate::trace_fields;

pub type NodeRef = Instance<Node>;
type Link = Cell<Option<NodeRef>>;

pub struct Node {
    pub kind: Kind,
    parent: Link,
    first_child: Link,
    last_child: Link,
    previous: Link,
    next: Link,
    /// Counts the changes to its list of children.
    pub(super) version: Cell<u32>,
    /// An object for whatever else the library keeps about the node, made on first use.
    pub(super) state: Cell<Value>,
}

pub enum Kind {
    Document,
    Fragment,
    Doctype(String),
    Text(Cell<JsString>),
    Comment(Cell<JsString>),
    Element(Element),
}

pub struct Element {
    pub name: QualName,
    /// By qualified name, in the order in which they were set.
    pub attributes: RefCell<Vec<(String, String)>>,
    /// A template's fragment.
    pub content: Option<NodeRef>,
    /// What a field holds, once that no longer follows its markup.
    pub value: Cell<Option<JsString>>,
    /// Likewise for whether a box is checked or an option is selected.
    pub checked: Cell<Option<bool>>,
    /// A script runs once at most.
    pub has_started: Cell<bool>,
}

trace_fields!(Node: kind, parent, first_child, last_child, previous, next, state);
trace_fields!(Element: attributes, content, value);

impl Trace for Kind {
    fn trace(&self, tracer: &mut Tracer) {
        match self {
            Kind::Text(data) | Kind::Comment(data) => data.trace(tracer),
            Kind::Element(element) => element.trace(tracer),
            Kind::Document | Kind::Fragment | Kind::Doctype(_) => {}
        }
    }
}

impl ObjectData for Node {
    fn class_name(&self) -> &'static str {
        "Node"
    }
}

impl Node {
    pub(super) fn new(kind: Kind) -> Node {
        let [parent, first_child, last_child, previous, next] = Default::default();
        Node { kind, parent, first_child, last_child, previous, next, version: Cell::new(0), state: Cell::default() }
    }

    pub fn parent(&self) -> Option<NodeRef> {
        self.parent.get()
    }

    pub fn first_child(&self) -> Option<NodeRef> {
        self.first_child.get()
    }

    pub fn last_child(&self) -> Option<NodeRef> {
        self.last_child.get()
    }

    pub fn previous_sibling(&self) -> Option<NodeRef> {
        self.previous.get()
    }

    pub fn next_sibling(&self) -> Option<NodeRef> {
        self.next.get()
    }

    pub fn children(&self) -> impl Iterator<Item = NodeRef> + use<> {
        successors(self.first_child(), |child| child.next_sibling())
    }

    pub fn ancestors(&self) -> impl Iterator<Item = NodeRef> + use<> {
        successors(self.parent(), |ancestor| ancestor.parent())
    }

    pub fn element(&self) -> Option<&Element> {
        if let Kind::Element(element) = &self.kind { Some(element) } else { None }
    }

    /// Whether it is the HTML element of this name.
    pub fn is_tag(&self, name: &str) -> bool {
        self.element().is_some_and(|element| element.is_html() && &*element.name.local == name)
    }

    pub fn data(&self) -> Option<&Cell<JsString>> {
        if let Kind::Text(data) | Kind::Comment(data) = &self.kind { Some(data) } else { None }
    }

    pub fn text(&self) -> Option<&Cell<JsString>> {
        if let Kind::Text(data) = &self.kind { Some(data) } else { None }
    }

    /// Whether it has this attribute, with a value that passes `test`.
    pub fn attribute_is(&self, name: &str, test: impl FnOnce(&str) -> bool) -> bool {
        self.element().and_then(|element| element.with_attribute(name, test)).unwrap_or(false)
    }

    pub fn has_attribute(&self, name: &str) -> bool {
        self.attribute_is(name, |_| true)
    }
}

impl Element {
    pub fn is_html(&self) -> bool {
        self.name.ns == ns!(html)
    }

    pub fn with_attribute<T>(&self, name: &str, read: impl FnOnce(&str) -> T) -> Option<T> {
        self.attributes.borrow().iter().find(|(own, _)| own == name).map(|(_, value)| read(value))
    }

    /// `None` removes it.
    pub(super) fn set_attribute(&self, name: String, value: Option<String>) {
        let mut attributes = self.attributes.borrow_mut();
        match (attributes.iter().position(|(own, _)| *own == name), value) {
            (Some(index), Some(value)) => attributes[index].1 = value,
            (Some(index), None) => drop(attributes.remove(index)),
            (None, value) => attributes.extend(value.map(|value| (name, value))),
        }
    }
}

pub fn qualified(name: &QualName) -> String {
    name.prefix.as_ref().map_or_else(|| name.local.to_string(), |prefix| format!("{prefix}:{}", name.local))
}

pub fn same(one: NodeRef, other: NodeRef) -> bool {
    one.object() == other.object()
}

/// All that is beneath `root`, in the order of the markup. It is a loop, since a tree may be of any depth.
pub fn descendants(root: NodeRef) -> impl Iterator<Item = NodeRef> {
    successors(root.first_child(), move |&node| {
        let way_up = || successors(Some(node), |node| node.parent()).take_while(|&node| !same(node, root));
        node.first_child().or_else(|| way_up().find_map(|node| node.next_sibling()))
    })
}

pub(super) fn detach(node: NodeRef) {
    let Some(parent) = node.parent.take() else { return };
    parent.version.update(|version| version.wrapping_add(1));
    let (previous, next) = (node.previous.take(), node.next.take());
    previous.as_deref().map_or(&parent.first_child, |previous| &previous.next).set(next);
    next.as_deref().map_or(&parent.last_child, |next| &next.previous).set(previous);
}

/// Moves `node` to before `next`, which is another child of `parent`, or else to the end.
pub(super) fn insert(parent: NodeRef, node: NodeRef, next: Option<NodeRef>) {
    detach(node);
    let previous = next.as_deref().map_or(&parent.last_child, |next| &next.previous).replace(Some(node));
    previous.as_deref().map_or(&parent.first_child, |previous| &previous.next).set(Some(node));
    parent.version.update(|version| version.wrapping_add(1));
    node.parent.set(Some(parent));
    node.previous.set(previous);
    node.next.set(next);
}

/// Whether `node` is `root` or beneath it.
pub fn contains(root: NodeRef, node: NodeRef) -> bool {
    same(root, node) || (root.first_child().is_some() && node.ancestors().any(|ancestor| same(ancestor, root)))
}
