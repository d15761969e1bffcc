// However slow a turn is, a file call gets only one step further in it.
const fs = require('fs');
const block = (ms) => { for (const end = Date.now() + ms; Date.now() < end;); };
for (let call = 0; call < 8; call++) fs.stat(__filename, () => block(5));
fs.readFile(__filename, () => console.log('read'));
block(20);
setImmediate(() => {
  console.log('first immediate');
  setImmediate(() => console.log('second immediate'));
});
