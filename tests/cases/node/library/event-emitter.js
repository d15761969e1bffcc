const EventEmitter = require('node:events');
const { inherits } = require('node:util');

const emitter = new EventEmitter();
console.log(emitter);
emitter.on('newListener', (name, listener) => console.log('adding', name, listener.name));
emitter.on('removeListener', (name, listener) => console.log('removed', name, listener.name));
const first = (...args) => console.log('first', args);
emitter.on('tick', first).prependOnceListener('tick', function early() {
  console.log('early', this === emitter);
  emitter.off('tick', first).on('tick', function late() { console.log('late'); });
});
console.log(emitter.listeners('tick'), emitter.rawListeners('tick')[0].listener, emitter.listenerCount('tick', first));
console.log(emitter.emit('tick', 1, 2), emitter.emit('tick'), emitter.emit('tock'), emitter.eventNames());
console.log(emitter.removeAllListeners().eventNames());

emitter.on(EventEmitter.errorMonitor, (error) => console.log('monitor', String(error)));
for (const thrown of [new RangeError('out'), 'text', { a: 1 }, undefined]) {
  try {
    emitter.emit('error', thrown);
  } catch (error) {
    console.log(error.code, error.message, error.context);
  }
}
for (const misuse of [() => emitter.on('a', 5), () => emitter.setMaxListeners(-1)]) {
  try {
    misuse();
  } catch (error) {
    console.log(error.code, error.message);
  }
}

function Old() {
  EventEmitter.call(this);
}
inherits(Old, EventEmitter);
const mixed = Object.assign({}, EventEmitter.prototype);
for (const source of [new Old(), mixed]) source.once('hi', console.log).emit('hi', source instanceof EventEmitter);

process.on('warning', (warning) => console.log(warning.name, warning.count, warning.message));
emitter.setMaxListeners(1).on('many', first).on('many', first).on('many', first);

const capturing = new EventEmitter({ captureRejections: true });
capturing.on('go', async () => { throw new Error('async failure'); });
capturing.on('error', (error) => console.log('captured', error.message));
capturing.emit('go');

(async () => {
  setTimeout(() => emitter.emit('ready', 1, 2), 1);
  console.log(await EventEmitter.once(emitter, 'ready'), emitter.listenerCount('error'));
  setTimeout(() => emitter.emit('error', new Error('instead')), 1);
  await EventEmitter.once(emitter, 'ready').catch((error) => console.log('rejected', error.message));
  setTimeout(() => ['item', 'item', 'done', 'item'].forEach((name, index) => emitter.emit(name, index)), 1);
  for await (const args of EventEmitter.on(emitter, 'item', { close: ['done'] })) console.log('item', args);
  console.log(emitter.listenerCount('item'));
})();
