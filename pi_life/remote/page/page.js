// Each module looks after its own part of the page, from the moment that it is imported.

import "./lock.js";
import "./controls.js";
import "./aim.js";
import "./sightings.js";
import "./patterns.js";
import "./night.js";
import "./boards.js";
import { watch } from "./stream.js";

watch();
