// Streams with both sides: Duplex, whose sides are independent, and Transform, where one feeds the other.
'use strict';

const { defineClass, defineHidden } = require('internal/classes');
const { newError } = require('internal/errors');
const { setUp } = require('internal/stream/lifecycle');
const Readable = require('internal/stream/readable');
const Writable = require('internal/stream/writable');

/** The callback of the last write, held back until the reader wants more. */
const HELD_CALLBACK = Symbol('heldCallback');

function Duplex(options) {
  if (!(this instanceof Duplex)) return new Duplex(options);
  this._readableState = new Readable.ReadableState(options, 'readable');
  this._writableState = new Writable.WritableState(options, 'writable');
  this.allowHalfOpen = options?.allowHalfOpen !== false;
  if (options?.readable === false)
    Object.assign(this._readableState, { readable: false, ended: true, endEmitted: true });
  if (options?.writable === false) {
    Object.assign(this._writableState, { writable: false, ending: true, ended: true, finished: true });
  }
  setUp(this, options, ['read', 'write', 'writev', 'final']);
}

defineClass(Duplex, Readable, { destroy: Writable.prototype.destroy });
for (const [key, descriptor] of Object.entries(Object.getOwnPropertyDescriptors(Writable.prototype))) {
  if (!(key in Duplex.prototype)) Object.defineProperty(Duplex.prototype, key, descriptor);
}

function Transform(options) {
  if (!(this instanceof Transform)) return new Transform(options);
  Duplex.call(this, options);
  // What `_transform` pushes is not an answer to a `_read` on the stack, so it may flow out at once.
  this._readableState.sync = false;
  defineHidden(this, HELD_CALLBACK, null);
  if (typeof options?.transform === 'function') this._transform = options.transform;
  if (typeof options?.flush === 'function') this._flush = options.flush;
  this.on('prefinish', () => {
    if (this._final !== Transform.prototype._final) endOutput(this, (error) => error && this.destroy(error));
  });
}

function endOutput(stream, callback) {
  const done = (error, last) => {
    if (error) return callback(error);
    if (last != null) stream.push(last);
    stream.push(null);
    callback();
  };
  if (typeof stream._flush === 'function' && !stream.destroyed) stream._flush(done);
  else done();
}

defineClass(Transform, Duplex, {
  _transform() {
    throw newError('ERR_METHOD_NOT_IMPLEMENTED', '_transform()');
  },

  _write(chunk, encoding, callback) {
    const output = this._readableState;
    const lengthBefore = output.length;
    this._transform(chunk, encoding, (error, result) => {
      if (error) return callback(error);
      if (result != null) this.push(result);
      const isFull = output.length !== lengthBefore && output.length >= output.highWaterMark;
      if (output.ended) process.nextTick(callback);
      else if (isFull && !this._writableState.ended) this[HELD_CALLBACK] = callback;
      else callback();
    });
  },

  _read() {
    const callback = this[HELD_CALLBACK];
    this[HELD_CALLBACK] = null;
    callback?.();
  },

  _final(callback) {
    endOutput(this, callback);
  },
});

function PassThrough(options) {
  if (!(this instanceof PassThrough)) return new PassThrough(options);
  Transform.call(this, options);
}

defineClass(PassThrough, Transform, {
  _transform(chunk, encoding, callback) {
    callback(null, chunk);
  },
});

module.exports = { Duplex, Transform, PassThrough };
