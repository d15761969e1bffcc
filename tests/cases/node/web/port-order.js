// Ports are served in the order in which they were made, whatever the order of posting.
const [early, late] = [new MessageChannel(), new MessageChannel()];
early.port1.onmessage = ({ data }) => console.log('early', data);
late.port1.on('message', (data) => {
  console.log('late', data);
  if (data === 1) early.port2.postMessage('waits a turn');
  if (data === 1) late.port2.postMessage('same turn');
});
late.port2.postMessage(1);
early.port2.postMessage(undefined);
for (const [name, port] of Object.entries({ early: early.port1, earlyPeer: early.port2, late: late.port1, latePeer: late.port2 })) {
  port.on('close', () => console.log('closed', name));
}
let turn = 0;
setImmediate(function next() {
  console.log('turn', ++turn);
  if (turn === 2) [early.port1, late.port2].forEach((port) => port.close());
  if (turn < 5) setImmediate(next);
});
