<script lang="ts">
  import ArrowDown from '@lucide/svelte/icons/arrow-down';
  import ArrowUp from '@lucide/svelte/icons/arrow-up';
  import ArrowUpToLine from '@lucide/svelte/icons/arrow-up-to-line';
  import X from '@lucide/svelte/icons/x';
  import { runLink } from '../../../contract/routes.ts';
  import type { RunSummary } from '../../../contract/run.ts';
  import { runTitle } from '../../format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import ActionButton from '../../ui/ActionButton.svelte';
  import { setupOf } from './table.ts';

  const SHOWN_JOBS = 100;

  const { runs }: { runs: RunSummary[] } = $props();
  const query = new Query(
    (lab) => lab.queue(),
    ({ topic }) => topic === 'queue',
  );
  const byId = $derived(new Map(runs.map((run) => [run.id, run])));
  const waiting = $derived((query.value ?? []).filter(({ started, runId }) => !started && byId.has(runId)));
</script>

{#if waiting.length > 0}
  <details class="card" open>
    <summary>
      <strong>Queue</strong> <span class="muted">{waiting.length} waiting for cores, memory or a device</span>
    </summary>
    <ol class="scrolls" aria-label="Queue">
      {#each waiting.slice(0, SHOWN_JOBS) as { runId, kind }, place (runId)}
        {const run = $derived(byId.get(runId)!)}
        {const moves = $derived([
          { icon: ArrowUpToLine, words: 'to the front', to: 0 },
          { icon: ArrowUp, words: 'earlier', to: Math.max(0, place - 1) },
          { icon: ArrowDown, words: 'later', to: Math.min(waiting.length - 1, place + 1) },
        ])}
        <li class="row">
          <span class="note number">{place + 1}</span>
          <a class="clipped" href={runLink(runId)}>{run.name}</a>
          <span class="note clipped setup">{kind === 'evaluate' ? 'Evaluation · ' : ''}{setupOf(run)}</span>
          {#each moves as { icon, words, to } (words)}
            <ActionButton
              quiet
              {icon}
              label="Move {runTitle(run)} {words}"
              disabled={to === place}
              what="move the run"
              request={(lab) => lab.moveInQueue(runId, to)}
            />
          {/each}
          <ActionButton
            quiet
            icon={X}
            label="Take {runTitle(run)} out"
            what="stop the run"
            request={(lab) => lab.stopRun(runId)}
          />
        </li>
      {/each}
    </ol>
  </details>
{/if}

<style>
  summary {
    padding: var(--space-2) var(--space-4);
  }
  ol {
    max-height: 9rem;
  }
  li {
    border-top: var(--border);
    padding: var(--space-1) var(--space-2) var(--space-1) var(--space-4);
  }
  .setup {
    flex: 1;
  }
</style>
