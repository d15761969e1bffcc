// Writable: hands chunks to `_write` one at a time, and queues those that come meanwhile.
'use strict';

const { defineClass } = require('internal/classes');
const { AbortError, newError, invalidType } = require('internal/errors');
const {
  Stream,
  Side,
  COMMON_MEMBERS,
  CHUNK_TYPES,
  asBuffer,
  checkEncoding,
  destroy,
  destroyIfDone,
  fail,
  fieldGetters,
  noteError,
  setUp,
} = require('internal/stream/lifecycle');

const ignore = () => {};

class WritableState extends Side {
  /** @type {{ chunk: unknown, encoding: string, callback: Function }[]} */
  buffered = [];
  bufferedIndex = 0;
  /** @type {{ size: number, callback: Function } | null} what `_write` is working on */
  current = null;
  /** Callbacks yet to be called, all of which `finish` waits for. */
  pendingCallbacks = 0;
  /** Synchronous writes in a row that share a callback are reported in one tick. */
  pendingReport = null;
  endCallbacks = [];
  corked = 0;
  isFlushing = false;
  needDrain = false;
  /** `end` has been called, and then has returned. */
  ending = false;
  ended = false;
  finalCalled = false;
  prefinished = false;
  finished = false;

  constructor(options, prefix) {
    super(options, prefix);
    this.decodeStrings = options?.decodeStrings !== false;
  }

  get writing() {
    return this.current !== null;
  }

  get isDone() {
    return this.finished || this.writable === false;
  }

  get queueLength() {
    return this.buffered.length - this.bufferedIndex;
  }

  get isReadyToFinish() {
    const isBusy = this.length > 0 || this.queueLength > 0 || this.writing || this.isFlushing || !this.constructed;
    const isBroken = this.destroyed || this.errored || this.errorEmitted || this.closeEmitted;
    return this.ending && !this.finished && !isBusy && !isBroken;
  }

  getBuffer() {
    return this.buffered.slice(this.bufferedIndex);
  }

  takeQueue() {
    const queue = this.getBuffer();
    this.buffered = [];
    this.bufferedIndex = 0;
    return queue;
  }

  start(stream) {
    if (!this.writing) flush(stream, this);
    finishIfReady(stream, this, false);
  }
}

function Writable(options) {
  if (!(this instanceof Writable)) return new Writable(options);
  this._writableState = new WritableState(options);
  setUp(this, options, ['write', 'writev', 'final']);
}

/** @returns {boolean | Error} whether there is room for more, or why the chunk was refused */
function accept(stream, chunk, encoding, callback) {
  const state = stream._writableState;
  if (chunk === null) throw newError('ERR_STREAM_NULL_VALUES');
  if (!state.objectMode) {
    encoding = encoding === 'buffer' ? encoding : checkEncoding(encoding || state.defaultEncoding);
    if (typeof chunk === 'string' && state.decodeStrings) chunk = Buffer.from(chunk, encoding);
    if (typeof chunk !== 'string') {
      if (!asBuffer(chunk)) throw invalidType('chunk', CHUNK_TYPES, chunk);
      [chunk, encoding] = [asBuffer(chunk), 'buffer'];
    }
  }
  if (state.ending || state.destroyed) {
    const error = state.ending ? newError('ERR_STREAM_WRITE_AFTER_END') : newError('ERR_STREAM_DESTROYED', 'write');
    process.nextTick(callback, error);
    fail(stream, error, true);
    return error;
  }
  state.pendingCallbacks++;
  state.length += state.sizeOf(chunk);
  const request = { chunk, encoding, callback };
  if (state.writing || state.corked || state.errored || !state.constructed) state.buffered.push(request);
  else writeOne(stream, state, request);
  const hasRoom = state.length < state.highWaterMark || state.length === 0;
  state.needDrain ||= !hasRoom;
  return hasRoom && !state.errored && !state.destroyed;
}

function writeOne(stream, state, { chunk, encoding, callback }) {
  startWrite(stream, state, state.sizeOf(chunk), callback, (done) => stream._write(chunk, encoding, done));
}

