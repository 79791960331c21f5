// Installs the lab outside the checkout, and runs a tiny experiment and an export there, from an empty folder.
// usage: node scripts/check-install.js <tarball | git | app>...
import assert from 'node:assert/strict';
import { execFileSync, execSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { ROOT } from './setup.js';

const OUTPUT = { encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] };

/** As docs/install.md says. A global package goes to `scratch` too, and not among the machine's. */
function npmInstall(scratch, ...args) {
  const env = { ...process.env, ONNXRUNTIME_NODE_INSTALL: 'skip' };
  execFileSync('npm', ['install', '--prefix', scratch, '--prefer-offline', ...args], { ...OUTPUT, cwd: scratch, env });
}

/** Each installs under `scratch`, and gives the command that starts the lab. */
const INSTALLS = {
  tarball(scratch) {
    const packed = execFileSync('npm', ['pack', '--silent', '--pack-destination', scratch], { ...OUTPUT, cwd: ROOT });
    npmInstall(scratch, '--global', join(scratch, packed.trim()));
    return [join(scratch, 'bin', 'multi2')];
  },

  /** Of the last commit. */
  git(scratch) {
    const commit = execSync('git rev-parse HEAD', { ...OUTPUT, cwd: ROOT }).trim();
    npmInstall(scratch, `git+${pathToFileURL(ROOT).href}#${commit}`);
    return [join(scratch, 'node_modules', '.bin', 'multi2')];
  },

  /** What `npm run dist` left, on the Node that it carries. */
  app(scratch) {
    const dist = join(ROOT, 'dist');
    const unpacked = readdirSync(dist).find((name) => /^mac(-\w+)?$|-unpacked$/.test(name));
    const bundle = readdirSync(join(dist, unpacked)).find((name) => name.endsWith('.app'));
    cpSync(join(dist, unpacked, bundle ? `${bundle}/Contents/Resources` : 'resources'), scratch, { recursive: true });
    return [join(scratch, 'node', 'node'), join(scratch, 'app', 'out', 'main', 'cli.js')];
  },
};

function check(kind, scratch) {
  const [command, ...start] = INSTALLS[kind](scratch);
  const cwd = join(scratch, 'an empty folder');
  mkdirSync(cwd);
  const env = { ...process.env, MULTI2_HOME: join(scratch, 'workspace') };
  const multi2 = (...args) => JSON.parse(execFileSync(command, [...start, ...args, '--json'], { ...OUTPUT, cwd, env }));

  const { id, state, results } = multi2('run', join(ROOT, 'tests', 'support', 'tiny.yaml'));
  assert.equal(state, 'finished');
  assert.deepEqual(
    results.map(({ stage }) => stage),
    ['warmup', 'offline', 'online'],
  );
  // A bundle needs the fonts and the WebAssembly of other packages.
  const { files } = multi2('export', id, 'bundle', '--out', join(cwd, 'paper'));
  assert(files.some((file) => file.endsWith('.pdf')) && files.every(existsSync));
  assert(multi2('report', 'show', 'example').runs > 0);
}

const kinds = process.argv.slice(2);
assert(
  kinds.length > 0 && kinds.every((kind) => kind in INSTALLS),
  `Name some of: ${Object.keys(INSTALLS).join(', ')}`,
);
for (const kind of kinds) {
  const scratch = mkdtempSync(join(tmpdir(), 'multi2 install '));
  try {
    check(kind, scratch);
    console.log(`The ${kind} install works.`);
  } finally {
    rmSync(scratch, { recursive: true, maxRetries: 10 });
  }
}
