const bytes = new TextEncoder().encode('aé€😀\ud800');
console.log(bytes);
const decoder = new TextDecoder();
console.log([...bytes].map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true })).join('|'), decoder.decode());
console.log(decoder.decode(bytes.subarray(1, 5)), decoder.decode(Uint8Array.of(0xef, 0xbb, 0xbf, 65).buffer).length);
console.log(new TextDecoder('latin1'), new TextDecoder('UTF-16LE').decode(Uint16Array.of(0xfeff, 0x20ac)));
for (const size of [0, 2, 7, 10]) console.log(new TextEncoder().encodeInto('aé€😀', new Uint8Array(size)));
console.log(btoa('\xff\0hi'), atob(' aG k= '), atob('aGk'), atob('/w==').charCodeAt(0), btoa(null));
const strict = new TextDecoder('utf8', { fatal: true });
for (const misuse of [() => strict.decode(Uint8Array.of(0xc3)), () => new TextDecoder('morse'), () => btoa('€'), () => atob('a'), () => atob('a*==')]) {
  try { misuse(); } catch (error) { console.log(error.name, error.code, error.message); }
}
console.log(strict.decode(bytes.subarray(0, 3)));
