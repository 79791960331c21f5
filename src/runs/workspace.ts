import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

/** The folders of a workspace. Any of them may not exist yet. */
export interface Workspace {
  home: string;
  runs: string;
  grids: string;
  datasets: string;
  benchmarks: string;
  models: string;
  queue: string;
  trash: string;
}

export function workspaceAt(
  folder: string = process.env.MULTI2_HOME || envPaths('multi2', { suffix: '' }).data,
): Workspace {
  const home = resolve(folder);
  return {
    home,
    runs: join(home, 'runs'),
    grids: join(home, 'grids'),
    datasets: join(home, 'datasets'),
    benchmarks: join(home, 'benchmarks'),
    models: join(home, 'models'),
    queue: join(home, 'queue.json'),
    trash: join(home, 'trash'),
  };
}
