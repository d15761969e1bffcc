// Reads a page, and decides when each `<script>` runs.
'use strict';

const host = require('internal/host');
const loop = require('internal/browser/loop');
const page = require('internal/browser/page');
const tree = require('internal/browser/tree');
const { document } = require('internal/browser/dom');
const { fire } = require('internal/web/event_target');
const { DOCUMENT, isConnected } = require('internal/browser/bindings');
const { noteParsed } = require('internal/browser/mutation');
const { progress, deferred, delayLoad, finishParsing } = require('internal/browser/loading');

const fetching = () => require('internal/browser/fetching');
const modules = () => require('internal/browser/modules');

/**
 * @typedef {(next: () => void) => void} Runner Runs a script once it has arrived, and then calls `next`.
 */

/** By URL: the fetches that were started before the parser came to their tags. */
const preloads = new Map();
/** What `document.write` has put ahead of the rest of the page, or `null` unless the parser waits for a script. */
let written = null;
/** @type {Runner[]} The scripts that the program made with `async = false`. */
const inOrder = [];

/** @returns {'classic' | 'module' | 'importmap' | undefined} */
function kindOf(script) {
  const type = script.type.trim().toLowerCase();
  if (type === 'module' || type === 'importmap') return type;
  return /^$|^(text|application)\/(x-)?(java|ecma)script$/.test(type) && !script.noModule ? 'classic' : undefined;
}

function startFetch(url) {
  const { fetchSource, inAdvance } = fetching();
  return inAdvance((finish) => fetchSource(url, finish));
}

/** Chromium looks ahead for scripts, so they all load at once although the parser stops at each. */
function preload(html) {
  if (!/<script[^>]*src/i.test(html)) return;
  const scripts = tree.findAll(tree.parseDocument(tree.create(DOCUMENT), html), 'script[src]');
  tree.takeNewWithHandlers();
  for (const { src } of scripts.filter((script) => kindOf(script) === 'classic')) {
    if (!preloads.has(src)) preloads.set(src, startFetch(src));
  }
}

function parsePage(html) {
  preload(html);
  tree.startPage(document, html);
  parseOn();
}

/** Parses until a script is not here yet, or to the end. */
function parseOn() {
  for (let isBlocked = false; !isBlocked; ) {
    const { inserted, script } = tree.continuePage(written ?? '');
    written = script && '';
    noteParsed(inserted);
    host.microtaskCheckpoint();
    if (!script) return finishParsing();
    const run = startParsed(script);
    let hasRun = !run;
    run?.(() => (isBlocked ? loop.queueLoadingStep(parseOn) : (hasRun = true)));
    isBlocked = !hasRun;
  }
}

/** @returns {Runner | undefined} the script, if the parser must wait for it */
function startParsed(script) {
  tree.state(script).keepsOrder = true;
  const [kind, isExternal] = [kindOf(script), script.hasAttribute('src')];
  const run = prepare(script, { isParsed: true });
  if (!run || (kind === 'classic' && !isExternal)) return run;
  if (script.async) runWhenReady(run);
  else if (script.defer || kind === 'module') deferred.push(run);
  else return run;
}

/** For a script that the program has put in the document. */
function startInserted(script) {
  const run = prepare(script, { isParsed: false });
  if (!run) return;
  if (kindOf(script) === 'classic' && !script.hasAttribute('src')) run(() => {});
  else if (script.async) runWhenReady(run);
  else if (inOrder.push(run) === 1) runWhenReady(runInOrder);
}

function runInOrder(next) {
  inOrder[0](() => {
    inOrder.shift();
    if (inOrder.length > 0) runWhenReady(runInOrder);
    next();
  });
}

/** @param {Runner} run */
function runWhenReady(run) {
  const allowLoad = delayLoad();
  loop.queueEvent(function asyncScript() { run(allowLoad); });
}

/**
 * Starts to fetch whatever a script needs, unless it is not to run.
 * @returns {Runner | undefined}
 */
function prepare(script, { isParsed }) {
  const [kind, isExternal, text] = [kindOf(script), script.hasAttribute('src'), script.text];
  if (tree.hasStarted(script) || !kind || !(isExternal || text) || !isConnected(script)) return undefined;
  tree.markStarted(script);
  if (kind === 'importmap') return void attempt(() => modules().addImportMap(text));
  const inline = isExternal ? null : { name: isParsed ? page.entry.name : '<script>', text: isParsed ? page.keepInPlace(text) : text };
  if (kind === 'classic' && inline) return (next) => (runClassic(script, inline, isParsed), next());
  const url = inline ? modules().addInline(inline) : script.src;
  const fetch = kind === 'module'
    ? fetching().inAdvance((finish) => modules().fetchGraph(url, finish))
    : (preloads.get(url) ?? startFetch(url));
  preloads.delete(url);
  return (next) => fetch((source) => {
    if (source && kind === 'module') modules().run(url);
    else if (source) runClassic(script, source, true);
    if (!source || isExternal) fire(script, source ? 'load' : 'error', { isFromHost: true });
    next();
  });
}

function attempt(work) {
  try {
    work();
  } catch (error) {
    host.reportError(error);
  }
}

function runClassic(script, source, isFromHost) {
  const outer = progress.currentScript;
  if (script.hasAttribute('src')) modules().scriptURLs.set(source.name, script.src);
  progress.currentScript = script;
  attempt(() => page.runClassic(source));
  if (isFromHost) host.microtaskCheckpoint();
  progress.currentScript = outer;
}

let hasReopened = false;

/** `document.write`. Once the page has been read, the first call wipes it. */
function write(html) {
  if (written !== null && progress.currentScript) {
    // Markup with a script in it waits until the script that wrote it has ended.
    if (written || /<script/i.test(html)) written += html;
    else noteParsed(tree.writeToPage(html));
    return;
  }
  if (progress.readyState !== 'loading' && !hasReopened) {
    hasReopened = true;
    document.documentElement.innerHTML = '';
  }
  document.body?.insertAdjacentHTML('beforeend', html);
}

module.exports = { parsePage, startInserted, write };
