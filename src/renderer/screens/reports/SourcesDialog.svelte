<script lang="ts">
  import { untrack } from 'svelte';
  import type { Grid } from '../../../contract/grid.ts';
  import type { RunSummary } from '../../../contract/run.ts';
  import { counted } from '../../format.ts';
  import Dialog from '../../ui/Dialog.svelte';
  import FormRow from '../../ui/FormRow.svelte';
  import Ticks from '../../ui/Ticks.svelte';

  interface Props {
    grids: Pick<Grid, 'id' | 'name' | 'cells'>[];
    runs: RunSummary[];
    sources: string[];
    titleOf: (source: string) => string;
    onchoose: (sources: string[]) => void;
    onclose: () => void;
  }
  const { grids, runs, sources, titleOf, onchoose, onclose }: Props = $props();
  let chosen = $state.raw(untrack(() => sources));

  const kinds = $derived.by(() => {
    const ofGrids = grids.map(({ id, name, cells }) => [id, `${name} (${counted(cells.length, 'cell')})`] as const);
    // A grid's name means the grid.
    const names = [...new Set(runs.map(({ name }) => name))].filter(
      (name) => !grids.some((grid) => grid.name === name),
    );
    const others = sources.filter((source) => !names.includes(source) && !grids.some(({ id }) => id === source));
    return [
      { label: 'Grids', help: 'Each with all its finished cells', options: ofGrids },
      {
        label: 'Experiments',
        help: 'Each with every finished run of that name',
        options: names.map((name) => [name, name] as const),
      },
      {
        label: 'Others',
        help: 'Tick single runs in Runs, and press Report',
        options: others.map((id) => [id, `${titleOf(id)} ${id.slice(0, 4)}`] as const),
      },
    ].filter(({ options }) => options.length > 0);
  });

  function confirm(): void {
    if (chosen.length === 0) throw new Error('Tick at least one source.');
    onchoose(chosen);
  }
</script>

<Dialog title="Sources" verb="Show" request={confirm} {onclose}>
  <div class="card">
    {#each kinds as { label, help, options } (label)}
      {const isOwn = (source: string): boolean => options.some(([value]) => value === source)}
      <FormRow {label} {help} wide>
        <Ticks
          {options}
          chosen={chosen.filter(isOwn)}
          onchange={(own) => (chosen = [...chosen.filter((source) => !isOwn(source)), ...own])}
        />
      </FormRow>
    {/each}
  </div>
</Dialog>
