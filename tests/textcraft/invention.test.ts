import { expect, it } from 'vitest';
import published from '../../resources/textcraft/goals.json' with { type: 'json' };
import { abridge } from '../../src/benchmarks/textcraft/abridge.ts';
import { RecipeBook } from '../../src/benchmarks/textcraft/recipes.ts';
import { goalOf, parseTask } from '../../src/benchmarks/textcraft/tasks.ts';
import { CLEAN, demonstrations, stepsOf, textcraft } from './support.ts';

const benchmark = textcraft({ goals: 'published', planning: 'reactive' });
const real = await demonstrations(benchmark, 200, CLEAN);
const varied = await demonstrations(benchmark, 200, { ...CLEAN, variedShare: 1 });

it('a made-up task keeps its training goal, and is won with no refusal', () => {
  expect(varied.map(({ task }) => goalOf(task))).toEqual(real.map(({ task }) => goalOf(task)));
  for (const episode of varied) {
    expect([episode.score, stepsOf(episode).filter(({ valid }) => !valid)]).toEqual([1, []]);
    expect(stepsOf(episode).length).toBeLessThanOrEqual(50);
  }
});

it('its plan crafts what is listed, and gets only what is not', () => {
  for (const { task, segments } of varied) {
    const listed = abridge(task).match(/(?<=^- ).*/gm);
    for (const { subgoal } of segments) {
      const [, item, isGet] = /^\w+\. \d+ (.+?): (get$)?/.exec(subgoal);
      expect(listed.some((line) => line.startsWith(`${item}:`))).toBe(!isGet);
    }
  }
});

it('most have recipes that the game lacks, and longer plans than the real ones', () => {
  const lines = new Set(new RecipeBook('adapt').recipes.map(({ line }) => line));
  const madeUp = varied.filter(({ task }) => parseTask(task).lines.some((line) => !lines.has(line)));
  expect(madeUp.length).toBeGreaterThan(180);
  const subgoals = (episodes) => episodes.flatMap(({ segments }) => segments).length;
  expect(subgoals(varied)).toBeGreaterThan(1.15 * subgoals(real));
});

it("none crafts a real item that AgentTraj's goals do not lead to", () => {
  const book = new RecipeBook('adapt');
  const reached = new Set(book.beneath(published.agenttraj).map(({ line }) => line));
  const unreached = book.recipes.filter(({ line }) => !reached.has(line)).map(({ line }) => line);
  const withoutCount = (line: string) => line.replace(/^craft \d+ /, '');
  const crafted = new Set(varied.flatMap(stepsOf).map(({ command }) => withoutCount(command)));
  expect(unreached.length).toBeGreaterThan(100);
  expect(unreached.filter((line) => crafted.has(withoutCount(line)))).toEqual([]);
});
