import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { importDataset, type ImportOptions } from '../../src/datasets/import.ts';
import { readEpisodes } from '../../src/datasets/store.ts';
import { scratchFolder } from '../support/scratch.ts';
import { BRICK_SLAB, BRICKS, SLAB } from '../textcraft/support.ts';

const TURNS = [
  ['get brick', 'Could not execute get brick'],
  ['get 12 brick', 'Got 12 brick'],
  ['inventory', 'Inventory: [brick] (12) '],
  ...Array(3).fill([BRICKS, 'Crafted 1 minecraft:bricks']),
  [SLAB, 'Crafted 6 minecraft:brick_slab'],
];

export const agentgymRow = (id: number) => ({
  item_id: `textcraft_${id}`,
  conversations: [
    { from: 'human', loss: null, value: 'Craft what you are asked to.' },
    { from: 'gpt', loss: false, value: 'OK.' },
    { from: 'human', loss: null, value: `Instruction:\n${BRICK_SLAB}` },
    ...TURNS.flatMap(([command, reply]) => [
      { from: 'gpt', loss: true, value: `Thought:\nNext.\n\nAction:\n${command}` },
      { from: 'human', loss: null, value: `Instruction:\n${reply}` },
    ]),
  ],
});

export const chatRow = (id: number) => ({
  id: `textcraft_${id}`,
  messages: [
    { role: 'system', content: 'Craft what you are asked to.' },
    { role: 'user', content: BRICK_SLAB },
    ...TURNS.flatMap(([command, reply]) => [
      { role: 'assistant', content: `Action: ${command}` },
      { role: 'user', content: `Observation: ${reply}` },
    ]),
  ],
});

export const jsonl = (rows: unknown[]) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');

export function saved(name: string, content: string | Uint8Array) {
  const path = join(scratchFolder(), name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

export async function imported(source: string, options: Partial<ImportOptions> = {}) {
  const datasetsFolder = options.datasetsFolder ?? scratchFolder();
  const testTasks = async () => ({ mine: [{ id: 'brick_slab:0' }, { id: 'stick:0' }] });
  const dataset = await importDataset({ source, datasetsFolder, name: 'data', testTasks, ...options });
  const episodes = [];
  for await (const episode of readEpisodes(datasetsFolder, dataset)) episodes.push(episode);
  return { dataset, episodes, datasetsFolder };
}
