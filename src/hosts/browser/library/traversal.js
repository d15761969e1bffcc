// `TreeWalker`, as far as walking forwards.
'use strict';

const tree = require('internal/browser/tree');
const { defineLacking } = require('internal/browser/bindings');
const { defineInterface, requireInternal } = require('internal/web/interfaces');

const NodeFilter = Object.freeze({
  FILTER_ACCEPT: 1,
  FILTER_REJECT: 2,
  FILTER_SKIP: 3,
  SHOW_ALL: 0xffffffff,
  SHOW_ELEMENT: 1,
  SHOW_TEXT: 4,
  SHOW_COMMENT: 128,
});

class TreeWalker {
  constructor(token, root, whatToShow, filter) {
    requireInternal(token);
    Object.assign(this, { root, whatToShow, filter, currentNode: root });
  }

  #judge(node) {
    const { filter } = this;
    if (!(this.whatToShow & (1 << (tree.type(node) - 1)))) return NodeFilter.FILTER_SKIP;
    return filter ? +(typeof filter === 'function' ? filter(node) : filter.acceptNode(node)) : NodeFilter.FILTER_ACCEPT;
  }

  /** The first node that follows all that is beneath `node`. */
  #after(node) {
    while (node && node !== this.root && !tree.next(node)) node = tree.parent(node);
    return node && node !== this.root ? tree.next(node) : null;
  }

  nextNode() {
    let [node, verdict] = [this.currentNode, NodeFilter.FILTER_SKIP];
    do {
      node = (verdict !== NodeFilter.FILTER_REJECT && tree.firstChild(node)) || this.#after(node);
      if (!node) return null;
      verdict = this.#judge(node);
    } while (verdict !== NodeFilter.FILTER_ACCEPT);
    return (this.currentNode = node);
  }
}

defineInterface(TreeWalker);
defineLacking(TreeWalker, 'parentNode firstChild lastChild previousSibling nextSibling previousNode');

module.exports = { NodeFilter, TreeWalker };
