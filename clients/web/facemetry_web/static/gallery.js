// The peak of every repetition that counts, with those that set a grade marked.
import { address, button, h } from "./dom.js";
import { label, plain, sideTags } from "./words.js";

const addresses = new WeakMap();

function peakOf(pictures) {
  if (!addresses.has(pictures)) addresses.set(pictures, address(pictures.peak));
  return addresses.get(pictures);
}

export function gallery({ entries, result, editOf }, openKey, open) {
  const counting = entries.filter(({ key, pictures }) => pictures && !editOf(String(key))?.discard);
  return h("div", { class: "gallery" }, counting.map(({ key, pictures, repetition }) => {
    const sides = result.grades
      .filter((grade) => grade.grade && !grade.overridden && plain(grade.task) === repetition.task && grade.best_repetition === repetition.repetition)
      .map((grade) => plain(grade.side));
    return button([
      h("span", { class: "peak", "aria-hidden": "true" }, h("img", { src: peakOf(pictures), alt: "", loading: "lazy" }), sideTags()),
      `${label(key[0])}, no. ${key[1]}`,
      repetition.task !== key[0] && `, as ${label(repetition.task).toLowerCase()}`,
      sides.length > 0 && h("b", { class: sides.length === 1 && sides[0] }, sides.length === 1 ? `Sets the ${sides[0]} grade` : "Sets both grades"),
    ], () => open(String(key)), { "data-key": `peak ${key}`, "aria-current": String(key) === openKey && "true" });
  }));
}
