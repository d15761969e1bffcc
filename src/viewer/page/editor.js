// Lets the user choose, change, run and share a program.

import { byId } from 'viewer/elements.js';
import { attempt } from 'viewer/notice.js';
import { showOutcomes } from 'viewer/outcomes.js';
import { fromFragment, isShared, toFragment } from 'viewer/share.js';

/** @import { Player } from 'viewer/player.js' */
/** @import { Runner } from 'viewer/runners.js' */

const [text, scenario] = ['program', 'scenario'].map((id) => byId(id, HTMLTextAreaElement));
const [host, examples] = ['host', 'examples'].map((id) => byId(id, HTMLSelectElement));
const name = byId('name', HTMLInputElement);

/** @param {Draft} draft */
const freshJob = (draft) => ({ ...draft, seed: crypto.getRandomValues(new Uint32Array(1))[0], date: Date.now() });

/**
 * A script that is pasted over a page should run as a script, and the other way round.
 * @param {string} given
 * @param {string} program
 */
function fittingName(given, program) {
  if (/^\s*</.test(program)) return given.replace(/\.[cm]?js$/i, '.html');
  return /<script/i.test(program) ? given : given.replace(/\.html?$/i, '.js');
}

export class Editor {
  /** @type {Job | undefined} The latest that was asked for. */
  #job;
  /** @type {Player | undefined} */
  #player;

  /**
   * @param {Runner} runner
   * @param {(trace: string) => Player} show
   */
  constructor(runner, show) {
    this.runner = runner;
    this.show = show;
    document.body.classList.add('editable');
    host.disabled = false;
    byId('edit').onclick = () => this.#setEditing(true);
    byId('editor').onsubmit = host.onchange = (event) => {
      event.preventDefault();
      if (!name.readOnly) name.value = fittingName(name.value, text.value);
      const draft = { name: name.value, text: text.value, scenario: scenario.value, isFile: this.#job?.isFile };
      attempt('Running…', () => this.#run(freshJob({ ...draft, host: host.value })));
    };
    byId('editor').onkeydown = (event) => {
      if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) byId('run').click();
    };
    byId('explore').onclick = () => attempt('Exploring…', () => this.#explore());
    byId('share').onclick = () => attempt('', () => this.#share());
  }

  /** @param {boolean} canShare */
  start(canShare) {
    byId('share').hidden = !canShare;
    return attempt('Loading…', async () => {
      /** @type {Setup} */
      const { file, examples: all } = JSON.parse(await this.runner('setup'));
      const drafts = file ? [{ ...file, title: file.name }, ...all] : all;
      examples.append(...drafts.map(({ title }) => new Option(title)));
      const chosen = () => this.#run(freshJob(drafts[examples.selectedIndex]));
      examples.onchange = () => attempt('Running…', chosen);
      const follow = async () => {
        const isLink = canShare && isShared(location.hash);
        examples.selectedIndex = isLink ? -1 : Math.max(0, examples.selectedIndex);
        if (!isLink) return chosen();
        const { job, step } = await fromFragment(location.hash);
        await this.#run(job, (player) => player.seek(step));
      };
      window.onhashchange = () => attempt('Running…', follow);
      await follow();
    });
  }

  /**
   * Runs the same job again with one more event in its scenario. All that came before stays as it was.
   * @param {string} target
   */
  addClick(target) {
    const [job, old] = [this.#job, this.#player];
    if (!job || !old) return;
    attempt('Running…', async () => {
      const at = Math.ceil(old.run.steps[old.step].time);
      const settings = JSON.parse(job.scenario.trim() || '{}');
      settings.events = [...(settings.events ?? []), { at, type: 'click', target }];
      await this.#run({ ...job, schedule: undefined, scenario: JSON.stringify(settings, null, 2) }, (player) => {
        const { steps, items } = player.run;
        const click = steps.findIndex(
          ({ event, time }) => time >= at && event.type === 'ready' && items.get(event.id)?.event.kind === 'input',
        );
        player.seek(click < 0 ? old.step : click);
      });
      return `Added a click on ${target} at ${at} ms to the scenario.`;
    });
  }

  /**
   * @param {Job} job
   * @param {(player: Player) => void} [position]
   */
  async #run(job, position) {
    this.#job = job;
    [name.value, text.value, scenario.value] = [job.name, job.text, job.scenario];
    name.readOnly = Boolean(job.isFile);
    const trace = await this.runner('trace', job);
    if (this.#job !== job) return;
    this.#setEditing(false);
    this.#player = this.show(trace);
    position?.(this.#player);
  }

  async #explore() {
    if (!this.#job) return;
    const job = { ...this.#job, schedule: undefined };
    const findings = JSON.parse(await this.runner('explore', job));
    showOutcomes(findings, (schedule) => attempt('Running…', () => this.#run({ ...job, schedule })));
  }

  async #share() {
    if (!this.#job) return undefined;
    history.replaceState(null, '', await toFragment(this.#job, this.#player?.step ?? 0));
    try {
      await navigator.clipboard.writeText(location.href);
      return 'The link to this step is copied.';
    } catch {
      return 'The link to this step is in the address bar.';
    }
  }

  /** @param {boolean} isEditing */
  #setEditing(isEditing) {
    document.body.classList.toggle('editing', isEditing);
    this.#player?.pause();
    if (isEditing) text.focus();
  }
}
