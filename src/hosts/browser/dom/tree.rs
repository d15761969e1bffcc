//! The nodes of a document. Each is a JavaScript object, so the collector frees what the page has let go of.
//!
//! Nothing here checks that a change makes sense or tells anyone of it: `library/mutation.js` does both.

use std::cell::{Cell, RefCell};
use std::iter::{once, successors};

use html5ever::{QualName, ns};

use super::names::Names;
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
    /// The document that it is beneath, if any.
    document: Link,
    pub(super) child_count: Cell<u32>,
    /// How many of its children are elements.
    pub(super) element_count: Cell<u32>,
    /// Counts the changes to its list of children.
    pub(super) version: Cell<u32>,
    /// An object for whatever else the library keeps about the node, made on first use.
    pub(super) state: Cell<Value>,
}

pub enum Kind {
    Document(Names),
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

trace_fields!(Node: kind, parent, first_child, last_child, previous, next, document, state);
trace_fields!(Element: attributes, content, value);

impl Trace for Kind {
    fn trace(&self, tracer: &mut Tracer) {
        match self {
            Kind::Text(data) | Kind::Comment(data) => data.trace(tracer),
            Kind::Element(element) => element.trace(tracer),
            Kind::Document(names) => names.trace(tracer),
            Kind::Fragment | Kind::Doctype(_) => {}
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
        let [parent, first_child, last_child, previous, next, document] = Default::default();
        let (child_count, element_count, version, state) = Default::default();
        Node {
            kind,
            parent,
            first_child,
            last_child,
            previous,
            next,
            document,
            child_count,
            element_count,
            version,
            state,
        }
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

    pub(super) fn names(&self) -> Option<&Names> {
        if let Kind::Document(names) = &self.kind { Some(names) } else { None }
    }

    /// A template's children are kept apart from it.
    pub fn content(&self) -> Option<NodeRef> {
        self.element()?.content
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

/// The document that `node` is, or is beneath.
pub fn document_of(node: NodeRef) -> Option<NodeRef> {
    if node.names().is_some() { Some(node) } else { node.document.get() }
}

/// Whether `node` is `root` or beneath it.
pub fn contains(root: NodeRef, node: NodeRef) -> bool {
    // `node` can be no further beneath `root` than `root` has descendants, so a small `root` ends the climb early.
    same(root, node) || node.ancestors().zip(descendants(root)).any(|(ancestor, _)| same(ancestor, root))
}

/// Moves `node` to before `next`, which is another child of `parent`, or else to the end. Says how many nodes entered
/// or left a document.
pub(super) fn insert(parent: NodeRef, node: NodeRef, next: Option<NodeRef>) -> usize {
    unlink(node);
    let previous = next.as_deref().map_or(&parent.last_child, |next| &next.previous).replace(Some(node));
    previous.as_deref().map_or(&parent.first_child, |previous| &previous.next).set(Some(node));
    node.parent.set(Some(parent));
    node.previous.set(previous);
    node.next.set(next);
    count_child(parent, node, 1);
    move_to_document(node, document_of(parent))
}

/// Says how many nodes left a document.
pub(super) fn detach(node: NodeRef) -> usize {
    unlink(node);
    move_to_document(node, None)
}

fn unlink(node: NodeRef) {
    let Some(parent) = node.parent.take() else { return };
    let (previous, next) = (node.previous.take(), node.next.take());
    previous.as_deref().map_or(&parent.first_child, |previous| &previous.next).set(next);
    next.as_deref().map_or(&parent.last_child, |next| &next.previous).set(previous);
    count_child(parent, node, -1);
}

fn count_child(parent: NodeRef, child: NodeRef, change: i32) {
    parent.version.update(|version| version.wrapping_add(1));
    parent.child_count.update(|count| count.wrapping_add_signed(change));
    if child.element().is_some() {
        parent.element_count.update(|count| count.wrapping_add_signed(change));
    }
}

fn move_to_document(root: NodeRef, document: Option<NodeRef>) -> usize {
    let former = root.document.get();
    if former.map(NodeRef::object) == document.map(NodeRef::object) {
        return 0;
    }
    let [old_names, new_names] = [&former, &document].map(|document| document.as_deref().and_then(Node::names));
    let mut count = 0;
    for node in once(root).chain(descendants(root)) {
        count += 1;
        node.document.set(document);
        let Some(element) = node.element() else { continue };
        for (name, value) in element.attributes.borrow().iter() {
            old_names.inspect(|names| names.remove(name, value));
            new_names.inspect(|names| names.add(node, name, value));
        }
    }
    count
}

/// `None` removes it.
pub(super) fn set_attribute(node: NodeRef, name: String, value: Option<String>) {
    let Some(element) = node.element() else { return };
    if let Some(names) = node.document.get().as_deref().and_then(Node::names) {
        element.with_attribute(&name, |old_value| names.remove(&name, old_value));
        value.as_deref().inspect(|value| names.add(node, &name, value));
    }
    let mut attributes = element.attributes.borrow_mut();
    match (attributes.iter().position(|(own, _)| *own == name), value) {
        (Some(index), Some(value)) => attributes[index].1 = value,
        (Some(index), None) => drop(attributes.remove(index)),
        (None, value) => attributes.extend(value.map(|value| (name, value))),
    }
}