function startWrite(stream, state, size, callback, begin) {
  const done = (error) => finishWrite(stream, state, error);
  state.current = { size, callback };
  state.sync = true;
  if (state.destroyed) done(newError('ERR_STREAM_DESTROYED', 'write'));
  else begin(done);
  state.sync = false;
}

function finishWrite(stream, state, error) {
  if (!state.writing) return fail(stream, newError('ERR_MULTIPLE_CALLBACK'));
  const {
    sync,
    current: { size, callback },
  } = state;
  state.current = null;
  state.length -= size;
  if (error) {
    noteError(stream, error);
    if (sync) process.nextTick(reportFailure, stream, state, error, callback);
    else reportFailure(stream, state, error, callback);
    return;
  }
  flush(stream, state);
  if (!sync) return reportSuccess(stream, state, { callback, count: 1 });

  // A write of bytes that nobody is waiting to hear about costs no tick. In Node, one of an object always does.
  const isAwaited = (state.needDrain && state.length === 0) || state.objectMode;
  if (callback === ignore && (state.pendingReport || !isAwaited)) {
    state.pendingCallbacks--;
    finishIfReady(stream, state, true);
  } else if (state.pendingReport?.callback === callback) {
    state.pendingReport.count++;
  } else {
    state.pendingReport = { callback, count: 1 };
    process.nextTick(reportSuccess, stream, state, state.pendingReport);
  }
}

function reportSuccess(stream, state, { callback, count }) {
  state.pendingReport = null;
  if (state.needDrain && state.length === 0 && !state.ending && !state.destroyed) {
    state.needDrain = false;
    stream.emit('drain');
  }
  for (; count > 0; count--) {
    state.pendingCallbacks--;
    callback(null);
  }
  if (state.destroyed) abandonQueue(state);
  finishIfReady(stream, state, true);
}

function reportFailure(stream, state, error, callback) {
  state.pendingCallbacks--;
  callback(error);
  abandonQueue(state);
  fail(stream, error);
}

function abandonQueue(state) {
  if (state.writing) return;
  const reason = (method) => state.errored ?? newError('ERR_STREAM_DESTROYED', method);
  for (const { chunk, callback } of state.takeQueue()) {
    state.length -= state.sizeOf(chunk);
    callback(reason('write'));
  }
  for (const callback of state.endCallbacks.splice(0)) callback(reason('end'));
}

/** Writes what is queued: all at once through `_writev`, or for as long as `_write` answers at once. */
function flush(stream, state) {
  if (state.queueLength === 0 || state.corked || state.isFlushing || state.destroyed || !state.constructed) return;
  state.isFlushing = true;
  if (state.queueLength > 1 && stream._writev) {
    const queue = state.takeQueue();
    const callbacks = queue.map(({ callback }) => callback).filter((callback) => callback !== ignore);
    const callAll = callbacks.length === 0 ? ignore : (error) => callbacks.forEach((callback) => callback(error));
    state.pendingCallbacks -= queue.length - 1;
    startWrite(stream, state, state.length, callAll, (done) => stream._writev(queue, done));
  } else {
    do writeOne(stream, state, state.buffered[state.bufferedIndex++]);
    while (state.queueLength > 0 && !state.writing);
    if (state.bufferedIndex >= state.queueLength) state.buffered = state.takeQueue();
  }
  state.isFlushing = false;
}

function finishIfReady(stream, state, waitsForTick) {
  if (!state.isReadyToFinish) return;
  if (!state.finalCalled) callFinal(stream, state);
  if (state.pendingCallbacks > 0) return;
  state.pendingCallbacks++;
  const conclude = () => (state.isReadyToFinish ? finish(stream, state) : state.pendingCallbacks--);
  if (waitsForTick) process.nextTick(conclude);
  else conclude();
}

function callFinal(stream, state) {
  const prefinish = () => {
    state.prefinished = true;
    stream.emit('prefinish');
  };
  state.finalCalled = true;
  if (typeof stream._final !== 'function') return prefinish();
  const done = (error) => {
    if (state.prefinished) return fail(stream, error ?? newError('ERR_MULTIPLE_CALLBACK'));
    state.pendingCallbacks--;
    if (error) {
      for (const callback of state.endCallbacks.splice(0)) callback(error);
      fail(stream, error, state.sync);
    } else if (state.isReadyToFinish) {
      prefinish();
      state.pendingCallbacks++;
      process.nextTick(finish, stream, state);
    }
  };
  state.pendingCallbacks++;
  state.sync = true;
  try {
    stream._final(done);
  } catch (error) {
    done(error);
  }
  state.sync = false;
}

