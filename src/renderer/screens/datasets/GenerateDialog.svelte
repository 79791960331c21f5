<script lang="ts">
  import type { Storing } from '../../../contract/api/datasets.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import BenchmarkFields from '../draft/BenchmarkFields.svelte';
  import { Form } from '../draft/form.svelte.ts';
  import { openWhenMade } from './making.ts';
  import StoringFields from './StoringFields.svelte';

  const { onclose }: { onclose: () => void } = $props();
  const form = new Form({ changes: {} });
  let storing = $state<Storing>({ replace: false });
</script>

<Dialog
  title="Generate demonstrations"
  verb="Generate"
  request={(lab) => openWhenMade(lab.generateDataset(form.draft.changes, storing))}
  {onclose}
>
  <BenchmarkFields {form} also={['data.episodes', 'data.mistakeRate', 'seed']} />
  <StoringFields bind:storing />
</Dialog>
