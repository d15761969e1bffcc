// A port that closes itself still gets what arrives during its turn. One that is closed before its turn gets nothing.
const [first, second] = [new MessageChannel(), new MessageChannel()];
first.port1.onmessage = ({ data }) => {
  console.log('first', data);
  if (data > 1) return;
  first.port2.postMessage(2);
  first.port1.close();
  first.port2.postMessage(3);
  second.port1.close();
};
second.port1.onmessage = () => console.log('never');
second.port2.postMessage(1);
first.port2.postMessage(1);
