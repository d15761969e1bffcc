let total = 0;
for (let round = 0; round < 60; round++) {
  let html = '';
  for (let row = 0; row < 3000; row++) html += `<tr id="r${row}"><td>${row * round}</td><td>` + String(row).padStart(5, '0') + '</td></tr>\n';
  const lines = html.split('\n').map((line) => line.slice(4, 20).toUpperCase().replace('ID', 'id').trim());
  total += lines.join('|').length;
  for (let index = 0; index < 20000; index++) total += html.charCodeAt(index) + (html[index] === '<' ? 1 : 0);
}
console.log(total);
