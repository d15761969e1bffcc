// `stream.pipeline`: connects streams, iterables and generator functions, and destroys them all if one fails.
'use strict';

const { AbortError, newError, invalidType, whenAborted, checkType, checkSignal } = require('internal/errors');
const { finished, discard, isStream, isReadableStream } = require('internal/stream/finished');
const { PassThrough } = require('internal/stream/duplex');

const isAsyncIterable = (value) => typeof value?.[Symbol.asyncIterator] === 'function';
const isIterable = (value) => isAsyncIterable(value) || typeof value?.[Symbol.iterator] === 'function';
const isPrematureClose = (error) => error?.code === 'ERR_STREAM_PREMATURE_CLOSE';

class Pipeline {
  /** The ends of links that have yet to report. */
  #pending = 0;
  #error;
  #result;
  #teardowns = [];
  /** Removes our listeners from a last stream that the program may go on reading. */
  #releases = [];
  #controller;
  #callback;
  #stopWatchingSignal;

  constructor(callback, signal) {
    checkSignal(signal, 'options.signal');
    this.#callback = callback;
    this.#stopWatchingSignal = whenAborted(signal, () => this.#tearDown(new AbortError(signal)));
  }

  /** @returns the last stream */
  connect(stages, endsLast) {
    return stages.reduce((source, stage, index) => {
      const [isFirst, isLast] = [index === 0, index === stages.length - 1];
      const ends = !isLast || endsLast;
      if (isStream(stage)) this.#watch(stage, isFirst, isLast, ends);
      if (isFirst) return this.#open(stage);
      if (typeof stage === 'function') return this.#apply(stage, source, index, isLast);
      if (!isStream(stage)) throw invalidType('body', 'of type function or an instance of Stream', stage);
      if (isReadableStream(source)) this.#pipe(source, stage, isLast, ends);
      else this.#pump(source, stage, ends);
      return stage;
    }, undefined);
  }

  /** What a function in the pipeline gets to hear that it is over. */
  #options() {
    const controller = () => (this.#controller ??= new AbortController());
    return {
      get signal() {
        return controller().signal;
      },
    };
  }

  #open(stage) {
    const source = typeof stage === 'function' ? stage(this.#options()) : stage;
    if (isIterable(source) || isReadableStream(source)) return source;
    if (source === stage) throw invalidType('body', 'of type function or an instance of Stream or Iterable', stage);
    throw newError('ERR_INVALID_RETURN_VALUE', 'Iterable, AsyncIterable or Stream', 'source', source);
  }

