// `MessageChannel`, its ports, and `MessageEvent`
'use strict';

const host = require('internal/host');
const { Event } = require('internal/web/event');
const { cloneMessage } = require('internal/web/clone');
const {
  EventTarget,
  hooks,
  dispatch,
  fire,
  defineHandlers,
  listenersOf,
  addListener,
  removeListener,
} = require('internal/web/event_target');
const {
  INTERNAL,
  TRANSFER,
  defineInterface,
  forbidCloning,
  requireInternal,
  requireArguments,
  refuseArgument,
} = require('internal/web/interfaces');

class MessageEvent extends Event {
  #init;

  constructor(type, init = undefined) {
    super(...arguments);
    const { data = null, origin = '', lastEventId = '', source = null, ports = [] } = init ?? {};
    this.#init = { data, origin: `${origin}`, lastEventId: `${lastEventId}`, source, ports: Object.freeze([...ports]) };
    // In a page, a posted `undefined` arrives as it is.
    if (host.isBrowser && init && init === delivered) this.#init.data = init.data;
  }

  get data() {
    return this.#init.data;
  }
  get origin() {
    return this.#init.origin;
  }
  get lastEventId() {
    return this.#init.lastEventId;
  }
  get source() {
    return this.#init.source;
  }
  get ports() {
    return this.#init.ports;
  }
}

/** What a closing port sends after its last message. */
const HANG_UP = {};

/** The message that is being delivered. */
let delivered;
/** @type {(first: MessagePort, second: MessagePort) => void} */
let entangle;

class MessagePort extends EventTarget {
  #number = host.numberPort?.();
  #peer = null;
  /** A set, since taking its first entry costs little. */
  #inbox = new Set();
  /** How many tasks are queued. Each takes the message that is then the first. */
  #deliveries = 0;
  #isStarted = false;
  #isClosed = false;

  static {
    entangle = (first, second) => {
      first.#peer = second;
      second.#peer = first;
    };
  }

  constructor(token = undefined) {
    requireInternal(token);
    super();
  }

  postMessage(message, options = undefined) {
    requireArguments(arguments.length, 'MessagePort.postMessage', 'value');
    const copy = cloneMessage(message, options, 'MessagePort.postMessage');
    this.#peer?.#receive(copy);
  }

  start() {
    this.#isStarted = true;
    this.#queueDeliveries();
  }

  close(callback = undefined) {
    if (typeof callback === 'function') this.once?.('close', callback);
    if (this.#isClosed) return;
    this.#isClosed = true;
    if (this.#isDeaf) this.#inbox.clear();
    const peer = this.#peer;
    this.#peer = null;
    host.queueClose?.(() => {
      peer?.#receive(HANG_UP);
      fire(this, 'close');
    });
  }

  /** Node goes on serving a port that is closed in the middle of its turn. */
  get #isDeaf() {
    return this.#isClosed && !host.isServingPort?.(this.#number);
  }

  #receive(message) {
    if (this.#isDeaf) return;
    this.#inbox.add(message);
    this.#queueDeliveries();
  }

  #queueDeliveries() {
    if (!this.#isStarted && !(this.#inbox.size === 1 && this.#inbox.has(HANG_UP))) return;
    const port = this;
    for (; this.#deliveries < this.#inbox.size; this.#deliveries++) {
      host.queueMessage(function message() {
        port.#deliver();
      }, this.#number);
    }
  }

  #deliver() {
    this.#deliveries--;
    const [message] = this.#inbox;
    if (!message || (!this.#isStarted && message !== HANG_UP)) return;
    this.#inbox.delete(message);
    if (message === HANG_UP) return this.close();
    // A port that has been transferred counts as made when it arrives.
    for (const port of message.ports) port.#number = host.numberPort?.();
    delivered = message;
    dispatch(this, new MessageEvent('message', message), { isFromHost: true });
  }

  /** A page's port starts when `onmessage` is set. Node's runs for as long as anything listens. */
  [hooks.listenersChanged](type) {
    if (type !== 'message') return;
    if (!host.isBrowser) this.#isStarted = listenersOf(this, type).length > 0;
    else this.#isStarted ||= listenersOf(this, type).some((listener) => 'handler' in listener);
    this.#queueDeliveries();
  }

  [TRANSFER]() {
    const heir = new MessagePort(INTERNAL);
    const handOver = () => {
      if (this.#peer) entangle(heir, this.#peer);
      [heir.#inbox, this.#inbox, this.#peer] = [this.#inbox, heir.#inbox, null];
      this.close();
    };
    return { heir, handOver };
  }
}

/** Node's ports also have part of an emitter's interface, whose listeners get the data and not the event. */
const EMITTER_METHODS = {
  on(type, listener) {
    return listen(this, type, listener, false);
  },
  once(type, listener) {
    return listen(this, type, listener, true);
  },
  off(type, listener) {
    const found = listenersOf(this, type).find(({ callback, original = callback }) => original === listener);
    if (found) removeListener(this, type, found);
    return this;
  },
  removeAllListeners(...types) {
    for (const type of types.length > 0 ? types : ['message', 'messageerror', 'close']) {
      for (const listener of [...listenersOf(this, type)]) removeListener(this, type, listener);
    }
    return this;
  },
  listenerCount(type) {
    return listenersOf(this, type).length;
  },
  // No other thread can post, so a port that only listens never keeps the loop alive here.
  ref() {},
  unref() {},
};

function listen(port, type, original, once) {
  if (typeof original !== 'function') refuseArgument('', 2, 'listener', 'EventListener', original);
  if (listenersOf(port, type).some((listener) => listener.original === original)) return port;
  const callback = (event) => original.call(port, type === 'message' && event.isTrusted ? delivered.data : event);
  addListener(port, type, { callback, original, once });
  return port;
}

if (!host.isBrowser) {
  Object.assign(MessagePort.prototype, EMITTER_METHODS, {
    addListener: EMITTER_METHODS.on,
    removeListener: EMITTER_METHODS.off,
  });
}

class MessageChannel {
  constructor() {
    this.port1 = new MessagePort(INTERNAL);
    this.port2 = new MessagePort(INTERNAL);
    entangle(this.port1, this.port2);
  }
}

forbidCloning(MessagePort);
defineHandlers(MessagePort.prototype, ['message', 'messageerror']);
[MessageEvent, MessagePort, MessageChannel].forEach((constructor) => defineInterface(constructor));

module.exports = { MessageChannel, MessagePort, MessageEvent };
