<script lang="ts">
  import FastForward from '@lucide/svelte/icons/fast-forward';
  import Pause from '@lucide/svelte/icons/pause';
  import StepForward from '@lucide/svelte/icons/step-forward';
  import { onDestroy, tick } from 'svelte';
  import type { Game, GameTurn } from '../../../contract/api/playground.ts';
  import { formatMeasure } from '../../format.ts';
  import { Action } from '../../lab/action.svelte.ts';
  import Badge from '../../ui/Badge.svelte';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Segments from '../../ui/Segments.svelte';
  import { OUTCOME_LOOKS, outcomeOf } from '../episodes/outcome.ts';
  import Transcript from '../episodes/Transcript.svelte';

  let { game = $bindable() }: { game: Game } = $props();
  const playing = new Action();
  let kind = $state<'command' | 'subgoal'>('command');
  let text = $state('');
  let automatic = $state(false);
  let transcript = $state<HTMLElement>();
  let closed = false;
  onDestroy(() => (closed = true));

  function take(turn: GameTurn): Promise<void> {
    return playing.perform(async (lab) => {
      do {
        const next = await lab.playTurn(game.id, turn);
        if (closed) return;
        game = next;
        await tick();
        transcript?.scrollTo({ top: transcript.scrollHeight });
      } while (automatic && !game.over);
    });
  }

  async function playOn(): Promise<void> {
    automatic = true;
    await take({ kind: 'agent', text: '' });
    automatic = false;
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (playing.busy) return;
    void take({ kind, text });
    text = '';
  }
</script>

<article class="card stack" aria-label="Game">
  <header class="row">
    <h2 class="clipped">{game.taskId}</h2>
    <span class="pushed muted number">Score {formatMeasure(100 * game.score)}</span>
    {#if game.over}<Badge {...OUTCOME_LOOKS[outcomeOf(game)]} />{/if}
  </header>
  <div class="padded stack scrolls" role="log" aria-label="Episode" bind:this={transcript}>
    <Transcript episode={game} observation={game.observation} />
  </div>
  <footer class="stack">
    {#if playing.error}<Notice tone="bad" title="That turn was not played" message={playing.error} />{/if}
    {#if game.over}
      <p class="muted" role="status">The episode is over. Press Play to start it again, or choose another task.</p>
    {:else}
      {#if game.agent !== 'none'}
        <div class="row">
          {#if game.agent === 'hierarchical'}
            <Segments
              label="What you type"
              options={[
                ['command', 'Type a command'],
                ['subgoal', 'Type a sub-goal'],
              ]}
              value={kind}
              onchange={(chosen) => (kind = chosen)}
            />
          {/if}
          <span class="pushed"></span>
          <Button icon={StepForward} aria-busy={playing.busy} onclick={() => take({ kind: 'agent', text: '' })}>
            Agent's next move
          </Button>
          <Button icon={automatic ? Pause : FastForward} onclick={() => (automatic ? (automatic = false) : playOn())}>
            {automatic ? 'Pause' : 'Play to the end'}
          </Button>
        </div>
      {/if}
      <form class="row" onsubmit={submit}>
        <input
          aria-label={kind === 'command' ? 'Command' : 'Sub-goal'}
          placeholder={kind === 'command' ? 'A command for the environment' : 'A sub-goal for the executor'}
          autocomplete="off"
          required
          bind:value={text}
          {@attach (input) => input.focus()}
        />
        <Button primary type="submit">Send</Button>
      </form>
    {/if}
  </footer>
</article>

<style>
  article {
    gap: 0;
  }
  header,
  footer {
    padding: var(--space-3) var(--space-4);
  }
  [role='log'] {
    border-block: var(--border);
    flex: 1;
  }
  input {
    flex: 1;
  }
</style>
