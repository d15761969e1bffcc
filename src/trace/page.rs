//! What a trace shows of a page: its document as data, and the frames that it was too busy to draw.

use super::event::{DomElement, DomNode, Event, Moment};
use super::recorder::Recorder;
use crate::event_loop::Time;
use crate::heap::{JsString, Object};
use crate::hosts::HostKind;
use crate::hosts::browser::dom::tree::{Kind, Node, NodeRef};
use crate::hosts::browser::{FRAME_INTERVAL, dom};
use crate::runtime::Vm;

const MOST_NODES: u64 = 1000;
const DEEPEST: usize = 40;
const LONGEST_TEXT: usize = 500;
/// Past so many nodes in all, the document is written only as an item ends, and then less and less often.
const GENEROUS_NODES: u64 = 50_000;

#[derive(Default)]
pub struct Page {
    version: Option<u32>,
    shown: Option<DomNode>,
    nodes_read: u64,
    /// When the task began that is running, or whose microtasks are.
    busy_since: Time,
    /// How many of the scenario's events have been scheduled.
    pub user_actions: usize,
}

impl Recorder {
    pub(super) fn show_page_between_steps(&mut self, vm: &Vm) {
        if self.fold.is_none() && self.page.nodes_read < GENEROUS_NODES {
            self.show_page_if_affordable(vm);
        }
    }

    pub(super) fn show_page_if_affordable(&mut self, vm: &Vm) {
        let is_affordable = self.page.nodes_read < 2 * GENEROUS_NODES + self.event_count;
        if is_affordable && self.host == HostKind::Browser && !self.is_cut() {
            self.show_page(vm);
        }
    }

    pub(super) fn show_page(&mut self, vm: &Vm) {
        let Some(document) = dom::document(vm).filter(|_| self.page.version != dom::version(vm)) else { return };
        self.page.version = dom::version(vm);
        let mut reader = Reader { nodes_left: MOST_NODES, is_cut: false };
        let root = document.children().find_map(|child| reader.node(child, 0));
        self.page.nodes_read += MOST_NODES - reader.nodes_left;
        if let Some(root) = root.filter(|root| self.page.shown.as_ref() != Some(root)) {
            self.emit(Event::Dom { root: &root, cut: reader.is_cut });
            self.page.shown = Some(root);
        }
    }

    /// A task and its microtasks are over. The page could have drawn one frame late, and has lost the others.
    pub(super) fn report_dropped_frames(&mut self) {
        let since = std::mem::replace(&mut self.page.busy_since, self.now);
        let count = (self.items.last_finish.saturating_sub(since).as_nanos() / FRAME_INTERVAL.as_nanos()) as u64;
        if count > 0 && self.host == HostKind::Browser {
            self.emit(Event::Dropped { count, since: Moment(since) });
        }
    }
}

struct Reader {
    nodes_left: u64,
    is_cut: bool,
}

impl Reader {
    fn node(&mut self, node: NodeRef, depth: usize) -> Option<DomNode> {
        self.nodes_left -= 1;
        let element = match &node.kind {
            Kind::Element(element) => element,
            Kind::Text(data) => return Some(DomNode::Text(self.string(data.get()))),
            _ => return None,
        };
        let (tag, mut children) = (element.name.local.to_string(), Vec::new());
        for child in node.children().filter(|_| tag != "script" && tag != "style") {
            if self.nodes_left == 0 || depth == DEEPEST {
                self.is_cut = true;
                break;
            }
            children.extend(self.node(child, depth + 1));
        }
        let attributes = element.attributes.borrow();
        let attributes = attributes.iter().map(|(name, value)| (name.clone(), self.text(value).into())).collect();
        let value = element.value.get().map(|value| self.string(value));
        let checked = (element.checked.get().is_some() || node.has_attribute("checked")).then(|| dom::is_checked(node));
        Some(DomNode::Element(DomElement { tag, attributes, children, value, checked }))
    }

    fn string(&mut self, string: JsString) -> String {
        self.text(&string.units().slice(0..string.len().min(LONGEST_TEXT + 1)).to_string())
    }

    fn text(&mut self, text: &str) -> String {
        self.is_cut |= text.len() > LONGEST_TEXT;
        text[..text.floor_char_boundary(LONGEST_TEXT)].to_owned()
    }
}

/// A node as a selector would name it, such as `button#save`.
pub fn name_of(object: Object) -> Option<String> {
    let node = object.downcast::<Node>()?;
    Some(match &node.kind {
        Kind::Element(element) => {
            let id = element.with_attribute("id", |id| format!("#{id}"));
            super::labels::one_line(&format!("{}{}", element.name.local, id.unwrap_or_default()))
        }
        Kind::Document(_) => "document".to_owned(),
        Kind::Text(_) => "text".to_owned(),
        _ => "node".to_owned(),
    })
}