function finish(stream, state) {
  state.pendingCallbacks--;
  state.finished = true;
  for (const callback of state.endCallbacks.splice(0)) callback(null);
  stream.emit('finish');
  destroyIfDone(stream);
}

defineClass(Writable, Stream, COMMON_MEMBERS);
defineClass(Writable, null, {
  _write(chunk, encoding, callback) {
    if (!this._writev) throw newError('ERR_METHOD_NOT_IMPLEMENTED', '_write()');
    this._writev([{ chunk, encoding }], callback);
  },

  _writev: null,

  write(chunk, encoding, callback) {
    if (typeof encoding === 'function') [encoding, callback] = [null, encoding];
    return accept(this, chunk, encoding, typeof callback === 'function' ? callback : ignore) === true;
  },

  end(chunk, encoding, callback) {
    if (typeof chunk === 'function') [chunk, callback] = [null, chunk];
    else if (typeof encoding === 'function') [encoding, callback] = [null, encoding];
    const state = this._writableState;
    const outcome = chunk != null && accept(this, chunk, encoding, ignore);
    let error = outcome instanceof Error ? outcome : null;
    if (state.corked) {
      state.corked = 1;
      this.uncork();
    }
    if (!error && !state.ending && !state.errored && !state.destroyed) {
      state.ending = true;
      finishIfReady(this, state, true);
      state.ended = true;
    }
    if (typeof callback !== 'function') return this;
    if (state.finished) error ??= newError('ERR_STREAM_ALREADY_FINISHED', 'end');
    if (state.destroyed) error ??= newError('ERR_STREAM_DESTROYED', 'end');
    error ??= state.errored;
    if (error) process.nextTick(callback, error);
    else state.endCallbacks.push(callback);
    return this;
  },

  cork() {
    this._writableState.corked++;
  },

  uncork() {
    const state = this._writableState;
    if (state.corked > 0 && --state.corked === 0 && !state.writing) flush(this, state);
  },

  setDefaultEncoding(encoding) {
    this._writableState.defaultEncoding = checkEncoding(encoding?.toLowerCase?.() ?? encoding);
    return this;
  },

  destroy(error, callback) {
    const state = this._writableState;
    if (!state.destroyed && state.queueLength + state.endCallbacks.length > 0) process.nextTick(abandonQueue, state);
    return destroy.call(this, error, callback);
  },

  pipe() {
    fail(this, newError('ERR_STREAM_CANNOT_PIPE'));
  },

  [Symbol.asyncDispose]() {
    const reason = this.destroyed || this.writableFinished ? null : new AbortError();
    return require('internal/stream/finished').dispose(this, reason);
  },

  get writable() {
    const state = this._writableState;
    return Boolean(state) && state.writable !== false && !state.ending && !state.destroyed && !state.errored;
  },
  set writable(value) {
    if (this._writableState) this._writableState.writable = Boolean(value);
  },
  get writableAborted() {
    const state = this._writableState;
    return Boolean(state.destroyed || state.errored) && !state.isDone;
  },
  get writableBuffer() {
    return this._writableState?.getBuffer();
  },
  get writableNeedDrain() {
    const state = this._writableState;
    return Boolean(state?.needDrain) && !state.ending && !state.destroyed;
  },
});
defineClass(
  Writable,
  null,
  fieldGetters('_writableState', {
    writableCorked: 'corked',
    writableEnded: 'ending',
    writableFinished: 'finished',
    writableHighWaterMark: 'highWaterMark',
    writableLength: 'length',
    writableObjectMode: 'objectMode',
  }),
);

// A duplex stream is writable too, though it can only inherit from Readable.
Object.defineProperty(Writable, Symbol.hasInstance, {
  value(object) {
    const inherits = Function.prototype[Symbol.hasInstance].call(this, object);
    return inherits || (this === Writable && object?._writableState instanceof WritableState);
  },
});

Writable.WritableState = WritableState;
module.exports = Writable;
