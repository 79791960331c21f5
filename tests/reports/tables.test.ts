import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { bundleFiles } from '../../src/main/export/files.ts';
import { writeFiles } from '../../src/main/export/write.ts';
import { draw } from '../../src/main/export/drawing.ts';
import { figuresOf } from '../../src/reports/figures/index.ts';
import { latexTable } from '../../src/reports/latex.ts';
import { PAPER_TOKENS } from '../../src/reports/paper.ts';
import { Study } from '../../src/reports/study.ts';
import { tablesOf } from '../../src/reports/tables/index.ts';
import { tensorboardEvents } from '../../src/reports/tensorboard.ts';
import { csv, htmlTable, markdownTable } from '../../src/reports/text-formats.ts';
import { scratchFolder } from '../support/scratch.ts';
import { syntheticRun as run } from './synthetic.ts';

const LAYOUT = { paper: false, width: 'single' } as const;
const table = (id: string, runs, layout: object = {}) =>
  tablesOf(new Study(runs), { ...LAYOUT, ...layout }).find((each) => each.id === id);

describe('token efficiency', () => {
  it("gives the paper's figures from the paper's inputs", () => {
    const runs = PAPER_TOKENS.map(({ method, performance, tokens }) => {
      const own = run({ method, settings: { evaluation: { splits: ['id'] } } });
      const scores = [{ taskId: 'all', score: performance / 100 }];
      return { ...own, evaluations: own.evaluations.map((evaluation) => ({ ...evaluation, scores, tokens })) };
    });
    const efficiencies = table('token-efficiency', runs).data.map(({ efficiency }) => Number(efficiency).toFixed(4));
    expect(efficiencies).toEqual(['1.0000', '2.4328', '3.3561', '4.4835']);
  });

  it("shows the paper's own under the paper's name", () => {
    const { title, rows } = table('token-efficiency', [run()], { paper: true }).sections.at(-1);
    expect(title).toMatch(/^Reported by the paper/);
    expect(rows.map((row) => `${row[0]} ${row.at(-1)}`)).toEqual([
      'ReAct 1.000',
      'GRPO 2.433',
      'Glider 3.356',
      'Multi² 4.483',
    ]);
  });

  it('is undefined where ReAct scores 0', () => {
    const { data } = table('token-efficiency', [run(), run({ method: 'react', skill: 1e-9 })]);
    expect(data.map(({ efficiency }) => efficiency)).toEqual(Array(4).fill(undefined));
  });

  it('is then measured against Single, and says so', () => {
    const runs = [run(), run({ method: 'react', skill: 1e-9 }), run({ method: 'single', skill: 0.25 })];
    const { data, sections } = table('token-efficiency', runs);
    const [react, multi2, single] = data;
    expect([react.efficiency, single.efficiency, single.against]).toEqual([0, 1, 'single']);
    expect(multi2.efficiency).toBeCloseTo((2 * multi2.performance) / single.performance);
    expect(sections[0].rows[1].at(-1)).toMatchObject({ detail: 'against Single' });
  });
});

describe('wasted steps by difficulty', () => {
  const id = 'invalid-and-looping-by-difficulty';

  it("are the mean share of an episode's steps", () => {
    const levels = table(id, [run(), run({ seed: 1 })]).data.slice(0, 3);
    expect(
      levels.map(({ difficulty, invalid, looping }) => `${difficulty} ${invalid.toFixed(1)} ${looping.toFixed(1)}`),
    ).toEqual(['Easy 15.0 2.5', 'Medium 40.0 2.5', 'Hard 65.0 2.5']);
  });

  it('are left out for a run that did not count them', () => {
    const { evaluations, ...rest } = run();
    const uncounted = evaluations.map((each) => ({ ...each, scores: each.scores.map(({ steps, ...score }) => score) }));
    expect(table(id, [{ ...rest, evaluations: uncounted }])).toBeUndefined();
  });
});

describe('the main table', () => {
  it('averages seeds, shows n, marks the best, and labels pass@6', () => {
    const runs = [run(), run({ seed: 1 }), run({ seed: 1 }), run({ method: 'reflexion', skill: 0.1 })];
    const [reflexion, multi2] = table('main', runs).sections[0].rows;
    expect(reflexion).toMatchObject(['Prompted', 'Reflexion (pass@6)', '✓', '', { best: false }, { best: false }]);
    expect(multi2[4]).toMatchObject({ detail: expect.stringMatching(/^\[.*\] n = 2×30$/), best: true });
    const scores = runs.slice(0, 2).flatMap(({ evaluations }) => evaluations[1].scores.map(({ score }) => score));
    expect(multi2[4]).toMatchObject({ text: ((100 * scores.filter(Boolean).length) / 60).toFixed(1) });
  });

  it('never averages runs whose settings differ', () => {
    const { sections } = table('main', [run(), run({ seed: 1, settings: { lora: { rank: 4 } } })]);
    expect(sections[0].rows.map((row) => row[1])).toEqual(['Multi², lora.rank = 16', 'Multi², lora.rank = 4']);
  });

  it.each([
    [{ tasks: 10 }, 'another set of 10 tasks, not 30 tasks'],
    [{ settings: { agent: { maxSteps: 99 } } }, '99 steps, not 50 steps'],
  ])('says so when a row has %j, and does not call it the best', (change, note) => {
    const { sections, notes } = table('main', [
      run({ method: 'react' }),
      run({ method: 'grpo' }),
      run({ ...change, skill: 2 }),
    ]);
    expect(sections[0].rows[2][4]).toMatchObject({ text: '100.0†', best: false });
    expect(notes).toContain(`† Multi² on TextCraft ID is not comparable: ${note}.`);
  });

  it("holds no oracle's score, and the paper's only on request", () => {
    const sources = (layout: object) => new Set(table('main', [run()], layout).data.map(({ source }) => source));
    expect([sources({}), sources({ paper: true })]).toEqual([new Set(['ours']), new Set(['ours', 'paper'])]);
    expect(table('main', [run()]).data).toHaveLength(2);
  });
});

