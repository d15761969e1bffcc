// The kinds of event that only a page has. Each is an `Event` with a few more fields.
'use strict';

const { Event } = require('internal/web/event');
const { defineInterface, requireArguments } = require('internal/web/interfaces');

/** @param {Record<string, unknown>} defaults the fields, with the values that they have unless they are given */
function defineEvent(name, Parent, defaults) {
  const Kind = {
    [name]: class extends Parent {
      #fields = {};

      static {
        for (const key in defaults) {
          Object.defineProperty(this.prototype, key, {
            get() {
              return this.#fields[key];
            },
            configurable: true,
          });
        }
      }

      constructor(type, init = undefined) {
        requireArguments(arguments.length, name, 'type');
        super(type, init);
        for (const key in defaults) this.#fields[key] = init?.[key] === undefined ? defaults[key] : init[key];
      }
    },
  }[name];
  defineInterface(Kind, { shown: ['type', ...Object.keys(defaults).slice(0, 4)] });
  return (exports[name] = Kind);
}

const MODIFIERS = { ctrlKey: false, shiftKey: false, altKey: false, metaKey: false };
const POSITION = {
  clientX: 0,
  clientY: 0,
  screenX: 0,
  screenY: 0,
  pageX: 0,
  pageY: 0,
  offsetX: 0,
  offsetY: 0,
  x: 0,
  y: 0,
};

const UIEvent = defineEvent('UIEvent', Event, { detail: 0, which: 0, view: null });
const MouseEvent = defineEvent('MouseEvent', UIEvent, {
  button: 0,
  buttons: 0,
  ...POSITION,
  ...MODIFIERS,
  relatedTarget: null,
  which: 1,
});

defineEvent('PointerEvent', MouseEvent, { pointerId: 0, pointerType: '', isPrimary: false });
defineEvent('WheelEvent', MouseEvent, { deltaX: 0, deltaY: 0, deltaMode: 0 });
defineEvent('KeyboardEvent', UIEvent, {
  key: '',
  code: '',
  keyCode: 0,
  repeat: false,
  charCode: 0,
  isComposing: false,
  ...MODIFIERS,
});
defineEvent('FocusEvent', UIEvent, { relatedTarget: null });
defineEvent('InputEvent', UIEvent, { data: null, inputType: '', isComposing: false });
defineEvent('SubmitEvent', Event, { submitter: null });
defineEvent('ErrorEvent', Event, { message: '', filename: '', lineno: 0, colno: 0, error: undefined });
defineEvent('PromiseRejectionEvent', Event, { promise: undefined, reason: undefined });
defineEvent('ProgressEvent', Event, { lengthComputable: false, loaded: 0, total: 0 });
defineEvent('PageTransitionEvent', Event, { persisted: false });
defineEvent('HashChangeEvent', Event, { oldURL: '', newURL: '' });
defineEvent('PopStateEvent', Event, { state: null });
defineEvent('StorageEvent', Event, { key: null, oldValue: null, newValue: null, url: '', storageArea: null });
defineEvent('TaskPriorityChangeEvent', Event, { previousPriority: undefined });
