import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { exportDataset } from '../../src/datasets/export.ts';
import { readDataset } from '../../src/datasets/store.ts';
import { FIRST_COMMIT, hubEnvironment, localServer, sha256 } from '../support/hub.ts';
import { scratchFolder } from '../support/scratch.ts';
import { agentgymRow, chatRow, imported, jsonl, saved } from './support.ts';

const ROWS = [agentgymRow(0), agentgymRow(1)];
const clean = () => imported(saved('clean.jsonl', jsonl(ROWS)));

afterEach(() => void vi.unstubAllEnvs());

it('reports counts, failed commands, what it left out and the overlap with test tasks', async () => {
  const { dataset, episodes } = await clean();
  expect(dataset).toMatchObject({
    benchmark: 'textcraft',
    rule: 'paper',
    plannerRows: 2,
    executorRows: 4,
    steps: 12,
    failedCommands: 2,
    solved: 2,
    overlap: { by: 'goal', sets: [{ name: 'mine', testTasks: 2, sharedTasks: 1, episodes: 2 }] },
    notes: { 'commands that the paper rule leaves out': 2 },
  });
  expect(episodes[0].segments[1].subgoal).toBe('craft target: brick slab');
});

it('cuts by the recursive rule when asked to', async () => {
  const { episodes } = await imported(saved('rows.jsonl', jsonl(ROWS)), { rule: 'recursive' });
  expect(episodes[0].segments.map(({ subgoal }) => subgoal)).toEqual([
    'C. 12 brick: get',
    'B. 3 bricks using 4 brick; 3/1 x3',
    'A. 1 brick slab using 3 bricks; x1',
  ]);
});

const parquet = () =>
  new Uint8Array(
    parquetWriteBuffer({
      columnData: [
        { name: 'item_id', type: 'STRING', data: ROWS.map((row) => row.item_id) },
        { name: 'conversations', type: 'JSON', data: ROWS.map((row) => row.conversations) },
      ],
    }),
  );

it.each([
  ['array.json', () => JSON.stringify(ROWS, null, 2)],
  ['lines in a.json', () => jsonl(ROWS)],
  ['windows.JSONL', () => `\uFEFF${jsonl(ROWS).replaceAll('\n', '\r\n\r\n')}`],
  ['old mac.jsonl', () => jsonl(ROWS).replaceAll('\n', '\r')],
  ['joined 数据.jsonl', () => ROWS.map((row) => `\uFEFF${jsonl([row])}`).join('')],
  ['packed.jsonl.gz', () => gzipSync(jsonl(ROWS))],
  ['packed.json.gz', () => gzipSync(JSON.stringify(ROWS))],
  ['table.parquet', parquet],
  ['roles.jsonl', () => jsonl([chatRow(0), chatRow(1)])],
])('%s gives the same episodes as a clean file', async (name, content) => {
  expect((await imported(saved(name, content()))).episodes).toEqual((await clean()).episodes);
});

it("reads a ScienceWorld history, whose opening look is not the agent's", async () => {
  const history = [
    { action: 'look around', observation: 'This room is called the hallway.', score: '0' },
    { action: 'dance', observation: 'No known action matches that input.', score: '0' },
    { action: 'focus on dove', observation: 'You focus on the dove.', score: '0.5' },
  ];
  const run = { taskName: 'find-animal', variationIdx: '3', taskDescription: 'Find an animal.', history };
  const { episodes } = await imported(saved('runs.json', JSON.stringify({ 0: { history: run } })));
  expect(episodes).toMatchObject([
    { taskId: 'find-animal:3', score: 0.5, segments: [{ subgoal: 'focus on dove', steps: [{ valid: false }, {}] }] },
  ]);
});

it("exports the paper's layout, which imports as the same sub-goals and commands", async () => {
  const { dataset, episodes, datasetsFolder } = await clean();
  const out = join(scratchFolder(), 'out');
  const { files } = await exportDataset(datasetsFolder, dataset, out);
  expect(files.map((file) => JSON.parse(readFileSync(file, 'utf8')).subtask.length)).toEqual([2, 4]);
  const gist = ({ task, segments }) => [
    task,
    segments.map(({ subgoal, hint, steps }) => [subgoal, hint, steps.map((step) => step.command)]),
  ];
  expect((await imported(out)).episodes.map(gist)).toEqual(episodes.map(gist));
  await expect(exportDataset(datasetsFolder, dataset, out)).rejects.toThrow(/not a new or empty folder/);
});

