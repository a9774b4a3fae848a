// What the Workbench stores, and what its Python, in in_page/workbench/, answers with.
import type { OwnModel } from "../types/messages.js";

/** A user's file, decoded. It stays text, so that only the command's readers interpret it. */
export interface TextFile {
  name: string;
  text: string;
}

export interface Inputs {
  tools: TextFile | null;
  /** Edited descriptions, by the tool's name. They take the place of those in the file. */
  descriptions: Record<string, string>;
  requests: TextFile | null;
  system: string;
}

/** Who answers. `own` is missing until the user has named their server. */
export interface Answerer {
  kind: "course" | "words" | "own";
  own?: OwnModel;
}

/** Each reply as JSON text, by its request's fingerprint. */
export type Replies = Record<string, string>;

/** A finished run. Python scores it again from these, whenever its results are needed. */
export interface Run extends Inputs {
  startedAt: number;
  answerer: Answerer;
  replies: Replies;
  /** How many replies were recorded, live or reused. */
  sources: Record<string, number>;
}

/** A run that was stopped, or that failed, with the live replies that it had got. */
export interface StoppedRun {
  startedAt: number;
  answerer: Answerer;
  replies: Replies;
  /** Whether it was started with Run afresh. */
  afresh: boolean;
}

export interface Project extends Inputs {
  latest: Run | null;
  /** The run that the latest is compared with. */
  baseline: Run | null;
  /** Whether later runs are compared with this same baseline. */
  keepsBaseline: boolean;
  /** Each is kept until its answerer has finished a run. */
  unfinished: StoppedRun[];
}

export interface Fault {
  tool: string;
  kind: string;
  detail: string;
}

export interface Tool {
  name: string;
  /** The one in the file. */
  description: string;
  parameters: string[];
  suggestion: string | null;
}

export interface Tools {
  tools: Tool[];
  faults: Fault[];
  tokens: number;
}

export interface LabelledRequest {
  id: string;
  /** By the name of the column. */
  cells: Record<string, string>;
  /** The tools that are right, with null for no tool. */
  right: Array<string | null>;
  isHeldOut: boolean;
}

/** A held-out row has only `isRight` and `isHeldOut`. */
export interface Row {
  isRight: boolean;
  isHeldOut?: true;
  request: string;
  needed: string;
  called: string;
  problem: string;
}

export interface Results {
  who: string;
  score: string;
  accuracy: number;
  interval: [number, number];
  heldOut: number;
  splits: Array<{ name: string; score: string; change: string }>;
  comparison: string | null;
  fixed: Row[];
  broken: Row[];
  notScoredCount: number;
  notScored: Row[];
  misses: Array<{ needed: string | null; chosen: string | null; rows: Row[] }>;
  faults: Fault[];
  untested: string[];
}

/** What Python tells the page during a run. */
export interface News {
  total?: number;
  rows?: Row[];
  replies?: Replies;
  /** The seconds that a rate limit is about to be waited for. */
  pause?: number;
}

export type Said = { message: string } | { results: string[] };

export interface Turn {
  said: Said;
  who: string;
  text: string;
  calls: Array<{ name: string; text: string }>;
  problem: string;
  /** The conversation before this turn, as an `earlier_messages` cell. Empty if it is the first. */
  earlier: string;
  /** The conversation with this turn, for Python to carry on. */
  history: string;
}

export interface Exports {
  names: string[];
  forCi?: string;
  toCompare?: string;
  forABaseline?: string;
}

/** A file that was read, as the changes that it makes to the project. */
export interface Read {
  changes: Partial<Project>;
  warnings: string[];
}

/** The actions of in_page/workbench/actions.py. Bytes cross in base64. */
export interface Actions {
  sample(): Partial<Project>;
  readTools(project: Inputs, name: string, bytes: string, isAnEdit: boolean): Read;
  readRequests(project: Inputs, name: string, bytes: string): Read;
  tools(project: Inputs): Tools;
  requests(project: Inputs): LabelledRequest[];
  changeRequest(project: Inputs, id: string | null, row: object | null): TextFile | null;
  chat(project: Inputs, answerer: Answerer, history: string, said: Said): Turn;
  run(inputs: Inputs & { startedAt: number }, answerer: Answerer, earlier: Replies): Run;
  results(latest: Run, baseline: Run | null): Results;
  exports(project: Project, answerer: Answerer): Exports;
  export(project: Project, answerer: Answerer, name: string): string;
}
