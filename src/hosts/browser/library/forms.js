// `<form>`: its fields by name, and submitting and resetting it.
'use strict';

const tree = require('internal/browser/tree');
const { dispatch } = require('internal/web/event_target');
const { Event } = require('internal/web/event');
const { isConnected, isTag } = require('internal/browser/bindings');
const { liveElements, fixedNodes, hasName, untilChanged, watching } = require('internal/browser/collections');
const { defineElement } = require('internal/browser/html_elements');
const { formOf } = require('internal/browser/fields');
const { validate } = require('internal/browser/validation');

const FIELDS = 'button, fieldset, input, output, select, textarea';

const findFields = (form) => tree.findAll(tree.root(form), FIELDS).filter((field) => formOf(field) === form);
const fieldsVersion = watching('form', 'id');
const fieldsOf = (form) => (tree.state(form).fields ??= untilChanged(() => findFields(form), fieldsVersion))();
const isSubmitButton = (element) => element.type === 'submit' || element.type === 'image';
const invalidFields = (form, options) => fieldsOf(form).filter((field) => !validate(field, options));

/** Takes the user to the first field that is wrong. */
function reportValidity(form, options) {
  const [first] = invalidFields(form, options);
  if (first) require('internal/browser/focus').focus(first, options);
  return !first;
}

/** Fields that share a name come as a list, whose `value` is that of the checked one. */
function fieldNamed(form, name) {
  // Every property of a form is looked for here first, and the document knows at once that nothing has that name.
  const root = tree.root(form);
  if (!tree.findByName(root, name) && !tree.findById(root, name)) return null;
  const fields = fieldsOf(form).filter((field) => hasName(field, name));
  if (fields.length < 2) return fields[0] ?? null;
  return Object.defineProperty(fixedNodes(fields), 'value', {
    get: () => fields.find(tree.isChecked)?.value ?? '',
    set: (value) => fields.filter((field) => field.value === `${value}`).forEach((field) => (field.checked = true)),
  });
}

/** What the form would send, as `[name, value]` pairs. */
function entriesOf(form) {
  if (!tree.isNode(form) || !isTag(form, 'form')) return undefined;
  return fieldsOf(form)
    .filter((field) => field.name && !tree.isDisabled(field))
    .flatMap((field) => {
      if (/^(checkbox|radio)$/.test(field.type) && !field.checked) return [];
      if (/^(submit|image|reset|button|fieldset|output)$/.test(field.type)) return [];
      return [...(field.selectedOptions ?? [field])].map(({ value }) => [field.name, value]);
    });
}

/** As pressing its button does. */
function requestSubmit(form, submitter, options) {
  const state = tree.state(form);
  if (state.isSubmitting || !isConnected(form)) return;
  const { SubmitEvent } = require('internal/browser/events');
  const event = new SubmitEvent('submit', { bubbles: true, cancelable: true, submitter });
  state.isSubmitting = true;
  const isValid =
    tree.attribute(form, 'novalidate') !== null || submitter?.formNoValidate || reportValidity(form, options);
  const goesOn = isValid && dispatch(form, event, options);
  state.isSubmitting = false;
  if (goesOn) submit(form, submitter);
}

function submit(form, submitter) {
  if (tree.attribute(form, 'method') === 'dialog') return tree.closest(form, 'dialog')?.close(submitter?.value);
  const { leaveFor } = require('internal/browser/location');
  leaveFor(tree.attribute(form, 'action') ?? '', 'to stay on the page, call preventDefault() on the submit event');
}

function reset(form, options) {
  if (!dispatch(form, new Event('reset', { bubbles: true, cancelable: true }), options)) return;
  for (const element of [...fieldsOf(form), ...tree.findAll(form, 'option')]) {
    tree.setValue(element, null);
    tree.setChecked(element, null);
  }
}

function newFieldList(form) {
  return Object.defineProperty(
    liveElements(() => fieldsOf(form), fieldsVersion),
    'namedItem',
    { value: (name) => fieldNamed(form, name) },
  );
}

const { prototype } = defineElement(
  'Form',
  'form',
  { strings: 'name target enctype', urls: 'action', flags: 'noValidate' },
  {
    get elements() {
      return (tree.state(this).elements ??= newFieldList(this));
    },
    get length() {
      return fieldsOf(this).length;
    },
    get method() {
      return tree.attribute(this, 'method')?.toLowerCase() ?? 'get';
    },
    set method(value) {
      this.setAttribute('method', value);
    },

    submit() {
      submit(this, null);
    },
    requestSubmit(submitter = null) {
      requestSubmit(this, submitter);
    },
    reset() {
      reset(this);
    },
    checkValidity() {
      return invalidFields(this).length === 0;
    },
    reportValidity() {
      return reportValidity(this);
    },
    [Symbol.iterator]() {
      return fieldsOf(this).values();
    },
  },
);

// A field hides the form's own property of the same name, so the lookup stands in front of the prototype.
const fieldsFirst = new Proxy(Object.create(prototype), {
  get(target, key, form) {
    if (typeof key !== 'string' || !tree.isNode(form)) return Reflect.get(target, key, form);
    const field = /^\d+$/.test(key) ? fieldsOf(form)[key] : fieldNamed(form, key);
    return field ?? Reflect.get(target, key, form);
  },
});
tree.definePrototype('form', fieldsFirst);

module.exports = { fieldsOf, isSubmitButton, entriesOf, requestSubmit, reset };
