// What both sides of a stream share: its optional asynchronous set-up, its errors, and its destruction.
'use strict';

const EventEmitter = require('events');
const { defineClass, defineHidden } = require('internal/classes');
const { newError, checkInteger } = require('internal/errors');

const AFTER_CONSTRUCTION = Symbol('afterConstruction');
const defaultHighWaterMarks = { bytes: 64 * 1024, objects: 16 };

function Stream(options) {
  EventEmitter.call(this, options);
}
defineClass(Stream, EventEmitter, { pipe: require('internal/stream/legacy_pipe') });

/** The state of one side. Programs and packages read it as `_readableState` and `_writableState`, by these names. */
class Side {
  length = 0;
  /** Whether the program's `_read` or `_write` is on the stack. What it causes then waits for a tick. */
  sync = true;
  constructed = true;
  destroyed = false;
  errored = null;
  errorEmitted = false;
  closed = false;
  closeEmitted = false;

  /** @param {'readable' | 'writable'} [prefix] starts the names of a duplex stream's options for this side alone */
  constructor(options, prefix) {
    this.objectMode = Boolean(options?.objectMode || options?.[`${prefix}ObjectMode`]);
    const name = prefix && options?.highWaterMark == null ? `${prefix}HighWaterMark` : 'highWaterMark';
    this.highWaterMark = options?.[name] ?? getDefaultHighWaterMark(this.objectMode);
    if (!Number.isInteger(this.highWaterMark) || this.highWaterMark < 0) {
      throw newError('ERR_INVALID_ARG_VALUE', `options.${name}`, this.highWaterMark);
    }
    this.emitClose = options?.emitClose !== false;
    this.autoDestroy = options?.autoDestroy !== false;
    this.defaultEncoding = checkEncoding(options?.defaultEncoding ?? 'utf8');
  }

  sizeOf(chunk) {
    return this.objectMode ? 1 : chunk.length;
  }
}

function checkEncoding(encoding) {
  if (!Buffer.isEncoding(encoding)) throw newError('ERR_UNKNOWN_ENCODING', encoding);
  return encoding;
}

function getDefaultHighWaterMark(objectMode) {
  return defaultHighWaterMarks[objectMode ? 'objects' : 'bytes'];
}

function setDefaultHighWaterMark(objectMode, value) {
  checkInteger(value, 'value', 0);
  defaultHighWaterMarks[objectMode ? 'objects' : 'bytes'] = value;
}

/** @returns {Side[]} */
const sidesOf = (stream) => [stream._writableState, stream._readableState].filter(Boolean);

function mark(stream, flag) {
  for (const side of sidesOf(stream)) side[flag] = true;
}

function noteError(stream, error) {
  if (error) for (const side of sidesOf(stream)) side.errored ??= error;
}

/**
 * The end of every stream's constructor, once its sides exist.
 * @param {string[]} hooks the options that stand for methods, as `read` does for `_read`
 */
function setUp(stream, options, hooks) {
  for (const hook of [...hooks, 'destroy', 'construct']) {
    if (typeof options?.[hook] === 'function') stream[`_${hook}`] = options[hook];
  }
  Stream.call(stream, options);
  if (options?.signal) require('internal/stream/finished').addAbortSignal(options.signal, stream);
  if (typeof stream._construct !== 'function') return;
  for (const side of sidesOf(stream)) side.constructed = false;
  process.nextTick(() => {
    const done = (error) => process.nextTick(finishConstruction, stream, error);
    try {
      stream._construct(done);
    } catch (error) {
      done(error);
    }
  });
}

function finishConstruction(stream, error) {
  if (sidesOf(stream)[0].constructed) return fail(stream, error ?? newError('ERR_MULTIPLE_CALLBACK'));
  mark(stream, 'constructed');
  if (stream[AFTER_CONSTRUCTION]) stream[AFTER_CONSTRUCTION](error);
  else if (error) fail(stream, error, true);
  else for (const side of sidesOf(stream).reverse()) side.start(stream);
}

function destroy(error, callback) {
  const sides = sidesOf(this);
  if (sides.some((side) => side.destroyed)) {
    if (typeof callback === 'function') callback();
    return this;
  }
  noteError(this, error);
  mark(this, 'destroyed');
  if (sides[0].constructed) close(this, error, callback);
  else defineHidden(this, AFTER_CONSTRUCTION, (failure) => close(this, failure ?? error, callback));
  return this;
}

function close(stream, reason, callback) {
  let isDone = false;
  const done = (error) => {
    if (isDone) return;
    isDone = true;
    noteError(stream, error);
    mark(stream, 'closed');
    if (typeof callback === 'function') callback(error);
    process.nextTick(() => {
      if (error) emitError(stream, error);
      mark(stream, 'closeEmitted');
      if (sidesOf(stream).some((side) => side.emitClose)) stream.emit('close');
    });
  };
  try {
    stream._destroy(reason || null, done);
  } catch (error) {
    done(error);
  }
}

function emitError(stream, error) {
  if (sidesOf(stream).some((side) => side.errorEmitted)) return;
  mark(stream, 'errorEmitted');
  stream.emit('error', error);
}

/** Destroys the stream with an error, or only reports it if `autoDestroy` is off. */
function fail(stream, error, isSync = false) {
  const sides = sidesOf(stream);
  if (sides.some((side) => side.destroyed)) return;
  if (sides.some((side) => side.autoDestroy)) return void stream.destroy(error);
  noteError(stream, error);
  if (isSync) process.nextTick(emitError, stream, error);
  else emitError(stream, error);
}

/** A stream destroys itself once each side that it has is done. */
function destroyIfDone(stream) {
  if (sidesOf(stream).every((side) => side.autoDestroy && side.isDone)) stream.destroy();
}

/** The members that Readable and Writable have in common. */
const COMMON_MEMBERS = {
  destroy,
  _destroy(error, callback) {
    callback(error);
  },
  [EventEmitter.captureRejectionSymbol](error) {
    this.destroy(error);
  },
  get destroyed() {
    return sidesOf(this).length > 0 && sidesOf(this).every((side) => side.destroyed);
  },
  set destroyed(value) {
    for (const side of sidesOf(this)) side.destroyed = value;
  },
  get closed() {
    return sidesOf(this)[0]?.closed ?? false;
  },
  get errored() {
    return sidesOf(this)[0]?.errored ?? null;
  },
};

/** Getters such as `readableLength`, each of which shows one field of a side. */
function fieldGetters(sideName, fields) {
  const getters = {};
  for (const [name, field] of Object.entries(fields)) {
    Object.defineProperty(getters, name, {
      configurable: true,
      get() {
        return this[sideName]?.[field];
      },
    });
  }
  return getters;
}

/** @returns {Buffer | undefined} the same bytes, if the chunk is any view of some */
function asBuffer(chunk) {
  if (chunk instanceof Buffer) return chunk;
  return ArrayBuffer.isView(chunk) ? Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength) : undefined;
}

const CHUNK_TYPES = 'of type string or an instance of Buffer, TypedArray, or DataView';

module.exports = {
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
  getDefaultHighWaterMark,
  noteError,
  setDefaultHighWaterMark,
  setUp,
  sidesOf,
};
