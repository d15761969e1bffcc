//! Makes nodes, each with the prototype of its interface.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use html5ever::{QualName, ns};
use rustc_hash::FxHashMap;

use super::names::Names;
use super::tree::{self, Element, Kind, Node, NodeRef};
use crate::heap::{Heap, Shape};
use crate::trace_fields;

/// It needs no `Vm`, so the HTML parser can hold one. What it makes is not pinned.
pub struct Factory {
    pub heap: Rc<Heap>,
    /// By the name of an HTML element, or by one of the names in `shape_for`.
    pub shapes: RefCell<FxHashMap<String, Shape>>,
    /// New elements with `on…` attributes, which the library has yet to make into listeners.
    pub with_handlers: RefCell<Vec<NodeRef>>,
}

trace_fields!(Factory: shapes, with_handlers);

impl Factory {
    pub fn new_node(&self, kind: Kind) -> NodeRef {
        self.heap.new_instance(self.shape_for(&kind), &[], Node::new(kind))
    }

    pub fn new_document(&self) -> NodeRef {
        self.new_node(Kind::Document(Names::default()))
    }

    fn shape_for(&self, kind: &Kind) -> Shape {
        let shapes = self.shapes.borrow();
        let name = match kind {
            Kind::Document(_) => "#document",
            Kind::Fragment => "#fragment",
            Kind::Doctype(_) => "#doctype",
            Kind::Text(_) => "#text",
            Kind::Comment(_) => "#comment",
            Kind::Element(element) if element.is_html() => {
                Some(&*element.name.local).filter(|&name| shapes.contains_key(name)).unwrap_or("#html")
            }
            Kind::Element(element) if element.name.ns == ns!(svg) => "#svg",
            Kind::Element(_) => "#element",
        };
        *shapes.get(name).expect("the library defines every interface before it makes a node")
    }

    pub fn new_element(&self, name: QualName, attributes: Vec<(String, String)>) -> NodeRef {
        let has_handlers = attributes.iter().any(|(name, _)| name.starts_with("on"));
        self.heap.note_growth(attributes.iter().map(|(name, value)| name.len() + value.len()).sum());
        let is_template = name.ns == ns!(html) && &*name.local == "template";
        let node = self.new_node(Kind::Element(Element {
            name,
            attributes: attributes.into(),
            content: is_template.then(|| self.new_node(Kind::Fragment)),
            value: Cell::new(None),
            checked: Cell::new(None),
            has_started: Cell::new(false),
        }));
        if has_handlers {
            self.with_handlers.borrow_mut().push(node);
        }
        node
    }

    /// A copy with no children.
    pub fn copy(&self, node: NodeRef) -> NodeRef {
        self.new_node(match &node.kind {
            Kind::Document(_) => return self.new_document(),
            Kind::Fragment => Kind::Fragment,
            Kind::Doctype(name) => Kind::Doctype(name.clone()),
            Kind::Text(data) => Kind::Text(data.clone()),
            Kind::Comment(data) => Kind::Comment(data.clone()),
            Kind::Element(original) => {
                let copy = self.new_element(original.name.clone(), original.attributes.borrow().clone());
                if let Some(element) = copy.element() {
                    element.value.set(original.value.get());
                    element.checked.set(original.checked.get());
                    element.has_started.set(original.has_started.get());
                }
                return copy;
            }
        })
    }

    /// Also says how many nodes it made.
    pub fn copy_deeply(&self, root: NodeRef) -> (NodeRef, usize) {
        let root_copy = self.copy(root);
        let (mut unfilled, mut count) = (vec![(root, root_copy)], 1);
        while let Some((original, copy)) = unfilled.pop() {
            unfilled.extend(original.content().zip(copy.content()));
            for child in original.children() {
                let child_copy = self.copy(child);
                tree::insert(copy, child_copy, None);
                unfilled.push((child, child_copy));
                count += 1;
            }
        }
        (root_copy, count)
    }
}
