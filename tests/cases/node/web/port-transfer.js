const [control, work] = [new MessageChannel(), new MessageChannel()];
const buffer = new Uint8Array([1, 2, 3]).buffer;
work.port1.postMessage('sent before the transfer');
control.port1.postMessage({ port: work.port2, buffer }, [work.port2, buffer]);
console.log(buffer.byteLength);
control.port2.onmessage = ({ data, ports }) => {
  console.log(data.buffer, ports[0] === data.port, data.port === work.port2);
  data.port.once('message', (text) => {
    console.log(text);
    control.port1.close();
    data.port.close();
  });
};
try { control.port1.postMessage(work.port1); } catch (error) { console.log(error.name, error.message); }

// A port that posts to itself gives way after a thousand messages.
const { port1, port2 } = new MessageChannel();
let count = 0;
port1.onmessage = () => (++count < 1500 ? port2.postMessage(0) : port1.close());
port2.postMessage(0);
setImmediate(() => console.log('immediate after', count));
