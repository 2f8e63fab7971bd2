// Generated from the Python types by .ci/api-types. Do not edit.

export interface Api {
  routes: Routes;
  scenes: Scenes;
  samples: Samples;
  setup: Setup;
  error: ErrorReply;
}
export interface Routes {
  embed: {
    request: EmbedRequest;
    reply: EmbedReply;
  };
  support: {
    request: SupportRequest;
    reply: SupportReply | WaitingReply;
  };
  forget: {
    request: VisitorRequest;
    reply: EmptyReply;
  };
  "compare/downloads": {
    request: VisitorRequest;
    reply: DownloadsReply;
  };
  "compare/row": {
    request: SupportRequest;
    reply: RowReply | WaitingReply;
  };
  "compare/rank": {
    request: RankRequest;
    reply: RankReply;
  };
  frame: {
    request: FrameRequest;
    reply: PredictReply;
  };
  gather: {
    request: GatherRequest;
    reply: GatherReply;
  };
  "sort/folder": {
    request: LayoutRequest;
    reply: Demo_Playground_Listing__Listing;
  };
  "sort/zip": {
    request: Blob;
    reply: Demo_Playground_Listing__Listing;
  };
  "sort/embed": {
    request: EmbedRequest;
    reply: EmbeddedQueries;
  };
  sort: {
    request: SortRequest;
    reply: SortReply | MissingReply;
  };
  "sort/files": {
    request: FilesRequest;
    reply: FilesReply | MissingReply;
  };
  decide: {
    request: PredictRequest;
    reply: PredictReply;
  };
  why: {
    request: WhyRequest;
    reply: WhyReply;
  };
  map: {
    request: MapRequest;
    reply: MapReply;
  };
  disagreement: {
    request: DisagreementRequest;
    reply: FoundReply;
  };
  picture: {
    request: Blob;
    reply: StoredPicture;
  };
  zip: {
    request: Blob;
    reply: (ImportHeading | ImportedPicture | ImportEnd | LeftAside)[];
  };
  "zip-pictures": {
    request: Blob;
    reply: (ImportHeading | ImportedPicture | ImportEnd)[];
  };
  arrange: {
    request: LayoutRequest;
    reply: FolderReply;
  };
  "project-folder": {
    request: FolderRequest;
    reply: (ImportHeading | ImportedPicture | ImportEnd)[];
  };
  set: {
    request: SetRequest;
    reply: (ImportHeading | ImportedPicture | ImportEnd)[];
  };
  linked: {
    request: LinkRequest;
    reply: (ImportHeading | ImportedPicture | ImportEnd)[];
  };
  save: {
    request: ProjectRequest;
    reply: Blob;
  };
  export: {
    request: ExportRequest;
    reply: Blob;
  };
  link: {
    request: ProjectRequest;
    reply: LinkReply;
  };
  lessons: {
    request: ContentsRequest;
    reply: ContentsReply;
  };
  lesson: {
    request: LessonRequest;
    reply: LessonReply;
  };
  "scene/quick": {
    request: SceneRequest;
    reply: SceneReply;
  };
  "scene/heavy": {
    request: SceneRequest;
    reply: SceneReply;
  };
  "scene/training": {
    request: SceneRequest;
    reply: SceneReply;
  };
  qr: {
    request: QrRequest;
    reply: QrReply;
  };
  "room-code": {
    request: TeacherRequest;
    reply: CodeReply;
  };
  prototypes: {
    request: SupportKeyRequest;
    reply: PrototypesReply;
  };
  "room/{code}/host": {
    request: HostRequest;
    reply: HostReply;
  };
  "room/{code}/close": {
    request: TeacherRequest;
    reply: EmptyReply;
  };
  "room/{code}/attend": {
    request: AttendRequest;
    reply: AttendReply;
  };
  "room/{code}/send": {
    request: SendRequest;
    reply: SendReply;
  };
  "room/{code}/decide": {
    request: RoomPredictRequest;
    reply: RoomPredictReply | EmptyReply;
  };
  "room/{code}/frame": {
    request: RoomFrameRequest;
    reply: RoomPredictReply | EmptyReply;
  };
  "room/{code}/why": {
    request: EvidenceRequest;
    reply: RoomEvidenceReply | EmptyReply;
  };
}
export interface EmbedRequest {
  token: string;
  encoder: string;
  pictures: PicturePayload[];
}
/**
 * A picture: pen strokes, or the file that `/picture` gave back.
 */
