import type { Device, ModelShape, Plan, Precision } from '../contract/compute.ts';
import { experimentSchema, type Experiment } from '../contract/experiment.ts';
import { planFor } from '../contract/plan.ts';
import { usable } from '../io/machine.ts';
import type { Job } from '../runs/runner-api.ts';
import { devicesFor, takeDevice } from './devices.ts';

function taken(plan: Plan): Plan {
  takeDevice(plan);
  return plan;
}

/** A job on a cluster was given no `room`, and has a GPU only if its experiment names one. */
export async function planToRun(experiment: Experiment, shape: ModelShape, room: Job['room']): Promise<Plan> {
  if (room) return taken(planFor(experiment, shape, room.device, room.memoryBytes));
  const [device] = await devicesFor(experiment.device === 'auto' ? 'cpu' : experiment.device, shape);
  return taken(planFor(experiment, shape, device, usable()));
}

/** For a model that is not trained. */
export function planToRead(precision: Precision, shape: ModelShape, device: Device): Plan {
  return taken(planFor(experimentSchema.parse({ method: 'react', precision }), shape, device, usable()));
}
