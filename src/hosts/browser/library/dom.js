// Loads every interface of the document, since the parser may need any of them, and makes the page's document.
'use strict';

const page = require('internal/browser/page');
const tree = require('internal/browser/tree');

// `window` is an `EventTarget` from here on, and the end of each event's path.
require('internal/browser/window');
require('internal/browser/forms');
require('internal/browser/tables');

const { interfaces, Image } = require('internal/browser/html_elements');
const { Option } = require('internal/browser/select');
const parts = ['attributes', 'collections', 'document', 'element', 'node', 'observers', 'style', 'traversal'];
Object.assign(exports, interfaces, { Image, Option }, ...parts.map((part) => require(`internal/browser/${part}`)));

const document = (exports.document = tree.document());

// A lone script stands at the end of an empty body.
if (page.entry.kind !== 'page') {
  const { progress } = require('internal/browser/loading');
  const script = tree.parseDocument(document, '<!doctype html><body><script></script>').body.firstChild;
  tree.insert(script, document.createTextNode(page.entry.text), null);
  if (page.entry.kind === 'module') script.type = 'module';
  else if (progress.readyState === 'loading') progress.currentScript = script;
}
