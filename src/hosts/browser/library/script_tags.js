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
/** @type {Runner | undefined} A script that was written into the page, and that the parser must wait for. */
let writtenScript;
/** What was written after it. */
let writtenRest = '';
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

/** To the parser they are part of an unquoted value, so the page loads and then does something else. */
function warnOfCurlyQuotes(html) {
  const excerpt = /=\s*[“”‘’]/.test(html) && /<[a-z][\w-]*\s(?:[^<>"']|"[^<>"]*"|'[^<>']*')*?=\s*[“”‘’]/i.exec(html)?.[0];
  if (excerpt) page.warn('this attribute is in curly quotes', 'type straight ones in their place', excerpt);
}

function parsePage(html) {
  warnOfCurlyQuotes(html);
  preload(html);
  tree.startPage(document, html);
  parseOn();
}

/** Parses until a script is not here yet, or to the end. */
function parseOn() {
  for (let isBlocked = false; !isBlocked;) {
    let run = writtenScript;
    writtenScript = undefined;
    if (!run) {
      const { inserted, script } = tree.continuePage(writtenRest);
      writtenRest = '';
      noteParsed(inserted);
      host.microtaskCheckpoint();
      if (!script) return finishParsing();
      run = startParsed(script);
    }
    let hasRun = !run;
    run?.(() => (isBlocked ? loop.queueLoadingStep(parseOn) : (hasRun = true)));
    isBlocked = !hasRun;
  }
}

/** @returns {Runner | undefined} the script, if the parser must wait for it */
function startParsed(script) {
  const state = Object.assign(tree.state(script), { keepsOrder: true, isParsed: true });
  const [kind, isExternal] = [kindOf(script), script.hasAttribute('src')];
  const run = prepare(script);
  state.blocksParser = kind === 'classic' && !(isExternal && (script.async || script.defer));
  if (!run || state.blocksParser) return run;
  if (script.async) runWhenReady(run);
  else deferred.push(run);
}

/** For a script that the program has put in the document. */
function startInserted(script) {
  const run = prepare(script);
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
  loop.queueEvent(function asyncScript() {
    run(allowLoad);
  });
}

/**
 * Starts to fetch whatever a script needs, unless it is not to run.
 * @returns {Runner | undefined}
 */
function prepare(script) {
  const { isParsed } = tree.state(script);
  const [kind, isExternal, text] = [kindOf(script), script.hasAttribute('src'), script.text];
  if (tree.hasStarted(script) || !kind || !(isExternal || text) || !isConnected(script)) return undefined;
  tree.markStarted(script);
  if (kind === 'importmap') return void attempt(() => modules().addImportMap(text));
  const inline = isExternal
    ? null
    : { name: isParsed ? page.entry.name : '<script>', text: isParsed ? page.keepInPlace(text) : text };
  if (kind === 'classic' && inline)
    return (next) => (runClassic(script, inline, isParsed && !progress.currentScript), next());
  const url = inline ? modules().addInline(inline) : script.src;
  const fetch =
    kind === 'module'
      ? fetching().inAdvance((finish) => modules().fetchGraph(url, finish))
      : (preloads.get(url) ?? startFetch(url));
  preloads.delete(url);
  return (next) =>
    fetch((source) => {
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
  const { currentScript } = progress;
  if (currentScript && tree.state(currentScript).blocksParser) return writeIntoPage(html);
  if (currentScript?.hasAttribute('src'))
    return page.warn('document.write() does nothing in an async or deferred script');
  if (progress.readyState !== 'loading' && !hasReopened) {
    hasReopened = true;
    document.documentElement.innerHTML = '';
  }
  document.body?.insertAdjacentHTML('beforeend', html);
}

function writeIntoPage(html) {
  while (html && !writtenScript) {
    const { inserted, script, rest } = tree.writeToPage(html);
    noteParsed(inserted);
    const run = script && startParsed(script);
    if (run && script.hasAttribute('src')) writtenScript = run;
    else run?.(() => {});
    html = rest;
  }
  writtenRest += html;
}

module.exports = { parsePage, startInserted, write };
