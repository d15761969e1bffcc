// An entry module's failure passes through several promises of the loader before it counts as uncaught.
process.on('uncaughtException', (error, origin) => console.log(origin, error.message));
function count(tick) {
  console.log('microtask', tick);
  if (tick < 10) queueMicrotask(() => count(tick + 1));
}
await null;
count(0);
throw new Error('late');
