// `fetch`, over the simulated network.
'use strict';

const host = require('internal/host');
const { parseURL } = require('internal/web/natives');
const { Body } = require('internal/web/body');
const { Headers, seal } = require('internal/web/headers');
const { send, readDataURL } = require('internal/web/network');
const { describeRequest } = require('internal/web/request');
const { responseWith } = require('internal/web/response');
const { requireArguments } = require('internal/web/interfaces');

function fetch(input, init = undefined) {
  const promise = new Promise((resolve, reject) => {
    requireArguments(arguments.length, 'Window.fetch', 'input');
    const { method, url, signal, options } = describeRequest('Window.fetch', input, init);
    if (signal?.aborted) throw signal.reason;
    // Made now, so that its stack shows the call.
    const error = new TypeError(host.isBrowser ? 'Failed to fetch' : 'fetch failed');
    const cancel = start({ method, url, redirect: options.redirect }, (outcome) => {
      stopWatching?.();
      if (outcome.failure) reject(withCause(error, outcome));
      else resolve(toResponse(outcome, signal));
    });
    const stopWatching =
      signal &&
      require('internal/web/abort').onAbort(signal, () => {
        cancel();
        reject(signal.reason);
      });
  });
  // Node wraps it in one more promise, and the extra tick can be seen.
  return host.isBrowser ? promise : promise.then();
}

/** Like `send`, but also for the addresses that need no network. */
function start(request, receive) {
  if (/^https?:/.test(request.url)) return send(request, receive);
  const outcome = request.url.startsWith('data:') ? readDataURL(request.url) : { failure: 'unknown scheme' };
  require('internal/web/blob').readLater(2, () => receive(outcome));
  return () => {};
}

/** Node says why, and a page is not told. */
function withCause(error, { failure, code }) {
  if (host.isBrowser) return error;
  const cause = Object.assign(new Error(failure), code && { code });
  return Object.defineProperty(error, 'cause', { value: cause, writable: true, configurable: true });
}

function toResponse({ headers, body, ...rest }, signal) {
  const isOtherOrigin = host.isBrowser && parseURL(rest.url).origin !== parseURL(host.baseURL())?.origin;
  const type = isOtherOrigin && !rest.url.startsWith('data:') ? 'cors' : 'basic';
  return responseWith({ ...rest, type, headers: seal(new Headers(), headers), body: new Body(body, signal) });
}

module.exports = { fetch };
