// Where each switch is drawn: level above level, wrapping into rows where a level has many.

export const WIDTH = 1200;

const MARGIN = 20;
const NAMED = { most: 12, height: 28, rowGap: 30, hostPitch: 13 };
const SMALL = { most: 48, height: 14, rowGap: 8, hostPitch: 5 };
/** Switches have room for their names while no level has more than so many. */
const MAX_NAMED = 24;
const LEVEL_GAP = 90;
const MAX_BOX_WIDTH = 150;

/** A box is { x, y, width, height, hostPitch, hostsPerRow }, with x and y at its middle. */
export function layOut(switches) {
  const levels = [...Map.groupBy(switches.keys(), index => switches[index].level).values()].reverse();
  // A fabric without levels, such as a torus, is drawn as a square.
  const side = levels.length === 1 && Math.ceil(Math.sqrt(switches.length));
  const named = side ? side <= NAMED.most : levels.every(level => level.length <= MAX_NAMED);
  const { most, height, rowGap, hostPitch } = {
    ...(named ? NAMED : SMALL),
    ...(side && { most: side, rowGap: LEVEL_GAP / 2 }),
  };
  const boxes = [];
  // Cables within a row arch above it.
  let top = MARGIN + (side > 1 ? LEVEL_GAP / 2 : 0);
  for (const level of levels) {
    const perRow = Math.ceil(level.length / Math.ceil(level.length / most));
    const pitch = (WIDTH - 2 * MARGIN) / perRow;
    const width = Math.min(MAX_BOX_WIDTH, pitch * 0.86);
    const hostsPerRow = Math.max(1, Math.floor(width / hostPitch));
    for (let first = 0; first < level.length; first += perRow) {
      const row = level.slice(first, first + perRow);
      row.forEach((index, column) => {
        boxes[index] = {
          x: MARGIN + pitch * (column + 0.5),
          y: top + height / 2,
          width,
          height,
          hostPitch,
          hostsPerRow,
        };
      });
      const hostRows = Math.max(...row.map(index => Math.ceil(switches[index].hosts.length / hostsPerRow)));
      top += height + hostRows * hostPitch + rowGap;
    }
    top += LEVEL_GAP;
  }
  return { boxes, named, height: top - LEVEL_GAP - rowGap + MARGIN + hostPitch };
}
