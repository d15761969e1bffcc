// Lists every result that timing can give a program, to pick one and step through it.

import { byId, element, fill, firstFew } from 'viewer/elements.js';
import { plural } from 'viewer/words.js';

const OUTCOMES_SHOWN = 60;

/**
 * @param {Findings} findings
 * @param {(schedule: string) => void} replay
 */
export function showOutcomes({ outcomes, schedules, complete }, replay) {
  const doubt = complete ? '' : ' The search stopped there, and `loopscope explore` goes further.';
  byId('verdict').textContent = `${plural(outcomes.length, 'outcome')} in ${plural(schedules, 'schedule')}.${doubt}`;
  const cards = firstFew(outcomes, OUTCOMES_SHOWN, (outcome) => {
    const number = outcomes.indexOf(outcome) + 1;
    const button = element('button.primary', `Show outcome ${number}`);
    button.onclick = () => replay(outcome.schedule);
    const causes = number === 1 ? ['The usual order'] : outcome.causes;
    const output = element('code', outcome.stdout, element('span.stderr', outcome.message));
    return element('li.card.outcome', output, ...causes.map((cause) => element('small', cause)), button);
  });
  fill(byId('outcomes'), ...cards);
  byId('findings', HTMLDialogElement).showModal();
}
