// What a site learns from an ordinary object with the same prototype must not carry over to a typed array.
const lookalike = () => Object.create(Uint8Array.prototype);
Uint8Array.prototype.Infinity = 'inherited';
const read = (object) => object.Infinity;
const write = (object) => ((object.NaN = 1), Object.keys(object));
for (const object of [lookalike(), lookalike(), new Uint8Array(0)]) console.log(read(object), write(object));
