import { openLab } from '../lab.ts';
import { serveLab } from '../web/index.ts';
import type { CliContext } from './context.ts';

export async function serve(context: CliContext, { port }: { port: number }): Promise<void> {
  const { url } = await serveLab(await openLab(), { port });
  context.print({ url }, `The lab is at ${url}\nCtrl-C stops serving it. Runs go on.`);
}
