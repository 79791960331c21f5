<script lang="ts">
  import { isExample } from '../../../contract/example.ts';
  import type { LabApi } from '../../../contract/lab.ts';
  import type { RunEpisode } from '../../../contract/run.ts';
  import { formatCount } from '../../../reports/format.ts';
  import { formatMeasure } from '../../format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import ActionButton from '../../ui/ActionButton.svelte';
  import Badge from '../../ui/Badge.svelte';
  import Facts from '../../ui/Facts.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import { originOf, OUTCOME_LOOKS, outcomeOf } from './outcome.ts';
  import Transcript from './Transcript.svelte';

  const JUDGED_AGENTS: RunEpisode['stage'][] = ['warmup', 'offline', 'online'];

  /** Beside another, it has a `title` in place of its task's id, and its task is folded. */
  const props: { runId: string; episodeId: number; title?: string } = $props();
  const { runId, episodeId, title } = $derived(props);
  const query = new Query((lab) => lab.getEpisode(runId, episodeId));
  let judged = $state.raw<{ episode: RunEpisode; advantages: number[] }>();

  async function judge(lab: LabApi, episode: RunEpisode): Promise<void> {
    judged = { episode, advantages: await lab.advantages(runId, episode.id) };
  }
</script>

<Loaded {query} what="this episode">
  {#snippet children(episode)}
    {const steps = $derived(episode.segments.flatMap((segment) => segment.steps))}
    {const advantages = $derived(judged?.episode === episode ? judged.advantages : undefined)}
    {#key episode}
      <article class="card padded stack scrolls" aria-label={title ?? 'Episode'}>
        <header class="row spread">
          <h2>{title ?? episode.taskId}</h2>
          <Badge {...OUTCOME_LOOKS[outcomeOf(episode)]} />
        </header>
        <Facts
          facts={{
            ...(title ? {} : { Agent: originOf(episode) }),
            Score: formatMeasure(100 * episode.score),
            Steps: steps.length,
            Invalid: steps.filter((step) => !step.valid).length,
            Looping: steps.filter((step) => step.looping).length,
            Tokens:
              formatCount(episode.usage.tokens) +
              (title ? '' : ` (${formatCount(episode.usage.computedTokens)} computed)`),
          }}
        />
        {#if advantages}
          <p class="note">The advantage is Q − V, by the executor's critic and adapter at the end of this stage.</p>
        {:else if JUDGED_AGENTS.includes(episode.stage) && steps.length > 0 && !isExample(runId)}
          <ActionButton what="compute the advantages" request={(lab) => judge(lab, episode)}>
            Show each step's advantage
          </ActionButton>
        {/if}
        <Transcript {episode} {advantages} folded={title !== undefined} />
      </article>
    {/key}
  {/snippet}
</Loaded>
