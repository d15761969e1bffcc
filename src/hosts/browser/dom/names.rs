//! A document's index of its elements by `id` and by `name`, so that looking for one need not walk the tree.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use super::tree::{NodeRef, descendants, document_of, same};
use crate::runtime::{Completion, Vm};
use crate::trace_fields;

const INDEXED: [&str; 2] = ["id", "name"];

/// For each of `INDEXED`, who bears each value.
#[derive(Default)]
pub struct Names {
    tables: [RefCell<FxHashMap<String, Bearers>>; 2],
}

struct Bearers {
    count: usize,
    /// The first in the order of the markup. When one of several comes or goes, the next search finds it again.
    first: Option<NodeRef>,
}

trace_fields!(Names: tables);
trace_fields!(Bearers: first);

impl Names {
    fn table(&self, attribute: &str) -> Option<&RefCell<FxHashMap<String, Bearers>>> {
        INDEXED.iter().position(|&own| own == attribute).map(|index| &self.tables[index])
    }

    pub(super) fn add(&self, node: NodeRef, attribute: &str, value: &str) {
        let Some(mut table) = self.table(attribute).filter(|_| !value.is_empty()).map(RefCell::borrow_mut) else {
            return;
        };
        let bearers = table.entry(value.to_owned()).or_insert(Bearers { count: 0, first: None });
        bearers.count += 1;
        bearers.first = (bearers.count == 1).then_some(node);
    }

    pub(super) fn remove(&self, attribute: &str, value: &str) {
        let Some(mut table) = self.table(attribute).map(RefCell::borrow_mut) else { return };
        match table.get_mut(value) {
            Some(bearers) if bearers.count > 1 => *bearers = Bearers { count: bearers.count - 1, first: None },
            _ => drop(table.remove(value)),
        }
    }
}

/// The first element beneath `root` whose `id` or `name`, as `attribute` says, is `value`.
pub fn find(vm: &mut Vm, root: NodeRef, attribute: &str, value: &str) -> Completion<Option<NodeRef>> {
    let mut seen = 0;
    let bears_it = |node: &NodeRef| node.attribute_is(attribute, |own| own == value && !own.is_empty());
    let found = look_up(root, attribute, value, || descendants(root).inspect(|_| seen += 1).find(bears_it));
    vm.charge(seen).map(|()| found)
}

/// Calls `search` only if the index cannot answer.
fn look_up(root: NodeRef, attribute: &str, value: &str, search: impl FnOnce() -> Option<NodeRef>) -> Option<NodeRef> {
    let Some(document) = document_of(root) else { return search() };
    let mut table = document.names()?.table(attribute)?.borrow_mut();
    let bearers = table.get_mut(value)?;
    if !same(document, root) {
        return search();
    }
    bearers.first = bearers.first.or_else(search);
    bearers.first
}
