import { s } from "./dom.js";

const [WIDTH, HEIGHT, LEFT, TOP, BOTTOM] = [360, 150, 42, 14, 20];

// Axes in millimetres. `marks` are the labelled places along x.
export function chart(title, [first, last], values, marks) {
  const [low, high] = [Math.floor(Math.min(0, ...values)), Math.ceil(Math.max(2, ...values))];
  const x = (at) => LEFT + ((at - first) / (last - first || 1)) * (WIDTH - LEFT - 8);
  const y = (value) => TOP + ((high - value) / (high - low)) * (HEIGHT - TOP - BOTTOM);
  const node = s("svg", { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": title },
    [...new Set([0, Math.round(high / 2), high])].map((value) => [
      s("line", { x1: LEFT, x2: WIDTH, y1: y(value), y2: y(value) }),
      s("text", { x: LEFT - 5, y: y(value) + 4, "text-anchor": "end" }, value || "0 mm")]),
    marks.map(([at, text]) => s("text", { x: x(at), y: HEIGHT - 4, "text-anchor": "middle" }, text)));
  const line = (side, points) => s("polyline", { class: side, points: points.filter(([, value]) => value != null).map(([at, value]) => `${x(at)},${y(value)}`).join(" ") });
  const upright = (kind, at) => s("line", { class: kind, x1: x(at), x2: x(at), y1: TOP, y2: HEIGHT - BOTTOM });
  return { node, x, y, line, upright };
}
