// Which waiting jobs may start now.
import { availableParallelism } from 'node:os';
import { CPU, type Device } from '../../contract/compute.ts';
import type { Preferences } from '../../contract/preferences.ts';
import { usable } from '../../io/machine.ts';

export interface Demand {
  /** A device's id, or the address of the endpoint that computes for it. All but the CPU take one job at a time. */
  device: string;
  /** The GPUs of which it may have any. `device` is the first until it starts. */
  gpus?: Device[];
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

export function capacityOf({
  cores = availableParallelism(),
  coresPerRun,
  memoryGigabytes,
}: Preferences['scheduler']): Capacity {
  const cpuJobs = Math.max(1, Math.floor(cores / coresPerRun));
  const memoryBytes = memoryGigabytes ? memoryGigabytes * 1e9 : usable();
  return { cpuJobs, threads: Math.floor(cores / cpuJobs), memoryBytes };
}

/** Each with the device that it gets. No job passes one that waits for room on a device, so a large one is never starved. */
export function dueJobs<Job extends Demand>(jobs: readonly Job[], capacity: Capacity): { job: Job; device: string }[] {
  const busy: Demand[] = jobs.filter(({ started }) => started);
  const full = new Set<string>();
  const fits = (device: string, { memoryBytes }: Job): boolean => {
    const slots = device === CPU.id ? capacity.cpuJobs : 1;
    const memory = busy.reduce((sum, other) => sum + other.memoryBytes, memoryBytes);
    const hasSlot = busy.filter((other) => other.device === device).length < slots;
    return !full.has(device) && hasSlot && (busy.length === 0 || memory <= capacity.memoryBytes);
  };
  return jobs.flatMap((job) => {
    if (job.started || (job.group && busy.some(({ group }) => group === job.group))) return [];
    const choices = job.gpus?.map(({ id }) => id) ?? [job.device];
    const device = choices.find((choice) => fits(choice, job)) ?? (job.now ? job.device : undefined);
    if (device) busy.push({ ...job, device });
    else for (const choice of choices) full.add(choice);
    return device ? { job, device } : [];
  });
}
