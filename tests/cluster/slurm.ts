import { execFileSync, spawn, spawnSync, type ChildProcess } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { chmodSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { vi } from 'vitest';

const PROGRAMS = ['/usr/sbin/munged', '/usr/sbin/slurmctld', '/usr/sbin/slurmd', '/usr/bin/sbatch'];

/** Why a Slurm of the tests' own cannot run here, if it cannot. */
export async function slurmObstacle() {
  if (!PROGRAMS.every(existsSync)) return 'no Slurm: `apt install slurmctld slurmd slurm-client munge`';
  if (process.getuid?.() !== 0) return 'slurmd needs root';
  // The daemons listen on the address of the host's name.
  const addresses = await lookup(hostname(), { all: true, family: 4 }).catch(() => []);
  return addresses[0]?.address.startsWith('127.') ? undefined : "the host's name is not a loopback address";
}

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  server.close();
  return port;
}

export const slurm = (command: string, ...args: string[]) => execFileSync(command, args, { encoding: 'utf8' }).trim();

/** A one-node cluster of two cores, on loopback. Jobs in `urgent` pre-empt those in `requeue` and in `cancel`. */
export async function startSlurm() {
  const folder = mkdtempSync(join(tmpdir(), 'multi2-slurm-'));
  chmodSync(folder, 0o755);
  const node = hostname().split('.')[0];
  writeFileSync(join(folder, 'key'), randomBytes(128), { mode: 0o600 });
  process.env.SLURM_CONF = join(folder, 'slurm.conf');
  writeFileSync(
    process.env.SLURM_CONF,
    `ClusterName=test
SlurmctldHost=${node}(${hostname()})
SlurmctldPort=${await freePort()}
SlurmdPort=${await freePort()}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=${folder}/munge,cred_expire=5
SlurmUser=root
StateSaveLocation=${folder}
SlurmdSpoolDir=${folder}/spool
SlurmctldPidFile=${folder}/slurmctld.pid
SlurmdPidFile=${folder}/slurmd.pid
SlurmctldLogFile=${folder}/slurmctld.log
SlurmdLogFile=${folder}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
PreemptType=preempt/partition_prio
PreemptMode=REQUEUE
NodeName=${node} NodeAddr=${hostname()} CPUs=2 RealMemory=8000
PartitionName=requeue Nodes=ALL PriorityTier=1 Default=YES
PartitionName=cancel Nodes=ALL PriorityTier=1 PreemptMode=CANCEL
PartitionName=urgent Nodes=ALL PriorityTier=2 PreemptMode=OFF
`,
  );

  const daemons: ChildProcess[] = [];
  const run = (program: string, ...args: string[]) => daemons.unshift(spawn(program, args, { stdio: 'ignore' }));
  async function stop() {
    spawnSync('scancel', ['--user=root', '--signal=KILL', '--full']);
    for (const daemon of daemons) if (daemon.kill()) await once(daemon, 'exit');
    rmSync(folder, { recursive: true, maxRetries: 5 });
  }
  try {
    const files = { socket: 'munge', 'key-file': 'key', 'pid-file': 'munged.pid', 'seed-file': 'seed' };
    run(PROGRAMS[0], '--foreground', ...Object.entries(files).map(([flag, name]) => `--${flag}=${join(folder, name)}`));
    await vi.waitUntil(() => existsSync(join(folder, 'munge')), 30_000);
    run(PROGRAMS[1], '-D');
    run(PROGRAMS[2], '-D');
    const isIdle = () => String(spawnSync('sinfo', ['--noheader', '--format=%T']).stdout).trim() === 'idle';
    await vi.waitUntil(isIdle, { timeout: 60_000, interval: 200 });
  } catch (error) {
    await stop();
    throw error;
  }
  return stop;
}
