// Brings a checkout up to date. It runs before any package is installed, so it imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
const BUILD_STAMP = join(ROOT, 'out', 'sources.sha256');
const INSTALLED_LOCK = join(ROOT, 'node_modules', '.package-lock.json');

/** Runs a command in the checkout, and exits if it fails. Its output goes to stderr, which keeps `--json` clean. */
function step(title, command, args, options = {}) {
  console.error(`${title}…`);
  const { status, error } = spawnSync(command, args, { cwd: ROOT, stdio: ['ignore', 2, 2], ...options });
  if (status === 0) return;
  console.error(`${title} failed${error ? `: ${error.message}` : '; the cause is above'}.`);
  process.exit(1);
}

function requireSupportedNode() {
  if (parseInt(process.versions.node) >= 26) return;
  console.error(`Multi² Lab needs Node.js 26 or newer, and this is ${process.versions.node}.`);
  process.exit(1);
}

function packagesAreInstalled() {
  if (!existsSync(INSTALLED_LOCK)) return false;
  const packagesOf = (file) => JSON.parse(readFileSync(file, 'utf8')).packages;
  const installed = packagesOf(INSTALLED_LOCK);
  return Object.entries(packagesOf(join(ROOT, 'package-lock.json'))).every(
    ([path, wanted]) => path === '' || wanted.optional || installed[path]?.version === wanted.version,
  );
}

function installPackages() {
  // `npm ci` starts by deleting node_modules, which a run in progress may need, so an update is made in place.
  const command = existsSync(INSTALLED_LOCK) ? 'npm install --no-save' : 'npm ci';
  // The only scripts would fetch onnxruntime's CUDA provider and call this file again. `--global=false` is for
  // `npm install --global .`, whose settings reach this command.
  const flags = '--include=dev --ignore-scripts --global=false --no-audit --no-fund --loglevel=error';
  step('Installing packages', `${command} ${flags}`, [], { shell: true });
}

function hashOfSources() {
  const filesIn = (folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name));
  const paths = [
    'electron.vite.config.ts',
    'package.json',
    'package-lock.json',
    ...['src', 'resources'].flatMap(filesIn),
  ];
  const hash = createHash('sha256');
  for (const path of paths.sort()) {
    if (statSync(join(ROOT, path)).isFile()) hash.update(path).update(readFileSync(join(ROOT, path)));
  }
  return hash.digest('hex');
}

/** Installs the packages and builds, each only when it is needed. */
export function setUp() {
  requireSupportedNode();
  // An installed package comes built, and without its sources.
  if (!existsSync(join(ROOT, 'src'))) return;
  if (!packagesAreInstalled()) installPackages();
  const sources = hashOfSources();
  if (existsSync(BUILD_STAMP) && readFileSync(BUILD_STAMP, 'utf8') === sources) return;
  const electronVite = join(ROOT, 'node_modules/electron-vite/bin/electron-vite.js');
  step('Building', process.execPath, [electronVite, 'build', '--logLevel', 'warn']);
  writeFileSync(BUILD_STAMP, sources);
}
