// `location` and `history`. There is only one page, so to leave it is to end the run.
'use strict';

const host = require('internal/host');
const loop = require('internal/browser/loop');
const page = require('internal/browser/page');
const { parseURL, changeURL, decodeText, percentDecode } = require('internal/web/natives');
const { INTERNAL, defineInterface, requireInternal } = require('internal/web/interfaces');

const PARTS = ['href', 'origin', 'protocol', 'host', 'hostname', 'port', 'pathname', 'search', 'hash'];
/** In milliseconds. The old page runs until the new one has arrived. */
const NAVIGATION_TIME = 10;

const entries = [{ url: parseURL('http://localhost/'), state: null }];
let position = 0;
let isLeaving = false;

const baseURL = () => entries[position].url.href;
const resolveURL = (text) => parseURL(text, baseURL());
const withoutFragment = ({ href }) => href.split('#')[0];
const fail = (...details) => require('internal/browser/bindings').fail(...details);

function announce(kind, type, init, options) {
  const event = new (require('internal/browser/events')[kind])(type, init);
  require('internal/web/event_target').dispatch(globalThis, event, options);
}

function record(entry, replaces) {
  if (!replaces) entries.length = ++position;
  entries[position] = entry;
}

function announceArrival(from, options) {
  const { url, state } = entries[position];
  announce('PopStateEvent', 'popstate', { state }, options);
  if (url.hash === from.hash || withoutFragment(url) !== withoutFragment(from)) return;
  loop.queueEvent(function hashchange() {
    announce('HashChangeEvent', 'hashchange', { oldURL: from.href, newURL: url.href }, { isFromHost: true });
  });
}

function navigate(address, replaces = false) {
  const from = entries[position].url;
  const url = resolveURL(address) ?? fail('Location.assign', `'${address}' is not a valid URL.`, 'SyntaxError');
  if (url.protocol === 'javascript:') {
    const text = decodeText(percentDecode(url.href.slice(url.protocol.length)));
    loop.queueEvent(() => page.runClassic({ name: '<link>', text }));
  } else if (url.href.includes('#') && withoutFragment(url) === withoutFragment(from)) {
    record({ url, state: null }, replaces || url.href === from.href);
    announceArrival(from);
  } else if (url.protocol.startsWith('http')) {
    leaveFor(url.href);
  }
}

function leaveFor(address, help = undefined) {
  if (isLeaving) return;
  isLeaving = true;
  page.warn(`the page navigates to ${resolveURL(address)?.href ?? address}, which ends the run`, help);
  host.setTimer(function navigation() {
    announce('PageTransitionEvent', 'pagehide', {}, { isFromHost: true });
    page.leave();
  }, NAVIGATION_TIME);
}

class Location {
  constructor(token = undefined) {
    requireInternal(token);
  }

  assign(url) {
    navigate(url);
  }
  replace(url) {
    navigate(url, true);
  }
  reload() {
    leaveFor(baseURL());
  }
  toString() {
    return baseURL();
  }
}

for (const part of PARTS) {
  Object.defineProperty(Location.prototype, part, {
    get: () => entries[position].url[part],
    set(value) {
      if (part === 'href') return navigate(value);
      if (part !== 'hash') return navigate(changeURL(baseURL(), part, value).href);
      const url = resolveURL(`#${`${value}`.replace(/^#/, '')}`);
      if (url.hash !== entries[position].url.hash) navigate(url.href);
    },
    configurable: true,
  });
}

function changeState(method, state, address) {
  const url = resolveURL(address ?? baseURL());
  if (url?.origin !== entries[position].url.origin) {
    fail(
      `History.${method}`,
      `A history state object with URL '${url?.href ?? address}' cannot be created in this document.`,
      'SecurityError',
    );
  }
  record({ url, state: require('internal/web/clone').structuredClone(state) }, method === 'replaceState');
}

class History {
  constructor(token = undefined) {
    requireInternal(token);
  }

  get length() {
    return entries.length;
  }
  get state() {
    return entries[position].state;
  }

  pushState(state, _title, url = null) {
    changeState('pushState', state, url);
  }
  replaceState(state, _title, url = null) {
    changeState('replaceState', state, url);
  }
  back() {
    this.go(-1);
  }
  forward() {
    this.go(1);
  }

  go(distance = 0) {
    if ((distance |= 0) === 0) return leaveFor(baseURL());
    host.setTimer(function traversal() {
      const from = entries[position].url;
      if (!entries[position + distance]) return;
      position += distance;
      announceArrival(from, { isFromHost: true });
    }, NAVIGATION_TIME);
  }
}

defineInterface(Location, { shown: PARTS });
defineInterface(History, { shown: ['length', 'state'] });

module.exports = {
  Location,
  History,
  location: new Location(INTERNAL),
  history: new History(INTERNAL),
  baseURL,
  resolveURL,
  navigate,
  leaveFor,
};