  #watch(stream, isFirst, isLast, ends) {
    if (!isFirst && (stream.closed || stream.destroyed)) throw newError('ERR_STREAM_UNABLE_TO_PIPE');
    const release = (stop) => isLast && stream.readable && this.#releases.push(stop);
    if (ends) {
      let isDone = false;
      stream.on('close', () => (isDone = true));
      release(finished(stream, { readable: !isLast, writable: !isFirst }, (error) => (isDone = !error)));
      this.#teardowns.push((error) => isDone || discard(stream, error ?? newError('ERR_STREAM_DESTROYED', 'pipe')));
    }
    const onError = (error) => {
      if (error && error.name !== 'AbortError' && !isPrematureClose(error)) this.#tearDown(error);
    };
    stream.on('error', onError);
    release(() => stream.removeListener('error', onError));
  }

  #apply(stage, source, index, isLast) {
    const output = stage(
      isStream(source) && !isIterable(source) ? source.pipe(new PassThrough()) : source,
      this.#options(),
    );
    if (!isLast) {
      if (isAsyncIterable(output)) return output;
      throw newError('ERR_INVALID_RETURN_VALUE', 'AsyncIterable', `transform[${index - 1}]`, output);
    }
    // The caller is promised a stream, whatever the last function gives.
    const last = new PassThrough({ objectMode: true });
    if (typeof output?.then === 'function') {
      const report = this.#expectReport();
      const succeed = (value) => {
        this.#result = value;
        last.end(value);
        process.nextTick(report);
      };
      output.then(succeed, (error) => {
        last.destroy(error);
        process.nextTick(report, error);
      });
    } else if (isAsyncIterable(output)) {
      this.#pump(output, last, true);
    } else {
      throw newError('ERR_INVALID_RETURN_VALUE', 'AsyncIterable or Promise', 'destination', output);
    }
    finished(last, { readable: false }, () => {});
    this.#teardowns.push((error) => error && discard(last, error));
    return last;
  }

  #pipe(source, destination, isLast, ends) {
    const [reportSource, reportDestination] = [this.#expectReport(), this.#expectReport()];
    let hasEnded = false;
    const end = () => {
      hasEnded = true;
      destination.end();
    };
    destination.on('close', () => hasEnded || this.#tearDown(newError('ERR_STREAM_PREMATURE_CLOSE')));
    source.pipe(destination, { end: false });
    // A destination that is left open will never finish, so it is not waited for.
    const staysOpen = !ends || destination === process.stdout || destination === process.stderr;
    if (staysOpen) reportDestination();
    else if (source.readableEnded) process.nextTick(end);
    else source.once('end', end);
    finished(source, { readable: true, writable: false }, (error) => {
      const state = source._readableState;
      if (!isPrematureClose(error) || !state?.ended || state.errored) return reportSource(error);
      source.once('end', reportSource).once('error', reportSource);
    });
    const stop = finished(destination, { readable: false, writable: true }, staysOpen ? () => {} : reportDestination);
    if (isLast && destination.readable) this.#releases.push(stop);
  }

  async #pump(source, destination, ends) {
    const report = this.#expectReport();
    let failure;
    let wake;
    const onProgress = (error) => {
      failure = error ?? failure;
      wake?.();
    };
    const progress = () =>
      new Promise((resolve, reject) => {
        wake = () => (failure ? reject(failure) : resolve());
        if (failure) wake();
      });
    destination.on('drain', onProgress);
    const stopWatching = finished(destination, { readable: false }, onProgress);
    try {
      if (destination.writableNeedDrain) await progress();
      for await (const chunk of source) {
        if (!destination.write(chunk)) await progress();
      }
      if (ends && destination !== process.stdout && destination !== process.stderr) {
        destination.end();
        await progress();
      }
      report();
    } catch (error) {
      report(error);
    } finally {
      stopWatching();
      destination.off('drain', onProgress);
    }
  }

  #expectReport() {
    this.#pending++;
    return (error) => {
      const isLast = --this.#pending === 0;
      if (error || this.#error || isLast) this.#tearDown(error);
      if (!isLast) return;
      if (!this.#error) this.#releases.forEach((release) => release());
      process.nextTick(this.#callback, this.#error, this.#result);
    };
  }

  /** The first error counts, unless it only says that another stream was destroyed. */
  #tearDown(error) {
    if (error && (!this.#error || isPrematureClose(this.#error) || this.#error.name === 'AbortError'))
      this.#error = error;
    for (const teardown of this.#teardowns.splice(0)) teardown(this.#error);
    this.#stopWatchingSignal();
    this.#controller?.abort();
  }
}

/** @param {{ signal?: AbortSignal, end?: boolean }} [options] */
function runPipeline(stages, callback, options) {
  if (stages.length === 1 && Array.isArray(stages[0])) [stages] = stages;
  if (stages.length < 2) throw newError('ERR_MISSING_ARGS', 'streams');
  return new Pipeline(callback, options?.signal).connect(stages, options?.end !== false);
}

function pipeline(...stages) {
  checkType(stages.at(-1), 'streams[stream.length - 1]', 'function');
  return runPipeline(stages.slice(0, -1), stages.at(-1));
}

module.exports = { pipeline, runPipeline, isIterable };
