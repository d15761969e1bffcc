// Every change to the tree passes through here, to be checked and to be made known.
'use strict';

const tree = require('internal/browser/tree');
const { report, follow } = require('internal/browser/observers');
const { countAttributeChange } = require('internal/browser/collections');
const { setInlineHandler, adoptInlineHandlers } = require('internal/browser/handlers');
const {
  ELEMENT,
  TEXT,
  DOCUMENT,
  DOCTYPE,
  FRAGMENT,
  ATTRIBUTE_CHANGED,
  fail,
  isConnected,
  isElement,
  isTag,
} = require('internal/browser/bindings');

const newText = (data) => tree.create(TEXT, data);

function checkInsertion(operation, parent, node, replaced) {
  const refuse = (message) => fail(operation, message, 'HierarchyRequestError');
  const [type, parentType] = [tree.type(node), tree.type(parent)];
  if (![ELEMENT, DOCUMENT, FRAGMENT].includes(parentType)) refuse('This node type does not support this method.');
  if (tree.contains(node, parent)) refuse('The new child element contains the parent.');
  if (type === DOCUMENT || type === (parentType === DOCUMENT ? TEXT : DOCTYPE)) {
    refuse(`Nodes of type '${node.nodeName}' may not be inserted inside nodes of type '${parent.nodeName}'.`);
  }
  const isRival = (child) => isElement(child) && child !== replaced;
  if (parentType === DOCUMENT && type === ELEMENT && tree.children(parent).some(isRival)) {
    refuse('Only one element on document allowed.');
  }
}

/** Takes a node out of wherever it is. A fragment gives up its children instead. */
function take(node) {
  if (tree.type(node) === FRAGMENT) return removeChildren(node);
  remove(node);
  return [node];
}

/** Puts `nodes`, which have no parent, in place of the adjacent children `removed`, which end before `next`. */
function splice(parent, removed, nodes, next) {
  if (removed.length + nodes.length === 0) return;
  for (const node of removed) {
    follow(node, parent);
    tree.remove(node);
  }
  const previous = next ? tree.previous(next) : tree.lastChild(parent);
  for (const node of nodes) tree.insert(parent, node, next);
  report({ type: 'childList', target: parent, added: nodes, removed, previous, next });
  if (!isConnected(parent)) return;
  const arrivals = nodes.filter(isElement).flatMap(scriptsAndInputsIn);
  settleRadios(arrivals);
  for (const node of [...arrivals, parent]) {
    if (isTag(node, 'script')) require('internal/browser/script_tags').startInserted(node);
  }
}

function scriptsAndInputsIn(element) {
  if (isTag(element, 'script') || isTag(element, 'input')) return [element];
  return tree.firstChild(element) ? tree.findAll(element, 'script, input') : [];
}

function settleRadios(arrivals) {
  const checked = arrivals.filter((node) => isTag(node, 'input') && tree.isChecked(node));
  if (checked.length > 0) require('internal/browser/fields').uncheckPeers(tree.document(), checked);
}

function insert(operation, parent, node, next) {
  checkInsertion(operation, parent, node);
  if (next && tree.parent(next) !== parent) {
    fail(
      operation,
      'The node before which the new node is to be inserted is not a child of this node.',
      'NotFoundError',
    );
  }
  if (next === node) next = tree.next(node);
  splice(parent, [], take(node), next);
  return node;
}

function replace(operation, parent, node, child) {
  checkInsertion(operation, parent, node, child);
  if (tree.parent(child) !== parent)
    fail(operation, 'The node to be replaced is not a child of this node.', 'NotFoundError');
  if (node === child) return child;
  const nodes = take(node);
  splice(parent, [child], nodes, tree.next(child));
  return child;
}

/** @param {Node | null} node */
function replaceAll(operation, parent, node) {
  if (node) checkInsertion(operation, parent, node, parent.firstElementChild);
  const nodes = node ? take(node) : [];
  splice(parent, tree.children(parent), nodes, null);
}

function remove(node) {
  const parent = tree.parent(node);
  if (parent) splice(parent, [node], [], tree.next(node));
}

function removeChildren(parent) {
  const children = tree.children(parent);
  splice(parent, children, [], null);
  return children;
}

/** One node for the arguments of `append` and its kin. */
function gather(operation, values) {
  const nodes = values.map((value) => (tree.isNode(value) ? value : newText(`${value}`)));
  if (nodes.length === 1) return nodes[0];
  const fragment = tree.create(FRAGMENT);
  for (const node of nodes) insert(operation, fragment, node, null);
  return fragment;
}

function setData(node, data) {
  const oldValue = tree.data(node);
  tree.setData(node, data);
  report({ type: 'characterData', target: node, oldValue });
}

/** @param {string | null} value `null` removes it */
function setAttribute(element, name, value) {
  const oldValue = tree.attribute(element, name);
  if (value === null && oldValue === null) return;
  tree.setAttribute(element, name, value);
  countAttributeChange(name);
  report({ type: 'attributes', target: element, name, oldValue });
  if (name.startsWith('on')) setInlineHandler(element, name, value);
  element[ATTRIBUTE_CHANGED]?.(name, value, oldValue);
}

/** Catches up with nodes that the page's parser has put in the tree. */
function noteParsed(nodes) {
  for (const node of nodes) {
    const target = tree.parent(node);
    if (target) report({ type: 'childList', target, added: [node], previous: tree.previous(node) });
  }
  settleRadios(nodes);
  adoptInlineHandlers();
}

/** Wraps a function of the tree's that makes elements with attributes. */
const adopting = (make) => (node, argument) => {
  const made = make(node, argument);
  adoptInlineHandlers();
  return made;
};

module.exports = {
  newText,
  insert,
  replace,
  replaceAll,
  remove,
  gather,
  setData,
  setAttribute,
  noteParsed,
  parseFragment: adopting(tree.parseFragment),
  parseDocument: adopting(tree.parseDocument),
  clone: adopting(tree.clone),
};
