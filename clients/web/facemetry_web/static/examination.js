import { change, get, send } from "./api.js";
import { Corrections } from "./corrections.js";
import { cues } from "./cues.js";
import { address, ask, button, field, fill, h, input, row, save, section, select, soft, table, warning } from "./dom.js";
import { gallery } from "./gallery.js";
import { grades } from "./grades.js";
import { landmarks } from "./landmarks.js";
import { player } from "./player.js";
import { TASKS, label, plain, sideTags, status, taskEnum, when } from "./words.js";
import { follow } from "./worklist.js";

const startOf = ({ cue_s, peak_s }) => cue_s ?? (peak_s == null ? null : Math.max(0, peak_s - 1.5));
const NO_FRAMES = { rest_s: null, peak_s: null, moves: [] };

function described(edit) {
  const parts = [edit.discard && "discarded", edit.relabel !== "TASK_UNSPECIFIED" && `relabelled as ${label(edit.relabel).toLowerCase()}`,
    edit.cue_s != null && "cue moved", edit.rest_s != null && "rest and peak chosen", edit.moves.length && `landmarks moved: ${edit.moves.length}`];
  return `${label(edit.task)} ${edit.repetition}: ${parts.filter(Boolean).join(", ") || "as it was"}`;
}

export async function examination(page, signal, id) {
  const path = `examinations/${id}`;
  const own = await get(path);
  const heading = (...more) => h("div", { class: "row middle" },
    h("h1", {}, h("a", { href: `#/participant/${own.participant_id}` }, own.participant_code), ` · ${own.visit_name}`), status(own), more);
  fill(page, heading());
  await follow(own, signal, () => fill(page, heading()));
  const analyse = (options) => change(`${path}:analyze`, { options: { ...own.options, ...options } }).then(() => examination(page, signal, id));
  const again = button("Analyse again", async () => {
    const given = await ask("Analyse again?", "Analyse", [
      h("p", {}, "A new, unsigned result replaces this one and its corrections, which stay in the history."),
      field("Mirror image", select({ name: "mirrored" }, [["null", "Not known"], ["true", "Yes"], ["false", "No"]], String(own.options.mirrored ?? null))),
      field("The head turned", select({ name: "turned" }, [["SIDE_UNSPECIFIED", "As recorded"], ["SIDE_LEFT", "To their left"], ["SIDE_RIGHT", "To their right"]], own.options.turned))]);
    if (given) await analyse({ ...given, mirrored: JSON.parse(given.mirrored) });
  });
  const aboutSides = row(
    button(own.options.mirrored ? "It is no mirror image" : "It is a mirror image", () => analyse({ mirrored: !own.options.mirrored, turned: null })),
    button("The patient turned to their right", () => analyse({ turned: "SIDE_RIGHT" })));
  if (!own.revision || own.operation?.error_reason) {
    const asksMirror = own.operation?.error_message.includes("--mirrored");
    return fill(page, heading(own.accepted && again), own.operation?.error_message && warning(own.operation.error_message),
      asksMirror && row(button("It is a mirror image", () => analyse({ mirrored: true })), button("It is no mirror image", () => analyse({ mirrored: false }))));
  }

  const filmed = own.files.some((file) => file.name.startsWith("color"));
  const state = new Corrections(id, draw);
  const [clips, view] = [new Map(), { zoom: 1, centre: [82, 96], chosen: [] }];
  const [summary, detail, sound, history] = [h("div"), h("div"), h("div"), h("div")];
  let openKey, spectrogram;
  await state.load();

  function open(key) {
    openKey = key;
    draw();
  }

  function repetition() {
    const entry = state.entries.find((one) => String(one.key) === openKey) ?? state.entries.find((one) => one.pictures) ?? state.entries[0];
    if (!entry) return null;
    const [key, found, screen] = [(openKey = String(entry.key)), entry.repetition, h("div")];
    const [edit, start] = [state.editOf(key), startOf(found)];
    if (filmed && start != null) {
      // A colleague's new analysis may have swapped the sides.
      const which = `${state.result.automatic_revision || state.result.revision} ${start}`;
      if (!clips.has(which)) clips.set(which, get(`${path}/clip?time_s=${start}`));
      fill(screen, soft("Fetching the video…"));
      clips.get(which).then((clip) => fill(screen, player(clip, found, (frames) => state.edit(key, { ...frames, moves: [] }))));
    }
    const choice = select({ "data-key": "repetition", onchange: () => open(choice.value) }, state.entries.map((one) => [String(one.key), `${label(one.key[0])} ${one.key[1]}`]), key);
    const relabel = () => ask("Which task was it?", "Measure again", field("Task", select({ name: "task" }, TASKS.map((task) => [task, label(task)]), found.task)))
      .then((given) => given && state.edit(key, { relabel: taskEnum(given.task), ...NO_FRAMES }));
    return section("Repetitions",
      row(field("Repetition", choice), filmed && button("Relabel", relabel),
        button(edit?.discard ? "Keep" : "Discard", () => state.edit(key, { discard: !edit?.discard }), { "data-key": "discard" }),
        edit && button("Back to automatic", () => state.edit(key, null)),
        button("Undo", () => state.undo(), { disabled: !state.earlier.length })),
      (edit?.discard || found.reason) && warning(`Not used: ${edit?.discard ? "discarded" : found.reason}.`),
      found.task !== entry.key[0] && warning(`Measured as ${label(found.task).toLowerCase()}.`),
      h("div", { class: "columns" }, filmed && screen, entry.pictures && h("div", {},
        landmarks(entry.pictures, edit?.moves ?? [], view, (moves) => state.edit(key, { moves })),
        entry.pictures.surface_map && h("figure", { class: "face" },
          h("img", { src: address(entry.pictures.surface_map), alt: "The surface’s movement" }), sideTags(),
          h("figcaption", {}, "The surface’s movement, from the depth camera. Its scale is in the report.")))),
      state.entries.length > 1 && gallery(state, key, open));
  }

  function timeline() {
    const items = state.entries.map(({ key, repetition: found }) => ({
      key: String(key), task: found.task, number: key[1], time_s: startOf(found), open: String(key) === openKey, discarded: state.editOf(String(key))?.discard }));
    const scrolled = sound.querySelector(".scroll")?.scrollLeft ?? 0;
    fill(sound, section("Cues", cues(spectrogram, items.filter((item) => item.time_s != null), open, (key, cue_s) => state.edit((openKey = key), { cue_s, ...NO_FRAMES }))));
    sound.querySelector(".scroll").scrollLeft = scrolled;
  }

  async function retract() {
    const given = await ask("Mark as entered in error?", "Retract", field("Reason", input("reason", { size: 60 })));
    if (given) await change(`${path}/result:retract`, { revision: state.result.revision, ...given }).then(() => examination(page, signal, id));
  }

  function draw() {
    const [result, focused] = [state.result, document.activeElement?.dataset.key];
    const withheld = result.sides === "withheld";
    own.status = result.status;
    fill(summary,
      heading(plain(result.status) === "preliminary" && !withheld && button("Sign", () => state.sign(), { class: "primary" })),
      soft(`Revision ${result.revision}, by ${result.author}, ${when(result.create_time)}. `, result.reason !== "corrected" && result.reason),
      withheld ? section("Which side is which?", h("p", {}, "The head turned the other way than was expected. Which is true?"), aboutSides) : result.advice.map((own) => warning(own)),
      result.unused_bundles.map((reason) => warning(reason)),
      result.grades.length > 0 && section("Grades", grades(result, state.override)));
    fill(detail, !withheld && repetition());
    if (spectrogram && !withheld) timeline();
    const changes = [...state.now.edits.map((one) => [described(one), one]), ...state.now.overrides.map((one) => [`${label(one.task)}, ${plain(one.side)}: grade ${one.grade}`, one])];
    const download = (name, from) => button(name, async () => save(await send("GET", `${path}/${from}`), name));
    fill(history,
      changes.length > 0 && section("Corrections", table(["What", "Who", "When"], changes.map(([text, one]) => [text, one.author, when(one.create_time)]))),
      section("Downloads", row(result.files.filter((name) => name !== "review.json").map((name) => download(name, `result/files/${name}`)), download("fhir.json", "fhir.json"))),
      row(again, button("Retract", retract)));
    if (focused) page.querySelector(`[data-key="${CSS.escape(focused)}"]`)?.focus({ preventScroll: true });
  }

  fill(page, summary, sound, detail, history);
  draw();
  page.onkeydown = (event) => (event.ctrlKey || event.metaKey) && event.key === "z" && state.undo();
  if (filmed && state.entries.length && state.result.sides !== "withheld") {
    spectrogram = await get(`${path}/spectrogram`);
    timeline();
  }
}
