// While a loop keeps the stack busy, nothing else can run, however long it has been due.
const start = Date.now();

setTimeout(function overdue() {
  console.log('the 100 ms timer ran after', Math.round((Date.now() - start) / 100) * 100, 'ms');
}, 100);

while (Date.now() - start < 1000);
console.log('the loop is done');
