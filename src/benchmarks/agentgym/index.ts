import { z } from 'zod';
import type { Benchmark, Environment, Outcome, Task } from '../../contract/benchmark.ts';
import type { AgentgymSettings } from '../../contract/benchmarks/agentgym.ts';
import { EnvironmentFault, InputError, messageOf } from '../../contract/errors.ts';
import { post, type Reply } from './client.ts';
import { expandSplits } from './splits.ts';

const instanceSchema = z.union([z.number(), z.string()]);
/** The server's id for one copy of its environment. */
type Instance = z.infer<typeof instanceSchema>;

/** Instances are reset and reused, because creating one is slow and some servers cannot close them. */
class Instances {
  readonly idle: Instance[] = [];
  private readonly created = new Set<Instance>();

  constructor(private readonly settings: AgentgymSettings) {}

  async take(): Promise<Instance> {
    const reused = this.idle.pop();
    if (reused !== undefined) return reused;
    const reply = await post(this.settings, '/create', this.settings.createBody);
    const id = instanceSchema.safeParse(reply.body).data ?? reply.read('id', instanceSchema, 'a number or text');
    this.created.add(id);
    return id;
  }

  async discard(ids: Instance[] = [...this.created]): Promise<void> {
    const open = ids.filter((id) => this.created.delete(id));
    await Promise.allSettled(open.map((id) => post(this.settings, '/close', { id })));
  }
}

function openingOf(reply: Reply, fields: AgentgymSettings['fields']): Pick<Environment, 'task' | 'observation'> {
  const observation = reply.read(fields.observation, z.string(), 'text');
  if (!fields.task) return { task: observation, observation: '' };
  const task = reply.read(fields.task, z.string(), 'text');
  return { task, observation: observation.replace(task, '').trim() };
}

async function openEpisode(settings: AgentgymSettings, instances: Instances, task: Task): Promise<Environment> {
  if (!/^\d{1,9}$/.test(task.id)) {
    throw new InputError(`An AgentGym task is an index such as 0, not ${JSON.stringify(task.id.slice(0, 100))}.`);
  }
  const { fields } = settings;
  const id = await instances.take();
  let closed = false;
  let total = 0;

  async function request(route: string, body: object): Promise<Reply> {
    if (closed) throw new EnvironmentFault('This AgentGym episode is closed');
    try {
      return await post(settings, route, { ...body, id });
    } catch (error) {
      closed = true;
      // A restarted server has forgotten the idle instances too, and each would cost another retry.
      await instances.discard([id, ...instances.idle.splice(0)]);
      throw error;
    }
  }

  async function step(action: string): Promise<Outcome> {
    const reply = await request('/step', { action });
    const observation = reply.read(fields.observation, z.string(), 'text');
    const value = reply.read(fields.score, z.number(), 'a number');
    const done = reply.read(fields.done, z.boolean(), 'true or false');
    total = settings.scoring === 'sum' ? total + value : value;
    // The margin allows for rounding in a sum of rewards.
    if (total > settings.fullScore * 1.001) {
      const fix = 'Check benchmark.fullScore and benchmark.scoring.';
      throw new InputError(`Task ${task.id} scored ${total}, above the full score of ${settings.fullScore}. ${fix}`);
    }
    const refused = settings.refusals.some((phrase) => observation.toLowerCase().includes(phrase.toLowerCase()));
    return { observation, score: Math.min(1, total / settings.fullScore), done, valid: !refused };
  }

  function close(): void {
    if (!closed) instances.idle.push(id);
    closed = true;
  }

  const reset = await request('/reset', { ...settings.resetBody, [fields.taskIndex]: Number(task.id) });
  return { ...openingOf(reset, fields), step, close };
}

export async function loadAgentgym(settings: AgentgymSettings): Promise<Benchmark> {
  const tasks = expandSplits(settings.splits);
  const instances = new Instances(settings);
  try {
    instances.idle.push(await instances.take());
  } catch (error) {
    throw new InputError(`${messageOf(error)}. Is an AgentGym server running at benchmark.url?`);
  }
  return {
    version: `AgentGym ${settings.version}`,
    concurrency: settings.concurrency,
    tasks: async (split) => tasks[split],
    open: (task) => openEpisode(settings, instances, task),
    close: () => instances.discard(),
  };
}
