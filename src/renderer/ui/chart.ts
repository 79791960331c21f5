import uPlot from 'uplot';
import 'uplot/dist/uPlot.min.css';
import { formatMeasure } from '../format.ts';

export interface Series {
  label: string;
  /** Any CSS colour, variables included. */
  color: string;
  /** Ascending. */
  x: number[];
  y: number[];
}

export interface ChartLook {
  series: Pick<Series, 'label' | 'color'>[];
  /** Where a dashed vertical line stands. */
  turn?: number;
  yRange?: [number, number];
}

export type Range = [from: number, to: number];

interface ChartHooks {
  onPoint(index?: number): void;
  /** Hears of a drag across the plot. */
  onZoom?(range: Range): void;
  xRange(): Range | undefined;
}

const WHOLE_STEPS = Array.from({ length: 8 }, (_, power) => [1, 2, 5].map((step) => step * 10 ** power)).flat();

const LEAST_DRAG_PIXELS = 4;

export function alignSeries(series: Series[]): uPlot.AlignedData {
  return uPlot.join(series.map(({ x, y }) => [x, y]));
}

/** A canvas knows no CSS variables, so the element resolves them under the current colour scheme. */
function resolveColor(element: HTMLElement, color: string): string {
  element.style.color = color;
  return getComputedStyle(element).color;
}

function drawTurn(plot: uPlot, turn: number, color: string): void {
  const { ctx, bbox } = plot;
  const x = plot.valToPos(turn, 'x', true);
  ctx.save();
  ctx.strokeStyle = color;
  ctx.lineWidth = devicePixelRatio;
  ctx.setLineDash([4 * devicePixelRatio, 4 * devicePixelRatio]);
  ctx.stroke(new Path2D(`M${x} ${bbox.top}v${bbox.height}`));
  ctx.restore();
}

/** uPlot draws each pixel column from its minimum to its maximum, so spikes survive on long curves. */
export function createChart(element: HTMLElement, look: ChartLook, { onPoint, onZoom, xRange }: ChartHooks): uPlot {
  const paint = (color: string) => (): string => resolveColor(element, color);
  const { fontSize, fontFamily } = getComputedStyle(element);
  const axis: uPlot.Axis = {
    font: `${fontSize} ${fontFamily}`,
    stroke: paint('var(--muted)'),
    grid: { stroke: paint('var(--sunken)'), width: 1 },
    ticks: { show: false },
  };
  const { turn, yRange } = look;
  const options: uPlot.Options = {
    width: element.clientWidth,
    height: element.clientHeight,
    padding: [8, 12, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: Boolean(onZoom), setScale: false } },
    scales: {
      x: { time: false, range: (_plot, _least, most) => xRange() ?? [0, Math.max(most ?? 0, turn ?? 0, 1)] },
      y: yRange ? { range: yRange } : {},
    },
    axes: [
      { ...axis, size: 24, space: 64, incrs: WHOLE_STEPS, grid: { show: false } },
      { ...axis, size: 56, space: 28, values: (_plot, ticks) => ticks.map(formatMeasure) },
    ],
    series: [
      {},
      ...look.series.map(({ label, color }) => ({
        label,
        stroke: paint(color),
        width: 1.5,
        spanGaps: true,
        points: { size: 5, space: 16, fill: paint(color) },
      })),
    ],
    hooks: {
      drawAxes: turn === undefined ? [] : [(plot) => drawTurn(plot, turn, resolveColor(element, 'var(--muted)'))],
      setSelect: [
        (plot) => {
          const { left, width } = plot.select;
          if (width > LEAST_DRAG_PIXELS) onZoom?.([plot.posToVal(left, 'x'), plot.posToVal(left + width, 'x')]);
          plot.setSelect({ left: 0, top: 0, width: 0, height: 0 }, false);
        },
      ],
      setCursor: [(plot) => onPoint(plot.cursor.idx ?? undefined)],
    },
  };
  return new uPlot(options, [[], ...look.series.map(() => [])], element);
}