export interface PicturePayload {
  /**
   * @default null
   */
  strokes?: number[][][] | null;
  /**
   * @default null
   */
  data?: string | null;
}
export interface EmbedReply {
  keys: string[];
}
export interface SupportRequest {
  token: string;
  settings: SettingsInput;
  examples: Example[];
  /**
   * @default null
   */
  held_out?: number | null;
}
export interface SettingsInput {
  /**
   * @default "auto"
   */
  encoder?: string;
  /**
   * @default false
   */
  normalise?: boolean;
  /**
   * @default false
   */
  unscaled?: boolean;
  /**
   * @default 0.08
   */
  strictness?: number;
  /**
   * @default null
   */
  perplexity?: number | null;
}
export interface Example {
  label: number;
  kind: "drawing" | "graphic" | "photo";
  /**
   * @default false
   */
  drawn?: boolean;
  /**
   * @default null
   */
  key?: string | null;
}
export interface SupportReply {
  encoder: string;
  choice: Choice | null;
  refused: {
    [k: string]: CodedPhrase | string;
  };
  key: string | null;
  scoreboard: {
    [k: string]: number[];
  };
  warnings: SupportWarning[];
}
export interface Choice {
  encoder: string;
  kind: "drawing" | "graphic" | "photo";
  usual: string;
  right: {
    [k: string]: number;
  };
  /**
   * @default 0
   */
  total: number;
  unavailable: string[];
}
/**
 * A message that the page puts into its own language.
 */
export interface CodedPhrase {
  key: string;
  values: {
    [k: string]: CodedPhrase | string;
  };
}
export interface SupportWarning {
  about: "twice" | "alike" | "misfiled" | "mixed";
  /**
   * @default []
   */
  labels: number[];
  /**
   * @default null
   */
  example: number | null;
}
/**
 * The support set waits for its encoder to load, or for the `missing` examples' pictures.
 */
export interface WaitingReply {
  encoder: string;
  loading?: Progress;
  missing?: number[];
}
/**
 * The bytes of an encoder's download.
 */
export interface Progress {
  done: number;
  total: number;
}
export interface VisitorRequest {
  token: string;
}
export interface EmptyReply {
  [k: string]: never;
}
export interface DownloadsReply {
  megabytes: {
    [k: string]: number;
  };
}
export interface RowReply {
  key: string;
  cells: {
    [k: string]: Cell;
  };
  refused: number;
  copies: number;
}
export interface Cell {
  right: number;
  total: number;
  interval: number[];
  mistakes: Mistake[];
}
export interface Mistake {
  example: number;
  said: number | null;
}
export interface RankRequest {
  token: string;
  rows: {
    [k: string]: string;
  };
}
export interface RankReply {
  behind: {
    [k: string]: string[];
  };
}
export interface FrameRequest {
  token: string;
  support: string;
  picture: Frame;
  /**
   * @default null
   */
  map?: string | null;
}
/**
 * A live camera's picture, of which the server keeps nothing.
 */
export interface Frame {
  /**
   * @default null
   */
  strokes?: number[][][] | null;
  /**
   * @default null
   */
  data?: string | null;
}
export interface PredictReply {
  unfamiliar: boolean;
  foreign: "drawing" | "graphic" | "photo" | null;
  plane: Plane;
  seen: string;
  key: string;
  verdicts: {
    [k: string]: VerdictWithExamples;
  };
  point: number[] | null;
}
/**
 * The decision plane, in coordinates in which y runs up.
 */
export interface Plane {
  rivals: Rival[];
  query: number[];
  reason: "agree" | "tie" | "longer" | "shorter";
  boundaries: {
    [k: string]: number[][];
  };
  regions: Region[];
  view: number[];
  /**
   * @default null
   */
  uneven: UnevenShots | null;
}
/**
 * A prototype in the plane, with its true measures in the full space.
 */
export interface Rival {
  label: number;
  at: number[];
  length: number;
  distance: number;
  angle: number;
}
export interface Region {
  euclidean: number;
  cosine: number;
  corners: number[][];
}
/**
 * Each pair is for Euclidean's winner, then cosine's.
 */
