// Readable: a buffer that a source fills through `push`, and that a consumer drains by `read` or by letting it flow.
'use strict';

const { defineClass } = require('internal/classes');
const { AbortError, newError, invalidType, outOfRange } = require('internal/errors');
const {
  Stream,
  Side,
  COMMON_MEMBERS,
  CHUNK_TYPES,
  asBuffer,
  destroyIfDone,
  fail,
  fieldGetters,
  setUp,
} = require('internal/stream/lifecycle');

const LARGEST_READ = 2 ** 30;

class ReadableState extends Side {
  buffer = [];
  /** The chunks before this have been read. Dropping them one by one would take quadratic time. */
  bufferIndex = 0;
  pipes = [];
  /** The destinations that have asked for a pause. */
  awaitingDrain = new Set();
  /** @type {boolean | null} null until a consumer comes */
  flowing = null;
  paused = null;
  /** The source has pushed `null`. */
  ended = false;
  endEmitted = false;
  /** `_read` was called and has not pushed yet. */
  reading = false;
  readingMore = false;
  needReadable = false;
  emittedReadable = false;
  readableListening = false;
  resumeScheduled = false;
  dataEmitted = false;
  decoder = null;
  encoding = null;

  constructor(options, prefix) {
    super(options, prefix);
    if (options?.encoding) this.decodeAs(options.encoding);
  }

  get isDone() {
    return this.endEmitted || this.readable === false;
  }

  get wantsMore() {
    return !this.ended && (this.length < this.highWaterMark || this.length === 0);
  }

  start(stream) {
    if (this.needReadable) readAhead(stream, this);
  }

  decodeAs(encoding) {
    this.decoder = new (require('string_decoder').StringDecoder)(encoding);
    this.encoding = this.decoder.encoding;
    const text = this.buffer
      .slice(this.bufferIndex)
      .map((chunk) => this.decoder.write(chunk))
      .join('');
    Object.assign(this, { buffer: text ? [text] : [], bufferIndex: 0, length: text.length });
  }

  store(chunk, atFront) {
    this.length += this.sizeOf(chunk);
    if (!atFront) this.buffer.push(chunk);
    else if (this.bufferIndex > 0) this.buffer[--this.bufferIndex] = chunk;
    else this.buffer.unshift(chunk);
  }

  /** How much a request for `size` can have now. NaN asks for whatever is there. */
  available(size) {
    if (size <= 0 || (this.length === 0 && this.ended)) return 0;
    if (this.objectMode) return 1;
    if (Number.isNaN(size)) return this.flowing && this.length > 0 ? this.buffer[this.bufferIndex].length : this.length;
    return size <= this.length ? size : this.ended ? this.length : 0;
  }

  take(size) {
    const parts = [];
    for (let missing = size; missing > 0; missing -= this.sizeOf(parts.at(-1))) {
      const chunk = this.buffer[this.bufferIndex];
      const isWhole = this.sizeOf(chunk) <= missing;
      parts.push(isWhole ? chunk : chunk.slice(0, missing));
      if (isWhole) this.buffer[this.bufferIndex++] = null;
      else this.buffer[this.bufferIndex] = chunk.slice(missing);
    }
    this.length -= size;
    if (this.bufferIndex * 2 >= this.buffer.length) {
      this.buffer.splice(0, this.bufferIndex);
      this.bufferIndex = 0;
    }
    return parts.length === 1 ? parts[0] : this.decoder ? parts.join('') : Buffer.concat(parts);
  }
}

function Readable(options) {
  if (!(this instanceof Readable)) return new Readable(options);
  this._readableState ??= new ReadableState(options);
  setUp(this, options, ['read']);
}

function receive(stream, chunk, encoding, atFront) {
  const state = stream._readableState;
  if (chunk === null) {
    state.reading = false;
    receiveEnd(stream, state);
    return false;
  }
  let isDecoded = state.objectMode;
  if (!state.objectMode && typeof chunk === 'string') {
    encoding ||= state.defaultEncoding;
    isDecoded = encoding === state.encoding;
    if (!isDecoded) chunk = Buffer.from(chunk, encoding);
  } else if (!state.objectMode && chunk !== undefined) {
    if (!asBuffer(chunk)) return refuse(stream, invalidType('chunk', CHUNK_TYPES, chunk));
    chunk = asBuffer(chunk);
  }
  const hasContent = () => state.objectMode || chunk?.length > 0;
  if (hasContent()) {
    if (atFront && state.endEmitted) return refuse(stream, newError('ERR_STREAM_UNSHIFT_AFTER_END_EVENT'));
    if (!atFront && state.ended) return refuse(stream, newError('ERR_STREAM_PUSH_AFTER_EOF'));
    if (state.destroyed || state.errored) return false;
    if (state.decoder && !isDecoded) chunk = atFront ? chunk.toString(state.encoding) : state.decoder.write(chunk);
  }
  if (!atFront) state.reading = false;
  if (hasContent()) deliver(stream, state, chunk, atFront);
  if (hasContent() || !atFront) readAhead(stream, state);
  return state.wantsMore;
}

