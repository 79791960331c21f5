import type { Benchmark, BenchmarkHost, Check, DemonstrationOptions, Environment } from '../../contract/benchmark.ts';
import type { ScienceworldSettings } from '../../contract/benchmarks/scienceworld.ts';
import type { Episode } from '../../contract/episode.ts';
import { EnvironmentFault, messageOf } from '../../contract/errors.ts';
import { demonstrate } from './demonstration.ts';
import { execute } from './executor.ts';
import { EXPERT_VERSION } from './expert.ts';
import { findJava, installJar, localJar, readJar } from './install.ts';
import { SimulatorPool } from './pool.ts';
import type { Rules } from './simulator.ts';
import { listTasks, parseTaskId, type Variation } from './tasks.ts';

const DEMONSTRATION_ATTEMPTS = 3;

async function openEpisode(pool: SimulatorPool, variation: Variation, rules: Rules): Promise<Environment> {
  const { simulator, release } = await pool.lease();
  let closed = false;
  const close = (): void => {
    closed = true;
    release();
  };
  const abandon = (error: unknown): never => {
    close();
    throw error;
  };
  return {
    ...(await simulator.begin(variation, rules).catch(abandon)),
    async step(command) {
      // By now the simulator may be playing another episode.
      if (closed) throw new EnvironmentFault('This ScienceWorld episode is closed');
      return simulator.step(command).catch(abandon);
    },
    close,
  };
}

export async function loadScienceworld(settings: ScienceworldSettings, host: BenchmarkHost): Promise<Benchmark> {
  const java = await findJava();
  const jar = await installJar(settings, host);
  const { heapMegabytes, timeoutSeconds, concurrency, maxMoves } = settings;
  const pool = new SimulatorPool({ java: java.command, jar: jar.path, heapMegabytes, timeoutSeconds }, concurrency);
  const simplified = [...new Set(settings.simplifications)].sort().join('+') || 'unsimplified';

  async function attempt(id: string, options: DemonstrationOptions, attemptsLeft: number): Promise<Episode> {
    try {
      const environment = await openEpisode(pool, parseTaskId(id), settings);
      return await demonstrate(id, environment, options).finally(() => environment.close?.());
    } catch (error) {
      if (!(error instanceof EnvironmentFault) || attemptsLeft === 1) throw error;
      return attempt(id, options, attemptsLeft - 1);
    }
  }

  return {
    version: `ScienceWorld ${jar.version}, ${simplified}, ${maxMoves} moves, expert ${EXPERT_VERSION}`,
    concurrency,
    tasks: async (split) => listTasks(split, settings),
    open: async (task) => openEpisode(pool, parseTaskId(task.id), settings),
    demonstrate: async (task, options) => attempt(task.id, options, DEMONSTRATION_ATTEMPTS),
    follow: execute,
    close: () => pool.close(),
  };
}

function check(name: string, finding: Promise<string>): Promise<Check> {
  return finding.then(
    (detail) => ({ name, ok: true, detail }),
    (error: unknown) => ({ name, ok: false, detail: messageOf(error) }),
  );
}

async function describeJar(host: BenchmarkHost): Promise<string> {
  const path = localJar(host);
  if (!path)
    throw new Error('Not here yet. The first run downloads it (8 MB), or set SCIENCEWORLD_JAR to a JAR or wheel.');
  return `Version ${(await readJar(path)).version} at ${path}`;
}

export function checkScienceworld(host: BenchmarkHost): Promise<Check[]> {
  const java = findJava().then(({ version }) => version);
  return Promise.all([check('Java', java), check('ScienceWorld', describeJar(host))]);
}
