const events = require('node:events');
const { PassThrough, Readable, addAbortSignal } = require('node:stream');
const { pipeline, finished } = require('node:stream/promises');
const { aborted } = require('node:util');
const report = (name) => (error) => console.log(name, error.name, error.code, error.cause);
const controller = new AbortController();
const { signal } = controller;

events.once(new events(), 'never', { signal }).catch(report('once'));
events.on(new events(), 'never', { signal }).next().catch(report('on'));
events.once(signal, 'abort').then(([event]) => console.log('event', event.type));
events.addAbortListener(signal, () => console.log('listener'));
aborted(signal, controller).then(() => console.log('aborted'));
pipeline(new PassThrough(), new PassThrough(), { signal }).catch(report('pipeline'));
finished(new PassThrough(), { signal }).catch(report('finished'));
addAbortSignal(signal, new Readable({ read() {} })).on('error', report('stream'));

const target = new EventTarget();
target.addEventListener('ping', report);
console.log(events.getEventListeners(target, 'ping'));
setTimeout(() => {
  controller.abort('why');
  events.once(new events(), 'late', { signal }).catch(report('late'));
}, 1);
