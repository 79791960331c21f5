import { z } from 'zod';
import { InputError } from '../contract/errors.ts';
import { networkReason } from '../io/download.ts';
import { authorization } from '../io/hub.ts';

const TIMEOUT_MILLISECONDS = 30_000;
const infoSchema = z.object({ sha: z.string(), siblings: z.array(z.object({ rfilename: z.string() })) });

/** The files of a Hugging Face dataset, and the commit that they belong to. */
export async function listHubDataset(repo: string, revision: string): Promise<{ commit: string; files: string[] }> {
  const { HF_ENDPOINT, HF_HUB_OFFLINE = '' } = process.env;
  const failure = (reason: string): InputError =>
    new InputError(`Could not list the Hugging Face dataset ${repo}, and no file or folder has that name: ${reason}.`);
  if (/^(1|on|yes|true)$/i.test(HF_HUB_OFFLINE)) throw failure('HF_HUB_OFFLINE is set');

  const endpoint = (HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const response = await fetch(`${endpoint}/api/datasets/${repo}/revision/${encodeURIComponent(revision)}`, {
    headers: authorization(),
    signal: AbortSignal.timeout(TIMEOUT_MILLISECONDS),
  }).catch((error: unknown) => {
    throw failure(networkReason(error));
  });
  if ([401, 403, 404].includes(response.status)) {
    throw failure(`it has no revision ${revision}, or is private. Check the spelling, or set HF_TOKEN`);
  }
  if (!response.ok) throw failure(`the server answered ${response.status}`);
  const info = infoSchema.safeParse(await response.json().catch(() => undefined));
  if (!info.success) throw failure('the server does not answer as the hub does');
  return { commit: info.data.sha, files: info.data.siblings.map(({ rfilename }) => rfilename) };
}
