// A call that cannot open its file makes one trip to the pool, and a whole read makes four.
const fs = require('fs');

fs.readFile(__filename, () => {
  console.log('read');
  fs.promises.readFile(__filename).then(() => console.log('promised read'));
  fs.promises.readFile(`${__filename}.absent`).catch((error) => console.log('promised', error.code));
});
fs.readFile(`${__filename}.absent`, (error) => console.log(error.code));
