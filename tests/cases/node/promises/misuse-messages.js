const show = (error) => console.log(`${error.name}: ${error.message}`);
const generator = (function* () { generator.next(); })();
const asyncGenerator = (async function* () {})();
const misuses = [
  () => Promise(),
  () => new Promise(),
  () => new Promise({}),
  () => Promise.prototype.then.call({}),
  () => Promise.prototype.finally.call(1),
  () => Promise.resolve.call(undefined),
  () => Promise.reject.call(undefined),
  () => Promise.resolve.call({}),
  () => Promise.resolve.call(function () {}),
  () => Promise.all.call(undefined, []),
  () => Promise.withResolvers.call(undefined),
  () => Promise.try.call(undefined),
  () => Promise.try(1),
  () => Promise.all(),
  () => Promise.all(5),
  () => Promise.race({}),
  () => Promise.allSettled(Promise.resolve(), Promise.resolve()),
  () => Promise.any([]),
  () => { const loop = Promise.resolve().then(() => loop); return loop; },
  () => generator.next(),
  () => generator.next.call({}),
  () => generator.return.call(1),
  () => asyncGenerator.next.call({}),
  () => Array.fromAsync([], 1),
];
(async () => {
  for (const misuse of misuses) {
    try { await misuse(); } catch (error) { show(error); }
  }
})();
