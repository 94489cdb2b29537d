// The cues over the spectrogram. Each is a button: press it to see its repetition, drag it to move it.
import { address, h, soft } from "./dom.js";
import { label } from "./words.js";

const LEAST_PX_PER_S = 26;

export function cues(sound, items, open, move) {
  const strip = h("div", { class: "sound" }, sound.jpeg && h("img", { src: address(sound.jpeg), alt: "Spectrogram of the recording", draggable: "false" }));
  strip.style.minWidth = `${LEAST_PX_PER_S * sound.duration_s}px`;
  for (const item of items) {
    let [time, typing] = [item.time_s];
    const marker = h("button", { type: "button", class: item.discarded && "gone", "aria-pressed": String(item.open), "data-key": `cue ${item.key}` }, `${label(item.task)} ${item.number}`);
    const put = (seconds) => (marker.style.left = `${(100 * (time = Math.min(Math.max(seconds, 0), sound.duration_s))) / sound.duration_s}%`);
    put(time);
    marker.onclick = (event) => event.detail || open(item.key);
    marker.onpointerdown = (down) => {
      marker.setPointerCapture(down.pointerId);
      marker.onpointermove = (event) => put(item.time_s + ((event.clientX - down.clientX) / strip.clientWidth) * sound.duration_s);
      marker.onpointerup = (event) => {
        marker.onpointermove = marker.onpointerup = null;
        if (Math.abs(event.clientX - down.clientX) > 4) move(item.key, time);
        else open(item.key);
      };
    };
    marker.onkeydown = (event) => {
      const step = { ArrowLeft: -0.1, ArrowRight: 0.1 }[event.key];
      if (!step) return;
      event.preventDefault();
      put(time + step);
      clearTimeout(typing);
      typing = setTimeout(() => move(item.key, time), 600);
    };
    strip.append(marker);
  }
  return [h("div", { class: "scroll" }, strip), soft("Drag a cue, or use the arrow keys, to move it. Its repetition is then measured again.")];
}
