<script lang="ts">
  import ChartColumn from '@lucide/svelte/icons/chart-column';
  import Copy from '@lucide/svelte/icons/copy';
  import GitCompare from '@lucide/svelte/icons/git-compare-arrows';
  import Play from '@lucide/svelte/icons/play';
  import Square from '@lucide/svelte/icons/square';
  import Tag from '@lucide/svelte/icons/tag';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { LabApi } from '../../../contract/lab.ts';
  import { link } from '../../../contract/routes.ts';
  import { isLive, isResumable, type RunSummary } from '../../../contract/run.ts';
  import { counted } from '../../format.ts';
  import { discard } from '../../lab/discard.ts';
  import ActionButton from '../../ui/ActionButton.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';

  const { runs, ondelete }: { runs: RunSummary[]; ondelete?: () => void } = $props();
  const ids = $derived(runs.map(({ id }) => id));
  const live = $derived(runs.filter(({ state }) => isLive(state)));
  const resumable = $derived(runs.filter(({ state }) => isResumable(state)));
  const sharedTags = $derived(runs[0].tags.filter((tag) => runs.every(({ tags }) => tags.includes(tag))));
  let typedTags = $state<string>();

  async function stop(lab: LabApi): Promise<void> {
    // Those that wait go first, so that none starts in the room that another leaves.
    const waitingFirst = live.toSorted((a, b) => Number(b.state === 'queued') - Number(a.state === 'queued'));
    for (const { id } of waitingFirst) await lab.stopRun(id);
  }

  async function resume(lab: LabApi): Promise<void> {
    for (const { id } of resumable.toSorted((a, b) => a.createdAt.localeCompare(b.createdAt))) await lab.resumeRun(id);
  }

  async function tag(lab: LabApi): Promise<void> {
    const [typed, replaced] = [
      (typedTags ?? '')
        .split(',')
        .map((word) => word.trim())
        .filter(Boolean),
      sharedTags,
    ];
    for (const { id, tags } of runs) await lab.tagRun(id, [...tags.filter((own) => !replaced.includes(own)), ...typed]);
  }

  async function remove(lab: LabApi): Promise<void> {
    await discard(lab, 'runs', ids, runs.length === 1 ? runs[0].name : counted(runs.length, 'run'));
    ondelete?.();
  }
</script>

<div class="row">
  {#if runs.length > 1}<Button primary icon={GitCompare} href={link('compare', { runs: ids.join() })}>
      Compare
    </Button>{/if}
  {#if live.length > 0}
    <ActionButton icon={Square} disabled={live.every(({ state }) => state === 'stopping')} what="stop" request={stop}>
      Stop
    </ActionButton>
  {/if}
  {#if resumable.length > 0}<ActionButton primary={runs.length === 1} icon={Play} what="resume" request={resume}>
      Resume
    </ActionButton>{/if}
  {#if runs.some(({ state }) => state === 'finished')}
    <Button icon={ChartColumn} href={link('reports', { sources: ids.join() })}>Report</Button>
  {/if}
  {#if runs.length === 1}<Button icon={Copy} href={link('new', { run: ids[0] })}>Clone</Button>{/if}
  <Button icon={Tag} label="Tag" onclick={() => (typedTags = sharedTags.join(', '))} />
  <ActionButton icon={Trash} label="Delete" disabled={live.length > 0} what="delete" request={remove} />
</div>
{#if typedTags !== undefined}
  <Dialog title="Tag {counted(runs.length, 'run')}" verb="Save" request={tag} onclose={() => (typedTags = undefined)}>
    <label class="labelled">Tags, with commas between them <input bind:value={typedTags} /></label>
  </Dialog>
{/if}
