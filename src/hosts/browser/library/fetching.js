// Fetches what a page is made of, from the scenario's routes or else from the files beside it.
'use strict';

const page = require('internal/browser/page');
const { decodeText, parseURL } = require('internal/web/natives');
const { hasRoute, readDataURL, send } = require('internal/web/network');
const { location } = require('internal/browser/location');

/** @typedef {{ name: string, text: string }} Source */

/**
 * @param {string} url
 * @param {(source: Source | null) => void} receive runs in a later task
 */
function fetchSource(url, receive) {
  const parts = parseURL(url);
  const toSource = ({ status, body }) => (status < 300 ? { name: url, text: body ? decodeText(body) : '' } : null);
  const deliver = (source) =>
    page.afterFileLatency(function loaded() {
      receive(source);
    }, url);
  if (!parts) return deliver(null);
  if (parts.protocol === 'data:') return deliver(toSource(readDataURL(url)));
  if (parts.origin !== location.origin || hasRoute('GET', url)) {
    return void send({ method: 'GET', url }, (reply) => receive(toSource(reply)));
  }
  const file = page.readFile(parts.pathname) ?? null;
  if (!file) {
    const help = 'name a file beside the page, or give the scenario a route for it';
    page.warn(`cannot load ${parts.pathname}`, help, parts.pathname.split('/').at(-1));
  }
  deliver(file);
}

/**
 * Starts some work, and gives a function that hands over its result: at once if it has ended, or else when it does.
 * @template T
 * @param {(finish: (result: T) => void) => void} work
 * @returns {(receive: (result: T) => void) => void}
 */
function inAdvance(work) {
  let [waiting, outcome] = [[], undefined];
  work((result) => {
    const receivers = waiting;
    [waiting, outcome] = [null, result];
    for (const receive of receivers) receive(result);
  });
  return (receive) => (waiting ? waiting.push(receive) : receive(outcome));
}

module.exports = { fetchSource, inAdvance };
