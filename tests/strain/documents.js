// Very deep and very wide documents, under the browser host. Each case prints its result, or the name of its error.
const [DEEP, WIDE] = [100_000, 20_000];
const { body } = document;
const create = (tag = 'div') => document.createElement(tag);
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function deep() {
  let leaf = body;
  times(DEEP, () => (leaf = leaf.appendChild(Object.assign(create(), { textContent: 'x' }))));
  return leaf;
}

function wide() {
  body.innerHTML = times(WIDE, (index) => `<p id="p${index}" class="a">x</p>`).join('');
}

const cases = {
  'building upwards'() {
    let root = create();
    times(DEEP, () => (root = create().appendChild(root).parentNode));
    return body.appendChild(root).getElementsByTagName('div').length;
  },
  'parsing deep markup': () => (body.innerHTML = '<div>'.repeat(DEEP)),
  'parsing deep formatting': () => (body.innerHTML = '<b>'.repeat(DEEP)),
  'reading a deep tree'() {
    const leaf = deep();
    const lengths = [body.innerHTML, body.cloneNode(true).textContent, body.innerText].map((text) => text.length);
    return [...lengths, leaf.closest('body').tagName, body.querySelectorAll('div > div').length];
  },
  'bubbling from a leaf'() {
    let length;
    body.addEventListener('click', (event) => (length = event.composedPath().length), { once: true });
    deep().click();
    return length;
  },
  'looking far up': () => deep().matches('p div'),
  'looking far down': () => deep() && body.matches(':has(p)'),

  'appending and counting': () => times(WIDE, () => body.appendChild(create()) && body.children.length).at(-1),
  'removing from either end'() {
    wide();
    while (body.children.length > WIDE / 2) body.children[0].remove();
    for (let index = body.childNodes.length; index-- > 1; ) body.childNodes[index].remove();
    return body.innerHTML;
  },
  'editing the items of live lists'() {
    wide();
    for (let index = 0; index < WIDE; index++) document.getElementsByTagName('p')[index].className = 'b';
    for (const item of document.getElementsByClassName('b')) item.title = item.textContent = 'y';
    return body.lastChild.outerHTML;
  },
  'finding by id'() {
    wide();
    const ways = (id) => new Set([document.getElementById(id), document.querySelector(`#${id}`), window[id]]);
    return times(WIDE, (index) => ways(`p${index}`)).every(({ size }) => size === 1);
  },
  rows() {
    const table = body.appendChild(create('table'));
    times(WIDE, () => table.insertRow().insertCell());
    return table.rows.length;
  },
  options() {
    const select = body.appendChild(create('select'));
    times(WIDE, (index) => select.add(new Option(index)));
    select.value = WIDE - 1;
    return [select.value, [...select.options].filter((option) => option.selected).length];
  },
  fields() {
    const form = body.appendChild(create('form'));
    times(WIDE, (index) => (form.appendChild(create('input')).name = `n${index}`));
    for (const field of form.elements) field.value = 'x';
    return [form.length, form.n7.value];
  },
  'radio buttons'() {
    body.innerHTML = times(WIDE, (index) => `<input type="radio" name="n${index >> 1}" checked>`).join('');
    return body.querySelectorAll(':checked').length;
  },
  storage() {
    times(WIDE, (index) => localStorage.setItem(index, 'x'));
    return new Set(times(WIDE, (index) => localStorage.key(index))).size;
  },
};

for (const [name, run] of Object.entries(cases)) {
  body.textContent = '';
  try {
    console.log(`${name}: ${run()}`);
  } catch (error) {
    console.log(`${name}: ${error.name}`);
  }
}
