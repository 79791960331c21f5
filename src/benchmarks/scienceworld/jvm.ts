import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { connect, type Socket } from 'node:net';
import { basename, dirname } from 'node:path';
import { createInterface } from 'node:readline';
import { EnvironmentFault, messageOf } from '../../contract/errors.ts';
import { splitLines } from '../../io/text.ts';
import { callRequest, constructRequest, parseReply, Reference, type JavaValue } from './py4j.ts';

export interface JvmOptions {
  java: string;
  jar: string;
  heapMegabytes: number;
  timeoutSeconds: number;
}

/** One collector thread and the quick compiler alone leave the cores to the model. */
const FLAGS = [
  '-XX:+UseSerialGC',
  '-XX:TieredStopAtLevel=1',
  '-XX:-UsePerfData',
  '-XX:+ExitOnOutOfMemoryError',
  '-Xms64m',
];
const KEPT_ERROR_CHARACTERS = 400;
const MAX_REPLY_MEGABYTES = 100;
const GATEWAY_SERVER = new Reference('GATEWAY_SERVER');

/** A Java process, called over py4j. Any failure ends it, and is an `EnvironmentFault` for every later call. */
export class Jvm {
  private readonly process: ChildProcessWithoutNullStreams;
  private readonly exited: Promise<void>;
  private socket?: Socket;
  private fault?: EnvironmentFault;
  private errorOutput = '';
  /** Those who wait for a line, oldest first. */
  private readonly waiting: { resolve(line: string): void; reject(fault: EnvironmentFault): void }[] = [];

  static async start(options: JvmOptions): Promise<Jvm> {
    const jvm = new Jvm(options);
    const port = await jvm.nextLine();
    jvm.connect(Number(port));
    await jvm.closePort();
    return jvm;
  }

  private constructor(private readonly options: JvmOptions) {
    // The gateway exits when its stdin closes, so it cannot outlive this process, however that ends.
    const gateway = ['py4j.GatewayServer', '--die-on-broken-pipe', '0'];
    this.process = spawn(
      options.java,
      [`-Xmx${options.heapMegabytes}m`, ...FLAGS, '-cp', basename(options.jar), ...gateway],
      {
        // A class path cannot name a folder with a colon in it.
        cwd: dirname(options.jar),
        windowsHide: true,
      },
    );
    this.exited = new Promise((resolve) => this.process.once('close', () => resolve()));
    this.process.on('error', (error) => this.fail(`could not start: ${error.message}`));
    this.process.on('close', (code, signal) =>
      this.fail(`ended (${signal ?? `exit code ${code}`}). ${this.errorOutput}`),
    );
    const keepOutput = (text: string): void => {
      this.errorOutput = (this.errorOutput + text).slice(-KEPT_ERROR_CHARACTERS);
    };
    this.process.stderr.setEncoding('utf8').on('data', keepOutput);
    const output = createInterface(this.process.stdout).on('line', (line) => {
      if (!/^\d+$/.test(line)) return keepOutput(line);
      output.removeAllListeners('line').close();
      // The simulator prints on every step, and a full pipe would block it.
      this.process.stdout.resume();
      this.waiting.shift()?.resolve(line);
    });
    // Only a call's timer keeps Node alive, so a JVM that was never stopped does not hold up the exit.
    for (const stream of this.process.stdio) (stream as Socket).unref();
    this.process.unref();
  }

  get alive(): boolean {
    return !this.fault;
  }

  construct(className: string): Promise<Reference> {
    return this.send(constructRequest(className));
  }

  call<Result extends JavaValue>(target: Reference, method: string, ...parameters: JavaValue[]): Promise<Result> {
    return this.send(callRequest(target, method, parameters));
  }

  async stop(): Promise<void> {
    this.fail('was stopped');
    this.process.ref();
    for (const stream of this.process.stdio) (stream as Socket).ref();
    await this.exited;
  }

  private connect(port: number): void {
    this.socket = connect({ host: '127.0.0.1', port, noDelay: true }).unref();
    this.readReplies(this.socket).then(
      () => this.fail(`closed its connection. ${this.errorOutput}`),
      (error: unknown) => this.fail(`lost its connection: ${messageOf(error)}`),
    );
  }

  private async readReplies(socket: Socket): Promise<void> {
    for await (const { text } of splitLines(socket.setEncoding('utf8'), 'its replies', MAX_REPLY_MEGABYTES)) {
      this.waiting.shift()?.resolve(text);
    }
  }

  /** py4j lets whoever connects run any Java, so it stops listening once we are in, and we must be alone. */
  private async closePort(): Promise<void> {
    const serverClass = await this.call<Reference>(GATEWAY_SERVER, 'getClass');
    const privateField = async (name: string): Promise<Reference> => {
      const field = await this.call<Reference>(serverClass, 'getDeclaredField', name);
      await this.call(field, 'setAccessible', true);
      return this.call<Reference>(field, 'get', GATEWAY_SERVER);
    };
    await this.call(await privateField('sSocket'), 'close');
    const connections = await this.call<number>(await privateField('connections'), 'size');
    if (connections > 1) throw this.fail('was reached by another program as it started');
  }

  private async send<Result extends JavaValue>(request: string): Promise<Result> {
    const line = this.nextLine();
    if (this.alive) this.socket?.write(request);
    try {
      const { ok, value } = parseReply(await line);
      if (ok) return value as Result;
      throw new Error(String(value instanceof Reference ? await this.call(value, 'toString') : value));
    } catch (error) {
      throw this.fail(`failed: ${messageOf(error)}`);
    }
  }

  private async nextLine(): Promise<string> {
    if (this.fault) throw this.fault;
    const { timeoutSeconds } = this.options;
    const timer = setTimeout(() => this.fail(`did not answer within ${timeoutSeconds} s`), timeoutSeconds * 1000);
    try {
      return await new Promise((resolve, reject) => this.waiting.push({ resolve, reject }));
    } finally {
      clearTimeout(timer);
    }
  }

  private fail(reason: string): EnvironmentFault {
    this.fault ??= new EnvironmentFault(`ScienceWorld's Java process ${reason}`.trim());
    this.process.kill('SIGKILL');
    this.socket?.destroy();
    for (const waiter of this.waiting.splice(0)) waiter.reject(this.fault);
    return this.fault;
  }
}
