// <stacked-chart>: layers that add up, over time. Its `plot` is { times, layers: [{ name, values }], ceiling, format }.
import uPlot from '../webjars/uplot/1.6.30/dist/uPlot.esm.js';
import { clock, day } from './format.js';

const HEIGHT_PX = 300;
const DAY_SECONDS = 86_400;

/** The CSS colour of the layer at this place. */
export function layerColour(index) {
  return `var(--layer-${index})`;
}

customElements.define(
  'stacked-chart',
  class extends HTMLElement {
    #plot;
    #chart;
    #resizes = new ResizeObserver(() => this.#chart?.setSize(this.#size()));

    set plot(plot) {
      this.#plot = plot;
      this.#draw();
    }

    connectedCallback() {
      this.#resizes.observe(this);
      addEventListener('themechange', this.#draw);
      // Its parents are not in the document yet, so it has no colours or width.
      queueMicrotask(this.#draw);
    }

    disconnectedCallback() {
      this.#resizes.disconnect();
      removeEventListener('themechange', this.#draw);
      this.#chart?.destroy();
      this.#chart = null;
    }

    #draw = () => {
      if (!this.isConnected) return;
      const { times, layers, ceiling, format, steps } = this.#plot;
      // Each layer is drawn as the sum up to it, the highest first, so that the lower ones cover it.
      const sums = layers.map((_, top) =>
        times.map((_, at) => layers.slice(0, top + 1).reduce((sum, { values }) => sum + values[at], 0)),
      );
      const axis = {
        stroke: this.#colour('var(--muted)'),
        font: `12px ${getComputedStyle(this).fontFamily}`,
        grid: { stroke: this.#colour('var(--line)'), width: 1 },
        ticks: { show: false },
      };
      this.#chart?.destroy();
      this.#chart = new uPlot(
        {
          ...this.#size(),
          cursor: { y: false, points: { show: false }, drag: { x: false } },
          scales: { y: { range: (_, _least, most) => [0, Math.max(most, ceiling ?? 0, 1)] } },
          axes: [
            { ...axis, grid: { show: false }, space: 80, size: 32, values: timeLabels },
            { ...axis, size: 64, incrs: steps, values: (_, ticks) => ticks.map(format) },
          ],
          series: [
            {
              label: 'Time',
              value: (_, time) => (time == null ? 'latest' : `${day(time * 1000)} ${clock(time * 1000)}`),
            },
            ...layers
              .map(({ name, values }, index) => ({
                label: name,
                width: 0,
                fill: this.#colour(layerColour(index)),
                paths: uPlot.paths.stepped({ align: 1 }),
                points: { show: false },
                value: (_, _sum, _series, at) => format(values[at ?? values.length - 1]),
              }))
              .reverse(),
          ],
        },
        [times, ...sums.reverse()],
        this,
      );
    };

    #size() {
      return { width: this.clientWidth, height: HEIGHT_PX };
    }

    /** A canvas knows no style variables. */
    #colour(css) {
      this.style.outlineColor = css;
      return getComputedStyle(this).outlineColor;
    }
  },
);

function timeLabels(_, ticks, _axis, _space, step) {
  return ticks.map(time => (step >= DAY_SECONDS || clock(time * 1000) === '00:00' ? day : clock)(time * 1000));
}
