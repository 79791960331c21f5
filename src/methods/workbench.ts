import type { Benchmark } from '../contract/benchmark.ts';
import type { Experiment } from '../contract/experiment.ts';
import type { Journal } from '../contract/journal.ts';
import { Backbone } from '../engine/backbone.ts';
import { Decoder } from '../engine/decoding/decoder.ts';
import { loadAdapter, saveAdapter, type Adapter } from '../engine/lora.ts';
import { Tokenizer } from '../engine/tokenizer.ts';
import { Trainer } from '../engine/trainer.ts';
import { Checkpoints } from './checkpoints.ts';
import { Contexts } from './context.ts';

export interface Job {
  experiment: Experiment;
  modelFolder: string;
  benchmark: Benchmark;
  journal: Journal;
}

/** The model, the benchmark and the records that every stage works with. */
export class Workbench {
  readonly experiment: Experiment;
  readonly benchmark: Benchmark;
  readonly journal: Journal;
  readonly backbone: Backbone;
  readonly tokenizer: Tokenizer;
  readonly contexts: Contexts;
  readonly trainer: Trainer;
  readonly decoder: Decoder;

  constructor(
    job: Job,
    readonly checkpoints: Checkpoints,
  ) {
    this.experiment = job.experiment;
    this.benchmark = job.benchmark;
    this.journal = job.journal;
    this.backbone = new Backbone(job.modelFolder, job.experiment.lora);
    this.tokenizer = new Tokenizer(job.modelFolder);
    this.contexts = new Contexts(this.tokenizer, job.experiment.agent, this.backbone.config.window);
    this.trainer = new Trainer(this.backbone);
    this.decoder = new Decoder(this.backbone, this.tokenizer.eos, () => {
      checkpoints.pause();
    });
  }

  publish(name: string, adapter: Adapter): void {
    const { lora, model } = this.experiment;
    saveAdapter(this.journal.adapterFolder(name), adapter, { layout: this.backbone.layout, lora, baseModel: model });
  }

  /** A finished stage hands its adapter on through its PEFT folder, so what is exported is what was used. */
  published(name: string): Promise<Adapter> {
    let adapter = this.loaded.get(name);
    if (!adapter)
      this.loaded.set(name, (adapter = loadAdapter(this.journal.adapterFolder(name), this.backbone.layout)));
    return adapter;
  }

  private readonly loaded = new Map<string, Promise<Adapter>>();
}