function refuse(stream, error) {
  fail(stream, error);
  return false;
}

function deliver(stream, state, chunk, atFront) {
  if (state.flowing && state.length === 0 && !state.sync && stream.listenerCount('data') > 0) {
    state.awaitingDrain.clear();
    emitData(stream, state, chunk);
  } else {
    state.store(chunk, atFront);
    if (state.needReadable) announceSoon(stream, state);
  }
}

function emitData(stream, state, chunk) {
  state.dataEmitted = true;
  stream.emit('data', chunk);
}

function receiveEnd(stream, state) {
  if (state.ended) return;
  const rest = state.decoder?.end();
  if (rest) state.store(rest, false);
  state.ended = true;
  if (state.sync) return announceSoon(stream, state);
  state.needReadable = false;
  state.emittedReadable = true;
  announce(stream, state);
}

function announceSoon(stream, state) {
  state.needReadable = false;
  if (state.emittedReadable) return;
  state.emittedReadable = true;
  process.nextTick(announce, stream, state);
}

/** Emits `readable`, and lets flow what has come. */
function announce(stream, state) {
  if (!state.destroyed && !state.errored && (state.length > 0 || state.ended)) {
    stream.emit('readable');
    state.emittedReadable = false;
  }
  state.needReadable ||= !state.flowing && !state.ended && state.length <= state.highWaterMark;
  flow(stream, state);
}

function flow(stream, state) {
  while (state.flowing && stream.read() !== null);
}

/** In the next tick, fills the buffer up to the high-water mark. */
function readAhead(stream, state) {
  if (state.readingMore || state.reading || !state.constructed) return;
  state.readingMore = true;
  process.nextTick(() => {
    const hasRoom = () => state.length < state.highWaterMark || (state.flowing && state.length === 0);
    for (let before; before !== state.length && !state.ended && !state.reading && hasRoom();) {
      before = state.length;
      stream.read(0);
    }
    state.readingMore = false;
  });
}

function askSource(stream, state) {
  state.reading = state.sync = true;
  state.needReadable ||= state.length === 0;
  try {
    stream._read(state.highWaterMark);
  } catch (error) {
    fail(stream, error);
  }
  state.sync = false;
}

/** It waits a tick, in which the consumer may still `unshift` something. */
function endSoon(stream, state) {
  if (state.endEmitted) return;
  process.nextTick(() => {
    if (state.errored || state.closeEmitted || state.endEmitted || state.length > 0) return;
    state.endEmitted = true;
    stream.emit('end');
    if (!stream.writable || stream.allowHalfOpen !== false) return destroyIfDone(stream);
    process.nextTick(() => stream.writable && stream.end());
  });
}

function reviewListeners(stream) {
  const state = stream._readableState;
  state.readableListening = stream.listenerCount('readable') > 0;
  if (state.resumeScheduled && state.paused === false) state.flowing = true;
  else if (stream.listenerCount('data') > 0) stream.resume();
  else if (!state.readableListening) state.flowing = null;
}

const consumers = () => require('internal/stream/iteration');

