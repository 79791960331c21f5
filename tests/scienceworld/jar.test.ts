import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { checkScienceworld, loadScienceworld } from '../../src/benchmarks/scienceworld/index.ts';
import { findJava, installJar, readJar } from '../../src/benchmarks/scienceworld/install.ts';
import { Jvm } from '../../src/benchmarks/scienceworld/jvm.ts';
import { Reference } from '../../src/benchmarks/scienceworld/py4j.ts';
import { scienceworldSettings } from '../../src/contract/benchmarks/scienceworld.ts';
import { EnvironmentFault, InputError } from '../../src/contract/errors.ts';

// The real functions run; the spies only tell the tests which processes and ports are theirs.
vi.mock('node:child_process', async (original) => {
  const real = await original<typeof import('node:child_process')>();
  return { ...real, spawn: vi.fn(real.spawn) };
});
vi.mock('node:net', async (original) => {
  const real = await original<typeof import('node:net')>();
  return { ...real, connect: vi.fn(real.connect) };
});

const source = process.env.SCIENCEWORLD_JAR;
const scratch = mkdtempSync(join(tmpdir(), 'multi2 scienceworld-'));
const newHost = () => ({ dataFolder: mkdtempSync(join(scratch, 'data-')) });
const settingsOf = (settings = {}) => scienceworldSettings.parse({ name: 'scienceworld', ...settings });
// A process outlives the test that started it.
vi.setConfig({ clearMocks: false });
const children = () => vi.mocked(spawn).mock.results.map(({ value }) => value);