it('takes a Hugging Face dataset at one commit, and says that it left its test file out', async () => {
  const siblings = ['train.jsonl', 'test.jsonl'].map((rfilename) => ({ rfilename }));
  const { url } = await localServer((request, response) => {
    if (request.url === '/api/datasets/lab/crafts/revision/main') {
      return response.end(JSON.stringify({ sha: FIRST_COMMIT, siblings }));
    }
    if (request.url !== `/datasets/lab/crafts/resolve/${FIRST_COMMIT}/train.jsonl`)
      return response.writeHead(404).end();
    response.writeHead(200, { 'x-repo-commit': FIRST_COMMIT, etag: `"${sha256(jsonl(ROWS))}"` }).end(jsonl(ROWS));
  });
  for (const [name, value] of Object.entries(hubEnvironment(url, scratchFolder()))) vi.stubEnv(name, value);
  const { dataset } = await imported('lab/crafts');
  expect(dataset).toMatchObject({ episodes: 2, source: `hf://datasets/lab/crafts@${FIRST_COMMIT}` });
  expect(Object.keys(dataset.notes)).toContainEqual(expect.stringContaining('test.jsonl'));
  await expect(imported('lab/absent')).rejects.toThrow(/Check the spelling/);
});

describe('bad input', () => {
  const wrongSpeaker = { conversations: [{ from: 'narrator', value: 'Once' }] };

  it.each([
    ['torn.jsonl', `${jsonl(ROWS)}{"item_id": `, /torn\.jsonl, line 3: it is not JSON/],
    ['torn.json', JSON.stringify(ROWS).slice(0, -30), /torn\.json, row 2: .*cut short/],
    ['speaker.json', JSON.stringify([ROWS[0], wrongSpeaker]), /speaker\.json, row 2: conversations\[0\]\.from/],
    ['fields.jsonl', jsonl([ROWS[0], { text: 'hello' }]), /line 2: it has the fields \{text\}/],
    ['deep.json', '['.repeat(1000), /nested more than/],
    ['deep.jsonl', '['.repeat(1000), /line 1: .*nested more than 64/],
    ['utf16.jsonl', Buffer.from(`\uFEFF${jsonl(ROWS)}`, 'utf16le'), /not UTF-8 text\. Save it as UTF-8/],
    ['array.jsonl', JSON.stringify(ROWS, null, 2), /line 1: .*must be named \.json/],
    ['empty.jsonl', '', /holds no episode/],
    ['plain.jsonl.gz', jsonl(ROWS), /cannot be read/],
    ['high_data/expert.json', '{}', /low_data\/expert\.json is missing/],
  ])('in %s is named by file, row and cause, and leaves nothing', async (name, content, message) => {
    const datasetsFolder = scratchFolder();
    await expect(imported(saved(name, content), { datasetsFolder })).rejects.toThrow(message);
    expect(readdirSync(datasetsFolder)).toEqual([]);
  });

  it('is skipped only on request, and is then counted', async () => {
    const onBadRow = vi.fn();
    const { dataset } = await imported(saved('mixed.jsonl', jsonl([wrongSpeaker, ...ROWS])), { onBadRow });
    expect(dataset).toMatchObject({ episodes: 2, notes: { 'bad rows left out': 1 } });
    expect(onBadRow.mock.calls).toEqual([[expect.stringContaining('line 1')]]);
  });

  it('never costs the dataset that it would replace', async () => {
    const { dataset, datasetsFolder } = await clean();
    await expect(imported(saved('one.jsonl', jsonl([ROWS[0]])), { datasetsFolder })).rejects.toThrow(/exists/);
    await expect(imported(saved('bad.jsonl', '{'), { datasetsFolder, replace: true })).rejects.toThrow(/not JSON/);
    expect(await readDataset(datasetsFolder, 'data')).toEqual(dataset);
  });

  it('includes a name that leaves the folder, and a newer format', async () => {
    const { datasetsFolder } = await clean();
    await expect(readDataset(datasetsFolder, '../data')).rejects.toThrow(/cannot name a dataset/);
    writeFileSync(join(datasetsFolder, 'data', 'manifest.json'), '{"version": 2}');
    await expect(readDataset(datasetsFolder, 'data')).rejects.toThrow(/format version 2/);
  });
});

const data = process.env.MULTI2_TEST_DATA ?? '';

describe.skipIf(!data)('public recordings (skipped unless MULTI2_TEST_DATA names their folder)', () => {
  it("cut by the paper's rule give the paper's rows, with its commands in 370 episodes", async () => {
    const [ours, theirs] = await Promise.all(
      ['agenttraj.json', 'multi-square'].map((name) => imported(join(data, 'textcraft', name))),
    );
    for (const { dataset } of [ours, theirs]) expect(dataset).toMatchObject({ plannerRows: 374, executorRows: 748 });
    const commands = ({ segments }) => JSON.stringify(segments.map(({ steps }) => steps.map(({ command }) => command)));
    const same = ours.episodes.filter((episode, index) => commands(episode) === commands(theirs.episodes[index]));
    expect(same.length).toBeGreaterThanOrEqual(370);
  });

  it.each([
    ['alfworld/train-expert.jsonl.gz', 'alfworld', 3554],
    ['scienceworld/rollouts-easy.jsonl.gz', 'scienceworld', 829],
    ['scienceworld/eto-example.json', 'scienceworld', 1],
  ])('%s is told to be %s', async (file, benchmark, episodes) => {
    expect((await imported(join(data, file))).dataset).toMatchObject({ benchmark, episodes });
  });
});
