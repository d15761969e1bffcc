// `Node`, the nodes that are not elements, and the methods that parents and children share.
'use strict';

const tree = require('internal/browser/tree');
const { EventTarget, hooks } = require('internal/web/event_target');
const { INSPECT, defineInterface, requireArguments } = require('internal/web/interfaces');
const { fixedNodes, newChildNodes, newChildren } = require('internal/browser/collections');
const { newText, insert, replace, replaceAll, remove, gather, setData, clone } = require('internal/browser/mutation');
const {
  ELEMENT,
  TEXT,
  COMMENT,
  DOCUMENT,
  DOCTYPE,
  FRAGMENT,
  defineNodes,
  mixIn,
  fail,
  requireNode,
  select,
  isElement,
  seek,
  textOrEmpty,
} = require('internal/browser/bindings');

const CONSTANTS = {
  ELEMENT_NODE: ELEMENT,
  ATTRIBUTE_NODE: 2,
  TEXT_NODE: TEXT,
  CDATA_SECTION_NODE: 4,
  PROCESSING_INSTRUCTION_NODE: 7,
  COMMENT_NODE: COMMENT,
  DOCUMENT_NODE: DOCUMENT,
  DOCUMENT_TYPE_NODE: DOCTYPE,
  DOCUMENT_FRAGMENT_NODE: FRAGMENT,
  DOCUMENT_POSITION_DISCONNECTED: 1,
  DOCUMENT_POSITION_PRECEDING: 2,
  DOCUMENT_POSITION_FOLLOWING: 4,
  DOCUMENT_POSITION_CONTAINS: 8,
  DOCUMENT_POSITION_CONTAINED_BY: 16,
  DOCUMENT_POSITION_IMPLEMENTATION_SPECIFIC: 32,
};
const [DISCONNECTED, PRECEDING, FOLLOWING, CONTAINS, CONTAINED_BY, ARBITRARY] = [1, 2, 4, 8, 16, 32];

const LONGEST_SHOWN_MARKUP = 200;

const holdsText = (node) => tree.type(node) === ELEMENT || tree.type(node) === FRAGMENT;

class Node extends EventTarget {
  constructor() {
    throw new TypeError(`Failed to construct '${new.target.name}': Illegal constructor`);
  }

  get nodeType() {
    return tree.type(this);
  }
  get nodeName() {
    return isElement(this) ? this.tagName : tree.name(this);
  }
  get nodeValue() {
    return tree.data(this);
  }
  get parentNode() {
    return tree.parent(this);
  }
  get firstChild() {
    return tree.firstChild(this);
  }
  get lastChild() {
    return tree.lastChild(this);
  }
  get previousSibling() {
    return tree.previous(this);
  }
  get nextSibling() {
    return tree.next(this);
  }
  get childNodes() {
    return (tree.state(this).childNodes ??= newChildNodes(this));
  }
  get isConnected() {
    return tree.documentOf(this) !== null;
  }
  get baseURI() {
    return require('internal/browser/location').baseURL();
  }
  get textContent() {
    return holdsText(this) ? tree.textContent(this) : tree.data(this);
  }

  get parentElement() {
    const parent = tree.parent(this);
    return parent && isElement(parent) ? parent : null;
  }

  get ownerDocument() {
    return tree.type(this) === DOCUMENT ? null : (tree.documentOf(this) ?? tree.document());
  }

  set nodeValue(value) {
    if (tree.data(this) !== null) setData(this, `${value ?? ''}`);
  }

  set textContent(value) {
    const text = `${value ?? ''}`;
    if (holdsText(this)) replaceAll('Node.textContent', this, text ? newText(text) : null);
    else this.nodeValue = text;
  }

