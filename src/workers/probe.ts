// Tries a GPU in a process of its own, since a bad driver can take the process down: `probe.js <device> [only if fast]`.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CPU_PLAN, type Device } from '../contract/compute.ts';
import { messageOf } from '../contract/errors.ts';
import { checkNumbers, productSpeed } from '../engine/device-check.ts';
import { writeTinyModel } from '../engine/tiny-model.ts';
import { takeDevice, type Verdict } from './devices.ts';

/** WebGPU also runs on integrated graphics and on software, which may be no gain. */
const LEAST_GAIN = 1.5;

async function judge(device: Device, onlyIfFast: boolean): Promise<Verdict> {
  const plan = { ...CPU_PLAN, device };
  takeDevice(plan);
  if (onlyIfFast && device.provider === 'webgpu') {
    const gain = (await productSpeed('webgpu')) / (await productSpeed('cpu'));
    if (gain < LEAST_GAIN) return { fault: `it has ${gain.toPrecision(2)} times the CPU's speed` };
  }
  const folder = mkdtempSync(join(tmpdir(), 'multi2-probe-'));
  try {
    writeTinyModel(folder);
    await checkNumbers(folder, plan);
    const inHalf = checkNumbers(folder, { ...plan, device: { ...device, half: true }, precision: 'float16' });
    return {
      half: await inHalf.then(
        () => true,
        () => false,
      ),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const [device, onlyIfFast] = process.argv.slice(2);
void judge(JSON.parse(device) as Device, onlyIfFast === 'true')
  .catch((error: unknown) => ({ fault: messageOf(error) }))
  // Some drivers crash as a process ends in the usual way.
  .then((verdict) => process.send?.(verdict, () => process.kill(process.pid, 'SIGKILL')));
