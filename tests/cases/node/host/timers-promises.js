const { setTimeout: sleep, setImmediate: turn, setInterval: every, scheduler } = require('node:timers/promises');
const { promisify } = require('node:util');
(async () => {
  console.log(await sleep(10, 'slept'), await turn('turned'), await scheduler.wait(5));
  console.log(await promisify(setTimeout)(5, 'promisified'), await promisify(setImmediate)('too'));
  let count = 0;
  for await (const value of every(20, 'beat')) if (console.log(value, ++count), count === 3) break;
  await sleep('soon').catch((error) => console.log(error.code, error.message));
  sleep(5000, 'never', { ref: false }).then(console.log);
})();
