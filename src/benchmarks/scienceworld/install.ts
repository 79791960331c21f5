import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import type { BenchmarkHost } from '../../contract/benchmark.ts';
import type { ScienceworldSettings } from '../../contract/benchmarks/scienceworld.ts';
import { InputError, messageOf } from '../../contract/errors.ts';
import { writeAtomically } from '../../io/atomic.ts';
import { download } from '../../io/download.ts';
import { readZipEntry } from '../../io/zip.ts';

const OFFICIAL_VERSION = '1.2.3';
const OFFICIAL_SHA256 = 'f4e1fdce0cdabe1bab7128a7e78ea820210d9db3c28d7272bcbbc3f3a1c5f0d7';
const MAX_JAR_BYTES = 200 * 2 ** 20;
const JAR_IN_WHEEL = 'scienceworld/scienceworld.jar';
const CLASS_IN_JAR = 'scienceworld/runtime/pythonapi/PythonInterface.class';
const JAVA_TIMEOUT_MS = 60_000;
const HOW_TO_GET_JAR =
  'Set benchmark.jar or SCIENCEWORLD_JAR to scienceworld.jar, or to the wheel from `pip download --no-deps scienceworld`.';

export interface Jar {
  bytes: Buffer;
  /** The release, or for any other build the start of its hash. */
  version: string;
}

const folderOf = (host: BenchmarkHost): string => resolve(host.dataFolder, 'scienceworld');
const jarPath = (host: BenchmarkHost, version: string): string => join(folderOf(host), `scienceworld-${version}.jar`);

export async function findJava(): Promise<{ command: string; version: string }> {
  const home = process.env.JAVA_HOME;
  const command = home ? resolve(home, 'bin', 'java') : 'java';
  try {
    const { stderr } = await promisify(execFile)(command, ['-version'], { timeout: JAVA_TIMEOUT_MS });
    return { command, version: /^.* version .*/m.exec(stderr)?.[0] ?? command };
  } catch {
    throw new InputError(
      `ScienceWorld needs Java 8 or later, and ${home ? `${command} (from JAVA_HOME)` : '`java`'} does not run. ` +
        'Install it with `sudo apt install default-jre-headless` (Debian, Ubuntu), `brew install --cask temurin` ' +
        '(macOS) or `winget install EclipseAdoptium.Temurin.21.JRE` (Windows), or set JAVA_HOME to one that you have.',
    );
  }
}

/** Reads the simulator from a JAR or a wheel, whatever the file is called. */
export async function readJar(path: string): Promise<Jar> {
  const refuse = (reason: string): never => {
    throw new InputError(`${path} ${reason}. ${HOW_TO_GET_JAR}`);
  };
  const file = await stat(path).catch(() => refuse('does not exist'));
  if (!file.isFile() || file.size > MAX_JAR_BYTES) refuse('is not a file of at most 200 MB');
  let bytes = await readZipEntry(path, JAR_IN_WHEEL, MAX_JAR_BYTES);
  if (!bytes && !(await readZipEntry(path, CLASS_IN_JAR, MAX_JAR_BYTES))) refuse('does not hold ScienceWorld');
  bytes ??= await readFile(path);
  const hash = createHash('sha256').update(bytes).digest('hex');
  return { bytes, version: hash === OFFICIAL_SHA256 ? OFFICIAL_VERSION : hash.slice(0, 12) };
}

/** The JAR or wheel that needs no download, if there is one. */
export function localJar(host: BenchmarkHost, setting?: string): string | undefined {
  const official = jarPath(host, OFFICIAL_VERSION);
  return setting || process.env.SCIENCEWORLD_JAR || (existsSync(official) ? official : undefined);
}

/** Puts the JAR in the workspace, where it cannot change under a running experiment. */
export async function installJar(
  settings: ScienceworldSettings,
  host: BenchmarkHost,
): Promise<{ path: string; version: string }> {
  const source = localJar(host, settings.jar);
  if (source) {
    const { bytes, version } = await readJar(source);
    const path = jarPath(host, version);
    if (!existsSync(path)) writeAtomically(path, bytes);
    return { path, version };
  }
  const path = jarPath(host, OFFICIAL_VERSION);
  await download(settings.downloadUrl, path, {
    sha256: OFFICIAL_SHA256,
    onProgress: (done, total) => host.onProgress?.('Downloading ScienceWorld', done, total),
  }).catch((error: unknown) => {
    throw error instanceof InputError ? new InputError(`${messageOf(error)} ${HOW_TO_GET_JAR}`) : error;
  });
  return { path, version: OFFICIAL_VERSION };
}
