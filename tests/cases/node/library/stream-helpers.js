const { Readable, Writable, Duplex, PassThrough } = require('node:stream');
const { pipeline, finished } = require('node:stream/promises');
const { text, json } = require('node:stream/consumers');
const readline = require('node:readline');
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const numbers = () => Readable.from([1, 2, 3, 4]);

(async () => {
  console.log(await numbers().map((n) => n * 2).filter(async (n) => n > 2).drop(1).take(5).toArray());
  console.log(await numbers().map(async (n) => (await sleep(50 - n * 10), console.log('mapped', n), n), { concurrency: 4 }).toArray());
  console.log(await numbers().reduce((sum, n) => sum + n), await numbers().some((n) => n > 3), await numbers().every((n) => n > 3));
  console.log(await numbers().find((n) => n > 2), await numbers().flatMap((n) => [n, -n]).take(3).toArray());
  console.log(await text(Readable.from([Buffer.of(0xe2, 0x82), Buffer.of(0xac)])), await json(Readable.from(['[1,', '2]'])));
  console.log(await pipeline(numbers(), async (source) => (await Array.fromAsync(source)).length));
  await pipeline(numbers(), async function* () { throw new Error('stage'); }, new PassThrough()).catch((error) => console.log(error.message));
  await finished(numbers().destroy()).catch((error) => console.log(error.code));
  console.log(new Duplex() instanceof Writable, new Readable() instanceof Writable, new PassThrough().readableHighWaterMark, numbers().readableObjectMode);

  const chunks = ['one\r', '\ntw', 'o\n\nthree\rlast'];
  for await (const line of readline.createInterface({ input: Readable.from(chunks) })) console.log('line', JSON.stringify(line));

  const input = new PassThrough();
  const dialogue = require('node:readline/promises').createInterface({ input, output: process.stdout });
  dialogue.on('line', (line) => console.log('unasked', line)).on('pause', () => console.log('pause')).on('close', () => console.log('close'));
  setTimeout(() => input.end('Ada\nextra\n'), 1);
  console.log(await dialogue.question('Name? '));
  await sleep(1);
  await dialogue.question('Again? ').catch((error) => console.log(error.code, error.message));
})();
