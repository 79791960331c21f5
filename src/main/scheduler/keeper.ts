// The keeper process: `keeper.js <workspace> <id>`.
import { setTimeout as sleep } from 'node:timers/promises';
import { workspaceAt } from '../../runs/workspace.ts';
import { pulse, retire } from './keepers.ts';
import { Scheduler } from './scheduler.ts';

const POLL_MILLISECONDS = { local: 250, cluster: 2000 };

async function keep(home: string, keeper: string): Promise<void> {
  const workspace = workspaceAt(home);
  const scheduler = new Scheduler(workspace, keeper);
  try {
    for (let kept; (kept = scheduler.keeps());) {
      pulse(workspace, keeper);
      await scheduler.advance();
      await sleep(POLL_MILLISECONDS[kept]);
    }
  } finally {
    retire(workspace, keeper);
  }
}

void keep(process.argv[2], process.argv[3]);
