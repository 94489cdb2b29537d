import { all, call, change, get, may, me, refreshMe } from "./api.js";
import { ask, button, field, fill, form, h, input, row, section, select, soft, table } from "./dom.js";
import { label, when } from "./words.js";

const ROLES = ["ROLE_CLINICIAN", "ROLE_RATER", "ROLE_CAPTURE_NODE", "ROLE_SERVICE", "ROLE_ADMIN"];
const studyName = (id) => (id === "*" ? "all studies" : me.studies.find((own) => own.id === id)?.name);
const base64 = (file) => new Promise((resolve) => Object.assign(new FileReader(), { onload: (event) => resolve(event.target.result.split(",")[1]) }).readAsDataURL(file));

async function tokens(places, everywhere, redraw) {
  async function create({ name, role, study_id, days }) {
    const { secret } = await change("tokens", { name, grants: [{ role, study_id }], lifetime_days: Number(days) });
    await ask(`The token of ${name}`, "I have copied it", [h("p", {}, "It is shown only this once."), h("p", {}, h("code", {}, secret))], false);
    await redraw();
  }
  const revoke = (own) => async () => (await ask(`Revoke the token of ${own.name}?`, "Revoke", [])) && call("POST", `tokens/${own.id}:revoke`).then(redraw);
  return section("Users and tokens",
    form("Create the token", create, field("Person or system", input("name")),
      field("Role", select({ name: "role" }, ROLES.map((role) => [role, label(role)]))),
      field("For", select({ name: "study_id" }, [...places, ...(everywhere ? [["*", "All studies"]] : [])])),
      field("Days", input("days", { type: "number", value: 365, min: 1, max: 3650 }))),
    everywhere && table(["Name", "Roles", "Until", "State"], (await all("tokens", "tokens")).map((own) => [
      own.name, own.grants.map((grant) => `${label(grant.role)} in ${studyName(grant.study_id)}`).join("; "), when(own.expire_time),
      own.revoked ? "Revoked" : button("Revoke", revoke(own), { "aria-label": `Revoke ${own.name}` })])));
}

async function models(places, redraw) {
  const found = (await Promise.all(places.map(([id]) => all(`studies/${id}/models`, "models")))).flat();
  const register = async ({ study_id, name, bundle }) => change("models", { study_id, name, bundle: await base64(bundle) }).then(redraw);
  return section("Models",
    form("Register", register, field("Model’s study", select({ name: "study_id" }, places)), field("Model’s name", input("name")), field("bundle.json", input("bundle", { type: "file" }))),
    found.length > 0 && table(["Name", "Study", "Kind", "State"], found.map((own) => [own.name, studyName(own.study_id), label(own.kind),
      [own.active && "Active ", button(own.active ? "Roll back" : "Activate", () => change(`models/${own.id}:${own.active ? "rollBack" : "activate"}`).then(redraw)), own.note && h("small", {}, own.note)]])));
}

async function nodes() {
  const found = await all("nodes", "nodes");
  return section("Capture nodes", found.length
    ? table(["Node", "Last contact", "Waiting", "Free disk", "Problem"], found.map(({ name, contact_time, report }) => [name, when(contact_time), report.backlog, `${Math.round(report.free_bytes / 1e9)} GB`, report.problem]))
    : soft("No node has been in contact."));
}

async function audit(node, token = "") {
  const { events, next_page_token } = await get(`auditEvents?page_size=15&page_token=${token}`);
  const whose = (ids) => (ids.length === 1 ? h("a", { href: `#/participant/${ids[0]}` }, ids[0].slice(-8)) : ids.length > 1 && `${ids.length} participants`);
  return fill(node, table(["When", "Who", "Call", "Participant", "Outcome"], events.map((own) => [when(own.create_time), own.caller_name, own.method, whose(own.participant_ids), own.outcome])),
    next_page_token && row(button("Older", () => audit(node, next_page_token))));
}

export async function admin(page) {
  const redraw = () => refreshMe().then(() => admin(page));
  const everywhere = may("ROLE_ADMIN", "*");
  const places = me.studies.filter((own) => may("ROLE_ADMIN", own.id)).map((own) => [own.id, own.name]);
  async function find({ code }) {
    const { participants } = await call("POST", "participants:search", { code });
    fill(people, participants.length ? participants.map((own) => h("p", {}, h("a", { href: `#/participant/${own.id}` }, `${own.code}, in ${studyName(own.study_id)}`))) : soft("Nobody has that code."));
  }
  const people = h("div");
  fill(page, h("h1", {}, "Administration"),
    everywhere && section("Studies", soft(places.map(([, name]) => name).join(", ") || "There is none yet."), form("Create the study", (given) => change("studies", given).then(redraw), field("Study’s name", input("name")))),
    await tokens(places, everywhere, redraw),
    places.length > 0 && (await models(places, redraw)),
    everywhere && (await nodes()),
    section("Erasure", soft("Find the participant, and erase them on their page."), form("Find", find, field("Code", input("code"))), people),
    section("Audit log", await audit(h("div"))));
}
