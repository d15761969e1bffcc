// Long texts are converted a piece at a time, and the seams must not show.
const summary = (text) => [text.length, text.slice(0, 6), text.slice(-6)];
console.log(['ΑΣ', 'Σ', 'ΑΣΑ', "Α'Σ'", 'ΑΣ\u0301Α', '𐐀Σ', 'ΑΣ𐐀', 'Α\ud800Σ', 'ΑΣ\udc00Α'].map((word) => word.toLowerCase()));
console.log(summary('ßΣ😀\ud800'.repeat(5e4).toUpperCase()), summary('e\u0301\u1100\u1161'.repeat(5e4).normalize()));

const text = 'aé€😀'.repeat(5e4);
console.log(new TextDecoder().decode(new TextEncoder().encode(text)) === text);
console.log(decodeURIComponent(encodeURIComponent(text)) === text, unescape(escape(text)) === text);
console.log(summary(new TextDecoder().decode(new Uint8Array(5001).fill(0xe2))));

const integer = 7n ** 150_000n * 2n ** 200_000n + 5n;
for (const [prefix, radix] of [['0b', 2], ['0o', 8], ['', 10], ['0x', 16]]) {
  const digits = integer.toString(radix);
  console.log(summary(digits), BigInt(prefix + digits) === integer, (-integer).toString(radix) === `-${digits}`);
}
console.log(['0x', '0x1_0', '-0x1', '0x+1', '+', '', ' 0B11 ', '-7'].map((digits) => digits == 0n || digits == 3n || digits < 0n));