export interface UnevenShots {
  shots: number[];
  noise: number[];
}
export interface VerdictWithExamples {
  winner: number;
  tied: number[];
  distances: number[];
  probabilities: number[];
  temperature: number;
  nearest: number[];
}
export interface GatherRequest {
  picture: Frame;
  thumbnails: string[];
}
export interface GatherReply {
  picture: StoredPicture | null;
}
/**
 * A picture as the browser keeps it: pen strokes, or a file in base64 with its thumbnail.
 */
export interface StoredPicture {
  kind: "drawing" | "graphic" | "photo";
  strokes?: number[][][];
  data?: string;
  thumbnail?: string;
}
export interface LayoutRequest {
  paths: string[];
  /**
   * @default {}
   */
  files?: {
    [k: string]: string;
  };
}
/**
 * It has `project`, or `read`, or else the rest.
 */
export interface Demo_Playground_Listing__Listing {
  project?: boolean;
  read?: string[];
  pictures?: ListedPicture[];
  split?: string;
  most?: number;
  skipped?: (CodedPhrase | string)[];
  unlabelled?: CodedPhrase | string;
}
export interface ListedPicture {
  path: string;
  label: string;
  split: string;
  member?: ZipMember;
}
export interface ZipMember {
  offset: number;
  packed: number;
  size: number;
  deflated: boolean;
  modified: number[];
}
export interface EmbeddedQueries {
  pictures: EmbeddedQuery[];
}
export interface EmbeddedQuery {
  key: string;
  refused?: CodedPhrase | string;
}
export interface SortRequest {
  token: string;
  support: string;
  classes: string[];
  /**
   * @maxItems 2000
   */
  pictures: QueryKey[];
}
export interface QueryKey {
  key: string;
  /**
   * @default null
   */
  example?: number | null;
  /**
   * @default ""
   */
  label?: string;
}
export interface SortReply {
  groups: SortedGroup[];
  pictures: SortedPicture[];
  test: Marks | null;
}
export interface SortedGroup {
  group: number | "unfamiliar" | "disputed" | "tied";
  pictures: number[];
}
export interface SortedPicture {
  nearest: {
    [k: string]: number[];
  };
  probabilities: {
    [k: string]: number;
  };
}
/**
 * The results of a test.
 */
export interface Marks {
  metrics: {
    [k: string]: MetricScore;
  };
  strangers: string[];
  renamed: {
    [k: string]: string;
  };
  repeats: number[];
  unscored: number;
  unfamiliar: number;
}
export interface MetricScore {
  right: number;
  total: number;
  interval: number[];
  confusion: number[][];
  mistakes: WrongVerdict[];
}
export interface WrongVerdict {
  picture: number;
  label: number;
  said: number | null;
}
export interface MissingReply {
  missing: number[];
}
export interface FilesRequest {
  token: string;
  support: string;
  classes: string[];
  /**
   * @maxItems 2000
   */
  pictures: QueryKey[];
  /**
   * @maxItems 2000
   */
  paths: string[];
  /**
   * @maxItems 2000
   */
  unsorted: string[][];
  apart: {
    unfamiliar?: string;
    disputed?: string;
    tied?: string;
  };
}
export interface FilesReply {
  csv: string;
  paths: string[];
}
export interface PredictRequest {
  token: string;
  support: string;
  picture: PicturePayload;
  /**
   * @default null
   */
  map?: string | null;
}
export interface WhyRequest {
  token: string;
  support: string;
  picture: PicturePayload;
  metric: string;
  /**
   * @default null
   */
  rival?: number | null;
}
export interface WhyReply {
  winner: number;
  rival: number;
  margin: number;
  marks: Mark[];
  erasure: Erasure | null;
  canvas: Canvas | null;
  pulls: ExamplePull[];
  flipping: number;
}
export interface Mark {
  side: "winner" | "rival";
  strong: boolean;
  outlines: number[][][];
}
/**
 * The verdict without the winner's strongest mark.
 */
export interface Erasure {
  margin: number;
  winner: number;
}
/**
 * What the page needs to erase a picture that is a file.
 */
export interface Canvas {
  size: number[];
  ground: string;
}
export interface ExamplePull {
  pull: number | null;
  winner: number;
  example: number;
}
export interface MapRequest {
  token: string;
  support: string;
  /**
   * @default null
   */
  perplexity?: number | null;
  aspect: number;
  previous: (number[] | null)[];
}
/**
 * Positions are in the map's own units, with y running down.
 */
