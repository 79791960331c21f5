import { textcraftSettings } from '../../src/contract/benchmarks/textcraft.ts';
import { loadTextcraft } from '../../src/benchmarks/textcraft/index.ts';

export const textcraft = (settings = {}) => loadTextcraft(textcraftSettings.parse({ name: 'textcraft', ...settings }));

export const stepsOf = (episode) => episode.segments.flatMap((segment) => segment.steps);

/** Plays commands and returns them as recorded steps. */
export async function play(environment, commands) {
  const steps = [];
  for (const command of commands) {
    const { observation, score, valid } = await environment.step(command);
    steps.push({ command, observation, score, valid });
  }
  return steps;
}

export const BRICK_SLAB = [
  'Crafting commands:',
  'craft 1 flower pot using 3 brick',
  'craft 6 brick slab using 3 bricks',
  'craft 1 bricks using 4 brick',
  '',
  'Goal: craft brick slab.',
].join('\n');
export const BRICKS = 'craft 1 bricks using 4 brick';
export const SLAB = 'craft 6 brick slab using 3 bricks';
export const brickSlab = { id: 'slab', source: BRICK_SLAB };

export const CLEAN = { seed: 0, mistakeRate: 0 };

export const outline = (segments) =>
  segments.map(({ subgoal, steps }) => [subgoal, ...steps.map((step) => `${step.command}; ${step.finished}`)]);

export async function demonstrations(benchmark, count, options) {
  const tasks = (await benchmark.tasks('train')).slice(0, count);
  return Promise.all(tasks.map((task) => benchmark.demonstrate(task, options)));
}