  getRootNode() {
    return tree.root(this);
  }
  hasChildNodes() {
    return tree.firstChild(this) !== null;
  }
  cloneNode(deep = false) {
    return clone(this, deep);
  }
  isSameNode(other) {
    return this === other;
  }
  isEqualNode(other) {
    return other != null && outline(requireNode('Node.isEqualNode', 1, other)) === outline(this);
  }
  contains(other) {
    return other != null && tree.contains(this, requireNode('Node.contains', 1, other));
  }
  appendChild(node) {
    return insert('Node.appendChild', this, requireNode('Node.appendChild', 1, node), null);
  }

  insertBefore(node, next) {
    const operation = 'Node.insertBefore';
    requireArguments(arguments.length, operation, 'node', 'child');
    return insert(
      operation,
      this,
      requireNode(operation, 1, node),
      next == null ? null : requireNode(operation, 2, next),
    );
  }

  replaceChild(node, child) {
    const operation = 'Node.replaceChild';
    return replace(operation, this, requireNode(operation, 1, node), requireNode(operation, 2, child));
  }

  removeChild(child) {
    if (tree.parent(requireNode('Node.removeChild', 1, child)) !== this) {
      fail('Node.removeChild', 'The node to be removed is not a child of this node.', 'NotFoundError');
    }
    remove(child);
    return child;
  }

  normalize() {
    for (const node of tree.descendants(this).filter((node) => tree.type(node) === TEXT)) {
      const [previous, data] = [tree.previous(node), tree.data(node)];
      const continuesText = previous?.nodeType === TEXT;
      if (continuesText && data) previous.appendData(data);
      if (continuesText || !data) remove(node);
    }
  }

  compareDocumentPosition(other) {
    if (requireNode('Node.compareDocumentPosition', 1, other) === this) return 0;
    const [mine, theirs] = [lineage(this), lineage(other)];
    if (mine[0] !== theirs[0]) return DISCONNECTED | ARBITRARY | FOLLOWING;
    const fork = mine.findIndex((node, index) => node !== theirs[index]);
    if (fork < 0) return CONTAINED_BY | FOLLOWING;
    if (fork === theirs.length) return CONTAINS | PRECEDING;
    for (let node = mine[fork]; node; node = tree.next(node)) if (node === theirs[fork]) return FOLLOWING;
    return PRECEDING;
  }

  [hooks.listeners]() {
    return (tree.state(this).listeners ??= new Map());
  }

  [hooks.parent](event) {
    return this === tree.document() && event.type !== 'load' ? globalThis : tree.parent(this);
  }

  [INSPECT]() {
    if (!tree.isNode(this)) return this;
    if (!isElement(this))
      return tree.name(this) + (tree.data(this) === null ? '' : ` ${JSON.stringify(tree.data(this))}`);
    const markup = tree.outerHTML(this);
    const isShort = markup.length <= LONGEST_SHOWN_MARKUP && !markup.includes('\n');
    return isShort ? markup : tree.outerHTML(clone(this, false)).replace(/<\/[^<]*$/, '…$&');
  }
}

/** A text that is the same for equal trees, in whatever order their attributes stand. */
function outline(root) {
  const attributesOf = (node) => (isElement(node) ? tree.attributeNames(node).sort() : []);
  const describe = (node) => [
    [tree.name(node), tree.data(node), tree.childCount(node)],
    attributesOf(node).map((name) => [name, tree.attribute(node, name)]),
  ];
  return JSON.stringify([root, ...tree.descendants(root)].map(describe));
}

/** From the root down to `node`. */
function lineage(node) {
  const nodes = [];
  for (; node; node = tree.parent(node)) nodes.push(node);
  return nodes.reverse();
}

class CharacterData extends Node {
  get data() {
    return tree.data(this);
  }
  set data(value) {
    setData(this, textOrEmpty(value));
  }
  get length() {
    return tree.data(this).length;
  }

  substringData(offset, count) {
    return this.data.substr(checkOffset(this, 'substringData', offset), count >>> 0);
  }
  appendData(data) {
    this.data += data;
  }
  insertData(offset, data) {
    this.replaceData(offset, 0, data);
  }
  deleteData(offset, count) {
    this.replaceData(offset, count, '');
  }

