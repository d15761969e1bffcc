// Inline handlers, such as `onclick="save()"`.
'use strict';

const host = require('internal/host');
const page = require('internal/browser/page');
const tree = require('internal/browser/tree');
const { ATTRIBUTE_CHANGED, isTag } = require('internal/browser/bindings');
const { setHandler } = require('internal/web/event_target');

/** On `<body>` these belong to the window. */
const BODY_HANDLERS = ['onblur', 'onerror', 'onfocus', 'onload', 'onresize', 'onscroll', ...page.windowHandlerNames];

/** @param {string | null} body */
function setInlineHandler(element, name, body) {
  const target = isTag(element, 'body') && BODY_HANDLERS.includes(name) ? globalThis : element;
  if (target === element && !page.handlerNames.includes(name)) return;
  setHandler(target, name.slice(2), null, body === null ? undefined : () => compile(target, name, body));
}

/** The handler sees the properties of its element, then of its form, then of the document, as variables. */
function compile(target, name, body) {
  const scopes = target === globalThis ? [] : [tree.document(), target.form ?? { __proto__: null }, target];
  const parameters = target === globalThis && name === 'onerror' ? 'event, source, lineno, colno, error' : 'event';
  const heading = scopes.map((_, index) => `with (this[${index}]) `).join('');
  const text = `${heading}return function ${name}(${parameters}) {\n${body}\n}`;
  try {
    return page.compileFunction({ name: `<${name}>`, text }).call(scopes);
  } catch (error) {
    host.reportError(error);
    return null;
  }
}

/** For elements that were made with their attributes in place. */
function adoptInlineHandlers() {
  for (const element of tree.takeNewWithHandlers()) {
    for (const name of tree.attributeNames(element)) setInlineHandler(element, name, tree.attribute(element, name));
    // An image is fetched only if someone listens, and now someone may.
    if (isTag(element, 'img')) element[ATTRIBUTE_CHANGED]('src', tree.attribute(element, 'src'));
  }
}

module.exports = { BODY_HANDLERS, setInlineHandler, adoptInlineHandlers };
