/** Starts the playground's views over one store. */

import { startWhyButton } from "../core/evidence/button.js";
import { dismiss } from "../core/page/notices.js";
import { startMap } from "../core/plots/map.js";
import { startPlane } from "../core/plots/plane.js";
import { ifChanged } from "../core/signals.js";
import { store, storeChanged } from "../core/store/store.js";
import { startPad } from "../core/views/pad.js";
import { startRemovals } from "../core/views/removals.js";
import { startVerdicts } from "../core/views/verdicts.js";
import { startCards } from "./cards.js";
import { startDropping } from "./dropping.js";
import { startEncoderMenu } from "./encoder-menu.js";
import { startHighlight } from "./highlight.js";
import { startKeys } from "./keys.js";
import { startScoreboard } from "./scoreboard.js";
import { startStorageNotices } from "./storage-notices.js";
import { startToolbar } from "./toolbar.js";
import { startWarnings } from "./warnings.js";

export function startPlayground() {
  startStorageNotices();
  // A notice's Undo must not outlive the change that it names.
  storeChanged.listen(
    ifChanged(
      () => [store.lastStep?.id],
      () => dismiss("change"),
    ),
  );
  startToolbar();
  startEncoderMenu();
  startCards();
  startWarnings();
  startPad();
  startMap();
  startPlane();
  startScoreboard();
  startVerdicts(); // after the charts, as it is what says that they are up to date
  startWhyButton();
  startDropping();
  startHighlight();
  startRemovals();
  startKeys();
}
