// A feature whose method is present must work, whether or not this engine has it.
const works = (present, use) => console.log(!present || use());
works(ArrayBuffer.prototype.resize, () => new ArrayBuffer(1, { maxByteLength: 2 }).resizable);
works(Math.f16round, () => Math.f16round(1.5) === 1.5);
works(DataView.prototype.getFloat16, () => new DataView(new ArrayBuffer(2)).getFloat16(0) === 0);
works(typeof SharedArrayBuffer !== 'undefined', () => new SharedArrayBuffer(1).byteLength === 1);
