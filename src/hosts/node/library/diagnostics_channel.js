// `node:diagnostics_channel`. Packages publish on it, mostly to nobody. Node's own channels stay silent here.
'use strict';

const { defineLacking } = require('internal/classes');
const { checkType } = require('internal/errors');

const STAGES = ['start', 'end', 'asyncStart', 'asyncEnd', 'error'];
const channels = new Map();

class Channel {
  #subscribers = [];

  constructor(name) {
    this.name = name;
    channels.set(name, this);
  }

  get hasSubscribers() {
    return this.#subscribers.length > 0;
  }

  subscribe(subscriber) {
    checkType(subscriber, 'subscription', 'function');
    this.#subscribers = [...this.#subscribers, subscriber];
  }

  unsubscribe(subscriber) {
    const index = this.#subscribers.indexOf(subscriber);
    if (index >= 0) this.#subscribers = this.#subscribers.toSpliced(index, 1);
    return index >= 0;
  }

  /** A subscriber's exception is not the publisher's to catch. */
  publish(message) {
    for (const subscriber of this.#subscribers) {
      try {
        subscriber(message, this.name);
      } catch (error) {
        process.nextTick(() => {
          throw error;
        });
      }
    }
  }

  runStores(message, work, thisValue, ...args) {
    this.publish(message);
    return Reflect.apply(work, thisValue, args);
  }
}
defineLacking(Channel.prototype, 'Channel.prototype', { methods: ['bindStore', 'unbindStore'] });

/** Five channels that tell of the stages of a call. We have it only for as long as nobody listens. */
class TracingChannel {
  constructor(name) {
    for (const stage of STAGES) {
      this[stage] = channel(`tracing:${name}:${stage}`);
    }
  }

  get hasSubscribers() {
    return STAGES.some((stage) => this[stage].hasSubscribers);
  }

  traceSync(work, context, thisValue, ...args) {
    if (this.hasSubscribers) throw require('internal/natives').unsupported('Tracing a call for a subscriber');
    return Reflect.apply(work, thisValue, args);
  }

  tracePromise(...args) {
    return this.traceSync(...args);
  }

  traceCallback(work, position, ...rest) {
    return this.traceSync(work, ...rest);
  }
}
defineLacking(TracingChannel.prototype, 'TracingChannel.prototype', { methods: ['subscribe', 'unsubscribe'] });

const channel = (name) => channels.get(name) ?? new Channel(name);

module.exports = {
  Channel,
  channel,
  hasSubscribers: (name) => channels.get(name)?.hasSubscribers ?? false,
  subscribe: (name, subscriber) => channel(name).subscribe(subscriber),
  tracingChannel: (name) => new TracingChannel(name),
  unsubscribe: (name, subscriber) => channel(name).unsubscribe(subscriber),
};
