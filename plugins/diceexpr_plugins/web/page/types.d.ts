// What the page and `api.py` say to each other. Every figure arrives as text, ready to show.

type View = "exactly" | "at-least" | "at-most";
type Options = Record<string, string | boolean>;

/** All that a draft holds. A link holds all but the shelf. */
interface State {
  text: string;
  dialect: string;
  /** The length of the file whose name chose the dialect, or 0 if none did. */
  fileLength: number;
  view: View;
  exact: boolean;
  /** A transformer's name, or "" for the odds. */
  find: string;
  options: Options;
  /** How many answers to find, or 0 for the transformer's own number. */
  top: number;
  /** Which of them is laid over the original. */
  pick: number;
  /** For the names that have no value in the text. */
  values: Record<string, string>;
  /** The chance or the mean that a sweep seeks. */
  target: string;
  /** The words that a sheet's lines must hold. */
  search: string;
  /** The options of the other tabs. */
  shelf: Record<string, Options>;
}

interface PlotLine {
  label: string;
  xs: number[];
  ys: number[];
  texts: string[];
}

/** The block of that name in docs/bots.md. */
interface Plot {
  x_label: string;
  y_label: string;
  mark: "bars" | "stacks" | "shades" | "points" | "lines" | "steps-pre" | "steps-post";
  places: [number, string][];
  pitch: number;
  x_names: string[];
  lines: PlotLine[];
}

/** A text, or its pieces, each with whether it is struck out. */
type Cell = string | [string, boolean][];

interface Table {
  caption: string;
  header: string[];
  /** The first cell of a row is its heading. */
  rows: Cell[][];
  /** Whether each column is of figures. */
  numeric?: boolean[];
  /** From 0 to 1, for each cell after the first. */
  shades?: number[][];
  look?: "shaded" | "barred";
}

type Block =
  | { kind: "figures"; figures: [string, string][]; legend: boolean }
  | { kind: "sentences"; sentences: string[] }
  | { kind: "note" | "line"; text: string }
  | ({ kind: "table" } & Table)
  | ({ kind: "plot" } & Plot);

interface Panel {
  title: string;
  /** What the title stands for, unless the title is the roll. */
  expression: string;
  views: { exactly: Block[] } & Partial<Record<View, Block[]>>;
}

interface SheetRow {
  title: string;
  line: number;
  /** The expression, or for a table just its roll. */
  name: string;
  expression: string;
  /** Empty if it was refused. */
  summary: string;
  faults: string[];
}

interface Problem {
  message: string;
  line?: number | null;
  column?: number | null;
  rewrites?: string[];
  /** Whether the text is right, and only something else is wanted. */
  advice?: boolean;
}

interface Found {
  name: string;
  expression: string;
  comment: string;
  /** The original, with this answer laid over it. */
  panels: Panel[];
}

interface Reply {
  problems: Problem[];
  notes?: string[];
  /** Those that have no value in the text, each with its default or else no text. */
  names?: Record<string, string>;
  /** The dialect that read the whole text, if one did. */
  dialect?: string | null;
  swept?: boolean;
  estimated?: boolean;
  panels?: Panel[];
  sheet?: SheetRow[];
  found?: Found[];
  /** Whether more answers may be found. */
  more?: boolean;
  rolls?: Roll[];
  text?: string;
}

interface Face {
  face: string;
  rerolled: boolean;
  exploded: boolean;
}

interface Die {
  value: string;
  unused: boolean;
  faces: Face[];
}

interface Throw {
  /** Empty if the text before it says what was thrown. */
  name: string;
  dice: Die[];
}

interface Roll {
  title: string;
  expression: string;
  line: number;
  total: string;
  labels: [string, string][];
  luck: string;
  /** The expression in pieces, each with the dice that were thrown there. */
  workings: { text: string; throws: Throw[] }[];
  /** The states of each loop. */
  tables: Table[];
  /** What was left out of a roll with too many dice to draw. */
  omitted: string;
}

interface Option {
  name: string;
  help: string;
  kind: "switch" | "choice" | "whole" | "text";
  choices: string[];
  default: string | boolean;
  required: boolean;
}

interface Finder {
  name: string;
  label: string;
  help: string;
  prompt?: string;
  options: Option[];
  /** First values for its options. */
  preset?: Options;
}

interface Example {
  game: string;
  title: string;
  state: Partial<State>;
}

/** `start.json`: all that is needed to draw the page before any back end has answered. */
interface Start {
  backend: "server" | "pyodide";
  dialects: { name: string; help: string; suffixes: string[] }[];
  finders: Finder[];
  examples: Example[];
  guide: Record<string, [string, string][]>;
  /** The odds of the first example. */
  first: Reply;
}

type Rollable = { expression: string; title?: string };
/** Rolls an expression, and shows it under the box or in some other place. */
type Roller = (what: Rollable, place?: HTMLElement) => void;

type Ask = (action: string, request: object, signal?: AbortSignal) => Promise<Reply>;

interface Backend {
  ask: Ask;
  isReady: () => boolean;
}
