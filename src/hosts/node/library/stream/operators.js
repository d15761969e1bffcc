// The array-like methods of a readable stream, such as `map` and `toArray`. Each takes the stream first.
'use strict';

const { AbortError, newError, outOfRange, checkInteger, checkType } = require('internal/errors');
const { from } = require('internal/stream/iteration');

/** What `filter` maps the chunks to that it drops. */
const DROPPED = Symbol('dropped');

function checkNotAborted(options) {
  if (options?.signal?.aborted) throw new AbortError(options.signal);
}

/** Up to `concurrency` calls run at once, and their results keep the order of the chunks. */
function mapped(stream, callback, options) {
  checkType(callback, 'fn', 'function');
  const { concurrency = 1, highWaterMark = concurrency - 1, signal } = options ?? {};
  checkInteger(concurrency, 'options.concurrency', 1);
  const results = [];
  const sleepers = [];
  let running = 0;
  let isOver = false;
  const change = () => new Promise((resolve) => sleepers.push(resolve));
  const announce = () => sleepers.splice(0).forEach((wake) => wake());

  function track(outcome) {
    const result = Promise.resolve(outcome);
    const settled = () => {
      running--;
      announce();
    };
    running++;
    results.push(result);
    result.then(settled, settled);
    announce();
  }

  async function produce() {
    try {
      for await (const chunk of stream) {
        if (isOver) return;
        checkNotAborted(options);
        track(callback(chunk, { signal }));
        while (!isOver && (running >= concurrency || results.length >= concurrency + highWaterMark)) await change();
      }
    } catch (error) {
      track(Promise.reject(error));
    } finally {
      isOver = true;
      announce();
    }
  }

  return (async function* () {
    produce();
    try {
      while (results.length > 0 || !isOver) {
        if (results.length === 0) {
          await change();
          continue;
        }
        const result = await results[0];
        checkNotAborted(options);
        if (result !== DROPPED) yield result;
        results.shift();
        announce();
      }
    } finally {
      isOver = true;
      announce();
    }
  })();
}

function filtered(stream, callback, options, wanted = true) {
  checkType(callback, 'fn', 'function');
  return mapped(
    stream,
    async (chunk, extra) => (Boolean(await callback(chunk, extra)) === wanted ? chunk : DROPPED),
    options,
  );
}

async function* flattened(results) {
  for await (const result of results) yield* result;
}

async function* sliced(stream, start, end, options) {
  let index = 0;
  for await (const chunk of stream) {
    checkNotAborted(options);
    if (index >= start && index < end) yield chunk;
    if (++index >= end) return;
  }
}

function toCount(value) {
  const count = Number(value) || 0;
  if (count < 0) throw outOfRange('number', '>= 0', count);
  return count;
}

async function first(chunks) {
  for await (const chunk of chunks) return { chunk };
}

module.exports = {
  map: (stream, callback, options) => from(mapped(stream, callback, options)),
  filter: (stream, callback, options) => from(filtered(stream, callback, options)),
  flatMap: (stream, callback, options) => from(flattened(mapped(stream, callback, options))),
  drop: (stream, count, options) => from(sliced(stream, toCount(count), Infinity, options)),
  take: (stream, count, options) => from(sliced(stream, 0, toCount(count), options)),
  find: async (stream, callback, options) => (await first(filtered(stream, callback, options)))?.chunk,
  some: async (stream, callback, options) => Boolean(await first(filtered(stream, callback, options))),
  every: async (stream, callback, options) => !(await first(filtered(stream, callback, options, false))),

  async forEach(stream, callback, options) {
    checkType(callback, 'fn', 'function');
    await first(filtered(stream, async (chunk, extra) => void (await callback(chunk, extra)), options));
  },

  async toArray(stream, options) {
    const chunks = [];
    for await (const chunk of stream) {
      checkNotAborted(options);
      chunks.push(chunk);
    }
    return chunks;
  },

  async reduce(stream, reducer, ...rest) {
    checkType(reducer, 'reducer', 'function');
    let [total, options] = rest;
    let hasTotal = rest.length > 0;
    for await (const chunk of stream) {
      checkNotAborted(options);
      total = hasTotal ? await reducer(total, chunk, { signal: options?.signal }) : chunk;
      hasTotal = true;
    }
    if (hasTotal) return total;
    throw Object.assign(newError('ERR_MISSING_ARGS', 'reduce'), {
      message: 'Reduce of an empty stream requires an initial value',
    });
  },
};
