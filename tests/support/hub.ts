import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export const sha256 = (content: string | Buffer) => createHash('sha256').update(content).digest('hex');
export const gitSha1 = (content: string | Buffer) =>
  createHash('sha1')
    .update(`blob ${Buffer.byteLength(content)}\0`)
    .update(content)
    .digest('hex');

/** A server on loopback that closes when the test ends. */
export async function localServer(listener: RequestListener) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(close);
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, close };
}

type Files = Record<string, string | Buffer>;

export interface FakeRepo {
  /** By commit. The last is `main`. */
  commits: Record<string, Files>;
  /** Makes the repository gated. */
  token?: string;
  brokenWeights?: boolean;
}

export const FIRST_COMMIT = 'a'.repeat(40);
export const SECOND_COMMIT = 'b'.repeat(40);

const CONFIG = {
  model_type: 'llama',
  vocab_size: 8,
  hidden_size: 8,
  intermediate_size: 8,
  num_hidden_layers: 1,
  num_attention_heads: 1,
};

/** All of a supported model but its weights. */
export const TINY_FILES = {
  'config.json': JSON.stringify(CONFIG),
  'tokenizer.json': '{}',
  'tokenizer_config.json': '{}',
};

/** Answers as Hugging Face does, with weights behind a redirect to another origin. */
export async function fakeHub(repos: Record<string, FakeRepo>) {
  const requests: { origin: 'hub' | 'cdn'; method?: string; url: string; authorization?: string }[] = [];
  const blobs = new Map<string, string | Buffer>();
  const cdn = await localServer(({ method, url = '', headers }, response) => {
    requests.push({ origin: 'cdn', method, url, authorization: headers.authorization });
    const blob = blobs.get(url);
    response.writeHead(blob === undefined ? 500 : 200).end(blob);
  });
  const hub = await localServer(({ method, url = '', headers }, response) => {
    requests.push({ origin: 'hub', method, url, authorization: headers.authorization });
    const [, id, revision, file] = /^\/(.+?)\/resolve\/(.+?)\/(.+)$/.exec(url) ?? [];
    const repo = repos[id];
    const refuse = (status: number, code: string, more = {}) =>
      response.writeHead(status, { 'x-error-code': code, ...more }).end();
    if (!repo) return refuse(401, 'RepoNotFound');
    if (repo.token && headers.authorization !== `Bearer ${repo.token}`) return refuse(401, 'GatedRepo');
    const commit = revision === 'main' ? Object.keys(repo.commits).at(-1)! : revision;
    const content = repo.commits[commit]?.[file];
    if (content === undefined) return refuse(404, 'EntryNotFound', { 'x-repo-commit': commit });
    const hash = sha256(content);
    if (!file.endsWith('.safetensors')) {
      return response.writeHead(200, { 'x-repo-commit': commit, etag: `W/"${gitSha1(content)}"` }).end(content);
    }
    if (!repo.brokenWeights) blobs.set(`/${hash}`, content);
    response
      .writeHead(302, { 'x-repo-commit': commit, 'x-linked-etag': `"${hash}"`, location: `${cdn.url}/${hash}` })
      .end();
  });
  return { ...hub, requests };
}

/** Points every Hugging Face variable away from the developer's own cache and token. */
export function hubEnvironment(endpoint: string, home: string) {
  return {
    HF_ENDPOINT: endpoint,
    HF_HOME: home,
    HF_HUB_CACHE: '',
    HF_TOKEN: '',
    HF_TOKEN_PATH: '',
    HF_HUB_OFFLINE: '',
  };
}
