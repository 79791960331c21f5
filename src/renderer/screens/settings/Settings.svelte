<script lang="ts">
  import { counted, formatBytes } from '../../format.ts';
  import { Query } from '../../lab/query.svelte.ts';
  import ActionButton from '../../ui/ActionButton.svelte';
  import Facts from '../../ui/Facts.svelte';
  import { labelOf } from '../../ui/fields.ts';
  import Loaded from '../../ui/Loaded.svelte';
  import Page from '../../ui/Page.svelte';
  import Section from '../../ui/Section.svelte';
  import Checks from './Checks.svelte';
  import Models from './Models.svelte';
  import PreferenceFields from './PreferenceFields.svelte';
  import SecretRow from './SecretRow.svelte';
  import Trash from './Trash.svelte';

  const PLACED_SECTIONS = ['version', 'scheduler', 'benchmarks'];

  const machine = new Query(
    (lab) => lab.machine(),
    ({ topic }) => topic === 'machine',
  );
  const checks = new Query((lab) => lab.checks());
  const refresh = (): void => machine.retry();
</script>

<Page title="Settings">
  <Loaded query={machine} what="the settings">
    {#snippet children({ workspace, preferences, capacity, models, modelCache, secrets, trash })}
      <div class="columns">
        <Section title="Devices">
          <Checks query={checks} kind="essentials" />
          <Checks query={checks} kind="gpus" />
          {#if checks.value?.canInstallCuda}
            <div class="row">
              <ActionButton
                what="install the CUDA provider"
                request={(lab) => lab.installCuda().then(() => checks.retry())}
              >
                Install the CUDA provider
              </ActionButton>
            </div>
          {/if}
          <PreferenceFields {preferences} section="scheduler" />
          <p class="note">
            That comes to {counted(capacity.cpuJobs, 'run')} at a time on the CPU, with {counted(
              capacity.threads,
              'thread',
            )} each, in
            {formatBytes(capacity.memoryBytes)}. Each GPU takes one more.
          </p>
        </Section>
        <Section title="Benchmark data">
          <Checks query={checks} kind="benchmarks" />
          <PreferenceFields {preferences} section="benchmarks" onsaved={() => checks.retry()} />
          <div class="row">
            {#each ['alfworld', 'scienceworld'] as const as name (name)}
              <ActionButton
                what="get {labelOf(name)}"
                request={(lab) => lab.downloadBenchmark(name).then(() => checks.retry())}
              >
                Get {labelOf(name)}
              </ActionButton>
            {/each}
          </div>
        </Section>
        <Models {models} {modelCache} onchange={refresh} />
        <Section title="Tokens and keys">
          <div class="card">
            <SecretRow
              secret="hubToken"
              label="Hugging Face token"
              help="For gated and private models. It is kept where Hugging Face's own tools keep it"
              isSet={secrets.hubToken}
              onchange={refresh}
            />
            <SecretRow
              secret="apiKey"
              label="Endpoint key"
              help="For an OpenAI-compatible API. It is kept in memory until the lab closes"
              isSet={secrets.apiKey}
              onchange={refresh}
            />
          </div>
        </Section>
        <Section title="Workspace">
          <div class="card padded stack">
            <Facts facts={{ Folder: workspace }} />
            <p class="note">
              Runs, datasets and reports are here. To use another folder, start the lab with MULTI2_HOME set to it.
            </p>
          </div>
          <Trash {trash} />
        </Section>
        {#each Object.keys(preferences).filter((section) => !PLACED_SECTIONS.includes(section)) as section (section)}
          <Section title={labelOf(section)}><PreferenceFields {preferences} {section} /></Section>
        {/each}
      </div>
    {/snippet}
  </Loaded>
</Page>

<style>
  .columns {
    display: grid;
    gap: var(--space-6);
    grid-template-columns: repeat(auto-fit, minmax(min(40rem, 100%), 1fr));
  }
</style>
