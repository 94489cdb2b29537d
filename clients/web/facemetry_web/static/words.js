import { h } from "./dom.js";

export const TASKS = ["close_eyes_gently", "close_eyes_firmly", "raise_eyebrows", "frown", "purse_lips", "show_teeth", "puff_cheeks"];
export const SIDES = ["right", "left"];

export const plain = (name) => name.replace(/^(TASK|SIDE|ROLE|MODEL_KIND|RESULT_STATUS)_/, "").toLowerCase();
export const taskEnum = (task) => `TASK_${task.toUpperCase()}`;
export const label = (name) => plain(name).replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());
export const mm = (value) => (Math.round(10 * value) / 10 + 0).toFixed(1);
export const when = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
export const sideName = (side) => h("span", { class: side }, `Patient’s ${side}`);
export const sideTags = () => SIDES.map((side) => h("span", { class: `tag ${side}` }, `Patient’s ${side}`));

export const measureOf = (task) =>
  ({ raise_eyebrows: "brow lift", frown: "brow pull", purse_lips: "corner inward", show_teeth: "corner excursion", puff_cheeks: "cheek bulge" })[task] ?? "eye gap";

export const FINDINGS = {
  transverse_smile: ["Transverse smile", "the corner moves outward but does not rise"],
  rolled_up_eye: ["Rolled-up eye", "the open eye shows only white (Bell’s phenomenon)"],
};

export function gradeText({ grade, grade_low, grade_high, at_least, provisional }) {
  if (grade == null) return "–";
  const marked = `${grade}${provisional ? "*" : ""}`;
  return at_least ? `at least ${marked}` : grade_low === grade_high ? marked : `${marked} (${grade_low}–${grade_high})`;
}

export const scaleOf = (task) =>
  task.startsWith("close_eyes")
    ? ["The eye does not close", "Closed; the lashes mostly show", "Closed; a small rim of lashes shows", "Closed completely, without effort"]
    : ["No movement can be started", "Limited movement", "Nearly complete movement", "Complete movement, without effort"];

export function status({ accepted, operation, status }) {
  const tag = (kind, text) => h("span", { class: `status ${kind}` }, text);
  if (!accepted) return tag("", "Upload not finished");
  if (!operation.done) return tag("", operation.step ? `${operation.step}, ${operation.parts_done} of ${operation.parts}` : "Waiting");
  if (operation.error_reason) return tag("bad", "Failed");
  const known = { preliminary: ["due", "To check"], final: ["good", "Signed"], amended: ["good", "Signed, amended"], entered_in_error: ["bad", "Entered in error"] };
  return tag(...(known[plain(status)] ?? ["", "Cancelled"]));
}
