import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { isRefusal, segmentTextcraft } from '../../src/benchmarks/textcraft/subgoals.ts';
import { play, stepsOf, textcraft } from './support.ts';

const folder = process.env.MULTI2_TEST_DATA;
const read = (file) => readFileSync(join(folder, 'textcraft', file), 'utf8');

function readAgentTraj() {
  return JSON.parse(read('agenttraj.json')).map(({ item_id: id, conversations }) => {
    const [task, ...turns] = conversations.slice(2).map(({ value }) => value.replace(/^Instruction:\n/, ''));
    const steps = turns.flatMap((turn, index) => {
      if (index % 2 === 1) return [];
      const observation = turns[index + 1] ?? '';
      return { command: turn.split('Action:').at(-1).trim(), observation, score: 0, valid: !isRefusal(observation) };
    });
    return { id, task, observation: '', steps };
  });
}

describe.skipIf(!folder)('public recordings (skipped unless MULTI2_TEST_DATA names their folder)', () => {
  let recordings;
  beforeAll(() => {
    recordings = readAgentTraj();
  });

  it('replays the 370 clean AgentTraj episodes observation for observation', async () => {
    const benchmark = textcraft({ cycles: 'agenttraj' });
    const differing = [];
    for (const { id, task, steps } of recordings) {
      const environment = await benchmark.open({ id, source: task });
      expect(environment.task).toBe(task);
      const commands = steps.map(({ command }) => command);
      const replayed = await play(environment, commands);
      const last = replayed.pop();
      const same = replayed.every(({ observation }, index) => observation.trimEnd() === steps[index].observation);
      if (!same || last.score !== 1) differing.push(id);
    }
    expect(recordings).toHaveLength(374);
    // The recording client rewrote commands in three, and 210 met a corrupted recipe table.
    expect(differing.sort()).toEqual(['textcraft_205', 'textcraft_210', 'textcraft_257', 'textcraft_306']);
  });

  it("wins the paper's 200 test tasks from their text, within 50 steps", async () => {
    const benchmark = textcraft();
    const rows = read('paper-test-tasks.jsonl').trim().split('\n');
    expect(rows).toHaveLength(200);
    for (const { id, task: source } of rows.map((row) => JSON.parse(row))) {
      const episode = await benchmark.demonstrate({ id, source }, { seed: 0, mistakeRate: 0 });
      const commands = stepsOf(episode).map(({ command }) => command);
      expect((await play(await benchmark.open({ id, source }), commands)).at(-1).score, id).toBe(1);
      expect(commands.length, id).toBeLessThanOrEqual(50);
    }
  });

  it("cuts AgentTraj into the authors' rows under the paper's rule", () => {
    const high = JSON.parse(read('multi-square/high_data/expert.json'));
    const low = JSON.parse(read('multi-square/low_data/expert.json'));
    const episodes = recordings.map((recording) => segmentTextcraft(recording, 'paper'));
    expect([episodes.length, episodes.flat().length]).toEqual([374, 748]);
    const agreeing = (ours, theirs) =>
      episodes.filter((segments, row) =>
        segments.every((segment, place) => ours(segment) === theirs(2 * row + place, row, place)),
      ).length;
    const actions = ({ steps }) => steps.map((step) => `${step.command}; ${step.finished ? 'True' : 'False'}`).join();
    const figures = {
      actions: agreeing(actions, (row) => low.action[row].join()),
      subgoals: agreeing(
        ({ subgoal }) => subgoal,
        (_, row, place) => high.subtask[row][place],
      ),
      hints: agreeing(
        ({ hint }) => hint ?? '',
        (row) => low.subtask[row].split('\n').slice(2).join('\n'),
      ),
    };
    expect(figures).toEqual({ actions: 370, subgoals: 374, hints: 374 });
  });

  it('cuts AgentTraj under the recursive rule into sub-goals that the game confirms', async () => {
    const benchmark = textcraft({ cycles: 'agenttraj' });
    let confirmed = 0;
    for (const recording of recordings) {
      const environment = await benchmark.open({ id: recording.id, source: recording.task });
      const verdicts = [];
      for (const { subgoal, steps } of segmentTextcraft(recording, 'recursive')) {
        const isMet = environment.judge(subgoal);
        for (const { command } of steps) await environment.step(command);
        verdicts.push(isMet());
      }
      if (verdicts.length > 0 && verdicts.every(Boolean)) confirmed++;
    }
    expect(confirmed).toBeGreaterThanOrEqual(370);
  });
});
