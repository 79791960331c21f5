import { existsSync, readFileSync } from 'node:fs';
import { copyFile, mkdir, rename, rm, symlink } from 'node:fs/promises';
import { dirname, join, relative } from 'node:path';
import { InputError } from '../contract/errors.ts';
import { writeAtomically } from './atomic.ts';
import { download, networkReason, type DownloadOptions } from './download.ts';
import { expandHome } from './paths.ts';

interface HubRequest {
  repo: string;
  kind: 'model' | 'dataset';
  file: string;
  /** A branch, a tag or a commit. By default `main`. */
  revision?: string;
  onProgress?: DownloadOptions['onProgress'];
}

/** A file at one commit. `fetch` brings it into the cache, unless it is there, and gives its path. */
interface HubEntry {
  commit: string;
  /** Its size, if it is yet to download. */
  missingBytes?: number;
  fetch(): Promise<string>;
}

const COMMIT = /^[0-9a-f]{40}$/;
const SHA256 = /^[0-9a-f]{64}$/;
const HEAD_MILLISECONDS = 10_000;
const MAX_REDIRECTS = 5;

/** The hub gave no answer about the file, so the cache has the last word. */
class Unreachable extends Error {}

export function isRepoId(text: string): boolean {
  return /^(\w[\w.-]{0,95}\/)?\w[\w.-]{0,95}$/.test(text) && !/--|\.\./.test(text);
}

/** Whether a relative path, with `/` between its parts, stays inside the folder that it is joined to. */
export function staysInside(path: string): boolean {
  return path.split('/').every((part) => !/^\.{0,2}$|[\\:\p{Cc}]/u.test(part));
}

function hubHome(): string {
  return expandHome(process.env.HF_HOME || join(process.env.XDG_CACHE_HOME || '~/.cache', 'huggingface'));
}

function readTrimmed(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, 'utf8').trim() : undefined;
}

export function hubCache(): string {
  return expandHome(process.env.HF_HUB_CACHE || join(hubHome(), 'hub'));
}

export function hubTokenPath(): string {
  return expandHome(process.env.HF_TOKEN_PATH || join(hubHome(), 'token'));
}

export function authorization(): Record<string, string> {
  const token = process.env.HF_TOKEN?.trim() || readTrimmed(hubTokenPath());
  if (!token) return {};
  // `fetch` would quote a malformed header in its error, and so in a run's log.
  if (!/^[!-~]+$/.test(token)) throw new InputError('The Hugging Face token holds a space or an unusual character.');
  return { authorization: `Bearer ${token}` };
}

function repoFolder({ repo, kind }: HubRequest): string {
  return join(hubCache(), `${kind}s--${repo.replace('/', '--')}`);
}

function urlOf({ repo, kind, file }: HubRequest, revision: string): string {
  const endpoint = (process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '');
  const path = file.split('/').map(encodeURIComponent).join('/');
  return `${endpoint}/${kind === 'dataset' ? 'datasets/' : ''}${repo}/resolve/${encodeURIComponent(revision)}/${path}`;
}

/** Follows a renamed repository, but no redirect to another origin: that answer has the file's commit and hash. */
async function head(url: string, redirects = 0): Promise<Response> {
  const response = await fetch(url, {
    method: 'HEAD',
    redirect: 'manual',
    headers: { ...authorization(), 'accept-encoding': 'identity' },
    signal: AbortSignal.timeout(HEAD_MILLISECONDS),
  }).catch((error: unknown) => {
    throw new Unreachable(networkReason(error));
  });
  const location = response.headers.get('location');
  if (location === null || response.headers.has('x-linked-etag') || redirects === MAX_REDIRECTS) return response;
  const next = new URL(location, url);
  return next.origin === new URL(url).origin ? head(next.href, redirects + 1) : response;
}

function refusal({ repo, kind }: HubRequest, revision: string, response: Response): Error {
  const code = response.headers.get('x-error-code');
  if (code === 'GatedRepo') {
    return new InputError(
      `The ${kind} ${repo} is gated. Ask for access on its Hugging Face page, then set HF_TOKEN to a token of that account.`,
    );
  }
  if (code === 'RevisionNotFound') return new InputError(`The ${kind} ${repo} has no revision ${revision}.`);
  if ([401, 403, 404].includes(response.status)) {
    return new InputError(
      `The ${kind} ${repo} was not found on Hugging Face (${response.status}). Check the spelling; ` +
        'if it is private or gated, set HF_TOKEN to a token that can read it.',
    );
  }
  return new Unreachable(`the server answered ${response.status}`);
}