async function serve(bytes) {
  const server = createServer((_, response) => response.end(bytes)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}/scienceworld.jar`;
}

afterEach(() => vi.unstubAllEnvs());
afterAll(() => rmSync(scratch, { recursive: true }));

describe('setting up', () => {
  it('says how to install Java and where the JAR comes from', async () => {
    vi.stubEnv('JAVA_HOME', scratch).stubEnv('SCIENCEWORLD_JAR', '');
    await expect(loadScienceworld(settingsOf({ jar: 'unread.jar' }), newHost())).rejects.toThrow(/apt install/);
    expect(await checkScienceworld(newHost())).toMatchObject([
      { ok: false, detail: expect.stringContaining('JAVA_HOME') },
      { ok: false, detail: expect.stringContaining('SCIENCEWORLD_JAR') },
    ]);
  });

  it('refuses what is not the simulator', async () => {
    writeFileSync(join(scratch, 'page.jar'), '<html>');
    writeFileSync(join(scratch, 'empty.jar'), Buffer.from('504b0506'.padEnd(44, '0'), 'hex'));
    await expect(readJar(join(scratch, 'absent.jar'))).rejects.toThrow(/does not exist/);
    await expect(readJar(scratch)).rejects.toThrow(/not a file/);
    await expect(readJar(join(scratch, 'page.jar'))).rejects.toThrow(/zip archive/);
    await expect(readJar(join(scratch, 'empty.jar'))).rejects.toThrow(/does not hold ScienceWorld/);
  });

  it('keeps no download with the wrong hash', async () => {
    vi.stubEnv('SCIENCEWORLD_JAR', '');
    const host = newHost();
    await expect(installJar(settingsOf({ downloadUrl: await serve('other') }), host)).rejects.toThrow(InputError);
    expect(readdirSync(join(host.dataFolder, 'scienceworld'))).toEqual([]);
  });
});

describe.skipIf(!source)('the real simulator (skipped unless SCIENCEWORLD_JAR is set)', () => {
  const host = newHost();
  let benchmark;
  let jvmOptions;

  beforeAll(async () => {
    benchmark = await loadScienceworld(settingsOf({ concurrency: 1, maxMoves: 20 }), host);
    const jar = (await installJar(settingsOf(), host)).path;
    jvmOptions = { java: (await findJava()).command, jar, heapMegabytes: 128, timeoutSeconds: 60 };
  });
  afterAll(() => benchmark.close());

  async function open(id) {
    const environment = await benchmark.open({ id });
    onTestFinished(() => environment.close());
    return environment;
  }

  it('is downloaded once, with progress', async () => {
    vi.stubEnv('SCIENCEWORLD_JAR', '');
    const fresh = { ...newHost(), onProgress: vi.fn() };
    const jar = await installJar(settingsOf({ downloadUrl: await serve(readFileSync(jvmOptions.jar)) }), fresh);
    expect(fresh.onProgress).toHaveBeenCalled();
    expect(await installJar(settingsOf({ downloadUrl: await serve('other') }), fresh)).toEqual(jar);
    expect(await checkScienceworld(fresh)).toMatchObject([{ ok: true }, { ok: true }]);
  });

  it('plays, refuses, and scores a wrong focus as a failure', async () => {
    const environment = await open('boil:0');
    expect(environment.task).toMatch(/^Your task is to boil water/);
    expect(environment.observation).toMatch(/^This room is called the hallway/);
    expect(await environment.step('go to kitchen')).toMatchObject({ valid: false, score: 0, done: false });
    expect(await environment.step('é\ne\nc\\')).toMatchObject({ valid: false });
    expect(await environment.step('open door to kitchen')).toMatchObject({ valid: true });
    expect(await environment.step('focus on picture')).toMatchObject({ valid: true, score: -1, done: true });
  });

  it('ends an episode at the limit of moves', async () => {
    const environment = await open('boil:0');
    expect((await environment.step('wait')).done).toBe(false);
    expect((await environment.step('wait')).done).toBe(true);
  });

  it('queues episodes for one reused JVM', async () => {
    const first = await open('boil:0');
    const started = children().length;
    const second = open('find-plant:0');
    expect((await first.step('look around')).observation).toMatch(/hallway/);
    first.close();
    expect((await second).task).toMatch(/find a\(n\) plant/);
    await expect(first.step('look around')).rejects.toThrow(/closed/);
    expect(children()).toHaveLength(started);
  });

  it('reports a killed JVM as a fault, and replaces it', async () => {
    const environment = await open('boil:0');
    children().at(-1).kill('SIGKILL');
    await expect(environment.step('look around')).rejects.toThrow(EnvironmentFault);
    expect((await (await open('boil:0')).step('open door to kitchen')).valid).toBe(true);
  });

  it('demonstrates through a killed JVM', async () => {
    const task = { id: 'lifespan-longest-lived:1' };
    (await open(task.id)).close();
    const pending = benchmark.demonstrate(task, { seed: 0, mistakeRate: 0 });
    children().at(-1).kill('SIGKILL');
    expect((await pending).score).toBe(1);
  });

  describe('the expert', () => {
    let unhurried;
    beforeAll(async () => void (unhurried = await loadScienceworld(settingsOf({ concurrency: 1 }), host)));
    afterAll(() => unhurried.close());

    it.each([
      ['find-animal:215', 1],
      ['find-plant:180', 1],
      ['find-non-living-thing:203', 1],
      ['lifespan-longest-lived-then-shortest-lived:2', 1],
      ['boil:0', 1],
      ['change-the-state-of-matter-of:20', 1],
      ['freeze:0', 0.8],
      ['use-thermometer:366', 1],
      ['test-conductivity:471', 1],
      ['test-conductivity:539', 1],
      ['power-component-renewable-vs-nonrenewable-energy:13', 1],
      ['power-component-renewable-vs-nonrenewable-energy:14', 1],
      ['chemistry-mix-paint-tertiary-color:26', 1],
      ['inclined-plane-determine-angle:84', 1],
      ['inclined-plane-friction-unnamed-surfaces:110', 1],
      ['grow-plant:82', 0.6],
      ['measure-melting-point-unknown-substance:164', 0.75],
      ['identify-life-stages-1:7', 0.5],
      ['identify-life-stages-2:4', 0.5],
      ['chemistry-mix:21', 0.3],
      ['mendelian-genetics-known-plant:87', 0.15],
    ])('plays %s to at least %d', async (id, least) => {
      const { score, segments } = await unhurried.demonstrate({ id }, { seed: 0, mistakeRate: 0 });
      expect(score).toBeGreaterThanOrEqual(least);
      expect(segments.flatMap(({ steps }) => steps).length).toBeLessThanOrEqual(50);
    });

    it('recovers from seeded mistakes of both roles, which are all refused', async () => {
      const demonstrate = (mistakeRate) =>
        unhurried.demonstrate({ id: 'lifespan-longest-lived:1' }, { seed: 0, mistakeRate });
      const sound = ({ segments }) => segments.filter(({ mistake }) => !mistake).map(({ subgoal }) => subgoal);
      const clumsy = await demonstrate(1);
      const wrong = clumsy.segments.flatMap(({ mistake, steps }) => steps.filter((step) => mistake || step.mistake));
      expect(clumsy.score).toBe(1);
      expect(clumsy.segments[0]).toMatchObject({ subgoal: 'go to outside', mistake: true });
      expect(new Set(wrong.map(({ valid }) => valid))).toEqual(new Set([false]));
      expect(sound(clumsy)).toEqual(sound(await demonstrate(0)));
    });
  });

  it('keeps electrical actions when simplified, and leaves no process when closed', async () => {
    const easy = await loadScienceworld(settingsOf({ simplifications: ['easy', 'noElectricalAction'] }), host);
    onTestFinished(() => easy.close());
    expect((await easy.demonstrate({ id: 'power-component:1' }, { seed: 0, mistakeRate: 0 })).score).toBe(1);
    await easy.close();
    expect(children().at(-1).signalCode).toBe('SIGKILL');
  });

  it('stops listening once connected, and gives up on a call that hangs', async () => {
    const options = { ...jvmOptions };
    const jvm = await Jvm.start(options);
    onTestFinished(() => jvm.stop());
    const [error] = await once(connect(vi.mocked(connect).mock.lastCall[0]), 'error');
    expect(error.code).toBe('ECONNREFUSED');
    options.timeoutSeconds = 0.2;
    await expect(jvm.call(new Reference('z:java.lang.Thread'), 'sleep', 600_000)).rejects.toThrow(/did not answer/);
    expect(jvm.alive).toBe(false);
  });

  it('leaves no orphan when Node is killed', async () => {
    const node = spawn(process.execPath, [join(import.meta.dirname, 'orphan.mjs'), JSON.stringify(jvmOptions)]);
    onTestFinished(() => void node.kill('SIGKILL'));
    const pid = Number(String(await once(node.stdout, 'data')));
    expect(process.kill(pid, 0)).toBe(true);
    node.kill('SIGKILL');
    // In a container with no init process, an orphan that has ended stays behind as a zombie.
    const ended = () => /^\s*(Z|$)/.test(spawnSync('ps', ['-o', 'stat=', '-p', `${pid}`]).stdout.toString());
    await expect.poll(ended, { timeout: 60_000, interval: 200 }).toBe(true);
  });
});
