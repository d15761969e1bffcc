const { AsyncLocalStorage, AsyncResource } = require('node:async_hooks');
const EventEmitter = require('node:events');
const request = new AsyncLocalStorage();
const user = new AsyncLocalStorage({ defaultValue: 'nobody' });
const log = (where) => console.log(where, request.getStore(), user.getStore());
const emitter = new EventEmitter();

const snapshot = request.run(1, () => {
  process.nextTick(log, 'tick');
  queueMicrotask(() => log('microtask'));
  setTimeout(() => setImmediate(log, 'immediate'), 1);
  emitter.on('event', log).on('event', AsyncResource.bind(log));
  request.exit(log, 'exited');
  return user.run('ada', AsyncLocalStorage.snapshot);
});
request.run(2, async () => {
  emitter.emit('event', 'listener');
  await { then: (resolve) => resolve(log('thenable')) };
  user.enterWith('bob');
  await null;
  log('awaited');
});
snapshot(log, 'snapshot');
log('outside');
