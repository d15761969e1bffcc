// The life of a page, from its first script to `load`.
'use strict';

const host = require('internal/host');
const loop = require('internal/browser/loop');
const page = require('internal/browser/page');

const progress = {
  /** @type {'loading' | 'interactive' | 'complete'} */
  readyState: 'loading',
  currentScript: null,
};

/** @type {((next: () => void) => void)[]} Deferred scripts and modules. Each calls `next` once it has run. */
const deferred = [];

/** How many things `load` waits for. The first is `DOMContentLoaded`. */
let obstacles = 1;

function start() {
  for (const event of page.userEvents) {
    loop.queueInput(function userEvent() {
      require('internal/browser/user').act(event);
    }, event.at);
  }
  const { entry } = page;
  if (entry.kind === 'page') return require('internal/browser/script_tags').parsePage(entry.text);
  if (entry.kind === 'module') deferred.push((next) => require('internal/browser/modules').runEntry(entry, next));
  try {
    if (entry.kind === 'classic') page.runClassic(entry);
  } catch (error) {
    host.reportError(error);
  }
  host.microtaskCheckpoint();
  finishParsing();
}

function finishParsing() {
  loop.queueLoadingStep(function endOfDocument() {
    progress.currentScript = null;
    setReadyState('interactive');
    runDeferred();
  });
}

/** A loop, since a script that has arrived already calls `next` at once. */
function runDeferred() {
  while (deferred.length > 0) {
    let [hasRun, isWaiting] = [false, false];
    deferred.shift()(() => (isWaiting ? runDeferred() : (hasRun = true)));
    if (!hasRun) return void (isWaiting = true);
  }
  announce('DOMContentLoaded');
  removeObstacle();
}

/** Keeps `load` back until the function that it returns is called. */
function delayLoad() {
  if (progress.readyState === 'complete') return () => {};
  obstacles++;
  return removeObstacle;
}

function removeObstacle() {
  if (--obstacles > 0) return;
  setReadyState('complete');
  announce('load');
  announce('pageshow');
}

function setReadyState(state) {
  progress.readyState = state;
  announce('readystatechange');
}

/** A script that has no document and no listener for this event need not load either. */
function announce(type) {
  const isHeard =
    page.isLoaded('internal/browser/dom') ||
    (page.isLoaded('internal/web/event_target') &&
      require('internal/web/event_target').listenersOf(globalThis, type).length > 0);
  if (isHeard) require('internal/browser/window').announceProgress(type);
}

module.exports = { progress, deferred, start, finishParsing, delayLoad };