  replaceData(offset, count, data) {
    const start = checkOffset(this, 'replaceData', offset);
    this.data = this.data.slice(0, start) + data + this.data.slice(start + (count >>> 0));
  }
}

function checkOffset({ length }, method, offset) {
  if (offset >>> 0 <= length) return offset >>> 0;
  fail(
    `CharacterData.${method}`,
    `The offset ${offset >>> 0} is greater than the node's length (${length}).`,
    'IndexSizeError',
  );
}

class Text extends CharacterData {
  constructor(data = '') {
    return newText(data);
  }

  splitText(offset) {
    const rest = newText(this.substringData(offset, -1));
    this.deleteData(offset, -1);
    this.after(rest);
    return rest;
  }
}

class Comment extends CharacterData {
  constructor(data = '') {
    return tree.create(COMMENT, data);
  }
}

class DocumentType extends Node {
  get name() {
    return tree.name(this);
  }
}

class DocumentFragment extends Node {
  constructor() {
    return tree.create(FRAGMENT);
  }

  getElementById(id) {
    return tree.findById(this, id);
  }
}

const parentMembers = {
  get children() {
    return (tree.state(this).children ??= newChildren(this));
  },

  get childElementCount() {
    return tree.elementCount(this);
  },
  get firstElementChild() {
    return seek(tree.firstChild(this), tree.next);
  },
  get lastElementChild() {
    return seek(tree.lastChild(this), tree.previous);
  },

  append(...values) {
    insert('Element.append', this, gather('Element.append', values), null);
  },
  prepend(...values) {
    insert('Element.prepend', this, gather('Element.prepend', values), tree.firstChild(this));
  },
  replaceChildren(...values) {
    replaceAll('Element.replaceChildren', this, gather('Element.replaceChildren', values));
  },
  querySelector(selectors) {
    return select(tree.findFirst, `${ownerName(this)}.querySelector`, this, selectors);
  },

  querySelectorAll(selectors) {
    return fixedNodes(select(tree.findAll, `${ownerName(this)}.querySelectorAll`, this, selectors));
  },
};

const ownerName = (node) =>
  isElement(node) ? 'Element' : tree.type(node) === DOCUMENT ? 'Document' : 'DocumentFragment';

/** Inserts `values` after the first of `start` and its earlier siblings that is not about to move. */
function insertAfter(operation, parent, start, values) {
  if (!parent) return;
  const previous = seek(start, tree.previous, (node) => !values.includes(node));
  insert(operation, parent, gather(operation, values), previous ? tree.next(previous) : tree.firstChild(parent));
}

const childMembers = {
  get previousElementSibling() {
    return seek(tree.previous(this), tree.previous);
  },
  get nextElementSibling() {
    return seek(tree.next(this), tree.next);
  },

  remove() {
    remove(this);
  },
  before(...values) {
    insertAfter('Element.before', tree.parent(this), tree.previous(this), values);
  },
  after(...values) {
    insertAfter('Element.after', tree.parent(this), this, values);
  },

  replaceWith(...values) {
    const [operation, parent] = ['Element.replaceWith', tree.parent(this)];
    if (values.includes(this)) insertAfter(operation, parent, this, values);
    else if (parent) replace(operation, parent, gather(operation, values), this);
  },
};

defineInterface(Node, { constants: CONSTANTS });
defineNodes(CharacterData);
defineNodes(Text, '#text');
defineNodes(Comment, '#comment');
defineNodes(DocumentType, '#doctype');
defineNodes(DocumentFragment, '#fragment');
mixIn(parentMembers, DocumentFragment);
mixIn(childMembers, CharacterData, DocumentType);

// An inline handler that calls `remove()` means the page's own function.
const unscopables = { __proto__: null, after: true, append: true, before: true, prepend: true, remove: true };
Object.defineProperty(Node.prototype, Symbol.unscopables, { value: unscopables });

module.exports = { Node, CharacterData, Text, Comment, DocumentType, DocumentFragment, parentMembers, childMembers };
