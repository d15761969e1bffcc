// All three timers are due after 100 ms, but only one callback runs at a time, and each of these takes 30 ms.
const start = Date.now();

function work(name) {
  console.log(name, 'starts after about', Math.round((Date.now() - start) / 10) * 10, 'ms');
  const end = Date.now() + 30;
  while (Date.now() < end);
}

setTimeout(work, 100, 'one');
setTimeout(work, 100, 'two');
setTimeout(work, 100, 'three');
