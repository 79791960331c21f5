<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import Square from '@lucide/svelte/icons/square';
  import { isLive, isResumable, type Run } from '../../../contract/run.ts';
  import { formatDuration, methodTitle } from '../../../reports/format.ts';
  import { formatMoment } from '../../format.ts';
  import { Action } from '../../lab/action.svelte.ts';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import StateBadge from '../../ui/StateBadge.svelte';

  const { run }: { run: Run } = $props();
  const control = new Action();
</script>

<header class="row spread">
  <div class="stack title">
    <div class="row">
      <h1>{run.name}</h1>
      <StateBadge state={run.state} />
    </div>
    <p class="muted">
      {methodTitle(run.experiment)} · {run.benchmark} · {run.model} · seed {run.seed} · started {formatMoment(
        run.createdAt,
      )} ·
      {formatDuration(run.elapsedSeconds)}
    </p>
  </div>
  {#if isLive(run.state)}
    <Button
      icon={Square}
      disabled={control.busy || run.state === 'stopping'}
      onclick={() => control.perform((lab) => lab.stopRun(run.id))}
    >
      Stop
    </Button>
  {:else if isResumable(run.state)}
    <Button primary icon={Play} disabled={control.busy} onclick={() => control.perform((lab) => lab.resumeRun(run.id))}>
      Resume
    </Button>
  {/if}
</header>
{#if control.error}<Notice tone="bad" title="The lab could not do that" message={control.error} />{/if}

<style>
  .title {
    --gap: var(--space-1);
    overflow-wrap: anywhere;
  }
  h1 {
    margin-right: var(--space-1);
  }
</style>
