// `innerText`: the text as it would be drawn, going by each element's usual display.
'use strict';

const tree = require('internal/browser/tree');
const { TEXT, isElement, isTag } = require('internal/browser/bindings');
const { displayOf, isDisplayed } = require('internal/browser/style');

/** Holds back spaces and line breaks until some text follows, since they merge and vanish at the edges. */
class Writer {
  text = '';
  #breaks = 0;
  #owesSpace = false;
  #isMidLine = false;

  breakLines(count) {
    this.#breaks = Math.max(this.#breaks, count);
    this.#isMidLine = false;
  }

  /** A new line or a tab, which takes the place of the spaces around it. */
  separate(character) {
    this.#isMidLine = false;
    this.write(character);
    this.#isMidLine = false;
  }

  writeCollapsed(text) {
    const spaced = text.replace(/[\t\n\r ]+/g, ' ');
    this.#owesSpace ||= spaced.startsWith(' ');
    this.write(spaced.replace(/^ | $/g, ''));
    this.#owesSpace ||= spaced.endsWith(' ');
  }

  write(text) {
    if (!text) return;
    if (this.text) this.text += this.#isMidLine && this.#owesSpace ? ' ' : '\n'.repeat(this.#breaks);
    this.text += text;
    [this.#breaks, this.#owesSpace, this.#isMidLine] = [0, false, true];
  }
}

function innerText(root) {
  if (!isDisplayed(root)) return tree.textContent(root);
  const writer = new Writer();
  /** What is left to do, the last first. A tree may be too deep for recursion. */
  const steps = [];

  function enter(element, keepsSpaces) {
    for (const child of tree.children(element).reverse()) steps.push(() => visit(child, keepsSpaces));
  }

  function visit(node, keepsSpaces) {
    if (tree.type(node) === TEXT) return writer[keepsSpaces ? 'write' : 'writeCollapsed'](tree.data(node));
    const display = isElement(node) && !isTag(node, 'noscript') ? displayOf(node) : 'none';
    if (display === 'none') return;
    if (isTag(node, 'br')) return writer.separate('\n');
    if (display === 'table-cell') {
      if (node.nextElementSibling) steps.push(() => writer.separate('\t'));
    } else if (!display.startsWith('inline')) {
      const edge = () => writer.breakLines(isTag(node, 'p') ? 2 : 1);
      edge();
      steps.push(edge);
    }
    enter(node, keepsSpaces || isTag(node, 'pre'));
  }

  enter(root, tree.closest(root, 'pre') !== null);
  while (steps.length > 0) steps.pop()();
  return writer.text;
}

module.exports = { innerText };
