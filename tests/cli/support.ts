import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { packagePath } from '../../src/io/package.ts';

interface Options {
  input?: string;
  cwd?: string;
  env?: Record<string, string>;
}

/** Starts the built command line on the workspace `home`. */
export function start(home: string, args: string[], { input = '', cwd, env }: Options = {}) {
  const child = spawn(process.execPath, [packagePath('out', 'main', 'cli.js'), ...args], {
    cwd,
    env: { ...process.env, MULTI2_HOME: home, ...env },
  });
  child.stdin.end(input);
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]).then(
    ([stdout, stderr, [code]]) => ({ stdout, stderr, code }),
  );
  return { child, ended };
}

export function multi2(...args: Parameters<typeof start>) {
  return start(...args).ended;
}

/** The lines of JSON from a command that must succeed. */
export async function jsonLines(home: string, args: string[], options?: Options) {
  const { stdout, stderr, code } = await multi2(home, [...args, '--json'], options);
  if (code !== 0) throw new Error(`Exit ${code}: ${stderr}`);
  return stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
}
