import { isAbove, order, read, visit, type Family, type Script } from './script.ts';

function* race(start: string, first: string, second: string, degree: string, quality: string): Script {
  const planeOf = (label: string): string =>
    quality === 'angle' ? `inclined plane ${label}` : `inclined plane with ${label} surface`;
  const block = read(/^\ta (brick|\w+ block)$/m, yield* visit(start, 'workshop'));
  const distances: number[] = [];
  for (const label of [first, second]) {
    distances.push(Number(read(/(\d+)%/, yield* order(`slide ${block} down ${planeOf(label)}`))));
  }
  if (distances[0] === distances[1]) return;
  const [fast, slow] = (yield* isAbove(distances[0], distances[1])) ? [first, second] : [second, first];
  yield { note: `so fast ${fast}, slow ${slow}` };
  const wantsFast = degree === 'steepest' || degree === 'least';
  yield { note: `need ${degree}: ${wantsFast ? `fast ${fast}` : `slow ${slow}`}` };
  yield* order(`focus on ${planeOf(wantsFast ? fast : slow)}`);
}

export const PLANES: Family[] = [[/inclined planes \((.+), (.+)\) has the (\w+) (\w+)/, race]];
