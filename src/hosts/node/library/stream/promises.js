// `node:stream/promises`: `pipeline` and `finished` with a promise in place of the callback.
'use strict';

const callbacks = require('internal/stream/finished');
const { runPipeline, isIterable } = require('internal/stream/pipeline');

function pipeline(...stages) {
  return new Promise((resolve, reject) => {
    const last = stages.at(-1);
    const options =
      typeof last === 'object' && !callbacks.isStream(last) && !isIterable(last) ? stages.pop() : undefined;
    runPipeline(stages, (error, value) => (error ? reject(error) : resolve(value)), options);
  });
}

function finished(stream, options) {
  return new Promise((resolve, reject) => {
    const removeListeners = callbacks.finished(stream, options, (error) => {
      if (options?.cleanup) removeListeners();
      if (error) reject(error);
      else resolve();
    });
  });
}

module.exports = { finished, pipeline };
