const fs = require('node:fs');
const { text } = require('node:stream/consumers');
const folder = `${__dirname}/files.d`;
const failure = (action) => { try { action(); } catch (e) { return `${e.code} ${e.errno} ${e.message.replace(folder, '')}`; } };
console.log(fs.readdirSync(folder, { recursive: true }).sort(), fs.existsSync(`${folder}/absent`));
console.log(fs.readdirSync(folder, { withFileTypes: true }).map((entry) => [entry.name, entry.isFile()]));
console.log(failure(() => fs.readFileSync(folder)), failure(() => fs.readFileSync(`${folder}/absent`)));
console.log(failure(() => fs.readdirSync(`${folder}/lines.txt`)), failure(() => fs.readFile(folder)));
console.log(failure(() => fs.statSync(1)), fs.statSync(`${folder}/absent`, { throwIfNoEntry: false }));
const [fd, bytes] = [fs.openSync(`${folder}/lines.txt`), Buffer.alloc(3)];
console.log(fs.readSync(fd, bytes), `${bytes}`, fs.readSync(fd, bytes, 0, 3, 4), `${bytes}`, fs.fstatSync(fd).size);
fs.closeSync(fd);
console.log(failure(() => fs.closeSync(fd)), fs.readFileSync(`${folder}/lines.txt`, 'hex'));
(async () => {
  console.log(await text(fs.createReadStream(`${folder}/lines.txt`, { start: 1, end: 5, highWaterMark: 2 })));
  for await (const line of (await fs.promises.open(`${folder}/lines.txt`)).readLines()) console.log('line', line);
})();
