// After each task, every microtask runs before the next task, even a microtask that another has just queued.
setTimeout(() => console.log('5: a task'), 0);

Promise.resolve()
  .then(() => console.log('2: a microtask'))
  .then(() => console.log('4: a microtask queued by a microtask'));

queueMicrotask(() => console.log('3: another microtask'));

console.log('1: the script');
