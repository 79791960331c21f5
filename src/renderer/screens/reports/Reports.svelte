<script lang="ts">
  import Save from '@lucide/svelte/icons/save';
  import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
  import Trash from '@lucide/svelte/icons/trash-2';
  import type { LabApi } from '../../../contract/lab.ts';
  import type { ReportSettings } from '../../../contract/report.ts';
  import { link } from '../../../contract/routes.ts';
  import { counted } from '../../format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import { attempt, toasts } from '../../lab/toasts.svelte.ts';
  import { choose, go } from '../../navigation.svelte.ts';
  import ActionButton from '../../ui/ActionButton.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import Empty from '../../ui/Empty.svelte';
  import ExportButton from '../../ui/ExportButton.svelte';
  import Page from '../../ui/Page.svelte';
  import Segments from '../../ui/Segments.svelte';
  import Select from '../../ui/Select.svelte';
  import type { ScreenProps } from '../screen.ts';
  import Artefacts from './Artefacts.svelte';
  import SourcesDialog from './SourcesDialog.svelte';

  const { runs, choices }: ScreenProps = $props();
  const library = new Query(
    (lab) => lab.listReports(),
    ({ topic }) => topic === 'library',
  );
  const grids = new Query(async (lab) => (await lab.listGrids()).grids);
  const finished = $derived(runs.filter(({ state }) => state === 'finished'));
  const saved = $derived(library.value?.find(({ name }) => name === choices.report));

  const newestNamed = (name: string): { id: string } | undefined => grids.value?.find((grid) => grid.name === name);

  /** With no choice made, it is of the latest grid or run that has finished. */
  const sources = $derived.by((): string[] => {
    if (choices.sources) return choices.sources.split(',').map(decodeURIComponent);
    const latestGrid = grids.value?.find(({ cells }) => cells.some(({ run }) => run === finished[0]?.id));
    return (
      saved?.sources.map((source) => newestNamed(source)?.id ?? source) ??
      (finished.length > 0 ? [latestGrid?.id ?? finished[0].id] : [])
    );
  });
  const titleOf = (source: string): string =>
    [...(grids.value ?? []), ...runs].find(({ id }) => id === source)?.name ?? source;
  const report: ReportSettings = $derived({
    name: saved?.name ?? (sources.length === 1 ? titleOf(sources[0]) : 'report'),
    sources,
    paper: choices.paper ? choices.paper === 'yes' : (saved?.paper ?? false),
    width: (choices.width ?? saved?.width) === 'double' ? 'double' : 'single',
  });
  const about = $derived(sources.length > 3 ? counted(sources.length, 'source') : sources.map(titleOf).join(', '));
  let choosing = $state(false);
  let typedName = $state<string>();

  async function save(lab: LabApi): Promise<void> {
    const name = typedName!.trim();
    if (name !== saved?.name && library.value?.some((other) => other.name === name))
      throw new Error(`Another report is named ${name}.`);
    // By its name, a grid is followed when it is extended.
    const lasting = sources.map((source) => (newestNamed(titleOf(source))?.id === source ? titleOf(source) : source));
    await lab.saveReport({ ...report, name, sources: lasting });
    choose({ report: name });
  }

  async function forget(lab: LabApi, gone: ReportSettings): Promise<void> {
    await lab.deleteReport(gone.name);
    const perform = (): void => void attempt('undo that', (current) => current.saveReport(gone));
    toasts.show({ title: `Deleted the report ${gone.name}`, action: { label: 'Undo', perform } });
    go(link('reports'));
  }
</script>

<Page title="Reports" about={sources.length > 0 ? `Of ${about}` : undefined} fitted>
  {#snippet actions()}
    {#if library.value?.length}
      <Select
        label="Saved"
        none="None"
        options={library.value.map(({ name }) => [name, name])}
        value={saved?.name}
        onchange={(name) => go(link('reports', { report: name }))}
      />
    {/if}
    {#if saved}<ActionButton
        icon={Trash}
        label="Delete this report"
        what="delete the report"
        request={(lab) => forget(lab, saved)}
      />{/if}
    {#if sources.length > 0}
      <Button icon={Save} onclick={() => (typedName = report.name)}>Save</Button>
      <ExportButton primary request={{ kind: 'report', report, what: 'bundle' }}>Export everything</ExportButton>
    {/if}
  {/snippet}
  {#if sources.length === 0}
    <Empty title="Nothing to report yet">
      Tables and figures appear once a <a href={link('new')}>run</a> or a cell of a <a href={link('grids')}>grid</a> has finished.
    </Empty>
  {:else if library.value && (grids.value || grids.error)}
    <div class="toolbar">
      <Button icon={SlidersHorizontal} onclick={() => (choosing = true)}>Choose sources</Button>
      <Segments
        label="Width"
        options={[
          ['single', 'One column'],
          ['double', 'Two columns'],
        ]}
        value={report.width}
        onchange={(width) => choose({ width })}
      />
      <label class="row">
        <input
          type="checkbox"
          checked={report.paper}
          onchange={(event) => choose({ paper: event.currentTarget.checked ? 'yes' : 'no' })}
        />
        Show the paper's numbers beside ours
      </label>
    </div>
    <Artefacts {report} finishedRuns={finished.length} shownId={choices.show} />
  {/if}
</Page>

{#if choosing}
  <SourcesDialog
    grids={grids.value ?? []}
    runs={finished}
    {sources}
    {titleOf}
    onchoose={(chosen) => choose({ sources: chosen.map(encodeURIComponent).join() })}
    onclose={() => (choosing = false)}
  />
{/if}
{#if typedName !== undefined}
  <Dialog title="Save the report" verb="Save" request={save} onclose={() => (typedName = undefined)}>
    <label class="labelled">Name <input required maxlength="200" bind:value={typedName} /></label>
    <p class="note">It holds no numbers, so it follows its sources as their runs finish.</p>
  </Dialog>
{/if}
