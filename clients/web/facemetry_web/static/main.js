import { admin } from "./admin.js";
import { call, may, me, rates, refreshMe } from "./api.js";
import { button, fill, forgetAddresses, h, notice, warning } from "./dom.js";
import { examination } from "./examination.js";
import { participant } from "./participant.js";
import { rate } from "./rating.js";
import { record } from "./record.js";
import { studies } from "./studies.js";
import { worklist } from "./worklist.js";

const PAGES = { examination, participant, record, rate, studies, admin };
let leaving = new AbortController();

async function show() {
  leaving.abort();
  leaving = new AbortController();
  forgetAddresses();
  const [, name, ...ids] = location.hash.split("/").map(encodeURIComponent);
  const page = h("div");
  fill(document.querySelector("main"), page);
  const draw = Object.hasOwn(PAGES, name) ? PAGES[name] : may("ROLE_CLINICIAN") ? worklist : rate;
  try {
    await draw(page, leaving.signal, ...ids);
  } catch (error) {
    fill(page, h("h1", {}, "This cannot be shown"), warning(error.message));
  }
}

async function signOut() {
  await call("DELETE", "sessions");
  location.replace("/");
}

addEventListener("unhandledrejection", (event) => notice(event.reason.message));
await refreshMe();
const clinical = may("ROLE_CLINICIAN");
const links = [["", "Worklist", clinical], ["record", "Record", clinical], ["studies", "Studies", clinical],
  ["rate", "Rate", me.studies.some((own) => rates(own.id))], ["admin", "Administration", may("ROLE_ADMIN")]];
fill(document.querySelector("nav"),
  links.map(([path, text, shown]) => shown && h("a", { href: `#/${path}` }, text)),
  button(`Sign out ${me.name}`, signOut));
addEventListener("hashchange", show);
show();
