// What fields hold before anyone edits them, and when that is valid.
const stage = document.body.appendChild(document.createElement('div'));
const make = (html) => Object.assign(stage, { innerHTML: html }).firstChild;
function show(name, read) {
  try {
    console.log(`${name}: ${JSON.stringify(read())}`);
  } catch (error) {
    console.log(`${name}: ${error.name}`);
  }
}

for (const attributes of [
  'type=number step=2 min=0 value=3',
  'type=number step=0.1 min=0 value=0.3',
  'type=number value=1.5',
  'type=number min=9 value=10',
  'type=number max=9 value=10',
  'type=date min=2020-01-01 value=2019-01-01',
  'type=time max=12:00 value=13:00',
  'type=range',
  'type=range min=1 max=4',
  'type=range max=10 step=3 value=11',
  'type=range max=1 step=0.1 value=0.33',
  'type=color',
  'type=color value=#ABCDEF',
  'pattern="(" value=a',
  'pattern="a+" value=b',
  'type=email multiple value="a@b,c@d"',
  'type=email value="a@b,c@d"',
]) {
  const input = make(`<input ${attributes}>`);
  const faults = [];
  for (const name in input.validity) if (input.validity[name]) faults.push(name);
  show(attributes, () => [input.value, ...faults]);
}
show('usual', () => [make('<input maxlength=x>').maxLength, make('<progress>').max, make('<textarea>').rows]);
show('absent', () => [stage.contentEditable, stage.role, stage.ariaLabel]);
show('list box', () => make('<select size=3><option>a</select>').selectedIndex);

const radios = make('<form><input type=radio name="a b" checked><input type=radio name="a b" checked></form>');
const checks = () => [...radios.elements].map((radio) => radio.checked);
show('two checked', checks);
radios.prepend(Object.assign(document.createElement('input'), { type: 'radio', name: 'a b', checked: true }));
show('one more', checks);

const select = make('<select><optgroup><option>a</optgroup></select>');
const { options } = select;
options[2] = new Option('c');
options[1] = new Option('b');
options.add(new Option('first'), 0);
options[3] = null;
options.selectedIndex = 1;
show('options', () => [select.innerHTML, select.value, options[0].label, options instanceof HTMLCollection]);
