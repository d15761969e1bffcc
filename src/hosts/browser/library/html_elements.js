// The interfaces of particular HTML elements, apart from forms and their fields.
'use strict';

const loop = require('internal/browser/loop');
const tree = require('internal/browser/tree');
const { fire, listenersOf, getHandler, setHandler } = require('internal/web/event_target');
const { HTMLElement } = require('internal/browser/element');
const { reflect } = require('internal/browser/attributes');
const { liveElements } = require('internal/browser/collections');
const { BODY_HANDLERS } = require('internal/browser/handlers');
const {
  HTML,
  ATTRIBUTE_CHANGED,
  defineNodes,
  defineAccessor,
  defineLacking,
  mixIn,
  isConnected,
} = require('internal/browser/bindings');

/**
 * Makes and exports the class `HTML<name>Element`.
 * @param {string} name
 * @param {string} tags
 * @param {object} [reflected] for `reflect`
 * @param {object} [members]
 */
function defineElement(name, tags, reflected = {}, members = {}) {
  const fullName = `HTML${name}Element`;
  const constructor = { [fullName]: class extends HTMLElement {} }[fullName];
  defineNodes(constructor, tags);
  reflect(constructor, reflected);
  mixIn(members, constructor);
  interfaces[fullName] = constructor;
  return constructor;
}

const interfaces = {};

const PLAIN = {
  BR: 'br',
  Div: 'div',
  Head: 'head',
  Heading: 'h1 h2 h3 h4 h5 h6',
  Html: 'html',
  LI: 'li',
  OList: 'ol',
  Paragraph: 'p',
  Pre: 'pre',
  Span: 'span',
  Style: 'style',
  TableCell: 'td th',
  Title: 'title',
  UList: 'ul',
};
for (const name in PLAIN) defineElement(name, PLAIN[name]);

defineElement('IFrame', 'iframe', { urls: 'src', strings: 'name' });
defineElement('Link', 'link', { urls: 'href', strings: 'rel type media' });
defineElement('Meta', 'meta', { strings: 'name content' });
defineElement('Progress', 'progress', { numbers: 'value max' });
defineLacking(defineElement('Canvas', 'canvas', { numbers: 'width height' }), 'getContext toDataURL toBlob');
defineElement(
  'Template',
  'template',
  {},
  {
    get content() {
      return tree.content(this);
    },
  },
);

const body = defineElement('Body', 'body');
for (const name of BODY_HANDLERS) {
  const type = name.slice(2);
  defineAccessor(
    body,
    name,
    () => getHandler(globalThis, type),
    (handler) => setHandler(globalThis, type, handler),
  );
}

const textMembers = {
  get text() {
    return this.textContent;
  },
  set text(value) {
    this.textContent = value;
  },
};

const anchor = defineElement(
  'Anchor',
  'a',
  { urls: 'href', strings: 'target rel download name type' },
  {
    toString() {
      return this.href;
    },
  },
);
mixIn(textMembers, anchor);
for (const part of ['origin', 'protocol', 'host', 'hostname', 'port', 'pathname', 'search', 'hash']) {
  defineAccessor(anchor, part, function () {
    return (this.href && require('internal/browser/location').resolveURL(this.href)?.[part]) ?? '';
  });
}

const script = defineElement(
  'Script',
  'script',
  { urls: 'src', strings: 'type charset crossOrigin', flags: 'defer noModule' },
  {
    /** A script that the program makes is async unless it says otherwise. */
    get async() {
      return this.hasAttribute('async') || !tree.state(this).keepsOrder;
    },
    set async(value) {
      tree.state(this).keepsOrder = !this.toggleAttribute('async', !!value);
    },

    [ATTRIBUTE_CHANGED](name) {
      if (name === 'src' && isConnected(this)) require('internal/browser/script_tags').startInserted(this);
    },
  },
);
mixIn(textMembers, script);

