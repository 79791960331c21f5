import { spawnSync } from 'node:child_process';
import { appendFileSync, cpSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { serialize } from 'node:v8';
import { describe, expect, test } from 'vitest';
import { Checkpoints } from '../../src/methods/checkpoints.ts';
import { claimRun, requestStop, runStatus } from '../../src/runs/attempts.ts';
import { findRunFolder } from '../../src/runs/folder.ts';
import { CurveIndex } from '../../src/runs/curves.ts';
import { EpisodeIndex, readEvaluations, readMetrics } from '../../src/runs/logs.ts';
import { readStages } from '../../src/runs/progress.ts';
import { beginAttempt, evaluationOf, newRun, rolloutOf } from '../support/runs.ts';

const row = (step: number, loss = 1) => ({ stage: 'warmup' as const, step, values: { loss } });

describe('the journal', () => {
  test('restores its state, rewinds every log to it, and tells readers', () => {
    const folder = newRun();
    const first = beginAttempt(folder);
    first.journal.metric(row(1));
    first.journal.rollout(rolloutOf('kept'));
    first.journal.saveCheckpoint(Uint8Array.of(10, 0, 255));
    first.journal.metric(row(2));
    first.journal.rollout(rolloutOf('lost'));
    first.journal.evaluation(evaluationOf('online', [1]));
    first.update({ state: 'failed' });
    const curves = new CurveIndex(folder);
    expect(curves.view({}).curves.loss?.x).toEqual([1, 2]);
    const episodes = new EpisodeIndex(folder);
    expect(episodes.list()).toHaveLength(2);

    const { journal } = beginAttempt(folder);
    expect(journal.restoreCheckpoint()).toEqual(Uint8Array.of(10, 0, 255));
    journal.metric(row(2, 7));
    journal.metric(row(3));
    expect(readMetrics(folder)).toEqual([row(1), row(2, 7), row(3)]);
    expect(curves.view({}).curves.loss).toMatchObject({ x: [1, 2, 3], y: { 1: 7 } });
    expect(episodes.list().map(({ taskId }) => taskId)).toEqual(['kept']);
    expect(readEvaluations(folder)).toEqual([]);
  });

  test.each([
    ['a cut checkpoint', (text: string) => text.slice(0, 500), /is damaged/],
    ['a changed byte', (text: string) => `${text.slice(0, -1)}x`, /is damaged/],
    ['a newer header', (text: string) => text.replace('"version":1', '"version":2'), /format version 2/],
    ['a newer state', (text: string) => text, /newer Multi² Lab/],
  ])('refuses %s, and leaves the logs alone', (_, change, message) => {
    const folder = newRun();
    const { journal } = beginAttempt(folder);
    journal.saveCheckpoint(serialize({ version: 99, kept: new Uint8Array(1000) }));
    journal.metric(row(1));
    writeFileSync(folder.checkpoint, change(readFileSync(folder.checkpoint, 'latin1')), 'latin1');
    expect(() => new Checkpoints(journal, true)).toThrow(message);
    expect(readMetrics(folder)).toHaveLength(1);
  });

  test('a torn line is not read, and does not swallow the next', () => {
    const folder = newRun();
    const first = beginAttempt(folder);
    first.journal.metric(row(1));
    appendFileSync(folder.metrics, '{"stage":"warm');
    const curves = new CurveIndex(folder);
    expect(curves.view({}).curves.loss?.x).toEqual([1]);
    first.update({ state: 'failed' });
    beginAttempt(folder).journal.metric(row(2));
    expect(readMetrics(folder)).toEqual([row(1), row(2)]);
    expect(curves.view({}).curves.loss?.x).toEqual([1, 2]);
  });

  test('leaves out values that are not finite, and logs that', () => {
    const folder = newRun();
    beginAttempt(folder).journal.metric({
      stage: 'online',
      step: 3,
      values: { loss: NaN, kl: Infinity, advantage: 2 },
    });
    expect(readMetrics(folder)[0].values).toEqual({ advantage: 2 });
    expect(readFileSync(folder.log, 'utf8')).toContain('loss is NaN at step 3');
  });

  test('writes few of many progress reports, but always the last', () => {
    const folder = newRun();
    const { journal } = beginAttempt(folder);
    journal.progress({ stage: 'setup', activity: 'Loading', done: 0, total: 0 });
    const seen = new Set<number>();
    for (let done = 0; done <= 200; done++) {
      journal.progress({ stage: 'planner', activity: 'Training', done, total: 200 });
      seen.add(readStages(folder, ['setup', 'planner', 'warmup', 'offline', 'online'], 'running', false)[1].done);
    }
    expect(seen.size).toBeLessThan(100);
    expect(
      readStages(folder, ['setup', 'planner', 'warmup', 'offline', 'online'], 'running', false).slice(0, 3),
    ).toMatchObject([{ status: 'done' }, { status: 'active', done: 200, secondsLeft: 0 }, { status: 'pending' }]);
  });

  test('a repeated evaluation replaces its episodes, once it is complete', () => {
    const folder = newRun();
    const episodes = new EpisodeIndex(folder);
    const evaluate = (kind: 'train' | 'evaluate', tasks: string[], checkpoint?: 'last' | 'best') => {
      const { journal, update } = beginAttempt(folder, kind);
      for (const task of tasks) journal.rollout(rolloutOf(task));
      if (checkpoint)
        journal.evaluation(
          evaluationOf(
            'online',
            tasks.map(() => 0),
            { checkpoint },
          ),
        );
      update({ state: checkpoint ? 'finished' : 'stopped' });
      return episodes.list().map((episode) => `${episode.taskId} ${episode.checkpoint}`);
    };
    expect(evaluate('train', ['a', 'b'], 'last')).toEqual(['a last', 'b last']);
    expect(evaluate('evaluate', ['a'])).toEqual(['a last', 'b last']);
    expect(runStatus(folder).state).toBe('finished');
    expect(evaluate('evaluate', ['a'], 'last')).toEqual(['a last']);
    expect(evaluate('evaluate', ['a'], 'best')).toEqual(['a last', 'a best']);
    expect(episodes.list()[1]).toMatchObject({ steps: 2, invalidSteps: 1, subgoals: 1 });
    expect(episodes.get(episodes.list()[1].id)).toMatchObject({ ...rolloutOf('a'), checkpoint: 'best' });
    expect(() => episodes.get(1)).toThrow(/no episode 1/);
  });
});

describe('liveness', () => {
  test('follows an attempt through its states', () => {
    const folder = newRun();
    const { journal, update } = beginAttempt(folder);
    expect([runStatus(folder).state, journal.stopRequested()]).toEqual(['running', false]);
    requestStop(folder);
    expect([runStatus(folder).state, journal.stopRequested()]).toEqual(['stopping', true]);
    update({ state: 'stopped' });
    expect(runStatus(folder).state).toBe('stopped');
    expect(beginAttempt(folder).journal.stopRequested()).toBe(false);
  });

  test('a run whose process is gone is interrupted at once', () => {
    const folder = newRun();
    beginAttempt(folder).update({ pid: spawnSync(process.execPath, ['--version']).pid });
    expect(runStatus(folder).state).toBe('interrupted');
  });

  test('a live run cannot be claimed; a silent one can, and its old runner can then write nothing', () => {
    const folder = newRun();
    const { journal } = beginAttempt(folder);
    expect(() => claimRun(folder, 'train', process.pid)).toThrow(/is at work/);
    utimesSync(join(folder.attempts, '1.json'), 0, 0);
    expect(runStatus(folder).state).toBe('interrupted');
    beginAttempt(folder);
    expect(() => journal.metric(row(1))).toThrow(/no longer holds/);
    expect(() => journal.saveCheckpoint(new Uint8Array())).toThrow(/no longer holds/);
  });
});

test('an id may be a unique prefix, and is never a path', () => {
  const { path, id } = newRun();
  const runs = dirname(path);
  for (const name of ['x1', 'x12', '../outside']) cpSync(path, join(runs, name), { recursive: true });
  expect(findRunFolder(runs, id.slice(0, 3)).id).toBe(id);
  expect(findRunFolder(runs, 'x1').id).toBe('x1');
  expect(() => findRunFolder(runs, 'x')).toThrow(/Several runs.*x1, x12/);
  for (const bad of ['../outside', join(runs, '../outside'), ''])
    expect(() => findRunFolder(runs, bad)).toThrow(/no run/);
});
