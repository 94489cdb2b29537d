// Elements are only ever built from nodes and text, so no name or note can become markup.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((own) => own || own === 0));
  return node;
}

export const h = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);
export const s = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const field = (label, control) => h("label", {}, h("span", {}, label), control);
export const input = (name, more) => h("input", { name, required: true, autocomplete: "off", ...more });
export const row = (...children) => h("div", { class: "row" }, children);
export const section = (title, ...children) => h("section", {}, h("h2", {}, title), children);
export const soft = (...children) => h("p", { class: "soft" }, children);
export const warning = (...children) => h("p", { class: "warning" }, children);

export const select = (attributes, options, chosen) =>
  h("select", attributes, options.map(([value, text]) => h("option", { value, selected: value === chosen }, text)));

// While its action runs, it cannot be pressed again.
const guarded = (control, action) => async (event) => {
  event.preventDefault();
  if (control.busy) return;
  control.busy = true;
  try {
    await action(event);
  } finally {
    control.busy = false;
  }
};

export function button(text, action, more) {
  const own = h("button", { type: "button", ...more }, text);
  own.addEventListener("click", guarded(own, action));
  return own;
}

export function form(label, action, ...children) {
  const own = h("form", { class: "row" }, children, h("button", { class: "primary" }, label));
  own.addEventListener("submit", guarded(own, () => action(Object.fromEntries(new FormData(own)))));
  return own;
}

export const table = (head, rows) =>
  h("div", { class: "scroll", tabindex: 0 },
    h("table", {},
      h("thead", {}, h("tr", {}, head.map((own) => h("th", {}, own)))),
      h("tbody", {}, rows.map((cells) => h("tr", {}, cells.map((own) => h("td", {}, own)))))));

// Resolves with the fields' values, or with null where it was closed.
export function ask(title, label, children, closable = true) {
  return new Promise((resolve) => {
    let values = null;
    const cancel = closable && button("Cancel", () => dialog.close());
    const body = form(label, (given) => dialog.close(void (values = given)), children);
    body.append(cancel || "");
    const dialog = h("dialog", { "aria-label": title }, h("h2", {}, title), body);
    dialog.addEventListener("close", () => resolve(dialog.remove() ?? values));
    document.body.append(dialog);
    dialog.showModal();
  });
}

let fading;
export function notice(text, lasting = false) {
  const own = document.querySelector("#notice");
  own.textContent = text;
  clearTimeout(fading);
  if (!lasting) fading = setTimeout(() => (own.textContent = ""), 2000 + 70 * text.length);
}

export const bytes = (base64) =>
  Uint8Array.from(atob(base64.replaceAll("-", "+").replaceAll("_", "/")), (own) => own.charCodeAt(0));

const held = [];
export function address(base64, type = "image/jpeg") {
  held.push(URL.createObjectURL(new Blob([bytes(base64)], { type })));
  return held.at(-1);
}
export const forgetAddresses = () => held.splice(0).forEach(URL.revokeObjectURL);

export function save(blob, name) {
  // As plain bytes, so that no browser shows a downloaded page as one of ours.
  const href = URL.createObjectURL(new Blob([blob], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  held.push(href);
}

export const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
