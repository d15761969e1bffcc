// `scheduler.postTask`, `scheduler.yield` and `TaskController`
'use strict';

const loop = require('internal/browser/loop');
const { AbortController, AbortSignal, onAbort } = require('internal/web/abort');
const { defineHandlers, dispatch } = require('internal/web/event_target');
const { INTERNAL, defineInterface, failedTo, refuseArgument, requireInternal } = require('internal/web/interfaces');

const PRIORITIES = ['user-blocking', 'user-visible', 'background'];

/**
 * What a task was posted with. It follows the task through its `await`s, for `yield` to inherit.
 * @typedef {{ priority?: string, signal?: AbortSignal }} Context
 */

/** @type {WeakMap<TaskSignal, { priority: string, followers: Set<() => void> }>} */
const signals = new WeakMap();

function checkPriority(operation, priority) {
  if (PRIORITIES.includes(`${priority}`)) return `${priority}`;
  throw new TypeError(
    `${failedTo(operation)}The provided value '${priority}' is not a valid enum value of type TaskPriority.`,
  );
}

/**
 * Queues `work`, unless the context's signal aborts first. The signal may also change its priority.
 * @param {Context} context
 * @returns {Promise<unknown>}
 */
function post(context, queueSuffix, delay, work) {
  const { promise, resolve, reject } = Promise.withResolvers();
  const { signal } = context;
  if (signal?.aborted) return Promise.reject(signal.reason);
  const source = context.priority ? undefined : signals.get(signal);
  const queueName = () => (context.priority ?? source?.priority ?? 'user-visible') + queueSuffix;
  const id = loop.queueTask(
    function postedTask() {
      source?.followers.delete(follow);
      try {
        resolve(loop.callInContext(work, context));
      } catch (error) {
        reject(error);
      }
      stopListening?.();
    },
    queueName(),
    delay,
  );
  const follow = () => loop.setPriority(id, queueName());
  source?.followers.add(follow);
  const stopListening =
    signal &&
    onAbort(signal, () => {
      loop.cancel(id);
      reject(signal.reason);
    });
  return promise;
}

class Scheduler {
  constructor(token = undefined) {
    requireInternal(token);
  }

  postTask(callback, { priority, signal, delay = 0 } = {}) {
    try {
      if (typeof callback !== 'function') refuseArgument('Scheduler.postTask', 1, 'callback', 'Function', callback);
      return post(
        { priority: priority && checkPriority('Scheduler.postTask', priority), signal },
        '',
        Math.trunc(delay),
        callback,
      );
    } catch (error) {
      return Promise.reject(error);
    }
  }

  yield() {
    return post(loop.context() ?? {}, ' continuation', 0, () => {});
  }
}

class TaskSignal extends AbortSignal {
  get priority() {
    return signals.get(this).priority;
  }
}

class TaskController extends AbortController {
  constructor({ priority = 'user-visible' } = {}) {
    super();
    Object.setPrototypeOf(this.signal, TaskSignal.prototype);
    signals.set(this.signal, { priority: checkPriority('TaskController', priority), followers: new Set() });
  }

  setPriority(priority) {
    const source = signals.get(this.signal);
    const previousPriority = source.priority;
    source.priority = checkPriority('TaskController.setPriority', priority);
    if (source.priority === previousPriority) return;
    for (const follow of source.followers) follow();
    const { TaskPriorityChangeEvent } = require('internal/browser/events');
    dispatch(this.signal, new TaskPriorityChangeEvent('prioritychange', { previousPriority }));
  }
}

defineHandlers(TaskSignal.prototype, ['prioritychange']);
for (const constructor of [Scheduler, TaskSignal, TaskController]) defineInterface(constructor);

module.exports = { Scheduler, TaskSignal, TaskController, scheduler: new Scheduler(INTERNAL) };
