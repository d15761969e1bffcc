// A value that changes from step to step, and can be read at any step.

/**
 * How many of the first `length` indices pass a test that, once it fails, fails for all later ones.
 * @param {number} length
 * @param {(index: number) => boolean} passes
 */
export function partitionPoint(length, passes) {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** @template T */
export class History {
  /** @type {{ step: number, value: T | undefined }[]} */
  #changes = [];

  /**
   * Steps must not go back.
   * @param {number} step
   * @param {T | undefined} value
   */
  set(step, value) {
    this.#changes.push({ step, value });
    return this;
  }

  /** @param {number} step */
  at(step) {
    const changes = this.#changes;
    return changes[partitionPoint(changes.length, (index) => changes[index].step <= step) - 1]?.value;
  }
}

/**
 * The values that exist at a step.
 * @template T
 * @param {Iterable<History<T>>} histories
 * @param {number} step
 */
export function presentAt(histories, step) {
  const present = [];
  for (const history of histories) {
    const value = history.at(step);
    if (value !== undefined) present.push(value);
  }
  return present;
}
