// Kills runs at random moments, and checks that each ends as the unbroken run does.
// usage: npx tsx bench/kills.ts [kills] [preset or file] [path=value]...
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { experimentOf, readSource } from '../src/main/experiments.ts';
import { parseAssignment } from '../src/main/settings.ts';
import { killAndCompare } from '../tests/faults/kills.ts';

const [count = '50', source = 'smoke', ...assignments] = process.argv.slice(2);
const experiment = experimentOf(readSource(source), assignments.map(parseAssignment));
const home = mkdtempSync(join(tmpdir(), 'multi2-kills-'));
console.log(`A failure leaves its runs in ${home}`);
const runs = await killAndCompare(home, experiment, Number(count), experiment.seed);
const landed = runs.flat();
console.table(Object.fromEntries(landed.map((name) => [name, landed.filter((other) => other === name).length])));
console.log(`${landed.length} kills in ${runs.length} runs, and each run ended identical to the unbroken one.`);
rmSync(home, { recursive: true });
