// What the page and its Python worker say to each other.

/** What a check or a grader found, for the page to read. */
export interface Facts {
  passed?: boolean;
  exercise?: string;
  feedback?: string | null;
  check?: string;
}

/** What a model is doing. It is shown only until the next one, or until the cell ends. */
export interface Activity {
  label: string;
  done?: number;
  total?: number;
  /** What the model has written so far. */
  text?: string;
}

/** One thing that a cell showed, as lessons/session.py sends it. */
export interface Output {
  stdout?: string;
  stderr?: string;
  note?: string;
  error?: string;
  /** The class of the error. */
  kind?: string;
  "text/plain"?: string;
  "text/html"?: string;
  "application/vnd.toolcourse+json"?: Facts;
  /** A picture of a chat's run so far, as HTML. The next one replaces it. */
  preview?: string;
  /** Says that the cell left a conversation to carry on. */
  chat?: true;
  /** The page adds this and the next itself. Null ends the activity. */
  activity?: Activity | null;
  /** The name of a download in live/download.js that the cell could not do without. */
  needs?: string;
  /** How far a run of the Workbench has come, as JSON. */
  news?: string;
}

export interface CellToRun {
  source: string;
  label: string;
  /** Hidden code to run first. */
  grader?: string;
}

/** The learner's own model. Python is told all of this, and never the key. */
export interface OwnModel {
  api: "openai-chat" | "openai-responses" | "anthropic";
  address: string;
  model: string;
}

/** What in_page/ask.py is asked. With a model, the tutor answers. */
export interface Question {
  text: string;
  byMeaning: boolean;
  model?: OwnModel;
  /** The learner's code and its error, for the tutor. */
  work?: string;
}

export interface AskResult {
  passages: Passage[];
  /** A search's question, with its typing mistakes corrected. */
  searchedFor?: string;
  /** What the tutor wrote. */
  answer?: string;
  /** Why there is no answer, or why the search could not use meaning. */
  problem?: string;
}

export interface Passage {
  number: number;
  page: string;
  heading: string;
  url: string;
  excerpt: string;
}

export interface Script {
  title: string;
  slug: string;
  blocks: string[];
}

export type Request =
  | { operation: "start" | "reset" }
  | { operation: "run"; cell: CellToRun; ownModel?: OwnModel }
  | { operation: "chat"; message: string }
  | { operation: "workbench"; action: string; data: string }
  | { operation: "prompts"; sources: string[] }
  | { operation: "ask"; question: Question }
  | { operation: "script"; script: Script };

/** What each operation answers with. A run answers whether the cell finished without an error. */
export interface Answers {
  start: undefined;
  reset: undefined;
  run: boolean;
  chat: boolean;
  workbench: string;
  prompts: Array<string | null>;
  ask: AskResult;
  script: string;
}

/** Python asks the page for one of the services in live/services.js. */
export interface Call {
  call: number;
  service: string;
  data: unknown;
}

/** A call gets any number of pieces, then one answer or one failure. */
export interface CallReply {
  call: number;
  piece?: unknown;
  answer?: unknown;
  failure?: { kind: string; message: string };
}

/** A request gets any number of outputs, then one answer or one failure. */
export type Reply =
  | { id: number; output: Output }
  | { id: number; answer: unknown }
  | { id: number; failure: string }
  | ({ id: number } & Call)
  | { hangUp: number }
  | { crash: string };
