import type { Step } from '../../contract/episode.ts';
import { finalStage } from '../../contract/stages.ts';
import { methodsIn, type Sample } from '../study.ts';
import { colourBy, FONT_SIZE, WIDTHS, type FigureKind } from './style.ts';

const MOST_COLUMNS = 6;
const MOST_CARDS = 10;
const CARD_HEIGHT = 29;
const KINDS = ['Valid', 'Invalid', 'Looping'];

const kindOf = ({ valid, looping }: Step): string => KINDS[looping ? 2 : valid ? 0 : 1];

/** Wraps to three lines of about `room` characters. A model may write anything, so the rest of Unicode becomes "?". */
function cardText(command: string, room: number): string {
  const plain = command.replace(/\s+/g, ' ').replace(/[^ -~]/gu, '?');
  const lines = plain.match(new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S{${room}}`, 'g')) ?? [];
  return [...lines.slice(0, 2), lines.slice(2).join(' ')].filter(Boolean).join('\n');
}

/** The task on which the first seeds' scores lie furthest apart. */
export function tellingTask(samples: Sample[]): string | undefined {
  const scores = samples.map((sample) => new Map(sample.scores[0].map(({ taskId, score }) => [taskId, score])));
  const spread = (task: string): number => {
    const own = scores.map((byTask) => byTask.get(task) ?? 0);
    return Math.max(...own) - Math.min(...own);
  };
  const shared = samples[0].tasks.filter((task) => scores.every((byTask) => byTask.has(task)));
  return shared.sort((a, b) => spread(b) - spread(a)).at(0);
}

export const CASE_STUDY: FigureKind = {
  id: 'case-study',
  title: 'Case study',
  draw(slice) {
    const samples = methodsIn(slice).slice(-MOST_COLUMNS);
    const task = tellingTask(samples);
    const columnWidth = (WIDTHS.double - 30) / samples.length;
    const episodes = samples.flatMap(({ group }) => {
      const wanted = { taskId: task ?? '', split: slice.split, stage: finalStage(group.experiment) };
      const rollout = group.runs[0].rollout(wanted);
      if (!rollout) return [];
      const steps = rollout.segments.flatMap((segment) => segment.steps);
      return {
        heading: `${group.variant}\nScore ${Math.round(100 * rollout.score)}, ${steps.length} steps`,
        variant: group.variant,
        steps,
      };
    });
    const data = episodes.flatMap(({ heading, variant, steps }) =>
      steps.slice(0, MOST_CARDS).map((step, index) => ({
        ...{ task, variant, heading, step: index + 1, command: step.command, kind: kindOf(step) },
        card: cardText(step.command, Math.floor(columnWidth / (0.48 * FONT_SIZE))),
      })),
    );
    const plain = { ticks: false, domain: false };
    const headings = {
      ...plain,
      orient: 'top',
      labelExpr: "split(datum.label, '\\n')",
      labelPadding: 14,
      labelLimit: columnWidth - 2,
    };
    const place = {
      x: {
        field: 'heading',
        type: 'nominal',
        title: null,
        scale: { domain: episodes.map(({ heading }) => heading), paddingInner: 0.04 },
        axis: headings,
      },
      y: { field: 'step', type: 'ordinal', title: 'Step', scale: { paddingInner: 0.1 }, axis: plain },
    };
    const text = {
      type: 'text',
      lineBreak: '\n',
      fontSize: FONT_SIZE - 1,
      limit: columnWidth - 8,
      dy: { expr: "4 - 4 * length(split(datum.card, '\\n'))" },
    };
    return {
      data,
      notes: [
        `The first ${MOST_CARDS} steps on ${task}, the task on which the methods differ most, with each one's first seed.`,
      ],
      height: CARD_HEIGHT * Math.min(MOST_CARDS, Math.max(1, ...episodes.map(({ steps }) => steps.length))),
      wide: true,
      layer: [
        {
          mark: { type: 'rect', cornerRadius: 2 },
          encoding: { ...place, color: colourBy('kind', KINDS, ['#e4e4e4', '#a9d3f0', '#f7e37c'], WIDTHS.double) },
        },
        { mark: text, encoding: { ...place, text: { field: 'card' } } },
      ],
    };
  },
};
