/** Starts the playground's views over one store. */

import { dismiss } from "../shell/notices.js";
import { setup } from "../shell/setup.js";
import { startCards } from "./cards.js";
import { startDropping } from "./dropping.js";
import { startEncoderMenu } from "./encoder-menu.js";
import { startHighlight } from "./highlight.js";
import { beginWithStarter } from "./importing.js";
import { startKeys } from "./keys.js";
import { startMap } from "./map.js";
import { startPad } from "./pad.js";
import { startPlane } from "./plane.js";
import { startRemovals } from "./removals.js";
import { startStorageNotices } from "./safekeeping.js";
import { startScoreboard } from "./scoreboard.js";
import { startToolbar } from "./toolbar.js";
import { startVerdicts } from "./verdicts.js";
import { startWarnings } from "./warnings.js";
import { loadStore, store, storeChanged } from "./work.js";

export async function startPlayground() {
  startStorageNotices();
  if (!(await loadStore())) beginWithStarter(setup.starter);
  // A notice's Undo must not outlive the change that it names.
  storeChanged.listen(ifChanged(() => [store.lastStep?.id], () => dismiss("change")));
  startToolbar();
  startEncoderMenu();
  startCards();
  startWarnings();
  startPad();
  startMap();
  startPlane();
  startScoreboard();
  startVerdicts(); // after the charts, as it is what says that they are up to date
  startDropping();
  startHighlight();
  startRemovals();
  startKeys();
}
