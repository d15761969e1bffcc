// Ids and live lists follow each kind of change.
const stage = document.body.appendChild(document.createElement('div'));
const make = (html) => Object.assign(stage, { innerHTML: html }).firstChild;
function show(name, read) {
  try {
    console.log(`${name}: ${JSON.stringify(read())}`);
  } catch (error) {
    console.log(`${name}: ${error.name}`);
  }
}

const find = (id) => [document.getElementById(id)?.title, document.querySelector(`#${id}`)?.title];
const first = make('<p id=k title=1><b id=j title=2></b></p><p id=k title=3></p><form name=order></form>');
show('twins', () => find('k'));
stage.append(first);
show('moved', () => find('k'));
stage.firstChild.id = 'm';
show('renamed', () => [find('k'), find('m'), m.title]);
first.remove();
show('removed', () => [find('k'), find('j'), first.querySelector('#j').title, first.firstChild.isConnected, typeof j]);
stage.prepend(first.cloneNode(true));
show('cloned', () => [find('j'), stage.lastChild.querySelector('#j'), 'k' in stage.children]);
show('by name', () => order.tagName);
show('template', () => [make('<template><i id=t></i></template>') && find('t'), make('<p id="">') && typeof window['']]);

const other = new DOMParser().parseFromString('<p id=far title=4></p>', 'text/html');
const far = other.getElementById('far');
show('elsewhere', () => [find('far'), far.ownerDocument === other]);
stage.append(far);
show('adopted', () => [find('far'), far.ownerDocument === document, other.getElementById('far')]);

make('<p class="1 a:b">one</p>two<my-tag></my-tag><svg><foreignObject/></svg>');
const lists = [
  stage.children,
  stage.childNodes,
  stage.getElementsByTagName('MY-TAG'),
  stage.getElementsByTagName('foreignObject'),
  stage.getElementsByClassName('a:b 1'),
  stage.getElementsByClassName(''),
  document.getElementsByName('n'),
];
const contents = () => lists.map((list) => [...list].map((node) => node.nodeName).join());
show('lists', contents);
Object.assign(stage.children[1], { className: 'a:b 1' }).setAttribute('name', 'n');
stage.childNodes[1].remove();
show('edited', contents);
show('same list', () => stage.getElementsByTagName('p') === stage.getElementsByTagName('p'));
show('keys', () => [Object.keys(stage.childNodes), stage.children.item(3), stage.children[3]]);
