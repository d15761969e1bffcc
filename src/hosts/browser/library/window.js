// The window as a target of events, and what it says about the browser.
'use strict';

const host = require('internal/host');
const { Event, stateOf } = require('internal/web/event');
const { EventTarget, hooks, dispatch, getHandler, setHandler, currentEvent } = require('internal/web/event_target');
const { INTERNAL, defineInterface, isObject, requireArguments, requireInternal } = require('internal/web/interfaces');

const events = () => require('internal/browser/events');

const prototype = Object.getPrototypeOf(globalThis);
Object.setPrototypeOf(prototype, EventTarget.prototype);

/** `onerror` gets the parts of the event one by one, and it is `true` that cancels. */
prototype[hooks.callHandler] = function (handler, event) {
  const isError = event.type === 'error' && event instanceof events().ErrorEvent;
  const { message, filename, lineno, colno, error } = event;
  const result = handler.apply(this, isError ? [message, filename, lineno, colno, error] : [event]);
  if (result === isError) stateOf(event).cancel();
};

/** Both say whether no listener cancelled the event. */
const announceError = (details) =>
  dispatch(globalThis, new (events().ErrorEvent)('error', { ...details, cancelable: true }));

function announceRejection(type, promise, reason) {
  const event = new (events().PromiseRejectionEvent)(type, {
    promise,
    reason,
    cancelable: type === 'unhandledrejection',
  });
  return dispatch(globalThis, event, { isFromHost: true });
}

function announceProgress(type) {
  const { document } = require('internal/browser/dom');
  const event =
    type === 'pageshow'
      ? new (events().PageTransitionEvent)(type, { bubbles: true, cancelable: true })
      : new Event(type, { bubbles: type === 'DOMContentLoaded' });
  dispatch(type === 'load' || type === 'pageshow' ? globalThis : document, event, {
    isFromHost: true,
    shownTarget: document,
  });
}

function postMessage(message, options = undefined, transferList = undefined) {
  requireArguments(arguments.length, 'Window.postMessage', 'message');
  const { targetOrigin = '/', transfer = [] } = isObject(options)
    ? options
    : { targetOrigin: options, transfer: transferList };
  const { origin } = require('internal/browser/location').location;
  const { MessageEvent } = require('internal/web/messaging');
  const wanted = ['*', '/'].includes(targetOrigin)
    ? origin
    : require('internal/web/natives').parseURL(targetOrigin)?.origin;
  if (wanted === undefined) {
    const complaint = `Invalid target origin '${targetOrigin}' in a call to 'postMessage'.`;
    require('internal/browser/bindings').fail('Window.postMessage', complaint, 'SyntaxError');
  }
  const { data, ports } = require('internal/web/clone').cloneMessage(message, { transfer });
  if (wanted !== origin) return;
  host.queueMessage(function message() {
    dispatch(globalThis, new MessageEvent('message', { data, origin, ports, source: globalThis }), {
      isFromHost: true,
    });
  });
}

class Navigator {
  constructor(token = undefined) {
    requireInternal(token);
  }

  get userAgent() {
    return 'Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/156.0.0.0 Safari/537.36';
  }
  get platform() {
    return 'Linux x86_64';
  }
  get vendor() {
    return 'Google Inc.';
  }
  get language() {
    return 'en-US';
  }
  get languages() {
    return ['en-US'];
  }
  get onLine() {
    return true;
  }
  get cookieEnabled() {
    return true;
  }
  get hardwareConcurrency() {
    return 4;
  }
  get maxTouchPoints() {
    return 0;
  }

  sendBeacon(url) {
    require('internal/web/fetch')
      .fetch(url, { method: 'POST' })
      .catch(() => {});
    return true;
  }
}

defineInterface(Navigator, { shown: ['userAgent', 'language', 'onLine'] });

const [width, height] = [1280, 720];
const { addEventListener, removeEventListener, dispatchEvent } = EventTarget.prototype;

module.exports = {
  announceError,
  announceRejection,
  announceProgress,
  currentEvent,
  getWindowHandler: (type) => getHandler(globalThis, type),
  setWindowHandler: (type, handler) => setHandler(globalThis, type, handler),
  addEventListener,
  removeEventListener,
  dispatchEvent,
  postMessage,
  Navigator,
  navigator: new Navigator(INTERNAL),
  // With no layout, the page always fits and nothing can scroll.
  screen: { width, height, availWidth: width, availHeight: height },
  innerWidth: width,
  innerHeight: height,
  devicePixelRatio: 1,
  scrollX: 0,
  scrollY: 0,
  pageXOffset: 0,
  pageYOffset: 0,
  scroll() {},
  scrollTo() {},
  scrollBy() {},
};
