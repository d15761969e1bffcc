let total = 0;
for (let index = 0; index < 3000; index++) {
  const text = String(index % 10).repeat(1 << 20) + '!';
  total += text.charCodeAt(index) + text.indexOf('!');
}
console.log(total);
