// Turns buttons, keys and the pointer into moves of the player.

import { byId } from 'viewer/elements.js';

/** @import { Player } from 'viewer/player.js' */

/** @type {{ button?: string, key: string, move: (player: Player) => void }[]} */
const MOVES = [
  { button: 'first', key: 'Home', move: (player) => player.seek(0) },
  { button: 'back', key: 'ArrowLeft', move: (player) => player.seek(player.step - 1) },
  { button: 'play', key: ' ', move: (player) => player.toggle() },
  { button: 'forward', key: 'ArrowRight', move: (player) => player.seek(player.step + 1) },
  { key: 'o', move: (player) => player.stepOver() },
  { button: 'next-task', key: 'Shift+ArrowRight', move: (player) => player.skip(1) },
  { key: 'Shift+ArrowLeft', move: (player) => player.skip(-1) },
  { button: 'last', key: 'End', move: (player) => player.seek(player.last) },
];

/**
 * @param {() => Player | undefined} current
 * @param {(selector: string) => void} clickInPage
 */
export function connectControls(current, clickInPage) {
  /** @type {<T>(action: (player: Player, event: T) => void) => (event: T) => void} */
  const withPlayer = (action) => (event) => {
    const player = current();
    if (player) action(player, event);
  };

  for (const { button, move } of MOVES) {
    if (button) byId(button).onclick = withPlayer(move);
  }

  document.onkeydown = withPlayer((player, event) => {
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.ctrlKey || event.metaKey || event.altKey || target.matches('textarea, [type=text], dialog *')) return;
    // A list keeps the focus after a choice, and still has ↑ and ↓ for itself.
    if (target.matches('select') && !event.key.startsWith('Arrow')) return;
    if (target.matches('button, summary, [role=button]') && [' ', 'Enter'].includes(event.key)) {
      if (target.role === 'button') target.click();
      return;
    }
    const found = MOVES.find(({ key }) => key === `${event.shiftKey ? 'Shift+' : ''}${event.key}`);
    if (found) event.preventDefault();
    found?.move(player);
  });

  document.onclick = withPlayer((player, event) => {
    const found = /** @type {Element} */ (event.target).closest(
      '[data-step], [data-item], [data-listener], [data-target]',
    );
    const { step, item, listener, target } =
      found instanceof HTMLElement ? found.dataset : /** @type {DOMStringMap} */ ({});
    if (step) player.seek(Number(step));
    else if (item) player.explainItem(Number(item));
    else if (listener) player.explainListener(Number(listener));
    else if (target) clickInPage(target);
  });

  const [scrubber, strip] = [byId('scrubber', HTMLInputElement), byId('strip')];
  scrubber.oninput = withPlayer((player) => player.seek(scrubber.valueAsNumber - 1));
  strip.onpointerdown = strip.onpointermove = withPlayer((player, /** @type {PointerEvent} */ event) => {
    if (event.type === 'pointerdown') strip.setPointerCapture(event.pointerId);
    const { left, width } = strip.getBoundingClientRect();
    if (strip.hasPointerCapture(event.pointerId)) player.seek(player.timeline.stepAt((event.clientX - left) / width));
  });

  const repaint = withPlayer((player) => {
    player.timeline.draw();
    player.draw();
  });
  const [root, prefersDark] = [document.documentElement, matchMedia('(prefers-color-scheme: dark)')];
  const setDark = (/** @type {boolean} */ isDark) => repaint(root.classList.toggle('dark', isDark));
  window.onresize = repaint;
  prefersDark.onchange = () => setDark(prefersDark.matches);
  byId('theme').onclick = () => setDark(!root.classList.contains('dark'));
  byId('size').onclick = () => repaint((byId('size').ariaPressed = String(root.classList.toggle('large'))));
  setDark(prefersDark.matches);
}
