// Modals and the Home tab.

import { drawBlock } from "./blocks.js";
import { byId, el, reconcile } from "./dom.js";
import { act, session } from "./session.js";

// Kept for each view, so that typed input survives an update and a modal pushed on top.
const entered = new Map();

function valuesIn(container) {
  const fields = [...container.querySelectorAll("[data-control]")];
  return Object.fromEntries(fields.map((field) => [field.dataset.control, field.read()]));
}

function drawView(container, view) {
  if (!entered.has(view.id)) entered.set(view.id, {});
  const surface = {
    entered: entered.get(view.id),
    click: (control, choice) => act("click", { view: view.id, control, choice, values: valuesIn(container) }),
  };
  reconcile(container, view.blocks.map((block) => [view.id, block]), ([, block]) => drawBlock(block, surface));
  for (const error of container.querySelectorAll(".error")) error.textContent = view.errors[error.dataset.block] ?? "";
}

export function drawHome(view) {
  if (view) drawView(byId("home"), view);
  else reconcile(byId("home"), ["Loading…"], (words) => el("p.empty", {}, words));
}

export function drawModal(view) {
  const dialog = byId("modal");
  if (!view) return dialog.close();
  byId("modal-title").textContent = view.title;
  byId("modal-close").textContent = view.close ?? "Close";
  Object.assign(byId("modal-submit"), { textContent: view.submit ?? "", hidden: !view.submit });
  drawView(byId("modal-blocks"), view);
  if (!dialog.open) dialog.showModal();
}

byId("modal-close").onclick = () => act("close");
byId("modal").oncancel = (event) => {
  event.preventDefault();
  act("close");
};
byId("modal").onsubmit = async (event) => {
  event.preventDefault();
  byId("modal-submit").disabled = true;
  await act("submit", { view: session.screen.modal.id, values: valuesIn(byId("modal-blocks")) });
  byId("modal-submit").disabled = false;
};
