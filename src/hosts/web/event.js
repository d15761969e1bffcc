// `Event` and `CustomEvent`
'use strict';

const { now } = require('internal/web/natives');
const { defineInterface, requireArguments, refuseArgument, isObject } = require('internal/web/interfaces');

const PHASES = { NONE: 0, CAPTURING_PHASE: 1, AT_TARGET: 2, BUBBLING_PHASE: 3 };

/** What dispatch reads and writes, and a program only sees through getters. */
class EventState {
  target = null;
  currentTarget = null;
  /** From the target outwards. It is empty unless the event is being dispatched. */
  path = [];
  phase = PHASES.NONE;
  isTrusted = false;
  isCanceled = false;
  isStopped = false;
  isStoppedImmediately = false;
  isInPassiveListener = false;
  timeStamp = now();

  constructor(type, init) {
    this.type = `${type}`;
    this.bubbles = !!init?.bubbles;
    this.cancelable = !!init?.cancelable;
    this.composed = !!init?.composed;
  }

  cancel() {
    if (this.cancelable && !this.isInPassiveListener) this.isCanceled = true;
  }
}

/** @type {(event: unknown) => EventState | undefined} */
let stateOf;

class Event {
  #state;

  static {
    stateOf = (event) => (isObject(event) && #state in event ? event.#state : undefined);
  }

  constructor(type, init = undefined) {
    requireArguments(arguments.length, 'Event', 'type');
    if (init != null && !isObject(init)) refuseArgument('Event', 2, 'options', 'object', init);
    this.#state = new EventState(type, init);
  }

  get type() {
    return this.#state.type;
  }
  get target() {
    return this.#state.target;
  }
  get srcElement() {
    return this.#state.target;
  }
  get currentTarget() {
    return this.#state.currentTarget;
  }
  get eventPhase() {
    return this.#state.phase;
  }
  get bubbles() {
    return this.#state.bubbles;
  }
  get cancelable() {
    return this.#state.cancelable;
  }
  get composed() {
    return this.#state.composed;
  }
  get defaultPrevented() {
    return this.#state.isCanceled;
  }
  get isTrusted() {
    return this.#state.isTrusted;
  }
  get timeStamp() {
    return this.#state.timeStamp;
  }
  get returnValue() {
    return !this.#state.isCanceled;
  }
  get cancelBubble() {
    return this.#state.isStopped;
  }

  set returnValue(value) {
    if (!value) this.#state.cancel();
  }

  set cancelBubble(value) {
    if (value) this.#state.isStopped = true;
  }

  composedPath() {
    return [...this.#state.path];
  }

  preventDefault() {
    this.#state.cancel();
  }

  stopPropagation() {
    this.#state.isStopped = true;
  }

  stopImmediatePropagation() {
    this.#state.isStopped = this.#state.isStoppedImmediately = true;
  }

  initEvent(type, bubbles = false, cancelable = false) {
    if (this.#state.path.length > 0) return;
    const { timeStamp } = this.#state;
    this.#state = Object.assign(new EventState(type, { bubbles, cancelable }), { timeStamp });
  }
}

class CustomEvent extends Event {
  #detail;

  constructor(type, init = undefined) {
    requireArguments(arguments.length, 'CustomEvent', 'type');
    super(type, init);
    this.#detail = init?.detail ?? null;
  }

  get detail() {
    return this.#detail;
  }

  initCustomEvent(type, bubbles = false, cancelable = false, detail = null) {
    this.initEvent(type, bubbles, cancelable);
    this.#detail = detail;
  }
}

defineInterface(Event, {
  constants: PHASES,
  shown: ['type', 'defaultPrevented', 'cancelable', 'timeStamp'],
  tooDeep: (event) => event.constructor.name,
});
defineInterface(CustomEvent);

module.exports = { Event, CustomEvent, PHASES, stateOf };
