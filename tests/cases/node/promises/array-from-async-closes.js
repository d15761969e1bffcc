let tick = 0;
(function count() { if (++tick < 20) queueMicrotask(count); })();
const nexts = { rejects: () => Promise.reject(), throws() { throw 0; }, 'gives a number': () => 1 };
for (const [name, next] of Object.entries(nexts)) {
  const iterator = { next, return: () => console.log(name, 'closed at', tick) };
  Array.fromAsync({ [Symbol.asyncIterator]: () => iterator }).catch(() => console.log(name, 'failed at', tick));
}
Array.fromAsync([1, Promise.reject()]).catch(() => console.log('element failed at', tick));
