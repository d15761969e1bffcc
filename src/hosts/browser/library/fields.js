// The fields of a form, apart from `<select>`, and their labels.
'use strict';

const tree = require('internal/browser/tree');
const { setAttribute } = require('internal/browser/mutation');
const { fixedNodes } = require('internal/browser/collections');
const { reflect } = require('internal/browser/attributes');
const { defineElement } = require('internal/browser/html_elements');
const { toNumber, toStep, validationMembers } = require('internal/browser/validation');
const { ATTRIBUTE_CHANGED, mixIn, splitOnSpaces, textOrEmpty } = require('internal/browser/bindings');

/** The types of input whose value is their attribute, and those that hold one of their own. */
const FIXED_TYPES = splitOnSpaces('hidden submit image reset button checkbox radio');
const EDITABLE_TYPES = splitOnSpaces(
  'text search tel url email password number range color date month week time datetime-local file',
);

const LABELABLE = 'button, input:not([type=hidden]), select, textarea, output, progress';

function typeAmong(element, types, usual) {
  const type = tree.attribute(element, 'type')?.toLowerCase();
  return types.includes(type) ? type : usual;
}

function formOf(field) {
  const id = tree.attribute(field, 'form');
  return id === null ? tree.closest(field, 'form') : tree.findById(tree.root(field), id);
}

/** The radio buttons of which only one can be checked. */
function groupOf(radio) {
  const isPeer = (other) =>
    other === radio || (other.name && other.name === radio.name && formOf(other) === formOf(radio));
  return tree.findAll(tree.root(radio), 'input[type=radio]').filter(isPeer);
}

/** In each group of radio buttons, the last that is among `inputs` unchecks the others. */
function uncheckPeers(root, inputs) {
  const radios = inputs.filter((input) => input.type === 'radio' && input.name);
  if (radios.length === 0) return;
  const byName = Map.groupBy(radios, (radio) => radio.name);
  for (const other of tree.findAll(root, 'input[type=radio]:checked')) {
    const winner = byName.get(other.name)?.findLast((radio) => formOf(radio) === formOf(other));
    if (winner && winner !== other) tree.setChecked(other, false);
  }
}

/** A value that the program sets is no reason for a `change` event. */
function setValue(field, value) {
  tree.setValue(field, value);
  if (tree.state(field).valueBeforeEdit !== undefined) tree.state(field).valueBeforeEdit = value;
}

const fieldMembers = {
  get form() {
    return formOf(this);
  },
  get labels() {
    return fixedNodes(tree.findAll(tree.root(this), 'label').filter((label) => label.control === this));
  },
};

/** Gives a class what every field has. */
function defineField(constructor) {
  for (const members of [fieldMembers, validationMembers]) mixIn(members, constructor);
  reflect(constructor, { strings: 'name', flags: 'disabled' });
}

/** A slider always stands on one of its steps, and starts in the middle. */
function sliderValue(field, text) {
  const least = toNumber(field.min) ?? 0;
  const most = Math.max(least, toNumber(field.max) ?? 100);
  const wanted = toStep(field, toNumber(text) ?? (least + most) / 2, Math.round);
  return `${Math.min(Math.max(wanted, toStep(field, least, Math.ceil)), toStep(field, most, Math.floor))}`;
}

const typingMembers = {
  get selectionStart() {
    return Math.min(tree.state(this).selection?.[0] ?? Infinity, this.value.length);
  },
  get selectionEnd() {
    return Math.min(tree.state(this).selection?.[1] ?? Infinity, this.value.length);
  },
  setSelectionRange(start, end) {
    tree.state(this).selection = [start >>> 0, end >>> 0];
  },
  select() {
    this.setSelectionRange(0, -1);
  },
};

const typingAttributes = {
  strings: 'placeholder autocomplete',
  flags: 'readOnly required',
  limits: 'minLength maxLength',
};

const input = defineElement(
  'Input',
  'input',
  { strings: 'defaultValue min max step pattern accept', flags: 'defaultChecked multiple' },
  {
    get type() {
      return typeAmong(this, [...EDITABLE_TYPES, ...FIXED_TYPES], 'text');
    },
    set type(value) {
      setAttribute(this, 'type', `${value}`);
    },
    get checked() {
      return tree.isChecked(this);
    },
    get valueAsNumber() {
      return /number|range/.test(this.type) ? Number.parseFloat(this.value) : NaN;
    },
    set valueAsNumber(number) {
      this.value = number;
    },

    get value() {
      const { type } = this;
      const written = tree.attribute(this, 'value');
      if (FIXED_TYPES.includes(type)) return written ?? (type === 'checkbox' || type === 'radio' ? 'on' : '');
      const value = (tree.value(this) ?? written ?? '').replace(/[\r\n]/g, '');
      if (type === 'number') return toNumber(value) === undefined ? '' : value;
      if (type === 'range') return sliderValue(this, value);
      if (type === 'color') return /^#[\da-f]{6}$/i.test(value) ? value.toLowerCase() : '#000000';
      return type === 'email' || type === 'url' ? value.trim() : value;
    },

    set value(value) {
      if (FIXED_TYPES.includes(this.type)) setAttribute(this, 'value', textOrEmpty(value));
      else setValue(this, textOrEmpty(value));
    },

    set checked(value) {
      if (value) uncheckPeers(tree.root(this), [this]);
      tree.setChecked(this, !!value);
    },

    [ATTRIBUTE_CHANGED](name) {
      if (name === 'checked' && this.checked) uncheckPeers(tree.root(this), [this]);
    },
  },
);

const textArea = defineElement(
  'TextArea',
  'textarea',
  { numbers: 'rows cols' },
  {
    get type() {
      return 'textarea';
    },
    get defaultValue() {
      return this.textContent;
    },
    set defaultValue(value) {
      this.textContent = value;
    },
    get value() {
      return tree.value(this) ?? this.textContent;
    },
    set value(value) {
      setValue(this, textOrEmpty(value));
    },
  },
);

const button = defineElement(
  'Button',
  'button',
  { strings: 'value', flags: 'formNoValidate' },
  {
    get type() {
      return typeAmong(this, ['reset', 'button'], 'submit');
    },
    set type(value) {
      setAttribute(this, 'type', `${value}`);
    },
  },
);

defineElement(
  'Label',
  'label',
  { strings: 'htmlFor' },
  {
    get control() {
      const id = tree.attribute(this, 'for');
      const control = id === null ? tree.findFirst(this, LABELABLE) : tree.findById(tree.root(this), id);
      return control && tree.matching(control, LABELABLE) ? control : null;
    },
  },
);

const fieldSet = defineElement(
  'FieldSet',
  'fieldset',
  {},
  {
    get type() {
      return 'fieldset';
    },
  },
);

const output = defineElement(
  'Output',
  'output',
  {},
  {
    get type() {
      return 'output';
    },
    get value() {
      return this.textContent;
    },
    set value(value) {
      this.textContent = value;
    },
  },
);

for (const constructor of [input, textArea]) {
  mixIn(typingMembers, constructor);
  reflect(constructor, typingAttributes);
}
[input, textArea, button, fieldSet, output].forEach(defineField);

const isTypable = (element) =>
  element instanceof textArea || (element instanceof input && EDITABLE_TYPES.includes(element.type));

module.exports = { defineField, formOf, groupOf, uncheckPeers, isTypable };
