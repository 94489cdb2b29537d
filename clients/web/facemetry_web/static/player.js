// One repetition's video, with its landmarks, in step with its curves.
import { chart } from "./chart.js";
import { address, button, fill, h, row, s, soft } from "./dom.js";
import { SIDES, measureOf, sideName, sideTags } from "./words.js";

export function player(clip, repetition, choose) {
  if (!clip.mp4) return soft("No face is in view here.");
  const times = clip.times_s;
  const video = h("video", { src: address(clip.mp4, "video/mp4"), playsinline: true, loop: true, "aria-label": "The repetition" });
  video.muted = true;
  const dots = s("svg", { viewBox: "0 0 1 1", "aria-hidden": "true" });
  const seek = (frame) => (video.currentTime = times[frame] - times[0] + 0.002);
  const slider = h("input", { type: "range", min: 0, max: times.length - 1, value: 0, "aria-label": "Frame", oninput: () => (video.pause(), seek(slider.valueAsNumber)) });
  const { curves, rest_s, peak_s, task } = repetition;
  const marks = [[rest_s, "rest"], [peak_s, "peak"]].filter(([at]) => at >= times[0] && at <= times.at(-1));
  const plot = chart(`The ${measureOf(task)} over time`, [times[0], times.at(-1)], SIDES.flatMap((side) => curves?.values_mm[side] ?? []), marks);
  const now = s("g");
  plot.node.append(...marks.map(([at]) => plot.upright("mark", at)), now,
    ...(curves ? SIDES : []).map((side) => plot.line(side, curves.time_s.map((at, n) => [at, curves.values_mm[side][n]]))));

  function shown(_, { mediaTime }) {
    const frame = Math.max(0, times.findLastIndex((at) => at - times[0] <= mediaTime + 0.005));
    if (!video.paused) slider.value = frame;
    const points = clip.points.slice(136 * frame, 136 * (frame + 1));
    fill(dots, Array.from({ length: 68 }, (_, n) => s("circle", { cx: points[2 * n], cy: points[2 * n + 1], r: 0.004 })));
    fill(now, plot.upright("now", times[frame]));
    video.requestVideoFrameCallback(shown);
  }
  video.requestVideoFrameCallback(shown);
  seek((slider.value = Math.max(0, times.findIndex((at) => at >= peak_s))));

  const chosen = () => times[slider.valueAsNumber];
  const overlay = h("input", { type: "checkbox", checked: true, onchange: () => dots.toggleAttribute("hidden") });
  return [
    h("figure", { class: "face" }, video, dots, sideTags()),
    h("div", { class: "row middle" }, button("Play or pause", () => (video.paused ? video.play() : video.pause())), slider, h("label", {}, overlay, "Landmarks")),
    plot.node,
    soft(sideName("right"), " solid; ", sideName("left"), " dashed."),
    row(button("Use this frame as rest", () => choose({ rest_s: chosen(), peak_s: peak_s ?? times[times.length >> 1] })),
      button("Use this frame as peak", () => choose({ rest_s: rest_s ?? times[0], peak_s: chosen() }))),
  ];
}
