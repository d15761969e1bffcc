//! The document's tree. Its shape, parsing and queries are here, and its interfaces are JavaScript, in `library`.

mod controls;
mod factory;
mod markup;
mod names;
mod natives;
mod parser;
mod query;
pub mod tree;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

pub use controls::is_checked;
pub use markup::outer_html;
pub(super) use natives::NATIVES;
use tree::NodeRef;

use crate::runtime::{Completion, Vm};
use crate::trace_fields;

pub struct Dom {
    factory: Rc<factory::Factory>,
    document: Cell<Option<NodeRef>>,
    focused: Cell<Option<NodeRef>>,
    /// While the page is being read.
    parser: RefCell<Option<parser::PageParser>>,
    /// Counts all changes, so that what was read from a tree can be kept until the next.
    version: Cell<u32>,
    /// Counts only the changes that insert or remove elements.
    element_version: Cell<u32>,
}

/// How deeply markup may nest, and how far up or down from an element a selector may look. Both take quadratic time.
const MOST_LEVELS: usize = 4000;

trace_fields!(Dom: factory, document, focused, parser);

impl Dom {
    fn of(vm: &mut Vm) -> Rc<Dom> {
        vm.existing_state().unwrap_or_else(|| {
            let (heap, shapes, with_handlers) = (vm.heap.clone(), RefCell::default(), RefCell::default());
            vm.install_state(Dom {
                factory: Rc::new(factory::Factory { heap, shapes, with_handlers }),
                document: Cell::new(None),
                focused: Cell::new(None),
                parser: RefCell::new(None),
                version: Cell::new(0),
                element_version: Cell::new(0),
            })
        })
    }

    /// Like `of`, for whoever is about to change a tree.
    fn changing(vm: &mut Vm) -> Rc<Dom> {
        let dom = Dom::of(vm);
        dom.version.update(|version| version.wrapping_add(1));
        dom
    }

    /// Like `changing`, if elements may come or go.
    fn changing_elements(vm: &mut Vm) -> Rc<Dom> {
        let dom = Dom::changing(vm);
        dom.element_version.update(|version| version.wrapping_add(1));
        dom
    }
}

/// It differs after any change to a node.
pub fn version(vm: &Vm) -> Option<u32> {
    Some(vm.existing_state::<Dom>()?.version.get())
}

/// The element of the page for which `window[name]` stands.
pub(super) fn named_element(vm: &mut Vm, name: &str) -> Completion<Option<NodeRef>> {
    let Some(document) = document(vm) else { return Ok(None) };
    let goes_by_name = |node: &NodeRef| ["form", "img", "embed", "object"].iter().any(|tag| node.is_tag(tag));
    Ok(names::find(vm, document, "id", name)?.or(names::find(vm, document, "name", name)?.filter(goes_by_name)))
}

/// The page's document. A lone script has none until it asks for it.
pub fn document(vm: &Vm) -> Option<NodeRef> {
    vm.existing_state::<Dom>()?.document.get()
}
