// `stream.finished`: one callback for all the ways in which a stream can be over.
'use strict';

const { AbortError, newError, invalidType, whenAborted, checkType, checkSignal } = require('internal/errors');
const { sidesOf } = require('internal/stream/lifecycle');

// These go by members, since `process.stdout` and the streams of packages are not instances of our classes.
const hasMethod = (stream, name) => typeof stream?.[name] === 'function' && typeof stream.on === 'function';
const isWritableStream = (stream) => hasMethod(stream, 'write') && stream._writableState?.writable !== false;
const isReadableStream = (stream) =>
  hasMethod(stream, 'pipe') &&
  (stream._readableState ? stream._readableState.readable !== false : !stream._writableState);
const isStream = (stream) => hasMethod(stream, 'pipe') || hasMethod(stream, 'write');

function checkStream(stream) {
  if (!isStream(stream))
    throw invalidType('stream', 'an instance of ReadableStream, WritableStream, or Stream', stream);
}

// Whether a side has got to its end, even if the event that says so is still to come.
const hasRunDry = ({ _readableState: state }) =>
  Boolean(state && !state.errored && (state.endEmitted || (state.ended && state.length === 0)));
const hasFlushed = ({ _writableState: state }) =>
  Boolean(state && (state.finished || (!state.errored && state.ended && state.length === 0)));

/**
 * @param {{ readable?: boolean, writable?: boolean, error?: boolean, signal?: AbortSignal }} [options]
 * @param {(error?: Error) => void} callback
 * @returns {() => void} removes the listeners
 */
function finished(stream, options, callback) {
  if (callback === undefined) [options, callback] = [undefined, options];
  checkType(callback, 'callback', 'function');
  const { readable = isReadableStream(stream), writable = isWritableStream(stream), signal } = options ?? {};
  checkSignal(signal, 'options.signal');
  checkStream(stream);
  const sides = sidesOf(stream);
  const { _readableState: input, _writableState: output } = stream;
  let isReading = readable && !hasRunDry(stream);
  let isWriting = writable && !hasFlushed(stream);
  // A stream that will close by itself is only over when it has, unless just one of its sides matters.
  let willClose =
    Boolean(sides[0]?.autoDestroy && sides[0].emitClose && !sides[0].closed) &&
    readable === isReadableStream(stream) &&
    writable === isWritableStream(stream);

  let report = (...outcome) => {
    report = () => {};
    stopWatchingSignal();
    callback.apply(stream, outcome);
  };
  function onSideDone(isOtherSideOpen) {
    willClose &&= !stream.destroyed;
    if ((!willClose || isOtherSideOpen) && !isReading && !isWriting) report();
  }
  function onClose() {
    const error = output?.errored ?? input?.errored;
    const isCutShort = (isReading && !input?.endEmitted) || (isWriting && !hasFlushed(stream));
    if (error || isCutShort) report(error ?? newError('ERR_STREAM_PREMATURE_CLOSE'));
    else report();
  }
  const listeners = Object.entries({
    end() {
      isReading = false;
      onSideDone(stream.writable && !writable);
    },
    finish() {
      isWriting = false;
      onSideDone(stream.readable && !readable);
    },
    ...(options?.error !== false && { error: (error) => report(error) }),
    close: onClose,
  });
  for (const [name, listener] of listeners) stream.on(name, listener);

  const isIdle = (isOpen) => !willClose || isOpen;
  const isOver = sides.some((side) => side.errorEmitted)
    ? !willClose
    : (!readable &&
        isIdle(stream.readable) &&
        (hasFlushed(stream) || stream.writable === false) &&
        !output?.pendingCallbacks) ||
      (!writable && isIdle(stream.writable) && (hasRunDry(stream) || stream.readable === false));
  if (isOver || sides.some((side) => side.closed)) process.nextTick(onClose);

  const abort = () => report(new AbortError(signal));
  if (signal?.aborted) process.nextTick(abort);
  const stopWatchingSignal = whenAborted(signal?.aborted ? undefined : signal, abort);
  return () => {
    report = () => {};
    stopWatchingSignal();
    for (const [name, listener] of listeners) stream.removeListener(name, listener);
  };
}

function addAbortSignal(signal, stream) {
  checkSignal(signal ?? null, 'signal');
  checkStream(stream);
  const abort = () => stream.destroy(new AbortError(signal));
  if (signal.aborted) abort();
  else finished(stream, whenAborted(signal, abort));
  return stream;
}

/** Destroys a stream that is no longer wanted. If it was not done, and there is no other reason, that is an abort. */
function discard(stream, reason) {
  if (!stream || stream.destroyed) return;
  stream.destroy?.(reason || (stream.readable || stream.writable ? new AbortError() : reason));
}

/** What `await using` does with a stream. */
function dispose(stream, reason) {
  stream.destroy(reason);
  return new Promise((resolve, reject) => {
    finished(stream, (error) => (error && error !== reason ? reject(error) : resolve(null)));
  });
}

module.exports = { finished, addAbortSignal, discard, dispose, isStream, isReadableStream, isWritableStream };
