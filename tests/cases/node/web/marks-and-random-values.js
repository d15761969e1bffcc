const { PerformanceObserver, performance: fromModule } = require('node:perf_hooks');
const observer = new PerformanceObserver((list) => console.log('observed', list.getEntries().map(({ name }) => name)));
observer.observe({ entryTypes: ['measure'] });
setImmediate(() => console.log('immediate before'));
console.log(performance.mark('start', { startTime: 10, detail: [1] }), fromModule === performance);
performance.mark('end', { startTime: 25 });
console.log(performance.measure('between', 'start', 'end').toJSON());
console.log(performance.measure('back', { end: 'end', duration: 20 }).startTime, performance.measure('whole', undefined, 'end').duration);
setImmediate(() => console.log('immediate after'));
console.log(performance.getEntries().map(({ name }) => name), performance.getEntriesByName('end', 'mark').length);
performance.clearMarks('start');
try { performance.measure('lost', 'start'); } catch (error) { console.log(error.name, error.message); }
setImmediate(() => {
  const before = performance.now();
  const isOnTheDate = () => Math.abs(performance.timeOrigin + performance.now() - Date.now()) < 50;
  setTimeout(() => console.log(performance.now() - before > 28, isOnTheDate()), 30);
});

const ids = new Set(Array.from({ length: 50 }, () => crypto.randomUUID()));
console.log(ids.size, [...ids].every((id) => /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(id)));
const words = new Uint32Array(6);
crypto.getRandomValues(words.subarray(1, 5));
console.log([...words].map(Boolean));
try { crypto.getRandomValues(new Float64Array(1)); } catch (error) { console.log(error.name, error.message); }
const { randomBytes, randomInt, randomUUID } = require('node:crypto');
console.log(randomBytes(4).toString('hex').length, randomUUID().length, [...new Set(Array.from({ length: 200 }, () => randomInt(1, 4)))].sort());
