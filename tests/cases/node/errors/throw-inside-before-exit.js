// A drain follows the main script's exception, but not that of a `beforeExit` listener.
process.on('uncaughtException', (error) => console.log('uncaught', error.message));
function fail(place) {
  setTimeout(console.log, 0, 'timer of', place);
  queueMicrotask(() => console.log('microtask of', place));
  for (const end = Date.now() + 5; Date.now() < end; );
  throw new Error(place);
}
process.once('beforeExit', () => fail('beforeExit'));
fail('main');
