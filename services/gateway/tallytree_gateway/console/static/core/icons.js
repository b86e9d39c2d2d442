import { svg } from "./dom.js";

const RING = "M3 12a9 9 0 1 0 18 0a9 9 0 1 0-18 0";
const FRAME = "M5 4h14a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2z";
const SHEET = "M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zM14 3v5h5";
/** @type {(x: number, y: number, r: number) => string} */
const dot = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;

const PATHS = {
  alert: `${RING}M12 7.5v5.5M12 16.5v.01`,
  attach: "M19 10v5a6.5 6.5 0 0 1-13 0V7.5a4.3 4.3 0 0 1 8.6 0V15a2.1 2.1 0 0 1-4.2 0V8",
  branch: `${dot(6, 5, 2)}${dot(6, 19, 2)}${dot(18, 7, 2)}M6 7v10M18 9c0 5-12 2-12 7`,
  calendar: `${FRAME}M3 10h18M8 2v4M16 2v4`,
  chain: "M3 4h7v6H3zM14 14h7v6h-7zM6.5 10v4a3 3 0 0 0 3 3H14",
  chart: "M4 4v16h16M9 16v-4M13.5 16V7M18 16v-6",
  chat: "M6 4h12a3 3 0 0 1 3 3v7a3 3 0 0 1-3 3h-7l-5 4v-4a3 3 0 0 1-3-3V7a3 3 0 0 1 3-3z",
  check: "M5 12.5l4.5 4.5L19 7.5",
  clock: `${RING}M12 7v5l3 2`,
  close: "M6 6l12 12M18 6L6 18",
  code: "M8 7l-5 5 5 5M16 7l5 5-5 5",
  columns: `${FRAME}M12 4v16`,
  database: "M4 6a8 3 0 1 0 16 0a8 3 0 1 0-16 0v12a8 3 0 0 0 16 0V6M4 12a8 3 0 0 0 16 0",
  down: "M6 9l6 6 6-6",
  download: "M12 4v11M7 10l5 5 5-5M4 20h16",
  edit: "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5",
  external: "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
  file: SHEET,
  filter: "M4 5h16l-6 8v6l-4-2v-4z",
  globe: `${RING}M3 12h18M12 3c-5 5-5 13 0 18c5-5 5-13 0-18`,
  image: `${FRAME}${dot(8.5, 9.5, 1.2)}M4 19l10-8 7 6`,
  info: `${RING}M12 11v5.5M12 7.5v.01`,
  key: `${dot(8, 16, 4)}M11 13l9-9M16 8l3 3`,
  left: "M15 6l-6 6 6 6",
  link: "M10 7H8a5 5 0 0 0 0 10h2M14 7h2a5 5 0 0 1 0 10h-2M8.5 12h7",
  memory: "M7 3h10a1 1 0 0 1 1 1v17l-6-4.5L6 21V4a1 1 0 0 1 1-1z",
  menu: "M4 6h16M4 12h16M4 18h16",
  moon: "M20 14.5A8.5 8.5 0 1 1 9.5 4a7 7 0 0 0 10.5 10.5z",
  more: `${dot(5, 12, 0.8)}${dot(12, 12, 0.8)}${dot(19, 12, 0.8)}`,
  page: "M4 4h7v9H4zM15 4h5v5h-5zM4 17h7v3H4zM15 13h5v7h-5z",
  play: "M7 4.5v15L19 12z",
  plus: "M12 5v14M5 12h14",
  question: `${RING}M9.5 9.5a2.5 2.5 0 1 1 3.7 2.2c-.8.5-1.2 1-1.2 1.8M12 16.8v.01`,
  refresh: "M20 12a8 8 0 1 1-2.5-5.8L20 8.5M20 3.5v5h-5",
  right: "M9 6l6 6-6 6",
  screen: "M3 5h18v11H3zM12 16v4M8 20h8",
  search: `${dot(11, 11, 6.5)}M16 16l4.5 4.5`,
  send: "M12 19V5M6 11l6-6 6 6",
  shield: "M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6zM9 12l2.2 2.2L15 10",
  signOut: "M10 4H5v16h5M10 12h11M17 8l4 4-4 4",
  spark: "M12 3c.8 5.5 3.5 8.2 9 9-5.5.8-8.2 3.5-9 9-.8-5.5-3.5-8.2-9-9 5.5-.8 8.2-3.5 9-9z",
  stop: "M6 6h12v12H6z",
  sun: `${dot(12, 12, 4)}M12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.4 1.4M17.6 17.6L19 19M5 19l1.4-1.4M17.6 6.4L19 5`,
  table: `${FRAME}M3 10h18M9 10v10`,
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  upload: "M12 16V5M7 10l5-5 5 5M4 20h16",
  user: `${dot(12, 8, 4)}M4.5 20.5c1.5-7 13.5-7 15 0`,
};

/** @typedef {keyof typeof PATHS} IconName */

/** A line icon in the colour of its text. Screen readers skip it. @param {IconName} name */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": true };
  return svg("svg", attributes, svg("path", { d: PATHS[name] }));
}
