// `performance`: the clock, marks and measures, and their observers.
'use strict';

const host = require('internal/host');
const natives = require('internal/web/natives');
const {
  INTERNAL,
  defineInterface,
  requireInternal,
  requireArguments,
  refuseArgument,
  hostError,
  failedTo,
  unsupported,
  isObject,
  pick,
} = require('internal/web/interfaces');

const FIELDS = ['name', 'entryType', 'startTime', 'duration', 'detail'];

/** Chromium rounds its clock to a tenth of a millisecond. */
const now = host.isBrowser ? () => Math.floor(natives.now() * 10) / 10 : natives.now;

class PerformanceEntry {
  #fields;

  constructor(token = undefined, fields = undefined) {
    requireInternal(token);
    const detail = fields.detail == null ? null : require('internal/web/clone').structuredClone(fields.detail);
    this.#fields = { ...fields, detail };
  }

  get name() {
    return this.#fields.name;
  }
  get entryType() {
    return this.#fields.entryType;
  }
  get startTime() {
    return this.#fields.startTime;
  }
  get duration() {
    return this.#fields.duration;
  }
  get detail() {
    return this.#fields.detail;
  }

  toJSON() {
    return pick(this, FIELDS);
  }
}

class PerformanceMark extends PerformanceEntry {
  constructor(name, options = undefined) {
    const { startTime = now(), detail } = options ?? {};
    super(INTERNAL, { name: `${name}`, entryType: 'mark', startTime: timeOf(+startTime), duration: 0, detail });
  }
}

class PerformanceMeasure extends PerformanceEntry {}

/** The ways to look into a list of entries. */
class PerformanceObserverEntryList {
  #entries;

  constructor(entries) {
    this.#entries = entries;
  }

  getEntries() {
    return this.#entries.toSorted((a, b) => a.startTime - b.startTime);
  }

  getEntriesByType(type) {
    return this.getEntries().filter((entry) => entry.entryType === type);
  }

  getEntriesByName(name, type = undefined) {
    return this.getEntries().filter(
      (entry) => entry.name === `${name}` && (type ?? entry.entryType) === entry.entryType,
    );
  }
}

/** @type {PerformanceEntry[]} */
let timeline = [];
/** The time of the latest mark of each name. */
const markTimes = new Map();
/** @type {Map<PerformanceObserver, { types: Set<string>, unseen: PerformanceEntry[], callback: Function }>} */
const observers = new Map();
let isNotificationQueued = false;

function record(entry) {
  timeline.push(entry);
  for (const watch of observers.values()) if (watch.types.has(entry.entryType)) tell(watch, entry);
  return entry;
}

function tell(watch, entry) {
  watch.unseen.push(entry);
  if (isNotificationQueued) return;
  isNotificationQueued = true;
  if (host.isBrowser) host.queueMessage(notifyObservers);
  else require('timers').setImmediate(notifyObservers);
}

function notifyObservers() {
  isNotificationQueued = false;
  for (const [observer, { unseen, callback }] of [...observers]) {
    if (unseen.length > 0) callback.call(observer, new PerformanceObserverEntryList(unseen.splice(0)), observer);
  }
}

class PerformanceObserver {
  #callback;

  static get supportedEntryTypes() {
    return ['mark', 'measure'];
  }

  constructor(callback) {
    if (typeof callback !== 'function') refuseArgument('PerformanceObserver', 1, 'callback', 'function', callback);
    this.#callback = callback;
  }