it('an ablation is compared on the seeds and tasks that it shares with Multi²', () => {
  const full = [0, 1, 2].map((seed) => run({ seed }));
  const same = { ...run({ method: 'vanilla-iql', seed: 1 }), evaluations: full[1].evaluations };
  expect(table('ablations', [...full, same]).data[1]).toMatchObject({
    variant: 'Vanilla-IQL',
    change: 0,
    improvement: 0.5,
  });
});

describe('paired changes', () => {
  /** Solves the first tasks of ten: so many as each agent is given. */
  const solving = (method, solved: Record<string, number>) => {
    const own = run({ method, settings: { evaluation: { splits: ['id'] } } });
    const evaluations = Object.entries(solved).map(([stage, count]) => ({
      ...own.evaluations[0],
      stage,
      scores: Array.from({ length: 10 }, (_, task) => ({ taskId: `task-${task}`, score: Number(task < count) })),
    }));
    return { ...own, evaluations };
  };
  const runs = [
    solving('react', { prompted: 1 }),
    solving('multi2', { warmup: 3, offline: 5, online: 4, expertPlanner: 6, expertExecutor: 9 }),
  ];
  const changes = (id: string, label: string) =>
    table(id, runs).data.map((datum) => [datum[label], datum.change && Math.round(Number(datum.change))]);

  it('of a baseline are from Multi²', () => {
    expect(changes('baselines', 'variant')).toEqual([
      ['Multi²', undefined],
      ['ReAct', -30],
    ]);
  });

  it('of an RL stage are from the warm-up', () => {
    expect(changes('rl-stages', 'stage')).toEqual([
      ['warmup', undefined],
      ['offline', 20],
      ['online', 10],
    ]);
  });

  it('of an oracle are from the last agent', () => {
    expect(table('oracle-swap', runs).data).toMatchObject([{ expertPlannerChange: 20, expertExecutorChange: 50 }]);
  });
});

describe('names stay text', () => {
  const AWKWARD = '[a]_b 5% & #{c} \\input{d} ~^$ <i>|λ é --';
  const named = (variant: string) => table('main', [run({ variant })]);

  it('in CSV, HTML and Markdown', () => {
    expect(csv([{ a: '=1+1', b: ' @x', c: -3, d: 'x;=1', e: '-2+3' }])).toBe(
      `\uFEFFa,b,c,d,e\n'=1+1,' @x,-3,"x;=1",'-2+3\n`,
    );
    expect(htmlTable(named('<b>日本'))).toContain('&#60;b&#62;日本');
    expect(markdownTable(named('a|<b>[c](d)'))).toContain('a\\|\\<b\\>[c\\](d)');
  });

  it('or are refused, where pdflatex or the font lacks their script', async () => {
    expect(() => latexTable(named('日本語'), false)).toThrow(/pdflatex cannot set "日" in "日本語"/);
    const [figure] = figuresOf(new Study([run({ variant: '日本語' })]), LAYOUT);
    await expect(draw(figure.build())).rejects.toThrow(/font has no "日"/);
  });

  it('in a bundle that pdflatex compiles', async ({ skip }) => {
    skip(spawnSync('pdflatex', ['--version']).status !== 0, 'pdflatex is not installed');
    const settings = { evaluation: { splits: ['ood'] } };
    const runs = [
      run({ variant: AWKWARD, settings }),
      run({ method: 'single', settings }),
      run({ method: 'react', settings }),
    ];
    const folder = scratchFolder();
    const report = { name: AWKWARD, sources: [], paper: true, width: 'single' } as const;
    writeFiles(folder, await bundleFiles(new Study(runs), { ...report, sources: [] }, () => undefined), false);
    execFileSync('pdflatex', ['-interaction=nonstopmode', '-halt-on-error', '-no-shell-escape', 'report.tex'], {
      cwd: folder,
    });
    expect(readFileSync(join(folder, 'report.log'), 'latin1')).not.toMatch(
      /Overfull \\hbox|Missing character|too large for page/,
    );

    const pdf = readFileSync(join(folder, 'figures', 'horizon-textcraft-ood.pdf'), 'latin1');
    expect([pdf.includes('/FontFile2'), pdf.includes('/Subtype /Image'), pdf.includes('Helvetica')]).toEqual([
      true,
      false,
      false,
    ]);
    expect(/MediaBox \[0 0 (\d+)/.exec(pdf)?.[1]).toBe('234');
  });
});

it("writes the bytes of TensorBoard's own writer", () => {
  const events = tensorboardEvents([{ stage: 'online', step: 300, values: { loss: 0.25, kl: -1 } }], 1000);
  expect(Buffer.from(events).toString('hex')).toBe(
    '1800000000000000a37f4b22090000000000408f401a0d627261696e2e4576656e743a3273ae6b5634000000000000005e33175c090000000000408f4010ac022a260a120a0b6f6e6c696e652f6c6f7373150000803e0a100a096f6e6c696e652f6b6c15000080bf4edff912',
  );
});

it("parts ALFWorld's tasks at 7 and 10 steps", () => {
  const levels = table('invalid-and-looping-by-difficulty', [
    run({ settings: { benchmark: { name: 'alfworld' } } }),
  ]).data;
  expect(levels.slice(0, 3).map(({ invalid }) => Math.round(invalid))).toEqual([20, 45, 65]);
});
