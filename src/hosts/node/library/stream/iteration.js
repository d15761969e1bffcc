// Turns iterables into readable streams, and readable streams into async iterators.
'use strict';

const { newError, invalidType } = require('internal/errors');
const { finished, discard } = require('internal/stream/finished');
const Readable = require('internal/stream/readable');

/** @param {{ destroyOnReturn?: boolean }} [options] */
async function* iterate(stream, options) {
  let wake = () => {};
  /** @type {Error | null | undefined} undefined while the stream is open */
  let failure;
  const onReadable = () => wake();
  stream.on('readable', onReadable);
  const stopWatching = finished(stream, { writable: false }, (error) => {
    failure = error ?? null;
    wake();
  });
  try {
    for (;;) {
      const chunk = stream.destroyed ? null : stream.read();
      if (chunk !== null) yield chunk;
      else if (failure) throw failure;
      else if (failure === null) return;
      else await new Promise((resolve) => (wake = resolve));
    }
  } catch (error) {
    failure = error;
    throw error;
  } finally {
    if (
      (failure || options?.destroyOnReturn !== false) &&
      (failure === undefined || stream._readableState.autoDestroy)
    ) {
      discard(stream, null);
    } else {
      stream.off('readable', onReadable);
      stopWatching();
    }
  }
}

function from(iterable, options) {
  if (typeof iterable === 'string' || iterable instanceof Buffer) {
    const read = () => {
      stream.push(iterable);
      stream.push(null);
    };
    const stream = new Readable({ objectMode: true, ...options, read });
    return stream;
  }
  const isAsync = Boolean(iterable?.[Symbol.asyncIterator]);
  if (!isAsync && !iterable?.[Symbol.iterator]) throw invalidType('iterable', 'an instance of Iterable', iterable);
  const iterator = iterable[isAsync ? Symbol.asyncIterator : Symbol.iterator]();
  const stream = new Readable({ objectMode: true, highWaterMark: 1, ...options });
  let isPulling = false;

  /** It only awaits what is asynchronous, so a plain array fills the stream within one `_read`. */
  async function pull() {
    isPulling = true;
    try {
      do {
        const { value, done } = isAsync ? await iterator.next() : iterator.next();
        if (done) return void stream.push(null);
        const chunk = !isAsync && typeof value?.then === 'function' ? await value : value;
        if (chunk === null) throw newError('ERR_STREAM_NULL_VALUES');
        isPulling = stream.push(chunk);
      } while (isPulling);
    } catch (error) {
      stream.destroy(error);
    }
  }

  async function closeIterator(error) {
    if (error && typeof iterator.throw === 'function') {
      const { value, done } = await iterator.throw(error);
      await value;
      if (done) return;
    }
    if (typeof iterator.return === 'function') await (await iterator.return()).value;
  }

  stream._read = () => isPulling || pull();
  stream._destroy = (error, callback) => {
    closeIterator(error).then(
      () => process.nextTick(callback, error),
      (failure) => process.nextTick(callback, failure || error),
    );
  };
  return stream;
}

module.exports = { iterate, from };