  observe({ type, entryTypes = type && [type], buffered } = {}) {
    if (!entryTypes) {
      const inNode = 'The "options.entryTypes" and "options.type" arguments must be specified';
      const inBrowser = 'An observe() call must include either entryTypes or type arguments.';
      throw hostError(TypeError, 'ERR_MISSING_ARGS', inNode, failedTo('PerformanceObserver.observe') + inBrowser);
    }
    const lacking = entryTypes.find((type) => !PerformanceObserver.supportedEntryTypes.includes(type));
    if (lacking) throw unsupported(`The entry type '${lacking}'`);
    if (!observers.has(this)) observers.set(this, { types: new Set(), unseen: [], callback: this.#callback });
    const watch = observers.get(this);
    watch.types = new Set(type ? [...watch.types, type] : entryTypes);
    if (buffered) for (const entry of timeline) if (entry.entryType === type) tell(watch, entry);
  }

  takeRecords() {
    return observers.get(this)?.unseen.splice(0) ?? [];
  }

  disconnect() {
    observers.delete(this);
  }
}

/** @param {string | number} mark a mark's name, or a time */
function timeOf(mark) {
  if (typeof mark === 'number') {
    if (mark < 0) throw hostError(TypeError, 'ERR_PERFORMANCE_INVALID_TIMESTAMP', `${mark} is not a valid timestamp`);
    return mark;
  }
  if (markTimes.has(`${mark}`)) return markTimes.get(`${mark}`);
  const { DOMException } = require('internal/web/exception');
  const inBrowser = `${failedTo('Performance.measure')}The mark '${mark}' does not exist.`;
  throw new DOMException(host.isBrowser ? inBrowser : `The "${mark}" performance mark has not been set`, 'SyntaxError');
}

function clear(type, name) {
  timeline = timeline.filter((entry) => entry.entryType !== type || (name !== undefined && entry.name !== `${name}`));
}

class Performance {
  constructor(token = undefined) {
    requireInternal(token);
  }

  get timeOrigin() {
    return natives.timeOrigin;
  }

  mark(name, options = undefined) {
    requireArguments(arguments.length, 'Performance.mark', 'name');
    const mark = new PerformanceMark(name, options);
    markTimes.set(mark.name, mark.startTime);
    return record(mark);
  }

  measure(name, options = undefined, endMark = undefined) {
    requireArguments(arguments.length, 'Performance.measure', 'name');
    const { start, end = endMark, duration, detail } = isObject(options) ? options : { start: options };
    if (start !== undefined && end !== undefined && duration !== undefined) {
      const inNode = 'Must not have options.start, options.end, and options.duration specified';
      const inBrowser =
        `${failedTo('Performance.measure')}If a non-empty PerformanceMeasureOptions object was passed, ` +
        "it must not have all of its 'start', 'duration', and 'end' properties defined";
      throw hostError(TypeError, 'ERR_PERFORMANCE_MEASURE_INVALID_OPTIONS', inNode, inBrowser);
    }
    const isOpenEnded = start === undefined || duration === undefined;
    const endTime = end !== undefined ? timeOf(end) : isOpenEnded ? now() : timeOf(start) + duration;
    const startTime = start !== undefined ? timeOf(start) : endTime - (duration ?? endTime);
    const fields = { name: `${name}`, entryType: 'measure', startTime, duration: endTime - startTime, detail };
    return record(new PerformanceMeasure(INTERNAL, fields));
  }

  clearMarks(name = undefined) {
    if (name === undefined) markTimes.clear();
    else markTimes.delete(`${name}`);
    clear('mark', name);
  }

  clearMeasures(name = undefined) {
    clear('measure', name);
  }

  toJSON() {
    return { timeOrigin: this.timeOrigin };
  }
}

Performance.prototype.now = Object.defineProperty(now, 'name', { value: 'now' });
for (const name of ['getEntries', 'getEntriesByType', 'getEntriesByName']) {
  Performance.prototype[name] = (...filters) => new PerformanceObserverEntryList(timeline)[name](...filters);
}
for (const name of host.isBrowser ? [] : ['eventLoopUtilization', 'timerify']) {
  Performance.prototype[name] = () => {
    throw unsupported(`performance.${name}`);
  };
}

defineInterface(PerformanceEntry, { shown: FIELDS });
defineInterface(Performance, { shown: ['timeOrigin'] });
for (const constructor of [PerformanceMark, PerformanceMeasure, PerformanceObserver]) defineInterface(constructor);

module.exports = {
  Performance,
  PerformanceEntry,
  PerformanceMark,
  PerformanceMeasure,
  PerformanceObserver,
  performance: new Performance(INTERNAL),
};
