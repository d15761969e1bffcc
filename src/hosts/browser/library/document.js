// `Document` and `DOMParser`
'use strict';

const page = require('internal/browser/page');
const tree = require('internal/browser/tree');
const { defineHandlers } = require('internal/web/event_target');
const { INTERNAL, defineInterface, unsupported } = require('internal/web/interfaces');
const { progress } = require('internal/browser/loading');
const { Node, parentMembers } = require('internal/browser/node');
const { searchMembers } = require('internal/browser/element');
const { listOf, liveNodes, watching } = require('internal/browser/collections');
const { NodeFilter, TreeWalker } = require('internal/browser/traversal');
const { newText, clone, remove, parseDocument } = require('internal/browser/mutation');
const {
  HTML,
  COMMENT,
  DOCUMENT,
  DOCTYPE,
  FRAGMENT,
  defineNodes,
  defineLacking,
  mixIn,
  fail,
  requireNode,
  isTag,
  seek,
  splitOnSpaces,
} = require('internal/browser/bindings');

const isPage = (document) => document === tree.document();
const place = () => require('internal/browser/location');
const newDocument = (html) => parseDocument(tree.create(DOCUMENT), html);

const section = ({ documentElement: root }, name) =>
  root && seek(tree.firstChild(root), tree.next, (child) => isTag(child, name));

const cookies = new Map();

const implementation = {
  createHTMLDocument(title = undefined) {
    return Object.assign(newDocument('<!doctype html>'), title !== undefined && { title });
  },
};

class Document extends Node {
  constructor() {
    return tree.create(DOCUMENT);
  }

  get documentElement() {
    return this.firstElementChild;
  }
  get doctype() {
    return tree.children(this).find((node) => tree.type(node) === DOCTYPE) ?? null;
  }
  get head() {
    return section(this, 'head');
  }
  get body() {
    return section(this, 'body');
  }
  get forms() {
    return listOf(this, 'form');
  }
  get images() {
    return listOf(this, 'img');
  }
  get links() {
    return listOf(this, ':link', watching('href'));
  }
  get scripts() {
    return listOf(this, 'script');
  }
  get activeElement() {
    return (isPage(this) && tree.focused()) || this.body;
  }
  get currentScript() {
    return isPage(this) ? progress.currentScript : null;
  }
  get readyState() {
    return isPage(this) ? progress.readyState : 'complete';
  }
  get defaultView() {
    return isPage(this) ? globalThis : null;
  }
  get location() {
    return isPage(this) ? place().location : null;
  }
  set location(url) {
    place().navigate(url);
  }
  get URL() {
    return place().location.href;
  }
  get documentURI() {
    return this.URL;
  }
  get referrer() {
    return '';
  }
  get implementation() {
    return implementation;
  }
  get characterSet() {
    return 'UTF-8';
  }
  get contentType() {
    return 'text/html';
  }
  get compatMode() {
    return this.doctype ? 'CSS1Compat' : 'BackCompat';
  }
  get visibilityState() {
    return 'visible';
  }
  get hidden() {
    return false;
  }
  get title() {
    return splitOnSpaces(tree.findFirst(this, 'title')?.textContent ?? '').join(' ');
  }
  get cookie() {
    return [...cookies].map(([name, value]) => (name ? `${name}=${value}` : value)).join('; ');
  }

  set title(text) {
    const title = tree.findFirst(this, 'title') ?? this.head?.appendChild(this.createElement('title'));
    if (title) title.textContent = `${text}`;
  }

  set cookie(text) {
    const [, name = '', value, options] = /^(?:([^=;]*)=)?([^;]*)(.*)/s.exec(text);
    const [, maxAge] = /;\s*max-age=(-?\d+)/i.exec(options) ?? [];
    const [, expiry] = /;\s*expires=([^;]+)/i.exec(options) ?? [];
    cookies.delete(name.trim());
    if (!(maxAge ? maxAge <= 0 : expiry && Date.parse(expiry) <= Date.now())) cookies.set(name.trim(), value.trim());
  }

  hasFocus() {
    return isPage(this);
  }
  getElementById(id) {
    return tree.findById(this, id);
  }
  getElementsByName(name) {
    const find = () => tree.findAll(this, '[name]').filter((own) => tree.attribute(own, 'name') === `${name}`);
    return liveNodes(find, watching('name'));
  }
  createElement(name) {
    return tree.createElement(HTML, checkName(`${name}`).toLowerCase());
  }
  createElementNS(namespace, name) {
    return tree.createElement(namespace ?? '', checkName(`${name}`));
  }
  createTextNode(data) {
    return newText(data);
  }
  createComment(data) {
    return tree.create(COMMENT, data);
  }
  createDocumentFragment() {
    return tree.create(FRAGMENT);
  }
  createTreeWalker(root, whatToShow = NodeFilter.SHOW_ALL, filter = null) {
    return new TreeWalker(INTERNAL, root, whatToShow, filter);
  }
  importNode(node, deep = false) {
    return clone(requireNode('Document.importNode', 1, node), deep);
  }
  write(...parts) {
    require('internal/browser/script_tags').write(parts.join(''));
  }
  writeln(...parts) {
    this.write(...parts, '\n');
  }

  adoptNode(node) {
    remove(requireNode('Document.adoptNode', 1, node));
    return node;
  }

  createEvent(name) {
    const kinds = { ...require('internal/web/event'), ...require('internal/browser/events') };
    const Kind =
      kinds[name.replace(/^HTML|s$/g, '')] ??
      fail('Document.createEvent', `The provided event type ('${name}') is invalid.`, 'NotSupportedError');
    return new Kind('');
  }
}

function checkName(name) {
  if (/^[a-z_:\x80-\uffff][^\s/>\0]*$/i.test(name)) return name;
  fail('Document.createElement', `The tag name provided ('${name}') is not a valid name.`, 'InvalidCharacterError');
}

class HTMLDocument extends Document {}

class DOMParser {
  parseFromString(html, type) {
    if (type !== 'text/html') throw unsupported(`Parsing ${type}`);
    return newDocument(html);
  }
}

defineInterface(DOMParser);
defineNodes(Document);
defineNodes(HTMLDocument, '#document');
for (const members of [parentMembers, searchMembers]) mixIn(members, Document);
defineHandlers(Document.prototype, [
  ...page.handlerNames.map((name) => name.slice(2)),
  'readystatechange',
  'visibilitychange',
]);
defineLacking(
  Document,
  'createRange getSelection createNodeIterator elementFromPoint execCommand evaluate startViewTransition',
);

module.exports = { Document, HTMLDocument, DOMParser };
