// `node:perf_hooks`: the global `performance`, and a histogram of how late the event loop runs its timers.
'use strict';

const { setInterval, clearInterval } = require('timers');
const { defineLacking } = require('internal/classes');
const { outOfRange, checkInteger, checkType } = require('internal/errors');

/** It keeps every distinct value, so its percentiles are exact where Node's are rounded to three digits. */
class Histogram {
  /** How often each value was recorded. */
  #counts = new Map();

  record(value) {
    checkInteger(typeof value === 'bigint' ? Number(value) : value, 'val', 1);
    this.#counts.set(Number(value), (this.#counts.get(Number(value)) ?? 0) + 1);
  }

  reset() {
    this.#counts.clear();
  }

  #sum(term) {
    return this.#counts.entries().reduce((sum, [value, count]) => sum + term(value) * count, 0);
  }

  get count() {
    return this.#sum(() => 1);
  }

  get min() {
    return this.#counts.keys().reduce((least, value) => Math.min(least, value), 2 ** 63);
  }

  get max() {
    return this.#counts.keys().reduce((most, value) => Math.max(most, value), 0);
  }

  get mean() {
    return this.#sum((value) => value) / this.count;
  }

  get stddev() {
    const { mean } = this;
    return Math.sqrt(this.#sum((value) => (value - mean) ** 2) / this.count);
  }

  percentile(percentile) {
    checkType(percentile, 'percentile', 'number');
    if (!(percentile > 0 && percentile <= 100)) throw outOfRange('percentile', '> 0 && <= 100', percentile);
    let rank = Math.round((percentile / 100) * this.count);
    return [...this.#counts].sort(([a], [b]) => a - b).find(([, count]) => (rank -= count) <= 0)?.[0] ?? 0;
  }
}

/** Records the nanoseconds between the runs of a timer that does not keep the process alive. */
class ELDHistogram extends Histogram {
  #resolution;
  #timer = null;

  constructor({ resolution = 10 } = {}) {
    super();
    checkInteger(resolution, 'options.resolution', 1);
    this.#resolution = resolution;
  }

  enable() {
    if (this.#timer) return false;
    let previous;
    const sample = () => {
      const now = process.hrtime.bigint();
      if (now > previous) this.record(now - previous);
      previous = now;
    };
    this.#timer = setInterval(sample, this.#resolution).unref();
    return true;
  }

  disable() {
    if (!this.#timer) return false;
    clearInterval(this.#timer);
    this.#timer = null;
    return true;
  }
}

module.exports = {
  createHistogram: () => new Histogram(),
  monitorEventLoopDelay: (options) => new ELDHistogram(options),
};
for (const name of [
  'performance',
  'PerformanceEntry',
  'PerformanceMark',
  'PerformanceMeasure',
  'PerformanceObserver',
]) {
  Object.defineProperty(module.exports, name, { enumerable: true, get: () => globalThis[name] });
}
defineLacking(module.exports, 'perf_hooks', { values: ['constants'] });
