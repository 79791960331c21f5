// llama.cpp's server as a contender: one server for each adapter, merged into fp32 weights, with a slot for each episode.
import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { request } from 'node:http';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Cost } from './contender.ts';
import type { Call } from './ours.ts';
import type { Setting } from './setting.ts';

const SLOTS = 32;

async function ggufOf(setting: Setting, adapter: string | undefined): Promise<string> {
  const { peers, python, folder } = setting;
  const file = join(peers, `${createHash('sha1').update(`${folder} ${adapter}`).digest('hex').slice(0, 12)}.gguf`);
  if (existsSync(file)) return file;
  const [merged, torch] = [`${file}.merged`, setting.torch()];
  await torch.ask('save_merged', adapter, merged);
  await torch.close();
  const converter = join(peers, 'llama.cpp', 'convert_hf_to_gguf.py');
  execFileSync(python, [converter, merged, '--outtype', 'f32', '--outfile', `${file}.part`], { stdio: 'pipe' });
  renameSync(`${file}.part`, file);
  rmSync(merged, { recursive: true });
  return file;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

interface Server {
  complete(call: Call, slot: number): Promise<number[]>;
  /** Gives its peak memory, where the system tells it. */
  stop(): Promise<number>;
}

async function startServer(
  setting: Setting,
  adapter: string | undefined,
  slots: number,
  context: number,
): Promise<Server> {
  const [model, port] = [await ggufOf(setting, adapter), await freePort()];
  const flags = { model, port, threads: setting.threads, parallel: slots, 'ctx-size': slots * context };
  const args = Object.entries(flags).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const child = spawn(join(setting.peers, 'build', 'bin', 'llama-server'), [...args, ...setting.llamaFlags], {
    stdio: 'ignore',
  });
  const closed = once(child, 'close');
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null) throw new Error(`llama-server ended with ${child.exitCode}`);
    await sleep(200);
  }
  return {
    async complete({ prompt, output }, slot) {
      const body = {
        prompt,
        n_predict: output.length,
        temperature: 0,
        samplers: ['top_k'],
        top_k: 1,
        id_slot: slot,
        cache_prompt: true,
        return_tokens: true,
      };
      // fetch gives up on a reply that takes five minutes.
      const [response] = await once(
        request(`${url}/completion`, { method: 'POST', agent: false }).end(JSON.stringify(body)),
        'response',
      );
      const reply = (await json(response)) as { tokens?: number[] };
      if (!reply.tokens) throw new Error(`llama-server answered ${JSON.stringify(reply)}`);
      return reply.tokens;
    },
    async stop() {
      const status = process.platform === 'linux' ? readFileSync(`/proc/${child.pid}/status`, 'utf8') : '';
      child.kill();
      await closed;
      return 1024 * Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]);
    },
  };
}

/** Makes each episode's calls in order, as the lab made them. `same` counts the outputs that equal the lab's. */
export async function replayOnLlama(setting: Setting, episodes: readonly Call[][]): Promise<Cost & { same: number }> {
  const slots = Math.min(SLOTS, episodes.length);
  const servers = new Map<string | undefined, Server>();
  const cost = { seconds: 0, peakBytes: 0, same: 0 };
  try {
    for (const adapter of new Set(episodes.flat().map((call) => call.adapter))) {
      const own = episodes.flat().filter((call) => call.adapter === adapter);
      const context = Math.max(...own.map(({ prompt, output }) => prompt.length + output.length)) + 32;
      servers.set(adapter, await startServer(setting, adapter, slots, context));
    }
    const [waiting, started] = [[...episodes], performance.now()];
    const occupy = async (slot: number): Promise<void> => {
      for (let calls = waiting.shift(); calls; calls = waiting.shift()) {
        for (const call of calls) {
          const tokens = await servers.get(call.adapter)?.complete(call, slot);
          cost.same += Number(tokens?.join() === call.output.join());
        }
      }
    };
    await Promise.all(Array.from({ length: slots }, (_, slot) => occupy(slot)));
    cost.seconds = (performance.now() - started) / 1000;
  } finally {
    for (const server of servers.values()) cost.peakBytes += await server.stop();
  }
  return cost;
}