export interface MapReply {
  key: string;
  examples: number[][];
  prototypes: number[][];
  tiles: number[][];
  side: number;
  view: number[];
  perplexity: number;
  mostPerplexity: number;
}
export interface DisagreementRequest {
  token: string;
  support: string;
  drawings: number[][][][];
}
export interface FoundReply {
  strokes: number[][][] | null;
  whole: boolean;
}
export interface ImportHeading {
  classes: ImportedClass[];
  total: number;
  skipped: (CodedPhrase | string)[];
  settings: SettingsOutput | null;
  credit: string;
}
export interface ImportedClass {
  name: string;
  style: number | null;
}
export interface SettingsOutput {
  /**
   * @default "auto"
   */
  encoder: string;
  /**
   * @default false
   */
  normalise: boolean;
  /**
   * @default false
   */
  unscaled: boolean;
  /**
   * @default 0.08
   */
  strictness: number;
  /**
   * @default null
   */
  perplexity: number | null;
}
export interface ImportedPicture {
  label: number | null;
  picture?: StoredPicture;
  heldOut?: boolean;
  skip?: CodedPhrase | string;
}
export interface ImportEnd {
  end: boolean;
}
export interface LeftAside {
  splits?: string[];
}
export interface FolderReply {
  project?: boolean;
  read?: string[];
  classes?: [string, string[], ...unknown[]][];
  skipped?: (CodedPhrase | string)[];
  splits?: string[];
}
export interface FolderRequest {
  files: {
    [k: string]: string;
  };
}
export interface SetRequest {
  name: string;
  /**
   * @default []
   */
  categories?: string[];
  /**
   * @default 0
   */
  seed?: number;
}
export interface LinkRequest {
  link: string;
}
export interface ProjectRequest {
  classes: ClassPayload[];
  /**
   * @default null
   */
  query?: PicturePayload | null;
  /**
   * @default null
   */
  held_out?: number[] | null;
  settings: SettingsInput;
  /**
   * @default ""
   */
  credit?: string;
}
export interface ClassPayload {
  name: string;
  style: number;
  pictures: PicturePayload[];
}
export interface ExportRequest {
  token: string;
  support: string;
  what: "map" | "plane" | "results" | "embeddings" | "classifier";
  /**
   * @default "png"
   */
  format?: "png" | "svg" | "pdf";
  classes: NamedClass[];
  /**
   * @default null
   */
  query?: PicturePayload | null;
  /**
   * @default null
   */
  map?: string | null;
  thumbnails?: PicturePayload[];
}
export interface NamedClass {
  name: string;
  style: number;
}
export interface LinkReply {
  link: string | null;
}
export interface ContentsRequest {
  /**
   * @default "en"
   */
  language?: "en" | "zh";
}
export interface ContentsReply {
  lessons: LessonEntry[];
}
export interface LessonEntry {
  name: "mean" | "probability" | "metrics" | "bregman" | "episode" | "learning" | "ablation" | "zero-shot" | "tsne";
  title: string;
  question: string;
}
export interface LessonRequest {
  /**
   * @default "en"
   */
  language?: "en" | "zh";
  lesson: "mean" | "probability" | "metrics" | "bregman" | "episode" | "learning" | "ablation" | "zero-shot" | "tsne";
}
export interface LessonReply {
  title: string;
  question: string;
  parts: Part[];
  predict: Question;
  words: {
    [k: string]: string | string[];
  };
  scenes: {
    [k: string]: SceneEntry;
  };
  check: SceneState[];
  code: Demo_Lessons_Messages__Listing[];
  samples: unknown;
}
export interface Part {
  scene: string;
  heading: string;
  text: string;
  formula?: string;
  variants?: Variant[];
  unfold?: Unfolding[];
}
export interface Variant {
  when: string;
  text: string;
}
export interface Unfolding {
  title: string;
  deeper: string;
}
export interface Question {
  ask: string;
  options: Option[];
}
export interface Option {
  answer: string;
  feedback: string;
  right?: boolean;
}
export interface SceneEntry {
  defaults: unknown;
  pool: "quick" | "heavy" | "training";
}
export interface SceneState {
  scene: string;
  state: unknown;
}
export interface Demo_Lessons_Messages__Listing {
  file: string;
  html: string;
}
export interface SceneRequest {
  token: string;
  /**
   * @default "en"
   */
  language?: "en" | "zh";
  lesson: "mean" | "probability" | "metrics" | "bregman" | "episode" | "learning" | "ablation" | "zero-shot" | "tsne";
  scene: string;
  state: {
    [k: string]: unknown;
  };
  /**
   * @default null
   */
  support?: string | null;
  /**
   * @default false
   */
  validate_only?: boolean;
}
export interface SceneReply {
  state: unknown;
  reply?: unknown;
}
export interface QrRequest {
  link: string;
}
export interface QrReply {
  image: string;
}
export interface TeacherRequest {
  secret: string;
}
export interface CodeReply {
  code: string;
}
export interface SupportKeyRequest {
  token: string;
  support: string;
}
/**
 * The numbers of a `Classifier`, which the teacher's browser passes on to the room.
 */
