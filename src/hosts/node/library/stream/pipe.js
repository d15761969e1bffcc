// `readable.pipe`: writes each chunk to a destination, and pauses the source while any destination is full.
'use strict';

const { fail, sidesOf } = require('internal/stream/lifecycle');

module.exports = function pipe(source, destination, options) {
  const state = source._readableState;
  const endsDestination = options?.end !== false && !destination._isStdio;
  let isConnected = true;

  function pause() {
    if (isConnected) {
      if (state.pipes.includes(destination)) state.awaitingDrain.add(destination);
      source.pause();
    }
    destination.removeListener('drain', onDrain);
    destination.on('drain', onDrain);
  }

  function onDrain() {
    state.awaitingDrain.delete(destination);
    if (state.awaitingDrain.size === 0 && source.listenerCount('data') > 0) source.resume();
  }

  function onData(chunk) {
    try {
      if (destination.write(chunk) === false) pause();
    } catch (error) {
      destination.destroy(error);
    }
  }

  const unpipe = () => source.unpipe(destination);
  const onEnd = endsDestination ? () => destination.end() : unpipe;

  /** Listening must not swallow an error that nobody else handles. */
  function onError(error) {
    unpipe();
    destination.removeListener('error', onError);
    if (destination.listenerCount('error') > 0) return;
    if (sidesOf(destination)[0]?.errorEmitted === false) fail(destination, error);
    else destination.emit('error', error);
  }

  function onUnpipe(readable, note) {
    // Of two pipes between the same streams, each `unpipe` takes down one.
    if (readable !== source || note?.hasUnpiped !== false) return;
    note.hasUnpiped = true;
    isConnected = false;
    const listeners = { close: unpipe, finish: unpipe, drain: onDrain, error: onError, unpipe: onUnpipe };
    for (const [name, listener] of Object.entries(listeners)) destination.removeListener(name, listener);
    source.removeListener('end', onEnd);
    source.removeListener('data', onData);
    // The others would wait for ever for this one to drain.
    if (state.awaitingDrain.has(destination) && state.pipes.length > 0) onDrain();
    state.awaitingDrain.delete(destination);
  }

  state.pipes.push(destination);
  if (state.endEmitted) process.nextTick(onEnd);
  else source.once('end', onEnd);
  destination.on('unpipe', onUnpipe);
  source.on('data', onData);
  destination.prependListener('error', onError);
  destination.once('close', unpipe);
  destination.once('finish', unpipe);
  destination.emit('pipe', source);
  if (destination.writableNeedDrain === true) pause();
  else if (!state.flowing) source.resume();
  return destination;
};
