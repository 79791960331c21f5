<script lang="ts">
  import type { Game, GameSetup } from '../../../contract/api/playground.ts';
  import { Action } from '../../lab/action.svelte.ts';
  import Empty from '../../ui/Empty.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Page from '../../ui/Page.svelte';
  import type { ScreenProps } from '../screen.ts';
  import GameSetupForm from './GameSetupForm.svelte';
  import GameTable from './GameTable.svelte';

  const { runs }: ScreenProps = $props();
  const opening = new Action();
  let game = $state.raw<Game>();

  function open(setup: GameSetup): Promise<void> {
    game = undefined;
    return opening.perform(async (lab) => (game = await lab.openGame(setup)));
  }
</script>

<Page
  title="Playground"
  about="Play a task by hand, or step a trained agent through it. Nothing here is recorded."
  fitted
>
  <div class="panes">
    <GameSetupForm {runs} busy={opening.busy} onopen={open} />
    {#if game}
      {#key game.id}<GameTable bind:game />{/key}
    {:else}
      <div>
        {#if opening.error}
          <Notice tone="bad" title="The task did not open" message={opening.error} />
        {:else if opening.busy}
          <Empty title="Opening the task…">An agent's model takes a few seconds to load.</Empty>
        {:else}
          <Empty title="No task is open">Choose one on the left, and press Play.</Empty>
        {/if}
      </div>
    {/if}
  </div>
</Page>
