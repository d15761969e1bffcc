//! Prints a tree of nodes, one to a line, for people who study the interpreter.
//!
//! Nodes have no way to list their children, and need none: dropping a tree visits every node, in the order of its
//! fields. So while a tree is being outlined each node gets a label, which writes its line as it is dropped.

use std::cell::RefCell;

use super::*;

thread_local! {
    static OUTLINE: RefCell<Option<Outline>> = const { RefCell::new(None) };
}

#[derive(Default)]
struct Outline {
    text: String,
    depth: usize,
}

/// The outline of the nodes in whatever `lower` builds.
pub fn outline<T>(lower: impl FnOnce() -> T) -> String {
    OUTLINE.set(Some(Outline::default()));
    let tree = lower();
    // Lowering drops some nodes of its own.
    OUTLINE.set(Some(Outline::default()));
    drop(tree);
    OUTLINE.take().unwrap_or_default().text
}

#[inline(never)]
pub(super) fn label_if_outlining(node: Node, type_name: &'static str) -> Node {
    if OUTLINE.with_borrow(Option::is_none) { node } else { Node(Box::new(Label { type_name, node: Some(node) })) }
}

struct Label {
    type_name: &'static str,
    node: Option<Node>,
}

impl Evaluate for Label {
    fn evaluate(&self, _: &mut Vm, _: Frame) -> Completion<Value> {
        unreachable!("a tree that is lowered for its outline is dropped at once")
    }
}

impl Drop for Label {
    fn drop(&mut self) {
        let change =
            |change: &dyn Fn(&mut Outline)| OUTLINE.with_borrow_mut(|outline| outline.iter_mut().for_each(change));
        change(&|outline| {
            outline.depth += 1;
            outline.text += &format!("{}{}\n", "  ".repeat(outline.depth), without_paths(self.type_name));
        });
        self.node = None;
        change(&|outline| outline.depth -= 1);
    }
}

/// `a::Binary<a::Less, b::Local>` becomes `Binary<Less, Local>`. A closure is named after the function that made it.
fn without_paths(type_name: &str) -> String {
    let mut type_name = type_name.replace("::{{closure}}", "");
    while let Some((before, rest)) = type_name.split_once("<impl ") {
        type_name = format!("{before}{}", rest.split_once(">::").map_or(rest, |(_, after)| after));
    }
    let parts = type_name.split_inclusive(['<', '>', '[', ']', '(', ')', ' ']);
    parts
        .map(|part| part.rsplit("::").next().unwrap_or(part))
        .collect::<String>()
        .replace("Gc<Cell<Value>>", "Variable")
}
