// Block Kit's interactive elements. Each field is drawn as a node with a `read()` that gives its value.

import { el } from "./dom.js";
import { textObject } from "./mrkdwn.js";
import { session } from "./session.js";

const optionsOf = (element) => element.options ?? element.option_groups.flatMap((group) => group.options);
const withRead = (node, read) => Object.assign(node, { read });
let groups = 0;

function typed(element, value, type = "text") {
  const properties = { value: value ?? "", placeholder: element.placeholder?.text ?? "" };
  const field = element.multiline ? el("textarea", { ...properties, rows: 5 }) : el("input", { ...properties, type });
  return withRead(field, () => field.value);
}

function menu(prompt, choices, value) {
  const options = [["", prompt], ...choices].map(([value, label]) => el("option", { value }, label));
  const select = el("select", { ariaLabel: prompt }, options);
  select.value = value ?? "";
  return withRead(select, () => select.value);
}

function optionMenu(element, value, prompt = element.placeholder?.text ?? "Choose") {
  return menu(prompt, optionsOf(element).map((option) => [option.value, option.text.text]), value);
}

function boxes(element, value, type) {
  const name = `group${groups++}`;
  const rows = optionsOf(element).map((option) => {
    const box = el("input", { type, name, value: option.value, checked: [value].flat().includes(option.value) });
    const description = option.description && el("small", {}, textObject(option.description));
    return el("label", {}, box, el("div", {}, textObject(option.text), description));
  });
  const group = el("div.boxes", { role: "group" }, rows);
  return withRead(group, () => {
    const chosen = [...group.querySelectorAll(":checked")].map((box) => box.value);
    return type === "radio" ? (chosen[0] ?? null) : chosen;
  });
}

function people(element, value) {
  const choices = Object.entries(session.screen.users).map(([id, user]) => [id, user.name]);
  return menu(element.placeholder?.text ?? "Choose a person", choices, value);
}

const FIELDS = {
  static_select: optionMenu,
  overflow: (element) => optionMenu(element, "", "More"),
  users_select: people,
  radio_buttons: (element, value) => boxes(element, value, "radio"),
  checkboxes: (element, value) => boxes(element, value, "checkbox"),
  multi_static_select: (element, value) => boxes(element, value, "checkbox"),
  datepicker: (element, value) => typed(element, value, "date"),
  number_input: (element, value) => typed(element, value, "number"),
};

function initial(element) {
  const [, value] = Object.entries(element).find(([key]) => key.startsWith("initial_")) ?? [];
  return Array.isArray(value) ? value.map((option) => option.value) : (value?.value ?? value);
}

function button(element, press) {
  const node = el("button", { type: "button", className: element.style ?? "" }, element.text.text);
  node.onclick = async () => {
    if (element.confirm && !confirm(`${element.confirm.title.text}\n\n${element.confirm.text.text}`)) return;
    if (/^https?:/i.test(element.url ?? "")) open(element.url, "_blank", "noreferrer");
    node.disabled = true;
    await press();
    node.disabled = false;
  };
  return node;
}

// `surface.click(name, choice)` reports an action; `surface.entered` holds what was typed but not yet sent.
export function control(block, element, surface) {
  const name = `${block.block_id}/${element.action_id}`;
  if (element.type === "image") return el("small", {}, element.alt_text);
  if (element.type === "button") return button(element, () => surface.click(name));
  if (element.type === "feedback_buttons") {
    return [element.positive_button, element.negative_button].map((side) => button(side, () => surface.click(side.value)));
  }
  const field = (FIELDS[element.type] ?? typed)(element, surface.entered[name] ?? initial(element));
  field.dataset.control = name;
  if (block.label) field.ariaLabel = block.label.text;
  field.oninput = () => (surface.entered[name] = field.read());
  field.onchange = async () => {
    if (block.type === "input" && !block.dispatch_action) return;
    await surface.click(name, field.read());
    if (element.type === "overflow") field.value = "";
  };
  return field;
}
