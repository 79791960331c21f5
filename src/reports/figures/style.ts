import type { Config, TopLevelSpec } from 'vega-lite';
import type { Datum, Figure } from '../artefacts.ts';
import { coloursOf } from '../format.ts';
import type { Group, Sample, Slice } from '../study.ts';

export const FONT = 'Inter';
export const FONT_SIZE = 7;
export const INK = '#222222';

/** In points: a column of 3.25 inches, and a page of 6.75. */
export const WIDTHS = { single: 234, double: 486 };

const CONFIG: Config = {
  aria: false,
  font: FONT,
  background: 'white',
  view: { stroke: null },
  axis: {
    labelFontSize: FONT_SIZE,
    titleFontSize: FONT_SIZE + 1,
    titleFontWeight: 'normal',
    labelColor: INK,
    titleColor: INK,
    domainColor: INK,
    tickColor: INK,
    domainWidth: 0.5,
    tickWidth: 0.5,
    tickSize: 2.5,
    gridWidth: 0.4,
    gridColor: '#e3e3e3',
    tickCount: 5,
    labelAngle: 0,
  },
  legend: {
    orient: 'bottom',
    title: null,
    labelFontSize: FONT_SIZE,
    labelColor: INK,
    symbolSize: 36,
    symbolOpacity: 1,
    offset: 6,
    rowPadding: 1,
    columnPadding: 8,
  },
  rule: { color: INK, strokeWidth: 0.6 },
  line: { strokeWidth: 1.2 },
  text: { fontSize: FONT_SIZE, color: INK },
};

/** What a kind of figure makes of a slice. The layers are Vega-Lite's, over `data`. */
export interface Drawing {
  data: Datum[];
  notes: string[];
  height: number;
  layer: object[];
  /** Needs the whole page, whatever was asked for. */
  wide?: boolean;
}

export interface FigureKind {
  id: string;
  title: string;
  draw(slice: Slice, width: number): Drawing;
}

export const sizesOf = (samples: Sample[]): string => `n = ${[...new Set(samples.map(({ n }) => n))].join(' or ')}`;

export const PERFORMANCE = { type: 'quantitative', title: 'Performance', scale: { domain: [0, 100] } };

/** A colour channel with its legend, in as many columns as the longest name allows. */
export function colourBy(field: string, domain: string[], range: string[], width: number): object {
  const room = width - 40;
  const entry = 20 + 0.56 * FONT_SIZE * Math.max(...domain.map(({ length }) => length));
  const legend = { columns: Math.max(1, Math.floor(room / entry)), labelLimit: room - 12 };
  return { field, type: 'nominal', scale: { domain, range }, legend };
}

/** A method has the same colour in every figure. */
export function colourByVariant(groups: readonly Group[], width: number): object {
  const colours = coloursOf(groups.map(({ experiment }) => experiment.method));
  return colourBy(
    'variant',
    groups.map(({ variant }) => variant),
    colours,
    width,
  );
}

/** Bars side by side, with their intervals. `offset` names the bars of a group, in order. */
export function groupedBars(
  groups: { field: string; domain: string[] },
  offset: { field: string; domain: string[] },
  color: object,
  { field, ...axis }: { field: string; [property: string]: unknown } = { field: 'performance', ...PERFORMANCE },
): object[] {
  const place = {
    x: {
      field: groups.field,
      type: 'nominal',
      title: null,
      scale: { domain: groups.domain, paddingInner: 0.25 },
      axis: { ticks: false, labelPadding: 4 },
    },
    xOffset: { field: offset.field, type: 'nominal', scale: { domain: offset.domain, paddingInner: 0.1 } },
  };
  return [
    { mark: 'bar', encoding: { ...place, y: { field, ...axis }, color } },
    {
      mark: 'rule',
      encoding: { ...place, y: { field: `${field}Low`, ...axis }, y2: { field: `${field}High` } },
    },
  ];
}

/** Names down the side, where long ones have room. */
export function namesDown(domain: string[], width: number): object {
  const axis = { ticks: false, domain: false, labelPadding: 4, labelLimit: width / 2 };
  return { field: 'variant', type: 'nominal', title: null, scale: { domain }, axis };
}

export function specOf({ data, height, layer }: Drawing, width: number): Figure['spec'] {
  const frame = { width, height, padding: 2, autosize: { type: 'fit-x', contains: 'padding' } };
  return { ...frame, data: { values: data }, layer, config: CONFIG } as TopLevelSpec;
}
