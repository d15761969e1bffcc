const attempts = [
  () => String.prototype.trim.call(null),
  () => 'a'.repeat(-1),
  () => 'ab'.repeat(2 ** 29),
  () => 'a'.normalize('x'),
  () => String.fromCodePoint(1.5),
  () => 'a'.startsWith(/a/),
  () => 'a'.replaceAll(/a/, ''),
  () => new RegExp('(', 'g'),
  () => new RegExp('a', 'x'),
  () => RegExp.prototype.exec.call({}),
  () => decodeURIComponent('%E0%A4%A'),
  () => encodeURI('\ud800'),
  () => (1).toFixed(101),
  () => (1).toString(1),
  () => BigInt(1.5),
  () => Date.prototype.getTime.call({}),
  () => new Date(NaN).toISOString(),
  () => (1).toLocaleString('en_US'),
  () => (1).toLocaleString('en-US', { style: 'money' }),
  () => 'a'.localeCompare('b', 'en', { sensitivity: 'high' }),
  () => (1).toLocaleString('en-US', { style: 'currency' }),
  () => new Date(0).toLocaleString('en-US', { timeZone: 'Mars/Olympus' }),
  () => new Date(0).toLocaleString('en-US', { month: 'wide' }),
];
for (const attempt of attempts) {
  try {
    console.log('no error:', attempt());
  } catch (error) {
    console.log(`${error.name}: ${error.message}`);
  }
}