async function linkSnapshot(blob: string, snapshot: string): Promise<void> {
  await mkdir(dirname(snapshot), { recursive: true });
  const staged = `${snapshot}.${process.pid}.part`;
  await rm(staged, { force: true });
  // Windows allows links only in developer mode.
  await (process.platform === 'win32' ? copyFile(blob, staged) : symlink(relative(dirname(snapshot), blob), staged));
  await rename(staged, snapshot);
}

async function askHub(request: HubRequest, revision: string): Promise<HubEntry | undefined> {
  const folder = repoFolder(request);
  const response = await head(urlOf(request, revision));
  const { headers, status } = response;
  const commit = headers.get('x-repo-commit') ?? '';
  // Mirrors send no error code. At a commit that is known, their 404 can only be about the file.
  const code = headers.get('x-error-code') ?? (status === 404 && COMMIT.test(revision) ? 'EntryNotFound' : undefined);
  if (code === 'EntryNotFound') {
    if (COMMIT.test(commit)) writeAtomically(join(folder, '.no_exist', commit, request.file), '');
    return undefined;
  }
  if (status >= 400) throw refusal(request, revision, response);

  const etag = (headers.get('x-linked-etag') ?? headers.get('etag') ?? '').replace(/^W\/|"/g, '');
  if (!COMMIT.test(commit) || !/^[\w-]+$/.test(etag))
    throw new Unreachable('the server does not answer as the hub does');
  const snapshot = join(folder, 'snapshots', commit, request.file);
  return {
    commit,
    missingBytes: existsSync(snapshot) ? 0 : Number(headers.get('x-linked-size') ?? headers.get('content-length')),
    async fetch(): Promise<string> {
      if (!existsSync(snapshot)) {
        const blob = join(folder, 'blobs', etag);
        await download(urlOf(request, commit), blob, {
          sha256: SHA256.test(etag) ? etag : undefined,
          gitSha1: COMMIT.test(etag) ? etag : undefined,
          headers: authorization(),
          onProgress: request.onProgress,
        });
        await linkSnapshot(blob, snapshot);
      }
      const ref = join(folder, 'refs', revision);
      if (revision !== commit && readTrimmed(ref) !== commit) writeAtomically(ref, commit);
      return snapshot;
    },
  };
}

/** Finds a file without downloading it. Undefined when the repository lacks it. */
export async function findHubFile(request: HubRequest): Promise<HubEntry | undefined> {
  const { repo, kind, file, revision = 'main' } = request;
  if (!isRepoId(repo)) throw new InputError(`${JSON.stringify(repo)} is not a Hugging Face id, such as owner/name.`);
  for (const path of [file, revision]) {
    if (!staysInside(path)) throw new InputError(`${JSON.stringify(path)} is not a path inside ${repo}.`);
  }

  const folder = repoFolder(request);
  const pinned = COMMIT.test(revision);
  const commit = pinned ? revision : readTrimmed(join(folder, 'refs', revision));
  let cached: { entry: HubEntry | undefined } | undefined;
  if (commit) {
    const snapshot = join(folder, 'snapshots', commit, file);
    if (existsSync(snapshot)) cached = { entry: { commit, fetch: () => Promise.resolve(snapshot) } };
    else if (existsSync(join(folder, '.no_exist', commit, file))) cached = { entry: undefined };
  }
  if (cached && pinned) return cached.entry;

  try {
    if (/^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) throw new Unreachable('HF_HUB_OFFLINE is set');
    return await askHub(request, revision);
  } catch (error) {
    // What is on disk stays usable when the hub is away, or no longer shows the repository.
    if (cached) return cached.entry;
    if (!(error instanceof Unreachable)) throw error;
    throw new InputError(`Could not download ${file} of the ${kind} ${repo}, and it is not cached: ${error.message}.`);
  }
}

/** The file's path in the Hugging Face cache, laid out as Python's client does. Undefined when the repository lacks it. */
export async function hubFile(request: HubRequest): Promise<string | undefined> {
  return (await findHubFile(request))?.fetch();
}
