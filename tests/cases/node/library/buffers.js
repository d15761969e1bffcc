const { StringDecoder } = require('node:string_decoder');
const attempt = (action) => {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
};

const text = Buffer.from('añ€😀');
for (const encoding of ['utf8', 'HEX', 'base64', 'base64url', 'latin1', 'ascii', 'ucs2']) {
  console.log(encoding, JSON.stringify(text.toString(encoding)), Buffer.from(text.toString(encoding), encoding));
}
console.log(Buffer.from('aGk=aGk', 'base64'), Buffer.from(' a G\nk', 'base64'), Buffer.from('0aFz1', 'hex'), Buffer.from([0xe2, 0x82, 257]).toString());
console.log(Buffer.alloc(0), Buffer.alloc(5, 'ab'), Buffer.alloc(52, 1), Object.assign(Buffer.from('a'), { note: 1 }), { nested: [Buffer.from('b')] });
console.log(Buffer.concat([text, Uint8Array.of(1)], 12), Buffer.byteLength('€'), JSON.stringify(text), Buffer.from(text.toJSON()).equals(text), `${text}`);
console.log(text instanceof Uint8Array, text.map((byte) => byte & 1), text.constructor.name, Buffer.isBuffer(new Uint8Array()));

const word = Buffer.from('abracadabra');
console.log(word.indexOf('bra', 2), word.lastIndexOf('a', -2), word.indexOf(99), word.includes('z'), word.indexOf(''), word.indexOf('6162', 'hex'));
word.slice(1, 3).fill('-');
console.log(word.write('€€', 7), word.copy(word, 0, 4, 6), word.toString('utf8', -1, 10), [Buffer.from('b'), Buffer.from('ab')].sort(Buffer.compare));

const numbers = Buffer.alloc(8);
console.log(numbers.writeUInt16BE(0x1234), numbers.writeIntLE(-2, 2, 3), numbers, numbers.readInt32LE(1), numbers.readIntLE(2, 3), numbers.readBigUInt64BE());
console.log(numbers.writeDoubleBE(1.5), numbers.swap64().readDoubleLE());
attempt(() => numbers.writeUInt8(256));
attempt(() => numbers.writeInt16LE(40000));
attempt(() => numbers.readUInt32LE(5));
attempt(() => Buffer.alloc(1).readUInt16LE());
attempt(() => Buffer.from(5));
attempt(() => Buffer.from('a', 'klingon'));
attempt(() => Buffer.alloc(-1));
attempt(() => Buffer.concat([text, 'a']));

for (const encoding of ['utf8', 'base64']) {
  const decoder = new StringDecoder(encoding);
  console.log([...text].map((byte) => decoder.write(Buffer.of(byte))), decoder.end(Buffer.of(0xe2)));
}
