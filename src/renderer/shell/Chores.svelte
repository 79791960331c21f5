<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import { upload } from '../lab/files.svelte.ts';
  import { Query } from '../lab/query.svelte.ts';
  import { attempt } from '../lab/toasts.svelte.ts';
  import Button from '../ui/Button.svelte';
  import Meter from '../ui/Meter.svelte';

  const chores = new Query(
    (lab) => lab.chores(),
    ({ topic }) => topic === 'chores',
  );
</script>

{#if upload.progress}
  <div class="stack">Uploading<Meter label="Uploading" share={upload.progress.done / upload.progress.total} /></div>
{/if}
{#each chores.value ?? [] as { id, title, activity, done, total } (id)}
  <div class="stack">
    <span class="row spread">
      <span class="clipped" title={activity}>{title}</span>
      <Button
        quiet
        icon={X}
        label="Cancel: {title}"
        onclick={() => attempt('cancel that', (lab) => lab.cancelChore(id))}
      />
    </span>
    <Meter label={title} share={done / total} />
  </div>
{/each}

<style>
  div {
    padding: var(--space-2);
  }
</style>
