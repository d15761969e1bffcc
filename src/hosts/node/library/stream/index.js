// `node:stream`: gathers the classes and the functions that connect them.
'use strict';

const { defineHidden } = require('internal/classes');
const { unsupported } = require('internal/errors');
const { Stream, getDefaultHighWaterMark, setDefaultHighWaterMark } = require('internal/stream/lifecycle');
const { finished, addAbortSignal, discard } = require('internal/stream/finished');
const { pipeline } = require('internal/stream/pipeline');
const { Duplex, Transform, PassThrough } = require('internal/stream/duplex');
const Readable = require('internal/stream/readable');
const Writable = require('internal/stream/writable');
const promises = require('stream/promises');

const PROMISIFIED = Symbol.for('nodejs.util.promisify.custom');
defineHidden(pipeline, PROMISIFIED, promises.pipeline);
defineHidden(finished, PROMISIFIED, promises.finished);

const LACKING = [
  [Readable, 'Readable.', 'fromWeb toWeb'],
  [Readable.prototype, 'readable.', 'compose wrap'],
  [Writable, 'Writable.', 'fromWeb toWeb'],
  [Duplex, 'Duplex.', 'from fromWeb toWeb'],
];
for (const [owner, prefix, names] of LACKING) {
  for (const name of names.split(' ')) {
    defineHidden(owner, name, () => {
      throw unsupported(`stream.${prefix}${name}`);
    });
  }
}

module.exports = Object.assign(Stream, {
  Stream,
  Readable,
  Writable,
  Duplex,
  Transform,
  PassThrough,
  pipeline,
  finished,
  promises,
  addAbortSignal,
  getDefaultHighWaterMark,
  setDefaultHighWaterMark,
  destroy: discard,
  isDestroyed: (stream) => stream?.destroyed ?? null,
  isDisturbed: (stream) => Boolean(stream?.readableDidRead || stream?.readableAborted),
  isErrored: (stream) => Boolean(stream?.errored),
  isReadable: (stream) => stream?.readable ?? null,
  isWritable: (stream) => stream?.writable ?? null,
});
