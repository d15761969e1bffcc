// Rows are listed head first, and a new one joins the last.
const stage = document.body.appendChild(document.createElement('div'));
const make = (html) => Object.assign(stage, { innerHTML: html }).firstChild;
function show(name, read) {
  try {
    console.log(`${name}: ${JSON.stringify(read())}`);
  } catch (error) {
    console.log(`${name}: ${error}`);
  }
}

const table = make('<table><tfoot><tr id=f><tbody><tr id=b><th><td><tr id=c><thead><tr id=h></table>');
show('order', () => [...table.rows].map((row) => [row.id, row.rowIndex, row.sectionRowIndex]));
show('cells', () => [...table.rows.b.cells].map((cell) => [cell.cellIndex, cell.colSpan]));
show('homes', () => [table.insertRow(), table.insertRow(1), table.insertRow(6)].map((row) => row.parentNode.tagName));
show('deleted', () => [table.deleteRow(-1), table.deleteRow(0), table.rows.length, table.tHead.rows.length]);
show('only a head', () => make('<table><thead><tr></thead><tbody></table>').insertRow().parentNode.tagName);
show('no body', () => make('<table><thead></table>').insertRow().closest('table').innerHTML);
for (const index of [-2, -1, 0, 1]) {
  show(`insertRow(${index})`, () => make('<table></table>').insertRow(index).rowIndex);
  show(`deleteRow(${index})`, () => make('<table><tbody></table>').tBodies[0].deleteRow(index));
  show(`insertCell(${index})`, () => make('<table><tr></table>').rows[0].insertCell(index).cellIndex);
}
show('deleteCell', () => make('<table><tr></table>').rows[0].deleteCell(3));
show('sections', () => {
  const empty = make('<table><caption></caption></table>');
  [empty.createTFoot(), empty.createTBody(), empty.createTHead(), empty.createTHead(), empty.createTBody()];
  return empty.innerHTML;
});
