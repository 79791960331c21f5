// Each platform's app is built on that platform, since it carries the Node that builds it.
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

const { arch, config, execPath, platform } = process;

if (Object.entries(config.variables).some(([name, value]) => name.startsWith('node_shared') && value === true)) {
  throw new Error(`${execPath} needs libraries of this machine. Build the app with a Node from nodejs.org.`);
}

const nodeLicences = ['LICENSE', '../LICENSE'].map((path) => join(dirname(execPath), path)).filter(existsSync);
const RUNTIMES = 'node_modules/onnxruntime-node/bin/*';

export default {
  appId: 'lab.multi2.desktop',
  icon: 'resources/icon.png',
  artifactName: '${name}-${version}-${os}-${arch}.${ext}',
  // Runners are plain Node, which cannot read an asar archive, and they use most of the app's files.
  asar: false,
  npmRebuild: false,
  files: ['out', 'resources', `!${RUNTIMES}/!(${platform})`, `!${RUNTIMES}/${platform}/!(${arch})`],
  extraResources: [execPath, ...nodeLicences].map((from) => ({ from, to: `node/${basename(from)}` })),
  // No AppImage: its files vanish when the window closes, and runs go on after that.
  linux: { target: 'tar.gz', executableName: 'multi2-lab', category: 'Science' },
  // Signed ad hoc, without which Apple silicon starts nothing.
  mac: { target: 'dmg', category: 'public.app-category.developer-tools', identity: '-', hardenedRuntime: false },
  win: { target: 'nsis', executableName: 'multi2-lab' },
};