const MEMBERS = {
  _read() {
    throw newError('ERR_METHOD_NOT_IMPLEMENTED', '_read()');
  },

  push(chunk, encoding) {
    return receive(this, chunk, encoding, false);
  },

  unshift(chunk, encoding) {
    return receive(this, chunk, encoding, true);
  },

  /** `read(0)` takes nothing, and only prompts the source. */
  read(requested) {
    const state = this._readableState;
    const size = Number.isInteger(requested) ? requested : Number.parseInt(requested, 10);
    if (size > LARGEST_READ) throw outOfRange('size', '<= 1GiB', size);
    if (size > state.highWaterMark) state.highWaterMark = 2 ** Math.ceil(Math.log2(size));
    if (size !== 0) state.emittedReadable = false;
    if (size === 0 && state.needReadable && !state.wantsMore) {
      (state.length === 0 ? endSoon : announceSoon)(this, state);
      return null;
    }

    let count = state.available(size);
    if (count === 0 && state.ended) {
      if (state.length === 0) endSoon(this, state);
      return null;
    }
    const isLow = state.needReadable || state.length === 0 || state.length - count < state.highWaterMark;
    if (isLow && state.constructed && !(state.ended || state.reading || state.destroyed || state.errored)) {
      askSource(this, state);
      if (!state.reading) count = state.available(size);
    }

    if (state.length === 0) count = 0;
    const chunk = count > 0 ? state.take(count) : null;
    if (count > 0) state.awaitingDrain.clear();
    else state.needReadable ||= state.length <= state.highWaterMark;
    if (state.length === 0 && !state.ended) state.needReadable = true;
    if (state.length === 0 && state.ended && size !== count) endSoon(this, state);
    if (chunk !== null && !state.errorEmitted && !state.closeEmitted) emitData(this, state, chunk);
    return chunk;
  },

  setEncoding(encoding) {
    this._readableState.decodeAs(encoding);
    return this;
  },

  /** Listening for `data` starts the flow, and listening for `readable` stops it. */
  on(name, listener) {
    Stream.prototype.on.call(this, name, listener);
    const state = this._readableState;
    if (name === 'data') {
      state.readableListening ||= this.listenerCount('readable') > 0;
      if (state.flowing !== false) this.resume();
    } else if (name === 'readable' && !state.endEmitted && !state.readableListening) {
      state.readableListening = state.needReadable = true;
      state.flowing = state.emittedReadable = false;
      if (state.length > 0) announceSoon(this, state);
      else if (!state.reading) process.nextTick(() => this.read(0));
    }
    return this;
  },

  removeListener(name, listener) {
    Stream.prototype.removeListener.call(this, name, listener);
    if (name === 'readable') process.nextTick(reviewListeners, this);
    return this;
  },

  removeAllListeners(...names) {
    Stream.prototype.removeAllListeners.apply(this, names);
    if (names[0] === 'readable' || names[0] === undefined) process.nextTick(reviewListeners, this);
    return this;
  },

  resume() {
    const state = this._readableState;
    if (state.destroyed) return this;
    state.paused = false;
    if (state.flowing) return this;
    state.flowing = !state.readableListening;
    if (state.resumeScheduled) return this;
    state.resumeScheduled = true;
    process.nextTick(() => {
      if (!state.reading) this.read(0);
      state.resumeScheduled = false;
      this.emit('resume');
      flow(this, state);
      if (state.flowing && !state.reading) this.read(0);
    });
    return this;
  },

  pause() {
    const state = this._readableState;
    if (state.destroyed) return this;
    if (state.flowing !== false) {
      state.flowing = false;
      this.emit('pause');
    }
    state.paused = true;
    return this;
  },

  isPaused() {
    return this._readableState.paused === true || this._readableState.flowing === false;
  },

  pipe(destination, options) {
    return require('internal/stream/pipe')(this, destination, options);
  },

  unpipe(destination) {
    const { pipes } = this._readableState;
    const index = pipes.indexOf(destination);
    if (destination && index < 0) return this;
    const removed = destination ? pipes.splice(index, 1) : pipes.splice(0);
    if (pipes.length === 0) this.pause();
    for (const each of removed) each.emit('unpipe', this, { hasUnpiped: false });
    return this;
  },

  iterator(options) {
    return consumers().iterate(this, options);
  },

  [Symbol.asyncIterator]() {
    return consumers().iterate(this);
  },

  [Symbol.asyncDispose]() {
    const reason = this.destroyed || this.readableEnded ? null : new AbortError();
    return require('internal/stream/finished').dispose(this, reason);
  },

  get readable() {
    const state = this._readableState;
    return Boolean(state) && !state.isDone && !state.destroyed && !state.errorEmitted;
  },
  set readable(value) {
    if (this._readableState) this._readableState.readable = Boolean(value);
  },
  get readableAborted() {
    const state = this._readableState;
    return Boolean(state.destroyed || state.errored) && !state.isDone;
  },
};

defineClass(Readable, Stream, COMMON_MEMBERS);
defineClass(Readable, null, MEMBERS);
defineClass(Readable, null, { addListener: MEMBERS.on, off: MEMBERS.removeListener });
defineClass(
  Readable,
  null,
  fieldGetters('_readableState', {
    readableBuffer: 'buffer',
    readableDidRead: 'dataEmitted',
    readableEncoding: 'encoding',
    readableEnded: 'endEmitted',
    readableFlowing: 'flowing',
    readableHighWaterMark: 'highWaterMark',
    readableLength: 'length',
    readableObjectMode: 'objectMode',
  }),
);
for (const name of 'drop every filter find flatMap forEach map reduce some take toArray'.split(' ')) {
  defineClass(Readable, null, {
    [name](...args) {
      return require('internal/stream/operators')[name](this, ...args);
    },
  });
}

Readable.ReadableState = ReadableState;
Readable.from = (iterable, options) => consumers().from(iterable, options);
module.exports = Readable;
