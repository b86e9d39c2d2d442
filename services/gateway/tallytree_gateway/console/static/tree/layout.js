/** @import { Turn } from "../conversation/turns.js" */

/** @typedef {{turn: Turn, depth: number, lane: number}} Place */

/**
 * Give each turn a depth and a lane, in reading order. A first child stays in its parent's lane and
 * each later one opens another, so no lines cross. It does not recurse: a branch may be very long.
 * @param {Turn[]} roots
 */
export function layOut(roots) {
  /** @type {Map<Turn, Place>} */
  const places = new Map();
  const waiting = roots.map((turn) => ({ turn, depth: 0 })).reverse();
  let lane = 0;
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const { turn, depth } = next;
    places.set(turn, { turn, depth, lane });
    if (!turn.children.length) lane += 1;
    for (const child of turn.children.toReversed()) waiting.push({ turn: child, depth: depth + 1 });
  }
  return places;
}

/**
 * The turn in the next lane to one side, as near in depth as there is.
 * @param {Map<Turn, Place>} places
 * @param {Place} from
 * @param {number} side 1 or -1.
 */
export function across(places, { depth, lane }, side) {
  const there = [...places.values()].filter((place) => place.lane === lane + side);
  return there.sort((a, b) => Math.abs(a.depth - depth) - Math.abs(b.depth - depth))[0]?.turn;
}
