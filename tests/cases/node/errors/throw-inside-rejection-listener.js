// A listener's exception cuts the drain short, and the rejections that were still to be reported are lost.
process.on('uncaughtException', (error, origin) => console.log(origin, error.message));
process.on('unhandledRejection', (reason) => {
  process.nextTick(console.log, 'tick of', reason);
  throw new Error(`listener of ${reason}`);
});
setImmediate(() => {
  Promise.reject('first');
  Promise.reject('second');
});
setImmediate(console.log, 'next immediate');
