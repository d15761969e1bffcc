const bytes = Uint8Array.from({ length: 8 }, (_, i) => i + 1);
const halves = new Uint16Array(bytes.buffer, 2, 2);
const view = new DataView(bytes.buffer);
console.log(halves.join(), view.getUint16(2), view.getUint16(2, true), view.getBigInt64(0));

halves.set(bytes.subarray(2, 4));
bytes.set(bytes.subarray(0, 4), 3);
console.log(bytes.join(), new Uint8ClampedArray([-1, 0.5, 1.5, 300, NaN]).join(), new Int8Array([200, '7']).join());

bytes[8] = bytes[-1] = bytes[1.5] = 9;
console.log(bytes[8], bytes[-1], Object.keys(bytes).length, new BigUint64Array(2).fill(-1n).join());

const moved = bytes.buffer.transfer(4);
console.log(bytes.buffer.detached, bytes.length, bytes[0], halves.byteOffset, new Uint8Array(moved).join());
