import { sampleData, type Figure, type Layout } from '../artefacts.ts';
import { caveatsOf, INTERVAL_NOTE } from '../caveats.ts';
import { benchmarkTitle, modelName } from '../format.ts';
import { groupBy, methodsIn, type Slice, type Study } from '../study.ts';
import { sliceTitle } from '../tables/cells.ts';
import { ABLATION_SPREAD, BEFORE_AND_AFTER, FAILURE_SHARES, HORIZON, WASTE_BY_HORIZON } from './bars.ts';
import { CASE_STUDY } from './case-study.ts';
import { BUBBLES, LEARNING_CURVE, PROGRESS } from './curves.ts';
import { colourByVariant, groupedBars, sizesOf, specOf, WIDTHS, type Drawing } from './style.ts';

/** A figure that is drawn only when asked for. It comes to nothing if the study has no data for it. */
export interface PlannedFigure {
  id: string;
  build(): Figure | undefined;
}

/** Each backbone's score on one split. */
function drawBackbones(slices: Slice[], width: number): Drawing {
  const samples = slices.flatMap(methodsIn);
  const groups = groupBy(samples, ({ group }) => [group.variant]).map(([{ group }]) => group);
  const names = slices.map(({ model }) => modelName(model).replace(/-instruct$/i, ''));
  const backbones = new Set(names).size === names.length ? names : slices.map(({ model }) => model);
  return {
    data: slices.flatMap((slice, index) =>
      methodsIn(slice).map((sample) => ({ ...sampleData(slice, sample), backbone: backbones[index] })),
    ),
    notes: [INTERVAL_NOTE, `${sizesOf(samples)}.`],
    height: 110,
    wide: backbones.length * Math.max(...backbones.map(({ length }) => length)) > 45,
    layer: groupedBars(
      { field: 'backbone', domain: backbones },
      { field: 'variant', domain: groups.map(({ variant }) => variant) },
      colourByVariant(groups, width),
    ),
  };
}

export function figuresOf({ slices }: Study, layout: Layout): PlannedFigure[] {
  const taken = new Set<string>();
  const plan = (
    kind: string,
    title: string,
    covered: Slice[],
    parts: string[],
    draw: (width: number) => Drawing,
  ): PlannedFigure => {
    const stem = [kind, ...parts]
      .join('-')
      .toLowerCase()
      .replace(/[^a-z0-9]+/g, '-')
      .slice(0, 100)
      .replace(/-$/, '');
    let id = stem;
    for (let number = 2; taken.has(id); number++) id = `${stem}-${number}`;
    taken.add(id);
    return {
      id,
      build() {
        const drawing = draw(WIDTHS[layout.width]);
        if (drawing.data.length === 0) return undefined;
        const wide = drawing.wide === true || layout.width === 'double';
        const notes = [...drawing.notes, ...caveatsOf(covered).notes];
        return {
          id,
          title,
          notes,
          data: drawing.data,
          wide,
          spec: specOf(drawing, WIDTHS[wide ? 'double' : 'single']),
        };
      },
    };
  };

  const severalModels = slices.some(({ model }) => model !== slices[0].model);
  const modelPart = ({ model }: Slice): string[] => (severalModels ? [modelName(model)] : []);
  const bySplit = slices.flatMap((slice) =>
    [
      BUBBLES,
      HORIZON,
      ...WASTE_BY_HORIZON,
      BEFORE_AND_AFTER,
      ABLATION_SPREAD,
      FAILURE_SHARES,
      PROGRESS,
      CASE_STUDY,
    ].map(({ id, title, draw }) =>
      plan(
        id,
        `${title}: ${sliceTitle(slice)}`,
        [slice],
        [...modelPart(slice), slice.benchmark, slice.split],
        (width) => draw(slice, width),
      ),
    ),
  );
  const curves = groupBy(slices, ({ model, benchmark }) => [model, benchmark]).map(([slice]) => {
    const title = `${LEARNING_CURVE.title}: ${modelName(slice.model)}, ${benchmarkTitle(slice.benchmark)}`;
    return plan(LEARNING_CURVE.id, title, [], [...modelPart(slice), slice.benchmark], (width) =>
      LEARNING_CURVE.draw(slice, width),
    );
  });
  const backbones = groupBy(slices, ({ column }) => [column])
    .filter(({ length }) => length > 1)
    .map((alike) =>
      plan(
        'backbones',
        `Performance by backbone: ${alike[0].column}`,
        alike,
        [alike[0].benchmark, alike[0].split],
        (width) => drawBackbones(alike, width),
      ),
    );
  return [...curves, ...bySplit, ...backbones];
}
