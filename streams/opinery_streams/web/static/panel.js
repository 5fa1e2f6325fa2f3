// A part of the page that draws itself from the API, one request at a time.

import { Failure } from "./api.js";
import { show } from "./dom.js";
import { empty } from "./parts.js";

const LEAST_REST_MS = 700;
const RETRY_MS = 3000;

export class Panel {
  #container;
  #draw;
  #isStale = false;
  #isDrawing = false;
  #isOvertaken = false;
  #holdsAnswer = false;
  #rest = null;

  constructor(container, draw) {
    this.#container = container;
    this.#draw = draw;
  }

  // The data has changed. However fast it does, the server rests three times as long as it worked.
  refresh() {
    this.#isStale = true;
    if (!this.#isDrawing && !this.#rest) this.#run();
  }

  // The question has changed, so what is shown or on its way no longer answers it.
  redraw() {
    clearTimeout(this.#rest);
    this.#rest = null;
    this.#holdsAnswer = false;
    this.#isOvertaken = this.#isDrawing;
    this.refresh();
  }

  async #run() {
    const start = performance.now();
    let children, failure;
    this.#isStale = false;
    this.#isDrawing = true;
    try {
      children = await this.#draw();
    } catch (error) {
      if (!(error instanceof Failure)) reportError(error);
      failure = error;
    }
    this.#isDrawing = false;
    if (this.#isOvertaken) {
      this.#isOvertaken = false;
      return this.#run();
    }
    const isOutage = failure?.status === 503;
    if (!failure) show(this.#container, children);
    else if (!isOutage) show(this.#container, empty("Nothing to show", failure.message));
    else if (!this.#holdsAnswer) show(this.#container, empty("Not available just now", "Trying again…"));
    if (!isOutage) this.#holdsAnswer = !failure;
    this.#isStale ||= isOutage;
    const rest = isOutage ? RETRY_MS : Math.max(LEAST_REST_MS, 3 * (performance.now() - start));
    this.#rest = setTimeout(() => {
      this.#rest = null;
      if (this.#isStale) this.#run();
    }, rest);
  }
}
