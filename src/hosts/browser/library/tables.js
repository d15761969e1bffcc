// `<table>`, with its sections, rows and cells.
'use strict';

const tree = require('internal/browser/tree');
const { liveElements } = require('internal/browser/collections');
const { defineElement } = require('internal/browser/html_elements');
const { HTML, fail, isTag, seek } = require('internal/browser/bindings');

const isRow = (node) => isTag(node, 'tr');
const isCell = (node) => isTag(node, 'td') || isTag(node, 'th');
const firstNamed = (parent, tag) => seek(tree.firstChild(parent), tree.next, (child) => isTag(child, tag));
const lastNamed = (parent, tag) => seek(tree.lastChild(parent), tree.previous, (child) => isTag(child, tag));
const add = (tag, parent, next = null) => parent.insertBefore(tree.createElement(HTML, tag), next);
const positionIn = (list, element) => Array.prototype.indexOf.call(list ?? [], element);

const childList = (parent, name, test) =>
  (tree.state(parent)[name] ??= liveElements(() => tree.children(parent).filter(test)));

/** The table's own rows and its sections: heads first and feet last, wherever they stand in the markup. */
function partsOf(table) {
  const named = (...tags) => tree.children(table).filter((child) => tags.some((tag) => isTag(child, tag)));
  return [...named('thead'), ...named('tbody', 'tr'), ...named('tfoot')];
}

const rowsIn = (part) => (isRow(part) ? [part] : tree.children(part).filter(isRow));
const lastRowIn = (part) => (isRow(part) ? part : lastNamed(part, 'tr'));

/** Chromium words each of these in its own way, and leaves one bracket open. */
function refuseIndex(operation, index, { length }) {
  const tooHigh = `is greater than the number of rows in the table (${length})`;
  const range = operation.endsWith('deleteCell') ? `[0, ${length})` : `[-1, ${length}]`;
  const complaints = {
    HTMLTableElement: `The index provided (${index}) ${index < 0 ? 'is less than -1' : tooHigh}.`,
    HTMLTableSectionElement: `The provided index (${index} is outside the range ${range}.`,
    HTMLTableRowElement: `The value provided (${index}) is outside the range ${range}.`,
  };
  fail(operation, complaints[operation.split('.')[0]], 'IndexSizeError');
}

/** The item before which a new one goes, or `null` for the end. */
function successor(operation, list, index) {
  if ((index |= 0) === -1 || index === list.length) return null;
  return list[index] ?? refuseIndex(operation, index, list);
}

function deleteAt(operation, list, index) {
  if ((index |= 0) === -1) list[list.length - 1]?.remove();
  else (list[index] ?? refuseIndex(operation, index, list)).remove();
}

defineElement(
  'Table',
  'table',
  {},
  {
    get caption() {
      return firstNamed(this, 'caption');
    },
    get tHead() {
      return firstNamed(this, 'thead');
    },
    get tFoot() {
      return firstNamed(this, 'tfoot');
    },
    get tBodies() {
      return childList(this, 'bodies', (child) => isTag(child, 'tbody'));
    },
    get rows() {
      return (tree.state(this).rows ??= liveElements(() => partsOf(this).flatMap(rowsIn)));
    },

    createTHead() {
      return this.tHead ?? add('thead', this, tree.findFirst(this, ':scope > :not(caption, colgroup)'));
    },
    createTBody() {
      return add('tbody', this, lastNamed(this, 'tbody')?.nextSibling);
    },
    createTFoot() {
      return this.tFoot ?? add('tfoot', this);
    },

    /** At the end, it joins the last row, even if that is in the head. */
    insertRow(index = -1) {
      const next = successor('HTMLTableElement.insertRow', this.rows, index);
      const neighbour = next ?? partsOf(this).map(lastRowIn).findLast(Boolean);
      return add('tr', neighbour?.parentNode ?? lastNamed(this, 'tbody') ?? add('tbody', this), next);
    },
    deleteRow(index) {
      deleteAt('HTMLTableElement.deleteRow', this.rows, index);
    },
  },
);

defineElement(
  'TableSection',
  'thead tbody tfoot',
  {},
  {
    get rows() {
      return childList(this, 'rows', isRow);
    },
    insertRow(index = -1) {
      return add('tr', this, successor('HTMLTableSectionElement.insertRow', this.rows, index));
    },
    deleteRow(index) {
      deleteAt('HTMLTableSectionElement.deleteRow', this.rows, index);
    },
  },
);

defineElement(
  'TableRow',
  'tr',
  {},
  {
    get cells() {
      return childList(this, 'cells', isCell);
    },
    get rowIndex() {
      return positionIn(tree.closest(this, 'table')?.rows, this);
    },
    get sectionRowIndex() {
      return positionIn(tree.parent(this)?.rows, this);
    },
    insertCell(index = -1) {
      return add('td', this, successor('HTMLTableRowElement.insertCell', this.cells, index));
    },
    deleteCell(index) {
      deleteAt('HTMLTableRowElement.deleteCell', this.cells, index);
    },
  },
);

defineElement(
  'TableCell',
  'td th',
  { numbers: 'colSpan rowSpan' },
  {
    get cellIndex() {
      return positionIn(tree.parent(this)?.cells, this);
    },
  },
);
