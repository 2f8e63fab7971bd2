// The types that the page's modules share. Those of the server's messages are in api.d.ts.

type Routes = import("./api").Routes;
type Route = keyof Routes;
type RequestTo<R extends Route> = Routes[R]["request"];
type Reply<R extends Route> = Routes[R]["reply"];
/** A request with no field that its route lacks. */
type Exact<B, R extends Route> = B extends Blob
  ? B
  : B & Record<Exclude<keyof B, keyof RequestTo<R>>, never>;
type StreamLine = Reply<"zip">[number];
type StreamRoute = { [R in Route]: Reply<R> extends StreamLine[] ? R : never }[Route];
type Picture = import("./api").StoredPicture;
type Setup = import("./api").Setup;
type Settings = import("./api").SettingsOutput;
type ClassInfo = import("./api").RoomClass;
type Metric = "euclidean" | "cosine";
/** Text, or a key in the catalogue with its values. */
type Phrase = string | { key: string; values?: Record<string, Phrase | number> };

type XY = number[];
type Box = number[];
type Strokes = XY[][];

type Falsy = false | 0 | "" | null | undefined;
type Nested<T> = T | Falsy | Nested<T>[];
type Child = Nested<Node | string>;
type Attributes<E> = Record<string, unknown> & {
  [K in keyof HTMLElementEventMap as `on${K}`]?: (
    event: HTMLElementEventMap[K] & { target: E },
  ) => unknown;
};
type Builder<Tags> = <Tag extends keyof Tags & string>(
  selector: Tag | `${Tag}.${string}`,
  first?: Attributes<Tags[Tag]> | Child,
  ...children: Child[]
) => Tags[Tag];

interface Signal<A extends unknown[] = []> {
  listen(listener: (...values: A) => unknown): void;
  fire(...values: A): void;
  /** Resolves when it next fires. */
  next(): Promise<unknown>;
}
/** Something that a person does. It shows its own errors. */
type Action<A extends unknown[]> = (...values: A) => Promise<void>;

interface NoticeOptions {
  tone?: "problem";
  actions?: Record<string, () => void>; // by label
  details?: Phrase[];
  progress?: number[];
  seconds?: number; // without it, the notice stays
}

// The stored records. docs/formats.md describes them.

/** A record's key and its new value. A value of undefined deletes it. */
// biome-ignore lint/suspicious/noExplicitAny: IndexedDB holds values of every type and version.
type Change = [key: string, value: any];
type Records = { pad: Pad; room: Room; token: string; credit: string; prompted: boolean } & {
  [P in keyof Collections as `${P}:${string}`]: Collections[P];
};
interface Collections {
  class: ClassRecord;
  example: Omit<Example, "id">;
  step: Step;
  arrival: Arrival;
  blocked: { order: number };
  outbox: OutboxRecord;
  attended: { classes: RoomClass[]; round: Round; delivered: number };
}
interface ClassRecord {
  name: string;
  style: number; // which colour and marker it has
  order?: number;
  builtIn?: string; // the English name of a built-in class, which is shown translated
  number?: number; // while it is still called "Class 2" or the like
}
type Class = ClassRecord & { id: string; examples: Example[] };
type Example = { id: string; classId: string; order: number; picture: Picture };
type Step = { label: Phrase; run?: string; order: number; inverse: Change[] };
interface Pad {
  picture: Picture;
  placed?: boolean; // it came from elsewhere, and was not drawn here
  origin?: string; // the id of the example, or the student's query, that it came from
  heldOut?: string; // the id of the example that is left out of its prototype
  borrowed?: boolean; // it is a student's query that is only taking its turn
  erased?: boolean; // a part of it has been erased
}
/** Starts a drag on the pad. It returns what gives the pad, for the drag's points so far. */
type PadTool = (pad: Pad) => (drag: XY[]) => Pad | undefined;
type Round = import("./api").Board["round"];
type RoomRules = { round: Round; approve: boolean; locked: boolean };
type Room = RoomRules & { code: string; secret: string; until: number; address?: string };
type RoomClass = ClassInfo & { sentAs: string };
/** A student's picture. The record outlives the picture, so that one sent twice counts once. */
type Arrival = Omit<PicturedArrival, "picture"> & { picture?: Picture };
type PicturedArrival = import("./api").SentPicture & { order: number; held?: boolean };
type OutboxRecord = Pick<Arrival, "classId" | "round" | "order" | "picture"> & {
  code: string;
  file?: { name: string; bytes: ArrayBuffer }; // until the server has read it as a picture
  problem?: string;
};

/** A file that the server is reading. */
type Upload = { file: File; picture: Promise<Picture> };
/** The camera, while its live picture covers the pad. Its frames are never in the store. */
interface Camera {
  /** Gathers examples for a class until the returned function is called. */
  gather(classId: string): () => void;
  /** Gathers for as long as this press of a pointer or a key lasts. */
  hold(classId: string, press: PointerEvent | KeyboardEvent): void;
  /** Returns its picture as a file, once it has started. */
  photo(): File | undefined;
  /** Turns the camera off, and makes its picture the query. */
  takeStill(): void;
}
interface Store {
  classes: Class[];
  appearance: string; // changes with the classes' names and styles, but not their examples
  pad?: Pad;
  upload?: Upload; // while there is one, the pad shows it and has no picture yet
  camera?: Camera; // the same
  settings: Settings;
  credit: string;
  token: string;
  lastStep?: Step & { id: string }; // what Undo would reverse
  nextStep?: Pick<Step, "label" | "inverse">; // what Redo would make again
}

// The server's results.

/** The support set, as the server holds it. */
type Task = import("./api").SupportReply & {
  key: string;
  settings: Settings;
  classes: Class[]; // those with examples, by label
  scored: (Example & { label: number })[]; // every example, as on the scoreboard
  examples: Task["scored"]; // the same, less one that is on the pad
};
type TaskMap = Reply<"map"> & { task: Task; aspect: number };
/** The verdicts on a picture. A student's come without the map and the nearest examples. */
interface Answer extends Omit<Reply<"decide">, "key" | "point" | "verdicts"> {
  verdicts: Record<string, import("./api").VerdictResult & { nearest?: number[] }>;
  picture: Picture;
  task: { classes: ClassInfo[]; examples?: Task["examples"]; encoder?: string };
  map?: TaskMap | null;
  point?: XY | null;
}
/** A student's room, which classifies in place of this browser's own classes. */
interface RoomClassifier {
  code: string;
  classes: ClassInfo[];
  hint: string | null;
  revision: number; // changes with the room's prototypes
  decide: (picture: Picture, route?: "decide" | "frame") => Promise<Answer | null>;
}
type EvidenceMark = import("./api").Mark;
type Side = EvidenceMark["side"];
/** The evidence on the query. A student's comes without the examples that pull. */
type Evidence = import("./api").EvidenceReply & Partial<Reply<"why">> & Pick<Answer, "task">;
interface Why {
  open: boolean;
  erasing: boolean; // a drag on the pad erases
  metric: Metric;
  rival: string | null; // the chosen class's id; without one, the server chooses
  evidence: Evidence | null;
  current: boolean; // the evidence is of the verdict that is shown
  problem: string | null;
}
interface Results {
  task: Task | null;
  map: TaskMap | null;
  answer: Answer | null;
  held: Answer | null; // an earlier frame's answer, whose names are shown so that they do not flicker
  late: boolean; // the camera has long been waiting for an answer
  problem: string | null; // why there is no task or no answer, when the examples are in order
  busy: boolean;
  room: RoomClassifier | null;
}
