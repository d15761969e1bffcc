// Moves each card from where it was to where it is, so that the eye can follow it between panels.

const cards = () => Array.from(/** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll('main [data-key]')));

/** @param {HTMLElement} card */
const measure = (card) => ({ box: card.getBoundingClientRect(), panel: card.closest('section') });

/**
 * @param {() => void} redraw
 * @param {number} duration In milliseconds.
 */
export function withMotion(redraw, duration) {
  for (const animation of document.getAnimations()) animation.finish();
  if (duration === 0 || matchMedia('(prefers-reduced-motion: reduce)').matches) return redraw();
  const before = new Map(cards().map((card) => [card.dataset.key, measure(card)]));
  redraw();
  const timing = { duration, easing: 'ease-in-out' };
  for (const { card, box, panel } of cards().map((one) => ({ card: one, ...measure(one) }))) {
    const old = before.get(card.dataset.key);
    // Whatever is new in a queue or the host was put there by the frame on top of the stack.
    const from = old?.box ?? (card.dataset.item && document.querySelector('#stack .top')?.getBoundingClientRect());
    if (!from) {
      card.animate({ opacity: [0, 1], translate: ['0 -0.6rem', '0 0'] }, timing);
      continue;
    }
    const path = { translate: [`${from.left - box.left}px ${from.top - box.top}px`, '0 0'] };
    if (old?.panel !== panel) fly(card, box, path, timing);
    else if (from.top !== box.top) card.animate(path, timing);
  }
}

/**
 * A panel clips its cards, so a copy above all the panels makes the trip.
 * @param {HTMLElement} card
 * @param {DOMRect} box
 * @param {PropertyIndexedKeyframes} path
 * @param {KeyframeAnimationOptions} timing
 */
function fly(card, box, path, timing) {
  const copy = /** @type {HTMLElement} */ (card.cloneNode(true));
  copy.classList.add('flying');
  copy.inert = true;
  Object.assign(copy.style, { left: `${box.left}px`, top: `${box.top}px`, width: `${box.width}px` });
  document.body.append(copy);
  card.animate({ opacity: [0, 0] }, timing);
  copy.animate(path, timing).finished.then(() => copy.remove());
}
