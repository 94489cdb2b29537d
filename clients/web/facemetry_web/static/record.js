// The guided examination, as the server defines it for the capture node too.
import { call, whileUnsaved } from "./api.js";
import { address, button, bytes, field, fill, form, h, row, save, section, select, sleep, soft, warning } from "./dom.js";
import { confirmed, placeFields, upload } from "./upload.js";

// These would take the tones out of the sound.
const RAW = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

async function examine(page, signal, given, audio) {
  const guide = await call("POST", "guide", { participant_code: given.participant_code, language: given.language });
  const stream = await navigator.mediaDevices.getUserMedia({ audio: RAW, video: { width: 1920, height: 1080, frameRate: 30, facingMode: given.camera } })
    .catch(() => Promise.reject(new Error("The camera or the microphone cannot be used. Allow both, and close other programs that use them.")));
  const sounds = Object.fromEntries(await Promise.all(Object.entries(guide.sounds).map(async ([name, own]) => [name, await audio.decodeAudioData(bytes(own).buffer)])));
  const [preview, picture] = [h("video", { autoplay: true, playsinline: true, "aria-label": "The camera’s picture" }), h("img", { alt: "An example" })];
  Object.assign(preview, { muted: true, srcObject: stream });
  const [instruction, phase, bar] = [h("p", { class: "instruction", lang: given.language }), h("p", { class: "phase", lang: given.language, "aria-live": "polite" }), row()];
  fill(page, h("h1", {}, `${given.participant_code} · ${given.visit_name}`), h("section", {}, instruction, phase, h("div", { class: "pair" }, h("figure", { class: "face" }, picture), h("figure", {}, preview)), bar));

  const recorder = new MediaRecorder(stream, { videoBitsPerSecond: 10e6 });
  const [parts, log] = [[], []];
  const stopped = new Promise((resolve) => (recorder.onstop = resolve));
  // An unplugged camera, or leaving the page, ends it. What was recorded is still sent.
  let over = false;
  const ended = new Promise((resolve) => {
    stream.getVideoTracks()[0].onended = resolve;
    signal.addEventListener("abort", resolve);
  }).then(() => (over = true));
  let start;
  recorder.ondataavailable = ({ data }) => parts.push(data);
  recorder.onstart = () => (start = performance.now());

  const play = (name) => {
    const node = new AudioBufferSourceNode(audio, { buffer: sounds[name] });
    node.connect(audio.destination);
    node.start();
  };
  const choose = (step, ...names) => {
    [instruction.textContent, phase.textContent, picture.src] = [guide.texts[step], "", address(guide.pictures[step] ?? guide.pictures.welcome)];
    const pressed = new Promise((resolve) => fill(bar, names.filter(Boolean).map((name, n) => button(name, () => resolve(name), { class: !n && "primary" }))).firstChild.focus());
    return Promise.race([pressed, ended]).finally(() => fill(bar));
  };
  async function repetitions(step, count, relevance) {
    [instruction.textContent, phase.textContent] = [guide.texts[step], guide.texts.wait];
    await sleep(1);
    for (let n = 0; n < count && !over; n++) {
      log.push([step, ((performance.now() - start) / 1000).toFixed(3), relevance]);
      for (const [sound, text, seconds] of [[step, "hold", guide.hold_s], ["relax", "relax", guide.period_s - guide.hold_s]]) {
        play(sound);
        phase.textContent = guide.texts[text];
        await sleep(seconds);
      }
    }
    play("done");
  }

  await choose("welcome", "Start");
  if (!over) recorder.start(1000);
  const steps = [...guide.steps, "end"];
  while (steps.length && !over) {
    const [step, last] = [steps[0], log.findLast(([name, , counts]) => counts && name !== guide.steps[0])];
    const isTask = guide.steps.indexOf(step) > 0;
    const choice = await choose(step, step === "end" ? "Finish" : "Next", isTask && "Practise", step !== "end" && "Skip", log.length && "Repeat the last", last && "Discard the last");
    if (choice === "Next") await repetitions(step, isTask ? guide.repetitions : 1, 1);
    if (choice === "Practise") await repetitions(step, 1, 0);
    if (choice === "Repeat the last") await repetitions(log.at(-1)[0], 1, 1);
    if (choice === "Discard the last") last[2] = 0;
    if (["Next", "Skip", "Finish"].includes(choice)) steps.shift();
  }
  if (recorder.state !== "inactive") recorder.stop();
  if (start) await stopped;
  stream.getTracks().forEach((track) => track.stop());
  if (!log.some(([step]) => step !== guide.steps[0])) throw new Error("No task was recorded, so nothing was sent.");
  const cues = new Blob([["task,time_s,relevance", ...log].join("\n")]);
  return { [parts[0].type.includes("mp4") ? "color.mp4" : "color.webm"]: new Blob(parts), "cues.csv": cues };
}

export function record(page, signal) {
  const begin = (given) => whileUnsaved(async () => {
    const audio = new AudioContext(); // Safari allows sound only in answer to a press.
    if (!(await confirmed(given))) return;
    const files = await examine(page, signal, given, audio).catch((error) => (record(page, signal), Promise.reject(error)));
    const copies = row(Object.entries(files).map(([name, blob]) => button(`Save ${name}`, () => save(blob, name))));
    fill(page, h("h1", {}, "Sending"), warning("Keep this page open until the recording has arrived. If it cannot be sent, save both files and upload them later."), copies);
    const today = new Date().toLocaleDateString("sv"); // Swedish dates are ISO's.
    const { id } = await upload(files, { ...given, visit_date: today }, {});
    if (!signal.aborted) location.hash = `#/examination/${id}`;
  });
  fill(page, h("h1", {}, "Record"), section("A guided examination",
    soft("Set the camera at eye height, about 70 cm away, with even light on the face. Turn the sound up: the tones must reach the microphone."),
    form("Open the camera", begin, placeFields(),
      field("Language", select({ name: "language" }, [["en", "English"], ["nl", "Nederlands"]])),
      field("Camera", select({ name: "camera" }, [["user", "Front"], ["environment", "Back"]])))));
}