const image = defineElement(
  'Image',
  'img',
  { urls: 'src', strings: 'alt loading crossOrigin', numbers: 'width height' },
  {
    get complete() {
      return !tree.state(this).request;
    },

    [ATTRIBUTE_CHANGED](name, value) {
      if (name !== 'src' || !value) return;
      const request = (tree.state(this).request = {});
      loop.queueEvent(() => loadImage(this, request));
    },
  },
);

/** Nothing is drawn, so an image is fetched only for the sake of its listeners. */
function loadImage(element, request) {
  const state = tree.state(element);
  const finish = (source) => {
    if (state.request !== request) return;
    state.request = undefined;
    fire(element, source ? 'load' : 'error', { isFromHost: true });
  };
  if (['load', 'error'].every((type) => listenersOf(element, type).length === 0)) finish(true);
  else if (state.request === request) require('internal/browser/fetching').fetchSource(element.src, finish);
}

function Image(width, height) {
  return Object.assign(tree.createElement(HTML, 'img'), width && { width }, height && { height });
}
Image.prototype = image.prototype;

defineElement(
  'Details',
  'details',
  { flags: 'open' },
  {
    [ATTRIBUTE_CHANGED](name, value, oldValue) {
      const state = tree.state(this);
      if (name !== 'open' || (value === null) === (oldValue === null)) return;
      if (state.toggle !== undefined) loop.cancel(state.toggle);
      state.toggle = loop.queueEvent(() => fire(this, 'toggle', { isFromHost: true }));
    },
  },
);

defineElement(
  'Dialog',
  'dialog',
  { flags: 'open' },
  {
    get returnValue() {
      return tree.state(this).returnValue ?? '';
    },
    set returnValue(value) {
      tree.state(this).returnValue = `${value}`;
    },
    show() {
      this.open = true;
    },
    showModal() {
      this.open = true;
    },

    close(result = this.returnValue) {
      if (!this.open) return;
      Object.assign(this, { open: false, returnValue: result });
      loop.queueEvent(() => fire(this, 'close', { isFromHost: true }));
    },
  },
);

const listOf = (element, name, selectors) =>
  (tree.state(element)[name] ??= liveElements(() => tree.findAll(element, selectors)));

/** Makes an element at `index` among `siblings`, or else at the end of `parent`. */
function insertAt(tag, siblings, index, parent) {
  const [element, next] = [tree.createElement(HTML, tag), siblings[index]];
  return (next?.parentNode ?? parent).insertBefore(element, next ?? null);
}

const rowMembers = {
  get rows() {
    return listOf(this, 'rows', ':scope > tr, :scope > :is(thead, tbody, tfoot) > tr');
  },
  insertRow(index = -1) {
    return insertAt('tr', this.rows, index, this.tBodies ? (this.tBodies[0] ?? this.createTBody()) : this);
  },
  deleteRow(index) {
    [...this.rows].at(index)?.remove();
  },
};

mixIn(
  rowMembers,
  defineElement('TableSection', 'thead tbody tfoot'),
  defineElement(
    'Table',
    'table',
    {},
    {
      get tHead() {
        return tree.findFirst(this, ':scope > thead');
      },
      get tBodies() {
        return listOf(this, 'bodies', ':scope > tbody');
      },
      createTBody() {
        return this.appendChild(tree.createElement(HTML, 'tbody'));
      },
    },
  ),
);

defineElement(
  'TableRow',
  'tr',
  {},
  {
    get cells() {
      return listOf(this, 'cells', ':scope > :is(td, th)');
    },
    get rowIndex() {
      return [...(this.closest('table')?.rows ?? [])].indexOf(this);
    },
    insertCell(index = -1) {
      return insertAt('td', this.cells, index, this);
    },
    deleteCell(index) {
      [...this.cells].at(index)?.remove();
    },
  },
);

module.exports = { interfaces, Image, defineElement, listOf };
