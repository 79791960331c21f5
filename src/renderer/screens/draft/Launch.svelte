<script lang="ts">
  import Copy from '@lucide/svelte/icons/copy';
  import Download from '@lucide/svelte/icons/download';
  import Play from '@lucide/svelte/icons/play';
  import type { Preview } from '../../../contract/api/drafts.ts';
  import { link } from '../../../contract/routes.ts';
  import { counted } from '../../format.ts';
  import { Action } from '../../lab/action.svelte.ts';
  import { saveFile } from '../../lab/files.svelte.ts';
  import type { Query } from '../../lab/query.svelte.ts';
  import { toasts } from '../../lab/toasts.svelte.ts';
  import { go } from '../../navigation.svelte.ts';
  import ActionButton from '../../ui/ActionButton.svelte';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Cost from './Cost.svelte';
  import { Form } from './form.svelte.ts';

  const { form, preview }: { form: Form; preview: Query<Preview> } = $props();
  const starting = new Action();
  const shown = $derived(preview.error === undefined ? preview.value : undefined);

  $effect(() => {
    void form.draft;
    starting.error = undefined;
  });

  function start(): Promise<void> {
    return starting.perform(async (lab) => {
      const { kind, id } = await lab.start(form.draft);
      Form.forget();
      go(link(kind, { id }));
    });
  }

  async function copy(text: string): Promise<void> {
    await navigator.clipboard.writeText(text);
    toasts.show({ title: 'Copied' });
  }
</script>

<aside class="stack" aria-label="Launch">
  <h2>{form.draft.grid && shown ? counted(shown.cells, 'cell') : 'One run'}</h2>
  <div class="card padded stack">
    {#if shown}
      <Cost draft={form.draft} />
      {#if starting.error}<Notice tone="bad" title="It did not start" message={starting.error} />{/if}
    {:else}
      <Notice tone="bad" title="A setting needs mending" message={preview.error} />
    {/if}
    {#if !form.draft.grid}
      <label class="row">
        <input
          type="checkbox"
          checked={form.draft.reuse ?? false}
          onchange={(event) => (form.draft = { ...form.draft, reuse: event.currentTarget.checked })}
        />
        Reuse other runs' stages
      </label>
    {/if}
    <Button primary icon={Play} aria-busy={starting.busy} onclick={start}>Start</Button>
  </div>
  {#if shown}
    <div class="card source">
      <div class="row spread">
        <h3>Command</h3>
        <ActionButton quiet icon={Copy} label="Copy the command" what="copy" request={() => copy(shown.command)} />
      </div>
      <pre>{shown.command}</pre>
    </div>
    <div class="card source file">
      <div class="row">
        <h3 class="clipped">{shown.fileName}</h3>
        <span class="pushed">
          <ActionButton quiet icon={Copy} label="Copy the file" what="copy" request={() => copy(shown.file)} />
        </span>
        <Button quiet icon={Download} label="Save the file" onclick={() => saveFile(shown.fileName, [shown.file])} />
      </div>
      <!-- svelte-ignore a11y_no_noninteractive_tabindex -->
      <pre class="scrolls" tabindex="0">{shown.file}</pre>
    </div>
  {/if}
</aside>

<style>
  aside {
    max-height: calc(100dvh - 6.5rem);
    position: sticky;
    top: var(--space-4);
  }
  .source {
    padding: var(--space-1) var(--space-1) var(--space-3) var(--space-4);
  }
  pre {
    padding-right: var(--space-3);
  }
  .file {
    display: flex;
    flex-direction: column;
    min-height: 6rem;
  }
</style>
