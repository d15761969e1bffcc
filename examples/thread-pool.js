// File calls run on a pool of four threads, beside the main one. Of these six, two must wait for a thread to be free.
// Each callback comes back to the main thread in the poll phase, and they still run one at a time.
const fs = require('node:fs');

let finished = 0;

for (let call = 1; call <= 6; call++) {
  fs.access('.', function onChecked() {
    console.log(++finished, 'of 6 calls finished');
  });
}

console.log('all six are started, and the main thread has waited for none');
