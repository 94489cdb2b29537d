import { ask, button, field, h, input, select, soft, table } from "./dom.js";
import { SIDES, TASKS, label, measureOf, mm, plain, scaleOf, sideName } from "./words.js";

const same = (one) => (other) => one.task === other.task && one.side === other.side;

async function override(grade, save) {
  const task = plain(grade.task);
  const options = [["", "As the rules say"], ...scaleOf(task).map((text, n) => [String(n + 1), `${n + 1}: ${text}`])];
  const given = await ask(`${label(task)}, patient’s ${plain(grade.side)}`, "Save", [
    field("Grade", select({ name: "grade" }, options, String(grade.grade))),
    field("Reason", input("reason", { maxlength: 500, size: 60, value: grade.overridden && grade.note }))]);
  if (given) await save(grade, given.grade ? { grade: Number(given.grade), reason: given.reason } : null);
}

function cell(grade, result, save) {
  const first = result.automatic_grades.find(same(grade));
  const model = result.predictions.find(same(grade));
  const text = `${grade.grade ?? "–"}${grade.grade && grade.provisional ? "*" : ""}`;
  const changed = first && (first.grade !== grade.grade || first.value_mm !== grade.value_mm);
  return h("div", { class: "cell" },
    button(text, () => override(grade, save), { class: `grade g${grade.grade ?? 0}`, "data-key": grade.task + grade.side, "aria-label": `${text}: change the grade of ${label(grade.task)}, ${plain(grade.side)}` }),
    h("span", {},
      grade.value_mm != null && `${mm(grade.value_mm)} ± ${mm(grade.uncertainty_mm)} mm`,
      grade.task === "TASK_PUFF_CHEEKS" && grade.value_mm != null && !grade.from_depth && h("small", {}, "estimated"),
      (grade.overridden || !grade.grade) && h("small", {}, grade.overridden && "By a clinician: ", grade.note),
      changed && h("small", {}, `Automatic: ${first.grade ?? "–"}`, first.value_mm != null && `, ${mm(first.value_mm)} mm`),
      model && h("small", {}, `Model: ${model.value ?? model.note}`)));
}

export function grades(result, save) {
  const fshd = result.predictions.find((own) => own.target === "fshd");
  return [
    table(["Task", ...SIDES.map(sideName)], TASKS.map((task) => [
      [h("b", {}, label(task)), h("small", {}, measureOf(task))],
      ...SIDES.map((side) => cell(result.grades.find((own) => plain(own.task) === task && plain(own.side) === side), result, save))])),
    fshd && h("p", {}, "Probability of FSHD, by the study’s model: ", fshd.value == null ? fshd.note : `${Math.round(100 * fshd.probabilities[1])}%`),
    soft(`Grades run from 1, the weakest, to 4; * is provisional. ± is a 95% interval. Press a grade to change it. Sides are ${result.sides}. Scale is from the ${result.scale_source.replace("_", " ")}.`),
  ];
}
