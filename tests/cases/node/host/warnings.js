process.on('warning', ({ name, message, code, detail }) => console.log(name, message, code, detail));
process.emitWarning('plain');
process.emitWarning('typed', 'OwnWarning', 'W1');
process.emitWarning('detailed', { code: 'W2', detail: 'more' });
process.emitWarning(new RangeError('an error'));
console.log(process instanceof require('node:events'), String(process), typeof process.hrtime.bigint());
