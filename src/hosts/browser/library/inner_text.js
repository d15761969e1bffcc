// `innerText`: the text as it would be drawn, going by each element's usual display.
'use strict';

const tree = require('internal/browser/tree');
const { TEXT, isElement, isTag } = require('internal/browser/bindings');
const { displayOf, isDisplayed } = require('internal/browser/style');

/** Marks for a space that is kept, and for one or two line breaks that merge with those beside them. */
const [KEPT_SPACE, BREAK, PARAGRAPH_BREAK] = ['\x01', '\0', '\x02'];

function innerText(element) {
  if (!isDisplayed(element)) return tree.textContent(element);
  const pending = tree.children(element).reverse();
  let text = '';
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next === 'string') text += next;
    else if (tree.type(next) === TEXT) text += textOf(next);
    else if (isElement(next)) for (const part of partsOf(next).reverse()) pending.push(part);
  }
  const tidy = text
    .replace(/ +/g, ' ')
    .replace(/ ?([\0\x02\n\t]) ?/g, '$1')
    .replace(/^[\0\x02 ]+|[\0\x02 ]+$/g, '');
  return tidy
    .replace(/[\0\x02]+/g, (breaks) => (breaks.includes(PARAGRAPH_BREAK) ? '\n\n' : '\n'))
    .replaceAll(KEPT_SPACE, ' ');
}

function textOf(node) {
  const data = tree.data(node);
  return tree.closest(node, 'pre') ? data.replaceAll(' ', KEPT_SPACE) : data.replace(/[\t\n\r ]+/g, ' ');
}

function partsOf(element) {
  const display = displayOf(element);
  if (display === 'none') return [];
  if (isTag(element, 'br')) return ['\n'];
  if (display === 'table-cell') return [...tree.children(element), element.nextElementSibling ? '\t' : ''];
  const edge = display.startsWith('inline') ? '' : isTag(element, 'p') ? PARAGRAPH_BREAK : BREAK;
  return [edge, ...tree.children(element), edge];
}

module.exports = { innerText };
