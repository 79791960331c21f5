// Starts a JVM inside a worker thread, as a runner does, prints the JVM's process id, and waits to be killed.
import childProcess from 'node:child_process';
import { syncBuiltinESMExports } from 'node:module';
import { isMainThread, Worker } from 'node:worker_threads';
import { tsImport } from 'tsx/esm/api';

if (isMainThread) {
  new Worker(new URL(import.meta.url), { argv: process.argv.slice(2) });
} else {
  const { spawn } = childProcess;
  let child;
  childProcess.spawn = (...parameters) => (child = spawn(...parameters));
  syncBuiltinESMExports();
  const { Jvm } = await tsImport('../../src/benchmarks/scienceworld/jvm.ts', import.meta.url);
  await Jvm.start(JSON.parse(process.argv[2]));
  console.log(child.pid);
  setInterval(() => {}, 1000);
}
