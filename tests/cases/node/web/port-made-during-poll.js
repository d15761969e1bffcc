// A port that is made in the poll phase is first served in the next turn, and an older one in this turn.
const { MessageChannel } = require('node:worker_threads');
const older = new MessageChannel();
require('node:fs').stat(__filename, () => {
  for (const [name, { port1, port2 }] of Object.entries({ older, newer: new MessageChannel() })) {
    port1.once('message', (data) => {
      console.log(name, data);
      port1.close();
    });
    port2.postMessage(undefined);
  }
  setImmediate(() => console.log('immediate'));
});
