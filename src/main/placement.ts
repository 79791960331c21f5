// Which devices an experiment may run on, and what it takes of them.
import { CPU, type Device } from '../contract/compute.ts';
import { InputError } from '../contract/errors.ts';
import type { Experiment } from '../contract/experiment.ts';
import type { Memory } from '../contract/memory.ts';
import { expectedMemory, planFor } from '../contract/plan.ts';
import type { Preferences } from '../contract/preferences.ts';
import type { ModelFacts } from '../runs/runner-api.ts';
import { capacityOf } from './scheduler/admission.ts';

export interface Placement {
  /** Those that it fits in, and the memory that it takes with the first. */
  devices: Device[];
  memory: Memory;
}

/** Refuses an experiment that fits in none of the devices that were found for it. */
export function placeHere(
  experiment: Experiment,
  { shape, devices }: ModelFacts,
  { scheduler }: Preferences,
): Placement {
  const { memoryBytes } = capacityOf(scheduler);
  const refusals: unknown[] = [];
  const plans = devices.flatMap((found) => {
    const given = found.provider !== 'cpu' && scheduler.gpuMemoryGigabytes;
    try {
      return planFor(experiment, shape, given ? { ...found, memoryBytes: 1e9 * given } : found, memoryBytes);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      refusals.push(error);
      return [];
    }
  });
  if (plans.length === 0) throw refusals[0];
  return { devices: plans.map(({ device }) => device), memory: expectedMemory(experiment, shape, plans[0]) };
}

/** A cluster's nodes cannot be seen from here, so the job checks its own device. It has a GPU only if it names one. */
export function placeOnCluster(experiment: Experiment, { shape }: ModelFacts): Placement {
  const provider = experiment.device === 'auto' ? 'cpu' : experiment.device;
  const device = provider === 'cpu' ? CPU : { ...CPU, provider, memoryBytes: Infinity, half: true };
  return { devices: [], memory: expectedMemory(experiment, shape, planFor(experiment, shape, device, Infinity)) };
}
