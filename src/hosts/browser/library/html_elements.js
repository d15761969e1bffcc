// The interfaces of particular HTML elements, apart from tables, forms and fields.
'use strict';

const loop = require('internal/browser/loop');
const tree = require('internal/browser/tree');
const { fire, listenersOf, getHandler, setHandler } = require('internal/web/event_target');
const { HTMLElement } = require('internal/browser/element');
const { reflect } = require('internal/browser/attributes');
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

const interfaces = {};

/**
 * Makes the class `HTML<name>Element`, and adds it to `interfaces`.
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
  const urlOf = ({ href }) => (href ? require('internal/browser/location').resolveURL(href) : undefined);
  function get() {
    return urlOf(this)?.[part] ?? '';
  }
  function set(value) {
    if (urlOf(this)) this.href = require('internal/web/natives').changeURL(this.href, part, value).href;
  }
  defineAccessor(anchor, part, get, part === 'origin' ? undefined : set);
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

module.exports = { interfaces, Image, defineElement };
