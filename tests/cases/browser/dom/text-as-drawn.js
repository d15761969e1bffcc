// `innerText` and the other views of a piece of markup.
const stage = document.body.appendChild(document.createElement('div'));
const make = (html) => Object.assign(stage, { innerHTML: html }).firstChild;
function show(name, read) {
  try {
    console.log(`${name}: ${JSON.stringify(read())}`);
  } catch (error) {
    console.log(`${name}: ${error.name}`);
  }
}

for (const html of [
  ' a  <b> b </b> <i></i> c<br> d <br><br>',
  'a<div> <div>b</div> </div><p>c</p>d<span hidden>e</span>',
  '<pre> a  <b>b\n c</b></pre> d',
  'a\x01b\x02c',
  '<table><caption>c<tr><td> a <td><td>b<tr><td>d</table>',
  '<select><option>a<option>b</select><noscript>x</noscript>',
]) {
  show('innerText', () => make(`<div>${html}</div>`).innerText);
}
show('attribute order', () => make('<p a=1 b=2>x</p>').isEqualNode(make('<p b=2 a=1>x</p>')));
show('nesting', () => make('<p><b></b><i></i></p>').isEqualNode(make('<p><b><i></i></b></p>')));
show('link', () => Object.assign(make('<a href="http://a.test/b"></a>'), { hash: 'c', search: 'd' }).href);
show('no parent', () => document.createElement('p').insertAdjacentHTML('afterend', 'x'));
show('no sibling', () => stage.insertBefore(document.createElement('p')));