export interface PrototypesReply {
  prototypes: number[][];
  shots: number[];
  spreads: {
    [k: string]: number;
  };
  foreign: ("drawing" | "graphic" | "photo" | null)[];
  kind: "drawing" | "graphic" | "photo";
}
export interface HostRequest {
  secret: string;
  /**
   * @default null
   */
  board?: Board | null;
  /**
   * @maxItems 100
   */
  stored: string[];
  wanted: number;
}
/**
 * The room as the teacher has set it.
 */
export interface Board {
  /**
   * @maxItems 20
   */
  classes: RoomClass[];
  round: "examples" | "challenge";
  locked: boolean;
  /**
   * @maxItems 5000
   */
  blocked: string[];
  classifier: Classifier | null;
}
export interface RoomClass {
  name: string;
  style: number;
  id: string;
}
/**
 * All that students' verdicts need. It stays on the server.
 */
export interface Classifier {
  /**
   * @minItems 2
   * @maxItems 20
   */
  classes: RoomClass[];
  /**
   * @maxItems 20
   */
  prototypes: number[][];
  /**
   * @maxItems 20
   */
  shots: number[];
  spreads: {
    [k: string]: number;
  };
  /**
   * @maxItems 20
   */
  foreign: ("drawing" | "graphic" | "photo" | null)[];
  encoder: string;
  kind: "drawing" | "graphic" | "photo";
  settings: SettingsInput;
}
export interface HostReply {
  arrivals: SentPicture[];
  present: number;
}
export interface SentPicture {
  id: string;
  sender: string;
  classId: string;
  round: "examples" | "challenge";
  picture: StoredPicture;
}
export interface AttendRequest {
  token: string;
  /**
   * @maxItems 50
   */
  waiting: string[];
}
/**
 * An absent room gives only `state`, and one that is closed to the student no board.
 */
export interface AttendReply {
  state: "open" | "locked" | "blocked" | "full" | "absent";
  stored?: string[];
  queued?: string[];
  classes?: RoomClass[];
  round?: "examples" | "challenge";
  revision?: number;
  ready?: boolean;
}
export interface SendRequest {
  token: string;
  picture: PicturePayload;
  id: string;
  class_id: string;
  round: "examples" | "challenge";
}
export interface SendReply {
  queued: boolean;
}
export interface RoomPredictRequest {
  token: string;
  picture: PicturePayload;
}
export interface RoomPredictReply {
  unfamiliar: boolean;
  foreign: "drawing" | "graphic" | "photo" | null;
  plane: Plane;
  seen: string;
  encoder: string;
  verdicts: {
    [k: string]: VerdictResult;
  };
  classes: RoomClass[];
}
/**
 * One metric's answer for one query, as plain values. Classes go by their labels.
 */
export interface VerdictResult {
  winner: number;
  tied: number[];
  distances: number[];
  probabilities: number[];
  temperature: number;
}
export interface RoomFrameRequest {
  token: string;
  picture: Frame;
}
export interface EvidenceRequest {
  token: string;
  picture: PicturePayload;
  metric: string;
  /**
   * @default null
   */
  rival?: number | null;
}
/**
 * It tells of the student's own picture alone, and of no example.
 */
