// The types that the lessons share.

type Scenes = import("../core/api").Scenes;
type Samples = import("../core/api").Samples;
type SamplesOf<K> = {
  [L in keyof Samples]: K extends `${L}/${string}` ? Samples[L] : never;
}[keyof Samples];
type SceneOf<K extends keyof Scenes> = import("./scene.js").Scene<
  Scenes[K]["state"],
  Scenes[K]["reply"],
  SamplesOf<K>
>;
type AnyScene = import("./scene.js").Scene<object, object, unknown>;
type Lesson = Reply<"lesson"> & { name: RequestTo<"lesson">["lesson"] };
/** The classes and examples that a reply's numbers refer to. */
type SampleSet = { classes: ClassInfo[]; examples: { label: number; picture: Partial<Picture> }[] };
/** A state, and the server's reply to it. */
type Shown<S, R> = {
  state: S;
  reply: R & { printed?: object; most?: Record<string, number> };
  samples?: SampleSet;
};
/** What a control needs of a scene whose state is S. */
type Controlled<S extends object> = Pick<
  import("./scene.js").Scene<S, object, unknown>,
  "state" | "set" | "changed" | "answered" | "most" | "text" | "name"
>;

/** Makes the picture and the controls of the scene "LESSON/SCENE". */
type View<K extends keyof Scenes> = (
  scene: SceneOf<K>,
) => ViewParts<Scenes[K]["state"], Scenes[K]["reply"]>;
interface ViewParts<S, R> {
  picture: Child;
  controls?: Child;
  /** Returns live values that the reply has not printed. `variant` names the sentences to show. */
  draw(state: S, reply: R): Record<string, unknown>;
  onReset?(): void;
  /** Adds a prediction's example to what the visitor has, where the default would replace it. */
  demonstrate?(state: S): Promise<void>;
}

/** Shapes around (0, 0), the room that they take in pixels, and the class that colours a label. */
type Mark = { shapes: () => Node[]; radius: number; entry?: ClassInfo | null };
interface Point {
  at: XY;
  mark: Mark;
  label?: string; // written beside it, wherever there is room
  faint?: boolean; // the label is a minor one
  id?: string; // with one, the mark glides from its last place
  onclick?: () => void;
}
/** A point that can be dragged. */
interface Handle<S> extends Point {
  name: string; // unique on its chart
  moved: (at: XY) => Partial<S>;
  bounds?: number[][]; // least and most, for x and for y
  step?: number; // what a position is rounded to
}
