import { ask, button, field, h, input, select, soft, table } from "./dom.js";
import { FINDINGS, SIDES, TASKS, gradeText, label, measureOf, mm, plain, scaleOf, sideName } from "./words.js";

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
  const text = gradeText(grade);
  // A lower bound is no sign of weakness, so it has none of its colours.
  const shade = grade.at_least ? "bound" : `g${grade.grade ?? 0}`;
  const changed = first && (first.grade !== grade.grade || first.value_mm !== grade.value_mm);
  return h("div", { class: "cell" },
    button(text, () => override(grade, save), { class: `grade ${shade} ${text.includes(" ") ? "long" : ""}`, "data-key": grade.task + grade.side, "aria-label": `${text}: change the grade of ${label(grade.task)}, ${plain(grade.side)}` }),
    h("span", {},
      grade.value_mm != null && `${mm(grade.value_mm)} ± ${mm(grade.uncertainty_mm)} mm`,
      grade.task === "TASK_PUFF_CHEEKS" && grade.value_mm != null && !grade.from_depth && h("small", {}, "estimated"),
      (grade.overridden || grade.at_least || !grade.grade) && h("small", {}, grade.overridden && "By a clinician: ", grade.note),
      grade.findings.map((code) => h("small", { class: "finding" }, h("b", {}, FINDINGS[code][0], ": "), FINDINGS[code][1])),
      changed && h("small", {}, `Automatic: ${gradeText(first)}`, first.value_mm != null && `, ${mm(first.value_mm)} mm`),
      model && h("small", {}, `Model: ${model.value ?? model.note}`)));
}

export function grades(result, save) {
  const fshd = result.predictions.find((own) => own.target === "fshd");
  return [
    table(["Task", ...SIDES.map(sideName)], TASKS.map((task) => [
      [h("b", {}, label(task)), h("small", {}, measureOf(task))],
      ...SIDES.map((side) => cell(result.grades.find((own) => plain(own.task) === task && plain(own.side) === side), result, save))])),
    fshd && h("p", {}, "Probability of FSHD, by the study’s model: ", fshd.value == null ? fshd.note : `${Math.round(100 * fshd.probabilities[1])}%`),
    soft(`Grades run from 1, the weakest, to 4; * is provisional. ± is a 95% interval, and the grades that it reaches are in brackets. “At least” is no sign of weakness. Press a grade to change it. Sides are ${result.sides}. Scale is from the ${result.scale_source.replace("_", " ")}. Measuring version ${result.measuring_version}.`),
  ];
}
