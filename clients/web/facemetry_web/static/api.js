// Calls wait out a lost connection or an ended session, so that nothing entered is lost.
import { ask, field, h, input, notice, sleep, warning } from "./dom.js";

export class Refusal extends Error {
  constructor({ reason, message }) {
    super(message);
    this.reason = reason;
  }
}

let signingIn;
let unsaved = 0;
export const me = { id: "", name: "", grants: [], studies: [] };
export const may = (role, study) =>
  me.grants.some((own) => ["ROLE_ADMIN", role].includes(own.role) && (!study || ["*", study].includes(own.study_id)));

export const rates = (study) => may("ROLE_RATER", study) && !may("ROLE_CLINICIAN", study);

addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

export async function whileUnsaved(work) {
  unsaved++;
  try {
    return await work();
  } finally {
    unsaved--;
  }
}

async function signIn() {
  for (let problem = ""; ; ) {
    const why = me.id ? "Your session has ended. What you entered is kept, and is saved when you sign in." : "Your administrator gives you a token. The server shows the first one when it first starts.";
    const given = await ask("Sign in", "Sign in", [h("p", {}, why), problem && warning(problem), field("Token", input("token", { type: "password", size: 60, autocomplete: "current-password" }))], false);
    if (!given) continue;
    try {
      const headers = { authorization: `Bearer ${given.token.trim()}` };
      const caller = await (await fetch("/v1/caller", { headers })).json();
      if (me.id && caller.id && caller.id !== me.id) {
        problem = `This page belongs to ${me.name}. Reload it to sign in as somebody else.`;
        continue;
      }
      const answer = await fetch("/session", { method: "POST", headers });
      if (answer.ok) return;
      problem = (await answer.json()).message;
    } catch {
      problem = "That is no token, or the server cannot be reached.";
    }
  }
}

export async function send(method, path, body) {
  for (let waited = false; ; waited = true) {
    const headers = { "x-facemetry": "1" };
    const answer = await fetch(`/v1/${path}`, { method, headers, body }).then(async (own) => [own, await own.blob()]).catch(() => null);
    const [{ status }, content] = answer ?? [{ status: 503 }];
    if (status === 401) {
      await (signingIn ??= signIn().finally(() => (signingIn = null)));
    } else if ([429, 502, 503, 504].includes(status)) {
      notice("The server cannot be reached. Trying again; keep this page open.", true);
      await sleep(1.5);
    } else {
      if (waited) notice("");
      if (status === 200) return content;
      throw new Refusal(JSON.parse(await content.text()));
    }
  }
}

export const call = async (method, path, body) => JSON.parse(await (await send(method, path, body && JSON.stringify(body))).text());
export const get = (path) => call("GET", path);

// With its request id, it is carried out once however often it is sent.
export const change = (path, body, method = "POST") =>
  whileUnsaved(() => call(method, path, { ...body, request_id: crypto.randomUUID() }));

export async function all(path, name) {
  const found = [];
  for (let token = ""; ; ) {
    const page = await get(`${path}?page_size=500&page_token=${token}`);
    found.push(...page[name]);
    if (!(token = page.next_page_token)) return found;
  }
}

export async function refreshMe() {
  Object.assign(me, await get("caller"), { studies: await all("studies", "studies") });
}
