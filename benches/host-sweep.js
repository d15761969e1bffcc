// Like sweep.js, for the APIs of the Node host.
const { EventEmitter } = require('node:events');
const { Readable, Writable } = require('node:stream');
const { deepStrictEqual } = require('node:assert');
const { format, inspect } = require('node:util');
const { readFile } = require('node:fs/promises');

const sum = (n, term) => {
  let total = 0;
  for (let index = 0; index < n; index++) total += term(index);
  return total;
};
const chain = (n, schedule) => new Promise((resolve) => {
  const next = () => (n-- > 0 ? schedule(next) : resolve('done'));
  next();
});

const cases = {
  ticksAndImmediates(n) {
    return chain(n, process.nextTick).then(() => chain(n, setImmediate));
  },
  clearedTimers(n) {
    return Array.from({ length: n }, (_, index) => setTimeout(Object, 1 + index)).map(clearTimeout).length;
  },
  emitters(n) {
    const emitter = new EventEmitter();
    return sum(n, () => emitter.once('ping', Object).emit('ping', 1));
  },
  eventTargets(n) {
    const target = new EventTarget();
    target.addEventListener('ping', Object);
    return sum(n / 3, () => target.dispatchEvent(new Event('ping')) + new AbortController().signal.aborted);
  },
  streams(n) {
    const sink = new Writable({ objectMode: true, write: (chunk, encoding, done) => done() });
    return new Promise((resolve) => Readable.from(Array(n / 3).fill(1)).pipe(sink).on('finish', () => resolve('done')));
  },
  buffersAndText(n) {
    const [encoder, decoder] = [new TextEncoder(), new TextDecoder()];
    return sum(n / 3, (index) => Buffer.from(`é${index}`).toString('base64').length + decoder.decode(encoder.encode('é')).length);
  },
  urls(n) {
    return sum(n / 10, (index) => new URL(`/a/../b?page=${index}`, 'https://example.com').searchParams.get('page').length);
  },
  cloneAndCompare(n) {
    const original = Array.from({ length: n / 3 }, (_, index) => ({ index, tags: new Set([index]) }));
    return deepStrictEqual(structuredClone(original), original);
  },
  formatting(n) {
    return sum(n / 10, (index) => inspect({ index, list: [1, 2, 3] }).length + format('%s: %d', 'n', index).length);
  },
  fileReads(n) {
    return chain(n / 100, (next) => readFile(__filename).then(next));
  },
};