export interface RoomEvidenceReply {
  evidence: EvidenceReply;
  classes: RoomClass[];
}
export interface EvidenceReply {
  winner: number;
  rival: number;
  margin: number;
  marks: Mark[];
  erasure: Erasure | null;
  canvas: Canvas | null;
}
export interface Scenes {
  "mean/points": {
    state: Points;
    reply: PointsReply;
  };
  "mean/shots": {
    state: Shots;
    reply: ShotsReply;
  };
  "probability/softmax": {
    state: Softmax;
    reply: SoftmaxReply;
  };
  "probability/scale": {
    state: Scale;
    reply: ScaleReply;
  };
  "probability/linear": {
    state: Linear;
    reply: LinearReply;
  };
  "metrics/regions": {
    state: Regions;
    reply: RegionsReply;
  };
  "metrics/uneven": {
    state: Uneven;
    reply: UnevenReply;
  };
  "metrics/newcomer": {
    state: Newcomer;
    reply: NewcomerReply;
  };
  "metrics/measured": {
    state: Measured;
    reply: MeasuredReply;
  };
  "bregman/gap": {
    state: Gap;
    reply: GapReply;
  };
  "bregman/centre": {
    state: Centre;
    reply: CentreReply;
  };
  "bregman/clusters": {
    state: Clusters;
    reply: ClustersReply;
  };
  "bregman/mixture": {
    state: Mixture;
    reply: MixtureReply;
  };
  "episode/steps": {
    state: Steps;
    reply: StepsReply;
  };
  "learning/training": {
    state: Training;
    reply: TrainingReply;
  };
  "ablation/arms": {
    state: Arms;
    reply: ArmsReply;
  };
  "zero-shot/described": {
    state: Descriptions;
    reply: DescriptionsReply;
  };
  "tsne/views": {
    state: Views;
    reply: ViewsReply;
  };
}
export interface Points {
  /**
   * @default [[[-4.2,1.2],[-3,-0.6],[-1.8,0.9]],[[1.5,2.4],[2.9,2.9],[3.1,1.3]],[[0.4,-2.6],[1.9,-1.6],[2.5,-3]]]
   */
  classes: number[][][];
  /**
   * @default [-0.8,-0.8]
   */
  query: number[];
}
export interface PointsReply {
  printed: {
    [k: string]: string | string[];
  };
  prototypes: number[][];
  cells: number[][][];
  winners: number[];
}
export interface Shots {
  /**
   * @default 5
   */
  shot: number;
  /**
   * @default false
   */
  own: boolean;
}
export interface ShotsReply {
  way: number;
  episodes: number;
  rows: ShotRow[];
  printed?: {
    [k: string]: string | string[];
  };
}
export interface ShotRow {
  shot: number;
  prototypes: Accuracy;
  matching: Accuracy;
  nearest: Accuracy;
}
export interface Accuracy {
  accuracy: number;
  ci95?: number;
}
export interface Softmax {
  /**
   * @default [[-2.5,0.5],[2,2],[1.5,-2]]
   */
  prototypes: number[][];
  /**
   * @default [-0.6,0.6]
   */
  query: number[];
  /**
   * @default 4
   */
  temperature: number;
  /**
   * @default 0
   */
  truth: number;
}
export interface SoftmaxReply {
  printed: {
    [k: string]: string | string[];
  };
  probabilities: number[];
  bands: number[][][][][];
}
export interface Scale {
  /**
   * @default 0
   */
  example: number;
  /**
   * @default 0
   */
  fitted: number;
  /**
   * @default false
   */
  own: boolean;
}
export interface ScaleReply {
  printed: {
    [k: string]: string | string[];
  };
  example: number;
  another: number;
  euclidean: Ranking;
  cosine: Ranking;
}
export interface Ranking {
  order: number[];
  probabilities: number[];
  distances: string[];
}
export interface Linear {
  /**
   * @default [[-2.5,0.5],[2,2],[1.5,-2]]
   */
  prototypes: number[][];
  /**
   * @default [1,0.5]
   */
  query: number[];
}
export interface LinearReply {
  printed: {
    [k: string]: string | string[];
  };
  weights: number[][];
  biases: number[];
  logits: number[];
  byLayer: number[];
  byDistance: number[];
  cells: number[][][];
}
export interface Regions {
  /**
   * @default [[-2,-1],[3.5,2],[0.5,-3]]
   */
  prototypes: number[][];
  /**
   * @default [-3.5,-3]
   */
  origin: number[];
  /**
   * @default [-0.3,-1]
   */
  query: number[];
  /**
   * @default false
   */
  normalise: boolean;
  /**
   * @default false
   */
  centre: boolean;
}
export interface RegionsReply {
  printed: {
    [k: string]: string | string[];
  };
  origin: number[];
  vectors: number[][];
  lengths: number[];
  regions: Region[];
  borders: {
    [k: string]: number[][][];
  };
  distances: {
    [k: string]: number[];
  };
  winners: {
    [k: string]: number[];
  };
}
export interface Uneven {
  /**
   * @default 7
   */
  trees: number;
  /**
   * @default "bush"
   */
  query: "bush" | "tree";
}
export interface UnevenReply {
  printed: {
    [k: string]: string | string[];
  };
  query: number;
  examples: number[];
  winners: {
    [k: string]: number[];
  };
}
export interface Newcomer {
  /**
   * @default 1
   */
  few: 1 | 2 | 4 | 8;
}
export interface NewcomerReply {
  small: Shares;
  large: Shares;
}
export interface Shares {
  euclidean: number;
  cosine: number;
  split: number;
}
export interface Measured {
  /**
   * @default "quickdraw:test"
   */
  data: "quickdraw:test" | "omniglot-vinyals:test" | "grocery:test";
  /**
   * @default 1
   */
  shot: 1 | 5;
  /**
   * @default false
   */
  own: boolean;
}
export interface MeasuredReply {
  rows: MetricRow[];
  printed?: {
    [k: string]: string | string[];
  };
}
export interface MetricRow {
  name: string;
  euclidean: Accuracy;
  cosine: Accuracy;
  disagreement: number;
  length_spread: number;
}
export interface Gap {
  /**
   * @default "euclidean"
   */
  divergence: "euclidean" | "kl" | "itakura-saito";
  /**
   * @default 3.9
   */
  z: number;
  /**
   * @default 1.5
   */
  c: number;
}
export interface GapReply {
  printed: {
    [k: string]: string | string[];
  };
  curve: number[][];
  tangent: number[][];
  atZ: number;
  atC: number;
  foot: number;
}
export interface Centre {
  /**
   * @default "euclidean"
   */
  divergence: "euclidean" | "kl" | "itakura-saito" | "cosine" | "l1";
  /**
   * @minItems 5
   * @maxItems 5
   * @default [[0.8,2.6],[1.4,4.4],[2,1.4],[2.6,3.8],[8.4,0.6]]
   */
  points: number[][];
  /**
   * @default [6,4.5]
   */
  centre: number[];
}
export interface CentreReply {
  printed: {
    [k: string]: string | string[];
  };
  mean: number[];
  bottom: number[];
  meanIsBest: boolean;
  bands: number[][][][];
}
export interface Clusters {
  /**
   * @default "euclidean"
   */
  divergence: "euclidean" | "kl" | "itakura-saito";
  /**
   * @minItems 12
   * @maxItems 12
   */
  points: number[][];
  /**
   * @default 0
   */
  rounds: number;
}
export interface ClustersReply {
  labels: number[];
  means: {
    [k: string]: number[];
  };
  totals: number[];
  settled: boolean;
}
export interface Mixture {
  /**
   * @default "euclidean"
   */
  divergence: "euclidean" | "kl" | "itakura-saito";
  /**
   * @default [2,4,7]
   */
  means: number[];
  /**
   * @default 3.3
   */
  z: number;
}
export interface MixtureReply {
  printed: {
    [k: string]: string | string[];
  };
  z: number;
  counts: boolean;
  xs: number[];
  curves: number[][];
  densities: number[];
}
export interface Steps {
  /**
   * @default 0
   */
  step: number;
  /**
   * @default 4
   */
  way: number;
  /**
   * @default 2
   */
  shot: number;
  /**
   * @default 0
   */
  seed: number;
  /**
   * @default false
   */
  slip: boolean;
  /**
   * @default false
   */
  own: boolean;
}
export interface StepsReply {
  printed: {
    [k: string]: string | string[];
  };
  most: {
    [k: string]: number;
  };
  chosen: number[][];
  classes: number[];
  projections: number[][][];
  means: number[][];
  prototypes: number[][];
  distances: string[][];
  winners: number[][];
  probabilities: number[][];
}
/**
 * The run that is being trained.
 */
