// Follow-up, consent and erasure.
import { call, change, get, may } from "./api.js";
import { chart } from "./chart.js";
import { ask, button, field, fill, h, input, notice, row, s, section, soft, table } from "./dom.js";
import { SIDES, TASKS, label, measureOf, mm, plain, sideName } from "./words.js";

const PURPOSES = { PURPOSE_EXPORT: "Consents to export", PURPOSE_TRAINING: "Consents to rating and training" };

function course(task, { visits, changes }) {
  const of = (side) => (own) => plain(own.task) === task && plain(own.side) === side;
  const series = SIDES.map((side) => {
    const values = visits.map((visit) => visit.result.grades.find(of(side)).value_mm);
    return { side, values, first: values.find((value) => value != null), later: changes.filter(of(side)) };
  });
  const versions = visits.map((visit) => visit.result.measuring_version);
  const extent = series.flatMap(({ values, first, later }) => [...values, ...later.map((own) => first + own.band_mm)]).filter(Number.isFinite);
  const plot = chart(`${label(task)} over the visits`, [-0.4, visits.length - 0.6], extent, visits.map((visit, n) => [n, visit.name.slice(0, 12)]));
  for (const { side, values, first, later } of series) {
    for (const { visit, band_mm } of later.filter((own) => own.band_mm != null)) {
      const [top, bottom] = [plot.y(first + band_mm), Math.min(plot.y(first - band_mm), 134)];
      plot.node.append(s("rect", { class: side, x: plot.x(visit) - (side === "right" ? 16 : 0), width: 16, y: top, height: Math.max(0, bottom - top) }));
    }
    // Values of different measuring versions do not compare, so no line joins them.
    for (const version of new Set(versions)) plot.node.append(plot.line(side, [...values.entries()].filter(([n]) => versions[n] === version)));
    values.forEach((value, n) => {
      const real = ["weaker", "stronger"].includes(later.find((own) => own.visit === n)?.verdict);
      if (value != null) plot.node.append(s("circle", { class: `${side} ${real ? "real" : ""}`, cx: plot.x(n), cy: plot.y(value), r: 4 }));
    });
  }
  const said = ({ side, later }, last = later.at(-1)) => last && h("div", {}, sideName(side), ": ",
    last.change_mm != null && `${last.change_mm > 0 ? "+" : ""}${mm(last.change_mm)} mm, `,
    last.verdict && last.verdict !== "within error" ? h("b", {}, last.verdict) : last.verdict || "no verdict");
  return section([label(task), " ", h("small", {}, measureOf(task))], plot.node, series.map((own) => said(own)));
}

export async function participant(page, signal, id) {
  const path = `participants/${id}`;
  const [own, found] = await Promise.all([get(path), get(`${path}/followUp`)]);
  const consent = ([purpose, text]) => h("label", {}, h("input", {
    type: "checkbox", checked: own.consents.findLast((one) => one.purpose === purpose)?.granted,
    onchange: (event) => change(`${path}/consents`, { purpose, granted: event.target.checked }).then(() => notice("Recorded.")) }), text);

  const setDate = (visit, date) => change(`visits/${visit}`, { date }, "PATCH").then(() => participant(page, signal, id));

  async function erase() {
    const given = await ask("Erase this participant?", "Erase for good", [h("p", {}, "All their recordings, results and ratings go, and no restore brings them back."), field("Type their code", input("code"))]);
    if (!given) return;
    if (given.code.trim() !== own.code) throw new Error("That is not their code. Nothing was erased.");
    await call("DELETE", path);
    location.hash = "#/";
  }

  fill(page,
    h("div", { class: "row middle" }, h("h1", {}, own.code), may("ROLE_ADMIN", own.study_id) && button("Erase", erase)),
    section("Visits",
      table(["Visit", "Date", "Result", "Scale", "Software", "Measuring version"], found.visits.map(({ name, date, result }) => [
        h("a", { href: `#/examination/${result.examination_id}` }, name),
        h("input", { type: "date", value: date, "aria-label": `Date of ${name}`, onblur: (event) => event.target.value !== date && setDate(result.visit_id, event.target.value) }),
        label(result.status), label(result.scale_source), result.software_version, result.measuring_version])),
      row(Object.entries(PURPOSES).map(consent))),
    found.visits.length > 1 && soft("Each visit is set against the first. A filled dot lies outside its band of error. ", [...new Set(found.changes.map((one) => one.note))].join(" ")),
    found.visits.length > 0 && h("div", { class: "cards" }, TASKS.map((task) => course(task, found))));
}
