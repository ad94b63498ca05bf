import {el} from "./dom.js";

/** Spaces and the characters of no width that come along when text is copied. */
export const bare = text => text.replace(/[\s\p{Cf}]/gu, "");

export const input = (label, name, attributes = {}) =>
  el("label", {class: attributes.placeholder ? "wide" : false}, label, el("input", {name, size: 14, autocomplete: "off", autocapitalize: "off", spellcheck: "false", ...attributes}));

export const select = (label, name, options) =>
  el("label", {}, label, el("select", {name}, options.map(([value, text]) => el("option", {value}, text))));

/** A form whose values are in the page's address. `apply` gets them now, after each change, and whenever it is submitted. */
export function filterForm(view, controls, apply) {
  const form = el("form", {}, controls, el("button", {}, "Apply"));
  const fields = [...form.querySelectorAll("[name]")];
  const values = () => Object.fromEntries(fields.map(field => [field.name, field.value.replace(/\p{Cf}/gu, "").trim()]));
  for (const field of fields.filter(({name}) => Object.hasOwn(view.params, name))) {
    const given = view.params[field.name];
    // A link can name what is no longer offered. To drop it would show other rows than it asks for.
    if (field.options && ![...field.options].some(option => option.value === given)) field.append(el("option", {value: given}, given));
    field.value = given;
    // A date field drops what is no date. As text it stays, for the relay to refuse.
    if (field.value !== given) Object.assign(field, {type: "text", value: given});
  }
  // Enter raises both events.
  let due;
  for (const type of ["change", "submit"]) {
    form.addEventListener(type, event => {
      event.preventDefault();
      clearTimeout(due);
      due = setTimeout(() => {
        if (form.isConnected) view.remember(values());
        apply(values());
      });
    });
  }
  apply(values());
  return form;
}
