<script lang="ts">
  import type { ComponentProps } from 'svelte';
  import type { LabApi } from '../../contract/lab.ts';
  import { attempt } from '../lab/toasts.svelte.ts';
  import Button from './Button.svelte';

  interface Props extends ComponentProps<typeof Button> {
    /** Follows "Could not", as in "stop the run". */
    what: string;
    request: (lab: LabApi) => Promise<unknown>;
  }
  const { what, request, ...look }: Props = $props();
  let busy = $state(false);

  /** It is not disabled meanwhile, which would take the keyboard's focus away. */
  async function perform(): Promise<void> {
    if (busy) return;
    busy = true;
    await attempt(what, request);
    busy = false;
  }
</script>

<Button {...look} aria-busy={busy} onclick={perform} />
