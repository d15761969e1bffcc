// Once a batch of rejections is being reported, a handler comes too late, yet causes no `rejectionHandled`.
process.on('rejectionHandled', () => console.log('handled late'));
process.on('unhandledRejection', (reason) => {
  console.log('unhandled', reason);
  second.catch(() => console.log('caught'));
});
Promise.reject('first');
const second = Promise.reject('second');
