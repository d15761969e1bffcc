// A program's DOM, drawn as labelled boxes. Its tags and attributes are only ever shown as text.

import { byId, element, fill, firstFew, withData } from 'viewer/elements.js';
import { shorten } from 'viewer/words.js';

/** @import { Run } from 'viewer/run.js' */

const UNSEEN = new Set(['head', 'script', 'style', 'template']);
const INLINE = new Set(['a', 'b', 'button', 'code', 'em', 'i', 'input', 'label', 'select', 'span', 'strong']);
const ELEMENTS_SHOWN = 400;

/**
 * @param {Run} run
 * @param {number} step
 * @param {boolean} canClick
 */
export function drawDocument(run, step, canClick) {
  const dom = run.dom.at(step);
  let room = ELEMENTS_SHOWN;

  /** @type {(parent: DomElement, selector: string) => (Node | false)[]} */
  const drawChildren = (parent, selector) => {
    let position = 0;
    const children = parent.children
      .map((child) => ({ child, position: typeof child === 'string' ? 0 : ++position }))
      .filter(({ child }) => (typeof child === 'string' ? child.trim() : !UNSEEN.has(child.tag)));
    const limit = Math.max(0, Math.min(room, children.length));
    room -= limit;
    return firstFew(children, limit, ({ child, position: nth }) =>
      typeof child === 'string'
        ? element('span', shorten(child, 300))
        : draw(child, `${selector} > :nth-child(${nth})`),
    );
  };

  /** @type {(node: DomElement, path: string) => HTMLElement} */
  const draw = (node, path) => {
    const { id, class: classes, ...others } = node.attributes;
    const selector = id ? `#${CSS.escape(id)}` : path;
    if (node.tag === 'body') return element('div.body', ...drawChildren(node, 'body'));
    const name = shorten(`${node.tag}${id ? `#${id}` : ''}${classes ? `.${classes.trim().replace(/\s+/g, '.')}` : ''}`);
    const label = element(canClick ? 'button.tag' : 'span.tag', name);
    if (canClick) label.ariaLabel = `Click ${name} now`;
    const box = element(
      `div.node${INLINE.has(node.tag) ? '.inline' : ''}${node.tag === 'button' ? '.pressable' : ''}`,
      label,
      node.checked && element('span', '✓'),
      node.value !== undefined && element('span.field', shorten(node.value)),
      ...drawChildren(node, selector),
    );
    box.title = Object.entries(others)
      .map(([key, value]) => `${key}="${shorten(value)}"`)
      .join('\n');
    return withData(box, { target: canClick ? selector : undefined });
  };

  const drawn = dom ? drawChildren(dom.root, ':root') : [];
  fill(byId('document'), ...drawn, dom?.cut && element('p.more', 'The rest of the page is too large to show.'));
  byId('document-panel').hidden = byId('document').querySelector('.body > *') === null;
  byId('document-hint').hidden = !canClick;
}
