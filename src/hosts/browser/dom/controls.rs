//! The state of form controls that both selectors and the element API report.

use super::tree::{NodeRef, descendants, same};

pub fn can_be_disabled(node: NodeRef) -> bool {
    ["button", "input", "select", "textarea", "option", "optgroup", "fieldset"].iter().any(|name| node.is_tag(name))
}

pub fn is_disabled(node: NodeRef) -> bool {
    let group = if node.is_tag("option") { "optgroup" } else { "fieldset" };
    let disables = |ancestor: NodeRef| ancestor.is_tag(group) && ancestor.has_attribute("disabled");
    can_be_disabled(node) && (node.has_attribute("disabled") || node.ancestors().any(disables))
}

/// Whether it is a box or radio button that is checked, or an option that is selected.
pub fn is_checked(node: NodeRef) -> bool {
    if !node.is_tag("option") {
        let is_box = |kind: &str| ["checkbox", "radio"].iter().any(|name| kind.eq_ignore_ascii_case(name));
        return node.is_tag("input") && node.attribute_is("type", is_box) && is_marked(node, "checked");
    }
    match node.ancestors().find(|ancestor| ancestor.is_tag("select")) {
        Some(select) if !select.has_attribute("multiple") => is_chosen(node, select),
        _ => is_marked(node, "selected"),
    }
}

fn is_marked(node: NodeRef, attribute: &str) -> bool {
    node.element().and_then(|element| element.checked.get()).unwrap_or_else(|| node.has_attribute(attribute))
}

/// The last marked option is chosen. With none, a drop-down shows its first, unless the program unselected that.
fn is_chosen(option: NodeRef, select: NodeRef) -> bool {
    let options = || descendants(select).filter(|node| node.is_tag("option"));
    let mut marked = options().filter(|&option| is_marked(option, "selected"));
    if is_marked(option, "selected") {
        return marked.last().is_some_and(|last| same(last, option));
    }
    let is_list_box = select.attribute_is("size", |size| size.trim().parse().is_ok_and(|size: u32| size > 1));
    let is_untouched = option.element().is_some_and(|element| element.checked.get().is_none());
    let is_first = || options().find(|&option| !is_disabled(option)).is_some_and(|first| same(first, option));
    !is_list_box && is_untouched && is_first() && marked.next().is_none()
}
