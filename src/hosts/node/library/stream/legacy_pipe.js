// The `pipe` of a bare `Stream`, which only emits `data` and `end`. Older packages build on it.
'use strict';

module.exports = function pipe(destination, options) {
  const source = this;
  const links = [];

  function link(emitter, name, listener, method = 'on') {
    links.push([emitter, name, listener]);
    emitter[method](name, listener);
  }

  const unlink = () => links.forEach(([emitter, name, listener]) => emitter.removeListener(name, listener));

  function onError(error) {
    unlink();
    if (this.listenerCount('error') === 0) this.emit('error', error);
  }

  let hasFinished = false;
  const finishWith = (method) => () => {
    if (hasFinished) return;
    hasFinished = true;
    destination[method]?.();
  };

  link(source, 'data', (chunk) => destination.writable && destination.write(chunk) === false && source.pause?.());
  link(destination, 'drain', () => source.readable && source.resume?.());
  if (options?.end !== false && !destination._isStdio) {
    link(source, 'end', finishWith('end'));
    link(source, 'close', finishWith('destroy'));
  }
  link(source, 'error', onError, 'prependListener');
  link(destination, 'error', onError, 'prependListener');
  link(source, 'end', unlink);
  link(source, 'close', unlink);
  link(destination, 'close', unlink);
  destination.emit('pipe', source);
  return destination;
};