export interface Training {
  /**
   * @default 20
   */
  way: 2 | 5 | 20;
  /**
   * @default 1
   */
  shot: 1 | 5;
  /**
   * @default "euclidean"
   */
  metric: "euclidean" | "cosine";
  /**
   * @default 0
   */
  seed: number;
  /**
   * @default 0
   */
  episodes: number;
  /**
   * @maxItems 14
   * @default []
   */
  runs: Run[];
}
export interface Run {
  /**
   * @default 20
   */
  way: 2 | 5 | 20;
  /**
   * @default 1
   */
  shot: 1 | 5;
  /**
   * @default "euclidean"
   */
  metric: "euclidean" | "cosine";
  /**
   * @default 0
   */
  seed: number;
  /**
   * @default 0
   */
  episodes: number;
}
export interface TrainingReply {
  done: number;
  accuracies: [number, number, ...unknown[]][];
  loss: number | null;
  projection: number[][];
}
export interface Arms {
  /**
   * @default "metric"
   */
  factor: "metric" | "way" | "shot" | "method" | "learn_temperature";
  /**
   * @default 0
   */
  pair: number;
}
export interface ArmsReply {
  printed: {
    [k: string]: string | string[];
  };
  values: (string | number | boolean)[];
  pairs: ArmPair[];
  pair: number;
  scores: number[];
}
export interface ArmPair {
  same: {
    [k: string]: string | number | boolean;
  };
  ours: number[];
  intervals: number[];
  paper: number[] | null;
  gain: number;
  paperGain: number | null;
}
export interface Descriptions {
  classes: string[][];
  /**
   * @default 0
   */
  editing: number;
  strokes: number[][][] | null;
}
/**
 * The last three are there only while something is drawn.
 */
