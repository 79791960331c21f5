// Which waiting jobs may start now.
import { availableParallelism, totalmem } from 'node:os';
import type { Preferences } from '../../contract/preferences.ts';

export const CPU = 'cpu';
const USABLE_MEMORY = 0.9;

export interface Demand {
  /** CPU, or the address of the endpoint that computes for it. Any device but the CPU takes one job at a time. */
  device: string;
  memoryBytes: number;
  /** Jobs of one group take turns, so that each can take over the stages of those before it. */
  group?: string;
  /** Whether it starts whatever else is at work. */
  now: boolean;
  started: boolean;
}

export interface Capacity {
  /** Jobs that the CPU takes at once, and the threads of each. */
  cpuJobs: number;
  threads: number;
  memoryBytes: number;
}

export function machineMemory(): number {
  return Math.min(totalmem(), process.constrainedMemory() || Infinity);
}

export function capacityOf({
  cores = availableParallelism(),
  coresPerRun,
  memoryGigabytes,
}: Preferences['scheduler']): Capacity {
  const cpuJobs = Math.max(1, Math.floor(cores / coresPerRun));
  const memoryBytes = memoryGigabytes ? memoryGigabytes * 1e9 : USABLE_MEMORY * machineMemory();
  return { cpuJobs, threads: Math.floor(cores / cpuJobs), memoryBytes };
}

/** No job passes one that waits for room on its device, so a large one is never starved. */
export function dueJobs<Job extends Demand>(jobs: readonly Job[], capacity: Capacity): Job[] {
  const busy = jobs.filter(({ started }) => started);
  const full = new Set<string>();
  const fits = ({ device, memoryBytes }: Job): boolean => {
    const slots = device === CPU ? capacity.cpuJobs : 1;
    const memory = busy.reduce((sum, other) => sum + other.memoryBytes, memoryBytes);
    const hasSlot = busy.filter((other) => other.device === device).length < slots;
    return !full.has(device) && hasSlot && (busy.length === 0 || memory <= capacity.memoryBytes);
  };
  return jobs.filter((job) => {
    if (job.started || (job.group && busy.some(({ group }) => group === job.group))) return false;
    const due = job.now || fits(job);
    if (due) busy.push(job);
    else full.add(job.device);
    return due;
  });
}
