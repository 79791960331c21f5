<script lang="ts">
  import { untrack } from 'svelte';
  import type { ImportRequest } from '../../../contract/api/datasets.ts';
  import type { Rule } from '../../../contract/dataset.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import PathInput from '../../ui/PathInput.svelte';
  import Select from '../../ui/Select.svelte';
  import { BENCHMARK_OPTIONS } from '../draft/options.ts';
  import { openWhenMade } from './making.ts';
  import StoringFields from './StoringFields.svelte';

  const RULES: [Rule, string][] = [
    ['recursive', "TextCraft's recursive rule"],
    ['paper', "The paper's TextCraft rule"],
    ['benchmark', "The benchmark's rule"],
    ['recorded', 'As recorded'],
    ['whole', 'No cut: the task is the sub-goal'],
  ];

  const { given, onclose }: { given?: string; onclose: () => void } = $props();
  let request = $state<ImportRequest>({ source: untrack(() => given) ?? '', replace: false, skipBadRows: false });
</script>

<Dialog
  title="Import a dataset"
  verb="Import"
  request={(lab) => openWhenMade(lab.importDataset({ ...request, source: request.source.trim() }))}
  {onclose}
>
  <PathInput
    label="Source"
    placeholder="A path, or a Hugging Face id"
    required
    takesFolder
    bind:value={request.source}
  />
  <div class="pair">
    <Select
      stacked
      label="Benchmark"
      none="Tell from the rows"
      options={BENCHMARK_OPTIONS}
      value={request.benchmark}
      onchange={(name) => (request.benchmark = name || undefined)}
    />
    <Select
      stacked
      label="Sub-goals"
      none="As recorded, or by the usual rule"
      options={RULES}
      value={request.rule}
      onchange={(rule) => (request.rule = rule || undefined)}
    />
  </div>
  <StoringFields bind:storing={request} />
  <label class="row">
    <input type="checkbox" bind:checked={request.skipBadRows} />Leave bad rows out, and count them
  </label>
</Dialog>

<style>
  .pair {
    display: grid;
    gap: var(--space-3);
    grid-template-columns: 1fr 1fr;
  }
</style>