export interface DescriptionsReply {
  prototypes: number[][];
  alike: string[][];
  printed?: {
    [k: string]: string | string[];
  };
  probabilities?: number[];
  winners?: number[];
}
export interface Views {
  /**
   * @default "letters"
   */
  points: "letters" | "uneven" | "noise";
  /**
   * @default 10
   */
  perplexity: 2 | 3 | 5 | 10 | 20 | 30 | 50;
  /**
   * @default 0
   */
  seed: number;
  /**
   * @default 0
   */
  focus: number;
  /**
   * @default false
   */
  own: boolean;
}
export interface ViewsReply {
  printed: {
    [k: string]: string | string[];
  };
  labels: number[];
  most: {
    [k: string]: number;
  };
  focus: number;
  another: number;
  true: number[];
  neighbours: number[];
  tsne: Projection;
  pca: Projection;
}
export interface Projection {
  layout: number[][];
  kept: number;
  order: number;
}
export interface Samples {
  probability: Drawings;
  metrics: Drawings;
  episode: Drawings;
  learning: TrainingSamples;
  "zero-shot": Vocabulary;
}
export interface Drawings {
  names: string[];
  examples: DrawnExample[];
}
export interface DrawnExample {
  label: number;
  strokes: number[][][];
}
export interface TrainingSamples {
  names: string[];
  examples: DrawnExample[];
  episodes: number;
  stride: number;
  compared: number;
  mostRuns: number;
}
export interface Vocabulary {
  attributes: string[];
  presets: {
    [k: string]: string[];
  };
  landmarks: {
    [k: string]: number[];
  };
  seen: number;
  doodleAccuracy: number;
  birdAccuracy: number;
  birdWay: number;
}
export interface Setup {
  styles: Style[];
  limits: {
    [k: string]: PageLimit;
  };
  encoders: string[];
  uncalibrated: string[];
  settings: SettingsOutput;
  sets: ExampleSet[];
  categories: string[];
  starter: (ImportHeading | ImportedPicture | ImportEnd)[];
  language: "en" | "zh";
  languages: {
    [k: string]: string;
  };
  text: {
    [k: string]: string;
  };
  names: {
    [k: string]: string;
  };
  reach: Reach;
}
export interface Style {
  light: string;
  dark: string;
  marker: number[][];
}
export interface PageLimit {
  most: number;
  text: CodedPhrase | string;
}
export interface ExampleSet {
  name: string;
  offline: boolean;
  categories: boolean;
}
/**
 * Where other devices can reach the app, and so who can.
 */
export interface Reach {
  public: string | null;
  local: string[];
  login: boolean;
  colab: boolean;
}
/**
 * The page shows `phrase`. `error` is the same in English, for other programs.
 */
export interface ErrorReply {
  error: string;
  phrase: CodedPhrase | string;
}
