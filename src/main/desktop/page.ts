// The page has a scheme of its own, since one from file:// could read any file of the machine.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { net, protocol } from 'electron';
import { staysInside } from '../../io/hub.ts';
import { packagePath } from '../../io/package.ts';

const SCHEME = 'multi2';
export const PAGE_URL = `${SCHEME}://lab/index.html`;

/** Must come before the app is ready. */
export function registerPageScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

export function servePage(): void {
  protocol.handle(SCHEME, ({ url }) => {
    const path = new URL(url).pathname.slice(1);
    if (!staysInside(path)) return new Response(null, { status: 404 });
    return net.fetch(pathToFileURL(join(packagePath('out', 'renderer'), path)).href);
  });
}
