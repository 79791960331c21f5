<script lang="ts">
  import ChartColumn from '@lucide/svelte/icons/chart-column';
  import { EXAMPLE_GRID } from '../../../contract/example.ts';
  import type { LabApi } from '../../../contract/lab.ts';
  import { link } from '../../../contract/routes.ts';
  import { go } from '../../navigation.svelte.ts';
  import ActionButton from '../../ui/ActionButton.svelte';

  async function open(lab: LabApi): Promise<void> {
    await lab.addExample();
    go(link('grid', { id: EXAMPLE_GRID }));
  }
</script>

<article class="card padded row">
  <div class="stack">
    <h2>Explore a finished study</h2>
    <p class="muted">
      The example tests the paper's claims on ALFWorld: six methods and their ablations, with their curves, tables and a
      few episodes.
    </p>
  </div>
  <ActionButton icon={ChartColumn} what="open the example" request={open}>Open the example</ActionButton>
</article>

<style>
  article {
    gap: var(--space-5);
    padding-inline: var(--space-5);
  }
  div {
    --gap: var(--space-1);
    flex: 1;
  }
</style>
