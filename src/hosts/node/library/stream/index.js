// `node:stream`: gathers the classes and the functions that connect them.
'use strict';

const { defineHidden, defineLacking } = require('internal/classes');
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

defineLacking(Readable, 'stream.Readable', { methods: ['fromWeb', 'toWeb', 'wrap'] });
defineLacking(Readable.prototype, 'stream.Readable.prototype', { methods: ['compose', 'wrap'] });
defineLacking(Writable, 'stream.Writable', { methods: ['fromWeb', 'toWeb'] });
defineLacking(Duplex, 'stream.Duplex', { methods: ['from', 'fromWeb', 'toWeb'] });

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
