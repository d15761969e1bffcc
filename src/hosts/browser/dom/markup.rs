//! Turns a tree back into HTML.

use std::io;

use html5ever::serialize::{HtmlSerializer, SerializeOpts, Serializer, TraversalScope};
use html5ever::{QualName, ns};

use super::tree::{Kind, NodeRef, qualified};

enum Step {
    Open(NodeRef),
    /// Its later siblings follow it.
    OpenChild(NodeRef),
    Close(QualName),
}

/// Many nodes may share one long text, so both give up at `limit` bytes.
pub fn outer_html(node: NodeRef, limit: usize) -> Option<String> {
    serialize(node.parent(), Some(Step::Open(node)), limit)
}

pub fn inner_html(node: NodeRef, limit: usize) -> Option<String> {
    serialize(Some(node), children(node), limit)
}

fn children(node: NodeRef) -> Option<Step> {
    node.content().unwrap_or(node).first_child().map(Step::OpenChild)
}

/// `parent` decides whether text is escaped.
fn serialize(parent: Option<NodeRef>, first: Option<Step>, limit: usize) -> Option<String> {
    let name = parent.and_then(|parent| parent.element().map(|element| element.name.clone()));
    let options = SerializeOpts { traversal_scope: TraversalScope::ChildrenOnly(name), ..SerializeOpts::default() };
    let (mut serializer, mut steps) = (HtmlSerializer::new(Vec::new(), options), Vec::from_iter(first));
    while let Some(step) = steps.pop() {
        write(&mut serializer, step, &mut steps).ok().filter(|()| serializer.writer.len() <= limit)?;
    }
    String::from_utf8(serializer.writer).ok()
}

fn write(serializer: &mut impl Serializer, step: Step, steps: &mut Vec<Step>) -> io::Result<()> {
    let node = match step {
        Step::Open(node) => node,
        Step::OpenChild(node) => {
            steps.extend(node.next_sibling().map(Step::OpenChild));
            node
        }
        Step::Close(name) => return serializer.end_elem(name),
    };
    match &node.kind {
        Kind::Text(data) => return serializer.write_text(&data.get().to_string()),
        Kind::Comment(data) => return serializer.write_comment(&data.get().to_string()),
        Kind::Doctype(name) => return serializer.write_doctype(name),
        Kind::Document(_) | Kind::Fragment => {}
        Kind::Element(element) => {
            let attributes = element.attributes.borrow();
            let names: Vec<_> =
                attributes.iter().map(|(name, _)| QualName::new(None, ns!(), name.as_str().into())).collect();
            let name = QualName::new(None, element.name.ns.clone(), qualified(&element.name).into());
            let values = attributes.iter().map(|(_, value)| value.as_str());
            serializer.start_elem(name.clone(), names.iter().zip(values))?;
            steps.push(Step::Close(name));
        }
    }
    steps.extend(children(node));
    Ok(())
}
