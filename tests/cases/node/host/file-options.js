const fs = require('node:fs');
const { createRequire } = require('node:module');
const { pathToFileURL } = require('node:url');
const [folder, file] = [`${__dirname}/files.d`, `${__dirname}/files.d/lines.txt`];
const failure = (action) => { try { action(); } catch (e) { return `${e.code} ${e.message.replaceAll(folder, '')}`; } };

const fd = fs.openSync(file, fs.constants.O_RDONLY);
fs.readSync(fd, Buffer.alloc(4));
console.log(JSON.stringify([fs.readFileSync(fd, 'utf8'), fs.readFileSync(fd, 'utf8')]));
console.log(failure(() => fs.openSync(file, 'read')), failure(() => fs.writeFileSync(fd, 'text')));
console.log(failure(() => fs.writeFileSync(`${folder}/absent`, 'text', { flag: 'r+' })));
console.log(failure(() => fs.copyFileSync(`${folder}/absent`, `${folder}/copy`)));
console.log(failure(() => fs.copyFileSync(file, file, fs.constants.COPYFILE_EXCL)));
console.log(failure(() => fs.readFileSync(new URL('file:///a%2Fb'))), failure(() => fs.statSync(new URL('file://far/a'))));
fs.writeFileSync(1, new Uint16Array([0x6968, 0x0a21]));

const long = '/a'.repeat(100_000);
console.log(failure(() => fs.readFileSync(long)).slice(0, 12), failure(() => createRequire(__filename)(long)).slice(0, 16));
console.log(require.resolve('./lines.txt', { paths: [__dirname, folder] }) === file);
console.log(pathToFileURL('/a [1]~{^|}\\é%#?/').href);
