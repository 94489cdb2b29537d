import { call, get, may, me } from "./api.js";
import { button, field, fill, form, h, input, row, section, select, soft, table } from "./dom.js";
import { confirmed, named, placeFields, upload } from "./upload.js";
import { status, when } from "./words.js";

export async function follow(examination, signal, changed) {
  while (examination.accepted && !examination.operation.done && !signal.aborted) {
    examination.operation = await get(`operations/${examination.operation.id}?wait_s=1`);
    if (examination.operation.done) Object.assign(examination, await get(`examinations/${examination.id}`));
    changed();
  }
}

function uploader(done) {
  const chooser = input("files", { type: "file", multiple: true });
  const mirror = select({ name: "mirrored" }, [["", "Not known"], ["false", "No"], ["true", "Yes, as some selfies are"]]);
  const fields = form("Upload", async (given) => {
    const files = named(chooser.files);
    if (!(await confirmed(given))) return;
    await upload(files, given, given.mirrored ? { mirrored: given.mirrored === "true" } : {});
    fields.reset();
    done();
  }, field("Recording", chooser), placeFields(), field("Its date", input("visit_date", { type: "date", required: false })), field("A mirror image?", mirror));
  const zone = section("Add a recording", soft("Drop a video here, or the files of a recording’s folder."), fields);
  zone.classList.add("drop");
  for (const kind of ["dragover", "dragleave", "drop"]) {
    zone.addEventListener(kind, (event) => {
      event.preventDefault();
      zone.classList.toggle("over", kind === "dragover");
      if (kind === "drop") chooser.files = event.dataTransfer.files;
    });
  }
  return zone;
}

export async function worklist(page, signal) {
  if (!me.studies.length) {
    const next = may("ROLE_ADMIN") ? h("a", { href: "#/admin" }, "Create the first study") : "Ask your administrator for a study";
    return fill(page, h("h1", {}, "Welcome"), section("There is no study yet", h("p", {}, next, ", and then record or upload an examination."), soft("To look around with synthetic patients, start the server with --demo.")));
  }
  const text = h("input", { type: "search", oninput: () => load() });
  const study = select({ onchange: () => load() }, [["", "All"], ...me.studies.map((own) => [own.id, own.name])]);
  const state = select({ onchange: () => load() }, [["RESULT_STATUS_UNSPECIFIED", "All"], ["RESULT_STATUS_PRELIMINARY", "To check"], ["RESULT_STATUS_FINAL", "Signed"], ["RESULT_STATUS_AMENDED", "Amended"]]);
  const list = h("div");
  let loading = new AbortController();

  async function load(page_token = "", earlier = []) {
    loading.abort();
    const mine = AbortSignal.any([signal, (loading = new AbortController()).signal]);
    const found = await call("POST", "examinations:search", { text: text.value, study_id: study.value, status: state.value, page_token });
    if (mine.aborted) return;
    const shown = [...earlier, ...found.examinations];
    const cells = shown.map((own) => h("span", {}, status(own)));
    const rows = shown.map((own, n) => [
      h("a", { href: `#/examination/${own.id}` }, own.participant_code), own.visit_name, cells[n],
      me.studies.find((one) => one.id === own.study_id)?.name, when(own.create_time)]);
    fill(list,
      rows.length ? table(["Participant", "Visit", "Status", "Study", "Received"], rows) : h("p", {}, "No examination is here. ", h("a", { href: "#/record" }, "Record one"), ", or add a recording above."),
      found.next_page_token && row(button("More", () => load(found.next_page_token, shown))));
    // One at a time, the oldest first, as they are analysed.
    (async () => {
      for (let n = shown.length; n--; ) await follow(shown[n], mine, () => fill(cells[n], status(shown[n])));
    })();
  }

  fill(page, h("h1", {}, "Worklist"), uploader(load), section("Examinations", row(field("Search by code", text), field("In study", study), field("Status", state)), list));
  await load();
}
